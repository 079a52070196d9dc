"""One parsed file: which of its nodes are code, where they lie in bytes, and the form of a mutant."""

from __future__ import annotations

import ast
import codecs
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Callable, Dict, Iterable, Tuple

from plumbline_encoding import in_utf8
from plumbline_fstrings import locate_fields
from plumbline_nodes import FUNCTIONS, LITERALS, contains, is_text, is_type, last_name, name_of, targets_of, writes

Mutant = Dict[str, object]
Probe = Dict[str, object]
Span = Tuple[int, int]
Operator = Callable[["File", ast.AST], Iterable[Mutant]]

TABLE_SIZE = 100  # a literal with more values is data
TYPE_FIELDS = {"annotation", "returns", "type_params", "bases", "pattern"}
TYPE_MAKERS = {"TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypedDict", "NamedTuple", "TypeAliasType"}
METADATA = {"__all__", "__slots__", "__version__"}
PURE_CALLS = {"len", "isinstance", "issubclass", "callable", "hasattr", "type", "abs"}
# A look-up may fill a defaultdict, and a search may use an iterator up.
IMPURE = (
    ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Starred, ast.comprehension,
    ast.Subscript, ast.In, ast.NotIn,
)
BEFORE_OPERATOR = rb"(?:[\s()\\]|#[^\r\n]*)*"
OPERATOR = re.compile(
    BEFORE_OPERATOR + rb"(is(?:\s|\\)+not\b|not(?:\s|\\)+in\b|[a-z]+|(?://|\*\*|<<|>>|[-+*/%@&|^<>])=?|[=!]=)"
)
PRINTS_ITS_TEXT = re.compile(BEFORE_OPERATOR + rb"(=)?")  # what follows the expression in f"{a + b=}"


