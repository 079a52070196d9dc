"""The pytest plugin that selects and orders tests, and reports events."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from typing import Protocol

import plumbline_events
import pytest
from plumbline_events import EXPECTED_FAILURE, FORKS, MAX_MESSAGE, REQUEST, emit

PHASES = {"setup": "setup", "call": "body", "teardown": "teardown"}

names: dict[pytest.Item, str] = {}
statuses: dict[pytest.Item, tuple[str, str, float]] = {}


class Outcome(Protocol):
    def get_result(self) -> pytest.TestReport: ...


def fail(error: BaseException, phase: str, test: str = "", file: str = "") -> None:
    """Report an exception, which may be one of pytest's own."""
    error = plumbline_events.first_of(error)
    kind = message = ""
    if isinstance(error, pytest.fail.Exception) or type(error).__name__ == "MultipleDoctestFailures":
        kind = "check"
    elif isinstance(error, pytest.FixtureLookupError):
        kind, message = "missing", f"fixture {error.argname!r} not found"
    plumbline_events.fail(error, phase, test, file, kind, message)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None, object, None]:
    # A threshold on coverage fails any part of a suite, and the workers of xdist would hide the stacks.
    options = early_config.known_args_namespace
    if hasattr(options, "no_cov"):
        options.no_cov = True
        args.append("--no-cov")
    if hasattr(options, "numprocesses"):
        args += ["-n0", "--dist=no"]
    outcome = yield
    for error in (getattr(outcome, "excinfo", None) or ())[1:2]:
        fail(error.__cause__ or error, "import")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    rows: Counter[str] = Counter()
    for item in items:
        name = plumbline_events.from_root(item.path) + "::" + item.nodeid.partition("::")[2]
        function = name[: -len(item.name)] + item.name.partition("[")[0]
        rows[function] += 1
        position = f"{function}#{rows[function]}"
        names[item] = (REQUEST["aliases"] or {}).get(position, name)
        if not FORKS:
            emit("plan", test=names[item], position=position)
    if REQUEST["only"]:
        only = set(REQUEST["only"])
        items[:] = [item for item in items if names[item] in only]
    if REQUEST["seed"]:
        items.sort(key=lambda item: plumbline_events.shuffle_key(names[item]))


def start(item: pytest.Item, phase: str) -> None:
    if phase != "setup" or FORKS:
        emit("start", test=names[item], phase=phase)
        return
    file, line, _ = item.reportinfo()
    line = 0 if line is None else line + 1
    emit("start", test=names[item], phase=phase, file=str(file), line=line, shares=shares(item))


def shares(item: pytest.Item) -> bool:
    """Report whether a test uses one of the project's fixtures that outlives it."""
    by_name = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    fixtures = [fixture for versions in by_name.values() for fixture in versions]
    return any(fixture.scope != "function" and getattr(fixture, "has_location", True) for fixture in fixtures)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, object, None]:
    statuses[item] = ("passed", "", 0.0)
    start(item, "setup")
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, None]:
    start(item, "body")
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, object, None]:
    start(item, "teardown")
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Outcome, None]:
    report = (yield).get_result()
    status, reason, seconds = statuses[item]
    if report.failed and call.excinfo is not None:
        fail(call.excinfo.value, PHASES[call.when], names[item])
    elif report.failed:
        message = report.longreprtext[:MAX_MESSAGE]
        emit("fail", test=names[item], phase=PHASES[call.when], kind="check", message=message)
    elif report.skipped and hasattr(report, "wasxfail"):
        reason = EXPECTED_FAILURE
    elif report.skipped and call.excinfo is not None:
        reason = str(call.excinfo.value)
    if status != "failed" and not report.passed:
        status = report.outcome
    statuses[item] = (status, reason, seconds + report.duration)
    if call.when == "teardown":
        emit("end", test=names[item], status=status, message=reason, seconds=statuses[item][2])


def pytest_exception_interact(node: pytest.Item | pytest.Collector, call: pytest.CallInfo[None]) -> None:
    if isinstance(node, pytest.Collector) and call.excinfo is not None:
        error = call.excinfo.value
        wrapped = isinstance(error, pytest.Collector.CollectError) or type(error).__name__ == "ConftestImportFailure"
        fail(wrapped and error.__cause__ or error, "import", file=str(node.path))


def pytest_sessionfinish(session: pytest.Session) -> None:
    if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK  # Plumbline counts them itself
    plumbline_events.finish(session.config.invocation_params.dir)
