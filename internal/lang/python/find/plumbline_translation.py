"""Translates a function and its mutants for the Go package equivalence, which says what each op means."""

from __future__ import annotations

import ast
from typing import Dict, cast

from plumbline_nodes import FUNCTIONS, is_none
from plumbline_tree import File, Mutant, Span
from plumbline_variables import Function, annotations_of, followed, is_builtin, is_fixed, sort_of

Node = Dict[str, object]

ON_STATEMENTS = {"assign", "branch", "remove-statement", "swallow-error", "return"}
ON_EXPRESSIONS = {"boundary", "negate", "arithmetic", "logical", "constant", "condition"}
ORDERS: dict[type, str] = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
SUMS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
OF_EMPTY: dict[str, object] = {"sum": 0, "any": False, "all": True}
LOOPS = (ast.For, ast.AsyncFor, ast.While)


def op(kind: str, name: str = "", *args: Node, sort: str = "") -> Node:
    return {key: value for key, value in {"op": kind, "name": name, "sort": sort, "args": args}.items() if value}


def constant(value: object) -> Node:
    if isinstance(value, bool):
        return op("const", str(value).lower(), sort="bool")
    if isinstance(value, int) and abs(value) < 2**64:
        return op("const", str(value), sort="int")
    if isinstance(value, str):
        return op("const", value, sort="text") if value.isascii() else op("pure", ascii(value), sort="text")
    if isinstance(value, float):
        return op("const", repr(value), sort="float")
    return op("const", "None", sort="ref") if value is None else op("new", hex(value) if isinstance(value, int) else ascii(value))


