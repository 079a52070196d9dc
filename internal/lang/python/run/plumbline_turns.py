"""The pytest plugin that runs one turn's tests, and can stay to fork for each turn.

It stays either early, before any of the project is imported, or late, with all tests collected. In both, the edited
file is on disk. A late child also gets the edit into the functions that it has inherited.
"""

from __future__ import annotations

import atexit
import gc
import json
import marshal
import os
import sys
import threading
from collections.abc import Generator
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Callable, TypedDict

import plumbline_pytest
import pytest
from _pytest.assertion import rewrite
from plumbline_swap import Living, Unfit, imported


class Turn(TypedDict):
    only: list[str] | None
    without: list[str] | None
    fail_fast: bool
    edited: str  # the file, if there is one
    ignore: list[str] | None


HERE = Path(__file__).parent
STAY = os.environ.pop("PLUMBLINE_STAY", "")
TURNS, ANSWERS = 3, 4
UNFIT = 99  # no exit code of pytest's own
exit_code: list[int] = []


def turn() -> Turn:
    current: Turn = json.loads((HERE / "turn.json").read_bytes())
    return current


def leave() -> None:
    """Skip the interpreter's own long clearing up, after all that the tests have registered."""
    if exit_code:
        for stream in sys.__stdout__, sys.__stderr__:
            if stream and not stream.closed:
                stream.flush()
        os._exit(exit_code[0])


def remembered(key: bytes, make: Callable[[], CodeType]) -> CodeType:
    """Keep compiled code by the hash of all that it is made from, so that it cannot be stale."""
    file = HERE.parent / "pytest-code" / sha256(key + sys.version.encode()).hexdigest()
    try:
        code: CodeType = marshal.loads(file.read_bytes())
    except (OSError, EOFError, ValueError):
        code = make()
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(marshal.dumps(code))
    return code


def remember_code(edited: str) -> None:
    """Spare each child the compiling of the project and its tests."""
    if not hasattr(rewrite, "_rewrite_test"):  # it is pytest's own, and only saves time
        return
    plain: Callable[..., CodeType] = SourceFileLoader.source_to_code
    rewritten: Callable[[Path, pytest.Config], tuple[os.stat_result, CodeType]] = getattr(rewrite, "_rewrite_test")

    def source_to_code(loader: SourceFileLoader, data: bytes, path: str, *args: object, **options: int) -> CodeType:
        def make() -> CodeType:
            return plain(loader, data, path, *args, **options)

        own = type(data) is bytes and str(path).startswith(plumbline_pytest.ROOT) and path != edited and not options
        return remembered(os.fsencode(path) + data, make) if own else make()

    def rewrite_test(path: Path, config: pytest.Config) -> tuple[os.stat_result, CodeType]:
        return os.stat(path), remembered(b"rewritten " + os.fsencode(path) + Path(path).read_bytes(), lambda: rewritten(path, config)[1])

    setattr(SourceFileLoader, "source_to_code", source_to_code)
    setattr(rewrite, "_rewrite_test", rewrite_test)


def serve(prepare: Callable[[str], None]) -> None:
    """Return only in a child, which has been prepared for its turn."""
    home = os.getcwd()
    gc.freeze()
    sys.stdout.flush()
    os.write(ANSWERS, b"ready\n")
    while os.read(TURNS, 1):
        child = os.fork()
        if child == 0:
            os.close(TURNS)
            os.close(ANSWERS)
            os.chdir(home)  # the folder may be a new one
            try:
                return prepare(turn()["edited"])
            except (Unfit, SyntaxError):
                os.write(plumbline_pytest.LOG, b'{"event":"unfit"}\n')
                os._exit(UNFIT)
        status = os.waitpid(child, 0)[1]
        os.write(ANSWERS, b"%d\n" % (os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1))
    os._exit(0)


def prepare_early(edited: str) -> None:
    if edited and imported(edited):  # as one of pytest's plugins
        raise Unfit
    remember_code(edited)


def open_files() -> set[str]:
    links = [os.path.join("/proc/self/fd", name) for name in os.listdir("/proc/self/fd")]
    return {os.readlink(link) for link in links if os.path.islink(link)}


def shares_with_children() -> bool:
    """Report whether importing the tests has left something that a fork would lose, or that all children would use."""
    shared = [target for target in open_files() - OPENED if not target.startswith(("pipe:", "/dev/")) and "(deleted)" not in target]
    return bool(shared) or threading.active_count() > 1


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests() -> Generator[None, object, None]:
    if STAY == "early":
        serve(prepare_early)
    elif STAY:
        remember_code("")
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    if STAY != "late":
        session.config.option.ignore = (session.config.option.ignore or []) + (turn()["ignore"] or [])


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    if STAY == "late":
        if session.testsfailed or shares_with_children():
            os._exit(UNFIT)
        for item in session.items:
            getattr(item, "location")  # it is worked out once
        living = Living(json.loads((HERE / "mutated.json").read_bytes()))
        serve(lambda edited: living.swap(edited) if edited else None)
    asked, names = turn(), plumbline_pytest.names
    only, without = set(asked["only"] or []), set(asked["without"] or [])
    session.items[:] = [item for item in session.items if names[item] not in without and (not only or names[item] in only)]
    if asked["fail_fast"]:
        session.config.option.maxfail = 1
        if session.testsfailed:
            session.items.clear()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol() -> Generator[None, object, None]:
    forget()
    yield
    forget()


def forget() -> None:
    probe = getattr(sys.modules["builtins"], "_plumbline_", None)
    if probe:
        probe.reset()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main() -> Generator[None, plumbline_pytest.Outcome, None]:
    outcome = yield
    if STAY and not getattr(outcome, "excinfo", None):
        exit_code.append(int(getattr(outcome, "get_result")()))


if STAY:
    OPENED = open_files()
    os.set_inheritable(TURNS, False)
    os.set_inheritable(ANSWERS, False)
    atexit.register(leave)
