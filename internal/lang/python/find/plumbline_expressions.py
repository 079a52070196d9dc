"""The operators on expressions."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Callable

from plumbline_constants import value_of
from plumbline_limits import is_whole_limit, limit
from plumbline_nodes import LITERALS, contains, is_not, is_text, name_of, number_of, only_calls
from plumbline_tree import File, Mutant, Operator

BOUNDARY: dict[type, str] = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
NEGATE: dict[type, str] = {
    ast.Eq: "!=", ast.NotEq: "==", ast.Lt: ">=", ast.LtE: ">", ast.Gt: "<=", ast.GtE: "<",
    ast.Is: "is not", ast.IsNot: "is", ast.In: "not in", ast.NotIn: "in",
}
ARITHMETIC: dict[type, str] = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*", ast.FloorDiv: "*", ast.Mod: "*"}
BITWISE: dict[type, str] = {ast.BitAnd: "|", ast.BitOr: "&", ast.LShift: ">>", ast.RShift: "<<"}
NEUTRAL: dict[type, int] = {ast.Mult: 1, ast.Div: 1, ast.Add: 0, ast.Sub: 0, ast.LShift: 0, ast.RShift: 0}
NAME_LIKE = re.compile(r"^[A-Za-z][\w./:-]+$")


def compare(file: File, node: ast.AST) -> Iterator[Mutant]:
    """a < b  =>  a <= b;  a >= b"""
    if not isinstance(node, ast.Compare):
        return
    is_chain = len(node.ops) > 1
    for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators):
        gap = file.operator_after(left)
        other = BOUNDARY.get(type(operator))
        is_fixed = name_of(left) == "len" and number_of(right) == 0 and isinstance(operator, (ast.Lt, ast.GtE))
        if other and not is_fixed:
            probe = file.around(node) if is_chain else file.between_operands(node, left, "operator", other)
            case = f"{file.text(left)} == {file.text(right)}"
            yield file.mutant("boundary", node, file.swapped(node, gap, other), probe, input=case)
        probe = file.around(node) if is_chain else file.between_operands(node, left, "always")
        yield file.mutant("negate", node, file.swapped(node, gap, NEGATE[type(operator)]), probe)


def negation(file: File, node: ast.AST) -> Iterator[Mutant]:
    """not x  =>  x"""
    if is_not(node):
        yield file.mutant("negate", node, file.text(node)[len("not") :].lstrip(" \t"), file.around(node, "always"))


def binary(file: File, node: ast.AST) -> Iterator[Mutant]:
    """a + b  =>  a - b;  a & b  =>  a | b"""
    if not isinstance(node, ast.BinOp) or is_text(node):
        return
    kind = type(node.op)
    other = ARITHMETIC.get(kind) or BITWISE.get(kind)
    if not other or any(isinstance(side, (ast.List, ast.Tuple)) for side in (node.left, node.right)):
        return
    if kind in NEUTRAL and number_of(node.right) == NEUTRAL[kind]:
        return
    start, end = file.span(node)
    gap = file.operator_after(node.left)
    text = file.swapped(node, gap, other)
    if other in "&|" and any(isinstance(near, ast.BinOp) for near in (node.left, node.right, file.parents[node])):
        text = f"(({file.between(start, gap[0])}) {other} ({file.between(gap[1], end)}))"  # they bind differently
    name = "arithmetic" if kind in ARITHMETIC else "bitwise"
    yield file.mutant(name, node, text, file.between_operands(node, node.left, "operator", other))


def logical(file: File, node: ast.AST) -> Iterator[Mutant]:
    """a and b  =>  a or b"""
    if isinstance(node, ast.BoolOp):
        for left in node.values[:-1]:
            text = file.swapped(node, file.operator_after(left), "or" if isinstance(node.op, ast.And) else "and")
            yield file.mutant("logical", node, text, file.around(node))


def other_value(node: ast.Constant) -> int | float | str | None:
    """Return what a literal is changed to, if anything."""
    if isinstance(node.value, bool):
        return not node.value
    if isinstance(node.value, (int, float)):
        return node.value + 1 if abs(node.value) < 2**53 else None
    return node.value + "-mutated" if isinstance(node.value, str) and node.value.isprintable() else None


def literal(file: File, node: ast.Constant, value: object) -> str:
    """Write a literal's other value. In an f-string, only the quotes that it has are sure to be allowed."""
    if not isinstance(value, str) or not file.fields_around(node):
        return repr(value)
    text = file.text(node)
    quotes = 3 if len(text) >= 6 and text.lstrip("rRuU")[:3] == text[-3:] == text[-1] * 3 else 1
    return text[:-quotes] + "-mutated" + text[-quotes:]


def constant(file: File, node: ast.AST) -> Iterator[Mutant]:
    """3  =>  4;  True  =>  False;  kind == "a"  =>  kind == "a-mutated" """
    if not isinstance(node, ast.Constant) or is_whole_limit(file, node):
        return
    parent = file.parents[node]
    changed = other_value(node)
    has_attribute = isinstance(parent, ast.Attribute) and number_of(node) is not None
    if changed is None or has_attribute or isinstance(parent, ast.While):
        return
    if not isinstance(parent, ast.Compare) or len(parent.ops) > 1 or isinstance(changed, bool):
        if not isinstance(changed, str):
            yield file.mutant("constant", node, repr(changed), file.around(node, "always"))
        return
    text = literal(file, node, changed)
    side, other = ("left", parent.comparators[0]) if parent.left is node else ("right", parent.left)
    # "x < 3" and "x < 4" differ at 3, and "x <= 3" and "x <= 4" at 4.
    at_changed = isinstance(parent.ops[0], (ast.LtE, ast.Gt) if side == "right" else (ast.GtE, ast.Lt))
    is_search = isinstance(parent.ops[0], (ast.In, ast.NotIn))
    case = "" if is_search else f"{file.text(other)} == {text if at_changed else file.text(node)}"
    yield file.mutant("constant", node, text, file.between_operands(parent, parent.left, side, changed), input=case)


