"""Turns what unittest tells its result into events. The result may be of any class.

As in pytest, the set-up of a class or a module counts as that of its first test, and the teardown as that of its last.
"""

from __future__ import annotations

import sys
import time
import traceback
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import TracebackType
from typing import Callable, Tuple, Type

from plumbline_collect import did_not_load, name_of
from plumbline_events import EXPECTED_FAILURE, FORKS, MAX_FAILURES, Subtests, describe, emit, fail, guard

__unittest = True  # unittest leaves this module out of its tracebacks

ExcInfo = Tuple[Type[BaseException], BaseException, TracebackType]
# The methods of TestCase that run the steps of a test.
STEPS = {"_callSetUp": "setup", "_callTestMethod": "body", "_callTearDown": "teardown"}
CLASS_FIXTURES = ("setUpClass", "tearDownClass", "setUpTestData", "fixtures")


def shares(test: object) -> bool:
    """Report whether a test's class or module has a fixture, other than those of unittest and Django themselves."""
    classes = [cls for cls in type(test).__mro__ if cls.__module__.partition(".")[0] not in ("unittest", "django")]
    module = sys.modules.get(type(test).__module__)
    in_module = hasattr(module, "setUpModule") or hasattr(module, "tearDownModule")
    return in_module or any(name in vars(cls) for cls in classes for name in CLASS_FIXTURES)


def place_of(test: object) -> tuple[str, int]:
    method = getattr(type(test), getattr(test, "_testMethodName", ""), None)
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (name_of(test).partition("::")[0], 0)


def phase_of(error: ExcInfo) -> str:
    """Return the phase that an exception's stack shows, or "". Before Python 3.11, a result gets it after the test."""
    for frame, _ in traceback.walk_tb(error[2]):
        phase = "teardown" if frame.f_code.co_name == "_callCleanup" else STEPS.get(frame.f_code.co_name)
        if phase:
            return phase
    return ""


def is_fixture(test: object) -> bool:
    """Report whether an outcome is that of the set-up or the teardown of a class or a module."""
    return type(test).__name__ == "_ErrorHolder"


def precede(owner: object, method: str, listener: Callable[..., object]) -> None:
    """Have an object call a listener before one of its methods, if it has that."""
    plain = getattr(owner, method, None)

    def both(*args: object, **options: object) -> object:
        with guard:
            listener(*args, **options)
        return plain and plain(*args, **options)

    if plain:
        setattr(owner, method, both)


class Running:
    """The test whose turn it is."""

    clock = staticmethod(time.perf_counter)  # where a test that fakes the time does not find it

    def __init__(self, test: object) -> None:
        self.name, self.phase, self.began = name_of(test), "setup", self.clock()
        self.reached = False  # unittest has said something of it, or of its set-up
        self.failures, self.subtests = 0, Subtests(self.name)
        self.skip: str | None = None
        if FORKS:
            emit("start", test=self.name, phase=self.phase)
        else:
            file, line = place_of(test)
            emit("start", test=self.name, phase=self.phase, file=file, line=line, shares=shares(test))

    def enter(self, phase: str, *_: object) -> None:
        if phase != self.phase:
            self.phase = phase
            emit("start", test=self.name, phase=phase)

    def fail(self, error: BaseException, phase: str, kind: str = "", message: str = "", row: str = "") -> None:
        self.failures += 1
        if self.failures <= MAX_FAILURES:
            emit("fail", test=self.name, row=row, phase=phase, **describe(error, kind, message))

    def end(self) -> None:
        status = "failed" if self.failures else "passed" if self.skip is None else "skipped"
        emit("end", test=self.name, status=status, message=self.skip or "", seconds=self.clock() - self.began)


