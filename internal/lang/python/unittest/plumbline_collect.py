"""Watches unittest's discovery, and names, orders and selects the tests that it finds.

Suites are changed in place, and those of a class of the project's stay, since they may do something around their tests.
"""

from __future__ import annotations

import os
import sys
import unittest
import unittest.loader
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Callable, Optional, Tuple

from plumbline_events import REQUEST, ROOT, Identity, emit, fail, from_root

__unittest = True  # unittest leaves this module out of its tracebacks

# What is known of a test is kept on it, so that it is freed when unittest would free it.
IDENTITY, PATH, ERROR = "_plumbline_identity", "_plumbline_path", "_plumbline_error"
Found = Tuple[Optional[object], bool]  # the tests of a path, and whether to look inside it
SortKey = Callable[[object], Tuple[object, ...]]


def name_of(test: object) -> str:
    """Return a test's full name. It is empty for what stands in for a module that was skipped or did not load."""
    identity: Identity | None = getattr(test, IDENTITY, None)
    return identity.name if identity else ""


def identities_of(suite: unittest.TestSuite) -> list[Identity]:
    return [getattr(test, IDENTITY) for test in tests_of(suite) if name_of(test)]


def did_not_load(test: object) -> bool:
    return hasattr(test, ERROR)


def tests_of(member: object) -> Iterator[object]:
    if isinstance(member, unittest.BaseTestSuite):
        for inner in member:
            yield from tests_of(inner)
    elif member is not None:
        yield member


def holds(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def note_path(suite: object, path: str) -> None:
    for test in tests_of(suite):
        if not hasattr(test, PATH):
            setattr(test, PATH, path)


class Discovery:
    """Keeps discovery to the files of the request, and notes which file each test comes from."""

    def __init__(self, starts: list[str], ignored: list[str]) -> None:
        self.starts, self.ignored = starts, ignored
        self.wanted = [os.path.normpath(os.path.join(ROOT, file)) for file in REQUEST["files"] or []]
        self.in_module = False

    def find(self, path: str, load: Callable[[], Found]) -> Found:
        if self.in_module:  # its load_tests makes a discovery of its own
            return load()
        if path in self.ignored or self.wanted and not any(holds(path, file) for file in self.wanted):
            return None, False
        is_folder = os.path.isdir(path)
        if is_folder and not os.path.isfile(os.path.join(path, "__init__.py")):
            # Old code can lack the __init__.py that leads to a new test.
            return None, bool(self.wanted) and path not in self.starts
        self.in_module = not is_folder
        try:
            found = load()
        finally:
            self.in_module = False
        note_path(found[0], path)
        return found

    @contextmanager
    def watching(self) -> Iterator[None]:
        find_path: Callable[..., Found] = getattr(unittest.TestLoader, "_find_test_path")
        make_failed = getattr(unittest.loader, "_make_failed_test")
        load_name: Callable[..., object] = unittest.TestLoader.loadTestsFromName

        def find(loader: unittest.TestLoader, path: str, *args: object, **options: object) -> Found:
            return self.find(path, lambda: find_path(loader, path, *args, **options))

        def load(loader: unittest.TestLoader, name: str, *args: object, **options: object) -> object:
            """Note the file of a module that the command names. Its tests may be of classes from elsewhere."""
            suite = load_name(loader, name, *args, **options)
            file = getattr(sys.modules.get(name), "__file__", None)
            if file and not self.in_module and os.path.basename(file) != "__init__.py":
                note_path(suite, os.path.abspath(file))
            return suite

        def keep_error(*args: object) -> object:
            """Keep the exception that is being handled. unittest keeps only its text."""
            made = make_failed(*args)
            for test in made[0]:
                setattr(test, ERROR, sys.exc_info()[1] or args[1])
            return made

        setattr(unittest.TestLoader, "_find_test_path", find)
        setattr(unittest.TestLoader, "loadTestsFromName", load)
        setattr(unittest.loader, "_make_failed_test", keep_error)
        try:
            yield
        finally:
            setattr(unittest.TestLoader, "_find_test_path", find_path)
            setattr(unittest.TestLoader, "loadTestsFromName", load_name)
            setattr(unittest.loader, "_make_failed_test", make_failed)


def file_of(test: object) -> str:
    """Return the module in which a test was found. If a package gave it, that is its class's own module there."""
    path: str = getattr(test, PATH, ROOT)
    if not os.path.isdir(path):
        return path
    own = os.path.abspath(getattr(sys.modules.get(type(test).__module__), "__file__", None) or os.sep)
    return own if holds(path, own) else os.path.join(path, "__init__.py")


def title_of(test: object) -> str:
    method = getattr(test, "_testMethodName", "runTest")
    if method == "runTest" and getattr(type(test), "id", unittest.TestCase.id) is not unittest.TestCase.id:
        return str(getattr(test, "id")())  # a doctest, or a FunctionTestCase
    return f"{type(test).__name__}::{method}"


def name_tests(suite: unittest.TestSuite) -> None:
    """Name each test as pytest would. A second of a name ends in [2]."""
    counts: Counter[str] = Counter()
    for test in tests_of(suite):
        if not did_not_load(test) and type(test).__module__ != "unittest.loader":
            file = from_root(file_of(test))
            name, group = f"{file}::{title_of(test)}", f"{file}::{type(test).__name__}#"
            counts.update([name, group])
            name += f"[{counts[name]}]" if counts[name] > 1 else ""
            setattr(test, IDENTITY, Identity(name, f"{group}{counts[group]}"))


def report_errors(suite: unittest.TestSuite) -> None:
    for test in filter(did_not_load, tests_of(suite)):
        fail(getattr(test, ERROR), "import", file=getattr(test, PATH, ""))


def list_files(suite: unittest.TestSuite) -> bool:
    """Report the files that have tests, or that skip themselves or fail to load. It cannot if a package fails."""
    if any(did_not_load(test) and os.path.isdir(getattr(test, PATH, ROOT)) for test in tests_of(suite)):
        report_errors(suite)
        return False
    for file in sorted({file_of(test) for test in tests_of(suite)}):
        # A package of the product's may add its doctests.
        emit("file", file=file, inSource=os.path.basename(file) == "__init__.py" and "test" not in from_root(file))
    return True


def members_of(suite: Iterable[object]) -> Iterator[object]:
    """Yield a suite's tests and inner suites, with the members of a plain suite in its place."""
    for member in suite:
        if type(member) is unittest.TestSuite:
            yield from members_of(member)
        else:
            yield member


def select(suite: unittest.BaseTestSuite, chosen: Callable[[str], bool]) -> bool:
    """Keep the chosen tests, and the modules that did not load. Report whether anything is left."""

    def stays(member: object) -> bool:
        if isinstance(member, unittest.BaseTestSuite):
            return select(member, chosen)
        return chosen(name_of(member)) if name_of(member) else did_not_load(member)

    kept = [member for member in members_of(suite) if stays(member)]
    setattr(suite, "_tests", kept)
    return bool(kept)


def sort(suite: unittest.BaseTestSuite, key: SortKey) -> None:
    """Sort a suite that select has been through. An inner suite goes where its first test would."""
    for member in suite:
        if isinstance(member, unittest.BaseTestSuite):
            sort(member, key)
    setattr(suite, "_tests", sorted(suite, key=lambda member: key(next(tests_of(member)))))
