"""Reads, rewrites and lays out source text. It edits text, since Python 3.8 cannot print a tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Callable

TOKEN = re.compile(r"""b?"(?:\\.|[^"\\])*"|b?'(?:\\.|[^'\\])*'|\w+|\S""")


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def text_of(source: str, node: ast.AST) -> str:
    return ast.get_source_segment(source, node) or ""


def dotted(node: ast.AST) -> str:
    """Return a name such as "self.lane", or "" for any other expression."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}" if dotted(node.value) else ""
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def names_in(tree: ast.AST) -> set[str]:
    return {last_name(node) for node in ast.walk(tree)} - {""}


def stored_in(tree: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def calls_in(tree: ast.AST) -> list[ast.Call]:
    """Return them, the outermost first."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call)]


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def same(a: ast.AST, b: ast.AST) -> bool:
    return ast.dump(a) == ast.dump(b)


def rewritten(line: str, replace: Callable[[ast.expr], str | None]) -> str:
    """Return a statement in which some outermost expressions have other texts."""
    def edits(node: ast.AST) -> Iterator[tuple[int, int, str]]:
        new = replace(node) if isinstance(node, ast.expr) else None
        if isinstance(node, ast.expr) and new is not None:
            yield node.col_offset, node.end_col_offset or 0, new
        else:
            for child in ast.iter_child_nodes(node):
                yield from edits(child)

    data = line.encode()
    for start, end, new in sorted(edits(ast.parse(line)), reverse=True):
        data = data[:start] + new.encode() + data[end:]
    return data.decode()


def operand(text: str) -> str:
    """Return an expression that can stand beside "==" or after "not"."""
    loose = isinstance(expression(text), (ast.Compare, ast.BoolOp, ast.IfExp, ast.Lambda))
    return f"({text})" if loose else text


def quoted(line: str, quote: str) -> str:
    def swap(token: re.Match[str]) -> str:
        plain = re.fullmatch(r"""(b?)["']([^"']*)["']""", token[0])
        return f"{plain[1]}{quote}{plain[2]}{quote}" if plain else token[0]

    return TOKEN.sub(swap, line)


def brackets_in(line: str) -> Iterator[list[int]]:
    """Yield, for each outermost pair that holds something, the places of its opening, its commas and its closing."""
    depth, cuts, in_lambda = 0, [], False
    for token in TOKEN.finditer(line):
        sign = token[0]
        depth += sign in ("(", "[", "{")
        if depth == 1:
            in_lambda = sign == "lambda" or in_lambda and sign != ":"
            cuts += [token.start()] * (sign in ("(", "[", "{", ")", "]", "}") or sign == "," and not in_lambda)
        depth -= sign in (")", "]", "}")
        if depth == 0 and cuts:
            yield from [cuts] * (cuts[-1] > cuts[0] + 1)
            cuts = []


def wrapped(line: str, indent: str, step: str, width: int) -> str:
    """Return a statement as whole lines. One that is too long is split at its brackets, much as black does."""
    def fits(text: str) -> bool:
        return len(text.expandtabs(4)) <= width

    pairs = list(brackets_in(line))
    if fits(indent + line) or not pairs:
        return f"{indent}{line}\n"
    usable = [cuts for cuts in pairs if fits(indent + line[: cuts[0] + 1]) and fits(indent + line[cuts[-1] :])]
    cuts = max(usable or pairs, key=lambda own: own[-1] - own[0])
    head, body, tail = line[: cuts[0] + 1], line[cuts[0] + 1 : cuts[-1]], line[cuts[-1] :]
    is_call = re.search(r"[\w)\]]\($", head)
    parts = [body]
    if len(cuts) > 2 and not (is_call and fits(indent + step + body)):
        parts = [line[a + 1 : b].strip() + "," for a, b in zip(cuts, cuts[1:]) if line[a + 1 : b].strip()]
    return f"{indent}{head}\n" + "".join(wrapped(part, indent + step, step, width) for part in parts) + f"{indent}{tail}\n"


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")


def camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))
