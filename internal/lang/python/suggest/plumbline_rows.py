"""Makes an example a row of a table: that of parametrize, or a list that a test loops over."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from plumbline_assertions import is_long
from plumbline_request import RAISES, ROW, Piece, Plan
from plumbline_testfile import Source, Test, last_line
from plumbline_text import arguments_of, calls_in, dotted, expression, last_name, same, text_of


class Table(NamedTuple):
    columns: list[str]
    use: ast.expr  # where the test names or holds the rows
    rows: list[ast.expr]
    body: list[ast.stmt]


def assignments(body: list[ast.stmt]) -> dict[str, ast.expr]:
    return {dotted(node.targets[0]): node.value for node in body if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)}


def tables_of(file: Source, test: Test) -> Iterator[Table]:
    def table(columns: list[str], use: ast.expr, body: list[ast.stmt]) -> list[Table]:
        whole = {**assignments(file.tree.body), **assignments(test.node.body)}.get(dotted(use), use)
        return [Table(columns, use, whole.elts, body)] if isinstance(whole, (ast.List, ast.Tuple)) and whole.elts else []

    marks = [mark for mark in test.node.decorator_list if isinstance(mark, ast.Call) and last_name(mark.func) == "parametrize"]
    if len(marks) == 1 and len(marks[0].args) == 2 and all(k.arg == "ids" and not hasattr(k.value, "elts") for k in marks[0].keywords):
        yield from table(re.findall(r"\w+", text_of(file.text, marks[0].args[0])), marks[0].args[1], test.node.body)
    for loop in test.node.body if not marks else ():
        if isinstance(loop, ast.For):
            inner = loop.body[0]
            in_subtest = isinstance(inner, ast.With) and "subTest" in ast.dump(inner.items[0])
            yield from table([dotted(name) for name in getattr(loop.target, "elts", [loop.target])], loop.iter, getattr(inner, "body") if in_subtest else loop.body)


def checks_in(body: list[ast.stmt]) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """Yield what each assertion looks at, what it expects, and whether that is an exception."""
    for node in body:
        call = node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None
        test = node.test if isinstance(node, ast.Assert) else None
        sides = call.args[:2] if call and last_name(call.func) in ("assertEqual", "assertIs", "assertAlmostEqual") else []
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.Eq, ast.Is)):
            sides = [test.left, test.comparators[0]]
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            sides = [test.operand, expression("False")]
        elif test:
            sides = [test, expression("True")]
        elif call and call.args and last_name(call.func) in ("assertTrue", "assertFalse", "assertIsNone"):
            sides = [call.args[0], expression(re.sub("assert(Is)?", "", last_name(call.func)))]
        if len(sides) == 2:
            yield from ((actual, expected, False) for actual, expected in (sides, sides[::-1]))
        if isinstance(node, ast.With) and len(node.body) == 1 and isinstance(node.body[0], ast.Expr):
            guards = [guard for guard in calls_in(node.items[0])[:1] if last_name(guard.func).lower().endswith("raises") and guard.args]
            yield from ((node.body[0].value, guard.args[0], True) for guard in guards)


class Match:
    """Finds the cells with which a test's expressions become an example's."""

    def __init__(self, table: Table) -> None:
        self.columns, self.variables = table.columns, assignments(table.body)
        self.cells: dict[str, str] = {}
        self.tolerant = False

    def fits(self, pattern: ast.AST, node: ast.AST, text: str) -> bool:
        name = pattern.id if isinstance(pattern, ast.Name) else ""
        if name in self.variables:
            return self.fits(self.variables.pop(name), node, text)
        if name in self.columns:
            return self.cells.setdefault(name, text_of(text, node)) == text_of(text, node)
        if isinstance(pattern, ast.Call) and last_name(pattern.func) == "approx" and len(pattern.args) == 1:
            self.tolerant = True
            return self.fits(pattern.args[0], node, text)
        if isinstance(pattern, ast.Call) and isinstance(node, ast.Call):  # one may give by keyword what the other does not
            ours, theirs = [pattern.func, *arguments_of(pattern)], [node.func, *arguments_of(node)]
            agree = all(a.arg == b.arg for a, b in zip(pattern.keywords[::-1], node.keywords[::-1]))
            return agree and len(ours) == len(theirs) and all(self.fits(a, b, text) for a, b in zip(ours, theirs))
        if isinstance(pattern, ast.Attribute) and isinstance(node, ast.Attribute):
            return pattern.attr == node.attr and self.fits(pattern.value, node.value, text)
        return same(pattern, node)


def row_text(file: Source, table: Table, cells: list[str], label: str) -> str:
    last = table.rows[-1]
    if isinstance(last, ast.Call) and last_name(last.func) == "param" and any(keyword.arg == "id" for keyword in last.keywords):
        ids = " ".join(str(getattr(k.value, "value", "")) for row in table.rows for k in getattr(row, "keywords", ()) if k.arg == "id")
        glue = " " if ids.count(" ") >= len(table.rows) else "_" if "_" in ids else "-"
        words = label.split("_") if label else re.findall(r"\w+", " ".join(cells[:-1] or cells))[:4]
        return f'{dotted(last.func)}({", ".join(cells)}, id="{glue.join(words)}")'
    return cells[0] if len(cells) == 1 else ("[{}]" if isinstance(last, ast.List) else "({})").format(", ".join(cells))


def row_plan(file: Source, test: Test, table: Table, row: str) -> Plan | None:
    """The row goes last. If the old last has no comma, it goes before that."""
    last, use = table.rows[-1], table.use
    if not file.starts_line(last):
        return None
    rest = file.lines[last_line(last) - 1].encode()[last.end_col_offset :].decode()
    line = last_line(last) if re.fullmatch(r",\s*(#.*)?", rest) else file.above(last)
    head = file.lines[use.lineno - 1].encode()[: use.col_offset].decode()
    tail = file.lines[last_line(use) - 1].encode()[use.end_col_offset :].decode()
    alone = [*file.lines[: use.lineno - 1], f"{head}[{row}]{tail}", *file.lines[last_line(use) :]]
    return Plan(ROW, [Piece(line, "row", file.laid_out([row + ","], file.indent_of(last)))], [file.copy_of(test, alone)])


def as_row(file: Source, actual: str, got: str, label: str) -> Plan | None:
    expected = re.sub("^" + RAISES, "", got)
    for test in file.tests:
        for table in tables_of(file, test):
            for looked_at, wanted, raises in checks_in(table.body):
                match = Match(table)
                if raises != got.startswith(RAISES) or not match.fits(looked_at, expression(actual), actual):
                    continue
                if not match.fits(wanted, expression(expected), expected) or set(match.cells) != set(table.columns):
                    continue
                cells = [match.cells[column] for column in table.columns]
                if any(map(is_long, ast.walk(expression(expected)))):
                    if not match.tolerant or not re.fullmatch(r"-?[\d.]+", expected):
                        continue
                    cells = [f"{float(cell):.7g}" if cell == expected else cell for cell in cells]
                plan = row_plan(file, test, table, row_text(file, table, cells, label))
                if plan:
                    return plan
    return None
