"""What the drafting is asked, and the forms of its answer. The Go side has the same types."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple, TypedDict

ROW, ASSERTION, NEW_TEST = range(3)
NAME_MARK = "{{draft}}"
RAISES = "raises "


class Witness(TypedDict, total=False):
    call: str
    got: str
    mutated: str
    imports: dict[str, str]  # by name: "module:Thing", or a module


class Mutant(TypedDict, total=False):
    id: str
    file: str
    function: str  # it is empty for a hunk, as are the next two
    operator: str
    original: str
    tests: list[str]
    witness: Witness


class Request(TypedDict):
    root: str
    dir: str
    pytest: bool
    files: list[str]
    test_files: list[str]
    mutants: list[Mutant]
    observed: str
    values: dict[str, str] | None


class Piece(NamedTuple):
    """Text to add after some number of old lines. Those with one line and key share their open and close."""

    line: int
    key: str
    text: str
    open: str = ""
    sameopen: str = ""
    glue: str = ""
    close: str = ""
    gap: str = ""


class Plan(NamedTuple):
    shape: int
    final: list[Piece]
    apart: list[Piece]


class Unfit(Exception):
    """A draft would not be a test that a person might write."""


EXCHANGE = Path(os.environ["PLUMBLINE_SUGGEST"])
REQUEST: Request = json.loads(EXCHANGE.read_bytes())
ROOT = Path(REQUEST["root"])
