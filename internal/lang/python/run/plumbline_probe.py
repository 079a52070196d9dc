"""What instrumented code calls: it notes which mutants are reached, and which would have done something else.

Each file runs this text itself, with SITES and EVENTS set, so a child with no environment is recorded too.
A site is its operator, if it has one, and its mutants. Each of those is an index, a rule, the rule's argument, and
whether the mutant skips the site.
"""

from __future__ import annotations

import builtins
import io
import json
import operator
import os
import sys
from functools import partial
from typing import Callable

REACHED, DIFFERED, CHANGED = 1, 2, 3
PLAIN = (int, float, str, bytes, bool, type(None))
OPERATORS: dict[str, Callable[..., object]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
    "is": operator.is_, "is not": operator.is_not, "in": lambda a, b: a in b, "not in": lambda a, b: a not in b,
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": operator.mod, "&": operator.and_, "|": operator.or_, "<<": operator.lshift, ">>": operator.rshift,
}
# The rules that go by the type of a value.
KINDS = {"number": (int, float), "data": (int, float, str, bytes, bool, list, tuple, dict, set)}
RAISED = object()
# These read source only in order to show it.
REPORTERS = ("traceback.py", "warnings.py", "_pytest", "doctest.py")
# Bound now, since a test may patch them.
write, kind, truth, frame = os.write, type, bool, sys._getframe


def has_own_truth(value: object) -> bool:
    """Report whether asking for a value's truth runs Python code, as it does for a query that is made on demand."""
    return kind(value) not in PLAIN and any(
        hasattr(getattr(kind(value), name, None), "__code__") for name in ("__bool__", "__len__")
    )


class Probe:
    def __init__(self, table: str, events: str) -> None:
        with io.FileIO(table) as file:
            listed = json.loads(file.read())
        self.sites: list[tuple[str, list[tuple[int, str, object, bool]]]] = listed["sites"]
        self.files: dict[str, list[int]] = listed["files"]
        self.log = os.open(events, os.O_WRONLY | os.O_APPEND)
        self.seen: dict[int, int] = {}
        self.entered: set[int] = set()
        sys.addaudithook(self.audit)

    def reset(self) -> None:
        self.seen.clear()
        self.entered.clear()

    def note(self, mutant: int, level: int) -> None:
        if self.seen.get(mutant, 0) < level:
            self.seen[mutant] = level
            write(self.log, b'{"event":"hit","mutant":%d,"level":%d}\n' % (mutant, level))

    def audit(self, event: str, arguments: tuple[object, ...]) -> None:
        """Take a test that reads a mutated file as text for one that could notice any of its mutants."""
        if event == "open" and f"{arguments[0]}".endswith(".py") and "importlib" not in frame(1).f_code.co_filename:
            caller = frame(1)
            while caller.f_back and os.path.basename(caller.f_code.co_filename) in ("tokenize.py", "linecache.py"):
                caller = caller.f_back
            if not any(name in caller.f_code.co_filename for name in REPORTERS):
                for mutant in self.files.get(os.path.abspath(f"{arguments[0]}"), []):
                    write(self.log, b'{"event":"read","mutant":%d}\n' % mutant)

    def enter(self, site: int, careful: bool = False) -> None:
        if site not in self.entered:
            self.entered.add(site)
            for mutant, rule, _, skips in self.sites[site][1]:
                may_differ = rule == "may" or skips and not careful
                self.note(mutant, CHANGED if rule == "always" else DIFFERED if may_differ else REACHED)

    def value(self, site: int) -> Callable[[object], object]:
        self.enter(site)
        return partial(self.observe, site)

    def observe(self, site: int, value: object) -> object:
        decided = None
        for mutant, rule, _, _ in self.sites[site][1]:
            if rule in ("truthy", "falsy"):
                if decided is None and has_own_truth(value):  # a mutant that does not ask leaves that code out
                    for other, _, _, _ in self.sites[site][1]:
                        self.note(other, DIFFERED)
                # Only its truth is used, and that must be asked once.
                value = decided = truth(value) if decided is None else decided
            if rule == "truthy" and value or rule == "falsy" and not value or rule == "some" and value is not None:
                self.note(mutant, CHANGED)
            elif kind(value) in KINDS.get(rule, ()):
                self.note(mutant, CHANGED)
        return value

    def thunk(self, site: int, expression: Callable[[], object]) -> object:
        self.enter(site, careful=True)
        try:
            return self.observe(site, expression())
        except BaseException:
            for mutant, _, _, _ in self.sites[site][1]:
                self.note(mutant, DIFFERED)
            raise

    def binary(self, site: int) -> Callable[[object, object], object]:
        self.enter(site)
        return partial(self.operate, site)

    def operate(self, site: int, left: object, right: object) -> object:
        name, mutants = self.sites[site]
        result = RAISED
        try:
            result = OPERATORS[name](left, right)
            return result
        finally:
            for mutant, rule, argument, _ in mutants:
                if self.seen.get(mutant, 0) < CHANGED:
                    self.note(mutant, self.compare(name, rule, argument, left, right, result))

    @staticmethod
    def compare(name: str, rule: str, argument: object, left: object, right: object, result: object) -> int:
        if kind(left) not in PLAIN or kind(right) not in PLAIN or result is RAISED:
            return DIFFERED
        repeats_text = argument == "*" and {kind(left), kind(right)} & {str, bytes}
        if rule == "operator" and (argument == "<<" or repeats_text):  # it could take all memory
            return DIFFERED
        try:
            if rule in ("prefix", "contains"):
                text, word = (f"{right}", f"{left}") if argument else (f"{left}", f"{right}")
                other: object = (text.startswith(word) if rule == "prefix" else word in text) == (name == "==")
            elif rule == "move-left":
                other = OPERATORS[name](OPERATORS["+"](left, argument), right)
            elif rule == "move-right":
                other = OPERATORS[name](left, OPERATORS["+"](right, argument))
            elif rule == "operator":
                other = OPERATORS[f"{argument}"](left, right)
            else:
                other = OPERATORS[name](*((argument, right) if rule == "left" else (left, argument)))
        except Exception:
            return CHANGED
        same = kind(other) is kind(result) and other == result and (result != 0 or f"{other}" == f"{result}")
        return REACHED if same else CHANGED


setattr(builtins, "_plumbline_", Probe(globals()["SITES"], globals()["EVENTS"]))
