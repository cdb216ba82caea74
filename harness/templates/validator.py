"""Exits with 0 if the input on stdin is valid.

`stress` shrinks to any input that this accepts, so check every promise of the
statement.
"""

import sys


def integers(count: int, low: int, high: int) -> list[int]:
    """Reads a line of exactly `count` integers."""
    values = [int(word) for word in input().split()]
    if len(values) != count:
        sys.exit(f"a line has {len(values)} integers, not {count}")
    for value in values:
        if not low <= value <= high:
            sys.exit(f"{value} is not in {low}..{high}")
    return values


def main() -> None:
    [n] = integers(1, 1, 1_000_000)
    integers(n, 1, 100)

    if sys.stdin.read():
        sys.exit("there are extra lines")


main()
