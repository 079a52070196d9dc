"""The operators on statements."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from plumbline_nodes import FUNCTIONS, contains, is_text, name_of, only_calls, targets_of
from plumbline_tree import File, Mutant, Operator


def assign(file: File, node: ast.AST) -> Iterator[Mutant]:
    """n += 1  =>  n -= 1"""
    if isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Add, ast.Sub)):
        if is_text(node.value) or isinstance(node.value, (ast.List, ast.Tuple)):
            return
        text = file.swapped(node, file.operator_after(node.target), "-=" if isinstance(node.op, ast.Add) else "+=")
        yield file.mutant("assign", node, text, file.before(node))


def branch(file: File, node: ast.AST) -> Iterator[Mutant]:
    """break  =>  continue"""
    if isinstance(node, (ast.Break, ast.Continue)):
        yield file.mutant("branch", node, "continue" if isinstance(node, ast.Break) else "break", file.before(node))


def rebinds(file: File, statement: ast.stmt, target: ast.AST) -> bool:
    """Report whether an assignment's target has a value already. Without a first one, what follows would only crash."""
    if not isinstance(target, ast.Name):
        return isinstance(target, (ast.Attribute, ast.Subscript))
    scope = next(iter(file.scopes(statement)), file.tree)
    earlier = [inner for inner in ast.walk(scope) if getattr(inner, "lineno", statement.lineno) < statement.lineno]
    return any(surely_binds(file, node, target.id, statement) for node in earlier)


def surely_binds(file: File, node: ast.AST, name: str, later: ast.stmt) -> bool:
    """Report whether a node gives a name its value on each way to a later statement."""
    if isinstance(node, ast.arg):
        return node.arg == name
    if isinstance(node, (ast.Global, ast.Nonlocal)):
        return name in node.names
    if not (isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)):
        return False
    around = [later, *file.above(later)]
    return any(sibling in around for sibling in file.siblings(file.statement(node)))


def is_removable(file: File, node: ast.stmt) -> bool:
    if isinstance(node, ast.Delete):
        return not isinstance(node.targets[0], ast.Name)
    if isinstance(node, ast.Assign) and is_text(node.value) and getattr(node.targets[0], "attr", "") == "__doc__":
        return False  # it is a docstring
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return node.value is not None and all(rebinds(file, node, target) for target in targets_of(node))
    return isinstance(node, ast.AugAssign) or bool(only_calls([node]))


def remove_statement(file: File, node: ast.AST) -> Iterator[Mutant]:
    """notify(e)  =>  pass"""
    if isinstance(node, ast.stmt) and is_removable(file, node):
        if not contains(node, ast.Yield, ast.YieldFrom, ast.NamedExpr):
            yield file.mutant("remove-statement", node, "pass", file.before(node), only=only_calls([node]))


def swallow_error(file: File, node: ast.AST) -> Iterator[Mutant]:
    """raise Denied()  =>  pass"""
    if isinstance(node, ast.Raise) and name_of(node.exc) not in ("NotImplementedError", "AssertionError"):
        yield file.mutant("swallow-error", node, "pass", file.before(node, "always"))


def result(file: File, node: ast.AST) -> Iterator[Mutant]:
    """return total  =>  return None"""
    if not isinstance(node, ast.Return) or node.value is None or contains(node, ast.Yield, ast.YieldFrom):
        return
    value = node.value
    if isinstance(value, ast.Constant) and value.value in (None, False, True) and type(value.value) is not int:
        return
    probe = file.around(value, "some", skips=True)
    yield file.mutant("return", node, "return None", probe, input="a result that is not None")


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of a function that are not in a further definition."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (*FUNCTIONS, ast.Lambda, ast.ClassDef)):
            yield child
            yield from own_nodes(child)


def empty_body(file: File, node: ast.AST) -> Iterator[Mutant]:
    """def f(): ...  =>  def f(): return"""
    if not isinstance(node, FUNCTIONS):
        return
    has_docstring = isinstance(node.body[0], ast.Expr) and is_text(node.body[0].value)
    body = node.body[1:] if has_docstring else node.body
    if not body or len(body) == 1 and not hasattr(body[0], "body"):  # one statement has its own mutants
        return
    span = file.start(body[0]), file.span(body[-1])[1]
    is_generator = any(isinstance(inner, (ast.Yield, ast.YieldFrom)) for inner in own_nodes(node))
    text = "return; yield" if is_generator else "return"
    probe = file.before(body[0])
    yield file.mutant("empty-body", body[0], text, probe, span, context=(span[0], span[0]), only=only_calls(body))


STATEMENTS: list[Operator] = [assign, branch, remove_statement, swallow_error, result, empty_body]
