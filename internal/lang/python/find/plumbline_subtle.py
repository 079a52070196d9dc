"""The operators that run only if they are named. Their bugs are of the kind that a looser check overlooks."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from plumbline_nodes import contains, is_none, last_name, name_of
from plumbline_tree import File, Mutant, Operator

# Each has the name that is shown, the probe's rule, and what becomes of a value v, by the names of its types.
NUDGES = [
    ("a_little_more", "data", {
        "str": "v + ' '", "bytes": "v + b' '", "int": "v + 1", "float": "v * 1.00001", "bool": "not v",
        "list tuple": "v + v[:1]", "dict": "{**v, '~': 0}", "set": "v | {'~'}",
    }),
    ("flipped", "data", {
        "str bytes": "v.swapcase()", "int": "v - 1", "float": "v * 1.002", "list tuple": "v[::-1]",
        "dict": "{**v, **{k: None for k in [*v][-1:]}}",
    }),
    ("with_another_start", "data", {
        "str": "'~' + v", "float": "v + 0.03", "list": "v and [None, *v[1:]]", "tuple": "v and (None, *v[1:])",
        "dict": "{**v, **{k: None for k in [*v][:1]}}",
    }),
    ("four_percent_more", "number", {"int float": "v * 1.04"}),
]
PATTERN = re.compile(r"([rR]?)(\"\"\"|'''|\"|')([ -~]*?)\2")


def nudge(file: File, node: ast.AST) -> Iterator[Mutant]:
    """return total  =>  return a_little_more(total);  raise KeyError(k)  =>  raise LookupError(k)"""
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and not last_name(node.exc).endswith("Exception"):
        yield changed_error(file, "nudge", node, node.exc, "as_its_base_class", "e.__class__.__mro__[1](*e.args)")
    if not isinstance(node, ast.Return) or node.value is None or contains(node, ast.Yield, ast.YieldFrom):
        return
    span, text = file.span(node.value), file.text(node.value)
    if is_none(node.value):
        yield file.mutant("nudge", node, "0", file.before(node), span)
        return
    for shown, rule, by_type in NUDGES:
        table = ", ".join(f"'{name}': lambda: {value}" for names, value in by_type.items() for name in names.split())
        nudged = f"(lambda v: {{{table}}}.get(v.__class__.__name__, lambda: v)())(({text}))"
        yield file.mutant("nudge", node, nudged, file.around(node.value, rule), span, shown=f"{shown}({text})")


def changed_error(file: File, operator: str, node: ast.Raise, error: ast.Call, shown: str, value: str) -> Mutant:
    text = file.text(error)
    return file.mutant(operator, node, f"(lambda e: {value})({text})", file.before(node), file.span(error), shown=f"{shown}({text})")


def reword(file: File, node: ast.AST) -> Iterator[Mutant]:
    """raise Full("no room")  =>  raise Full("no room ~"), and Full("~")"""
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
        for shown, message in ("with_a_longer_message", "'%s ~' % a"), ("with_another_message", "'~'"):
            value = f"setattr(e, 'args', (*[{message} if a.__class__ is ''.__class__ else a for a in e.args],)) or e"
            yield changed_error(file, "reword", node, node.exc, shown, value)


def change_text(file: File, node: ast.AST) -> Iterator[Mutant]:
    """"kB"  =>  "kB" + "~";  number + unit  =>  number + '';  and a mistake in a pattern"""
    parent = file.parents[node]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and not isinstance(node.right, ast.Constant) and not file.fields_around(node):
        probe, emptied = file.between_operands(node, node.left, "right", ""), f"(({file.text(node.right)}), '')[1]"
        yield file.mutant("text", node, emptied, probe, file.span(node.right), shown="''")
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str) or file.fields_around(node):
        return
    if isinstance(parent, (ast.Expr, ast.JoinedStr, ast.Compare, ast.Subscript)) or node in getattr(parent, "keys", []):
        return
    if isinstance(parent, ast.Call) and name_of(parent).startswith("re.") and parent.args[:1] == [node]:
        parts, start = PATTERN.fullmatch(file.text(node)), file.span(node)[0]
        if parts and parts[2] not in parts[3]:
            span = start + parts.start(3), start + parts.end(3)
            yield file.mutant("text", node, parts[3], file.around(node), span, pattern="raw" if parts[1] else "quoted")
    else:
        yield file.mutant("text", node, f'({file.text(node)} + "~")', file.around(node))


def lenient(file: File, node: ast.AST) -> Iterator[Mutant]:
    """return prices[name]  =>  return prices.get(name), where that is a mapping"""
    if not isinstance(node, ast.Subscript) or not isinstance(file.parents[node], (ast.Return, ast.Assign)):
        return
    if isinstance(node.ctx, ast.Load) and isinstance(node.slice, (ast.Name, ast.Attribute, ast.Constant)):
        owner, key = file.text(node.value), file.text(node.slice)
        text = f"(lambda o, k: o.get(k) if hasattr(o, 'get') else o[k])(({owner}), {key})"
        yield file.mutant("lenient", node, text, file.around(node), shown=f"{owner}.get({key})")


SUBTLE: dict[str, Operator] = {"nudge": nudge, "reword": reword, "text": change_text, "lenient": lenient}
