"""Tells whether a call keeps to what its function evidently expects. A test of any other call would pin an accident."""

from __future__ import annotations

import ast
import re
from contextlib import suppress

from plumbline_testfile import Function
from plumbline_text import calls_in, last_name, names_in

CALLABLE_NAMES = re.compile(r"(^|_)(func|function|fn|callback|predicate|pred|binop|handler|hook|factory)$")
COLLECTION_NAMES = re.compile(r"(^|_)(seq|sequence|iterable|items|coll|rows|values|list)$")
ORDER_WORDS = re.compile(r"(?<![a-z])(sorted|ascending)")


def positional_in(signature: ast.arguments | None) -> list[str]:
    return [argument.arg for argument in signature.posonlyargs + signature.args if argument.arg not in ("self", "cls")] if signature else []


def named_arguments(call: ast.Call, function: Function) -> list[tuple[str, ast.expr]]:
    """Return each with the name of its parameter."""
    rest = function.args.vararg
    names = positional_in(function.args) + [rest.arg if rest else "input"] * len(call.args)
    return [*zip(names, call.args), *((keyword.arg or "", keyword.value) for keyword in call.keywords)]


def is_data(node: ast.expr) -> bool:
    return isinstance(node, (ast.List, ast.Tuple, ast.Dict, ast.Set)) or isinstance(node, ast.Constant) and node.value is not None


def orders_of(node: ast.expr) -> set[str]:
    """Return those that a literal is in. Any other expression may be in either."""
    with suppress(ValueError, TypeError):  # it is no literal, or has no order
        members = list(ast.literal_eval(node))
        return {order for order in ("up", "down") if members == sorted(members, reverse=order == "down")}
    return {"up", "down"}


def has_wrong_type(call: ast.Call, function: Function, tested: list[ast.Call]) -> bool:
    """Report whether it gives data for a function, or one value for a collection, as no test does."""
    called = {node.func.id for node in calls_in(function) if isinstance(node.func, ast.Name)}
    asked = {last_name(node.args[0]) for node in calls_in(function) if node.args and last_name(node.func) in ("callable", "isinstance")}
    given = [pair for other in tested for pair in named_arguments(other, function)]
    for name, node in named_arguments(call, function):
        is_atom = isinstance(node, ast.Constant) and is_data(node)
        misfits = is_data(node) and (name in called or CALLABLE_NAMES.search(name)) or is_atom and COLLECTION_NAMES.search(name)
        if misfits and name not in asked and not any(own == name and type(value) is type(node) and is_data(value) for own, value in given):
            return True
    return False


def is_out_of_order(call: ast.Call, function: Function, tested: list[ast.Call]) -> bool:
    """Report whether it gives unsorted input to a function that speaks of sorted input, and gets no other from the tests."""
    words = " ".join([function.name, ast.get_docstring(function) or "", *(own.arg for own in function.args.args)]).lower()
    if not ORDER_WORDS.search(words) or names_in(function) & {"sorted", "sort"} or re.match("is_|check|validate", function.name):
        return False

    def options(own: ast.Call) -> list[str]:  # a key may change what is sorted
        return sorted(ast.dump(keyword) for keyword in own.keywords if keyword.arg in ("key", "reverse"))

    def orders(calls: list[ast.Call], name: str) -> list[set[str]]:
        return [orders_of(value) for other in calls for own, value in named_arguments(other, function) if own == name]

    for name, node in named_arguments(call, function):
        plain = orders([other for other in tested if not options(other)], name)
        if {"up"} in plain and all("up" in own for own in plain) and len(orders_of(node)) < 2:
            alike = orders([other for other in tested if options(other) == options(call)], name)
            if not alike or not orders_of(node).intersection(*alike):
                return True
    return False


def breaks_contract(call: ast.Call, function: Function, tests: ast.Module) -> bool:
    tested = [other for other in calls_in(tests) if last_name(other.func) == last_name(call.func)]
    return has_wrong_type(call, function, tested) or is_out_of_order(call, function, tested)
