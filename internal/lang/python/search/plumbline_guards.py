"""Keeps a call from the outside world, and sets its clock and the order of its sets. The sandbox stands behind this."""

from __future__ import annotations

import ast
import builtins
import datetime
import os
import random
import re
import sys
import time
import traceback
from hashlib import shake_128
from typing import Any, Callable

from plumbline_project import ROOT

# Audit events. Those that only read are let through for an import, and for a package's own data.
READS = {"open", "os.listdir", "os.scandir", "ctypes.dlopen", "ctypes.dlsym"}
ACTS = re.compile(
    r"(os|subprocess|socket|shutil|ctypes|sqlite3|_thread|tempfile|glob|pathlib|fcntl|mmap|pty|resource|signal|syslog"
    r"|webbrowser|urllib|http|ftplib|smtplib|imaplib|poplib)\.|open$|builtins\.(input|breakpoint)"
)
WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Each side of a search has a time and a pace, so that a result which rests on the clock, or on os.urandom, does not repeat.
CLOCKS = [(1_700_000_000.0, 1e-3), (990_123_456.0, 1e-6), (3_300_654_321.0, 7.0), (4_000_987_654.0, 4000.0)]
# Two hash seeds often give a small set one order. So some sides go through sets forwards, and some backwards.
ORDERS = [0, 1, 0, -1]
HAS_SETS = re.compile(rb"[sS]et[(\[]|[=(] ?\{[^:}]*(,| for )|keys\(\) [-&|^]")
ITERATES = set("list tuple join extend iter enumerate zip map filter sorted min max fromkeys deque".split())


class Outside(BaseException):
    """The call has reached for something that its arguments do not hold."""


class World:
    def __init__(self) -> None:
        self.guarded = False
        self.start, self.pace = CLOCKS[0]
        self.order = 0
        self.reset()

    def reset(self) -> None:
        self.now = self.start
        self.stopped = False  # it is set even if the code catches what is raised
        self.doubtful = False  # the call has used something that a search does not vary

    def stop(self) -> None:
        if self.guarded:
            self.stopped = True
            raise Outside

    def stop_unless_importing(self) -> None:
        if self.guarded and not any(f.f_code.co_name == "_find_and_load" for f, _ in traceback.walk_stack(sys._getframe())):
            self.stop()

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.guarded or not ACTS.match(event):
            return
        if event not in READS or event == "open" and arguments[2] & WRITE_FLAGS:
            self.stop()
        if event == "open" and str(arguments[0]).startswith((ROOT + os.sep, sys.prefix + os.sep + "lib")):
            self.doubtful = True
        else:
            self.stop_unless_importing()

    def time(self) -> float:
        self.doubtful = True
        self.now += self.pace
        return self.now

    def moved(self, value: object) -> object:
        """Take the result of datetime.now(), which cannot be replaced itself, to this clock."""
        return value.fromtimestamp(self.time(), value.tzinfo) if isinstance(value, datetime.datetime) else value

    def ordered(self, value: Any) -> object:
        return sorted(value, key=repr)[:: self.order] if type(value) in (set, frozenset) else value


world = World()


class StandIn:
    """Like the builtin that it replaces, it does not become a method in a class."""

    def __init__(self, plain: Callable[..., object], act: Callable[..., object]) -> None:
        self.plain, self.act, self.__name__ = plain, act, plain.__name__

    def __call__(self, *arguments: object, **options: object) -> object:
        return self.act(self.plain, *arguments, **options)


def replace(module: object, names: str, act: Callable[..., object]) -> None:
    for name in names.split():
        setattr(module, name, StandIn(getattr(module, name), act))


def after(check: Callable[[], object]) -> Callable[..., object]:
    def act(plain: Callable[..., object], *arguments: object, **options: object) -> object:
        check()
        return plain(*arguments, **options)

    return act


def install(side: int) -> None:
    world.start, world.pace = CLOCKS[side]
    world.order = ORDERS[side]
    world.reset()
    sys.addaudithook(world.audit)
    replace(time, "time monotonic perf_counter process_time", lambda _: world.time())
    replace(time, "time_ns monotonic_ns perf_counter_ns process_time_ns", lambda _: int(world.time() * 1e9))
    replace(time, "localtime gmtime ctime", lambda plain, at=None: plain(world.time() if at is None else at))
    replace(time, "strftime", lambda plain, form, at=None: plain(form, at or time.localtime()))
    replace(time, "sleep", after(world.stop))
    replace(os, "urandom", lambda _, size: shake_128(repr(world.time()).encode()).digest(size))
    # These have no audit events.
    replace(os, "stat lstat access readlink getcwd getpid getuid isatty read write cpu_count", after(world.stop_unless_importing))
    replace(random, "random getrandbits", after(world.stop_unless_importing))
    setattr(builtins, "_plumbline_", world)


class Rewriter(ast.NodeTransformer):
    """x.now() becomes _plumbline_.moved(x.now()), and "for a in b" becomes "for a in _plumbline_.ordered(b)"."""

    def __init__(self, orders: bool) -> None:
        self.orders = orders

    def through(self, method: str, node: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Name("_plumbline_", ast.Load()), method, ast.Load())
        return ast.copy_location(ast.Call(function, [node], []), node)

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "attr", "") or getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
        if self.orders and isinstance(node, (ast.For, ast.comprehension)):
            node.iter = self.through("ordered", node.iter)
        elif self.orders and isinstance(node, ast.Call) and name in ITERATES:
            node.args = [a if isinstance(a, ast.Starred) else self.through("ordered", a) for a in node.args]
        return self.through("moved", node) if isinstance(node, ast.Call) and name in ("now", "utcnow") else node


def rewritten(text: bytes, orders: bool) -> Any:
    """Return a file's text or its tree, to be compiled."""
    return ast.fix_missing_locations(Rewriter(orders).visit(ast.parse(text))) if orders or b"now(" in text else text
