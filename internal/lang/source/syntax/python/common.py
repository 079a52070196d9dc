"""Translates Python's syntax tree to the one that it shares with JavaScript. Package flow describes that."""

from __future__ import annotations

import ast
from typing import Callable, Dict, Iterable, Optional, Sequence, Union

Node = Dict[str, object]
Function = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]

OPERATORS = {
    "Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "FloorDiv": "//", "Mod": "%", "Pow": "**", "BitOr": "|",
    "BitAnd": "&", "BitXor": "^", "LShift": "<<", "RShift": ">>", "MatMult": "@", "USub": "-", "UAdd": "+",
    "Invert": "~", "Eq": "==", "Is": "==", "NotEq": "!=", "IsNot": "!=", "Lt": "<", "LtE": "<=", "Gt": ">",
    "GtE": ">=", "In": "in", "NotIn": "not in", "And": "and", "Or": "or",
}
# The generic types that stand for one of their arguments, and those that stand for many of their last.
WRAPPERS = ("Optional", "Union", "Annotated", "Final", "ClassVar", "Awaitable", "Coroutine")
COLLECTIONS = "list set frozenset tuple dict sequence iterable iterator collection mapping deque".split()


def last_name(node: ast.expr) -> str:
    if isinstance(node, (ast.Call, ast.Subscript)):
        return last_name(node.func if isinstance(node, ast.Call) else node.value)
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def is_text(node: Optional[ast.AST]) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def has_no_code(body: Sequence[ast.stmt]) -> bool:
    """Tells a body that is only a docstring, an ellipsis or a raise of NotImplementedError."""
    return all(
        isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant)
        or isinstance(s, ast.Raise) and s.exc is not None and last_name(s.exc) == "NotImplementedError"
        for s in body
    )


