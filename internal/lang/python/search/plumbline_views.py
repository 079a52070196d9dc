"""Says what a caller can see of a value, and sums up what it cannot."""

from __future__ import annotations

import dis
import inspect
import re
from collections.abc import AsyncIterator, Coroutine, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, Callable

from plumbline_guards import world
from plumbline_project import PRODUCT, project_file
from plumbline_terms import literal, program_of
from plumbline_values import ATOMS, MAX_TEXT, is_own, term_of

RESULT = "\0"  # stands for the call in the expression of a view
RAISES, CRASHES, ENDLESS = "raises ", "crashes with ", "never ends"
MAX_MEMBERS, MAX_DEPTH, MAX_VIEWS, SHORT = 30, 4, 150, 60
RAISE = dis.opmap["RAISE_VARARGS"]
ADDRESS = re.compile(r"0x[0-9a-f]{6,}")
WORDING = re.compile(r"(^|_)(message|msg|reason)s?$")


def failure(error: BaseException) -> str:
    """Tell an exception that the product raises on purpose from an accident."""
    if isinstance(error, MemoryError) or isinstance(error, RuntimeError) and "event loop" in str(error):
        world.stopped = True
    stack, meant = error.__traceback__, False
    while stack:
        frame = stack.tb_frame
        if project_file(frame.f_code.co_filename) in PRODUCT:
            raised = stack.tb_next is None and frame.f_code.co_code[stack.tb_lasti] == RAISE
            passed_on = isinstance(error, (KeyError, ValueError)) and frame.f_code.co_code[frame.f_lasti] == RAISE
            meant = meant or raised or passed_on
        stack = stack.tb_next
    return (RAISES if meant and not isinstance(error, (AssertionError, NotImplementedError)) else CRASHES) + type(error).__name__


def finish(coroutine: Coroutine[object, None, object]) -> object:
    """Do what asyncio.run does, for a coroutine that waits for nothing."""
    try:
        while coroutine.send(None) is None:
            world.doubtful = True  # another task could run here
    except StopIteration as end:
        return end.value
    world.stop()
    return None


def source_of(value: object) -> str | None:
    """Return the text of an expression that is equal to a value."""
    term = term_of(value)
    return term and (literal(value) if term.kind == "atom" else program_of(term).text)


def imports_of(value: object) -> dict[str, str]:
    """Say where the names in a value's text come from."""
    term = term_of(value)
    return program_of(term).imports if term else {}


def attributes_of(value: object) -> dict[str, object]:
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    return {**{name: getattr(value, name) for name in slots if name[:2] != "__" and hasattr(value, name)}, **getattr(value, "__dict__", {})}


def state_of(value: Any, depth: int = MAX_DEPTH) -> str:
    """Sum a value up, with its private parts. It changes nothing, and runs next to none of the project's code."""
    kind = type(value)
    if kind in (str, bytes) and len(value) > MAX_TEXT:
        return f"{len(value)} {hash(value)}"
    if kind in ATOMS:
        return hex(value) if kind is int else repr(value)
    if depth == 0 or issubclass(kind, (type, ModuleType, FunctionType)):
        return str(getattr(value, "__name__", "") if depth else "")
    parts = []
    if issubclass(kind, dict):
        parts = [state_of(pair, depth) for pair in islice(dict.items(value), 100)]
    elif kind in (list, tuple, set, frozenset) or kind.__name__ == "deque" or issubclass(kind, (list, tuple)):
        parts = [state_of(member, depth - 1) for member in islice(value, 100)]
        parts = sorted(parts) if kind in (set, frozenset) else parts
    elif not is_own(kind.__module__):
        return ADDRESS.sub("", repr(value))
    if kind.__module__ != "builtins":
        parts += [name + state_of(part, depth - 1) for name, part in attributes_of(value).items()]
    return f"{kind.__name__}({','.join(parts)})"


@lru_cache(maxsize=None)
def readers_of(kind: type) -> tuple[list[str], list[Callable[[Any], object]]]:
    """Return the public properties of one of the project's classes, and the builtins that it has methods for."""
    members = {name: member for base in kind.__mro__[::-1] if is_own(base.__module__) for name, member in vars(base).items()}
    properties = [name for name, member in members.items() if isinstance(member, property) or type(member).__name__ == "cached_property"]
    inherited = [] if issubclass(kind, BaseException) else [base for base in kind.__mro__ if not is_own(base.__module__)]
    properties += [name for base in inherited for name, member in vars(base).items() if isinstance(member, MemberDescriptorType)]
    written = {name for name, member in members.items() if isinstance(member, FunctionType) and project_file(member.__code__.co_filename)}
    functions: list[Callable[[Any], object]] = [bool, len] if issubclass(kind, BaseException) else [bool, len, str, repr]
    return [*getattr(kind, "_fields", ()), *properties], [f for f in functions if f"__{f.__name__}__" in written]


