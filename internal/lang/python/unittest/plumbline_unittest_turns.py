"""A run of a mutant or a recording. It joins the steps of a session to plumbline_turns."""

from __future__ import annotations

import unittest

import plumbline_collect as collect
import plumbline_turns as turns
from plumbline_session import Session


class TurnSession(Session):
    def ignored_files(self) -> list[str]:
        return turns.ignored_files()

    def before_import(self) -> None:
        turns.before_import()

    def before_shared_state(self) -> None:
        if turns.MODE == "late":  # each child would find what the one before has left
            turns.refuse()

    def before_tests(self, suite: unittest.TestSuite, result: unittest.TestResult) -> None:
        failed = any(collect.did_not_load(test) for test in collect.tests_of(suite))
        turns.after_collection(failed)
        asked = turns.turn()
        result.failfast = asked["fail_fast"]
        chosen = turns.chooser(asked, collect.identities_of(suite))
        collect.select(suite, (lambda name: False) if failed and asked["fail_fast"] else chosen)

    def between_tests(self) -> None:
        turns.reset_probe()

    def before_exit(self, code: int) -> None:
        turns.exit_quickly(code)
