"""What the hooks of all Python runners share: the request of a run, and the events that report on it."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
import traceback
from collections import Counter
from pathlib import Path
from types import TracebackType
from typing import Callable, NoReturn, TypedDict


class Request(TypedDict):
    root: str  # the repository, in the copy
    events: str
    files: list[str] | None  # the test files to load, from the root; all, if there are none
    only: list[str] | None
    seed: int
    listing: bool  # name the test files, and run no test
    inner: list[str] | None  # in a listing, the folders of the projects inside this one
    aliases: dict[str, str] | None  # the names to give the tests at some positions


class Failure(TypedDict):
    kind: str
    message: str
    stack: list[dict[str, object]]  # innermost first


REQUEST: Request = json.loads(Path(__file__).with_name("request.json").read_text(encoding="utf-8"))
ROOT = REQUEST["root"]
# A run that is one of many forks leaves out what the first run has reported.
FORKS = bool(os.environ.get("PLUMBLINE_MODE"))
LOG = os.open(REQUEST["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
# Bound now, since a test may patch them.
write, dumps, exit_now, walk_tb = os.write, json.dumps, os._exit, traceback.walk_tb

MAX_MESSAGE, MAX_FRAMES = 4000, 200
MAX_FAILURES = 20  # of one test, which may have thousands of subtests
EXPECTED_FAILURE = "it is marked as expected to fail"
WRONG_ARGUMENTS = re.compile(
    r"unexpected keyword argument|positional arguments?\b|keyword-only argument|takes no arguments|multiple values for"
)
ADDRESS = re.compile(r" at 0x[0-9a-f]+")
PLAIN_VALUE = re.compile(r"'(NoneType|bool|int|float|str|bytes|list|tuple|dict|set)' object")

listeners: list[Callable[[str, str], None]] = []  # they are told each event and its test, but not those of subtests


def emit(event: str, **fields: object) -> None:
    for listener in [] if "row" in fields else listeners:
        listener(event, str(fields.get("test", "")))
    write(LOG, dumps({"event": event, **fields}).encode() + b"\n")


def give_up(error: BaseException) -> NoReturn:
    """End the run for a fault of a hook, so that nobody takes that for the failure of a test."""
    lines = traceback.format_exception(type(error), error, error.__traceback__)
    emit("broken", message="".join(lines)[-MAX_MESSAGE:])
    exit_now(1)


class Guard:
    """Surrounds the work of a hook. Changed code may have used the stack or the memory up, which is its own fault."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, stack: TracebackType | None) -> None:
        if isinstance(error, Exception) and not isinstance(error, (RecursionError, MemoryError)):
            give_up(error)


guard = Guard()


class Identity:
    """A test's name, and the position by which it is known if that name is another in each process."""

    def __init__(self, name: str, position: str) -> None:
        self.name, self.position = name, position
        self.take_alias(REQUEST["aliases"])

    def take_alias(self, aliases: dict[str, str] | None) -> None:
        self.name = (aliases or {}).get(self.position, self.name)

    def plan(self) -> None:
        emit("plan", test=self.name, position=self.position)


class Subtests:
    """Those of one test."""

    def __init__(self, test: str) -> None:
        self.test = test
        self.namesakes: Counter[str] = Counter()

    def name(self, title: str) -> str:
        """Return the name of the next one. A slash would stand for nesting."""
        title = ADDRESS.sub("", title).replace("/", "|")[:200]
        self.namesakes[title] += 1
        return title if self.namesakes[title] == 1 else f"{title}[{self.namesakes[title]}]"

    def end(self, name: str, status: str) -> None:
        if not FORKS or status == "failed":
            emit("end", test=self.test, row=name, status=status)


def first_of(error: BaseException) -> BaseException:
    """Return an exception, or the first member of a group of them."""
    while any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__):
        error = getattr(error, "exceptions")[0]
    return error


def is_timeout(error: BaseException) -> bool:
    """Report whether a clock has run out, which a busy machine can cause. A test may raise such an error by itself."""
    modules = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in walk_tb(error.__traceback__)]
    clocks = ("asyncio", "concurrent", "subprocess", "anyio", "hypothesis", "pytest_timeout")
    raisers = [module for module in modules if module != "_pytest"][-1:]
    names = ("TimeoutError", "TimeoutExpired", "DeadlineExceeded")
    return raisers == ["pytest_timeout"] or type(error).__name__ in names and any(name in clocks for name in raisers)


def kind_of(error: BaseException) -> str:
    if is_timeout(error):
        return "hang"
    if isinstance(error, AssertionError):
        return "check"
    if isinstance(error, (NameError, ImportError, SyntaxError)):
        return "missing"
    if isinstance(error, AttributeError) and not PLAIN_VALUE.match(str(error)):
        return "missing"
    return "missing" if isinstance(error, TypeError) and WRONG_ARGUMENTS.search(str(error)) else "crash"


def message_of(error: BaseException) -> str:
    lines = traceback.format_exception_only(type(error), error)
    notes = sum(len(str(note).split("\n")) for note in getattr(error, "__notes__", None) or [])
    return lines[max(0, len(lines) - 1 - notes)].strip()


def describe(error: BaseException, kind: str = "", message: str = "") -> Failure:
    """Kind and message default to the error's own."""
    error = first_of(error)
    stack: list[dict[str, object]] = [
        {"file": frame.f_code.co_filename, "line": line, "function": frame.f_code.co_name}
        for frame, line in walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        stack.append({"file": error.filename or "", "line": error.lineno or 0, "function": ""})
    message = (message or message_of(error))[:MAX_MESSAGE]
    return {"kind": kind or kind_of(error), "message": message, "stack": stack[::-1][:MAX_FRAMES]}


def fail(error: BaseException, phase: str, test: str = "", file: str = "", kind: str = "", message: str = "") -> None:
    """Report a test's failure, or without a test a fault of the run."""
    emit("fail", test=test, file=file, phase=phase, **describe(error, kind, message))


def from_root(path: str | Path) -> str:
    """Return a file as it stands in a test's name."""
    return Path(os.path.relpath(path, ROOT)).as_posix()


def shuffle_key(test: str) -> list[bytes]:
    """Return a sort key that keeps a file's and a class's tests together, so that their fixtures are made once."""
    parts = test.split("::")
    prefixes = [f"{REQUEST['seed']} {parts[: i + 1]}" for i in range(len(parts))]
    return [hashlib.sha256(prefix.encode(errors="replace")).digest() for prefix in prefixes]


def finish(home: Path) -> None:
    """Report the end of the run, and any of the project's modules that was imported from an installed copy."""
    for name, module in [] if FORKS else list(sys.modules.items()):
        loaded = "" if "." in name else str(getattr(module, "__dict__", {}).get("__file__"))
        own = (home / folder / file for folder in ("src", "lib") for file in (name + ".py", name + "/__init__.py"))
        if "-packages" in loaded and any(path.is_file() for path in own):
            message = f"the tests import {name} from {loaded}, not from the project; install it with pip install -e"
            emit("fail", phase="import", kind="crash", installed=True, message=message)
    emit("done")