class Views:
    """Holds the text of each thing that a caller can see, by the expression that reads it."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.hidden: list[str] = []
        self.seen: dict[int, object] = {}
        self.crashed = False
        self.error: type | None = None  # the class of the last exception

    def read(self, path: str, getter: Callable[[], object], depth: int, vital: bool = False) -> None:
        try:
            value = getter()
        except (Exception, SystemExit) as error:
            self.texts[path], self.error = failure(error), type(error)
            self.hidden.append(state_of(error.args) + state_of(vars(error)))
            self.crashed |= vital and self.texts[path].startswith(CRASHES)
        else:
            self.add(path, value, depth)

    def add(self, path: str, value: Any, depth: int) -> None:
        text = source_of(value)
        if text is not None and not ADDRESS.search(text):
            self.texts[path] = text
            if len(text) <= SHORT or not isinstance(value, (list, tuple, dict)):
                return
        if id(value) in self.seen:
            return
        self.seen[id(value)] = value
        if depth == 0 or len(self.texts) > MAX_VIEWS:
            world.doubtful |= text is None
        elif inspect.iscoroutine(value):
            self.read(f"asyncio.run({path})", lambda: finish(value), depth, vital=True)
        elif hasattr(type(value), "getvalue"):
            self.read(f"{path}.getvalue()", value.getvalue, depth - 1)
        elif is_own(type(value).__module__):
            self.add_object(path, value, depth - 1)
        elif isinstance(value, (list, tuple, dict)):
            self.add_members(path, value, depth - 1, whole=text is not None)
        elif isinstance(value, Iterator) or type(value).__name__.startswith("dict_"):
            self.add_items(path, value, depth)
        else:
            self.texts[f"type({path}).__name__"] = literal(type(value).__name__)
            if isinstance(value, FunctionType) and "__wrapped__" in vars(value):
                self.add_name(path, value)
            world.doubtful |= type(value) is not object or isinstance(value, AsyncIterator)

    def add_name(self, path: str, wrapper: object) -> None:
        """Add the name that a wrapper has taken from its function."""
        name = getattr(wrapper, "__dict__", {}).get("__name__") or isinstance(wrapper, FunctionType) and wrapper.__name__
        if isinstance(name, str) and name.isidentifier():
            self.texts[f"{path}.__name__"] = literal(name)

    def add_members(self, path: str, value: Any, depth: int, whole: bool) -> None:
        self.texts[f"len({path})"] = str(len(value))
        world.doubtful |= len(value) > MAX_MEMBERS and not whole
        for key, member in islice(value.items() if isinstance(value, Mapping) else enumerate(value), MAX_MEMBERS):
            if source_of(key):
                self.add(f"{path}[{source_of(key)}]", member, depth)

    def add_items(self, path: str, value: Any, depth: int) -> None:
        items: list[object] = []
        self.read(f"list({path})", lambda: items.extend(islice(value, MAX_MEMBERS)), 0, vital=True)
        if self.texts[f"list({path})"] == "None":
            del self.texts[f"list({path})"]
            self.add(f"list({path})" if len(items) < MAX_MEMBERS else f"list(itertools.islice({path}, {MAX_MEMBERS}))", items, depth)

    def add_object(self, path: str, value: Any, depth: int) -> None:
        kind: type = type(value)
        properties, functions = readers_of(kind)
        for name in [*attributes_of(value), *properties]:
            is_wording = WORDING.search(name) or isinstance(value, BaseException) and isinstance(vars(value).get(name), str)
            if not name.startswith("_") and not is_wording and not callable(getattr(value, "__dict__", {}).get(name)):
                self.read(f"{path}.{name}", lambda: getattr(value, name), depth)
        for function in functions:
            self.read(f"{function.__name__}({path})", lambda: function(value), depth)
        if callable(value):
            self.add_name(path, value)
        if "__signature__" in properties:
            self.read(f"str(inspect.signature({path}))", lambda: str(inspect.signature(value)), depth)
        if isinstance(value, (Mapping, list)):
            self.read(f"{'list' if isinstance(value, list) else 'dict'}({path})", lambda: value[:] if isinstance(value, list) else dict(value), depth)
        elif hasattr(kind, "__iter__"):
            self.add_items(path, value, depth)
        self.texts[f"type({path}).__name__"] = literal(kind.__name__)
