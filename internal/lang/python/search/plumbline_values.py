"""Finds the term for a value."""

from __future__ import annotations

import ast
import builtins
import dis
import enum
import inspect
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, Callable

from plumbline_project import PRODUCT, ROOT, project_file
from plumbline_terms import STAND_IN, Term, Unknown, atom, call, finisher_of

ATOMS = (type(None), bool, int, float, str, bytes)
CONTAINERS = (list, tuple, set, dict)
MAX_PARTS, MAX_TEXT = 300, 5000
TEMP = os.environ.get("TMPDIR") or ROOT
# The arguments that make a value of the standard library anew, by its class.
MADE_FROM: dict[str, Callable[[Any], Iterable[object]]] = {
    "frozenset": lambda v: [set(v)],
    "bytearray": lambda v: [bytes(v)],
    "complex": lambda v: [v.real, v.imag],
    "range": lambda v: [v.start, v.stop, v.step][: 2 if v.step == 1 else 3],
    "slice": lambda v: [v.start, v.stop, v.step],
    "Decimal": lambda v: [str(v)],
    "Fraction": lambda v: [v.numerator, v.denominator],
    "UUID": lambda v: [str(v)],
    "PosixPath": lambda v: [str(v)],
    "PurePosixPath": lambda v: [str(v)],
    "date": lambda v: [v.year, v.month, v.day],
    "datetime": lambda v: [*v.timetuple()[:6], v.microsecond, v.tzinfo][: 8 if v.tzinfo else 7 if v.microsecond else 6],
    "time": lambda v: [v.hour, v.minute, v.second, v.microsecond, v.tzinfo][: 5 if v.tzinfo else 4],
    "timedelta": lambda v: [v.days, v.seconds, v.microseconds][: 3 if v.microseconds else 2],
    "timezone": lambda v: [v.utcoffset(None)],
    "deque": lambda v: [list(v), v.maxlen][: 1 if v.maxlen is None else 2],
    "Counter": lambda v: [dict(v)],
    "OrderedDict": lambda v: [dict(v)],
    "defaultdict": lambda v: [v.default_factory, dict(v)],
}
# The same for those that are not equal to their copies. They can be arguments, and not results.
ARGUMENTS_FROM: dict[str, Callable[[Any], Iterable[object]]] = {
    "object": lambda v: [],
    "StringIO": lambda v: [v.getvalue()],
    "BytesIO": lambda v: [v.getvalue()],
    "partial": lambda v: [v.func, *v.args] if not v.keywords else [Unknown()],
}
STANDARD = {"builtins", "decimal", "fractions", "uuid", "pathlib", "datetime", "collections", "_io", "functools"}
ITERATORS: set[type] = {type(iter(empty)) for empty in ([0], (0,), "a", "é", range(1))}


def is_own(module: object) -> bool:
    return bool(project_file(str(getattr(sys.modules.get(str(module)), "__dict__", {}).get("__file__"))))


def name_of(thing: object) -> str:
    return f"{getattr(thing, '__module__', None) or 'builtins'}:{getattr(thing, '__qualname__', '')}"


def look_up(name: str) -> Any:
    """Return the thing of a name, or None. Its module has to be imported."""
    module, _, inner = name.partition(":")
    return reduce(lambda holder, part: getattr(holder, part, None), inner.split("."), sys.modules.get(module))


def named(thing: object) -> Term:
    """Return the term for a class or a function that can be imported."""
    name = name_of(thing)
    for known in name.lstrip("_"), name:  # operator.add says that it is of _operator
        module = known.partition(":")[0]
        if module != "__main__" and look_up(known) is thing:
            return Term("own" if module == "builtins" or is_own(module) else "other", known)
    raise Unknown


@lru_cache(maxsize=None)
def parsed(file: str) -> tuple[list[bytes], list[ast.Lambda | ast.FunctionDef]]:
    text = Path(file).read_bytes()
    return text.splitlines(), [node for node in ast.walk(ast.parse(text)) if isinstance(node, (ast.Lambda, ast.FunctionDef))]


@lru_cache(maxsize=None)
def lambda_text(file: str, code: CodeType, parameters: str) -> str:
    """Return a function as a lambda, if it is one expression on one line that needs only builtins; or ""."""
    lines, nodes = parsed(file)
    for node in (node for node in nodes if node.lineno == code.co_firstlineno):
        last = node.body if isinstance(node, ast.Lambda) else node.body[-1]
        body = last.value if isinstance(last, ast.Return) else last
        if not isinstance(body, ast.expr) or body.lineno != body.end_lineno:
            continue
        text = f"lambda {parameters}".strip() + ": " + lines[body.lineno - 1][body.col_offset : body.end_col_offset].decode()
        made = next(inner for inner in compile(text, "", "eval").co_consts if isinstance(inner, CodeType))
        used = {name.id for name in ast.walk(body) if isinstance(name, ast.Name)}.difference(code.co_varnames)
        same = (made.co_code, made.co_names, made.co_consts[1:]) == (code.co_code, code.co_names, code.co_consts[1:])
        if same and all(hasattr(builtins, name) for name in used):
            return text
    return ""


