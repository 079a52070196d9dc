"""Finds what a test file has ready that an example would make anew: an object of a fixture, or a small function."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from plumbline_testfile import FUNCTIONS, Function, Source, marks_of, parameters_of, source
from plumbline_text import arguments_of, dotted, last_name, same


class Ready(NamedTuple):
    name: str  # as in "lane" or "self.lane"
    made: ast.Call


def code_of(function: Function) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def ready_objects(file: Source, owner: ast.ClassDef | None) -> Iterator[Ready]:
    """Yield those that each test gets anew, and that are made by one call."""
    methods = [node for node in owner.body if isinstance(node, FUNCTIONS)] if owner else []
    for function in methods:
        for node in function.body if function.name in ("setUp", "setup_method") else ():
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and dotted(node.targets[0]).startswith("self."):
                if sum(dotted(other) == dotted(node.targets[0]) for other in ast.walk(function)) == 1:
                    yield Ready(dotted(node.targets[0]), node.value)
    shared = filter(None, (source(str(folder / "conftest.py")) for folder in PurePosixPath(file.path).parents))
    for function in [] if file.is_case(owner) else [*methods, *file.functions(), *(f for other in shared for f in other.functions())]:
        plain = isinstance(function, ast.FunctionDef) and not any(getattr(mark, "keywords", None) for mark in function.decorator_list)
        code = code_of(function)
        if plain and "fixture" in marks_of(function) and len(code) == 1 and isinstance(code[0], ast.Return) and isinstance(code[0].value, ast.Call):
            yield Ready(function.name, code[0].value)


def makes(ready: Ready, node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or last_name(node.func) != last_name(ready.made.func):
        return False
    ours, theirs = arguments_of(ready.made), arguments_of(node)
    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def function_for(file: Source, node: ast.AST) -> str | None:
    """Return the name of the file's function that does just what a lambda does."""
    for function in file.functions() if isinstance(node, ast.Lambda) else ():
        code = code_of(function)
        if isinstance(node, ast.Lambda) and not function.decorator_list and len(code) == 1 and isinstance(code[0], ast.Return) and code[0].value:
            if parameters_of(function) == [argument.arg for argument in node.args.args] and same(code[0].value, node.body):
                return function.name
    return None
