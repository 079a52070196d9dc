"""Reads from a function's body what its signature does not say: its further options, and which arguments are functions."""

from __future__ import annotations

import ast
import inspect
import re
import textwrap

from plumbline_terms import LISTENER, Term, atom

# Some of these give many arguments one result, which makes ties.
FUNCTIONS = [Term("own", f"builtins:{name}") for name in ("abs", "str", "len", "bool", "max")]
FUNCTIONS += [Term("other", "operator:add"), Term("lambda", "lambda x: x % 2")]
NUMBER, TEXT = atom(2), atom("ab")
GUESSES = [NUMBER, TEXT, Term("list", "", (atom(1), NUMBER)), Term("list", "", (TEXT,)), Term("dict", "", (Term("pair", "", (TEXT, NUMBER)),))]
PAIRS = Term("list", "", tuple(Term("tuple", "", (atom(key), atom(value))) for key, value in (("a", 1), ("b", 2))))
LIST_NAMES = re.compile(r"(^|_)(seq|sequence|iterable|list)$")
TEXT_NAMES = re.compile(r"(name|text|word|line|key|label|title|path|url|str|string|prefix|suffix|sep|doc|^s)$")
FUNCTION_NAMES = re.compile(r"(func|function|fn|callback|predicate|^pred|binop|handler|hook|getter|setter|^f(get|set|del))$")
ANY_NAMES = re.compile(r"(default|fallback|fill|initial|value|val)$")  # any type will do
DICT_NAMES = re.compile(r"(dict|map|mapping|coll|config|options|settings|params|headers|data|record|^d)$")


def guesses_for(name: str) -> list[Term]:
    """Return values for a parameter of which only the name is known, the likeliest first."""
    if FUNCTION_NAMES.search(name):
        return FUNCTIONS
    if LIST_NAMES.search(name):
        return [GUESSES[2], PAIRS, GUESSES[3]]
    first = 4 if DICT_NAMES.search(name) else 1 if TEXT_NAMES.search(name) else 2 if name.endswith("s") else 0
    return GUESSES[first:] + GUESSES[:first]


def is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


class Usage:
    def __init__(self, function: object) -> None:
        self.nodes: list[ast.AST] = []
        function = function.__init__ if isinstance(function, type) else function  # type: ignore[misc]
        try:
            self.nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))  # type: ignore[arg-type]
        except (OSError, TypeError, SyntaxError):
            pass  # it has no source of its own

    def options(self, holder: str) -> dict[str, list[Term]]:
        """Return the names that are read from **holder, each with samples."""
        found: dict[str, list[Term]] = {}
        variables = {node.value: getattr(node.targets[0], "id", "") for node in self.nodes if isinstance(node, ast.Assign)}
        for node in self.nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and is_name(node.func.value, holder):
                values = [getattr(argument, "value", None) if isinstance(argument, ast.Constant) else None for argument in node.args]
                if node.func.attr in ("get", "pop", "setdefault") and values and isinstance(values[0], str) and values[0].isidentifier():
                    found[values[0]] = [atom(v) for v in values[1:] if v is not None] or self.functions_for(variables.get(node, ""))
        return found

    def guesses(self, name: str) -> list[Term]:
        """Return values for an option, if its use or its name hints at a type. A blind guess would make a silly witness."""
        for node in self.nodes:
            orders = isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE))
            counts = isinstance(node, ast.Slice) or isinstance(getattr(node, "op", None), (ast.Sub, ast.Mult, ast.Div, ast.FloorDiv))
            if (orders or counts) and any(is_name(child, name) for child in ast.iter_child_nodes(node)):
                return [NUMBER]
        if FUNCTION_NAMES.search(name):
            return FUNCTIONS
        return [TEXT] if TEXT_NAMES.search(name) else [NUMBER] if ANY_NAMES.search(name) else []

    def functions_for(self, name: str) -> list[Term]:
        """Return some, if a variable is called. If nothing is done with the result, what matters is that it is called."""
        calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        direct = [call for call in calls if is_name(call.func, name)]
        unused = [node.value for node in self.nodes if isinstance(node, ast.Expr)]
        if direct and all(call in unused and len(call.args) == 1 for call in direct):
            return [LISTENER]
        handed = [call.args[0] for call in calls if call.args and getattr(call.func, "id", "") in ("map", "filter", "reduce", "callable")]
        handed += [k.value for call in calls for k in call.keywords if k.arg == "key" and getattr(call.func, "id", "") in ("sorted", "min", "max")]
        return FUNCTIONS if direct or any(is_name(node, name) for node in handed) else []
