"""A witness as an example for a test: what it is about, what sets it apart, and whether a person might write it."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator

from plumbline_request import RAISES, Mutant, Unfit
from plumbline_testfile import FUNCTIONS, source
from plumbline_text import arguments_of, calls_in, expression, last_name, names_in, rewritten, same, snake, text_of

MAX_TEXT = 240
LARGEST = 10**12


def shortened(line: str) -> str:
    """Write what repeats as a product, as in "a" * 65."""
    def product(node: ast.expr) -> str | None:
        if isinstance(node, ast.List) and len(node.elts) > 6 and all(isinstance(e, ast.Constant) and same(e, node.elts[0]) for e in node.elts):
            return f"[{text_of(line, node.elts[0])}] * {len(node.elts)}"
        if isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes)) and len(node.value) > 12 and len(set(node.value)) == 1:
            return f"{node.value[:1]!r} * {len(node.value)}"
        power = re.fullmatch("(1)(0{7,})", text_of(line, node)) if isinstance(node, ast.Constant) else None
        return f"10**{len(power[2])}" if power else None

    return rewritten(line, product)


def is_wild(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, str):
        return not re.sub("[\n\t\r]", "", value).isprintable() or bool(re.search(r"(.)\1{24}", value))
    return isinstance(value, int) and value > LARGEST and value & (value - 1) != 0 and value & (value + 1) != 0


def quality_of(node: ast.expr) -> str:
    """Return a word for an argument that is out of the ordinary, or ""."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return "negative"
    if isinstance(node, ast.Constant):
        return {"None": "no", "0": "zero", "0.0": "zero", "''": "empty", "b''": "empty"}.get(repr(node.value), "")
    return "empty" if getattr(node, "elts", getattr(node, "keys", None)) == [] else "huge" if isinstance(getattr(node, "op", None), ast.Pow) else ""


def positional_in(signature: ast.arguments | None) -> list[str]:
    return [argument.arg for argument in signature.posonlyargs + signature.args if argument.arg not in ("self", "cls")] if signature else []


class Example:
    def __init__(self, mutant: Mutant) -> None:
        self.mutant, witness = mutant, mutant["witness"]
        call, self.got, self.mutated = witness["call"], witness["got"], witness["mutated"]
        self.imports = witness.get("imports", {})
        if any("<" in origin for origin in self.imports.values()):  # it is defined inside a function
            raise Unfit
        *self.steps, self.actual = [shortened(text_of(call, node)) for node in ast.parse(call).body]
        self.raises = self.got.startswith(RAISES)
        if not self.raises:
            self.got = shortened(self.got)
        kind = re.fullmatch(r"type\((.*)\)\.__name__", self.actual)
        if kind and not self.raises:
            name = self.got.strip('"')
            if name not in self.imports and not isinstance(getattr(builtins, name, None), type):
                raise Unfit
            self.actual, self.got = f"isinstance({kind[1]}, {name})", "True"
        self.tree = ast.parse("\n".join([*self.steps, self.actual]))
        texts = [*self.steps, self.actual, "None" if self.raises else self.got]
        if sum(map(len, texts)) > MAX_TEXT * 1.5 or max(map(len, texts)) > MAX_TEXT or any(map(is_wild, ast.walk(ast.parse("\n".join(texts))))):
            raise Unfit
        self.subject, self.call = self.find_subject()
        if any(re.search(r"__(reduce|reduce_ex|getstate)__", text) for text in texts):  # what they return is private state
            raise Unfit

    def find_subject(self) -> tuple[str, ast.Call | None]:
        """Return the changed function if it is used by its name, or else the last of the project's that is called."""
        *owners, name = re.findall(r"\w+", self.mutant["function"]) or [""]
        calls = [call for statement in self.tree.body[::-1] for call in calls_in(statement)]
        for wanted in (name, *owners[::-1]):
            if wanted in names_in(self.tree):
                return wanted, next((call for call in calls if last_name(call.func) == wanted), None)
        for call in calls:
            root = next((node.id for node in ast.walk(call.func) if isinstance(node, ast.Name)), "")
            is_library = ":" not in self.imports.get(root, ":") or isinstance(call.func, ast.Name) and hasattr(builtins, root)
            if last_name(call.func) and not is_library:
                return last_name(call.func), call
        return owners[0] if owners else name, None

    def signature(self) -> ast.arguments | None:
        """Return that of the subject, if it is in the changed file."""
        file = source(self.mutant["file"])
        for node in ast.walk(file.tree) if file else ():
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and node.name == self.subject:
                inner = [n for n in node.body if getattr(n, "name", "") == "__init__"] if isinstance(node, ast.ClassDef) else [node]
                return next((function.args for function in inner if isinstance(function, FUNCTIONS)), None)
        return None

    def traits(self) -> Iterator[str]:
        """Yield words for the input, the most telling first."""
        arguments = arguments_of(self.call) if self.call else []
        keywords = [keyword.arg or "" for keyword in self.call.keywords] if self.call else []
        names = (positional_in(self.signature()) + ["input"] * len(arguments))[: len(arguments) - len(keywords)] + keywords
        changed = set(re.findall(r"\w+", self.mutant["original"]))
        odd = sorted(((name, node) for name, node in zip(names, arguments) if quality_of(node)), key=lambda pair: pair[0] not in changed)
        yield from (f"{quality_of(node)}_{name}" for name, node in odd)
        if self.raises:
            return
        yield from (f"with_{name}" for name in sorted(keywords, key=lambda name: name not in changed))
        if self.mutant["operator"] == "boundary":
            yield "at_boundary"
        signature = self.signature()
        if self.call and not arguments and signature and (signature.vararg or signature.defaults):
            yield "without_arguments"

    def aspect(self) -> str:
        """Return the words that a test's name has after its subject, or ""."""
        trait, read = next(self.traits(), ""), expression(self.actual)
        if self.raises:
            return f"rejects_{trait}" if trait else "raises_" + snake(self.got[len(RAISES) :])
        if isinstance(read, ast.Attribute) and read.attr != self.subject:
            return ("updates_" if self.steps and self.subject[:1].islower() else "") + read.attr
        if isinstance(read, ast.Name):
            return f"effect_on_{read.id}"
        if self.steps and isinstance(read, ast.Call) and isinstance(read.func, ast.Attribute) and read.func.attr != self.subject:
            return f"then_{read.func.attr}"
        before = [last_name(call.func) for step in self.tree.body[:-1] if isinstance(step, ast.Expr) for call in calls_in(step)[:1]]
        return f"after_{before[-1]}" if before and before[-1] and not trait else trait
