"""Finds the mutants of some files, and exits.

It is a sitecustomize so that it runs in the very Python that pytest would, however that is started.
"""

from __future__ import annotations

import ast
import json
import os
import sys
import traceback
import warnings

from plumbline_expressions import EXPRESSIONS
from plumbline_slips import SLIPS
from plumbline_statements import STATEMENTS
from plumbline_tree import File


def find(path: str) -> dict[str, object]:
    try:
        with open(path, "rb") as source:
            file = File(path, source.read())
    except (SyntaxError, ValueError) as error:
        return {"unread": "not UTF-8" if isinstance(error, UnicodeError) else f"this Python cannot parse it: {error}"}
    mutants = [mutant for node in file.code() for operator in EXPRESSIONS + STATEMENTS + SLIPS for mutant in operator(file, node)]
    return {"mutants": mutants, "tables": file.tables, "prelude": prelude(file)}


def prelude(file: File) -> dict[str, object]:
    """Say where a first statement can go: after the docstring and the imports from the future."""
    for statement in file.without_docstring(file.tree.body):
        if not (isinstance(statement, ast.ImportFrom) and statement.module == "__future__"):
            return file.before(statement)
    return {}


def environment() -> list[str]:
    """Identify the interpreter and what is installed for it."""
    parts = [sys.executable, sys.version]
    for folder in sys.path:
        if "-packages" in folder and os.path.isdir(folder):
            parts += [f"{entry.name} {entry.stat(follow_symlinks=False).st_mtime_ns}" for entry in os.scandir(folder) if entry.name != "__pycache__"]
    return sorted(parts)


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    with open(os.environ["PLUMBLINE_FIND"], "r+", encoding="utf-8") as exchange:
        answer = {"files": [find(path) for path in json.load(exchange)["files"]], "environment": environment()}
        exchange.seek(0)
        exchange.truncate()
        json.dump(answer, exchange)


try:
    main()
except BaseException:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
