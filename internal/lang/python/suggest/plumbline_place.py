"""Finds the file for an example, and the test that it goes beside."""

from __future__ import annotations

import ast
import os
import re
from pathlib import PurePosixPath

from plumbline_example import Example
from plumbline_imports import FILES, Imports, file_of, module_of
from plumbline_request import REQUEST, Unfit
from plumbline_testfile import Source, Test, marks_of, source, words_in
from plumbline_text import last_name, names_in, snake

MAX_FILES = 8  # that are parsed for one example


def stem_of(path: str) -> str:
    """Return the name of a module, without the words that make it a test's."""
    file = PurePosixPath(path)
    stem = re.sub(r"^tests?_?|_tests?$", "", file.stem).strip("_")
    return file.parent.name if stem in ("init", "") else stem


def shared_folders(a: str, b: str) -> int:
    return len(os.path.commonprefix([PurePosixPath(a).parent.parts, PurePosixPath(b).parent.parts]))


def nearness(test: Test, example: Example) -> int:
    """Say how much a test is about an example's subject."""
    subject, name = snake(example.subject), snake(test.node.name)[4:].strip("_")
    owner = snake(test.owner.name) if test.owner else ""
    uses = example.subject in names_in(test.node)
    named = f"_{name}_".startswith(f"_{subject}_") or re.sub(r"^test_|_tests?(_case)?$", "", owner) == subject
    return 4 * (named and uses) + 2 * uses + (f"_{subject}_" in f"_{owner}_{name}_") + any(n in names_in(test.node) for n in example.imports)


def file_for(example: Example) -> Source:
    needed = {file_of(origin.partition(":")[0]) for origin in example.imports.values()}.intersection(REQUEST["test_files"])
    reaching = {test.partition("::")[0] for test in example.mutant.get("tests", [])}
    changed = example.mutant["file"]
    packages = module_of(changed).split(".")[:-1]

    def is_of_package(path: str) -> bool:
        return stem_of(path) in packages[-1:] and stem_of(path) in words_in(path)

    def promise(path: str) -> tuple[int, int]:
        words = words_in(path)
        score = 5 * (stem_of(path) == stem_of(changed)) + 2 * (example.subject in words) + (path in reaching) + (stem_of(changed) in words)
        score += 3 * is_of_package(path)
        return score if words else 0, shared_folders(path, changed)

    def fitness(file: Source) -> tuple[int, int]:
        own = [origin.partition(":") for origin in example.imports.values() if file_of(origin.partition(":")[0])]
        imported = any(Imports(file).known(module, name.partition(".")[0]) for module, _, name in own)
        score, folders = promise(file.path)
        related = imported or file.path in needed | reaching or stem_of(file.path) == stem_of(changed) and stem_of(changed) in words_in(file.path)
        return (related or is_of_package(file.path)) * (score + 2 * imported + max(nearness(test, example) for test in file.tests)), folders

    paths = sorted(sorted(needed or REQUEST["test_files"]), key=promise, reverse=True)[:MAX_FILES]
    files = [file for file in map(source, paths) if file and file.tests]
    if not files:
        raise Unfit
    best = max(files, key=fitness)
    if any(name.startswith("_") and name not in words_in(best.path) for name in example.imports):
        raise Unfit
    return best if fitness(best)[0] > 2 or needed else new_file(changed, max(files, key=lambda file: shared_folders(file.path, changed)))


def new_file(changed: str, model: Source) -> Source:
    """Return one beside another test file. In a Django project it lies in the app.

    Its name has the module's subpackage too, unless its folder or the tests of the other modules there say otherwise.
    """
    other, stem, own = PurePosixPath(model.path), stem_of(changed), PurePosixPath(changed).parent
    folder = own if other.name == "tests.py" else other.parent
    siblings = {stem_of(file) for file in FILES if PurePosixPath(file).parent == own}
    if module_of(changed).count(".") > 1 and own.name not in folder.parts and siblings.isdisjoint(map(stem_of, REQUEST["test_files"])):
        stem = f"{own.name.strip('_')}_{stem}"
    path = str(folder / (f"{stem}_test.py" if other.stem.endswith("_test") else f"test_{stem}.py"))
    existing = source(path) if path in FILES else Source(path, model)
    if not existing or existing.text and not existing.tests:
        raise Unfit
    return existing


def neighbour(file: Source, example: Example) -> Test | None:
    """Return the last of the tests that are most about the subject. One of a class that others extend will not do."""
    extended = {last_name(base) for node in file.tree.body if isinstance(node, ast.ClassDef) for base in node.bases}

    def is_open(owner: ast.ClassDef | None) -> bool:
        if owner is None:
            return REQUEST["pytest"]
        return owner.name not in extended and not any(mark.startswith(("skip", "xfail", "parametrize", "patch")) for mark in marks_of(owner))

    tests = [test for test in file.tests[::-1] if is_open(test.owner)]
    best = max(tests, key=lambda test: nearness(test, example), default=None)
    return best if best and (best.owner is None or nearness(best, example) > 0) else None
