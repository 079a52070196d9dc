"""The pytest plugin that selects and orders tests, and reports events."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
import traceback
from collections.abc import Generator
from pathlib import Path
from typing import Protocol

import pytest

REQUEST = json.loads(Path(__file__).with_name("request.json").read_text(encoding="utf-8"))
ROOT: str = REQUEST["root"]
# A run that is one of many forks leaves out what the first run has told.
FORKS = bool(os.environ.get("PLUMBLINE_STAY"))
# Bound now, since a test may patch them.
LOG, write, dumps = os.open(REQUEST["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), os.write, json.dumps

PHASES = {"setup": "setup", "call": "body", "teardown": "teardown"}
MISFIT = re.compile(r"unexpected keyword argument|positional arguments?\b|keyword-only argument|takes no arguments|multiple values for")
PLAIN_VALUE = re.compile(r"'(NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object")

names: dict[pytest.Item, str] = {}
statuses: dict[pytest.Item, tuple[str, str, float]] = {}


class Outcome(Protocol):
    def get_result(self) -> pytest.TestReport: ...


def emit(event: str, **fields: object) -> None:
    write(LOG, dumps({"event": event, **fields}).encode() + b"\n")


def kind_of(error: BaseException) -> str:
    if isinstance(error, (AssertionError, pytest.fail.Exception)) or type(error).__name__ == "MultipleDoctestFailures":
        return "check"
    if isinstance(error, (NameError, ImportError, SyntaxError, pytest.FixtureLookupError)):
        return "missing"
    if isinstance(error, AttributeError) and not PLAIN_VALUE.match(str(error)):
        return "missing"
    return "missing" if isinstance(error, TypeError) and MISFIT.search(str(error)) else "crash"


def fail(error: BaseException, phase: str, test: str = "", file: str = "") -> None:
    while getattr(error, "exceptions", None):  # a group
        error = getattr(error, "exceptions")[0]
    stack = [
        {"file": frame.f_code.co_filename, "line": line, "function": frame.f_code.co_name}
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    message = traceback.format_exception_only(type(error), error)[-1].strip()
    if isinstance(error, SyntaxError):
        stack.append({"file": error.filename or "", "line": error.lineno or 0, "function": ""})
    elif isinstance(error, pytest.FixtureLookupError):
        message = f"fixture {error.argname!r} not found"
    emit("fail", test=test, file=file, phase=phase, kind=kind_of(error), message=message[:4000], stack=stack[::-1][:200])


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


def shuffled(item: pytest.Item) -> list[bytes]:
    """Give a key that keeps a file's and a class's tests together, so that their fixtures are made once."""
    parts = names[item].split("::")
    return [hashlib.sha256(f"{REQUEST['seed']} {parts[: i + 1]}".encode(errors="replace")).digest() for i in range(len(parts))]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        file = Path(os.path.relpath(item.path, ROOT)).as_posix()
        names[item] = file + "::" + item.nodeid.partition("::")[2]
    if REQUEST["only"]:
        only = set(REQUEST["only"])
        items[:] = [item for item in items if names[item] in only]
    if REQUEST["seed"]:
        items.sort(key=shuffled)
    for item in [] if FORKS else items:
        emit("plan", test=names[item])


def start(item: pytest.Item, phase: str) -> None:
    if phase != "setup" or FORKS:
        emit("start", test=names[item], phase=phase)
        return
    file, line, _ = item.reportinfo()
    emit("start", test=names[item], phase=phase, file=str(file), line=0 if line is None else line + 1, shares=shares(item))


def shares(item: pytest.Item) -> bool:
    """Report whether a test uses one of the project's fixtures that outlives it."""
    fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {}).values()
    return any(fixture.scope != "function" and getattr(fixture, "has_location", True) for versions in fixtures for fixture in versions)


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
        emit("fail", test=names[item], phase=PHASES[call.when], kind="check", message=report.longreprtext[:4000])
    elif report.skipped and hasattr(report, "wasxfail"):
        reason = "it is marked as expected to fail"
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
    home = session.config.invocation_params.dir
    for name, module in [] if FORKS else list(sys.modules.items()):
        loaded = "" if "." in name else str(getattr(module, "__dict__", {}).get("__file__"))
        if "-packages" in loaded and any((home / folder / file).is_file() for folder in ("src", "lib") for file in (name + ".py", name + "/__init__.py")):
            message = f"the tests import {name} from {loaded}, not from the project; install it with pip install -e"
            emit("fail", phase="import", kind="crash", installed=True, message=message)
    emit("done")
