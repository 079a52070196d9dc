"""Plans assertions on the values that a test computes and never checks, for the mutants that have no witness."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from plumbline_assertions import Asserter
from plumbline_imports import Imports
from plumbline_request import ASSERTION, REQUEST, Mutant, Piece, Plan, Unfit
from plumbline_testfile import Source, Test, marks_of, parameters_of, source
from plumbline_text import arguments_of, calls_in, dotted, last_name, names_in, snake, text_of

MAX_TESTS, MAX_VALUES = 3, 12  # for one mutant, and for one test
OBSERVER = Path(__file__).with_name("plumbline_observer.py").read_text("utf-8")


class Probed(NamedTuple):
    file: Source
    test: Test
    line: int  # where the probe goes, and so does an assertion
    mutants: list[Mutant]

    @property
    def key(self) -> str:
        return f"{self.file.path}:{self.test.node.lineno}"


def relevance(test: Test, function: str) -> int:
    """Say how much a test is about a function that it reaches. Most reach a constructor only to set something up."""
    *owners, name = function.split(".")
    title = f"_{snake(test.node.name)}_"
    if name in ("__init__", "__post_init__"):
        return 3 * bool(re.search("_(init|new|creat|construct|default|start)", title) or owners and title == f"_test_{snake(owners[-1])}_")
    return 3 if f"_{snake(name)}_" in title else 2 if name in names_in(test.node) else 1


def probed_tests() -> Iterator[Probed]:
    """Take for each mutant the shortest of the tests that are most about its function."""
    mutants: dict[tuple[Source, Test], list[Mutant]] = defaultdict(list)
    for mutant in REQUEST["mutants"]:
        found = []
        for path, *names in dict.fromkeys(tuple(test.partition("[")[0].split("::")) for test in mutant.get("tests", []) if "witness" not in mutant):
            file = source(path) if path in REQUEST["test_files"] else None
            for test in file.tests if file else ():
                if file and names[-2:] == [node.name for node in (test.owner, test.node) if node] and file.end_of(test) and paths_in(test):
                    found.append((file, test))
        best = max([1, *(relevance(test, mutant["function"]) for _, test in found)])
        found = [(file, test) for file, test in found if relevance(test, mutant["function"]) == best]
        for pair in sorted(found, key=lambda pair: len(pair[1].node.body))[:MAX_TESTS]:
            mutants[pair].append(mutant)
    return (Probed(file, test, file.end_of(test) or 0, own) for (file, test), own in mutants.items())


def paths_in(test: Test) -> list[str]:
    """Return a test's results, its fixtures, and what it hands to a call that may change it."""
    node = test.node
    handed = {dotted(argument) for call in calls_in(node) for argument in [*arguments_of(call), getattr(call.func, "value", call)]}
    paths = [] if "parametrize" in marks_of(node) else parameters_of(node)
    for inner in node.body:
        if isinstance(inner, (ast.Assign, ast.AnnAssign)) and inner.value:
            target = inner.targets[0] if isinstance(inner, ast.Assign) else inner.target
            computed, changeable = isinstance(inner.value, (ast.Call, ast.Await)), isinstance(inner.value, (ast.List, ast.Dict))
            paths += [name for name in map(dotted, getattr(target, "elts", [target])) if computed or changeable and name in handed]
    paths += sorted(name for name in handed if name.startswith("self.") and name.count(".") == 1)
    return [path for path in dict.fromkeys(paths) if path and not path.rpartition(".")[2].startswith("_")]


def probes() -> dict[str, list[Piece]]:
    """A probe finds its file before the test can change the environment."""
    pieces: dict[str, list[Piece]] = defaultdict(list)
    setup = f"_plumbline = {{'file': __import__('os').environ.get('TMPDIR', '') + {'/' + REQUEST['observed']!r}}}; exec({OBSERVER!a}, _plumbline)\n"
    for probed in probed_tests():
        file, test = probed.file, probed.test
        call = f"_plumbline['observe'](_plumbline['file'], {probed.key!a}, {paths_in(test)!a}, locals())\n"
        first = next(node for node in file.tree.body if file.tests[0].node in ast.walk(node))
        pieces[file.path] += [Piece(file.above(first), "setup", setup), Piece(probed.line, "probe", file.indent_of(test.node.body[-1]) + call)]
    return pieces


def checked_in(file: Source, test: Test) -> set[str]:
    """Return the expressions that a test's assertions look at as a whole."""
    roots: list[ast.AST] = [node.test for node in ast.walk(test.node) if isinstance(node, ast.Assert)]
    roots += [argument for call in calls_in(test.node) if last_name(call.func).startswith("assert") for argument in call.args]
    roots += [node.operand for node in roots if isinstance(node, ast.UnaryOp)]
    sides = [side for node in roots if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.Is)) for side in (node.left, *node.comparators)]
    return {text_of(file.text, node) for node in roots + sides}


def assertions(values: dict[str, str]) -> Iterator[tuple[Probed, str, str, Plan]]:
    """Yield each with its expression and value. Those that the changed code names come first."""
    for probed in probed_tests():
        file, test = probed.file, probed.test
        checked, changed = checked_in(file, test), set(re.findall(r"\w+", " ".join(mutant["original"] for mutant in probed.mutants)))
        paths = [key[len(probed.key) + 1 :] for key in values if key.startswith(probed.key + " ")]
        paths = sorted(set(paths) - checked, key=lambda path: (re.findall(r"\w+", path)[-1] not in changed, path.count("."), path))
        for path in paths[:MAX_VALUES]:
            imports, got = Imports(file), values[f"{probed.key} {path}"]
            with suppress(Unfit):
                statements = Asserter(file, test.owner, imports).statements(path, got, "False" if got == "True" else "True")
                text = file.laid_out(statements, file.indent_of(test.node.body[-1]))
                longer = [*file.lines[: probed.line], *text.split("\n")[:-1], *file.lines[probed.line :]]
                final, apart = Piece(probed.line, "line", text), file.copy_of(test, longer)
                yield probed, path, got, Plan(ASSERTION, [*imports.pieces, final], [*imports.pieces, apart])
