"""Makes an example a row of a table: that of parametrize, or a list that a test loops over."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from plumbline_assertions import is_long
from plumbline_contract import positional_in
from plumbline_example import Example
from plumbline_request import RAISES, ROW, Piece, Plan
from plumbline_testfile import Source, Test, last_line
from plumbline_text import calls_in, dotted, expression, last_name, same, text_of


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
            columns = [dotted(name) for name in getattr(loop.target, "elts", [loop.target])]
            yield from table(columns, loop.iter, getattr(inner, "body") if in_subtest else loop.body)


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

    def __init__(self, table: Table, example: Example) -> None:
        function = example.function()
        self.subject, self.signature = example.subject, function.args if function else None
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
        if isinstance(pattern, ast.Call) and isinstance(node, ast.Call):
            return self.fits(pattern.func, node.func, text) and self.fits_arguments(pattern, node, text)
        if isinstance(pattern, ast.Attribute) and isinstance(node, ast.Attribute):
            return pattern.attr == node.attr and self.fits(pattern.value, node.value, text)
        return same(pattern, node)

    def fits_arguments(self, pattern: ast.Call, node: ast.Call, text: str) -> bool:
        """One call may give by keyword what the other gives in order, or leaves at its default."""
        signature = self.signature if last_name(node.func) == self.subject else None
        names = positional_in(signature) + [str(at) for at in range(len(pattern.args) + len(node.args))]
        ours, theirs = ({**dict(zip(names, call.args)), **{k.arg or "**": k.value for k in call.keywords}} for call in (pattern, node))
        given = {**defaults_of(signature), **{name: text_of(text, value) for name, value in theirs.items()}}
        if len(ours) == 1 and pattern.args and isinstance(pattern.args[0], ast.Starred) and set(theirs) <= set(names):
            cells = [given.get(name, "") for name in names[: max(map(names.index, theirs), default=-1) + 1]]
            whole = f"[{', '.join(cells)}]"
            return all(cells) and self.fits(pattern.args[0].value, expression(whole), whole)
        return set(theirs) <= set(ours) <= set(given) and all(self.fits(ours[name], expression(given[name]), given[name]) for name in ours)


def defaults_of(signature: ast.arguments | None) -> dict[str, str]:
    """Return those that are literals."""
    pairs = [*zip(signature.args[::-1], signature.defaults[::-1]), *zip(signature.kwonlyargs, signature.kw_defaults)] if signature else []
    return {argument.arg: repr(value.value) for argument, value in pairs if isinstance(value, ast.Constant)}


def row_text(table: Table, cells: list[str], label: str) -> str:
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


def as_row(file: Source, example: Example, actual: str, got: str) -> Plan | None:
    """The example's expression and result are given in the file's own names."""
    expected = re.sub("^" + RAISES, "", got)
    for test in file.tests:
        for table in tables_of(file, test):
            for looked_at, wanted, raises in checks_in(table.body):
                match = Match(table, example)
                if raises != got.startswith(RAISES) or not match.fits(looked_at, expression(actual), actual):
                    continue
                if not match.fits(wanted, expression(expected), expected) or set(match.cells) != set(table.columns):
                    continue
                cells = [match.cells[column] for column in table.columns]
                if any(map(is_long, ast.walk(expression(expected)))):
                    if not match.tolerant or not re.fullmatch(r"-?[\d.]+", expected):
                        continue
                    cells = [f"{float(cell):.7g}" if cell == expected else cell for cell in cells]
                plan = row_plan(file, test, table, row_text(table, cells, next(example.traits(), "")))
                if plan:
                    return plan
    return None