class Recorder:
    """Follows one run of a suite."""

    def __init__(self, between_tests: Callable[[], None], unexpected_success_fails: bool) -> None:
        self.between_tests, self.unexpected_success_fails = between_tests, unexpected_success_fails
        self.running: Running | None = None
        self.upcoming: object = None
        # What the last set-up of a class or a module came to. unittest passes over their other tests in silence.
        self.setup_error: BaseException | None = None
        self.setup_skip = "unittest did not run it"

    @contextmanager
    def following(self, result: unittest.TestResult) -> Iterator[None]:
        listeners: dict[str, Callable[..., object]] = {
            "startTest": self.on_start,
            "stopTest": self.on_stop,
            "addSuccess": self.reach,
            "addError": self.on_error,
            "addFailure": lambda test, err: self.on_error(test, err, "check"),
            "addSubTest": self.on_subtest,
            "addSkip": self.on_skip,
            "addExpectedFailure": lambda test, err: self.on_skip(test, EXPECTED_FAILURE),
            "addUnexpectedSuccess": self.on_unexpected_success,
        }
        for method, listener in listeners.items():
            precede(result, method, listener)
        self.follow_fixtures(result)
        try:
            yield
        except BaseException as error:  # such as sys.exit in setUpClass. It ends the run
            fail(error, self.running.phase if self.running else "setup", self.running.name if self.running else "")
            raise
        self.move_to(None)

    def follow_fixtures(self, own: unittest.TestResult) -> None:
        """Move to the next test between the teardown of the last one's class and module, and the set-up of its own."""
        change_module = getattr(unittest.TestSuite, "_handleModuleFixture")
        tear_down_module = getattr(unittest.TestSuite, "_handleModuleTearDown")

        def advance(result: unittest.TestResult) -> None:
            if result is own and self.upcoming is not None:  # a test may run a suite of its own
                test, self.upcoming = self.upcoming, None
                with guard:
                    self.move_to(test)

        def on_change(suite: unittest.TestSuite, test: object, result: unittest.TestResult) -> None:
            if result is own:
                self.upcoming = test
            change_module(suite, test, result)
            advance(result)

        def on_tear_down(suite: unittest.TestSuite, result: unittest.TestResult) -> None:
            tear_down_module(suite, result)
            advance(result)

        setattr(unittest.TestSuite, "_handleModuleFixture", on_change)
        setattr(unittest.TestSuite, "_handleModuleTearDown", on_tear_down)

    def move_to(self, test: object) -> None:
        if self.running:
            if not self.running.reached and self.setup_error:
                self.running.fail(self.setup_error, "setup")
            elif not self.running.reached:
                self.running.skip = self.setup_skip
            self.running.end()
        self.between_tests()
        self.running = Running(test) if name_of(test) else None

    def reach(self, test: object) -> Running | None:
        """Return the test that an outcome counts for. A suite of the project's own class may not have announced it."""
        name = name_of(test)
        if did_not_load(test) or name and not (self.running and self.running.name == name):
            self.move_to(test)
        if self.running and not (is_fixture(test) and str(test).startswith("tearDown")):
            self.running.reached = True
        return self.running

    def on_start(self, test: object) -> None:
        running = self.reach(test)
        if running and name_of(test):
            running.enter("body")  # a class with its own run method may have no steps
            for step, phase in STEPS.items():
                precede(test, step, partial(running.enter, phase))

    def on_stop(self, test: object) -> None:
        if self.running and name_of(test):
            self.running.enter("teardown")
            for step in STEPS:
                vars(test).pop(step, None)

    def on_error(self, test: object, err: ExcInfo, kind: str = "") -> None:
        running = self.reach(test)
        if running is None:
            return
        if not is_fixture(test):
            running.fail(err[1], phase_of(err) or running.phase, kind)
        elif str(test).startswith("setUp"):
            if not running.failures:  # a second is that of a clean-up
                self.setup_error = err[1]
            running.fail(err[1], "setup")
        else:
            running.fail(err[1], "teardown")

    def on_subtest(self, test: unittest.TestCase, subtest: object, err: ExcInfo | None) -> None:
        running = self.reach(test)
        if running is None:
            return
        row = running.subtests.name(getattr(subtest, "_subDescription")())
        if err:
            first, newline, rest = describe(err[1])["message"].partition("\n")
            kind = "check" if isinstance(err[1], test.failureException) else ""
            phase = "setup" if running.phase == "setup" else "body"
            running.fail(err[1], phase, kind, f"{first} {row}{newline}{rest}", row)
        running.subtests.end(row, "failed" if err else "passed")

    def on_skip(self, test: object, reason: str) -> None:
        running = self.reach(test)
        if is_fixture(test) and str(test).startswith("setUp"):
            self.setup_error, self.setup_skip = None, reason
        elif not name_of(test):  # a subtest or a teardown; the rest of the test has run
            if running and hasattr(test, "_subDescription"):
                running.subtests.end(running.subtests.name(getattr(test, "_subDescription")()), "skipped")
            return
        if running:
            running.skip = reason

    def on_unexpected_success(self, test: object) -> None:
        running = self.reach(test)
        if running and self.unexpected_success_fails:
            message = "unexpected success: it passes, and is marked as expected to fail"
            running.fail(AssertionError(), "body", message=message)
        elif running:
            running.skip = EXPECTED_FAILURE
