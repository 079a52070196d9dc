"""The pytest plugin that reports what becomes of each test.

Only a report that is logged counts for pytest. A plugin may make others: for an attempt that it repeats, or in a
process that it has forked. So a report carries its failure with it until it is logged.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import sys
from collections.abc import Generator

import pytest
from plumbline_events import EXPECTED_FAILURE, FORKS, MAX_FAILURES, MAX_MESSAGE, ROOT, Failure, Subtests, emit, guard
from plumbline_pytest_tests import Outcome, describe, identities, report_error

PHASES = {"setup": "setup", "call": "body", "teardown": "teardown"}
FAILURE = "plumbline_failure"  # the attribute of a report


class Running:
    """A test, with all its attempts and subtests."""

    def __init__(self, item: pytest.Item, in_protocol: bool) -> None:
        self.name, self.session, self.in_protocol = identities[item].name, item.session, in_protocol
        self.failed_before = item.session.testsfailed
        self.subtests = Subtests(self.name)
        self.unlogged: tuple[str, Failure] | None = None  # the phase and the failure of the latest attempt
        self.failures, self.seconds = 0, 0.0
        self.skip: str | None = None
        self.item, self.must_fail = item, False

    def fail(self, phase: str, failure: Failure, row: str = "") -> None:
        self.failures += 1
        if self.failures <= MAX_FAILURES:
            emit("fail", test=self.name, row=row, phase=phase, **failure)

    def log(self, report: pytest.TestReport) -> None:
        title = getattr(report, "_sub_test_description", None) or getattr(report, "sub_test_description", None)
        row = self.subtests.name(title()) if title else ""
        failure: Failure | None = getattr(report, FAILURE, None)
        if failure:
            self.unlogged = None
        elif report.failed and (row or not self.failures):  # pytest adds a failure that only counts the subtests
            failure = {"kind": "check", "message": report.longreprtext[:MAX_MESSAGE], "stack": []}
        if failure and not (report.passed or report.skipped):  # a plugin may call it "rerun"
            self.fail(PHASES.get(report.when or "", "body"), failure, row)
        if row:
            self.subtests.end(row, report.outcome)
            return
        self.seconds += report.duration
        if report.skipped:
            self.skip = EXPECTED_FAILURE if hasattr(report, "wasxfail") else reason_to_skip(report)
            self.must_fail = hasattr(report, "wasxfail") and report.when == "call" and is_strict(self.item)

    def end(self) -> None:
        failed = self.session.testsfailed > self.failed_before
        status = "failed" if failed else "passed" if self.skip is None else "skipped"
        emit("end", test=self.name, status=status, message=self.skip or "", seconds=self.seconds,
             must_fail=self.must_fail)


running: dict[str, Running] = {}  # by node id


def reason_to_skip(report: pytest.TestReport) -> str:
    text = str(report.longrepr[2]) if isinstance(report.longrepr, tuple) else ""
    return text[len("Skipped: ") :] if text.startswith("Skipped: ") else text


def is_strict(item: pytest.Item) -> bool:
    """Report whether pytest has found a mark xfail on a test, under which a pass is a failure."""
    key = getattr(sys.modules.get("_pytest.skipping"), "xfailed_key", None)
    return key is not None and bool(getattr(item.stash.get(key, None), "strict", False))


def shares(item: pytest.Item) -> bool:
    """Report whether a test uses one of the project's fixtures that outlives it."""
    by_name = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    return any(fixture.scope != "function" and is_own(fixture) for versions in by_name.values() for fixture in versions)


def is_own(fixture: object) -> bool:
    fields = vars(fixture)  # from pytest 9.1, the property has_location warns
    file = getattr(getattr(fields.get("func"), "__code__", None), "co_filename", "")
    return bool(fields.get("has_location", fields.get("_has_location", True)) or file.startswith(ROOT))


def start(item: pytest.Item, phase: str) -> None:
    if item not in identities:  # a plugin has made it since the collection
        return
    test = running.get(item.nodeid) or running.setdefault(item.nodeid, Running(item, in_protocol=False))
    if phase == "setup" and test.unlogged:
        test.fail(*test.unlogged)
        test.unlogged = None
    if phase != "setup" or FORKS:
        emit("start", test=test.name, phase=phase)
        return
    file, line, _ = item.reportinfo()
    line = 0 if line is None else line + 1
    emit("start", test=test.name, phase=phase, file=str(file), line=line, shares=shares(item))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Outcome[object], None]:
    with guard:
        if item in identities:
            running[item.nodeid] = Running(item, in_protocol=True)
    outcome = yield
    with guard:
        test = running.pop(item.nodeid, None)
        if test and not outcome.excinfo:
            test.end()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, object, None]:
    with guard:
        start(item, "setup")
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, None]:
    with guard:
        start(item, "body")
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, object, None]:
    with guard:
        start(item, "teardown")
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Outcome[pytest.TestReport], None]:
    outcome = yield
    with guard:
        test = running.get(item.nodeid)
        if test and not outcome.excinfo and outcome.get_result().failed and call.excinfo is not None:
            test.unlogged = PHASES.get(call.when, "body"), describe(call.excinfo.value)
            setattr(outcome.get_result(), FAILURE, test.unlogged[1])


@pytest.hookimpl(trylast=True)
def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    with guard:
        test = running.get(report.nodeid)
        if test:
            test.log(report)
            if report.when == "teardown" and not test.in_protocol:  # a plugin runs the tests in its own way
                running.pop(report.nodeid).end()


def pytest_exception_interact(node: pytest.Item | pytest.Collector, call: pytest.CallInfo[None]) -> None:
    with guard:
        if isinstance(node, pytest.Collector) and call.excinfo is not None:
            report_error(call.excinfo.value, str(node.path))
