"""The pytest plugin that names the files which tests are taken from. No test runs.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import re
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path

import pytest
from plumbline_events import REQUEST, ROOT, emit, from_root, guard
from plumbline_pytest_tests import Outcome, report_error

TEST_MODULE = re.compile(r"test_.*\.py|.*_test\.py")
TEST_WORD = re.compile(r"(^|[/_.-])test")

modules: set[Path] = set()  # those that pytest takes for test modules, and not only for their doctests
unopened: set[Path] = set()  # files whose tests are not known, since they skip themselves or fail to load


def pytest_configure(config: pytest.Config) -> None:
    config.option.collectonly, config.option.verbose = True, -2


def is_file(node: object) -> bool:
    return isinstance(node, pytest.File) and not isinstance(node, pytest.Package)


def in_inner_project(node: pytest.Collector) -> bool:
    return any(Path(ROOT, folder) in (node.path, *node.path.parents) for folder in REQUEST["inner"] or [])


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Outcome[pytest.CollectReport], None]:
    outcome = yield
    with guard:
        if isinstance(collector, pytest.Module) and is_file(collector) and "Doctest" not in type(collector).__name__:
            modules.add(collector.path)
        if outcome.excinfo or outcome.get_result().passed:
            return
        report, file = outcome.get_result(), collector.getparent(pytest.File)
        if report.failed and in_inner_project(collector):  # it is meant to be started there
            emit("foreign", file=str(collector.path))
        elif is_file(file):
            unopened.add(collector.path)
        elif report.failed:  # the files in a folder are not known if its conftest.py fails
            report_error(getattr(report, "call").excinfo.value, str(collector.path))


def is_in_source(path: Path, config: pytest.Config) -> bool:
    """Report whether a file is more than its tests, as a module or a page with doctests is."""
    named_so = bool(TEST_WORD.search(from_root(path)))
    if path.suffix != ".py":
        return not named_so
    if path not in modules:
        return not TEST_MODULE.fullmatch(path.name)
    return not named_so and any(fnmatch("any.py", pattern) for pattern in config.getini("python_files"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    with guard:
        for path in sorted(unopened | {item.path for item in session.items}):
            emit("file", file=str(path), inSource=is_in_source(path, session.config))
        for path in getattr(session, "_initialpaths", []):
            emit("searched", file=str(path))
        session.testsfailed = 0
    return True
