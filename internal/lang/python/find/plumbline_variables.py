"""Which variables of a function a proof can follow, and what their annotations say."""

from __future__ import annotations

import ast
from functools import lru_cache
from itertools import takewhile
from typing import Union

from plumbline_constants import bindings
from plumbline_nodes import FUNCTIONS, is_none, name_of
from plumbline_tree import File

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]

SORTS = {"int": "int", "float": "float", "str": "text", "bool": "bool", "list": "list", "List": "list"}
RUNS_LATER = (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.GeneratorExp)
SEES_VARIABLES = {"locals", "vars", "eval", "exec", "dir", "currentframe", "_getframe"}
TESTS_TYPE = {"isinstance", "type", "callable", "hasattr"}


def is_builtin(file: File, name: str) -> bool:
    """Report whether nothing in a file gives a name another meaning."""
    return not {name, "*"} & bound_names(file)


@lru_cache(maxsize=None)
def bound_names(file: File) -> set[str]:
    scopes = (node for node in file.parents if isinstance(node, (*FUNCTIONS, ast.Lambda, ast.ClassDef)))
    return {name for scope in (file.tree, *scopes) for name in bindings(scope)}


def is_plainly_set(file: File, function: Function, node: ast.AST) -> bool:
    """Report whether a node is a parameter, or is set by a statement that the translation looks into."""
    if not isinstance(node, ast.Name) or isinstance(node.ctx, ast.Del):
        return isinstance(node, ast.arg)
    around = list(takewhile(lambda outer: outer is not function, file.above(node)))
    if isinstance(around[0], ast.Tuple):
        del around[0]
    is_target = isinstance(around[0], (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For))
    return is_target and all(isinstance(outer, (ast.If, ast.For, ast.While)) for outer in around[1:])


def followed(file: File, function: Function) -> set[str]:
    """Return the variables that no call can read or change."""
    bound = bindings(function)
    names = {name for name, nodes in bound.items() if all(is_plainly_set(file, function, node) for node in nodes)}
    read = set()
    for node in ast.walk(function):
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            names -= set(node.names)
        elif isinstance(node, RUNS_LATER) and node is not function:
            names -= {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name) and not is_fixed(function, inner.id)}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.add(node.id)
        elif isinstance(node, ast.Call) and name_of(node).rpartition(".")[2] in SEES_VARIABLES:
            return set()
        names.discard(getattr(node, "rest", ""))  # of a mapping pattern
    return names & read  # one that is never read is there for some library that looks at the frame


def is_fixed(function: Function, name: str) -> bool:
    """Report whether a name is that of a parameter which is never set again."""
    return [type(node) for node in bindings(function).get(name, [])] == [ast.arg]


def sort_of(file: File, annotation: ast.AST | None) -> str:
    named = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    name = named.id if isinstance(named, ast.Name) else ""
    return SORTS.get(name, "") if name == "List" or is_builtin(file, name) else ""


def annotations_of(function: Function) -> dict[str, ast.AST | None]:
    """Return that of each parameter, or None if the function itself seems to expect something else."""
    args = function.args
    positional = [*args.posonlyargs, *args.args]
    found: dict[str, ast.AST | None] = {arg.arg: arg.annotation for arg in (*positional, *args.kwonlyargs)}
    defaults = [*zip(reversed(positional), reversed(args.defaults)), *zip(args.kwonlyargs, args.kw_defaults)]
    doubted = [arg.arg for arg, value in defaults if value and (is_none(value) or not isinstance(value, ast.Constant))]
    found.update({arg.arg: None for arg in (args.vararg, args.kwarg) if arg})
    for node in ast.walk(function):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Is, ast.IsNot)):
            doubted.append(name_of(node.left))
        elif isinstance(node, ast.Call) and name_of(node) in TESTS_TYPE and node.args:
            doubted.append(name_of(node.args[0]))
    return {name: None if name in doubted else annotation for name, annotation in found.items()}