class Translation:
    def __init__(self, file: File, function: Function) -> None:
        self.file, self.function = file, function
        self.variables = followed(file, function)
        self.annotations = annotations_of(function)
        self.places: dict[tuple[Span, bool], tuple[int, ast.AST]] = {}  # by span, and whether it is a statement's
        self.editing: ast.AST | None = None  # the node whose replacement is being translated
        self.gave_up = False
        given = {name: sort_of(file, annotation) for name, annotation in self.annotations.items()}
        body = op("block", "", self.block(function.body), op("return", "", constant(None)))
        self.whole: Node = {"given": given, "body": body, "overloads": True}

    def edit(self, mutant: Mutant) -> Node | None:
        """Return what a mutant puts in the place of a node, with the id of that."""
        is_statement, text = mutant["operator"] in ON_STATEMENTS, str(mutant["text"])
        place = self.places.get((cast(Span, (mutant["start"], mutant["end"])), is_statement))
        if self.gave_up or place is None or not (is_statement or mutant["operator"] in ON_EXPRESSIONS):
            return None
        try:
            parsed = ast.parse(text if is_statement else f"({text})").body[0]
        except SyntaxError:  # it needs the code around it
            return None
        number, self.editing = place
        edit = self.expression(parsed.value) if isinstance(parsed, ast.Expr) else self.statement(parsed)
        return {**edit, "id": number}

    def identified(self, node: ast.AST, translated: Node) -> Node:
        if self.editing is not None or not hasattr(node, "lineno"):  # Python 3.8 has none for an index
            return translated
        key = self.file.span(node), isinstance(node, ast.stmt)
        if key in self.places:
            return translated
        self.places[key] = len(self.places) + 1, node
        return {**(op("seq", "", translated) if "id" in translated else translated), "id": len(self.places)}

    def opaque(self, node: ast.AST) -> Node:
        """Stand for some code by the variables that it reads."""
        names = {inner.id: inner for inner in ast.walk(node) if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Load)}
        name = str(self.file.span(node)) if isinstance(node, ast.stmt) else ast.dump(node)
        return op("call", name, *(op("var", name) for name in names if name in self.variables))

    def block(self, statements: list[ast.stmt], name: str = "") -> Node:
        return op("block", name, *map(self.statement, statements))

    def statement(self, node: ast.stmt) -> Node:
        if isinstance(node, ast.If):
            return op("if", "", self.expression(node.test), self.block(node.body), self.block(node.orelse))
        if isinstance(node, ast.While):
            return self.loop(node, self.expression(node.test))
        if isinstance(node, ast.For):
            return self.for_loop(node)
        return self.identified(node, self.simple(node))

    def simple(self, node: ast.stmt) -> Node:
        if isinstance(node, ast.Pass):
            return op("block")
        if isinstance(node, ast.Return):
            return op("return", "", self.expression(node.value) if node.value else constant(None))
        if isinstance(node, ast.Raise):
            return op("return", "raise", self.opaque(node))
        if isinstance(node, (ast.Break, ast.Continue)):
            loop = self.loop_around(self.editing or node)
            return op("leave", ("end" if isinstance(node, ast.Break) else "round") + str(self.file.span(loop)))
        if isinstance(node, ast.Expr):
            return self.expression(node.value)
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            stores = [self.store(target, op("arg", "0")) for target in getattr(node, "targets", None) or [getattr(node, "target")]]
            frees = [op("call", "free")] if is_none(node.value) else []  # an object may be finalised then
            return op("with", "", self.expression(node.value), op("seq", "", *frees, *stores))
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name) and node.target.id in self.variables:
            kind, name = ("arith", SUMS[type(node.op)] + "=") if type(node.op) in SUMS else ("call", ast.dump(node.op) + "=")
            return op("set", node.target.id, op(kind, name, op("var", node.target.id), self.expression(node.value)))
        if self.editing is not None:
            return op("return", "an edit that is not followed")
        jumps = (inner for inner in ast.walk(node) if isinstance(inner, (ast.Break, ast.Continue)))
        self.gave_up |= any(self.loop_around(jump) in self.file.above(node) for jump in jumps)
        return self.opaque(node)

    def loop_around(self, jump: ast.AST) -> ast.AST:
        pairs = zip((jump, *self.file.above(jump)), self.file.above(jump))
        return next((outer for inner, outer in pairs if isinstance(outer, LOOPS) and inner in outer.body), self.function)

    def store(self, target: ast.expr, value: Node) -> Node:
        if isinstance(target, ast.Name) and target.id in self.variables:
            return op("set", target.id, value)
        if isinstance(target, ast.Tuple):
            items = (self.store(each, op("pure", f"item {i}", op("arg", "0"))) for i, each in enumerate(target.elts))
            return op("with", "", op("call", ast.dump(target), value), op("seq", "", op("arg", "0"), *items))
        return op("call", "store", value, self.opaque(target))

    def loop(self, node: ast.For | ast.While, test: Node, *first: Node) -> Node:
        place = str(self.file.span(node))
        check = op("if", "", test, op("block"), self.block(node.orelse), op("leave", "end" + place))
        return op("block", "end" + place, op("loop", "", check, *first, self.block(node.body, "round" + place)))

    def for_loop(self, node: ast.For) -> Node:
        place, over, target = str(self.file.span(node)), node.iter, node.target
        held, count = op("var", "over" + place), op("var", "count" + place)
        step = op("set", "count" + place, op("arith", "+", count, constant(1)))
        inner = over.args[0] if isinstance(over, ast.Call) and self.builtin(over) else over
        if self.builtin(over) == "range" and (self.builtin(inner) == "len" or self.sort(inner) == "int"):
            size, stores = held, [self.store(target, count)]
        elif self.sort(inner) == "list" and inner is over:
            size, stores = op("len", "", held), [self.store(target, self.item(inner, held, count))]
        elif self.sort(inner) == "list" and self.builtin(over) == "enumerate" and len(getattr(target, "elts", [])) == 2:
            index, item = getattr(target, "elts")
            size, stores = op("len", "", held), [self.store(index, count), self.store(item, self.item(inner, held, count))]
        else:
            loop = self.loop(node, op("call", "more" + place, sort="bool"), self.store(target, op("call", "next" + place)))
            return op("block", "", op("call", "start" + place, self.expression(over)), loop, op("call", "stop" + place))
        starts = op("set", "over" + place, self.expression(inner)), op("set", "count" + place, constant(0))
        return op("block", "", *starts, self.loop(node, op("compare", "<", count, size), *stores, step))

    def item(self, named: ast.AST, held: Node, index: Node) -> Node:
        element = getattr(self.annotations[getattr(named, "id")], "slice", None)
        sort = sort_of(self.file, element) if isinstance(element, ast.Name) else ""
        return op("read", "item", held, index, sort=sort)

    def sort(self, node: ast.AST) -> str:
        """Return that of a parameter which is never set again."""
        is_known = isinstance(node, ast.Name) and node.id in self.variables and is_fixed(self.function, node.id)
        return sort_of(self.file, self.annotations.get(getattr(node, "id"))) if is_known else ""

    def builtin(self, node: ast.AST) -> str:
        """Return the name of the built-in function that a node calls with one plain argument, or ""."""
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and len(node.args) == 1):
            return ""
        is_plain = not node.keywords and not isinstance(node.args[0], ast.Starred)
        return node.func.id if is_plain and is_builtin(self.file, node.func.id) else ""

    def expression(self, node: ast.expr) -> Node:
        return self.identified(node, self.computed(node))

    def computed(self, node: ast.expr) -> Node:
        if isinstance(node, ast.Constant):
            return constant(node.value)
        if isinstance(node, ast.Name):
            return op("var" if node.id in self.variables else "get", node.id)
        if isinstance(node, ast.Attribute):
            return op("get", "." + node.attr, self.expression(node.value))
        if isinstance(node, ast.Subscript):
            return op("get", "[]", self.expression(node.value), self.expression(node.slice))
        if isinstance(node, ast.BoolOp):
            whole, *others = map(self.expression, node.values)
            for other in others:
                whole = op("and" if isinstance(node.op, ast.And) else "or", "", whole, other)
            return whole
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Not, ast.USub)):
            operand = self.expression(node.operand)
            return op("not", "", operand) if isinstance(node.op, ast.Not) else op("arith", "-", operand)
        if isinstance(node, ast.BinOp):
            kind, name = ("arith", SUMS[type(node.op)]) if type(node.op) in SUMS else ("call", ast.dump(node.op))
            return op(kind, name, self.expression(node.left), self.expression(node.right))
        if isinstance(node, ast.IfExp):
            return op("choose", "", *map(self.expression, (node.test, node.body, node.orelse)))
        if isinstance(node, ast.Compare):
            return self.comparison(self.expression(node.left), node.ops, node.comparators)
        if isinstance(node, ast.Call):
            return self.call(node)
        if isinstance(node, (ast.Tuple, ast.List)) and not any(isinstance(each, ast.Starred) for each in node.elts):
            return op("new", type(node).__name__, *map(self.expression, node.elts))
        return self.opaque(node)

    def comparison(self, left: Node, operators: list[ast.cmpop], others: list[ast.expr]) -> Node:
        operator, right = operators[0], self.expression(others[0])
        if len(operators) > 1:
            first = self.compared(operator, op("arg", "0"), op("arg", "1"), others[0])
            return op("with", "", left, right, op("and", "", first, self.comparison(op("arg", "1"), operators[1:], others[1:])))
        return self.compared(operator, left, right, others[0])

    def compared(self, operator: ast.cmpop, left: Node, right: Node, written: ast.expr) -> Node:
        if type(operator) in ORDERS:
            return op("compare", ORDERS[type(operator)], left, right)
        if isinstance(operator, (ast.In, ast.NotIn)):
            test = op("get", "in", left, right, sort="bool")
        else:  # two equal numbers need not be one object
            test = op("compare" if is_none(written) else "new", "is", left, right, sort="bool")
        return op("not", "", test) if isinstance(operator, (ast.NotIn, ast.IsNot)) else test

    def call(self, node: ast.Call) -> Node:
        builtin = self.builtin(node)
        if builtin == "len":
            return op("len", "", self.expression(node.args[0]))
        if builtin in OF_EMPTY and self.sort(node.args[0]) == "list":
            choice = op("choose", "", op("len", "", op("arg", "0")), op("call", builtin, op("arg", "0")), constant(OF_EMPTY[builtin]))
            return op("with", "", self.expression(node.args[0]), choice)
        if any(isinstance(arg, ast.Starred) for arg in node.args) or not all(keyword.arg for keyword in node.keywords):
            return self.opaque(node)
        operands = [node.func, *node.args, *(keyword.value for keyword in node.keywords)]
        kind = "get" if getattr(node.func, "id", "") == "isinstance" else "call"
        return op(kind, "call " + " ".join(str(keyword.arg) for keyword in node.keywords), *map(self.expression, operands))


class Translations:
    """Those of the functions of one file."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.made: dict[ast.AST, Translation] = {}

    def add_to(self, mutant: Mutant, node: ast.AST) -> None:
        """Say in a mutant which function it edits, and how."""
        function = next(iter(self.file.scopes(node)), None)
        if isinstance(function, FUNCTIONS):
            if function not in self.made:
                self.made[function] = Translation(self.file, function)
            mutant.update(translation=str(function.lineno), becomes=self.made[function].edit(mutant))

    def all(self) -> dict[str, Node]:
        return {str(getattr(function, "lineno")): made.whole for function, made in self.made.items() if not made.gave_up}
