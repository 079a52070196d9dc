"""Questions about syntax nodes that need no file to answer."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LITERALS = (ast.List, ast.Tuple, ast.Set, ast.Dict)
BUILTIN_TYPES = "int|str|float|bool|bytes|list|dict|set|frozenset|tuple|type|object"
TYPE_NAME = re.compile(rf"^([A-Z]\w*[a-z]\w*|[A-Z]|{BUILTIN_TYPES})$")
CHANGING_METHODS = {
    "add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem", "popleft", "put",
    "register", "remove", "set", "setdefault", "update",
}


def name_of(node: ast.AST | None) -> str:
    """Return the dotted name of an expression, or of what it calls."""
    if isinstance(node, ast.Call):
        return name_of(node.func)
    if isinstance(node, ast.Attribute):
        return name_of(node.value) + "." + node.attr
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    return name_of(node).rpartition(".")[2]


def number_of(node: ast.AST) -> int | float | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)) and not isinstance(node.value, bool):
        return node.value
    return None


def contains(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(inner, kinds) for inner in ast.walk(node))


def is_text(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return is_text(node.left) or is_text(node.right)
    return isinstance(node, ast.JoinedStr) or isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes))


def is_none(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def is_not(node: ast.AST) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def is_type(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return all(is_type(side) or is_none(side) for side in (node.left, node.right))
    named = node.value if isinstance(node, ast.Subscript) else node
    return isinstance(named, (ast.Name, ast.Attribute)) and bool(TYPE_NAME.match(last_name(named)))


def targets_of(statement: ast.AST) -> list[ast.expr]:
    """Return what a statement assigns to, deletes, or loops with."""
    target = getattr(statement, "target", None)
    return [target] if target else getattr(statement, "targets", [])


def writes(node: ast.Attribute | ast.Subscript) -> bool:
    """Report whether an attribute or an item is set, or is a method that changes its owner."""
    return not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in CHANGING_METHODS


def only_calls(statements: Sequence[ast.stmt]) -> list[str]:
    """Return the names of what some statements call, if that is all that they do."""
    values = [statement.value if isinstance(statement, ast.Expr) else None for statement in statements]
    calls = [value.value if isinstance(value, ast.Await) else value for value in values]
    return [name_of(call) for call in calls] if all(isinstance(call, ast.Call) for call in calls) else []
