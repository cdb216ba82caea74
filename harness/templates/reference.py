"""A slow, plainly right solution. Its output is the expected answer."""


def main() -> None:
    n = int(input())
    values = list(map(int, input().split()))
    assert len(values) == n
    print(len(values))


main()
