"""Records the calls that tests make into the product, with how each argument was made. It runs inside the runner."""

from __future__ import annotations

import inspect
import os
import pickle
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FrameType, FunctionType, GeneratorType
from typing import Any, Callable, NamedTuple

import plumbline_events
from plumbline_project import HERE, PRODUCT, RECORDING, REQUEST, Call, Recording, project_file
from plumbline_terms import MEMBERS, SYNTAX, Term, Unknown, finisher_of, is_public
from plumbline_values import ATOMS, CONTAINERS, is_own, look_up, name_of, named, term_of

MAX_CALLS = 12  # of one function in one test; after those, only the first from each line of the test
MAX_EVENTS = 300_000  # after so many calls of the project's functions, the rest of a test is not recorded
MAX_SIZE = 400  # of an object's term, beyond which it gets no more steps
MAX_TESTS = 150  # for a job that has only files
RESUMES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
NO_DEFAULT = object()


class Callee(NamedTuple):
    kind: str  # call, class (for a class method), or one of MEMBERS
    name: str
    function: Any


def functions_in(thing: object) -> Iterator[FunctionType]:
    """Yield a function, and those that its decorators have wrapped."""
    for _ in range(8):
        if isinstance(thing, FunctionType):
            yield thing
        own = getattr(thing, "__dict__", {}) if "mock" not in type(thing).__module__ else {}
        thing = thing.__func__ if isinstance(thing, (classmethod, staticmethod)) else own.get("__wrapped__") or own.get("func")


def callees_in(holder: object, prefix: str) -> Iterator[Callee]:
    """Yield those of a module or a class."""
    for name, thing in list(vars(holder).items()):
        if type(thing) is property:
            for kind, accessor in ("get", thing.fget), ("put", thing.fset):
                yield from (Callee(kind, prefix + name, function) for function in functions_in(accessor))
        elif issubclass(type(thing), type):
            yield from callees_in(thing, f"{prefix}{name}.") if name_of(thing) == prefix + name else ()
        else:
            kinds = {"classmethod": "class", "staticmethod": "call", "cached_property": "get"}
            kind = "call" if prefix.endswith(":") else kinds.get(type(thing).__name__, "method")
            with suppress(Exception):  # a lazy object may refuse to be looked at
                yield from (Callee(kind, prefix + name, function) for function in functions_in(thing))


def is_at_home(module: str, file: str) -> bool:
    """Report whether a module's name is that of its file, as that of an alias or a shim is not."""
    return file.endswith(tuple(os.sep + module.replace(".", os.sep) + end for end in (".py", os.sep + "__init__.py")))


def is_from_test(frame: FrameType) -> bool:
    file = project_file(frame.f_back.f_code.co_filename) if frame.f_back else ""
    return bool(file) and file not in PRODUCT


