"""An input of the search is a term: a tree that says how to make a call. What is run is the term's source text."""

from __future__ import annotations

import builtins
import inspect
import keyword
import math
import re
from collections.abc import Iterator
from typing import NamedTuple


class Term(NamedTuple):
    """The kinds are:

    atom                    None, a bool, a number, a string or bytes, in value
    list, tuple, set, dict  with their members as parts; those of a dict are of the kind pair
    own, other              something with a name, as in "module:Class.member": the project's or a builtin, or another
    lambda                  its text is the name; its value is STAND_IN if a test has given another function
    listener                a function that adds its argument to a list
    call                    of the first part; the others are its arguments
    method, get, put        a call, a read or a write of the first part's attribute
    argument, keyword       the name is the parameter's, or "*"
    after                   the object of its one part, a method or a put, once that has been done

    The name of a call, a method, a get or a put is that of the function, as in "module:Class.method".
    The value of a method is what finisher_of gives, and that of an enum's member has the names of all the members.
    """

    kind: str
    name: str = ""
    parts: tuple[Term, ...] = ()
    value: object = None

    def having(self, *parts: Term) -> Term:
        return Term(self.kind, self.name, parts, self.value)

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def owner(self) -> str:
        """The class of a method."""
        return self.name.rpartition(".")[0]

    @property
    def member(self) -> str:
        return re.split("[.:]", self.name)[-1]


class Program(NamedTuple):
    """A term as source text."""

    statements: tuple[str, ...]
    expression: str
    names: dict[str, Term]  # those that it takes for imported
    variables: tuple[str, ...]

    @property
    def text(self) -> str:
        return "; ".join((*self.statements, self.expression))

    @property
    def imports(self) -> dict[str, str]:
        """Where its names come from: "module:Thing", or a module."""
        helpers = {name: name for name in ("asyncio", "inspect", "itertools", "pickle") if re.search(rf"\b{name}\.\w+\(", self.text)}
        return {**helpers, **{local: term.name if term.kind == "own" else term.name.partition(":")[0] for local, term in self.names.items()}}


class Unknown(Exception):
    """There is no source text for a value."""


SEQUENCES = ("list", "tuple", "set")
MEMBERS = ("method", "get", "put")
EQUALITY = ("__eq__", "__ne__")  # these take any type
LISTENER, STAND_IN = Term("listener"), ()
CALLABLE = "callable"  # in place of the class of a result that is a function
OPERATORS = dict(
    zip(
        "eq ne lt le gt ge add sub mul truediv floordiv mod pow and or xor lshift rshift matmul".split(),
        "== != < <= > >= + - * / // % ** & | ^ << >> @".split(),
    )
)
# How a test calls a special method.
SYNTAX = {f"__{name}__": "({0} %s {1})" % sign for name, sign in OPERATORS.items()}
SYNTAX.update({f"__r{name}__": "({1} %s {0})" % sign for name, sign in list(OPERATORS.items())[6:]})
SYNTAX.update({f"__{name}__": name + "({0})" for name in "len str repr bool int float abs iter next bytes reversed".split()})
SYNTAX.update(__getitem__="{0}[{1}]", __contains__="({1} in {0})", __neg__="(-{0})", __invert__="(~{0})")
SYNTAX.update(dict.fromkeys(("__reduce__", "__getstate__"), "pickle.loads(pickle.dumps({0}))"))
STATEMENTS = {"__setitem__": "{0}[{1}] = {2}", "__delitem__": "del {0}[{1}]"}


def is_public(name: str) -> bool:
    return not name.startswith("_") or name in SYNTAX or name in STATEMENTS or name in ("__call__", "__init__")


def is_function(term: Term) -> bool:
    """Report whether an argument is one, or else a class or another thing that is given by its name."""
    return term.kind in ("lambda", "listener") or term.kind in ("own", "other") and not term.value


def atom(value: object) -> Term:
    return Term("atom", "", (), value)


def call(callee: Term, *arguments: Term) -> Term:
    return Term("call", callee.name, (callee, *(Term("argument", "", (argument,)) for argument in arguments)))


