"""Each solution at its largest inputs, built as a judge builds it."""

import resource
import subprocess
from pathlib import Path

from race import Contender, Track, target
from tools import ROOT

# Each board of ten million squares, with one a tenth of its size.
BOARDS = [
    ("3162 3162 1 1", "1000 1000 1 1"),
    ("3161 3161 1581 1581", "999 999 500 500"),
    ("3162 3162 5 5 symmetric", "1000 1000 5 5 symmetric"),
    ("3 3333333 2 1666666", "3 333333 2 166666"),
    ("3333333 3 1666666 2", "333333 3 166666 2"),
    ("4 2500000 1 1250000", "4 250000 1 125000"),
    ("5 2000000 1 1 closed", "5 200000 1 1 closed"),
]


def solution(track: Track, name: str) -> Path:
    return track.built(ROOT / f"solutions/src/bin/{name}.rs")


def on_input(track: Track, name: str, line: str, says: str = "") -> Contender:
    stdin = track.folder / f"{name} {line}"
    stdin.write_text(line + "\n")
    return Contender(f"{name} {line}"[:44], [solution(track, name)], says=says, stdin=stdin)


def on_case(track: Track, name: str, case: Path) -> Contender:
    says = case.with_suffix(".out").read_text()
    return Contender(f"{name} {case.stem}", [solution(track, name)], says=says, stdin=case)


def case_with(name: str, line: str) -> Path:
    """The committed case with this input, whose expected file then checks the timed run."""
    inputs = (ROOT / "testdata" / name).rglob("*.in")
    return next(case for case in inputs if case.read_text().split() == line.split())


def small(track: Track) -> None:
    empty = Contender("an empty program", [track.helper("empty")])
    paths, *others = [
        on_case(track, name, case_with(name, line))
        for name, line in [
            ("knight_paths", str(2**64 - 1)),
            ("open_tours_5x5", "1 1"),
            ("closed_tours_3x2k", "10000"),
            ("closed_tours_3x2k", f"{10**18} {10**18}"),
        ]
    ]
    game = on_case(track, "play_tour", ROOT / "testdata/play_tour/limit/largest_board.in")
    track.race("The small problems", [empty, paths, *others, game], 20)
    target("knight_paths over an empty program", paths.seconds / empty.seconds, at_most=3)
    target("seconds for the others", max(other.seconds for other in others), at_most=0.3)
    target("MiB for the others", max(other.peak_mib for other in others), at_most=16)


def checked_tour(track: Track, board: Contender) -> Path:
    """The timed runs throw their tour away, so it is checked here."""
    assert board.stdin is not None
    tour = track.folder / "tour"
    with open(board.stdin, "rb") as stdin, open(tour, "wb") as stdout:
        subprocess.run(board.argv, stdin=stdin, stdout=stdout, check=True, timeout=60)
    checker = [track.built(ROOT / "testdata/find_tour/checker.rs"), board.stdin, tour, "/dev/null"]
    subprocess.run(list(map(str, checker)), check=True, capture_output=True, timeout=60)
    return tour


def tours(track: Track) -> None:
    seq = Contender("seq 10000000", ["seq", "10000000"])
    large, tenth = (
        [on_input(track, "find_tour", pair[size]) for pair in BOARDS] for size in (0, 1)
    )
    for board in large:
        checked_tour(track, board)
    track.race("find_tour", [seq, *large, *tenth], 2)
    target("slowest over seq", max(board.seconds for board in large) / seq.seconds, at_most=2)
    target("MiB", max(board.peak_mib for board in large), at_most=128)
    growth = max(big.seconds / little.seconds for big, little in zip(large, tenth, strict=True))
    target("time for ten times the squares", growth, at_most=13)

    grid = track.folder / "grid"
    grid.write_bytes(b"3162 3162\n" + checked_tour(track, large[2]).read_bytes())
    argv = [solution(track, "classify_tour")]
    classify = Contender("classify_tour 3162 3162", argv, says="closed symmetric", stdin=grid)
    track.race("classify_tour", [classify])


def magic_cpu_seconds(track: Track, title: str, numbers: list[int], count: int) -> float:
    """Runs magic_tours once. It uses every core, so CPU time is the figure to compare."""
    stdin = track.folder / "magic board"
    stdin.write_text(" ".join(map(str, numbers)))
    argv = [solution(track, "magic_tours")]
    search = Contender(f"magic_tours {title}", argv, says="\n", stdin=stdin, bound_seconds=600)
    track.helper("meter")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    Track(track.folder, rounds=1).race("magic_tours, one run", [search])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    # `says` would also find the count inside a grid.
    printed = (track.folder / "log").read_text().split()[0]
    if printed != str(count):
        raise SystemExit(f"{search.name}: wanted {count} tours, got {printed}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def magic(track: Track) -> None:
    # OEIS A309271 has 16, and counts the four images of a grid as one.
    magic_cpu_seconds(track, "4x18, empty", [4, 18] + [0] * 72, 4 * 16)
    ends = [{11: 1, 17: 64}.get(square, 0) for square in range(64)]
    seconds = magic_cpu_seconds(track, "8x8, 1 on d2 and 64 on b3", [8, 8, *ends], 5)
    target("CPU-seconds for d2-b3", seconds, at_most=173)


def large_counts(track: Track) -> None:
    published = [
        ("6 8 open", 24_964_893_804),
        ("7 8 closed", 34_524_432_316),
        ("7 7 open", 82_787_609_160),
        ("7 8 open", 20_666_425_060_328),
        ("8 8 closed", 13_267_364_410_532),
    ]
    counts = [on_input(track, "count_tours", line, f"{count}\n") for line, count in published]
    for count in counts:
        count.bound_seconds = 600
    track.race("count_tours", counts)
    target("seconds for 8 8 closed", counts[-1].seconds, at_most=60)
    target("MiB for 8 8 closed", counts[-1].peak_mib, at_most=4096)

    # Open 8x8 takes minutes, so it runs once however many rounds the others get.
    open_8x8 = on_input(track, "count_tours", "8 8 open", "9795914085489952\n")
    open_8x8.bound_seconds = 600
    Track(track.folder, rounds=1).race("count_tours, one run", [open_8x8])
    target("seconds for 8 8 open", open_8x8.seconds, at_most=180)
    target("MiB for 8 8 open", open_8x8.peak_mib, at_most=6144)

    magic(track)
