"""The pytest plugin that names, selects and orders tests. It loads the others.

Pytest is started with no path of ours, since one would override testpaths, --ignore and their like. So hooks here can
only take away from what the project's own command collects.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import plumbline_events
import pytest
from plumbline_events import FORKS, REQUEST, ROOT, emit, from_root, guard
from plumbline_pytest_tests import Outcome, identities, report_error

pytest_plugins = ["plumbline_pytest_list" if REQUEST["listing"] else "plumbline_pytest_outcomes"]

# Every test is to get a status, in an order that no earlier run and no chance has chosen.
OPTIONS = {
    "continue_on_collection_errors": True,
    "maxfail": 0,
    "usepdb": False,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "randomly_reorganize": False,
    "random_order_bucket": "none",
    "color": "no",
    "tbstyle": "line",
}
SWITCHES = {"cov_source": ["--no-cov"], "numprocesses": ["-n0", "--dist=no"]}  # by the option that they undo
FILES = {Path(ROOT, file) for file in REQUEST["files"] or []}
FOLDERS = {folder for file in FILES for folder in file.parents}

collected: list[pytest.Item] = []  # in the order of their files, which other plugins may change


def hide_own_arguments() -> None:
    """Leave sys.argv as the project's own command has it, for code that parses that."""
    for at in reversed(range(1, len(sys.argv) - 1)):
        if sys.argv[at] == "-p" and sys.argv[at + 1].startswith("plumbline_"):
            del sys.argv[at : at + 2]


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, object, None]:
    with guard:
        hide_own_arguments()
        # A threshold on coverage fails any part of a suite, and the workers of xdist would hide the stacks.
        options = early_config.known_args_namespace
        if hasattr(options, "no_cov"):
            options.no_cov = True
        for option, switches in SWITCHES.items():
            args += switches if hasattr(options, option) else []
            if REQUEST["listing"] and hasattr(options, option):
                emit("uses" if getattr(options, option) else "knows", message=option)
    outcome = yield
    for error in (getattr(outcome, "excinfo", None) or ())[1:2]:
        report_error(error.__cause__ or error)
    if REQUEST["listing"]:
        drop_unknown_options(parser, args)


def drop_unknown_options(parser: pytest.Parser, args: list[str]) -> None:
    """Leave out those of the project's command that are for a plugin which is not installed."""
    with suppress(pytest.UsageError):  # pytest is about to report it
        for option in parser.parse_known_and_unknown_args(args)[1]:
            if option.startswith("--") and option in sys.argv and option in args:
                args.remove(option)
                emit("unknown", message=option)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Outcome[int], None]:
    with guard:
        vars(config.option).update({name: value for name, value in OPTIONS.items() if hasattr(config.option, name)})
        if "pytest_rerunfailures" in sys.modules:  # for xdist it would start a thread, which rules a late fork out
            setattr(sys.modules["pytest_rerunfailures"], "HAS_PYTEST_HANDLECRASHITEM", False)
        # With "-o cache_dir", a project that has turned the cache off would get a warning.
        getattr(config, "_inicache", {})["cache_dir"] = os.path.join(os.path.dirname(__file__), "cache")
    yield


def pytest_configure(config: pytest.Config) -> None:
    with guard:
        if config.pluginmanager.has_plugin("_cov"):  # it is turned off, but would still act on that marker
            config.pluginmanager.unregister(name="_cov")


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path) -> bool | None:
    # Pytest 7 takes a package's __init__.py for the package.
    wanted = collection_path in FILES or collection_path in FOLDERS or collection_path.name == "__init__.py"
    return True if FILES and not wanted else None


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(collector: pytest.Collector) -> pytest.CollectReport | None:
    """Keep a file from being imported that is not asked for, though the project's settings name it."""
    if not FILES or not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
        return None
    if collector.path in FILES or any("::" in argument for argument in collector.config.args):
        return None
    return pytest.CollectReport(collector.nodeid, "passed", None, [])


def pytest_itemcollected(item: pytest.Item) -> None:
    collected.append(item)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    with guard:
        identify(list(dict.fromkeys(collected + session.items)))
        collected.clear()
        items = [item for item in session.items if not FILES or item.path in FILES]
        for item in [] if FORKS else items:
            identities[item].plan()
        if REQUEST["only"]:
            only = set(REQUEST["only"])
            items = [item for item in items if identities[item].name in only]
        if REQUEST["seed"]:
            items.sort(key=lambda item: plumbline_events.shuffle_key(identities[item].name))
        session.items[:] = items


def identify(items: list[pytest.Item]) -> None:
    rows: Counter[str] = Counter()
    namesakes: Counter[str] = Counter()
    files = {path: from_root(path) for path in {item.path for item in items}}
    for item in items:
        title = item.nodeid.partition("::")[2] or item.name
        name, function = (f"{files[item.path]}::{part}" for part in (title, title.partition("[")[0]))
        rows[function] += 1
        namesakes[name] += 1
        if namesakes[name] > 1:
            name += f"[{namesakes[name]}]"
        identities[item] = plumbline_events.Identity(name, f"{function}#{rows[function]}")


def pytest_sessionfinish(session: pytest.Session) -> None:
    with guard:
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK  # Plumbline counts them itself
        plumbline_events.finish(session.config.invocation_params.dir)
