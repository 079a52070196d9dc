"""What lies around a mutant, from which the Go package noise tells whether anyone would test it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from plumbline_constants import bindings
from plumbline_idioms import is_idle
from plumbline_members import is_ruled_out, is_unread_value
from plumbline_nodes import FUNCTIONS, last_name, name_of, targets_of
from plumbline_tree import File, Mutant

MOST_TEXT, MOST_ENDS = 200, 8
KEEP_THEIR_ARGUMENT = {"min", "max", "int", "float", "timedelta"}
# What the last argument of a call is, where its name does not say.
LAST_ARGUMENTS = {"settimeout": "timeout", "setdefaulttimeout": "timeout", "wait_for": "timeout", "lru_cache": "cache size"}
SYSTEM_ERROR = re.compile(r"^(OSError|IOError|EnvironmentError|MemoryError|socket\.error)$")
OPENS = re.compile(r"^(open|fdopen|mk[sd]temp|\w*Temporary\w+|socket)$")  # what they give is no longer the caller's choice
GUESSES = {"idle": is_idle, "ruled-out": is_ruled_out, "unread": is_unread_value}
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)


def surroundings(file: File, node: ast.AST, mutant: Mutant) -> dict[str, object]:
    name, holder = ("", None) if "feeds" in mutant else feeds(file, node)
    found = {
        "feeds": name, "ends": name and holder and ends(file, owner_of(file, holder, name), name.rpartition(".")[2]),
        "fills": fills(node), "branch": branch(file, node, mutant),
        "seems": next((guess for guess, applies in GUESSES.items() if applies(file, node, mutant)), ""),
    }
    return {key: value for key, value in found.items() if value}


def feeds(file: File, node: ast.AST) -> tuple[str, ast.AST | None]:
    """Follow a value outwards to the name that it is given to. If that is a variable's or an attribute's, say where."""
    if isinstance(node, ASSIGNMENTS):
        return name_of(targets_of(node)[0]), node
    parent = file.parents[node]
    if not isinstance(node, (ast.expr, ast.keyword)) or isinstance(parent, (ast.Compare, ast.Lambda)):
        return "", None
    if isinstance(parent, ast.keyword):
        return feeds(file, parent) if feeds(file, parent)[0] else (parent.arg or "", None)
    if isinstance(parent, ast.Call) and last_name(parent) in KEEP_THEIR_ARGUMENT:
        return feeds(file, parent)
    if isinstance(parent, ast.Call):
        return LAST_ARGUMENTS.get(last_name(parent), "") if [node] == [*parent.args, *parent.keywords][-1:] else "", None
    if isinstance(parent, ast.Dict):
        return next((str(getattr(key, "value", "")) for key, value in zip(parent.keys, parent.values) if value is node), ""), None
    if isinstance(parent, ast.arguments):
        pairs = [*zip(reversed([*parent.posonlyargs, *parent.args]), reversed(parent.defaults)), *zip(parent.kwonlyargs, parent.kw_defaults)]
        return next((arg.arg for arg, default in pairs if default is node), ""), parent
    if isinstance(parent, (*ASSIGNMENTS, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.IfExp)):
        return feeds(file, parent)
    return "", None


def owner_of(file: File, node: ast.AST, name: str) -> ast.AST:
    """Return the function whose variable a name is, or else the module."""
    return next((outer for outer in file.above(node) if isinstance(outer, FUNCTIONS) and name in bindings(outer)), file.tree)


@lru_cache(maxsize=None)
def reads(owner: ast.AST) -> dict[str, list[ast.AST]]:
    found: dict[str, list[ast.AST]] = {}
    for node in ast.walk(owner):
        is_named = isinstance(node, ast.Name) or isinstance(node, ast.Attribute) and isinstance(owner, ast.Module)
        if is_named and isinstance(getattr(node, "ctx"), ast.Load):
            found.setdefault(last_name(node), []).append(node)
    return found


@lru_cache(maxsize=None)
def ends(file: File, owner: ast.AST, name: str) -> list[str]:
    """Say where the value of a variable ends up: in a name, in a "call()", in its function's "return", or else ""."""
    found: set[str] = set()
    left = [(owner, name)]
    for scope, variable in left:
        uses = [use for use in reads(scope).get(variable, []) if not is_checked(file, use)]
        found.update([] if uses else [variable])
        for use in uses:
            onward, holder = feeds(file, use)
            calls = [call + "()" for call in file.callers(use) if call.rpartition(".")[2] not in KEEP_THEIR_ARGUMENT]
            if onward and holder:
                step = owner_of(file, holder, onward) if scope is not file.tree else scope, onward.rpartition(".")[2]
                left += [step] * (step not in left)
            else:
                is_result = scope is not file.tree and isinstance(file.statement(use), ast.Return)
                found.add(calls and (onward or calls[0]) or "return" * is_result or onward)
    return sorted(found) if len(found) <= MOST_ENDS else ["return" * ("return" in found)]