class Translator:
    def __init__(self, offset: Callable[[int, int], int]) -> None:
        self.offset = offset
        self.outer: set[str] = set()  # what the function that is being read declares global or nonlocal
        self.in_class = False

    def make(self, kind: str, at: ast.AST, **fields: object) -> Node:
        start = self.offset(getattr(at, "lineno"), getattr(at, "col_offset"))
        end = self.offset(getattr(at, "end_lineno"), getattr(at, "end_col_offset"))
        return {"kind": kind, "start": start, "end": end, **{name: value for name, value in fields.items() if value}}

    def module(self, tree: ast.Module, size: int) -> Node:
        """Leaves out what has to come first in a file, so that a probe can go before any statement."""
        body = [s for s in tree.body if getattr(s, "module", "") != "__future__"]
        return {"kind": "module", "end": size, "items": self.statements(body)}

    def statements(self, body: Sequence[ast.stmt]) -> list[Node]:
        return self.each(body[1:] if body and isinstance(body[0], ast.Expr) and is_text(body[0].value) else body)

    def block(self, body: Sequence[ast.stmt], marks: str = "") -> Optional[Node]:
        if not body:
            return None
        end = self.make("block", body[-1])["end"]
        return {**self.make("block", body[0], items=self.statements(body), marks=marks), "end": end}

    def each(self, nodes: Iterable[Optional[ast.AST]]) -> list[Node]:
        return [self.read(node) for node in nodes if node]

    def maybe(self, node: Optional[ast.AST]) -> Optional[Node]:
        return self.read(node) if node else None

    def read(self, node: ast.AST) -> Node:
        translated = self.statement(node) if isinstance(node, ast.stmt) else self.expression(node)
        inner = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
        return translated or self.make("other", node, items=self.each(inner))

    def statement(self, s: ast.stmt) -> Optional[Node]:
        if isinstance(s, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            return self.definition(s)
        if isinstance(s, ast.Expr):
            return self.make("do", s, value=self.read(s.value))
        if isinstance(s, ast.Assign):
            value = self.read(s.value)
            for target in s.targets:
                value = self.make("assign", s, target=self.read(target), value=value)
            return self.make("do", s, value=value)
        if isinstance(s, (ast.AnnAssign, ast.AugAssign)):
            name = OPERATORS[type(s.op).__name__] if isinstance(s, ast.AugAssign) else ""
            parts = {"target": self.read(s.target), "value": self.maybe(s.value)}
            return self.make("do", s, value=self.make("assign", s, name=name, type=self.annotation(getattr(s, "annotation", None)), **parts))
        if isinstance(s, (ast.Import, ast.ImportFrom)):
            return self.make("other", s, items=[self.imported(s, alias) for alias in s.names])
        if isinstance(s, ast.Return):
            return self.make("return", s, value=self.maybe(s.value))
        if isinstance(s, ast.Raise):
            return self.make("raise", s, value=self.maybe(s.exc))
        if isinstance(s, ast.Assert):
            return self.make("assert", s, test=self.read(s.test), value=self.maybe(s.msg))
        if isinstance(s, (ast.Break, ast.Continue)):
            return self.make("jump", s, name=type(s).__name__.lower())
        if isinstance(s, ast.Delete):
            return self.make("other", s, items=[self.make("delete", s, target=self.read(one)) for one in s.targets])
        if isinstance(s, (ast.Global, ast.Nonlocal)):
            self.outer.update(s.names)
        return self.compound(s)

    def compound(self, s: ast.stmt) -> Optional[Node]:
        if isinstance(s, ast.If):
            chained = bool(s.orelse) and s.orelse[0].col_offset == s.col_offset
            return self.make("if", s, test=self.read(s.test), body=self.block(s.body), **{"else": self.block(s.orelse, "e" * chained)})
        if isinstance(s, (ast.With, ast.AsyncWith)):
            return self.make("with", s, items=[self.entered(item) for item in s.items], body=self.block(s.body))
        if type(s).__name__ == "Match":
            cases = [self.make("case", c.pattern, test=self.maybe(c.guard), body=self.block(c.body)) for c in getattr(s, "cases")]
            return self.make("switch", s, value=self.read(getattr(s, "subject")), items=cases)
        if not hasattr(s, "orelse"):
            return None
        parts = {"body": self.block(getattr(s, "body")), "else": self.block(getattr(s, "orelse"))}
        if isinstance(s, ast.While):
            return self.make("loop", s, test=self.read(s.test), **parts)
        if isinstance(s, (ast.For, ast.AsyncFor)):
            return self.make("loop", s, target=self.read(s.target), value=self.read(s.iter), **parts)
        handlers = [self.handler(one) for one in getattr(s, "handlers")]
        return self.make("try", s, items=handlers, **parts, **{"finally": self.block(getattr(s, "finalbody"))})

    def entered(self, item: ast.withitem) -> Node:
        value = self.read(item.context_expr)
        return self.make("assign", item.context_expr, target=self.read(item.optional_vars), value=value) if item.optional_vars else value

    def handler(self, h: ast.ExceptHandler) -> Node:
        return self.make("handler", h, test=self.maybe(h.type), target=h.name and self.bound(h.name, h), body=self.block(h.body))

    def bound(self, name: str, at: ast.AST) -> Node:
        return self.make("name", at, name=name, marks="v" * (name not in self.outer))

    def imported(self, s: Union[ast.Import, ast.ImportFrom], alias: ast.alias) -> Node:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(s, ast.Import):
            value = self.make("import", s, name=alias.name if alias.asname else name)
        else:
            value = self.make("import", s, name="." * s.level + (s.module or ""))
            if name == "*":
                return self.make("importAll", s, value=value)
            value = self.make("member", s, name=alias.name, value=value)
        return self.make("assign", s, target=self.bound(name, s), value=value)

    def definition(self, s: Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef]) -> Node:
        if isinstance(s, ast.ClassDef):
            outside, self.in_class = self.in_class, True
            marks = "v" + "x" * any(last_name(base) == "Protocol" for base in s.bases)
            bases = self.each([*(base.value if isinstance(base, ast.Subscript) else base for base in s.bases), *s.keywords])
            node = self.make("class", s, name=s.name, items=bases, body=self.block(s.body), marks=marks)
            self.in_class = outside
        else:
            node = self.function(s)
        if s.decorator_list:
            start = self.offset(s.decorator_list[0].lineno, s.col_offset)
            node.update(decorators=self.each(s.decorator_list), head=node["start"], start=start)
        return node

    def function(self, f: Function) -> Node:
        decorators = {last_name(one) for one in getattr(f, "decorator_list", ())}
        receiver = ""
        if self.in_class and not isinstance(f, ast.Lambda) and "staticmethod" not in decorators:
            receiver = "c" if "classmethod" in decorators or f.name == "__new__" else "s"
        params = self.parameters(f.args, receiver)
        outside, self.outer, self.in_class = (self.outer, self.in_class), set(), False
        if isinstance(f, ast.Lambda):
            only = self.make("return", f.body, value=self.read(f.body))
            node = self.make("function", f, items=params, body=self.make("block", f.body, items=[only], marks="="))
        else:
            marks = "v" + "a" * isinstance(f, ast.AsyncFunctionDef) + "p" * bool(decorators & {"property", "cached_property"})
            marks += "q" * bool(decorators & {"setter", "deleter"}) + "x" * (has_no_code(f.body) or "abstractmethod" in decorators)
            node = self.make("function", f, name=f.name, items=params, type=self.annotation(f.returns), body=self.block(f.body), marks=marks)
        self.outer, self.in_class = outside
        return node

    def parameters(self, given: ast.arguments, receiver: str) -> list[Node]:
        def param(one: ast.arg, default: Optional[ast.expr], marks: str) -> Node:
            return self.make("param", one, name=one.arg, type=self.annotation(one.annotation), value=self.maybe(default), marks=marks)

        positional = [*given.posonlyargs, *given.args]
        defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
        params = [param(one, defaults[i], receiver * (i == 0)) for i, one in enumerate(positional)]
        params += [param(given.vararg, None, "*")] if given.vararg else []
        params += [param(one, default, "n") for one, default in zip(given.kwonlyargs, given.kw_defaults)]
        return params + ([param(given.kwarg, None, "k")] if given.kwarg else [])

    def annotation(self, annotation: Optional[ast.expr]) -> Optional[Node]:
        return self.make("other", annotation, items=self.types(annotation, annotation)) if annotation else None

    def types(self, t: ast.expr, at: ast.expr) -> list[Node]:
        """Returns the types that an annotation allows. All get one place, since a quoted one has none of its own."""
        if isinstance(t, ast.Constant) and isinstance(t.value, str):
            try:
                return self.types(ast.parse(t.value, mode="eval").body, at)
            except SyntaxError:
                return []  # it is only a remark
        if isinstance(t, ast.BinOp):
            return self.types(t.left, at) + self.types(t.right, at)
        if isinstance(t, ast.Attribute):
            return [self.make("member", at, name=t.attr, value=owner) for owner in self.types(t.value, at)]
        if not isinstance(t, ast.Subscript):
            return [self.make("name", at, name=t.id)] if isinstance(t, ast.Name) else []
        arguments = t.slice.elts if isinstance(t.slice, ast.Tuple) else [t.slice]
        inner = [one for argument in arguments for one in self.types(argument, at)]
        if last_name(t).lower() in COLLECTIONS:
            return [self.make("list", at, items=inner)]
        return inner if last_name(t) in WRAPPERS else self.types(t.value, at)

    def expression(self, e: ast.AST) -> Optional[Node]:
        if isinstance(e, ast.Name):
            return self.bound(e.id, e) if isinstance(e.ctx, ast.Store) else self.make("name", e, name=e.id)
        if isinstance(e, ast.Attribute):
            return self.make("member", e, name=e.attr, value=self.read(e.value))
        if isinstance(e, ast.Call):
            arguments = self.each(e.args) + [self.pair(one.arg, one.value) for one in e.keywords]
            return self.make("call", e, value=self.read(e.func), items=arguments)
        if isinstance(e, ast.keyword):
            return self.pair(e.arg, e.value)
        if isinstance(e, ast.Constant):
            if isinstance(e.value, str):
                return self.make("text", e, name=e.value[:200])
            return self.make("constant", e, name="null" if e.value is None else repr(e.value)[:200].lower())
        if isinstance(e, ast.Subscript):
            key = e.slice if isinstance(e.slice, ast.expr) else getattr(e.slice, "value", None)  # as before Python 3.9
            return self.make("index", e, value=self.read(e.value), test=self.maybe(key))
        if isinstance(e, ast.Lambda):
            return self.function(e)
        if isinstance(e, ast.NamedExpr):
            return self.make("assign", e, target=self.read(e.target), value=self.read(e.value))
        if isinstance(e, (ast.Await, ast.Yield, ast.YieldFrom, ast.Starred)):
            kind = "await" if isinstance(e, ast.Await) else "spread" if isinstance(e, ast.Starred) else "yield"
            return self.make(kind, e, value=self.maybe(e.value))
        return self.operation(e) or self.collection(e)

    def pair(self, name: Optional[str], value: ast.expr) -> Node:
        return self.make("spread" if name is None else "property", value, name=name, value=self.read(value))

    def operation(self, e: ast.AST) -> Optional[Node]:
        if isinstance(e, ast.UnaryOp) and isinstance(e.op, ast.Not):
            return self.make("not", e, value=self.read(e.operand))
        if isinstance(e, ast.IfExp):
            return self.make("choice", e, test=self.read(e.test), items=self.each([e.body, e.orelse]))
        if isinstance(e, ast.Compare):
            return self.make("compare", e, name=OPERATORS[type(e.ops[0]).__name__], items=self.each([e.left, *e.comparators]))
        if isinstance(e, (ast.BoolOp, ast.BinOp, ast.UnaryOp)):
            operands = self.each(child for child in ast.iter_child_nodes(e) if isinstance(child, ast.expr))
            return self.make("logic" if isinstance(e, ast.BoolOp) else "operate", e, name=OPERATORS[type(e.op).__name__], items=operands)
        return None

    def collection(self, e: ast.AST) -> Optional[Node]:
        if isinstance(e, (ast.List, ast.Set, ast.Tuple)):
            return self.make("list", e, items=self.each(e.elts), marks="t" * isinstance(e, ast.Tuple))
        if isinstance(e, ast.Dict):
            names = [None if key is None else str(getattr(key, "value")) if is_text(key) else "" for key in e.keys]
            computed = self.each(key for key in e.keys if not isinstance(key, ast.Constant))
            pairs = [self.pair(name, value) for name, value in zip(names, e.values)]
            return self.make("object", e, items=pairs, test=computed and self.make("other", e, items=computed))
        if isinstance(e, (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)):
            made = self.each([e.key, e.value] if isinstance(e, ast.DictComp) else [e.elt])
            loops = [self.comprehension(one) for one in e.generators]
            return self.make("list", e, items=loops + made, marks="z" * isinstance(e, ast.GeneratorExp))
        return None

    def comprehension(self, loop: ast.comprehension) -> Node:
        names = [self.make("name", one, name=one.id, marks="b") for one in ast.walk(loop.target) if isinstance(one, ast.Name)]
        target = names[0] if isinstance(loop.target, ast.Name) else self.make("list", loop.target, items=names)
        return self.make("loop", loop.iter, target=target, value=self.read(loop.iter), items=self.each(loop.ifs))
