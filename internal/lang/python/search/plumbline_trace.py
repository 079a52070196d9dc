"""Runs one input, and follows what it does in the project's code."""

from __future__ import annotations

import inspect
import io
import itertools
import pickle
import re
import sys
import warnings
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from types import CodeType, FrameType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple

from plumbline_guards import Outside, world
from plumbline_project import PRODUCT, project_file
from plumbline_site import Watch
from plumbline_terms import CALLABLE, Program
from plumbline_values import ATOMS, is_own, name_of
from plumbline_views import CRASHES, ENDLESS, RESULT, Views, failure, finish, imports_of, source_of, state_of

# A call into one of these modules ends a run; one into the next leaves its result in doubt. So does one of the names.
STOPS = re.compile(r"/(random\.py|django/db/backends/|sqlalchemy/engine/|psycopg|multiprocessing/|concurrent/)")
DOUBTS = re.compile(r"/(threading|queue|mock|os|locale|weakref|contextvars)\.py|<frozen os>|/(asyncio|logging)/")
SHARED = re.compile(r"(?<![bc])lock|mutex|semaphore|thread|^(acquire|environ|argv|stdin|id)$", re.IGNORECASE)
MAX_LOOKS = 5  # at one place, in one run


class Outcome(NamedTuple):
    views: dict[str, str]  # empty if it reached outside
    crashed: bool
    doubtful: bool
    hidden: int  # sums up what no view shows: private state, output, and what the changed code hands on
    after: list[int]  # sums up each time that a changed statement has run: the variables, and what comes next
    steps: int
    lines: set[tuple[str, int]]
    features: set[object]  # an input is worth varying if it has a new one
    compared: list[tuple[object, object]]
    decisive: list[tuple[object, object]]  # what a changed statement has compared
    gaps: set[tuple[str, int]]  # for comparisons of numbers: 0 if equal, 1 or -1 if whole and adjacent, or else 2 or -2
    returned: str  # the class of the result, if that is the project's; or CALLABLE
    imports: dict[str, str]  # for the names in the text of an exact result


class TooLong(BaseException):
    pass


@lru_cache(maxsize=None)
def compiled(text: str) -> CodeType:
    code: CodeType = compile(text, "<input>", "eval")
    return code


@lru_cache(maxsize=None)
def sort_of(file: str) -> str:
    return project_file(file) or ("stop" if STOPS.search(file) else "doubt" if DOUBTS.search(file) else "")


@lru_cache(maxsize=None)
def shares(names: tuple[str, ...]) -> bool:
    return any(map(SHARED.search, names))


class Tracer:
    def __init__(self, watches: dict[str, Watch], limit: int) -> None:
        self.watches, self.limit, self.steps = watches, limit, 0
        self.lines: set[tuple[str, int]] = set()
        self.features: set[object] = set()
        self.after: list[int] = []
        self.handed: list[str] = []
        self.compared: list[tuple[object, object]] = []
        self.decisive: list[tuple[object, object]] = []
        self.gaps: set[tuple[str, int]] = set()
        self.looks: dict[object, int] = {}
        self.changing: set[FrameType] = set()  # those that are in a changed statement
        self.modules: dict[str, dict[str, object]] = {}

    def may_look(self, place: object) -> bool:
        self.looks[place] = self.looks.get(place, 0) + 1
        return self.looks[place] <= MAX_LOOKS

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        file = sort_of(code.co_filename)
        if code.co_filename == "<input>" and code.co_name == "<lambda>" and "spied" in code.co_varnames:
            self.handed.append(self.state(list(frame.f_locals.values())))
        if file == "stop":
            world.stop_unless_importing()
        if file not in PRODUCT or shares(code.co_names):
            world.doubtful |= bool(file)  # that includes the tests' own fakes
        if file not in PRODUCT or code.co_name == "<module>":
            return None
        watch = self.watches.get(file)
        if watch and code.co_firstlineno in watch.after:
            self.modules[file] = frame.f_globals
            return self.on_watched
        if frame.f_back in self.changing and self.may_look("call"):
            self.handed.append(self.state(list(frame.f_locals.values())))
        return self.on_line

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self.steps += 1
        if self.steps > self.limit:
            raise TooLong
        self.features.add((frame.f_code.co_name, frame.f_lineno))
        return self.on_line

    def on_watched(self, frame: FrameType, event: str, argument: object) -> Any:
        self.on_line(frame, event, argument)
        file, line = sort_of(frame.f_code.co_filename), frame.f_lineno
        watch = self.watches[file]
        if frame in self.changing and (event == "return" or line not in watch.changed):
            self.changing.remove(frame)
            if self.may_look("after"):
                values = sorted(self.state(value, 3) for value in frame.f_locals.values())
                self.after.append(hash((watch.after.get(line) if event == "line" else self.state(argument), *values)))
        if event == "return" and frame.f_code.co_name[0] != "<" and self.may_look("return"):
            self.handed.append(self.state(argument))
        if event == "line":
            self.lines.add((file, line))
            if line in watch.changed:
                self.changing.add(frame)
            for operands in watch.comparisons.get(line, ()) if self.may_look(line) else ():
                with suppress(Exception):  # the code may have a guard that this has skipped
                    self.compare(operands, line in watch.changed, *eval(compiled(operands), frame.f_globals, frame.f_locals))
        return self.on_watched

    def compare(self, place: str, changed: bool, left: Any, right: Any) -> None:
        if type(left) in (int, float) and type(right) in (int, float):
            gap = abs(left - right)
            self.features.add((place, left < right, gap and int(gap).bit_length() + 1))
            self.gaps.add((place, ((left > right) - (left < right)) * (1 if gap == 1 and isinstance(gap, int) else 2)))
        for other in itertools.islice(right, 20) if type(right) in (list, tuple, set, frozenset, dict) else [right]:
            if all(type(value) in ATOMS and sys.getsizeof(value) < 500 for value in (left, other)):
                self.features.add((place, left == other))
                (self.decisive if changed else self.compared).append((left, other))

    def state(self, value: object, depth: int = 4) -> str:
        try:
            return state_of(value, depth)
        except Exception:  # the project's own code has objected to being looked at
            world.doubtful = True
            return ""

    def globals(self) -> list[str]:
        """Sum up the variables of the modules that the watched functions name."""
        found = [module.get(name) for file, module in self.modules.items() for name in self.watches[file].variables]
        large = (dict, list, set)
        return [str(len(value)) if isinstance(value, large) and len(value) > 20 else self.state(value, 2) for value in found if value is not None]


