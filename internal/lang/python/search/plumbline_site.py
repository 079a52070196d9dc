"""Works out from the two texts of a file where a change is, and what in the code could lead an input there."""

from __future__ import annotations

import ast
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Union

from plumbline_project import ROOT, Change

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Calls that have no effect, and do nothing that small inputs would not show.
SIMPLE = set("len range min max abs sum any all list tuple bool enumerate zip append".split())
PURE = set("len abs sum min max round int ord lower upper strip count get".split())


class Watch(NamedTuple):
    """What a run has to watch in one version of a file."""

    changed: set[int]  # the lines of the statements that differ
    after: dict[int, str]  # the text of the functions' lines, which is the same in both versions where their numbers are not
    comparisons: dict[int, list[str]]  # by line, as in "a, b": operands that can be evaluated with no effect
    variables: list[str]  # those of the module that the functions use


def lines_of(node: ast.AST) -> range:
    first = min(getattr(part, "lineno") for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, getattr(node, "end_lineno") + 1)


def head_of(statement: ast.stmt) -> range:
    """Return the lines of a statement without those of its blocks."""
    lines, body = lines_of(statement), getattr(statement, "body", None) or [case.pattern for case in getattr(statement, "cases", ())]
    return range(lines.start, max(lines.start + 1, lines_of(body[0]).start)) if body else lines


def nodes_in(trees: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (node for tree in trees for node in ast.walk(tree))


def names_in(trees: Iterable[ast.AST]) -> set[str]:
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes_in(trees)} - {""}


