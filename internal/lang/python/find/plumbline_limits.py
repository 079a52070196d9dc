"""The constant operator on a limit: a number that something is compared with by <, <=, > or >=.

A limit has two edges. The boundary operator tries one, since among whole numbers "x <= 12" is "x < 13".
So the number moves the other way.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterator
from typing import Callable

from plumbline_constants import value_of
from plumbline_nodes import name_of, number_of
from plumbline_tree import File, Mutant

Holds = Callable[[float, float], bool]

# For "x < limit" and its like: the comparison, and the way that the limit moves.
ORDERS: dict[type, tuple[Holds, int]] = {
    ast.Lt: (operator.lt, -1), ast.GtE: (operator.ge, -1), ast.Gt: (operator.gt, 1), ast.LtE: (operator.le, 1),
}
MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
LOWEST = {"count": 0, "find": -1, "rfind": -1, "index": 0}


def signed(file: File, node: ast.AST) -> tuple[ast.AST, int]:
    """Return an operand together with its sign, and that sign."""
    parent = file.parents[node]
    if isinstance(parent, ast.UnaryOp) and isinstance(parent.op, (ast.USub, ast.UAdd)):
        return parent, -1 if isinstance(parent.op, ast.USub) else 1
    return node, 1


def limited(file: File, operand: ast.AST) -> list[tuple[ast.AST, Holds, int]]:
    """Return what an operand is the limit of, each with its entry in ORDERS. In a chain there can be two."""
    whole = file.parents[operand]
    if not isinstance(whole, ast.Compare):
        return []
    found: list[tuple[ast.AST, Holds, int]] = []
    for left, op, right in zip([whole.left, *whole.comparators], whole.ops, whole.comparators):
        if type(op) in ORDERS and right is operand:
            found.append((left, *ORDERS[type(op)]))
        elif type(op) in ORDERS and left is operand:
            found.append((right, *ORDERS[MIRRORED[type(op)]]))
    return found


def is_whole_limit(file: File, node: ast.AST) -> bool:
    """Report whether a literal is a limit that needs no mutant but that of limit() and the boundary operator's."""
    return isinstance(number_of(node), int) and bool(limited(file, signed(file, node)[0]))


def is_futile(file: File, whole: ast.AST, subject: ast.AST, holds: Holds, before: float, after: float) -> bool:
    """Report whether a new limit of a length or an index changes nothing, or does what the condition operator does.

    len(x) < 0  =>  len(x) < -1;  if len(x) < 1:  =>  if len(x) < 0:
    """
    if not isinstance(subject, ast.Call):
        return False
    lowest = 0 if name_of(subject) in ("len", "abs") else LOWEST.get(getattr(subject.func, "attr", ""))
    if lowest is None:
        return False
    values = [x for x in (lowest, before, after, max(before, after) + 1) if x >= lowest]
    outcomes, parent = {holds(x, after) for x in values}, file.parents[whole]
    forced = isinstance(parent, (ast.If, ast.IfExp)) and parent.test is whole or (
        isinstance(parent, ast.BoolOp) and isinstance(parent.op, ast.And) in outcomes
    )
    return all(holds(x, after) == holds(x, before) for x in values) or len(outcomes) == 1 and forced


def limit(file: File, node: ast.AST) -> Iterator[Mutant]:
    """x < 12  =>  x < 11;  x > 12  =>  x > 13;  x < MOST  =>  x < MOST - 1"""
    if not isinstance(node, (ast.Constant, ast.Name, ast.Attribute)):
        return
    operand, sign = signed(file, node)
    whole, subjects = file.parents[operand], limited(file, operand)
    number = value_of(file, node) if subjects else None
    if not isinstance(whole, ast.Compare) or not isinstance(number, (int, float)) or not abs(number) < 2**53:
        return
    for subject, holds, step in subjects:
        changed = round(number + sign * step, 12)
        if isinstance(node, ast.Constant) and isinstance(number, float) and sign == step:
            continue  # that is the step which any number gets
        if is_futile(file, whole, subject, holds, sign * number, sign * changed):
            continue
        text = repr(changed)
        if not isinstance(node, ast.Constant):
            text = f"{file.text(node)} {'+' if sign == step else '-'} 1"
            text = text if operand is node else f"({text})"
        side = "left" if operand is whole.left else "right"
        if len(whole.ops) > 1:
            probe = file.around(whole)
        elif isinstance(node, ast.Constant):
            probe = file.between_operands(whole, whole.left, side, sign * changed)
        else:  # a test may give the name another value
            probe = file.between_operands(whole, whole.left, "move-" + side, step)
        case = f"{file.text(subject)} == {file.swapped(operand, file.span(node), text)}"
        yield file.mutant("constant", node, text, probe, input=case)
