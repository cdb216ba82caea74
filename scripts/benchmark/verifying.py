"""`verify` beside problemtools, on a Kattis package that is written here."""

import random
import shutil
from pathlib import Path

from race import Contender, Track, target
from tools import Tools

CASES = 50
SUM = """#include <cstdio>
int main() {
    int count, number;
    TYPE sum = 0;
    scanf("%d", &count);
    while (count-- && scanf("%d", &number) == 1) sum += VALUE;
    printf("%lld\\n", (long long)sum);
}
"""
VALIDATOR = """#include <cstdio>
int main() {
    int count, number, read = 0;
    if (scanf("%d", &count) != 1 || count < 1) return 43;
    while (scanf("%d", &number) == 1) read++;
    return read == count && feof(stdin) ? 42 : 43;
}
"""
PROGRAMS = {
    "input_validators/validator.cpp": VALIDATOR,
    "submissions/accepted/wide.cpp": SUM.replace("TYPE", "long long").replace("VALUE", "number"),
    "submissions/accepted/real.cpp": SUM.replace("TYPE", "double").replace("VALUE", "number"),
    "submissions/wrong_answer/wraps.cpp": SUM.replace("TYPE", "unsigned").replace(
        "VALUE", "number"
    ),
    "submissions/wrong_answer/counts.cpp": SUM.replace("TYPE", "int").replace("VALUE", "1"),
}


def write_package(root: Path) -> None:
    files = {**PROGRAMS, "problem.yaml": "name: Sum\n"}
    rng = random.Random(1)
    for case in range(1, CASES + 1):
        numbers = [rng.randrange(10**9) for _ in range(case * 100)]
        stem = f"data/{'sample' if case == 1 else 'secret'}/{case:02}"
        files[f"{stem}.in"] = f"{len(numbers)}\n{' '.join(map(str, numbers))}\n"
        files[f"{stem}.ans"] = f"{sum(numbers)}\n"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def package(track: Track, tools: Tools) -> None:
    write_package(track.folder / "sumpackage")
    cache = track.folder / "verify-cache"

    def ours(name: str) -> Contender:
        argv: list[str | Path] = ["env", f"XDG_CACHE_HOME={cache}", tools.harness]
        return Contender(name, [*argv, "verify", "-d", "sumpackage"], says="4 of 4 solutions")

    first, again = ours("harness verify, empty cache"), ours("harness verify, again")
    first.prepare = lambda: shutil.rmtree(cache, ignore_errors=True)
    # problemtools stops a solution at its first failure, so it runs about half as many cases.
    flags = ["-t", "2", "-j", "2", "-p", "data", "submissions", "--", "sumpackage"]
    rival = Contender("verifyproblem -j 2", [tools.verifyproblem, *flags], says=": 0 errors")
    track.race(f"{CASES} cases, a validator and 4 solutions", [first, again, rival])
    target("times as fast as problemtools", rival.seconds / first.seconds, at_least=3)
    target("the same, with its builds cached", rival.seconds / again.seconds, at_least=3)
