"""The pytest plugin for a run of a mutant or a recording. It joins pytest's hooks to plumbline_turns.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
from collections.abc import Generator
from pathlib import Path
from types import CodeType
from typing import Callable

import plumbline_turns as turns
import pytest
from _pytest.assertion import rewrite
from plumbline_events import guard
from plumbline_pytest_tests import Outcome, identities


def cache_rewritten_tests() -> None:
    """Spare each child the rewriting of the assertions."""
    if not hasattr(rewrite, "_rewrite_test"):  # it is pytest's own, and only saves time
        return
    plain: Callable[[Path, pytest.Config], tuple[os.stat_result, CodeType]] = getattr(rewrite, "_rewrite_test")

    def rewrite_test(path: Path, config: pytest.Config) -> tuple[os.stat_result, CodeType]:
        key = b"rewritten " + os.fsencode(path) + Path(path).read_bytes()
        return os.stat(path), turns.cached(key, lambda: plain(path, config)[1])

    setattr(rewrite, "_rewrite_test", rewrite_test)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests() -> Generator[None, object, None]:
    turns.before_import()
    if turns.MODE:
        cache_rewritten_tests()
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    session.config.option.tbstyle = "native"
    session.config.option.ignore = (session.config.option.ignore or []) + turns.ignored_files()


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    for item in session.items if turns.MODE == "late" else []:
        getattr(item, "location")  # it is worked out once, and not in each child
    turns.after_collection(failed=bool(session.testsfailed))
    with guard:
        asked = turns.turn()
        chosen = turns.chooser(asked, [identities[item] for item in session.items])
        session.items[:] = [item for item in session.items if chosen(identities[item].name)]
    if asked["fail_fast"]:
        session.config.option.maxfail = 1
        if session.testsfailed:
            session.items.clear()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol() -> Generator[None, object, None]:
    turns.reset_probe()
    yield
    turns.reset_probe()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Outcome[int], None]:
    config.option.no_header = True
    outcome = yield
    if not outcome.excinfo:
        turns.exit_quickly(int(outcome.get_result()))
