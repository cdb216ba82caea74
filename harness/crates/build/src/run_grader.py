"""Runs a grader, which imports the solution by the task's name, whatever the file is called."""

import ast
import os
import sys
import types
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_loader

GRADER = os.environ.pop("HARNESS_GRADER")
GRADER_COPY = os.environ.pop("HARNESS_GRADER_COPY")
SOLUTION = os.environ.pop("HARNESS_SOLUTION")


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def imported_by(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.split(".")[0]


def name_of_solution(tree: ast.AST) -> str:
    """Of the modules that the grader imports, the one that is not installed."""
    names = list(dict.fromkeys(imported_by(tree)))
    if stem(SOLUTION) in names:
        return stem(SOLUTION)
    missing = [name for name in names if name not in sys.modules and not find_spec(name)]
    if len(missing) != 1:
        sys.exit(f"name the solution after the module that {GRADER} imports for it")
    return missing[0]


class SolutionFinder:
    def __init__(self, name: str) -> None:
        self.name = name

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name != self.name:
            return None
        return spec_from_loader(name, SourceFileLoader(name, SOLUTION))


def main() -> None:
    with open(GRADER_COPY, "rb") as file:
        tree = ast.parse(file.read(), GRADER)
    sys.meta_path.insert(0, SolutionFinder(name_of_solution(tree)))
    sys.path.append(os.path.dirname(SOLUTION))
    # A solution that imports the grader has to get the one that is running.
    grader = types.ModuleType("__main__")
    grader.__file__ = sys.argv[0] = GRADER
    sys.modules["__main__"] = sys.modules[stem(GRADER)] = grader
    exec(compile(tree, GRADER, "exec"), vars(grader))


main()