class Recorder:
    def __init__(self) -> None:
        self.test, self.events = "", 0
        self.calls: dict[str, list[Call]] = defaultdict(list)
        self.tests: dict[int, list[str]] = {}
        self.counts: Counter[tuple[int, bool]] = Counter()
        self.lines: set[tuple[int, str, int]] = set()  # each function, with the places that have called it in this test
        self.callees: dict[CodeType, list[Callee]] = {}
        self.objects: dict[int, tuple[object, Term, dict[str, object]]] = {}  # with their attributes when last seen
        self.closures: dict[CodeType, tuple[FunctionType, Term]] = {}  # the last that a call has returned
        self.begun: dict[FrameType, set[tuple[str, int]]] = {}  # of generators, with what the calls that made them have run
        self.entry: FrameType | None = None  # the outermost call that is being recorded
        self.ran: set[tuple[str, int]] = set()

    def on_event(self, event: str, test: str) -> None:
        if event in ("start", "end"):
            self.test, self.events, self.entry = test if event == "start" else "", 0, None
            self.counts.clear()
            self.lines.clear()
            self.begun.clear()
            random.seed(0)
            sys.settrace(self.on_call)
        elif event == "done":
            sys.settrace(None)
            files = {name: str(getattr(module, "__dict__", {}).get("__file__")) for name, module in list(sys.modules.items())}
            names = sorted(files, key=lambda name: is_at_home(name, files[name]))  # the last for a file counts
            modules = {project_file(files[name]): name for name in names if project_file(files[name])}
            django = os.environ.get("DJANGO_SETTINGS_MODULE", "") if look_up("django.apps:apps.ready") else ""
            RECORDING.write_bytes(pickle.dumps(Recording(self.calls, self.tests, sys.path, modules, django)))
            (HERE / "interpreter").write_bytes(os.fsencode(sys.executable))

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        file = project_file(code.co_filename)
        if not file:
            return None
        self.events += 1
        if self.events > MAX_EVENTS:
            sys.settrace(None)
        inner, in_product = self.entry is not None, file in PRODUCT
        if not in_product and (inner or code.co_name != "__init__"):  # of the tests' own code, only fakes matter
            return None
        if not inner:
            self.ran = self.begun.get(frame, set())
        self.ran.add((file, code.co_firstlineno))
        term, target = None, None
        if frame not in self.begun and (self.is_from_new_line(frame) or self.counts[id(code), inner] < (MAX_CALLS if self.test else 500)):
            self.counts[id(code), inner] += 1
            with suppress(Exception):  # it is unknown, or the project's own code has objected to being looked at
                term, target = self.describe(frame)
            if self.test and in_product and (not inner or term and is_public(term.member)):
                self.calls[self.test].append(Call(term, {(file, code.co_firstlineno)} if inner else self.ran, inner, not inner or is_from_test(frame)))
        if code.co_flags & RESUMES and code.co_name[0] != "<":
            self.begun.setdefault(frame, self.ran)
        if inner:
            return None
        self.entry, frame.f_trace_lines = frame, False
        return self.until_return(term, target)

    def is_from_new_line(self, frame: FrameType) -> bool:
        if not frame.f_back or not is_from_test(frame):
            return False
        known = len(self.lines)
        self.lines.add((id(frame.f_code), frame.f_back.f_code.co_filename, frame.f_back.f_lineno))
        return len(self.lines) > known

    def until_return(self, term: Term | None, target: object) -> Callable[[FrameType, str, object], Any]:
        def on_return(frame: FrameType, event: str, result: object) -> Any:
            if event != "return":
                return on_return
            self.entry = None
            if type(result) is GeneratorType and result.gi_frame:
                self.begun.setdefault(result.gi_frame, self.ran)
            with suppress(Exception):
                if term and sum(1 for _ in term.walk()) < MAX_SIZE:
                    self.learn(term, target, None if frame.f_code.co_flags & RESUMES else result)
            return None

        return on_return

    def learn(self, term: Term, target: object, result: object) -> None:
        """Remember how a call has made or changed objects."""
        if target is not None and term.kind != "get" and (term.member not in SYNTAX or term.member == "__next__"):
            self.remember(target, Term("after", "", (term,)) if term.kind in MEMBERS else term)
        if isinstance(result, FunctionType):
            self.closures[result.__code__] = result, term
        if type(result) not in ATOMS + CONTAINERS and not isinstance(result, type) and id(result) not in self.objects:
            self.remember(result, term)
            calls = self.calls[self.test]
            if is_own(type(result).__module__):
                calls[:] = [c._replace(returned=name_of(type(result))) if c.term is term else c for c in calls]

    def remember(self, thing: object, term: Term) -> None:
        self.objects[id(thing)] = thing, term, dict(getattr(thing, "__dict__", {}))

    def origin(self, thing: object) -> Term | None:
        """Return how an object was made, with the attributes that the test has set since."""
        if id(thing) not in self.objects:
            return None
        _, term, before = self.objects.pop(id(thing))  # while it is away, an attribute cannot lead back to it
        for name, value in {} if self.entry else dict(getattr(thing, "__dict__", {})).items():
            new = term_of(value, self.origin) if is_public(name) and before.get(name, NO_DEFAULT) is not value else None
            if new:
                put = Term("put", f"{name_of(type(thing))}.{name}", (term, Term("argument", name, (new,))))
                term = Term("after", "", (put,))
        self.remember(thing, term)
        return term

    def callee(self, frame: FrameType) -> Callee | None:
        """A decorator's wrapper has one code for many functions. The function that it holds tells which this is."""
        code, values = frame.f_code, frame.f_locals
        wrapped = [values[name] for name in code.co_freevars if isinstance(values.get(name), FunctionType)]
        for inner, module in [(f.__code__, f.__module__) for f in wrapped] + [(code, frame.f_globals["__name__"])]:
            if inner not in self.callees:
                everything = list(callees_in(sys.modules[module], module + ":"))
                names = [c.name for c in everything if c.function.__code__ is inner]
                self.callees[inner] = [c for c in everything if c.name in names[:1]]
            for callee in self.callees[inner]:
                if callee.function.__code__ is code:
                    return callee
        return None

    def describe(self, frame: FrameType) -> tuple[Term, object]:
        """Return the call that has made a frame, and the object that it is on."""
        callee = self.callee(frame)
        if callee is None:
            function, maker = self.closures[frame.f_code]
            return Term("call", "", (maker, *self.arguments(frame, function, 0))), None
        name, caller = frame.f_code.co_name, frame.f_back
        if callee.kind == "call" and not is_public(name) and caller and name not in (*caller.f_code.co_names, *caller.f_globals):
            raise Unknown  # a library has called it, as pickle does
        if callee.kind == "call":
            return Term("call", callee.name, (Term("own", callee.name), *self.arguments(frame, callee.function, 0))), None
        first = frame.f_locals[frame.f_code.co_varnames[0]]
        target = first if frame.f_code.co_argcount else first[0]
        member, arguments = callee.name.rpartition(".")[2], self.arguments(frame, callee.function, 1)
        if callee.kind == "class":
            name = f"{named(target).name}.{member}"
            return Term("call", name, (Term("own", name), *arguments)), None
        if member == "__init__":
            return Term("call", name_of(type(target)), (named(type(target)), *arguments)), target
        name = f"{name_of(type(target))}.{member}"
        return Term(callee.kind, name, (self.known(target), *arguments), finisher_of(callee.function)), target

    def known(self, value: object) -> Term:
        term = term_of(value, self.origin)
        if term is None:
            raise Unknown
        return term

    def arguments(self, frame: FrameType, function: FunctionType, skip: int) -> list[Term]:
        """Leave out those that have their defaults. Give the other optional ones by keyword, where that can be."""
        names, star, stars, values = inspect.getargvalues(frame)
        positional = names[: frame.f_code.co_argcount]
        defaults = {**dict(zip(positional[::-1], (function.__defaults__ or ())[::-1])), **(function.__kwdefaults__ or {})}
        rest = values[star] if star else ()
        in_order = [name for at, name in enumerate(positional) if rest or name not in defaults or at < frame.f_code.co_posonlyargcount]
        given = [("argument", name, values[name]) for name in in_order] + [("argument", "*", value) for value in rest]
        given += [("keyword", n, values[n]) for n in names if n not in in_order and values[n] is not defaults.get(n, NO_DEFAULT)]
        given += [("keyword", name, value) for name, value in (values[stars] if stars else {}).items()]
        return [Term(kind, name, (self.known(value),)) for kind, name, value in given[skip:]]

    def choose(self, tests: list[str]) -> set[str]:
        """Give each job its tests, and return them all."""
        rows = defaultdict(list)
        for test in tests:
            rows[test.partition("[")[0]].append(test)
        sample = [test for own in rows.values() for test in own[:: len(own) // 4 + 1]]
        for job in REQUEST["jobs"]:
            own = [test for test in sample if test.partition("::")[0] in (job["test_files"] or [])]
            self.tests[job["id"]] = job["tests"] or own[:: len(own) // MAX_TESTS + 1]
        return {test for own in self.tests.values() for test in own}


recorder = Recorder()
plumbline_events.listeners.append(recorder.on_event)
sys.settrace(recorder.on_call)
