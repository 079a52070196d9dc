"""Finds the mutants of some files, and exits.

It is a sitecustomize so that it runs in the very Python that the tests would, however that is started.
"""

from __future__ import annotations

import ast
import json
import os
import sys
import traceback
import warnings
from bisect import bisect_right
from typing import cast

from plumbline_encoding import Saved
from plumbline_expressions import EXPRESSIONS
from plumbline_slips import SLIPS
from plumbline_statements import STATEMENTS
from plumbline_subtle import SUBTLE
from plumbline_surroundings import surroundings
from plumbline_translation import Translations
from plumbline_tree import File, Mutant, Probe

OPERATORS = EXPRESSIONS + STATEMENTS + SLIPS


def find(path: str, named: list[str]) -> dict[str, object]:
    try:
        with open(path, "rb") as source:
            file = File(path, source.read())
    except UnicodeError:
        return {"unread": "not in the encoding that it declares, or else in UTF-8"}
    except (SyntaxError, ValueError) as error:
        return {"unread": f"this Python cannot parse it: {error}"}
    mutants: list[Mutant] = []
    printed: set[int] = set()
    translations = Translations(file)
    operators = OPERATORS + [operator for name, operator in SUBTLE.items() if name in named]
    for node in file.code():
        found = [mutant for operator in operators for mutant in operator(file, node)]
        if found and file.is_printed(node):
            printed.add(getattr(node, "lineno"))
            continue
        for mutant in found:
            if mutant["operator"] not in SUBTLE:
                translations.add_to(mutant, node)
            mutants.append({**surroundings(file, node, mutant), **mutant})
    answer = {"tables": file.tables, "left": file.left, "printed": sorted(printed), "translations": translations.all()}
    if file.saved == file.source:
        return {**answer, "mutants": mutants, "prelude": prelude(file)}
    return {**answer, **as_saved(file, mutants)}


def as_saved(file: File, mutants: list[Mutant]) -> dict[str, object]:
    """Return the answer for a file that is not saved in UTF-8."""
    saved = Saved(file.saved, file.source)
    moved = [saved.mutant(mutant) for mutant in mutants]
    lost = {bisect_right(file.starts, cast(int, old["start"])) for old, new in zip(mutants, moved) if not new}
    return {"mutants": list(filter(None, moved)), "unwritable": sorted(lost), "prelude": saved.moved(prelude(file))}


def prelude(file: File) -> Probe:
    """Say where a first statement can go: after the docstring and the imports from the future."""
    for statement in file.tree.body[0 if ast.get_docstring(file.tree) is None else 1 :]:
        if not (isinstance(statement, ast.ImportFrom) and statement.module == "__future__"):
            return file.before(statement)
    return {}


def environment() -> list[str]:
    """Identify the interpreter and what is installed for it."""
    parts = [sys.executable, sys.version]
    for folder in sys.path:
        if "-packages" in folder and os.path.isdir(folder):
            entries = [entry for entry in os.scandir(folder) if entry.name != "__pycache__"]
            parts += [f"{entry.name} {entry.stat(follow_symlinks=False).st_mtime_ns}" for entry in entries]
    return sorted(parts)


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    with open(os.environ["PLUMBLINE_FIND"], "r+", encoding="utf-8") as exchange:
        request = json.load(exchange)
        files = [find(path, request.get("operators", [])) for path in request["files"]]
        answer = {"files": files, "environment": environment()}
        exchange.seek(0)
        exchange.truncate()
        json.dump(answer, exchange)


try:
    main()
except BaseException:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
