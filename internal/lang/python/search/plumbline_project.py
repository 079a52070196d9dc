"""What every process of a search is told: the request, and which files are the project's."""

from __future__ import annotations

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from plumbline_terms import Term


class Change(TypedDict):
    file: str
    changed: str
    line: int
    last: int
    changed_last: int


class Job(TypedDict):
    id: int
    changes: list[Change]
    tests: list[str] | None
    test_files: list[str] | None


class Request(TypedDict):
    root: str
    effort: int
    answers: str
    jobs: list[Job]


class Call(NamedTuple):
    """One that a test has made."""

    term: Term | None  # None if an argument has no source text, as with a mock
    ran: set[tuple[str, int]]  # the functions that it ran, by their files and first lines
    inner: bool  # the product made it for the test
    by_test: bool  # the test's own code made it, if only in a function that it gave to the product
    returned: str = ""  # the class of its result, if that is the project's


class Recording(NamedTuple):
    calls: dict[str, list[Call]]  # by test
    tests: dict[int, list[str]]  # by job
    path: list[str]
    modules: dict[str, str]  # the names of the project's, by their files
    django: str  # the module of its settings, if it is set up


HERE = Path(__file__).parent
RECORDING = HERE / "recording"
REQUEST: Request = json.loads((HERE / "search.json").read_bytes())
ROOT = REQUEST["root"]
PRODUCT = {os.path.join(ROOT, file) for file in json.loads((HERE / "product.json").read_bytes()) or []}


@lru_cache(maxsize=None)
def project_file(name: str) -> str:
    """Return the plain path of a file of the product or its tests, and "" for any other."""
    path = os.path.normpath(name)
    return path if path.startswith(ROOT + os.sep) and "-packages" + os.sep not in path[len(ROOT) :] else ""