def is_checked(file: File, use: ast.AST) -> bool:
    """Report whether an if only compares a variable with a literal."""
    test = file.parents[use]
    return isinstance(test, ast.Compare) and isinstance(test.comparators[0], ast.Constant) and isinstance(file.parents[test], ast.If)


def is_given(file: File, code: ast.AST, seen: set[str]) -> bool:
    """Report whether a test can choose what some code works on: a parameter, an attribute, or what is made from one."""
    for name in chosen_from(file, code):
        owner = owner_of(file, name, name.id)
        if name.id not in seen and owner is not file.tree:
            seen.add(name.id)
            if any(isinstance(node, ast.arg) or is_given(file, source_of(file, node), seen) for node in bindings(owner)[name.id]):
                return True
    return False


def chosen_from(file: File, code: ast.AST) -> Iterator[ast.Name]:
    """Yield the names in some code, but for those in a call of an open file's method."""
    if isinstance(code, ast.Call) and isinstance(code.func, ast.Attribute) and isinstance(code.func.value, ast.Name):
        handle = code.func.value
        if any(OPENS.match(last_name(source_of(file, node))) for node in bindings(owner_of(file, handle, handle.id)).get(handle.id, [])):
            return
    if isinstance(code, ast.Name):
        yield code
    for child in ast.iter_child_nodes(code):
        yield from chosen_from(file, child)


def source_of(file: File, bound: ast.AST) -> ast.AST:
    """Return the expression that a name is set from."""
    holder = next(outer for outer in file.above(bound) if not isinstance(outer, ast.expr) or isinstance(outer, ast.NamedExpr))
    return getattr(holder, "value", None) or getattr(holder, "iter", None) or getattr(holder, "context_expr", None) or ast.Pass()


def fills(node: ast.AST) -> str:
    """Return the collection that a statement only adds to."""
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
        return name_of(node.targets[0].value)
    if isinstance(node, ast.Expr) and last_name(node.value) in ("set", "setdefault", "put"):
        return name_of(node.value).rpartition(".")[0]
    return ""


def branch(file: File, node: ast.AST, mutant: Mutant) -> dict[str, object] | None:
    """Describe the if whose condition a node is in, or else the innermost branch around it."""
    for inner, outer in zip((node, *file.above(node)), file.above(node)):
        if isinstance(outer, (*FUNCTIONS, ast.ClassDef)):
            break
        if isinstance(outer, ast.If) and inner in outer.orelse:
            return described(file, outer.orelse, outer.orelse[0].lineno - 1, "body")
        if isinstance(outer, ast.If):
            forced = {"False": "off", "True": "on"}.get(str(mutant["text"]), "on" if mutant["operator"] == "negate" else "")
            part = "body" if inner is not outer.test else node is inner and forced or "condition"
            return {**described(file, outer.body, outer.lineno, part), "condition": file.text(outer.test)[:MOST_TEXT]}
        if isinstance(outer, ast.ExceptHandler):
            caught = getattr(outer.type, "elts", [outer.type])
            passes_up = len(outer.body) == 1 and isinstance(outer.body[0], ast.Raise) and all(SYSTEM_ERROR.match(name_of(each)) for each in caught)
            passes_up = passes_up and not any(is_given(file, tried, set()) for tried in getattr(file.parents[outer], "body"))
            return {**described(file, outer.body, outer.lineno, "body"), "passesUp": passes_up}
        if type(outer).__name__ == "match_case" and isinstance(inner, ast.stmt):
            return described(file, getattr(outer, "body"), getattr(outer, "pattern").lineno, "body")
    return described(file, [node], node.lineno, "body") if isinstance(node, (ast.Raise, ast.Expr)) else None


def described(file: File, body: list[ast.stmt], line: int, part: str) -> dict[str, object]:
    last = file.text(body[-1])[:MOST_TEXT] if not hasattr(body[-1], "body") else ""
    return {"last": last, "single": len(body) == 1, "line": line, "bodyLine": body[0].lineno, "part": part}
