"""The operators on statements."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from plumbline_tree import FUNCTIONS, File, Mutant, Operator, holds, is_text, name_of, only_calls


def always(file: File, statement: ast.stmt, rule: str = "may") -> dict[str, object]:
    return {**file.before(statement), "rule": rule}


def assign(file: File, node: ast.AST) -> Iterator[Mutant]:
    """n += 1  =>  n -= 1"""
    if isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Add, ast.Sub)):
        if is_text(node.value) or isinstance(node.value, (ast.List, ast.Tuple)):
            return
        text = file.swapped(node, file.operator_after(node.target), "-=" if isinstance(node.op, ast.Add) else "+=")
        yield file.mutant("assign", node, text, always(file, node))


def branch(file: File, node: ast.AST) -> Iterator[Mutant]:
    """break  =>  continue"""
    if isinstance(node, (ast.Break, ast.Continue)):
        yield file.mutant("branch", node, "continue" if isinstance(node, ast.Break) else "break", always(file, node))


def rebinds(file: File, statement: ast.stmt, target: ast.AST) -> bool:
    """Report whether an assignment's target has a value already. Without a first one, all that follows would only crash."""
    if not isinstance(target, ast.Name):
        return isinstance(target, (ast.Attribute, ast.Subscript))
    scope = next(iter(file.scopes(statement)), file.tree)
    inners = [inner for inner in ast.walk(scope) if getattr(inner, "lineno", statement.lineno) < statement.lineno]
    blocks = [statement, *file.above(statement)]
    return any(
        isinstance(inner, ast.arg) and inner.arg == target.id
        or isinstance(inner, (ast.Global, ast.Nonlocal)) and target.id in inner.names
        or isinstance(inner, ast.Name) and inner.id == target.id and isinstance(inner.ctx, ast.Store) and surely_before(file, file.statement(inner), blocks)
        for inner in inners
    )


def surely_before(file: File, earlier: ast.stmt, blocks: list[ast.AST]) -> bool:
    return earlier in blocks or any(block in blocks for block in file.siblings(earlier))


def remove_statement(file: File, node: ast.AST) -> Iterator[Mutant]:
    """notify(e)  =>  pass"""
    if not isinstance(node, ast.stmt) or hasattr(node, "body") or holds(node, ast.Yield, ast.YieldFrom, ast.NamedExpr):
        return
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) and node.value else []
    lasting = isinstance(node, ast.Delete) and not isinstance(node.targets[0], ast.Name)
    if only_calls([node]) or isinstance(node, ast.AugAssign) or lasting or targets and all(rebinds(file, node, target) for target in targets):
        yield file.mutant("remove-statement", node, "pass", always(file, node), only=only_calls([node]))


def swallow_error(file: File, node: ast.AST) -> Iterator[Mutant]:
    """raise Denied()  =>  pass"""
    if isinstance(node, ast.Raise) and name_of(node.exc) not in ("NotImplementedError", "AssertionError"):
        yield file.mutant("swallow-error", node, "pass", always(file, node, "always"))


def result(file: File, node: ast.AST) -> Iterator[Mutant]:
    """return total  =>  return None"""
    if not isinstance(node, ast.Return) or node.value is None or holds(node, ast.Yield, ast.YieldFrom):
        return
    if not isinstance(node.value, ast.Constant) or node.value.value not in (None, False, True) or type(node.value.value) is int:
        yield file.mutant("return", node, "return None", file.around(node.value, "some", skips=True), input="a result that is not None")


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (*FUNCTIONS, ast.Lambda, ast.ClassDef)):
            yield child
            yield from own_nodes(child)


def empty_body(file: File, node: ast.AST) -> Iterator[Mutant]:
    """def f(): ...  =>  def f(): return"""
    body = file.without_docstring(node.body) if isinstance(node, FUNCTIONS) else []
    if not body or len(body) == 1 and not hasattr(body[0], "body"):  # one statement has its own mutants
        return
    probe = always(file, body[0])
    start, end = int(str(probe["start"])), file.span(body[-1])[1]
    text = "return; yield" if any(isinstance(inner, (ast.Yield, ast.YieldFrom)) for inner in own_nodes(node)) else "return"
    yield file.mutant("empty-body", body[0], text, probe, (start, end), context=(start, start), only=only_calls(body))


STATEMENTS: list[Operator] = [assign, branch, remove_statement, swallow_error, result, empty_body]
