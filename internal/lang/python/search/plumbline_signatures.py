"""Reads from the loaded code which calls it offers, and what their annotations and defaults suggest as arguments."""

from __future__ import annotations

import ast
import enum
import inspect
import sys
from contextlib import suppress
from typing import Any, NamedTuple

from plumbline_terms import Term, Unknown, atom, call, finisher_of, is_public
from plumbline_usage import Usage
from plumbline_values import is_own, look_up, name_of, named, term_of

SAMPLES: dict[str, list[object]] = {
    "int": [2, 0], "float": [1.5, 0.0], "str": ["ab", "Ab c"], "bytes": [b"ab"], "bool": [True, False], "None": [None],
}
MADE_FROM: dict[str, list[object]] = {"Decimal": ["1.5"], "Fraction": [1, 2], "date": [2020, 1, 31], "datetime": [2020, 1, 31, 12], "timedelta": [1]}
CONTAINERS = {"set": "set", "abstractset": "set", "tuple": "tuple"}
CONTAINERS.update(dict.fromkeys("list sequence iterable collection mutablesequence".split(), "list"))
CONTAINERS.update(dict.fromkeys("dict mapping mutablemapping".split(), "dict"))


class Parameter(NamedTuple):
    name: str
    kind: str  # of its term: argument or keyword
    optional: bool
    samples: list[Term]
    guesses: list[Term]  # for when no value but None is known


def samples_for(node: ast.AST, module: str, depth: int) -> list[Term]:
    """Return some values of a type. It is read as text, since a name in it may exist only for a type checker."""
    if isinstance(node, ast.Constant):
        return samples_in(node.value, module, depth) if isinstance(node.value, str) else [atom(None)] * (node.value is None)
    if isinstance(node, ast.BinOp):
        return samples_for(node.left, module, depth) + samples_for(node.right, module, depth)
    head = node.value if isinstance(node, ast.Subscript) else node
    name = getattr(head, "id", "") or getattr(head, "attr", "")
    inner = getattr(node, "slice", ast.Tuple([], ast.Load()))
    inner = getattr(inner, "value") if type(inner).__name__ == "Index" else inner  # as in Python 3.8
    members = inner.elts if isinstance(inner, ast.Tuple) else [inner]
    if name == "Literal":
        return [atom(member.value) for member in members if isinstance(member, ast.Constant)]
    parts = [samples_for(member, module, depth) for member in members if getattr(member, "value", 0) is not ...]
    if name in ("Optional", "Union", "Annotated"):
        return [term for part in parts[: 1 if name == "Annotated" else None] for term in part] + [atom(None)] * (name == "Optional")
    kind = CONTAINERS.get(name.lower())
    if kind and (not parts or not all(parts)):
        return [Term(kind)]
    if kind == "dict":
        return [Term(kind, "", (Term("pair", "", (parts[0][0], parts[-1][0])),))]
    if kind:
        return [Term(kind, "", tuple(part[0] for part in parts) if len(parts) > 1 else tuple(parts[0][:2]))]
    if name in SAMPLES:
        return [atom(value) for value in SAMPLES[name]]
    found = look_up(f"{module}:{dotted(head)}") or look_up(f"{dotted(head).rpartition('.')[0]}:{name}")
    return instances_of(found, module, depth - 1) if found is not None and depth > 0 else []


def dotted(node: ast.AST) -> str:
    return f"{dotted(node.value)}.{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def samples_in(annotation: object, module: str, depth: int) -> list[Term]:
    if isinstance(annotation, type) and annotation.__module__ != "builtins":
        return instances_of(annotation, module, depth - 1) if depth > 0 else []
    with suppress(SyntaxError):
        text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
        return samples_for(ast.parse(text.replace("NoneType", "None"), mode="eval").body, module, depth)
    return []


def instances_of(kind: Any, module: str, depth: int) -> list[Term]:
    if not isinstance(kind, type):  # it may be an alias
        return samples_in(kind, module, depth) if type(kind).__module__ in ("typing", "types") else []
    if issubclass(kind, enum.Enum):
        return [term for term in map(term_of, list(kind)[:2]) if term]
    made = []
    with suppress(Unknown):
        if not is_own(kind.__module__):
            return [call(named(kind), *map(atom, MADE_FROM[kind.__name__]))] if kind.__name__ in MADE_FROM else []
        for own in [kind, *(inner for inner in type.__subclasses__(kind) if inner.__module__ == kind.__module__)][:12]:
            needed = [p for p in parameters_of(name_of(own), depth) if not p.optional]
            if all(p.samples for p in needed):
                made.append(Term("call", name_of(own), (named(own), *(Term(p.kind, p.name, (p.samples[0],)) for p in needed))))
    return made


def kind_of(name: str) -> str:
    """Return the kind of term that uses a function: call, method or get. It is "" if there is no such function."""
    owner, _, member = name.rpartition(".")
    if ":" not in owner:
        return "call" if callable(look_up(name)) else ""
    found = inspect.getattr_static(look_up(owner), member, None)
    kinds = {"classmethod": "call", "staticmethod": "call", "property": "get", "cached_property": "get"}
    return kinds.get(type(found).__name__, "call" if isinstance(found, type) else "method" if callable(found) else "")


def parameters_of(name: str, depth: int = 2) -> list[Parameter]:
    try:
        function = look_up(name)
        declared = list(inspect.signature(function).parameters.values())[kind_of(name) == "method" :]
    except (TypeError, ValueError):  # it is no function, or a builtin that does not tell
        return []
    module, parameters = str(getattr(function, "__module__", "")), []
    usage = Usage(function if is_own(module) else None)
    for p in declared:
        samples = samples_in(p.annotation, module, depth) if p.annotation is not p.empty and module in sys.modules else []
        samples = samples if any(sample != atom(None) for sample in samples) else usage.functions_for(p.name) + samples
        optional = p.default is not p.empty
        default = term_of(p.default) if optional and p.default is not None else None
        if p.kind is p.VAR_POSITIONAL:
            parameters.append(Parameter("*", "argument", True, samples, usage.guesses(p.name.rstrip("s"))))
        elif p.kind is p.VAR_KEYWORD:
            parameters += [Parameter(option, "keyword", True, own or samples, usage.guesses(option)) for option, own in usage.options(p.name).items()]
        else:
            kind = "keyword" if optional or p.kind is p.KEYWORD_ONLY else "argument"
            parameters.append(Parameter(p.name, kind, optional, samples + ([default] if default else []), usage.guesses(p.name)))
    return parameters


def methods_of(name: str) -> list[Term]:
    """Return the public ones of a class, with no parts yet."""
    bases = [base for base in getattr(look_up(name), "__mro__", ()) if is_own(base.__module__)]
    members = dict.fromkeys(member for base in bases for member in vars(base) if is_public(member) and member != "__init__")
    names = [f"{name}.{member}" for member in members]
    return [Term("method", method, (), finisher_of(look_up(method))) for method in names if kind_of(method) == "method"]
