"""The operators for slips that people really make. Each keeps to the places where one is plausible."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from plumbline_constants import bindings
from plumbline_nodes import FUNCTIONS, LITERALS, contains, last_name, name_of, only_calls, targets_of
from plumbline_tree import File, Mutant, Operator

MOST_SETTINGS = 12
PROSE = {
    "help", "description", "doc", "title", "metavar", "label", "verbose_name", "help_text", "summary", "stacklevel",
    "encoding", "repr",
}
EVENT = re.compile(
    r"(?i)(^|_)(audit|emit|notify|send|publish|broadcast|dispatch|record|report|track|incr?|increment"
    r"|enqueue|touch|refresh|invalidate|flush|save|persist|release)($|_)"
)
GUARD = re.compile(
    r"(?i)lock|mutex|semaphore|atomic|transact|begin|retry|timeout|limit|throttl|suppress|require|auth|login|permi"
    r"|guard|protect|valid|synchron"
)


def drop_await(file: File, node: ast.AST) -> Iterator[Mutant]:
    """await save()  =>  save()"""
    if isinstance(node, ast.Await):
        text = file.text(node)[len("await") :].lstrip(" \t")
        yield file.mutant("drop-await", node, text, file.around(node), only=[name_of(node.value)])


def is_worth_dropping(name: str, value: ast.AST) -> bool:
    """Report whether a test could be expected to miss an argument or an entry."""
    if isinstance(value, ast.Constant) and (value.value is None or " " in str(value.value)):
        return False
    empty = isinstance(value, LITERALS) and not list(ast.walk(value))[2:]
    return not (empty or name in PROSE or isinstance(value, ast.JoinedStr) or contains(value, ast.Yield))


def is_table(file: File, node: ast.Call | ast.Dict) -> bool:
    """Report whether the entries are rows of data, and not the settings of one thing."""
    values = [keyword.value for keyword in node.keywords] if isinstance(node, ast.Call) else node.values
    if len(values) > MOST_SETTINGS:
        return True
    return not file.scopes(node) and all(isinstance(value, (*LITERALS, ast.Lambda)) for value in values)


def without(file: File, node: ast.AST, start: int, end: int) -> str:
    """Return a call or a literal without the part that starts and ends there, and without one comma."""
    before, after = file.between(file.span(node)[0], start), file.between(end, file.span(node)[1])
    comma = re.match(r"(\s|#.*)*,[ \t]*", after)
    return before + after[comma.end() :] if comma else re.sub(r",[ \t]*$", "", before) + after


def drop_argument(file: File, node: ast.AST) -> Iterator[Mutant]:
    """fetch(url, verify=True)  =>  fetch(url)"""
    if not isinstance(node, ast.Call) or is_table(file, node):
        return
    for keyword in node.keywords:
        start, end = file.span(keyword.value)
        in_brackets = not file.source[:start].rstrip().endswith(b"=")
        if keyword.arg and not in_brackets and is_worth_dropping(keyword.arg, keyword.value):
            text = without(file, node, file.source.rindex(keyword.arg.encode(), 0, start), end)
            # A decorator is an expression only from Python 3.9 on, so the probe goes round the value.
            probe = file.around(keyword.value)
            yield file.mutant("drop-argument", node, text, probe, within=list(file.callers(keyword)), feeds=keyword.arg)


def field(file: File, node: ast.AST) -> Iterator[Mutant]:
    """return {"id": id, "role": role}  =>  return {"id": id}"""
    if not isinstance(node, ast.Dict) or is_table(file, node):
        return
    if not isinstance(file.parents[node], (ast.Return, ast.Call, ast.keyword)):
        return
    for key, value in zip(node.keys, node.values):
        if not isinstance(key, ast.Constant) or not isinstance(key.value, str):
            continue
        in_brackets = file.between(file.span(key)[1], file.span(value)[0]).strip() != ":"
        if not in_brackets and is_worth_dropping(key.value, value):
            text = without(file, node, file.span(key)[0], file.span(value)[1])
            yield file.mutant("field", node, text, file.around(node, "always"), feeds=key.value)


def drop_guard(file: File, node: ast.AST) -> Iterator[Mutant]:
    """with lock:  =>  if True:"""
    if not isinstance(node, (ast.With, ast.AsyncWith)):
        return
    if any(item.optional_vars or contains(item, ast.Yield, ast.NamedExpr) for item in node.items):
        return
    last = file.span(node.items[-1].context_expr)[1]
    colon = file.source.index(b":", last)
    if b"#" not in file.source[last:colon]:
        only = [name_of(item.context_expr) for item in node.items]
        yield file.mutant("drop-guard", node, "if True", file.before(node), (file.span(node)[0], colon), only=only)


def alone_on_its_lines(file: File, statement: ast.stmt) -> bool:
    after = file.source[file.span(statement)[1] :].lstrip(b" \t")
    return not file.indent(statement).strip() and not after.startswith(b";")


def has_lasting_effect(statement: ast.stmt) -> bool:
    if isinstance(statement, (ast.Assign, ast.AugAssign)):
        return any(isinstance(target, (ast.Attribute, ast.Subscript)) for target in targets_of(statement))
    return bool(only_calls([statement]))


def is_harmless(file: File, guard: ast.If, after: ast.stmt) -> bool:
    """Report whether a statement that runs before its guard could only crash, or change an object that is then lost."""
    changed = getattr(after, "value") if isinstance(after, ast.Expr) else targets_of(after)[0]
    owner = re.split(r"\W", file.text(changed))[0]
    function = next(iter(file.scopes(guard)), file.tree)
    setters = [getattr(file.parents[name], "value", None) for name in bindings(function).get(owner, [])]
    is_new = isinstance(function, FUNCTIONS) and bool(setters) and all(isinstance(value, LITERALS) for value in setters)
    is_being_made = owner == "self" and getattr(function, "name", "") == "__init__" and not isinstance(after, ast.Expr)
    is_absent = file.text(guard.test) == f"{owner} is None"
    return is_absent or isinstance(guard.body[-1], ast.Raise) and (is_new or is_being_made)


def reorder(file: File, node: ast.AST) -> Iterator[Mutant]:
    """A guard that leaves early moves below the next statement, if that has a lasting effect."""
    if not isinstance(node, ast.If) or node.orelse or contains(node.test, ast.NamedExpr):
        return
    block = file.siblings(node)
    if not isinstance(node.body[-1], (ast.Return, ast.Raise, ast.Continue)) or node is block[-1]:
        return
    after = block[block.index(node) + 1]
    if has_lasting_effect(after) and alone_on_its_lines(file, after):
        (start, middle), (resumed, end) = file.span(node), file.span(after)
        text = file.text(after) + file.between(middle, resumed).lstrip(" \t;") + file.text(node)
        harmless = is_harmless(file, node, after)
        yield file.mutant("reorder", node, text, file.before(node), (start, end), only=only_calls([after]), harmless=harmless)


def once(file: File, node: ast.AST) -> Iterator[Mutant]:
    """notify(e)  =>  the same, but only the first time in a process"""
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and EVENT.search(last_name(node.value))):
        return
    if any(isinstance(scope, FUNCTIONS) and scope.name != "__init__" for scope in file.scopes(node)[:1]):
        text = f'globals().get("_mutant_called") or globals().update(_mutant_called=True) or {file.text(node)}'
        shown = "if first_time: " + file.text(node)
        yield file.mutant("once", node, text, file.before(node), shown=shown, remembers=True, only=only_calls([node]))


def bypass(file: File, node: ast.AST) -> Iterator[Mutant]:
    """retry(lambda: f())  =>  (f()); and a decorator that guards a function is taken off"""
    if isinstance(node, ast.Call) and node.args and GUARD.search(name_of(node)):
        work = node.args[-1]
        if isinstance(work, ast.Lambda) and not contains(work.args, ast.arg):
            yield file.mutant("bypass", node, f"({file.text(work.body)})", file.around(node))
    elif isinstance(node, FUNCTIONS):
        for decorator in node.decorator_list:
            start, end = file.span(decorator)
            if GUARD.search(name_of(decorator)) and file.source[start - 1 : start] == b"@":
                yield file.mutant("bypass", decorator, "", file.before(node), (start - 1, end), context=(start, end))


def next_member_value(file: File, members: list[ast.Assign]) -> str:
    """Return the source of a value that no member of an enumeration has, or "" if none can be told."""
    values = [member.value.value for member in members if isinstance(member.value, ast.Constant)]
    numbers = [value for value in values if isinstance(value, int)]
    if values:
        return str(max(numbers) + 1) if numbers else '"mutant"'
    return file.text(members[-1].value) if last_name(members[-1].value) == "auto" else ""


def add_member(file: File, node: ast.AST) -> Iterator[Mutant]:
    """An unwired member joins an enumeration that the file walks."""
    if not isinstance(node, ast.ClassDef) or not {"Enum", "IntEnum", "StrEnum"} & set(map(last_name, node.bases)):
        return
    members = [each for each in node.body if isinstance(each, ast.Assign) and name_of(each.targets[0]).isupper()]
    walked = re.search(rf"(\bin |\b(list|set|tuple|len|sorted)\(){node.name}\b(?!\.)", file.source.decode())
    if not members or not walked or not alone_on_its_lines(file, members[-1]):
        return
    last, value = members[-1], next_member_value(file, members)
    if value:
        text = f"{file.text(last)}\n{file.indent(last)}MUTANT = {value}"
        yield file.mutant("add-member", node, text, file.before(node), file.span(last), named=node.name)


SLIPS: list[Operator] = [drop_await, drop_argument, field, drop_guard, reorder, once, bypass, add_member]
