"""Writes the statements that hold an expression to its result, as a file's other tests do."""

from __future__ import annotations

import ast
import re
from contextlib import suppress

from plumbline_imports import Imports
from plumbline_request import RAISES, REQUEST, Unfit
from plumbline_testfile import Source, uses_methods
from plumbline_text import calls_in, dotted, expression, operand, rewritten, text_of

FALSE = ("False", "None", "0", '""', "[]", "{}", "()")
METHODS = {"==": "assertEqual", "is": "assertIs", "in": "assertIn", "not in": "assertNotIn", "is None": "assertIsNone", "is not None": "assertIsNotNone"}


def is_long(node: ast.AST) -> bool:
    """Report whether a float has more digits than a person would write."""
    return isinstance(node, ast.Constant) and isinstance(node.value, float) and float(f"{node.value:.6g}") != node.value


def places_for(got: float, mutated: str) -> int:
    """Return how many decimals show the size of a float, and tell it from another result."""
    gap = 1.0
    with suppress(ValueError):  # that is no number
        gap = abs(got - float(mutated))
    for places in range(2, 10):
        if min(gap / 2, abs(got) / 10) > 10**-places:
            return places
    raise Unfit


class Asserter:
    """That of one class, or of a file's plain functions."""

    def __init__(self, file: Source, owner: ast.ClassDef | None, imports: Imports) -> None:
        self.file, self.imports = file, imports
        self.in_case = file.is_case(owner)
        self.indent = len(file.step.expandtabs(4)) * (2 if owner else 1)
        bare = owner is not None and any(isinstance(node, ast.Assert) for node in ast.walk(owner))
        self.methods = self.in_case and (uses_methods(owner) or not bare)

    def statements(self, actual: str, got: str, mutated: str) -> list[str]:
        if got.startswith(RAISES):
            return self.raises(actual, got[len(RAISES) :])
        if got in ("True", "False"):
            return [self.truth(actual, got == "True", mutated)]
        if got == "None":
            return [self.compare(actual, "is None")]
        if any(map(is_long, ast.walk(expression(got)))):
            return [self.near(actual, got, mutated)]
        line = self.compare(actual, "==", got)
        if len(line) + self.indent > self.file.width and len(actual) > 20:
            return [f"result = {actual}", self.compare("result", "==", got)]
        return [line]

    def compare(self, actual: str, sign: str, expected: str = "") -> str:
        if self.methods:
            return f"self.{METHODS[sign]}({', '.join(filter(None, (actual, expected)))})"
        return f"assert {operand(actual)} {sign} {expected}".rstrip()

    def truth(self, actual: str, holds: bool, mutated: str) -> str:
        node = expression(actual)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Is, ast.In)):
            left, right = text_of(actual, node.left), text_of(actual, node.comparators[0])
            if isinstance(node.ops[0], ast.In):
                return self.compare(left, "in" if holds else "not in", right)
            return self.compare(left, "is None" if holds else "is not None")
        if isinstance(node, ast.Call) and dotted(node.func) == "isinstance" and self.methods:
            return "self.assertIsInstance" + actual[len("isinstance") :]
        if isinstance(node, ast.Call) and dotted(node.func) == "bool":
            actual = text_of(actual, node.args[0])
        elif not isinstance(node, ast.Compare) and not actual.startswith("isinstance("):
            shows = mutated.startswith(RAISES) or mutated in (FALSE if holds else ("True",))
            if not shows or re.search(r"assert.* is (True|False)\b|assertIs\(.*(True|False)", self.file.model.text):
                return self.compare(actual, "is", str(holds))
        return f"self.assert{holds}({actual})" if self.methods else f"assert {actual}" if holds else f"assert not {operand(actual)}"

    def near(self, actual: str, got: str, mutated: str) -> str:
        with suppress(ValueError):  # it is not one number
            places = places_for(float(got), mutated)
            short = round(float(got), places + 1)
            if self.in_case:
                return f"self.assertAlmostEqual({actual}, {short}, places={places})"
            return self.compare(actual, "==", f"{self.from_pytest('approx')}({short}, abs=1e-{places})")
        members = getattr(expression(got), "elts", None)
        if self.in_case or not members or not all(isinstance(member, (ast.Constant, ast.UnaryOp)) for member in members):
            raise Unfit
        rounded = rewritten(got, lambda node: repr(float(f"{getattr(node, 'value'):.5g}")) if is_long(node) else None)
        return self.compare(actual, "==", f"{self.from_pytest('approx')}({rounded}, rel=1e-4)")

    def from_pytest(self, name: str) -> str:
        if not REQUEST["pytest"]:
            raise Unfit
        return self.imports.known("pytest", name) or f"{self.imports.module('pytest')}.{name}"

    def raises(self, actual: str, error: str) -> list[str]:
        if not self.methods:
            for call in calls_in(self.file.tree):  # the project may have a helper that takes a function
                is_helper = re.fullmatch(r"(?!self\.)[\w.]*raises", dotted(call.func)) and "pytest" not in self.imports.bound.get(dotted(call.func), "")
                if is_helper and len(call.args) == 2 and isinstance(call.args[1], ast.Lambda):
                    asserted = self.file.lines[call.lineno - 1].lstrip().startswith("assert ")
                    return [f"{'assert ' * asserted}{dotted(call.func)}({error}, lambda: {actual})"]
        own = self.methods or self.in_case and "pytest" not in self.file.text
        is_call = isinstance(expression(actual), (ast.Call, ast.Await))
        return [f"with {'self.assertRaises' if own else self.from_pytest('raises')}({error}):", "\t" + "_ = " * (not is_call) + actual]
