"""Finds the semi-magic tours of 8x8, a class of end squares at a time, and checks the totals.

A class is a pair of squares for 1 and 64, up to the board's symmetries and reversal. Each finished
class is a line of JSON in the ledger, so a stopped run loses only the class that it was in.
Exits 0 if the totals are the published ones, 1 if not, 2 on an error, and 3 if classes remain.
"""

import argparse
import json
import random
import resource
import signal
import statistics
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

Grid = tuple[int, ...]

ROOT = Path(__file__).resolve().parent.parent
LEDGER = ROOT / "scripts" / "magic_classes.jsonl"
SQUARES = range(64)
LINE_SUM = 260
# From magictour.free.fr, up to symmetry and reversal.
PUBLISHED = {"closed": 63, "open": 77}


@dataclass
class Result:
    ends: str
    cpu_seconds: float
    tours: list[list[int]]


def colour(square: int) -> int:
    return (square // 8 + square) % 2


def is_jump(a: int, b: int) -> bool:
    return abs(a // 8 - b // 8) * abs(a % 8 - b % 8) == 2


def images(grid: Grid) -> Iterator[Grid]:
    """The grid under the 8 symmetries of the board, each also numbered from the other end."""
    for _ in range(4):
        grid = tuple(grid[(7 - square % 8) * 8 + square // 8] for square in SQUARES)
        for image in (grid, tuple(grid[square ^ 7] for square in SQUARES)):
            yield image
            yield tuple(number and 65 - number for number in image)


def kind(grid: Grid) -> str:
    return "closed" if is_jump(grid.index(1), grid.index(64)) else "open"


def name(grid: Grid) -> str:
    """The squares of 1 and 64 as in chess, such as `b1-c3`; the grid's first row is rank 1."""
    ends = (grid.index(1), grid.index(64))
    return "-".join(f"{'abcdefgh'[square % 8]}{square // 8 + 1}" for square in ends)


@cache
def classes() -> dict[str, Grid]:
    """One input for each class, by name. The ends of a tour of 64 squares differ in colour."""
    grids = {
        max(images(tuple({first: 1, last: 64}.get(square, 0) for square in SQUARES)))
        for first in SQUARES
        for last in SQUARES
        if colour(first) != colour(last)
    }
    return {name(grid): grid for grid in sorted(grids, key=lambda grid: (kind(grid), name(grid)))}


def is_semi_magic_tour(grid: Grid) -> bool:
    return (
        sorted(grid) == list(range(1, 65))
        and all(is_jump(grid.index(number), grid.index(number + 1)) for number in range(1, 64))
        and all(sum(grid[8 * i : 8 * i + 8]) == sum(grid[i::8]) == LINE_SUM for i in range(8))
    )


def has_magic_diagonals(grid: Grid) -> bool:
    return sum(grid[::9]) == sum(grid[7:57:7]) == LINE_SUM


def check(result: Result) -> Result:
    if not isinstance(result.ends, str) or not isinstance(result.cpu_seconds, int | float):
        raise TypeError("ends must be a string, and cpu_seconds a number")
    for tour in map(tuple, result.tours):
        if not is_semi_magic_tour(tour) or name(tour) != result.ends:
            raise ValueError(f"this is no semi-magic tour of class {result.ends}: {tour}")
    return result


def build() -> Path:
    binary = ROOT / "target" / "magic_classes" / "magic_tours"
    binary.parent.mkdir(parents=True, exist_ok=True)
    source = ROOT / "solutions" / "src" / "bin" / "magic_tours.rs"
    subprocess.run(["rustc", "--edition", "2021", "-O", source, "-o", binary], check=True)
    return binary


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def solve(binary: Path, grid: Grid) -> Result:
    before = children_cpu_seconds()
    text = "8 8\n" + " ".join(map(str, grid))
    run = subprocess.run([binary], input=text, stdout=subprocess.PIPE, text=True, check=True)
    numbers = [int(word) for word in run.stdout.split()]
    if not numbers or len(numbers) != 1 + 64 * numbers[0]:
        raise ValueError(f"{binary} printed no count with as many grids for class {name(grid)}")
    tours = [numbers[start : start + 64] for start in range(1, len(numbers), 64)]
    return check(Result(name(grid), round(children_cpu_seconds() - before, 3), tours))


def estimate(binary: Path, only: str | None, samples: int) -> None:
    """Times random ways to place 1, 2, 3 and 62, 63, 64, and scales up to all of them."""
    jumps = [[b for b in SQUARES if is_jump(a, b)] for a in SQUARES]
    paths = [(a, b, c) for a in SQUARES for b in jumps[a] for c in jumps[b] if c != a]
    starts = []
    for low in paths:
        for high in paths:
            closed = high[0] in jumps[low[0]]
            if colour(low[0]) != colour(high[0]) and only in (None, "closed" if closed else "open"):
                starts += [low + high] if set(low).isdisjoint(high) else []
    times = []
    for squares in random.Random(1).choices(starts, k=samples):
        numbers = dict(zip(squares, (1, 2, 3, 64, 63, 62), strict=True))
        times.append(solve(binary, tuple(numbers.get(s, 0) for s in SQUARES)).cpu_seconds)
    # A full run searches one of each start's 16 images.
    scale = len(starts) / 16 / 3600
    error = statistics.stdev(times) / samples**0.5
    print(
        f"estimate: {scale * statistics.mean(times):.1f} CPU-hours,"
        f" standard error {scale * error:.1f}, from {samples} of {len(starts)} starts"
    )


def load(ledger: Path) -> dict[str, Result]:
    results: dict[str, Result] = {}
    for number, line in enumerate(ledger.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            result = check(Result(**json.loads(line)))
            if result.ends not in classes() or result.ends in results:
                raise ValueError(f"{result.ends!r} is no class, or comes twice")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{ledger}:{number}: {error}; delete that line to redo it") from error
        results[result.ends] = result
    return results


def save(ledger: Path, results: dict[str, Result]) -> None:
    """Replaces the file in one step, so that a stop never leaves half a line."""
    draft = ledger.with_name(ledger.name + ".new")
    draft.write_text("".join(json.dumps(asdict(result)) + "\n" for result in results.values()))
    draft.replace(ledger)


def distinct_tours(results: Iterable[Result]) -> list[Grid]:
    """The tours up to symmetry and reversal, each as the least of its images."""
    return sorted({min(images(tuple(tour))) for result in results for tour in result.tours})


def report(wanted: dict[str, Grid], results: dict[str, Result]) -> int:
    """Prints the totals of each kind of tour, and returns the exit code."""
    differs = unfinished = False
    for label, published in PUBLISHED.items():
        names = [ends for ends, grid in wanted.items() if kind(grid) == label]
        if not names:
            continue
        done = [results[ends] for ends in names if ends in results]
        tours = distinct_tours(done)
        magic = sum(map(has_magic_diagonals, tours))
        if magic or len(tours) > published or (len(done) == len(names) and len(tours) < published):
            verdict, differs = "DIFFERS from", True
        elif len(done) < len(names):
            verdict, unfinished = "unfinished, toward", True
        else:
            verdict = "agrees with"
        print(
            f"{label}: {len(done)} of {len(names)} classes,"
            f" {sum(result.cpu_seconds for result in done):.0f} CPU-seconds,"
            f" {len(tours)} tours, {magic} with magic diagonals:"
            f" {verdict} the published {published} and 0"
        )
    return 1 if differs else 3 if unfinished else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group()
    task.add_argument("ledger", nargs="?", type=Path, default=LEDGER, help="the finished classes")
    task.add_argument("--estimate", type=int, metavar="N", help="project the time from N samples")
    parser.add_argument("--only", choices=PUBLISHED, help="just the closed or the open classes")
    parser.add_argument("--totals", action="store_true", help="print the totals; search nothing")
    parser.add_argument("--binary", type=Path, help="a built magic_tours; by default rustc runs")
    args = parser.parse_args()
    if args.estimate is not None:
        if args.estimate < 2 or args.totals:
            parser.error("--estimate takes at least 2 samples, and no --totals")
        estimate(args.binary.resolve() if args.binary else build(), args.only, args.estimate)
        return 0

    wanted = {ends: grid for ends, grid in classes().items() if args.only in (None, kind(grid))}
    results = load(args.ledger) if args.totals or args.ledger.exists() else {}
    remaining = [grid for ends, grid in wanted.items() if ends not in results]
    if remaining and not args.totals:
        # Saving first finds a bad path before the slow work.
        save(args.ledger, results)
        binary = args.binary.resolve() if args.binary else build()
        for number, grid in enumerate(remaining, 1):
            print(f"searching {name(grid)}, {number} of {len(remaining)}", flush=True)
            result = solve(binary, grid)
            # Another run, of the other kind of class, may have added to the file meanwhile.
            results = load(args.ledger) | {result.ends: result}
            save(args.ledger, results)
            found = f"{len(result.tours)} grids in {result.cpu_seconds:.0f} CPU-seconds"
            print(f"{result.ends}: {found}", flush=True)
    return report(wanted, results)


if __name__ == "__main__":
    # As an exception, SIGTERM makes `subprocess.run` end the search too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("stopped; the same command resumes", file=sys.stderr)
        sys.exit(3)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