def finisher_of(function: object) -> tuple[str] | None:
    """Return what makes a call of a generator function or a coroutine function run."""
    return ("list",) if inspect.isgeneratorfunction(function) else ("asyncio.run",) if inspect.iscoroutinefunction(function) else None


def literal(value: object) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    text = repr(value)
    if isinstance(value, (str, bytes)) and text.endswith("'") and '"' not in text:
        return text.replace("'", '"')
    return text


class Writer:
    """Writes one term. An object that is changed step by step gets a variable."""

    def __init__(self, term: Term) -> None:
        self.statements: list[str] = []
        self.variables: list[str] = []
        self.names: dict[str, Term] = {}
        for named in term.walk():
            if named.kind in ("own", "other"):
                module, _, inner = named.name.partition(":")
                local = (inner if named.kind == "own" else module).partition(".")[0]
                first = Term(named.kind, f"{module}:{local}")
                if self.names.setdefault(local, first) != first and named.kind == "own":
                    raise Unknown  # two things have one name

    def variable(self, term: Term, wish: str) -> str:
        text = self.write(term)
        if text in self.variables or term.kind == "own":
            return text
        wish = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", re.split("[.:]", wish)[-1]).lower().strip("_*") or "value"
        name, number = wish, 1
        while name in self.names or name in self.variables or hasattr(builtins, name) or keyword.iskeyword(name):
            number += 1
            name = f"{wish}{number}"
        self.statements.append(f"{name} = {text}")
        self.variables.append(name)
        return name

    def write(self, term: Term, keep: bool = False) -> str:
        """With keep, a call's object and those of its arguments that can change get variables too."""
        kind = term.kind
        if kind == "atom":
            return literal(term.value)
        if kind in ("own", "other"):
            return term.name.partition(":")[2] if kind == "own" else term.name.replace(":", ".")
        if kind == "lambda":
            return term.name
        if kind == "listener":
            return self.variable(Term("list"), "calls") + ".append"
        if kind in ("argument", "keyword"):
            inner = term.parts[0]
            changes = keep and inner.kind not in ("atom", "tuple", "own", "other", "lambda", "listener")
            text = self.variable(inner, term.name) if changes else self.write(inner)
            return f"{term.name}={text}" if kind == "keyword" else text
        if kind == "after":
            step = term.parts[0]
            target = self.variable(step.parts[0], step.owner)
            text = self.applied(step, target, False)
            self.statements.append(f"{step.value[0]}({text})" if isinstance(step.value, tuple) else text)
            return target
        if kind == "put" or kind == "method" and term.member in STATEMENTS:
            return self.write(Term("after", "", (term,)))
        if kind == "call" or kind in MEMBERS:
            first = term.parts[0]
            return self.applied(term, self.variable(first, term.owner) if keep and kind != "call" else self.write(first), keep)
        parts = [self.write(part) for part in term.parts]
        joined = (": " if kind == "pair" else ", ").join(parts)
        if kind == "tuple":
            return f"({joined},)" if len(parts) == 1 else f"({joined})"
        if kind == "set" and not parts:
            return "set()"
        return joined if kind == "pair" else f"[{joined}]" if kind == "list" else f"{{{joined}}}"

    def applied(self, term: Term, target: str, keep: bool) -> str:
        arguments, member = [self.write(part, keep) for part in term.parts[1:]], term.member
        if term.kind == "call" or member == "__call__":
            return f"{target}({', '.join(arguments)})"
        if term.kind != "method":
            return " = ".join((f"{target}.{member}", *arguments))
        form = SYNTAX.get(member) or STATEMENTS.get(member)
        if form and form.count("{") == 1 + len(arguments):
            return form.format(target, *arguments)
        return f"{target}.{member}({', '.join(arguments)})"


def program_of(term: Term, keep: bool = False) -> Program:
    writer = Writer(term)
    expression = writer.write(term, keep)
    return Program(tuple(writer.statements), expression, writer.names, tuple(writer.variables))
