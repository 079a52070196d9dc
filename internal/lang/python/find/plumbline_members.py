"""The members of an Enum or a Literal: where the conditions have used them all up, and whether their values are read."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from plumbline_constants import bindings, module
from plumbline_nodes import FUNCTIONS, last_name, name_of, number_of
from plumbline_tree import File, Mutant

LEAVES = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def is_ruled_out(file: File, node: ast.AST, mutant: Mutant) -> bool:
    """Report whether a mutant matters only for a value that is no member of the declared type."""
    is_forced = mutant["text"] == "True" and getattr(file.parents[node], "test", None) is node
    seen: dict[str, set[str]] = {}
    for test in [node] * is_forced + list(failed_before(file, node)):
        for subject, member in matches(test):
            if name_of(subject) and not isinstance(subject, ast.Call):
                seen.setdefault(name_of(subject), set()).add(member)
    return any(set() < members_of(file, node, name) <= members and not is_set_before(file, node, name) for name, members in seen.items())


def failed_before(file: File, node: ast.AST) -> Iterator[ast.AST]:
    """Yield the conditions, and the cases of a match, that were all false on the way to a node."""
    for inner, outer in zip((node, *file.above(node)), file.above(node)):
        if isinstance(inner, (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.While)):
            return
        if isinstance(outer, ast.If) and inner in outer.orelse or isinstance(outer, ast.IfExp) and inner is outer.orelse:
            yield getattr(outer, "test")
        cases = getattr(outer, "cases", [])
        for case in cases[: cases.index(inner)] if inner in cases else []:
            patterns = [] if case.guard else getattr(case.pattern, "patterns", []) if type(case.pattern).__name__ == "MatchOr" else [case.pattern]
            values = [pattern.value for pattern in patterns if type(pattern).__name__ == "MatchValue"]
            yield from (ast.Compare(getattr(outer, "subject"), [ast.Eq()], [value]) for value in values)
        block = file.siblings(inner) if isinstance(inner, ast.stmt) else []
        for earlier in block[: block.index(inner)] if isinstance(inner, ast.stmt) else []:
            while isinstance(earlier, ast.If) and isinstance(earlier.body[-1], LEAVES):
                yield earlier.test
                earlier = earlier.orelse[0] if earlier.orelse else ast.Pass()


def matches(test: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Yield each subject and member for which a condition is sure to hold."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        for operand in test.values:
            yield from matches(operand)
    elif isinstance(test, ast.Compare) and len(test.ops) == 1:
        other = test.comparators[0]
        if isinstance(test.ops[0], (ast.Is, ast.Eq)):
            yield from ((test.left, key_of(other)), (other, key_of(test.left)))
        elif isinstance(test.ops[0], ast.In):
            yield from ((test.left, key_of(each)) for each in getattr(other, "elts", []))


def key_of(member: ast.AST) -> str:
    return repr(member.value) if isinstance(member, ast.Constant) else ".".join(name_of(member).split(".")[-2:])


def is_set_before(file: File, node: ast.AST, name: str) -> bool:
    """Report whether a subject is given another value above a node, other than in an arm that does not lead there."""
    around = {node, *file.above(node)}
    for store in ast.walk(next(iter(file.scopes(node)), file.tree)):
        if isinstance(getattr(store, "ctx", None), ast.Store) and name_of(store) == name and file.span(store) < file.span(node):
            statement = file.statement(store)
            block, outer = file.siblings(statement), file.parents[statement]
            is_other_arm = isinstance(outer, ast.If) and outer in around or isinstance(block[-1], LEAVES)
            if not is_other_arm or not around.isdisjoint(block):
                return True
    return False


def members_of(file: File, node: ast.AST, name: str) -> set[str]:
    """Return the members of the type that a parameter or an attribute is declared with, if there are only those."""
    function = next(iter(file.scopes(node)), file.tree)
    declared = fields(file).get(name.rpartition(".")[2], []) if "." in name else bindings(function).get(name, [])
    annotations = [getattr(each, "annotation", None) for each in declared if not isinstance(each, ast.Name)]
    if any(has_default_none(file, each) for each in declared):
        return set()
    found = [members_in(file, annotation, 4) for annotation in annotations]
    return found[0] if found and all(each == found[0] for each in found) else set()


def has_default_none(file: File, node: ast.AST) -> bool:
    outer = file.parents[node]
    default = getattr(node, "value", None)
    if isinstance(outer, ast.arguments):
        pairs = [*zip(reversed([*outer.posonlyargs, *outer.args]), reversed(outer.defaults)), *zip(outer.kwonlyargs, outer.kw_defaults)]
        default = next((value for arg, value in pairs if arg is node), None)
    return isinstance(default, ast.Constant) and default.value is None


@lru_cache(maxsize=None)
def fields(file: File) -> dict[str, list[ast.AST]]:
    """Return what declares the attributes of a file's classes: annotated assignments, and the parameters of __init__."""
    found: dict[str, list[ast.AST]] = {}
    for node, parent in file.parents.items():
        if isinstance(node, ast.AnnAssign):
            found.setdefault(last_name(node.target), []).append(node)
        elif isinstance(node, ast.arg) and getattr(file.parents[parent], "name", "") == "__init__":
            found.setdefault(node.arg, []).append(node)
    return found


