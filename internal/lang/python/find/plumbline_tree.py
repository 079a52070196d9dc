"""One parsed file: which of its nodes are code, where they lie in bytes, and the form of a mutant."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Callable, Dict, Iterable, Tuple

Mutant = Dict[str, object]
Span = Tuple[int, int]
Operator = Callable[["File", ast.AST], Iterable[Mutant]]

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LITERALS = (ast.List, ast.Tuple, ast.Set, ast.Dict)
TABLE_SIZE = 100
TYPE_FIELDS = {"annotation", "returns", "type_params", "bases", "pattern"}
TYPE_MAKERS = {"TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypedDict", "NamedTuple", "TypeAliasType"}
TYPE_NAME = re.compile(r"^([A-Z]\w*[a-z]\w*|[A-Z]|int|str|float|bool|bytes|list|dict|set|frozenset|tuple|type|object)$")
PURE_CALLS = {"len", "isinstance", "issubclass", "callable", "hasattr", "type", "abs"}
NOT_OPERATOR = re.compile(rb"(?:[\s()\\]|#[^\r\n]*)*")
OPERATOR = re.compile(rb"is(?:\s|\\)+not\b|not(?:\s|\\)+in\b|[a-z]+|[^\w\s()\\#]+")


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
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)) and not isinstance(node.value, bool) else None


def holds(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(inner, kinds) for inner in ast.walk(node))


def is_text(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return is_text(node.left) or is_text(node.right)
    return isinstance(node, ast.JoinedStr) or isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes))


def is_type(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return all(is_type(side) or isinstance(side, ast.Constant) and side.value is None for side in (node.left, node.right))
    named = node.value if isinstance(node, ast.Subscript) else node
    return isinstance(named, (ast.Name, ast.Attribute)) and bool(TYPE_NAME.match(last_name(named)))


class File:
    def __init__(self, path: str, source: bytes) -> None:
        self.path, self.source = path, source
        self.tree = ast.parse(source.decode("utf-8-sig"))
        self.starts = [0, *accumulate(len(line) for line in source.splitlines(keepends=True))]
        self.starts[0] = 3 if source.startswith(b"\xef\xbb\xbf") else 0
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.tables: list[dict[str, int]] = []
        self.statefuls: dict[ast.AST, bool] = {}
        named = [node for statement in self.tree.body for node in (statement, getattr(statement, "target", None), *getattr(statement, "targets", []))]
        self.variables = {"cls"} | {node.name if isinstance(node, ast.ClassDef) else name_of(node) for node in named} - {""}

    def span(self, node: ast.AST) -> Span:
        lines, columns = (getattr(node, "lineno"), getattr(node, "end_lineno")), (getattr(node, "col_offset"), getattr(node, "end_col_offset"))
        return self.starts[lines[0] - 1] + columns[0], self.starts[lines[1] - 1] + columns[1]

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode()

    def text(self, node: ast.AST) -> str:
        return self.between(*self.span(node))

    def swapped(self, node: ast.AST, span: Span, text: str) -> str:
        """Return a node's text, with another in the place of a part."""
        start, end = self.span(node)
        return self.between(start, span[0]) + text + self.between(span[1], end)

    def operator_after(self, left: ast.AST) -> Span:
        gap = NOT_OPERATOR.match(self.source, self.span(left)[1])
        word = OPERATOR.match(self.source, gap.end()) if gap else None
        assert word, "an operand is followed by its operator"
        text = word.group()
        if not text[:1].isalpha():  # the next operand may start with a mark of its own
            text = next(mark for mark in (text[:3], text[:2], text[:1]) if mark in MARKS)
        return word.start(), word.start() + len(text)

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(outer for outer in (node, *self.above(node)) if isinstance(outer, ast.stmt))

    def scopes(self, node: ast.AST) -> list[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
        """Return the definitions in whose bodies a node lies, innermost first."""
        inners = (node, *self.above(node))
        return [outer for inner, outer in zip(inners, inners[1:]) if isinstance(outer, (*FUNCTIONS, ast.ClassDef)) and inner in outer.body]

    def siblings(self, statement: ast.stmt) -> list[ast.stmt]:
        return next(block for _, block in ast.iter_fields(self.parents[statement]) if isinstance(block, list) and statement in block)

    @staticmethod
    def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
        return body[1:] if body and isinstance(body[0], ast.Expr) and is_text(body[0].value) else body

    def code(self, node: ast.AST | None = None) -> Iterator[ast.AST]:
        """Yield the nodes that bear on what the program does, in source order."""
        for field, value in ast.iter_fields(node or self.tree):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in TYPE_FIELDS and not self.left_alone(child):
                    yield child
                    yield from self.code(child)

    def left_alone(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        if isinstance(node, LITERALS) or isinstance(node, ast.Call) and name_of(node.func) == "dict":
            values = sum(isinstance(inner, ast.Constant) for inner in ast.walk(node))
            if values > TABLE_SIZE:
                self.tables.append({"line": node.lineno, "values": values})
            return values > TABLE_SIZE
        if isinstance(node, ast.If):
            return last_name(node.test) == "TYPE_CHECKING" or "__name__" in self.text(node.test) and "__main__" in self.text(node.test)
        if isinstance(node, FUNCTIONS):
            return any(last_name(decorator) == "overload" for decorator in node.decorator_list)
        if isinstance(node, ast.AnnAssign):
            return last_name(node.annotation) == "TypeAlias"
        if isinstance(node, ast.Assign):
            return last_name(node.value) in TYPE_MAKERS or name_of(node.targets[0]) in ("__all__", "__slots__", "__version__")
        if isinstance(node, (ast.BinOp, ast.Subscript)):
            return is_type(node)
        if isinstance(parent, ast.Call) and last_name(parent) == "cast" and parent.args[:1] == [node]:
            return True
        if isinstance(parent, ast.ClassDef) and isinstance(node, ast.keyword):
            return True
        return isinstance(node, (ast.Assert, ast.JoinedStr)) or type(node).__name__ in ("TypeAlias", "TemplateStr")

    def pure(self, node: ast.AST) -> bool:
        """Report whether an expression only gives a value or raises, and can move into a lambda."""
        if any(isinstance(scope, ast.ClassDef) for scope in self.scopes(node)[:1]):
            return False
        if any(isinstance(inner, ast.Call) and name_of(inner.func) not in PURE_CALLS for inner in ast.walk(node)):
            return False
        # A look-up may fill a defaultdict, and a search may use an iterator up.
        return not holds(node, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Starred, ast.comprehension, ast.Subscript, ast.In, ast.NotIn)

    def before(self, statement: ast.stmt) -> dict[str, object]:
        """Return the probe that puts a statement ahead of another."""
        start = self.span(statement)[0]
        if not hasattr(statement, "body") and not hasattr(statement, "cases"):
            return {"form": "before", "start": start, "end": start, "glue": "; "}
        indent = self.between(self.starts[statement.lineno - 1], start)
        for decorator in getattr(statement, "decorator_list", [])[:1]:
            start = self.source.rindex(b"@", 0, self.span(decorator)[0])
        return {"form": "before", "start": start, "end": start, "glue": "\n" + indent}

    def around(self, node: ast.AST, rule: str = "may", skips: bool = False) -> dict[str, object]:
        """Return the probe of an expression's value. Skips says that the mutant does not evaluate it."""
        start, end = self.span(node)
        return {"form": "thunk" if skips and self.pure(node) else "value", "start": start, "end": end, "rule": rule, "skips": skips}

    def between_operands(self, node: ast.AST, left: ast.AST, rule: str, argument: object = None) -> dict[str, object]:
        """Return the probe of a binary operation."""
        (start, end), gap = self.span(node), self.operator_after(left)
        operator = " ".join(self.between(*gap).replace("\\", " ").split())
        return {"form": "binary", "start": start, "end": end, "gap": gap, "operator": operator, "rule": rule, "argument": argument}

    def mutant(self, operator: str, node: ast.AST, text: str, probe: dict[str, object], span: Span | None = None, **more: object) -> Mutant:
        """Describe the change of a node, or of a span that belongs to it."""
        start, end = span or self.span(node)
        statement, scopes = self.statement(node), self.scopes(node)
        function = next((scope for scope in scopes if isinstance(scope, FUNCTIONS)), None)
        names = [scope.name for scope in reversed(scopes)]
        if function is None:
            targets = [getattr(statement, "target", None), *getattr(statement, "targets", [])]
            names.append(getattr(statement, "name", "") or next(filter(None, map(name_of, targets)), "<module>"))
        found: Mutant = {"operator": operator, "start": start, "end": end, "text": text, "probe": probe, "function": ".".join(names)}
        if function is not None:
            found.update(function_line=function.lineno, doc=ast.get_docstring(function) or "", stateful=self.stateful(function))
        return {**found, "context": self.head(statement, node), "within": list(self.callers(node)), **more}

    def head(self, statement: ast.stmt, node: ast.AST) -> Span:
        """Return what identifies a change: the element that it is in, or its statement up to any block."""
        for inner in (node, *self.above(node)):
            if inner is statement:
                break
            if isinstance(self.parents[inner], LITERALS):
                return self.span(inner)
        start, end = self.span(statement)
        return start, min([end] + [self.span(first)[0] for first in getattr(statement, "body", [])[:1]])

    def callers(self, node: ast.AST) -> Iterator[str]:
        """Yield the names of the calls that a node is an argument of, and "raise" if it is one of an exception's."""
        for outer in self.above(node):
            if isinstance(outer, (ast.stmt, ast.Lambda)):
                return
            if isinstance(outer, ast.Call):
                yield "raise" if isinstance(self.parents[outer], ast.Raise) and any(map(is_text, outer.args)) else name_of(outer)

    def stateful(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
        """Report whether a function looks as if it leaves something for a later call: in a cache, a class or a variable of the module."""
        if function not in self.statefuls:
            written = [inner.value for inner in ast.walk(function) if isinstance(inner, (ast.Attribute, ast.Subscript)) and writes(inner)]
            kept = any(re.search("cache|memo", name_of(decorator)) for decorator in function.decorator_list)
            shared = any(name_of(owner).partition(".")[0] in self.variables for owner in written)
            self.statefuls[function] = kept or shared or holds(function, ast.Global)
        return self.statefuls[function]


def writes(node: ast.Attribute | ast.Subscript) -> bool:
    changers = "add append appendleft clear discard extend insert pop popitem popleft put register remove set setdefault update".split()
    return not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in changers


MARKS = {mark.encode() + tail for mark in "+ - * / // % ** @ & | ^ << >> < >".split() for tail in (b"", b"=")} | {b"==", b"!="}


def only_calls(statements: Sequence[ast.stmt]) -> list[str]:
    """Return the names of what some statements call, if that is all that they do."""
    calls = [s.value.value if isinstance(s.value, ast.Await) else s.value for s in statements if isinstance(s, ast.Expr)]
    return [name_of(call) for call in calls] if len(calls) == len(statements) and all(isinstance(call, ast.Call) for call in calls) else []