class File:
    def __init__(self, path: str, saved: bytes) -> None:
        self.path = path
        self.saved = saved
        self.source = source = in_utf8(saved)
        self.tree = ast.parse(source.decode("utf-8-sig"))
        self.starts = [0, *accumulate(len(line) for line in source.splitlines(keepends=True))]
        self.starts[0] = len(codecs.BOM_UTF8) if source.startswith(codecs.BOM_UTF8) else 0
        locate_fields(self.tree, source, self.starts)
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.tables: list[dict[str, int]] = []
        self.left: list[dict[str, object]] = []
        self.statefuls: dict[ast.AST, bool] = {}
        classes = {statement.name for statement in self.tree.body if isinstance(statement, ast.ClassDef)}
        assigned = {name_of(target) for statement in self.tree.body for target in targets_of(statement)}
        self.variables = {"cls", *classes, *assigned} - {""}

    def span(self, node: ast.AST) -> Span:
        start: int = self.starts[getattr(node, "lineno") - 1] + getattr(node, "col_offset")
        end: int = self.starts[getattr(node, "end_lineno") - 1] + getattr(node, "end_col_offset")
        return start, end

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode()

    def text(self, node: ast.AST) -> str:
        return self.between(*self.span(node))

    def indent(self, statement: ast.stmt) -> str:
        """Return what comes before a statement on its line."""
        return self.between(self.starts[statement.lineno - 1], self.span(statement)[0])

    def swapped(self, node: ast.AST, span: Span, text: str) -> str:
        """Return a node's text, with another in the place of a part."""
        start, end = self.span(node)
        return self.between(start, span[0]) + text + self.between(span[1], end)

    def operator_after(self, left: ast.AST) -> Span:
        found = OPERATOR.match(self.source, self.span(left)[1])
        assert found, "an operand is followed by its operator"
        return found.span(1)

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(outer for outer in (node, *self.above(node)) if isinstance(outer, ast.stmt))

    def scopes(self, node: ast.AST) -> list[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
        """Return the definitions in whose bodies a node lies, innermost first."""
        pairs = zip((node, *self.above(node)), self.above(node))
        kinds = (*FUNCTIONS, ast.ClassDef)
        return [outer for inner, outer in pairs if isinstance(outer, kinds) and inner in outer.body]

    def siblings(self, statement: ast.stmt) -> list[ast.stmt]:
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(block for block in fields if isinstance(block, list) and statement in block)

    def fields_around(self, node: ast.AST) -> list[ast.FormattedValue]:
        """Return the fields of f-strings in whose expressions a node lies, innermost first."""
        pairs = zip((node, *self.above(node)), self.above(node))
        return [outer for inner, outer in pairs if isinstance(outer, ast.FormattedValue) and inner is outer.value]

    def is_printed(self, node: ast.AST) -> bool:
        """Report whether a node's text is output, as in f"{a + b=}". Any edit or probe of it would show there."""
        ends = (PRINTS_ITS_TEXT.match(self.source, self.span(field.value)[1]) for field in self.fields_around(node))
        return any(end and end[1] for end in ends)

    def code(self, node: ast.AST | None = None) -> Iterator[ast.AST]:
        """Yield the nodes that get mutants, in source order."""
        for field, value in ast.iter_fields(node or self.tree):
            for child in value if isinstance(value, list) else [value]:
                if not isinstance(child, ast.AST):
                    continue
                if field in TYPE_FIELDS or self.left_alone(child):
                    self.note_left(field, child)
                    continue
                if not isinstance(child, (ast.JoinedStr, ast.FormattedValue)):
                    yield child
                yield from self.code(child)

    def note_left(self, field: str, node: ast.AST) -> None:
        """List code that gets no mutants, if it has logic that runs."""
        what = ""
        if field in ("annotation", "returns", "bases") or isinstance(node, ast.Subscript):
            what = "a call inside a type" if contains(node, ast.Call) else ""
        elif isinstance(node, ast.keyword):
            what = "a keyword argument of a class" if contains(node, ast.Constant, ast.Call) else ""
        elif isinstance(node, ast.If):
            what = 'the block under __name__ == "__main__"' if "__main__" in self.text(node.test) else ""
        elif isinstance(node, ast.Assert):
            what = "an assert statement"
        elif type(node).__name__ == "TemplateStr":
            what = "a t-string"
        if what:
            self.left.append({"line": getattr(getattr(node, "value", None) or node, "lineno"), "what": what})

    def left_alone(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        if isinstance(node, LITERALS) or isinstance(node, ast.Call) and name_of(node.func) == "dict":
            values = sum(isinstance(inner, ast.Constant) for inner in ast.walk(node))
            if values > TABLE_SIZE:
                self.tables.append({"line": node.lineno, "values": values})
            return values > TABLE_SIZE
        if isinstance(node, ast.If):
            test = self.text(node.test)
            return last_name(node.test) == "TYPE_CHECKING" or "__name__" in test and "__main__" in test
        if isinstance(node, FUNCTIONS):
            return any(last_name(decorator) == "overload" for decorator in node.decorator_list)
        if isinstance(node, ast.AnnAssign):
            return last_name(node.annotation) == "TypeAlias"
        if isinstance(node, ast.Assign):
            return last_name(node.value) in TYPE_MAKERS or name_of(node.targets[0]) in METADATA
        if isinstance(node, (ast.BinOp, ast.Subscript)):
            return is_type(node)
        if isinstance(parent, ast.Call) and last_name(parent) == "cast" and parent.args[:1] == [node]:
            return True
        if isinstance(parent, ast.ClassDef) and isinstance(node, ast.keyword):
            return True
        return isinstance(node, ast.Assert) or type(node).__name__ in ("TypeAlias", "TemplateStr")

    def pure(self, node: ast.AST) -> bool:
        """Report whether an expression only gives a value or raises, and can move into a lambda."""
        if any(isinstance(scope, ast.ClassDef) for scope in self.scopes(node)[:1]):
            return False
        if any(isinstance(inner, ast.Call) and name_of(inner.func) not in PURE_CALLS for inner in ast.walk(node)):
            return False
        return not contains(node, *IMPURE)

    def start(self, statement: ast.stmt) -> int:
        """Return where a statement starts, with its decorators."""
        decorators = getattr(statement, "decorator_list", [])
        return self.source.rindex(b"@", 0, self.span(decorators[0])[0]) if decorators else self.span(statement)[0]

    def before(self, statement: ast.stmt, rule: str = "may") -> Probe:
        """Return the probe that puts a statement ahead of another."""
        start = self.start(statement)
        has_block = hasattr(statement, "body") or hasattr(statement, "cases")
        glue = "\n" + self.indent(statement) if has_block else "; "
        return {"form": "before", "start": start, "end": start, "glue": glue, "rule": rule}

    def around(self, node: ast.AST, rule: str = "may", skips: bool = False) -> Probe:
        """Return the probe of an expression's value. Skips says that the mutant does not evaluate it."""
        start, end = self.span(node)
        form = "thunk" if skips and self.pure(node) else "value"
        # An attribute may be a property, and len() may load what an object holds.
        reads = form == "thunk" and contains(node, ast.Attribute, ast.Call)
        return {"form": form, "start": start, "end": end, "rule": rule, "skips": skips, "reads": reads}

    def between_operands(self, node: ast.AST, left: ast.AST, rule: str, argument: object = None) -> Probe:
        """Return the probe that sees both operands of a binary operation."""
        start, end = self.span(node)
        gap = self.operator_after(left)
        operator = " ".join(self.between(*gap).replace("\\", " ").split())
        place = {"form": "binary", "start": start, "end": end, "gap": gap}
        return {**place, "operator": operator, "rule": rule, "argument": argument}

    def mutant(
        self, operator: str, node: ast.AST, text: str, probe: Probe, span: Span | None = None, **more: object
    ) -> Mutant:
        """Describe the change of a node, or of a span that belongs to it."""
        start, end = span or self.span(node)
        if self.fields_around(node) and text.startswith("{"):
            text = " " + text  # or it could make "{{"
        found: Mutant = {"operator": operator, "start": start, "end": end, "text": text, "probe": probe}
        statement = self.statement(node)
        scopes = self.scopes(node)
        names = [scope.name for scope in reversed(scopes)]
        function = next((scope for scope in scopes if isinstance(scope, FUNCTIONS)), None)
        if function is None:
            assigned = filter(None, map(name_of, targets_of(statement)))
            names.append(getattr(statement, "name", "") or next(assigned, "<module>"))
        else:
            doc = ast.get_docstring(function) or ""
            found.update(function_line=function.lineno, doc=doc, stateful=self.stateful(function))
        found.update(function=".".join(names), context=self.context(statement, node), within=list(self.callers(node)))
        return {**found, **more}

    def context(self, statement: ast.stmt, node: ast.AST) -> Span:
        """Return what identifies a change: the field or the element that it is in, or its statement up to any block."""
        for field in self.fields_around(node)[:1]:
            start, end = self.span(field.value)
            return self.source.rindex(b"{", 0, start), end  # the brace tells it from an element with the same code
        for inner in (node, *self.above(node)):
            if inner is statement:
                break
            if isinstance(self.parents[inner], LITERALS):
                return self.span(inner)
        start, end = self.span(statement)
        body = getattr(statement, "body", [])
        return start, self.span(body[0])[0] if body else end

    def callers(self, node: ast.AST) -> Iterator[str]:
        """Yield the names of the calls that a node is an argument of, and "raise" if it is one of an exception's."""
        for outer in self.above(node):
            if isinstance(outer, (ast.stmt, ast.Lambda)):
                return
            if isinstance(outer, ast.Call):
                texts = (getattr(a.func, "value", a) if isinstance(a, ast.Call) else a for a in outer.args)  # as in "{}".format(x)
                is_message = isinstance(self.parents[outer], ast.Raise) and any(map(is_text, texts))
                yield "raise" if is_message else name_of(outer)

    def stateful(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
        """Report whether a function seems to leave something for a later call: in a cache, a class or the module."""
        if function not in self.statefuls:
            parts = [inner for inner in ast.walk(function) if isinstance(inner, (ast.Attribute, ast.Subscript))]
            shared = any(writes(part) and name_of(part.value).partition(".")[0] in self.variables for part in parts)
            cached = any(re.search("cache|memo", name_of(decorator)) for decorator in function.decorator_list)
            self.statefuls[function] = cached or shared or contains(function, ast.Global)
        return self.statefuls[function]
