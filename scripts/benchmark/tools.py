"""Builds or installs the judges under test. Each is made when it is first needed."""

import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OJ_REQUIREMENTS = ["online-judge-tools==11.5.1", "setuptools"]
PROBLEMTOOLS = "problemtools==1.20260907"


@dataclass
class Tools:
    folder: Path

    @cached_property
    def harness(self) -> Path:
        """The binary that `cargo run -p harness` runs."""
        command = ["cargo", "build", "-q", "-p", "harness", "--message-format=json"]
        built = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        executables = (json.loads(line).get("executable") for line in built.splitlines())
        return Path(next(filter(None, executables)))

    @cached_property
    def installed_harness(self) -> Path:
        place = self.folder / "installed"
        command = ["cargo", "install", "-q", "--locked", "--path", "harness", "--root", str(place)]
        subprocess.run(command, cwd=ROOT, check=True)
        return place / "bin" / "harness"

    def environment(self, name: str, requirements: list[str]) -> Path:
        place = self.folder / name
        subprocess.run([sys.executable, "-m", "venv", place], check=True)
        subprocess.run([place / "bin" / "pip", "install", "-q", *requirements], check=True)
        return place

    @cached_property
    def verifyproblem(self) -> Path:
        return self.environment("problemtools", [PROBLEMTOOLS]) / "bin" / "verifyproblem"

    @cached_property
    def oj(self) -> Path:
        place = self.environment("oj", OJ_REQUIREMENTS)
        # oj asks the network for updates at every start, and has no flag against that.
        [updates] = place.glob("lib/*/site-packages/onlinejudge_command/update_checking.py")
        updates.write_text("def run():\n    return True\n")
        return place / "bin" / "oj"
