"""What a name stands for, where the project sets it once to a number or a text."""

from __future__ import annotations

import ast
import operator
import os
from functools import lru_cache
from typing import Callable, Union

from plumbline_nodes import FUNCTIONS, last_name, name_of
from plumbline_tree import File

Value = Union[int, float, str, None]
# What a name can be followed to: a value, a module, or a class with its file.
Meaning = Union[Value, File, "tuple[File, ast.ClassDef]"]

MOST_STEPS = 12  # from name to name; imports can go round in a circle
FOLDS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Pow: operator.pow, ast.LShift: operator.lshift,
}


def value_of(file: File, node: ast.AST) -> Value:
    """Return the value of a literal, of a constant's name, or of arithmetic on those."""
    meaning = follow(file, node, MOST_STEPS)
    return meaning if isinstance(meaning, (int, float, str)) and not isinstance(meaning, bool) else None


def follow(file: File, node: ast.AST, steps: int) -> Meaning:
    if steps <= 0:
        return None
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, (int, float, str)) else None
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = follow(file, node.operand, steps - 1)
        return -value if isinstance(value, (int, float)) else None
    if isinstance(node, ast.BinOp):
        return fold(node.op, follow(file, node.left, steps - 1), follow(file, node.right, steps - 1))
    if isinstance(node, ast.Attribute) and node.attr not in changed(file):
        if name_of(node) in bindings(file.tree):  # as after: import shop.limits
            return bound(file, file.tree, name_of(node), steps - 1)
        owner = follow(file, node.value, steps - 1)
        if isinstance(owner, File):
            return bound(owner, owner.tree, node.attr, steps - 1)
        if isinstance(owner, tuple):
            return bound(owner[0], owner[1], node.attr, steps - 1)
    if not isinstance(node, ast.Name):
        return None
    around = [outer for outer in file.above(node) if isinstance(outer, (*FUNCTIONS, ast.Lambda, ast.ClassDef))]
    classes = [outer for outer in around if isinstance(outer, ast.ClassDef)]
    if node.id in ("self", "cls") and classes:
        return as_class(file, classes[0])
    # A method does not see the names of its class.
    scopes = [*around[:1], *(outer for outer in around[1:] if not isinstance(outer, ast.ClassDef)), file.tree]
    scope = next((scope for scope in scopes if node.id in bindings(scope)), file.tree)
    return bound(file, scope, node.id, steps - 1)


def fold(op: ast.operator, left: Meaning, right: Meaning) -> Value:
    if not isinstance(left, (int, float)) or not isinstance(right, (int, float)) or type(op) not in FOLDS:
        return None
    try:
        return None if isinstance(op, (ast.Pow, ast.LShift)) and right > 64 else FOLDS[type(op)](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return None


def as_class(file: File, node: ast.ClassDef) -> Meaning:
    """The members of an enumeration are not the values that they are written with."""
    return None if any(last_name(base).endswith(("Enum", "Flag")) for base in node.bases) else (file, node)


@lru_cache(maxsize=None)
def changed(file: File) -> set[str]:
    """Return the names that a file sets from outside their scope."""
    names: set[str] = set()
    for node in ast.walk(file.tree):
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            names.update(node.names)
        elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            names.add(node.attr)
    return names


@lru_cache(maxsize=None)
def bindings(scope: ast.AST) -> dict[str, list[ast.AST]]:
    """Return, for each name of a module, class or function, the nodes that set it."""
    found: dict[str, list[ast.AST]] = {}
    left = list(ast.iter_child_nodes(scope))
    while left:
        node = left.pop()
        if isinstance(node, ast.Name):
            name = None if isinstance(node.ctx, ast.Load) else node.id
        elif isinstance(node, ast.alias):
            name = node.asname or node.name
        else:
            name = node.arg if isinstance(node, ast.arg) else getattr(node, "name", None)
        if name:
            found.setdefault(name, []).append(node)
        if not isinstance(node, (*FUNCTIONS, ast.Lambda, ast.ClassDef)):
            left.extend(ast.iter_child_nodes(node))
    return found


def bound(file: File, scope: ast.AST, name: str, steps: int) -> Meaning:
    nodes = bindings(scope).get(name, [])
    if len(nodes) != 1 or name in changed(file):
        return None
    node, statement = nodes[0], file.parents[nodes[0]]
    if isinstance(node, ast.ClassDef):
        return as_class(file, node)
    if isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value:
        return follow(file, statement.value, steps)
    if isinstance(node, ast.alias) and isinstance(statement, ast.ImportFrom):
        package = statement.module.split(".") if statement.module else []
        inner, source = module(file, [*package, node.name], statement.level), module(file, package, statement.level)
        return inner or (bound(source, source.tree, node.name, steps - 1) if source and steps > 0 else None)
    return module(file, node.name.split("."), 0) if isinstance(node, ast.alias) else None


def module(file: File, parts: list[str], level: int) -> File | None:
    """Return a module of the project. An absolute name is looked for from each folder above the file."""
    folders = [os.path.dirname(file.path)]
    while not os.path.exists(os.path.join(folders[-1], ".git")) and os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    for folder in folders[level - 1 : level] if level else folders:
        base = os.path.join(folder, *parts)
        for path in os.path.join(base, "__init__.py"), base + ".py":
            if os.path.isfile(path):
                return read(path)
    return None


@lru_cache(maxsize=None)
def read(path: str) -> File | None:
    try:
        with open(path, "rb") as source:
            return File(path, source.read())
    except (OSError, SyntaxError, ValueError):
        return None
