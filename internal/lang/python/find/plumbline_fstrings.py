"""Where the expressions of f-strings lie. Python itself says so reliably only from 3.12 on."""

from __future__ import annotations

import ast
import re
import sys
from bisect import bisect_right
from collections.abc import Iterator

QUOTED = rb'''"""(?:\\.|[^\\])*?"""|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*' '''.strip()
STRING_OR_COMMENT = re.compile(rb"#[^\r\n]*|(?P<prefix>\w*)(?:" + QUOTED + rb")", re.DOTALL)
# Each of these finds the next thing that matters: in the text of a string, of a raw string, and in an expression.
IN_TEXT = re.compile(rb"\\N\{[^}]*\}|\\\\|[{}]")
IN_RAW_TEXT = re.compile(rb"[{}]")
IN_EXPRESSION = re.compile(QUOTED + rb"|[=!<>]=|[][(){}!:=]", re.DOTALL)


def fields_of(string: ast.AST | None) -> Iterator[ast.FormattedValue]:
    """Yield the fields of an f-string in source order, with those in format specifications."""
    for part in string.values if isinstance(string, ast.JoinedStr) else []:
        if isinstance(part, ast.FormattedValue):
            yield part
            yield from fields_of(part.format_spec)


def expression_end(source: bytes, start: int) -> int:
    depth = 0
    for mark in IN_EXPRESSION.finditer(source, start):
        if depth == 0 and mark.group() in (b"}", b"!", b":", b"="):
            return mark.start()
        depth += (mark.group() in (b"(", b"[", b"{")) - (mark.group() in (b")", b"]", b"}"))
    raise ValueError("a field of an f-string has no end")


def expression_spans(source: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the span of each field's expression, in some strings that stand side by side."""
    for string in STRING_OR_COMMENT.finditer(source, start, end):
        prefix = (string["prefix"] or b"").lower()
        marks = IN_RAW_TEXT if b"r" in prefix else IN_TEXT
        open_fields = 0
        mark = marks.search(source, *string.span()) if b"f" in prefix else None
        while mark:
            at = mark.end()
            if open_fields == 0 and source[mark.start() : at + 1] in (b"{{", b"}}"):
                at += 1
            elif mark.group() == b"{":
                open_fields += 1
                at = expression_end(source, at)
                yield mark.end(), at
            elif mark.group() == b"}":
                open_fields -= 1
            mark = marks.search(source, at, string.end())


def parsed_in_place(source: bytes, starts: list[int], start: int, end: int) -> ast.expr:
    """Parse an expression by itself, and give its nodes the lines and columns that they have in the file."""
    text = source[start:end]
    root = ast.parse("(" + text.decode() + ")", mode="eval").body
    own_starts = [start - 1] + [offset for offset in starts if start < offset <= end]
    for node in ast.walk(root):
        for line, column in ("lineno", "col_offset"), ("end_lineno", "end_col_offset"):
            # The nodes of an inner f-string can be anywhere, until their own turn comes.
            if hasattr(node, line) and getattr(node, line) <= len(own_starts):
                offset = own_starts[getattr(node, line) - 1] + getattr(node, column)
                offset = min(max(offset, start), end)  # a bare tuple takes the added brackets for its own
                setattr(node, line, bisect_right(starts, offset))
                setattr(node, column, offset - starts[getattr(node, line) - 1])
    return root


def locate_fields(node: ast.AST, source: bytes, starts: list[int]) -> None:
    """Give the expressions in all f-strings below a node their true positions. Starts are those of the lines."""
    if sys.version_info >= (3, 12):
        return
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            locate_fields(child, source, starts)
        return
    start = starts[node.lineno - 1] + node.col_offset
    end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
    fields = list(fields_of(node))
    values = [parsed_in_place(source, starts, *span) for span in expression_spans(source, start, end)]
    if [ast.dump(value) for value in values] != [ast.dump(field.value) for field in fields]:
        raise ValueError(f"the fields of the f-string in line {node.lineno} were not found")
    for field, value in zip(fields, values):
        field.value = value
        locate_fields(value, source, starts)
