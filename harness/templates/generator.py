"""Run as `generator SEED SIZE`. Prints one input, which depends only on those."""

import random
import sys


def main() -> None:
    seed, size = map(int, sys.argv[1:])
    rng = random.Random(seed)

    print(size)
    print(*(rng.randint(1, 100) for _ in range(size)))


main()
