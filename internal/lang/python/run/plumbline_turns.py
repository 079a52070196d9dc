"""The part of a run of a mutant that all Python runners share: what a turn is to run, and the forking server.

A runner becomes a server either early, before any of the project is imported, or late, with all tests collected. In
both, the edited file is on disk. A late child also gets the edit into the functions that it has inherited.
"""

from __future__ import annotations

import atexit
import gc
import json
import marshal
import os
import sys
import threading
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Callable, NoReturn, TypedDict

from plumbline_events import ROOT, Identity, emit
from plumbline_swap import Loaded, Unfit, imported


class Turn(TypedDict):
    only: list[str] | None
    without: list[str] | None
    fail_fast: bool
    edited: str  # the file, if there is one
    ignore: list[str] | None
    aliases: dict[str, str] | None


HERE = Path(__file__).parent
MODE = os.environ.pop("PLUMBLINE_MODE", "")  # "early", "late", or empty for a process that makes one run
TURNS, ANSWERS = 3, 4
UNFIT = 99  # no exit code of a runner's own
exit_code: list[int] = []
# In a search, the run records the calls that some tests make.
RECORDER = import_module("plumbline_calls").recorder if (HERE / "search.json").exists() else None


def turn() -> Turn:
    current: Turn = json.loads((HERE / "turn.json").read_bytes())
    return current


def chooser(asked: Turn, tests: list[Identity]) -> Callable[[str], bool]:
    """Give the tests a turn's aliases, and return the function that says whether it runs the test of a name."""
    if RECORDER:
        return set(RECORDER.choose([test.name for test in tests])).__contains__
    only, without = set(asked["only"] or []), set(asked["without"] or [])
    for test in tests if asked["aliases"] else []:
        test.take_alias(asked["aliases"])
    if MODE and only.difference(test.name for test in tests):  # their positions may show that one needs an alias
        for test in tests:
            test.plan()
    return lambda test: test not in without and (not only or test in only)


def ignored_files() -> list[str]:
    """Return the test files that are not to be imported. A late server imports all, for the turns to come."""
    return [] if MODE == "late" else turn()["ignore"] or []


def before_import() -> None:
    """Call this before any of the project is imported. In an early server, it returns only in a child."""
    if MODE == "early":
        serve(prepare_early)
    elif MODE:
        cache_code("")


def after_collection(failed: bool) -> None:
    """Call this just before the first test. In a late server, it returns only in a child."""
    if MODE != "late":
        return
    if failed or shares_with_children():
        refuse()
    loaded = Loaded(json.loads((HERE / "mutated.json").read_bytes()))
    serve(lambda edited: loaded.swap(edited) if edited else None)


def refuse() -> NoReturn:
    """End a process that cannot be a server, or a child that cannot make its turn. A slower mode is then taken."""
    os._exit(UNFIT)


def reset_probe() -> None:
    """Call this between tests, so that a recording has the hits of each."""
    probe = getattr(sys.modules["builtins"], "_plumbline_", None)
    if probe:
        probe.reset()


def exit_quickly(code: int) -> None:
    """Have a child skip the interpreter's own long clearing up, after all that the tests have registered."""
    exit_code.append(code)


def at_exit() -> None:
    if exit_code:
        for stream in sys.__stdout__, sys.__stderr__:
            if stream and not stream.closed:
                stream.flush()
        os._exit(exit_code[0])


def cached(key: bytes, make: Callable[[], CodeType]) -> CodeType:
    """Keep compiled code by the hash of all that it is made from, so that it cannot be stale."""
    file = HERE.parent / "python-code" / sha256(key + sys.version.encode()).hexdigest()
    try:
        code: CodeType = marshal.loads(file.read_bytes())
    except (OSError, EOFError, ValueError):
        code = make()
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(marshal.dumps(code))
    return code


def cache_code(edited: str) -> None:
    """Spare each child the compiling of the project and its tests."""
    plain: Callable[..., CodeType] = SourceFileLoader.source_to_code

    def source_to_code(loader: SourceFileLoader, data: bytes, path: str, *args: object, **options: int) -> CodeType:
        def make() -> CodeType:
            return plain(loader, data, path, *args, **options)

        own = type(data) is bytes and str(path).startswith(ROOT) and path != edited and not options
        return cached(os.fsencode(path) + data, make) if own else make()

    setattr(SourceFileLoader, "source_to_code", source_to_code)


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
            except Exception:  # whatever it is, no test has failed
                emit("unfit")
                refuse()
        status = os.waitpid(child, 0)[1]
        os.write(ANSWERS, b"%d\n" % (os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1))
    os._exit(0)


def prepare_early(edited: str) -> None:
    if edited and imported(edited):  # as a plugin of the runner
        raise Unfit
    cache_code(edited)


def open_files() -> set[str]:
    links = [os.path.join("/proc/self/fd", name) for name in os.listdir("/proc/self/fd")]
    return {os.readlink(link) for link in links if os.path.islink(link)}


def shares_with_children() -> bool:
    """Report whether importing the tests has left something that a fork would lose, or that all children would use."""
    opened = [target for target in open_files() - OPEN_AT_START if "(deleted)" not in target]
    return any(not target.startswith(("pipe:", "/dev/")) for target in opened) or threading.active_count() > 1


if MODE:
    OPEN_AT_START = open_files()
    os.set_inheritable(TURNS, False)
    os.set_inheritable(ANSWERS, False)
    atexit.register(at_exit)
