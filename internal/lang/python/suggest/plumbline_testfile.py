"""A file of tests: what it holds, and its habits."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple, Union

from plumbline_request import NAME_MARK, REQUEST, ROOT, Piece
from plumbline_text import TOKEN, calls_in, dotted, last_name, names_in, quoted, wrapped

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SETTINGS = ["pyproject.toml", "ruff.toml", ".ruff.toml", "setup.cfg", ".flake8", "tox.ini"]


class Test(NamedTuple):
    node: Function
    owner: ast.ClassDef | None


def first_line(node: ast.AST) -> int:
    return int(min(getattr(part, "lineno") for part in (node, *getattr(node, "decorator_list", ()))))


def last_line(node: ast.AST) -> int:
    return int(getattr(node, "end_lineno"))


def tests_in(holder: ast.Module | ast.ClassDef) -> Iterator[Test]:
    for node in holder.body:
        if isinstance(node, FUNCTIONS) and node.name.startswith("test") and "fixture" not in marks_of(node):
            yield Test(node, holder if isinstance(holder, ast.ClassDef) else None)
        elif isinstance(node, ast.ClassDef):
            yield from tests_in(node)


def marks_of(node: Function | ast.ClassDef) -> set[str]:
    return {last_name(mark.func if isinstance(mark, ast.Call) else mark) for mark in node.decorator_list}


def parameters_of(node: Function) -> list[str]:
    return [argument.arg for argument in node.args.args + node.args.kwonlyargs if argument.arg != "self"]


def configured_width(file: str) -> int:
    texts = [(ROOT / up / name).read_text("utf-8", "replace") for up in PurePosixPath(file).parents for name in SETTINGS if (ROOT / up / name).is_file()]
    stated = re.search(r"(?m)^(?:max[-_])?line[-_]length *[=:] *(\d+)", "\n".join(texts))
    return int(stated[1]) if stated else 88 if re.search(r"\[tool\.(black|ruff)", "".join(texts)) else 0


class Source:
    """A file, parsed. One that is yet to be made takes its habits from a model."""

    def __init__(self, path: str, model: Source | None = None) -> None:
        saved = b"" if model else (ROOT / path).read_bytes()
        self.path, self.model = path, model or self
        self.encoding = tokenize.detect_encoding(io.BytesIO(saved).readline)[0]
        self.text = saved.decode(self.encoding).replace("\r\n", "\n")
        if "\r" in self.text:
            raise ValueError("its lines cannot be counted by their line feeds")
        self.lines, self.tree = self.text.split("\n"), ast.parse(self.text)
        self.tests = list(tests_in(self.tree))
        habits = self.model
        quotes = [token[0] for token in TOKEN.findall(re.sub(r'(?s)""".*?"""', "", habits.text))]
        self.quote = "'" if quotes.count("'") > quotes.count('"') else '"'
        bodies = [habits.indent_of(t.node.body[0])[len(habits.indent_of(t.node)) :] for t in habits.tests]
        self.step: str = next(filter(None, bodies), "    ")
        self.width = configured_width(path) or max([79, *(len(line) for line in habits.lines if len(line) <= 100)])
        self.hint = " -> None" if any(test.node.returns for test in habits.tests) else ""

    def indent_of(self, node: ast.AST) -> str:
        line = self.lines[int(getattr(node, "lineno")) - 1]
        return line[: len(line) - len(line.lstrip())]

    def starts_line(self, node: ast.AST) -> bool:
        return len(self.indent_of(node)) == int(getattr(node, "col_offset"))

    def can_follow(self, node: ast.AST) -> bool:
        """Nothing can be added after a last line that has no end."""
        return last_line(node) < len(self.lines)

    def above(self, node: ast.AST) -> int:
        """Return the number of lines before a statement and its comments."""
        line = first_line(node) - 1
        while line > 0 and self.lines[line - 1].lstrip().startswith("#"):
            line -= 1
        return line

    def below(self, node: ast.AST) -> int:
        """Return the number of lines up to the end of a function or a class, with the comments that close it."""
        line, inner = last_line(node), self.indent_of(node) + self.step
        while line + 1 < len(self.lines) and self.lines[line].startswith(inner + "#"):
            line += 1
        return line

    def end_of(self, test: Test) -> int | None:
        """Return where a last statement can be added to a test."""
        last = test.node.body[-1]
        if not self.starts_line(last) or isinstance(last, (ast.Return, ast.Raise)):
            return None
        return last_line(last) if self.can_follow(last) else self.above(last) if isinstance(last, ast.Assert) else None

    def laid_out(self, statements: list[str], indent: str) -> str:
        """A statement that starts with a tab is in a block."""
        indents = [indent + self.step * line.startswith("\t") for line in statements]
        return "".join(wrapped(quoted(line.lstrip(), self.quote), own, self.step, self.width) for line, own in zip(statements, indents))

    def beside(self, node: ast.AST, key: str, head: str, text: str, shared_head: str = "") -> Piece:
        """Return the piece that puts a function or a class after another, or else before it."""
        gap = "\n" if self.indent_of(node) else "\n\n"
        if self.can_follow(node):
            return Piece(self.below(node), key, text, gap + head, gap + (shared_head or head))
        return Piece(self.above(node), key, text, head, shared_head, close=gap)

    def copy_of(self, test: Test, lines: list[str]) -> Piece:
        """Return the piece that adds a test again under a draft's name, from the file's lines with that test changed."""
        own = lines[first_line(test.node) - 1 : last_line(test.node) + len(lines) - len(self.lines)]
        text = re.sub(rf"\bdef\s+{test.node.name}\b", f"def test_{NAME_MARK}", "\n".join(own), count=1)
        return self.beside(test.node, "test apart", "", text + "\n")

    def is_case(self, owner: ast.ClassDef | None) -> bool:
        """Report whether a class has the methods of unittest."""
        return owner is not None and (not REQUEST["pytest"] or uses_methods(owner) or any("TestCase" in last_name(b) for b in owner.bases))

    def functions(self) -> list[Function]:
        return [node for node in self.tree.body if isinstance(node, FUNCTIONS)]

    def defined(self) -> set[str]:
        """Return the names that it gives a meaning, other than by an import."""
        assigned = [node for node in self.tree.body if isinstance(node, (ast.Assign, ast.AnnAssign))]
        stored = {name for node in assigned for target in getattr(node, "targets", None) or [getattr(node, "target")] for name in names_in(target)}
        return stored | {node.name for node in self.tree.body if isinstance(node, (*FUNCTIONS, ast.ClassDef))}


def uses_methods(tree: ast.AST | None) -> bool:
    return tree is not None and any(dotted(call.func).startswith("self.assert") for call in calls_in(tree))


@lru_cache(maxsize=None)
def source(path: str) -> Source | None:
    try:
        return Source(path)
    except (OSError, SyntaxError, ValueError):  # it is not there, or cannot be read
        return None


@lru_cache(maxsize=None)
def words_in(path: str) -> set[str]:
    return set(re.findall(r"\w+", (ROOT / path).read_text("utf-8", "replace"))) if path.endswith(".py") else set()
