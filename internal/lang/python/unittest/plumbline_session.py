"""One run of the tests, whether unittest or Django drives it."""

from __future__ import annotations

import os
import unittest
from typing import Callable, ContextManager

import plumbline_collect as collect
from plumbline_events import FORKS, REQUEST, emit, exit_now, guard, shuffle_key
from plumbline_record import Recorder

__unittest = True  # unittest leaves this module out of its tracebacks


class Session:
    """A run of the tests that the request names. A run of a mutant is a subclass."""

    def __init__(self, starts: list[str]) -> None:
        self.starts = [os.path.abspath(start) for start in starts]
        self.phase = "import"  # then setup, body while the suite runs, and teardown
        self.unexpected_success_fails = True

    def collect(
        self, load: Callable[[], unittest.TestSuite], rank: Callable[[object], int] = lambda test: 0
    ) -> unittest.TestSuite:
        """Load the tests, and return a suite of the wanted ones that reports on its run. Shuffling keeps to ranks."""
        with self.watching():
            suite = load()
        with guard:
            collect.name_tests(suite)
            if REQUEST["listing"]:
                listed = collect.list_files(suite)
                emit("done")
                exit_now(0 if listed else 1)
            collect.report_errors(suite)
            files, only = set(REQUEST["files"] or []), set(REQUEST["only"] or [])
            collect.select(suite, lambda name: not files or name.partition("::")[0] in files)
            if REQUEST["seed"]:
                collect.sort(suite, lambda test: (rank(test), shuffle_key(collect.name_of(test))))
            for identity in [] if FORKS else collect.identities_of(suite):
                identity.plan()
            collect.select(suite, lambda name: not only or name in only)
            self.record(suite)
        self.phase = "setup"
        return suite

    def watching(self) -> ContextManager[None]:
        return collect.Discovery(self.starts, self.ignored_files()).watching()

    def record(self, suite: unittest.TestSuite) -> None:
        plain = suite.run

        def run(result: unittest.TestResult, *args: bool, **options: bool) -> unittest.TestResult:
            self.before_tests(suite, result)
            self.phase = "body"
            with Recorder(self.between_tests, self.unexpected_success_fails).following(result):
                plain(result, *args, **options)
            self.phase = "teardown"
            return result

        setattr(suite, "run", run)

    def ignored_files(self) -> list[str]:
        return []

    def before_import(self) -> None:
        pass

    def before_shared_state(self) -> None:
        """Call this before setting up something outside the process that the tests will change."""

    def before_tests(self, suite: unittest.TestSuite, result: unittest.TestResult) -> None:
        result.failfast = False

    def between_tests(self) -> None:
        pass

    def before_exit(self, code: int) -> None:
        pass
