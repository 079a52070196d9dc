"""Gives the functions of a module that is imported already the code of its edited file."""

from __future__ import annotations

import ast
import gc
import linecache
import os
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterator
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType

RUNNING = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}


class Unfit(Exception):
    """The edit cannot be made to a process that has the file imported."""


def walk(code: CodeType, path: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], CodeType]]:
    """Yield each piece of code with a key that an edit elsewhere leaves as it is."""
    yield path, code
    by_name = defaultdict(list)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            by_name[constant.co_name].append(constant)
    for name, namesakes in by_name.items():
        for number, inner in enumerate(namesakes):
            yield from walk(inner, (*path, name, number, len(namesakes)))


def lines_of(file: str) -> list[bytes]:
    with open(file, "rb") as source:
        return source.read().splitlines(keepends=True)


def compiled(lines: list[bytes], name: str) -> dict[tuple[object, ...], CodeType]:
    return dict(walk(compile(b"".join(lines), name, "exec", dont_inherit=True)))


class Module:
    """A file as it was imported, and its functions."""

    def __init__(self, file: str, functions: list[FunctionType]) -> None:
        self.file, self.name, self.lines = file, functions[0].__code__.co_filename, lines_of(file)
        self.codes = compiled(self.lines, self.name)
        keys = {code: key for key, code in self.codes.items()}
        # Code that is not the file's own has been rewritten by an import hook or a decorator, and has no key.
        self.functions = [(function, keys.get(function.__code__)) for function in functions]
        self.definitions = [
            (node.name, range(min(first.lineno for first in (node, *node.decorator_list)) - 1, node.end_lineno or 0))
            for node in ast.parse(b"".join(self.lines)).body
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        ]

    def edited(self) -> dict[tuple[object, ...], CodeType]:
        """Compile the file on disk. Where no line has moved, the unchanged definitions keep their old code."""
        lines = lines_of(self.file)
        if len(lines) != len(self.lines):
            return compiled(lines, self.name)
        touched = {name for name, span in self.definitions if any(lines[at] != self.lines[at] for at in span)}
        kept = {name for name, _ in self.definitions} - touched
        for name, span in self.definitions:
            if name in kept:
                lines[span.start : span.stop] = [b"\n"] * len(span)
        codes = compiled(lines, self.name)
        codes.update((key, code) for key, code in self.codes.items() if key[:1] and key[0] in kept)
        return codes


class Loaded:
    """The functions of some files, as they are once the tests are collected."""

    def __init__(self, files: list[str]) -> None:
        functions: dict[str, list[FunctionType]] = {file: [] for file in files}
        # Code that has begun cannot be exchanged: a generator's, or a caller's such as the project's own test runner.
        started = {frame.f_code for frame, _ in traceback.walk_stack(sys._getframe())}
        real: dict[str, str] = {}
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                name = thing.__code__.co_filename
                functions.get(real.get(name) or real.setdefault(name, os.path.realpath(name)), []).append(thing)
            elif type(thing) in RUNNING:
                started.add(getattr(thing, RUNNING[type(thing)]))
        self.modules = {file: Module(file, own) for file, own in functions.items() if own}
        self.begun = {
            file: [key for key, code in module.codes.items() if code in started]
            for file, module in self.modules.items()
        }

    def swap(self, file: str) -> None:
        module = self.modules.get(file)
        if module is None:
            return
        linecache.checkcache(module.name)
        edited = module.edited()
        if any(edited.get(key) != module.codes[key] for key in self.begun[file]):
            raise Unfit
        for function, key in module.functions:
            code = None if key is None else edited.get(key)
            if code is None or code.co_freevars != function.__code__.co_freevars:
                raise Unfit
            if code is not module.codes.get(key or ()):
                function.__code__ = code


def imported(file: str) -> bool:
    paths = [str(getattr(module, "__dict__", {}).get("__file__")) for module in list(sys.modules.values())]
    return any(os.path.realpath(path) == file for path in paths)