def parameters_text(function: FunctionType) -> str:
    """Return them as a lambda has them."""
    declared = inspect.signature(function, follow_wrapped=False).parameters.values()
    if any(p.default is not p.empty and type(p.default) not in ATOMS for p in declared):
        raise Unknown
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in declared]))[1:-1]


def stand_in(function: FunctionType) -> Term:
    """Return a lambda in place of a test's function that has no text. It takes the same arguments, and returns the first."""
    code = function.__code__
    if not code.co_argcount or finisher_of(function) or vars(function) or any(step.opname == "RAISE_VARARGS" for step in dis.get_instructions(code)):
        raise Unknown  # it makes something, or does what no lambda can
    return Term("lambda", f"lambda {parameters_text(function)}: {code.co_varnames[0]}", (), STAND_IN)


def fields_of(value: object) -> list[str] | None:
    """Return the fields that make a dataclass, a named tuple, or a model of attrs, pydantic or Django."""
    kind: Any = type(value)
    if is_own(kind.__module__):
        if hasattr(kind, "__attrs_attrs__"):
            return [field.name for field in kind.__attrs_attrs__ if field.init]
        if hasattr(kind, "__pydantic_fields_set__") or hasattr(kind, "__fields_set__"):
            return list(vars(value))
        if hasattr(getattr(kind, "_meta", None), "concrete_fields"):  # without what a database or the clock has set
            own = [f for f in kind._meta.concrete_fields if not (f.primary_key or f.is_relation or callable(f.default) and f.has_default())]
            return [f.name for f in own if f.editable and f.name in vars(value)]
    fields = getattr(kind, "__dataclass_fields__", None)
    if fields is not None:
        return [name for name, field in fields.items() if field.init and "CLASSVAR" not in str(field._field_type)]
    return getattr(type(value), "_fields", None) if isinstance(value, tuple) else None


class Describer:
    """Finds the term of one value. With origin, which knows how some objects were made, that is an argument.

    Without, it is a result, and the term has to be equal to it.
    """

    def __init__(self, origin: Callable[[object], Term | None] | None = None) -> None:
        self.origin, self.left = origin, MAX_PARTS

    def term(self, value: Any) -> Term:
        kind = type(value)
        self.left -= 1
        if self.left < 0 or kind is int and value.bit_length() > MAX_TEXT:
            raise Unknown
        if kind in (str, bytes) and (len(value) > MAX_TEXT or kind is str and (ROOT in value or TEMP in value)):
            raise Unknown
        if kind in ATOMS:
            return atom(value)
        if kind is dict:
            return Term("dict", "", tuple(Term("pair", "", (self.term(k), self.term(v))) for k, v in value.items()))
        if kind in CONTAINERS:
            parts = [self.term(member) for member in value]
            return Term(kind.__name__, "", tuple(sorted(parts, key=repr) if kind is set else parts))
        if issubclass(kind, enum.Enum) and value.name in kind.__members__:
            owner = named(kind)
            return Term(owner.kind, f"{owner.name}.{value.name}", (), tuple(kind.__members__))
        if kind.__module__.partition(".")[0] in STANDARD:
            arguments = MADE_FROM.get(kind.__name__) or self.origin and ARGUMENTS_FROM.get(kind.__name__)
            if arguments:
                return call(named(kind), *map(self.term, arguments(value)))
        return self.argument(value, self.origin) if self.origin else named(value)

    def argument(self, value: Any, origin: Callable[[object], Term | None]) -> Term:
        kind = type(value)
        file = project_file(value.__code__.co_filename) if kind is FunctionType else ""
        made = origin(value)
        if made:
            return made
        if file and not value.__closure__:
            with suppress(Unknown):
                text = lambda_text(file, value.__code__, parameters_text(value))
                if text and (file not in PRODUCT or "<" in value.__qualname__):
                    return Term("lambda", text)
        if file and file not in PRODUCT and "<" in value.__qualname__:
            return stand_in(value)
        if kind in ITERATORS:
            _, (whole,), *done = value.__reduce__()
            return call(named(iter), self.term(whole[(done[0] or 0) if done else 0 :]))
        fields = fields_of(value)
        if fields is not None:
            keywords = (Term("keyword", name, (self.term(getattr(value, name)),)) for name in fields)
            return Term("call", name_of(kind), (named(kind), *keywords))
        if issubclass(kind, Exception) and kind is not Unknown:
            return call(named(kind), *map(self.term, value.args))
        module = sys.modules[kind.__module__] if is_own(kind.__module__) else None
        for name, thing in vars(module).items() if module else ():
            if thing is value and not name.startswith("_"):
                return Term("own", f"{kind.__module__}:{name}")
        if not callable(value) or "mock" in kind.__module__:  # a mock would remember that it was asked for its name
            raise Unknown
        return named(value)


def term_of(value: object, origin: Callable[[object], Term | None] | None = None) -> Term | None:
    try:
        return Describer(origin).term(value)
    except Exception:  # it is unknown, or the project's own code has objected to being looked at
        return None
