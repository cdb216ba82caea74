"""What a user waits for besides the solution: an interaction's relay, and builds."""

import itertools
import shutil
import statistics
from pathlib import Path

from race import Contender, Track, target
from tools import ROOT, Tools

# The shell opens a named pipe for both reading and writing without waiting for the other end.
PLAIN_PIPES = "test -p back || mkfifo back; ./asker <> back | ./doubler plain_cpu > back"
CPP = """#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long long> numbers(istream_iterator<long long>(cin), {});
    sort(numbers.begin(), numbers.end());
    map<long long, int> counts;
    for (auto number : numbers) counts[number]++;
    cout << counts.size() + %d * 0 << '\\n';
}
"""


def interaction(track: Track, tools: Tools) -> None:
    track.helper("doubler")
    cases = track.folder / "conversation"
    cases.mkdir()
    (cases / "1.in").write_text("\n")
    shutil.copy(track.helper("asker"), cases / "interactor")
    plain = Contender("plain pipes", ["sh", "-c", PLAIN_PIPES], says="all doubled")
    flags = ["-d", cases.name, "-c", "./doubler our_cpu", "-t", "20"]
    ours = Contender("harness", [tools.harness, "test", *flags], says="\n1 AC")
    track.race("100,000 round trips", [plain, ours])

    def cpu(name: str) -> float:
        return statistics.median(map(int, (track.folder / name).read_text().split())) / 1000

    print(f"  the solution's CPU time: {cpu('plain_cpu'):.0f} ms, then {cpu('our_cpu'):.0f} ms")
    target("CPU time over plain pipes", cpu("our_cpu") / cpu("plain_cpu"), at_most=1.2)
    target("wall time over plain pipes", ours.seconds / plain.seconds, at_most=1.5)


def builds(track: Track, tools: Tools) -> None:
    root = track.folder / "builds"
    (root / "solutions").mkdir(parents=True)
    rust, cpp = root / "solutions/paths.rs", root / "solutions/distinct.cpp"
    shutil.copy(ROOT / "solutions/src/bin/knight_paths.rs", rust)
    sample = sorted((ROOT / "testdata/knight_paths").rglob("*.in"))[0]
    for problem in ["paths", "distinct"]:
        (root / "testdata" / problem).mkdir(parents=True)
    for suffix in [".in", ".out"]:
        shutil.copy(sample.with_suffix(suffix), root / f"testdata/paths/1{suffix}")
    (root / "testdata/distinct/1.in").write_text("3 1 3\n")
    (root / "testdata/distinct/1.out").write_text("2\n")
    edits = itertools.count()

    def save() -> None:
        cpp.write_text(CPP % next(edits))

    def ours(name: str, problem: str, says: str = "\n1 AC") -> Contender:
        # The precompiled header goes in the scratch folder, not in the user's cache.
        env = ["env", f"XDG_CACHE_HOME={track.folder / 'cache'}"]
        argv: list[str | Path] = [*env, tools.harness, "--root", root, "test", problem]
        return Contender(f"harness, {name}", argv, says=says)

    rustc = Contender("rustc -O", ["rustc", "--edition=2021", "-O", "-o", "paths", rust])
    track.run(ours("first build", "paths"))
    unchanged = ours("nothing changed", "paths")
    track.race("A Rust problem with one case", [rustc, unchanged])
    target("unchanged over rustc", unchanged.seconds / rustc.seconds, at_most=0.1)

    save()
    first = ours("the first build", "distinct", "precompiling")
    track.run(first)
    plain = Contender("g++ -O2", ["g++", "-std=gnu++20", "-O2", "-o", "distinct", cpp])
    saved, unchanged = ours("after a save", "distinct"), ours("nothing changed", "distinct")
    saved.prepare = save
    track.race("A C++ problem with bits/stdc++.h and one case", [plain, saved, unchanged])
    print(f"  the first build, which precompiles the header: {first.seconds:.1f} s")
    target("save to verdict over g++", saved.seconds / plain.seconds, at_most=0.35)
    target("unchanged over g++", unchanged.seconds / plain.seconds, at_most=0.1)
