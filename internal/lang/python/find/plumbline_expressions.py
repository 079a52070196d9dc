"""The operators on expressions."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Callable

from plumbline_constants import value_of
from plumbline_limits import is_whole_limit, limit
from plumbline_statements import always
from plumbline_tree import LITERALS, File, Mutant, Operator, holds, is_text, name_of, number_of, only_calls

BOUNDARY = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
NEGATE = {
    ast.Eq: "!=", ast.NotEq: "==", ast.Lt: ">=", ast.LtE: ">", ast.Gt: "<=", ast.GtE: "<",
    ast.Is: "is not", ast.IsNot: "is", ast.In: "not in", ast.NotIn: "in",
}
ARITHMETIC = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*", ast.FloorDiv: "*", ast.Mod: "*"}
BITWISE = {ast.BitAnd: "|", ast.BitOr: "&", ast.LShift: ">>", ast.RShift: "<<"}
NAME_LIKE = re.compile(r"^[A-Za-z][\w./:-]+$")


def compare(file: File, node: ast.AST) -> Iterator[Mutant]:
    """a < b  =>  a <= b;  a >= b"""
    if not isinstance(node, ast.Compare):
        return
    for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators):
        for name, table in ("boundary", BOUNDARY.items()), ("negate", NEGATE.items()):
            for other in (text for kind, text in table if isinstance(operator, kind)):
                if name == "boundary" and name_of(left) == "len" and number_of(right) == 0 and isinstance(operator, (ast.Lt, ast.GtE)):
                    continue
                probe = file.around(node) if len(node.ops) > 1 else file.between_operands(node, left, "always" if name == "negate" else "operator", other)
                case = f"{file.text(left)} == {file.text(right)}" if name == "boundary" else ""
                yield file.mutant(name, node, file.swapped(node, file.operator_after(left), other), probe, input=case)


def negation(file: File, node: ast.AST) -> Iterator[Mutant]:
    """not x  =>  x"""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield file.mutant("negate", node, file.text(node)[3:].lstrip(" \t"), file.around(node, "always"))


def binary(file: File, node: ast.AST) -> Iterator[Mutant]:
    """a + b  =>  a - b;  a & b  =>  a | b"""
    if not isinstance(node, ast.BinOp) or is_text(node) or any(isinstance(side, (ast.List, ast.Tuple)) for side in (node.left, node.right)):
        return
    neutral = 1 if isinstance(node.op, (ast.Mult, ast.Div)) else 0 if isinstance(node.op, (ast.Add, ast.Sub, ast.LShift, ast.RShift)) else None
    if neutral is not None and number_of(node.right) == neutral:
        return
    for name, table in ("arithmetic", ARITHMETIC.items()), ("bitwise", BITWISE.items()):
        for other in (text for kind, text in table if isinstance(node.op, kind)):
            (start, end), gap = file.span(node), file.operator_after(node.left)
            text = file.swapped(node, gap, other)
            if other in "&|" and any(isinstance(near, ast.BinOp) for near in (node.left, node.right, file.parents[node])):  # they bind differently
                text = f"(({file.between(start, gap[0])}) {other} ({file.between(gap[1], end)}))"
            yield file.mutant(name, node, text, file.between_operands(node, node.left, "operator", other))


def logical(file: File, node: ast.AST) -> Iterator[Mutant]:
    """a and b  =>  a or b"""
    if isinstance(node, ast.BoolOp):
        for left in node.values[:-1]:
            text = file.swapped(node, file.operator_after(left), "or" if isinstance(node.op, ast.And) else "and")
            yield file.mutant("logical", node, text, file.around(node))


def constant(file: File, node: ast.AST) -> Iterator[Mutant]:
    """3  =>  4;  True  =>  False;  kind == "a"  =>  kind == "a-mutated" """
    if not isinstance(node, ast.Constant) or is_whole_limit(file, node):
        return
    parent, number = file.parents[node], number_of(node)
    sides = [parent.left, *parent.comparators] if isinstance(parent, ast.Compare) and len(parent.ops) == 1 else []
    changed: object
    if isinstance(node.value, bool) and not isinstance(parent, ast.While):
        changed = not node.value
    elif number is not None and abs(number) < 2**53 and not isinstance(parent, (ast.While, ast.Attribute)):
        changed = number + 1
    elif isinstance(node.value, str) and sides and node.value.isprintable():
        changed = node.value + "-mutated"
    else:
        return
    if not sides or isinstance(changed, bool):
        yield file.mutant("constant", node, repr(changed), file.around(node, "always"))
        return
    other, operator = sides[sides[0] is node], getattr(parent, "ops")[0]
    # "x < 3" and "x < 4" differ at 3, and "x <= 3" and "x <= 4" at 4.
    at_changed = isinstance(operator, (ast.LtE, ast.Gt) if sides[1] is node else (ast.GtE, ast.Lt))
    case = "" if isinstance(operator, (ast.In, ast.NotIn)) else f"{file.text(other)} == {repr(changed) if at_changed else file.text(node)}"
    yield file.mutant("constant", node, repr(changed), file.between_operands(parent, sides[0], "left" if sides[0] is node else "right", changed), input=case)


def case_label(file: File, node: ast.AST) -> Iterator[Mutant]:
    """case 3:  =>  case 4:;  case "a":  =>  case "a-mutated": """
    if type(node).__name__ != "match_case":  # which Python has from 3.10 on
        return
    pattern = getattr(node, "pattern")
    start, end = file.span(pattern)
    probe = always(file, file.statement(node))
    context = file.source.rindex(b"case", 0, start), end
    values = [inner for inner in ast.walk(pattern) if type(inner).__name__ == "MatchValue"]
    for label in (inner for value in values for inner in ast.walk(value) if isinstance(inner, ast.Constant)):
        number = number_of(label)
        if number is not None and abs(number) < 2**53:
            yield file.mutant("constant", label, repr(number + 1), probe, context=context)
        elif isinstance(label.value, str) and label.value.isprintable():
            yield file.mutant("constant", label, repr(label.value + "-mutated"), probe, context=context)


def decides(file: File, node: ast.AST) -> bool:
    """Report whether only the truth of an expression counts."""
    parent = file.parents[node]
    if isinstance(parent, ast.BoolOp):
        return decides(file, parent)
    if isinstance(parent, ast.UnaryOp):
        return isinstance(parent.op, ast.Not)
    return getattr(parent, "test", None) is node or isinstance(parent, ast.comprehension) and node in parent.ifs


def gives_truth(node: ast.AST, quantifier: Callable[[Iterable[bool]], bool]) -> bool:
    """Report whether any, or all, of the operands of an "and" or an "or" are plainly true or false."""
    if isinstance(node, ast.BoolOp):
        return quantifier(gives_truth(operand, quantifier) for operand in node.values)
    if isinstance(node, ast.Call):
        return name_of(node) in ("isinstance", "issubclass", "callable", "hasattr", "bool", "any", "all")
    return isinstance(node, ast.Compare) or isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def is_default(file: File, node: ast.BoolOp) -> bool:
    """Report whether an "or" gives a value to fall back on, or an "and" guards one, as in: name or "nobody"."""
    parent = file.parents[node]
    if isinstance(parent, ast.BoolOp):
        return is_default(file, parent)
    literals = (ast.Constant, ast.JoinedStr, *LITERALS)
    return not gives_truth(node, any) and isinstance(node.values[-1], literals)


def opposite(file: File, node: ast.AST) -> str:
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        return file.swapped(node, file.operator_after(node.left), next(text for kind, text in NEGATE.items() if isinstance(node.ops[0], kind)))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return file.text(node.operand)
    return f"not ({file.text(node)})" if isinstance(node, (ast.BoolOp, ast.IfExp)) else "not " + file.text(node)


def condition(file: File, node: ast.AST) -> Iterator[Mutant]:
    """if a and b:  =>  if False:;  if True:;  if a:;  if b:"""
    parent = file.parents[node]
    if not isinstance(node, ast.expr) or isinstance(node, ast.Constant):
        return
    part = isinstance(parent, ast.BoolOp) and not is_default(file, parent)
    if not part and not decides(file, node) or holds(node, ast.NamedExpr, ast.Yield):
        return
    if isinstance(parent, (ast.If, ast.IfExp, ast.comprehension)):
        guarded = only_calls(parent.body + parent.orelse) if isinstance(parent, ast.If) else []
        more = {"only": guarded, "guards": parent.body[-1].end_lineno if isinstance(parent, ast.If) and isinstance(parent.body[-1], ast.Raise) else 0}
        yield file.mutant("condition", node, "False", file.around(node, "truthy", skips=True), None, input=file.text(node), **more)
        yield file.mutant("condition", node, "True", file.around(node, "falsy", skips=True), input=opposite(file, node), only=guarded)
    elif isinstance(parent, ast.BoolOp):
        (start, end), at, conjunction = file.span(parent), parent.values.index(node), isinstance(parent.op, ast.And)
        gaps = [file.operator_after(left) for left in parent.values[:-1]]
        if at == 0:
            text = file.between(gaps[0][1], end).lstrip(" \t")
        else:
            text = (file.between(start, gaps[at - 1][0]) + (file.between(gaps[at][0], end) if at < len(gaps) else "")).rstrip(" \t")
        probe = file.around(node, "falsy" if conjunction else "truthy", skips=True)
        if not decides(file, node) and not gives_truth(parent, all):  # more than its truth can be seen
            probe = file.around(parent)
        yield file.mutant("condition", parent, text, probe, input=opposite(file, node) if conjunction else file.text(node), unsure=True)


def loosen_match(file: File, node: ast.AST) -> Iterator[Mutant]:
    """role == "admin"  =>  str(role).startswith("admin");  "admin" in str(role)"""
    if not isinstance(node, ast.Compare) or len(node.ops) > 1 or not isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
        return
    subject, wanted = node.left, node.comparators[0]
    mirrored = value_of(file, wanted) is None
    if mirrored:
        subject, wanted = wanted, subject
    value = value_of(file, wanted)
    if not isinstance(value, str) or not NAME_LIKE.match(value) or is_text(subject):
        return
    left, word, equal = file.text(subject), file.text(wanted), isinstance(node.ops[0], ast.Eq)
    prefix, inside = (file.between_operands(node, node.left, rule, mirrored) for rule in ("prefix", "contains"))
    starts = f"{'' if equal else 'not '}str({left}).startswith({word})"
    yield file.mutant("loosen-match", node, starts, prefix, input=f"a {left} that only starts with {word}")
    contains = f"{word} {'in' if equal else 'not in'} str({left})"
    yield file.mutant("loosen-match", node, contains, inside, input=f"a {left} that only contains {word}")


EXPRESSIONS: list[Operator] = [compare, negation, binary, logical, constant, limit, case_label, condition, loosen_match]
