"""A witness as an example for a test: what it is about, what sets it apart, and whether a person might write it."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator

from plumbline_contract import named_arguments
from plumbline_request import RAISES, Mutant, Unfit
from plumbline_testfile import FUNCTIONS, Function, source
from plumbline_text import arguments_of, calls_in, expression, last_name, names_in, rewritten, same, snake, text_of

MAX_TEXT = 240
LARGEST = 10**12
VIEWS = ("str", "repr", "len", "bool", "hash")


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


def word_for(node: ast.expr) -> str:
    """Return a short value as a part of a name, or ""."""
    if quality_of(node) == "empty":
        return "empty"
    text = str(node.value) if isinstance(node, ast.Constant) else last_name(node)
    return snake(text) if re.fullmatch(r"[A-Za-z0-9_]{1,16}", text) else ""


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
        if not self.raises and self.has_idle_result():
            raise Unfit

    def has_idle_result(self) -> bool:
        """Report whether it shows a private sentinel, or only gives back a function that the search has picked."""
        read, got = expression(self.actual), expression(self.got)
        given = {argument for call in calls_in(self.tree) for node in arguments_of(call) for argument in names_in(node)}
        picked = {name for name in names_in(got) & given if hasattr(builtins, name) or name == "operator"}
        if picked and isinstance(read, ast.Attribute) and not calls_in(got):
            return True
        sentinels = re.findall(r"\b__\w+__\b|<object object", self.got)
        return any(own not in self.mutant["witness"]["call"] and own not in dir(type) for own in sentinels)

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

    def function(self) -> Function | None:
        """Return the subject, or its constructor, if that is in the changed file."""
        file = source(self.mutant["file"])
        for node in ast.walk(file.tree) if file else ():
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and node.name == self.subject:
                inner = [n for n in node.body if getattr(n, "name", "") == "__init__"] if isinstance(node, ast.ClassDef) else [node]
                return next((function for function in inner if isinstance(function, FUNCTIONS)), None)
        return None

    def arguments(self) -> list[tuple[str, ast.expr]]:
        function = self.function()
        if not self.call:
            return []
        if function:
            return named_arguments(self.call, function)
        return [*(("input", node) for node in self.call.args), *((own.arg or "", own.value) for own in self.call.keywords)]

    def traits(self) -> Iterator[str]:
        """Yield words for the input, the most telling first. An empty dict among other arguments tells nothing."""
        arguments, changed = self.arguments(), set(re.findall(r"\w+", self.mutant["original"]))
        keywords = [keyword.arg or "" for keyword in self.call.keywords] if self.call else []
        odd = [(name, node) for name, node in arguments if name in changed or len(arguments) == 1 or not isinstance(node, ast.Dict)]
        yield from (f"{quality_of(node)}_{name}" for name, node in sorted(odd, key=lambda pair: pair[0] not in changed) if quality_of(node))
        if self.raises:
            return
        yield from (f"with_{name}" for name in sorted(keywords, key=lambda name: name not in changed))
        if self.mutant["operator"] == "boundary":
            yield "at_boundary"
        function = self.function()
        if self.call and not arguments and function and (function.args.vararg or function.args.defaults):
            yield "without_arguments"

    def view(self) -> str:
        """Return words for what it looks at, or "" if that is the result of its one call."""
        read = expression(self.actual)
        if isinstance(read, ast.Compare) and isinstance(read.ops[0], (ast.Eq, ast.NotEq)):
            return "equality"
        if isinstance(read, ast.Attribute) and read.attr != self.subject:
            return ("updates_" if self.steps and self.subject[:1].islower() else "") + read.attr.strip("_")
        if isinstance(read, ast.Name):
            return f"effect_on_{read.id}"
        if isinstance(read, ast.Call) and isinstance(read.func, ast.Name) and read.func.id in VIEWS:
            return read.func.id
        if self.steps and isinstance(read, ast.Call) and isinstance(read.func, ast.Attribute) and read.func.attr != self.subject:
            return f"then_{read.func.attr}"
        return ""

    def aspect(self) -> str:
        """Return the words that a test's name has after its subject, or ""."""
        trait = next(self.traits(), "")
        if self.raises:
            return f"rejects_{trait}" if trait else "raises_" + snake(self.got[len(RAISES) :])
        before = [last_name(call.func) for step in self.tree.body[:-1] if isinstance(step, ast.Expr) for call in calls_in(step)[:1]]
        return self.view() or (f"after_{before[-1]}" if before and before[-1] and not trait else trait)

    def details(self) -> list[str]:
        """Return more words, for a name that is taken: the result, or the arguments, as far as they can be spelled."""
        result, given = word_for(expression(self.got)) if not self.raises else "", [word_for(node) for _, node in self.arguments()]
        words = [f"returns_{result}"] if result and not self.view() and not isinstance(expression(self.actual), ast.Compare) else []
        return words + ["of_" + "_and_".join(given)] * (0 < len(given) < 3 and all(given)) + ["result"] * (not self.raises)
