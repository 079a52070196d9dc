"""Common ways to write something, in which one edit makes no difference for ordinary values."""

from __future__ import annotations

import ast

from plumbline_nodes import FUNCTIONS, last_name, name_of, number_of
from plumbline_tree import File, Mutant


def is_idle(file: File, node: ast.AST, mutant: Mutant) -> bool:
    if mutant["operator"] == "boundary":
        return keeps_extreme(file, node)
    return mutant["operator"] == "constant" and bool(number_of(node)) and (splits_further(file, node) or is_order(file, node))


def splits_further(file: File, node: ast.AST) -> bool:
    """s.split("=", 1)[0]  =>  s.split("=", 2)[0]"""
    argument = file.parents[node] if isinstance(file.parents[node], ast.keyword) else node
    call = file.parents[argument]
    if not isinstance(call, ast.Call) or last_name(call) not in ("split", "rsplit") or name_of(call) == "re.split":
        return False
    item, most = file.parents[call], number_of(node) or 0
    is_limit = getattr(argument, "arg", "") == "maxsplit" or call.args[1:] == [node]
    if not is_limit or not isinstance(item, ast.Subscript) or item.value is not call:
        return False
    try:
        index = int(ast.literal_eval(getattr(item.slice, "value") if type(item.slice).__name__ == "Index" else item.slice))
    except (TypeError, ValueError):  # it is a slice or a variable
        return False
    return 0 <= (index if last_name(call) == "split" else -index - 1) < most


def keeps_extreme(file: File, node: ast.AST) -> bool:
    """if n > self.peak: self.peak = n  =>  if n >= self.peak: self.peak = n"""
    if not isinstance(node, ast.Compare) or len(node.ops) > 1:
        return False
    test: ast.AST = node
    while isinstance(file.parents[test], ast.BoolOp):
        test = file.parents[test]
    choice = file.parents[test]
    if any(isinstance(inner, ast.Call) and name_of(inner) not in ("len", "abs") for inner in ast.walk(test)):
        return False
    if isinstance(choice, ast.IfExp) and choice.test is test:
        pair = [choice.body, choice.orelse]
    elif isinstance(choice, ast.If) and not choice.orelse and len(choice.body) == 1 and isinstance(choice.body[0], ast.Assign):
        pair = [*choice.body[0].targets, choice.body[0].value]
    else:
        return False
    return sorted(map(file.text, pair)) == sorted(map(file.text, (node.left, *node.comparators)))


def is_order(file: File, node: ast.AST) -> bool:
    """Report whether a number is the result of a function that is given to a sort, where only its sign counts."""
    parent = file.parents[node]
    if isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub) or isinstance(parent, ast.IfExp) and parent.test is not node:
        return is_order(file, parent)
    if isinstance(parent, ast.Lambda):
        return last_name(file.parents[parent]) == "cmp_to_key"
    if not isinstance(parent, ast.Return) or b"cmp_to_key" not in file.source:
        return False
    name = next(outer.name for outer in file.above(node) if isinstance(outer, FUNCTIONS))
    sorts = (call for call in file.parents if isinstance(call, ast.Call) and last_name(call) == "cmp_to_key")
    return any(last_name(given) == name for call in sorts for given in call.args)