def namespace_for(program: Program) -> dict[str, Any]:
    names: dict[str, Any] = {"asyncio": SimpleNamespace(run=finish), "inspect": inspect, "itertools": itertools, "pickle": pickle}
    for local, term in program.names.items():
        module = import_module(term.name.partition(":")[0])
        names[local] = getattr(module, local) if term.kind == "own" else sys.modules[local]
    return names


def evaluate(program: Program, views: Views, tracer: Tracer, exact: bool) -> list[object]:
    """Fill the views in, and return the result and the variables. If exact, the result is the only view."""
    values: list[object] = []

    def result() -> object:
        names = namespace_for(program)
        code = compile("\n".join((*program.statements, f"_ = {program.expression}")), "<input>", "exec")
        sys.settrace(tracer.on_call)
        exec(code, names)
        sys.settrace(None)
        values.extend(names[name] for name in ("_", *program.variables))
        views.hidden.append(tracer.state(values))
        if not exact and type(values[0]) in ATOMS and not program.variables:
            return values[0]  # it has no code to follow
        sys.settrace(tracer.on_call)
        return None if exact else values[0]

    views.read(RESULT, result, 4, vital=True)
    if exact and values:
        views.texts[RESULT] = source_of(values[0]) or f"{type(values[0]).__name__}(...)"
    for name, value in zip(program.variables, [] if exact else values[1:]):
        views.add(name, value, 3)
    return values


def run(program: Program, watches: dict[str, Watch], limit: int, exact: bool) -> Outcome:
    tracer, views, values = Tracer(watches, limit), Views(), []
    sys.stdout = sys.stderr = output = io.StringIO()
    world.reset()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            world.guarded = True
            values = evaluate(program, views, tracer, exact)
        except (Outside, TooLong):
            pass  # it is noted elsewhere, since the code may catch it
        except BaseException as error:  # looking at a value has run code that fails
            views.texts, views.crashed = {RESULT: CRASHES + failure(error).split()[-1]}, True
        finally:
            sys.settrace(None)
        hidden = hash((*views.hidden, *tracer.handed, *tracer.globals(), "" if output.closed else output.getvalue(), len(warned)))
        world.guarded = False
    texts = {} if world.stopped else {RESULT: ENDLESS} if tracer.steps > limit else views.texts
    returned = name_of(type(values[0])) if values and is_own(type(values[0]).__module__) and not isinstance(values[0], Exception) else ""
    returned = returned or (CALLABLE if values and isinstance(values[0], (FunctionType, partial)) else "")
    imports = {} if not exact else imports_of(values[0]) if values else {views.error.__name__: name_of(views.error)} if views.error else {}
    return Outcome(
        texts, views.crashed or tracer.steps > limit, world.doubtful or world.stopped, hidden, tracer.after, tracer.steps,
        tracer.lines, tracer.features, tracer.compared[:40], tracer.decisive[:20], tracer.gaps, returned, imports,
    )
