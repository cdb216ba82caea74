#!/usr/bin/env python3
"""Checks that no verdict depends on -j or on the machine's load.

A suite with every verdict, batch and interactive, is judged at -j 1, 2 and 32, first as the machine
is and then beside busy loops. Each case's name starts with the verdict that it must get.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SETTINGS = "time_limit = 0.1\nmemory_limit = 16\noutput_limit = 4\n"
LONG_OUTPUT = "0.5000001\n" * 100_000

# A case's name, and what the solution does. The expected output is `ok`.
BATCH = {
    "AC-quick": "say ok",
    "AC-computes": "burn 40 say ok",
    "AC-naps": "sleep 100 say ok",
    "WA": "say no",
    "TLE-computes": "burn 1000 say ok",
    "TLE-sleeps": "sleep 600000 say ok",
    "MLE": "touch 20 say ok",
    "OLE": "flood",
    "RE-exit": "say ok exit 3",
    "RE-signal": "abort",
}
# A case's name, what the interactor does, and what the solution does.
INTERACTIVE = {
    "AC-chatty": ("ask 1000", "echo 1000"),
    "AC-slow-interactor": ("burn 125 ask 1", "echo 1"),
    "WA": ("hear exit 1", "say no"),
    "WA-then-crash": ("hear exit 1", "say no hear exit 3"),
    "RE-then-rejection": ("hear exit 1", "exit 3"),
    "TLE-computes": ("hear exit 1", "burn 1000"),
    "TLE-deadlock": ("hear exit 1", "hear"),
    "MLE": ("hear", "touch 20 say ok"),
    "OLE": ("drain", "flood"),
    "JE": ("abort", "hear"),
}
# It lasts four wall limits, which the short form has no time for.
ENDLESS = ("pace 15 ask 100000", "echo 100000")


def write_workspace(root: Path, is_short: bool) -> dict[str, str]:
    """Returns the verdict that each problem without cases to judge, and each case, must get."""
    wanted = {"broken": "CE", "empty": "NO_CASES"}
    actor = (ROOT / "scripts/soak_actor.rs").read_text()

    def write(name: str, text: str) -> None:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)

    def case(name: str, text: str, expected: str | None) -> None:
        write(f"testdata/{name}.in", text + "\n")
        if expected is not None:
            write(f"testdata/{name}.out", expected)
        wanted[name] = name.split("/")[1].split("-")[0]

    for problem in ["batch", "interactive"]:
        write(f"solutions/{problem}.rs", actor)
        write(f"testdata/{problem}/problem.toml", SETTINGS)
    write("testdata/batch/problem.toml", SETTINGS + "tolerance = 1e-6\n")
    write("testdata/interactive/interactor.rs", actor)
    for name, steps in BATCH.items():
        case(f"batch/{name}", steps, "ok\n")
    case("batch/AC-long-output", "halves 100000", LONG_OUTPUT)
    case("batch/UNCHECKED", "say ok", None)
    conversations = INTERACTIVE | ({} if is_short else {"TLE-endless": ENDLESS})
    for name, (interactor, solution) in conversations.items():
        case(f"interactive/{name}", f"{interactor}\n{solution}", None)
    # These fill 32 jobs, so that the programs also compete with each other.
    for copy in range(2 if is_short else 5):
        case(f"batch/AC-computes-{copy}", BATCH["AC-computes"], "ok\n")
        steps = "\n".join(INTERACTIVE["AC-slow-interactor"])
        case(f"interactive/AC-slow-interactor-{copy}", steps, None)
    write("solutions/broken.rs", "fn main() { broken }\n")
    write("testdata/broken/1.in", "")
    write("solutions/empty.rs", "fn main() {}\n")
    (root / "testdata/empty").mkdir()
    return wanted


@contextmanager
def busy_loops(count: int) -> Iterator[None]:
    """Each loop ends by itself if this script is killed."""
    spin = ["sh", "-c", f"while kill -0 {os.getpid()}; do :; done 2> /dev/null"]
    loops = [subprocess.Popen(spin) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def judge(harness: Path, root: Path, jobs: int, seconds: float) -> dict[str, tuple[str, str]]:
    """The verdict and the message of each case, and of each problem that judged none."""
    argv: list[str | Path] = [harness, "--root", root, "test", f"-j{jobs}", "--format=json"]
    run = subprocess.run(argv, capture_output=True, text=True, timeout=seconds, check=False)
    if not run.stdout:
        sys.exit(f"the harness gave no report:\n{run.stderr}")
    found = {}
    for problem in json.loads(run.stdout)["problems"]:
        if problem["verdict"] in ("CE", "NO_CASES"):
            found[problem["name"]] = (problem["verdict"], problem["message"])
            continue
        for case in problem["cases"]:
            found[f"{problem['name']}/{case['name']}"] = (case["verdict"], case["message"])
    return found


def built_harness() -> Path:
    subprocess.run(["cargo", "build", "-q", "-p", "harness"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/harness"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="one round of a smaller suite")
    parser.add_argument("--rounds", type=int, help="rounds of six runs (default 20)")
    parser.add_argument("--minutes", type=float, default=45, help="fail after this (default 45)")
    parser.add_argument("--harness", type=Path, help="the binary (default: build this one)")
    args = parser.parse_args()
    rounds = (1 if args.short else 20) if args.rounds is None else args.rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")
    harness = args.harness.resolve() if args.harness else built_harness()
    deadline = time.monotonic() + 60 * args.minutes

    right: Counter[str] = Counter()
    runs = wrong = 0
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        wanted = write_workspace(Path(folder), args.short)
        loads = [0, os.cpu_count() or 1]
        for loops, jobs in [(loops, jobs) for loops in loads for jobs in (1, 2, 32)] * rounds:
            label = f"round {runs // 6 + 1}, -j {jobs}, {loops} busy loops"
            try:
                with busy_loops(loops):
                    found = judge(harness, Path(folder), jobs, deadline - time.monotonic())
            except subprocess.TimeoutExpired:
                sys.exit(f"{label}: out of time after {runs} runs, with {wrong} wrong verdicts")
            runs += 1
            for name in sorted(wanted.keys() | found.keys()):
                verdict, message = found.get(name, ("nothing", ""))
                if verdict == wanted.get(name):
                    right[verdict] += 1
                else:
                    wrong += 1
                    print(f"{label}: {name} got {verdict}: {message}", flush=True)
            if runs % 6 == 0:
                print(f"{runs} runs: {right.total()} verdicts right, {wrong} wrong", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(right.items())))
    sys.exit(1 if wrong else 0)


main()