def stored_in(trees: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes_in(trees) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def callee_of(node: ast.Call) -> str:
    return str(getattr(node.func, "id", "") or getattr(node.func, "attr", ""))


def is_pure(node: ast.AST) -> bool:
    effects = (ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.comprehension, ast.Pow, ast.LShift)
    return not any(isinstance(n, effects) or isinstance(n, ast.Call) and callee_of(n) not in PURE for n in ast.walk(node))


def is_prose(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


class Version:
    """One text of a file."""

    def __init__(self, text: bytes) -> None:
        self.lines, self.tree = text.splitlines(), ast.parse(text)
        self.functions: dict[str, Function] = {}  # those in no other, by their names; a namesake gets a "+"
        self.others: list[ast.stmt] = []  # the simple statements that are in none
        self.gather(self.tree, "")

    def gather(self, holder: ast.AST, prefix: str) -> None:
        for node in ast.iter_child_nodes(holder):
            if isinstance(node, FUNCTIONS):
                name = prefix + node.name
                while name in self.functions:
                    name += "+"
                self.functions[name] = node
            elif hasattr(node, "body") and not isinstance(node, ast.expr):
                self.gather(node, f"{prefix}{node.name}." if isinstance(node, ast.ClassDef) else prefix)
            elif isinstance(node, ast.stmt):
                self.others.append(node)

    def text(self, lines: Iterable[int]) -> list[bytes]:
        return [line for line in (self.lines[n - 1].rstrip() for n in lines) if line and not line.lstrip().startswith(b"#")]

    def outline(self) -> list[bytes]:
        """Return the text that is in no function's body."""
        inside = {n for f in self.functions.values() for n in range(head_of(f).stop, lines_of(f).stop)}
        return self.text(n for n in range(1, len(self.lines) + 1) if n not in inside)

    def source(self, node: ast.expr) -> str:
        line = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset]
        return f"({line.decode(errors='replace')})" if node.lineno == node.end_lineno and is_pure(node) else ""


@lru_cache(maxsize=4)
def working_version(file: str) -> Version:
    return Version(Path(file).read_bytes())


class Part:
    """The functions of one version that a change is about."""

    def __init__(self, version: Version, names: list[str], span: range) -> None:
        self.functions = [version.functions[name] for name in names if name in version.functions]
        statements = [node for node in nodes_in(self.functions) if isinstance(node, ast.stmt) and not is_prose(node)]
        self.changed = [s for s in statements if head_of(s).start < span.stop and span.start < head_of(s).stop]
        silent = (*FUNCTIONS, ast.Global, ast.Nonlocal, ast.Try, ast.Pass)  # a search need not run these
        self.needed = [s for s in statements if not isinstance(s, silent) and getattr(s, "value", True)]
        lines = {n for s in self.changed for n in head_of(s)}
        self.nodes = [node for node in nodes_in(self.changed) if getattr(node, "lineno", 0) in lines]
        comparisons: dict[int, list[str]] = {}
        self.compares: set[tuple[str, type]] = set()  # the changed statements' comparisons that a run can watch
        for node in nodes_in(self.functions):
            for left, sign, right in zip([node.left, *node.comparators], node.ops, node.comparators) if isinstance(node, ast.Compare) else ():
                if version.source(left) and version.source(right):
                    operands = f"{version.source(left)}, {version.source(right)}"
                    comparisons.setdefault(left.lineno, []).append(operands)
                    self.compares |= {(operands, type(sign))} if left.lineno in lines else set()
        spans = [lines_of(f) for f in self.functions]
        after = {n: version.lines[n - 1].strip().decode(errors="replace") for span in spans for n in span}
        self.names = names_in(self.functions)
        self.watch = Watch(lines, after, comparisons, sorted(self.names & stored_in(version.others)))

    def ingredients(self, boundaries: bool) -> Counter[object]:
        """Return what the changed statements rest on, apart from their own variables; with or without their boundaries."""
        own = stored_in(self.functions)
        found: set[object] = {getattr(n, "id", "") or getattr(n, "attr", "") for n in self.nodes} - own - SIMPLE
        found |= {repr(n.value) for n in self.nodes if isinstance(n, ast.Constant) and (boundaries or type(n.value) is not int)}
        signs = [type(sign) for n in self.nodes for sign in (getattr(n, "op", None), *getattr(n, "ops", ()) * boundaries) if sign]
        calls = [ast.dump(n) for n in self.nodes if isinstance(n, ast.Call) and callee_of(n) not in SIMPLE]
        return Counter([*found, *calls, *signs, *(len(n.values) for n in self.nodes if isinstance(n, ast.BoolOp))])


class Site:
    """A change to one file."""

    def __init__(self, change: Change) -> None:
        self.file, self.text = os.path.join(ROOT, change["file"]), Path(change["changed"]).read_bytes()
        real, other = working_version(self.file), Version(self.text)
        span, other_span = (range(change["line"], last + 1) for last in (change["last"], change["changed_last"]))
        texts = [{name: v.text(lines_of(f)) for name, f in v.functions.items()} for v in (real, other)]
        self.names = [name for name in texts[0] if texts[0][name] != texts[1].get(name)]
        self.at_import = real.outline() != other.outline()  # it is not only in the bodies of functions
        assignments = [s for s in real.others if lines_of(s).start < span.stop and span.start < lines_of(s).stop]
        if self.at_import:
            assigned = stored_in(assignments)
            self.names += [name for name, f in real.functions.items() if assigned & names_in([f])][:8]
        self.adds_lines = change["changed_last"] > change["last"]
        self.real, self.other = Part(real, self.names, span), Part(other, self.names, other_span)
        used = self.real.names | self.other.names
        near = assignments + [s for s in real.others if isinstance(s, (ast.Assign, ast.AnnAssign)) and used & names_in([s])]
        patterns = stored_in(s for s in real.others if "re" in names_in([s]))
        self.has_pattern = bool(names_in(self.real.changed + self.other.changed) & {"re", *patterns})  # in their blocks too
        ours, theirs = (constants_in(nodes) for nodes in ([*self.real.nodes, *nodes_in(assignments)], self.other.nodes))
        self.nearest = sorted(ours + theirs, key=lambda c: c in ours and c in theirs)  # those that differ come first
        self.constants = constants_in(nodes_in([*self.real.functions, *self.other.functions, *near]))
        self.distant = constants_in(ast.walk(real.tree))


def constants_in(nodes: Iterable[ast.AST]) -> list[object]:
    """Return the numbers and the short strings, with the words and signs of those that may be patterns or formats."""
    found: list[object] = []
    for node in nodes:
        value = node.value if isinstance(node, ast.Constant) else None
        if isinstance(value, str) and len(value) < 200 and value.count(" ") < 3 and "-mutated" not in value:
            found += [value, *re.findall(r"[^\W_]{2,}|\W", value)[:12]]
        elif type(value) in (int, float, bytes):
            found.append(value)
    return list({repr(value): value for value in found}.values())