def case_label(file: File, node: ast.AST) -> Iterator[Mutant]:
    """case 3:  =>  case 4:;  case "a":  =>  case "a-mutated": """
    if type(node).__name__ != "match_case":  # which Python has from 3.10 on
        return
    pattern = getattr(node, "pattern")
    start, end = file.span(pattern)
    probe = file.before(file.statement(node))
    context = file.source.rindex(b"case", 0, start), end
    values = [inner for inner in ast.walk(pattern) if type(inner).__name__ == "MatchValue"]
    for label in (inner for value in values for inner in ast.walk(value) if isinstance(inner, ast.Constant)):
        changed = other_value(label)
        if changed is not None:
            yield file.mutant("constant", label, repr(changed), probe, context=context)


def decides(file: File, node: ast.AST) -> bool:
    """Report whether only the truth of an expression counts."""
    parent = file.parents[node]
    if isinstance(parent, ast.BoolOp):
        return decides(file, parent)
    if isinstance(parent, ast.comprehension):
        return node in parent.ifs
    return is_not(parent) or getattr(parent, "test", None) is node


def gives_truth(node: ast.AST, quantifier: Callable[[Iterable[bool]], bool]) -> bool:
    """Report whether any, or all, of the operands of an "and" or an "or" are plainly true or false."""
    if isinstance(node, ast.BoolOp):
        return quantifier(gives_truth(operand, quantifier) for operand in node.values)
    if isinstance(node, ast.Call):
        return name_of(node) in ("isinstance", "issubclass", "callable", "hasattr", "bool", "any", "all")
    return isinstance(node, ast.Compare) or is_not(node)


def is_default(file: File, node: ast.BoolOp) -> bool:
    """Report whether an "or" gives a value to fall back on, or an "and" guards one, as in: name or "nobody"."""
    parent = file.parents[node]
    if isinstance(parent, ast.BoolOp):
        return is_default(file, parent)
    literals = (ast.Constant, ast.JoinedStr, *LITERALS)
    return not gives_truth(node, any) and isinstance(node.values[-1], literals)


def opposite(file: File, node: ast.AST) -> str:
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        return file.swapped(node, file.operator_after(node.left), NEGATE[type(node.ops[0])])
    if isinstance(node, ast.UnaryOp) and is_not(node):
        return file.text(node.operand)
    return f"not ({file.text(node)})" if isinstance(node, (ast.BoolOp, ast.IfExp)) else "not " + file.text(node)


def force_test(file: File, node: ast.expr, parent: ast.AST) -> Iterator[Mutant]:
    """if a:  =>  if False:;  if True:"""
    only = only_calls(parent.body + parent.orelse) if isinstance(parent, ast.If) else []
    guards = parent.body[-1].end_lineno if isinstance(parent, ast.If) and isinstance(parent.body[-1], ast.Raise) else 0
    when_true, when_false = (file.around(node, rule, skips=True) for rule in ("truthy", "falsy"))
    yield file.mutant("condition", node, "False", when_true, input=file.text(node), only=only, guards=guards)
    yield file.mutant("condition", node, "True", when_false, input=opposite(file, node), only=only)


def drop_operand(file: File, node: ast.expr, parent: ast.BoolOp) -> Iterator[Mutant]:
    """a and b  =>  a;  b"""
    start, end = file.span(parent)
    at = parent.values.index(node)
    gaps = [file.operator_after(left) for left in parent.values[:-1]]
    if at == 0:
        text = file.between(gaps[0][1], end).lstrip(" \t")
    else:
        rest = file.between(gaps[at][0], end) if at < len(gaps) else ""
        text = (file.between(start, gaps[at - 1][0]) + rest).rstrip(" \t")
    is_and = isinstance(parent.op, ast.And)
    only_truth = decides(file, node) or gives_truth(parent, all)
    probe = file.around(node, "falsy" if is_and else "truthy", skips=True) if only_truth else file.around(parent)
    case = opposite(file, node) if is_and else file.text(node)
    yield file.mutant("condition", parent, text, probe, input=case, unsure=True)


def condition(file: File, node: ast.AST) -> Iterator[Mutant]:
    parent = file.parents[node]
    if not isinstance(node, ast.expr) or isinstance(node, ast.Constant):
        return
    is_operand = isinstance(parent, ast.BoolOp) and not is_default(file, parent)
    if not (is_operand or decides(file, node)) or contains(node, ast.NamedExpr, ast.Yield):
        return
    if isinstance(parent, (ast.If, ast.IfExp, ast.comprehension)):
        yield from force_test(file, node, parent)
    elif isinstance(parent, ast.BoolOp):
        yield from drop_operand(file, node, parent)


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
    left, word = file.text(subject), file.text(wanted)
    negated = "" if isinstance(node.ops[0], ast.Eq) else "not "
    for rule, text, words in (
        ("prefix", f"{negated}str({left}).startswith({word})", "starts with"),
        ("contains", f"{word} {negated}in str({left})", "contains"),
    ):
        probe = file.between_operands(node, node.left, rule, mirrored)
        yield file.mutant("loosen-match", node, text, probe, input=f"a {left} that only {words} {word}")


EXPRESSIONS: list[Operator] = [compare, negation, binary, logical, constant, limit, case_label, condition, loosen_match]