def members_in(file: File, annotation: ast.AST | None, steps: int) -> set[str]:
    if isinstance(annotation, ast.Subscript) and last_name(annotation.value) == "Literal":
        listed = getattr(annotation.slice, "value") if type(annotation.slice).__name__ == "Index" else annotation.slice
        return set(map(key_of, getattr(listed, "elts", [listed])))
    return members_named(file, str(annotation.value) if isinstance(annotation, ast.Constant) else name_of(annotation), steps)


def members_named(file: File, name: str, steps: int) -> set[str]:
    nodes = bindings(file.tree).get(name, [])
    if len(nodes) != 1 or not steps:
        return set()
    node, statement = nodes[0], file.parents[nodes[0]]
    if isinstance(node, ast.ClassDef) and any(last_name(base).endswith("Enum") for base in node.bases):
        own = bindings(node).items()
        return {f"{name}.{member}" for member, set_by in own if isinstance(set_by[0], ast.Name) and not member.startswith("_")}
    if isinstance(node, ast.alias) and isinstance(statement, ast.ImportFrom):
        source = module(file, statement.module.split(".") if statement.module else [], statement.level)
        return members_named(source, node.name, steps - 1) if source else set()
    return members_in(file, getattr(statement, "value", None), steps - 1)


def is_unread_value(file: File, node: ast.AST, mutant: Mutant) -> bool:
    """Report whether a mutant gives a member of a plain Enum a new number, which nothing in its package seems to read."""
    statement = file.parents[node]
    owner, number = file.parents.get(statement), number_of(node)
    if number is None or not isinstance(statement, ast.Assign) or not isinstance(owner, ast.ClassDef):
        return False
    is_alias = sum(number_of(getattr(each, "value", each)) in (number, number + 1) for each in owner.body) > 1
    if is_alias or list(map(last_name, owner.bases)) != ["Enum"] or "__init__" in bindings(owner):
        return False
    reads = re.compile(rf"\.value\b|_value_|(?<!class )\b{owner.name}\(".encode())
    texts = [file.source, *package_texts(Path(file.path).parent)]
    return not any(owner.name.encode() in text and reads.search(text) for text in texts)


@lru_cache(maxsize=None)
def package_texts(folder: Path) -> list[bytes]:
    """Return those of the outermost package that a folder is in, or else of the folder's own modules."""
    if folder != folder.parent and (folder.parent / "__init__.py").exists():
        return package_texts(folder.parent)
    paths = folder.glob("**/*.py" if (folder / "__init__.py").exists() else "*.py")
    return [path.read_bytes() for path in paths if os.access(path, os.R_OK) and path.is_file()]
