"""What the plugins for pytest share: who each test is, and how pytest's exceptions are described."""

from __future__ import annotations

from typing import Protocol, TypeVar

import plumbline_events
import pytest
from plumbline_events import Failure, Identity, emit

Result = TypeVar("Result", covariant=True)

identities: dict[pytest.Item, Identity] = {}


class Outcome(Protocol[Result]):
    """What a wrapper is told of the other implementations of its hook."""

    excinfo: object

    def get_result(self) -> Result: ...


def describe(error: BaseException) -> Failure:
    """Describe an exception, which may be one of pytest's or doctest's own."""
    error = plumbline_events.first_of(error)
    if type(error).__name__ == "MultipleDoctestFailures":
        error = getattr(error, "failures")[0]
    if type(error).__name__ == "UnexpectedException":
        error = getattr(error, "exc_info")[1]
    kind = message = ""
    if type(error).__name__ == "DocTestFailure":
        example, got = getattr(error, "example"), getattr(error, "got")
        kind, message = "check", f"{example.source.strip()} gives {got.strip()!r}, not {example.want.strip()!r}"
    elif isinstance(error, pytest.fail.Exception) and not plumbline_events.is_timeout(error):
        kind = "check"
    elif isinstance(error, pytest.FixtureLookupError):
        kind, message = "missing", f"fixture {error.argname!r} not found"
    return plumbline_events.describe(error, kind, message)


def report_error(error: BaseException, file: str = "") -> None:
    """Report that a file, or the project as a whole, could not be loaded."""
    if isinstance(error, pytest.Collector.CollectError) or type(error).__name__ == "ConftestImportFailure":
        error = error.__cause__ or error
    emit("fail", file=file, phase="import", **describe(error))
