"""The operators for slips that people really make. Each keeps to the places where one is plausible."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from plumbline_statements import always
from plumbline_tree import FUNCTIONS, LITERALS, File, Mutant, Operator, holds, last_name, name_of, only_calls

MOST_SETTINGS = 12
PROSE = {"help", "description", "doc", "title", "metavar", "label", "verbose_name", "help_text", "summary", "stacklevel", "encoding", "repr"}
EVENT = re.compile(
    r"(?i)(^|_)(audit|emit|notify|send|publish|broadcast|dispatch|record|report|track|incr?|increment"
    r"|enqueue|touch|refresh|invalidate|flush|save|persist|release)($|_)"
)
GUARD = re.compile(r"(?i)lock|mutex|semaphore|atomic|transact|begin|retry|timeout|limit|throttl|suppress|require|auth|login|permi|guard|protect|valid|synchron")


def drop_await(file: File, node: ast.AST) -> Iterator[Mutant]:
    """await save()  =>  save()"""
    if isinstance(node, ast.Await):
        yield file.mutant("drop-await", node, file.text(node)[len("await") :].lstrip(" \t"), file.around(node), only=[name_of(node.value)])


def is_prose(node: ast.AST) -> bool:
    empty = isinstance(node, LITERALS) and not list(ast.walk(node))[2:]
    return empty or isinstance(node, ast.JoinedStr) or isinstance(node, ast.Constant) and (node.value is None or " " in str(node.value))


def is_table(file: File, node: ast.Call | ast.Dict) -> bool:
    """Report whether the entries are rows of data, and not the settings of one thing."""
    values = [keyword.value for keyword in node.keywords] if isinstance(node, ast.Call) else node.values
    return len(values) > MOST_SETTINGS or not file.scopes(node) and all(isinstance(value, (*LITERALS, ast.Lambda)) for value in values)


def without(file: File, node: ast.AST, start: int, end: int) -> str:
    """Return a call or a literal without the part that starts and ends there, and without one comma."""
    before, after = file.between(file.span(node)[0], start), file.between(end, file.span(node)[1])
    comma = re.match(r"(\s|#.*)*,[ \t]*", after)
    return before + after[comma.end() :] if comma else re.sub(r",[ \t]*$", "", before) + after


def bare(file: File, value: ast.AST, opener: bytes) -> bool:
    """Report whether a value stands in no brackets of its own after its = or :."""
    return file.source[: file.span(value)[0]].rstrip().endswith(opener)


def drop_argument(file: File, node: ast.AST) -> Iterator[Mutant]:
    """fetch(url, verify=True)  =>  fetch(url)"""
    for keyword in node.keywords if isinstance(node, ast.Call) and not is_table(file, node) else []:
        if keyword.arg and keyword.arg not in PROSE and not is_prose(keyword.value) and bare(file, keyword.value, b"=") and not holds(keyword, ast.Yield):
            start, end = file.span(keyword.value)
            text = without(file, node, file.source.rindex(keyword.arg.encode(), 0, start), end)
            # A decorator is an expression only from Python 3.9 on, so the probe goes round the value.
            yield file.mutant("drop-argument", node, text, file.around(keyword.value), within=list(file.callers(keyword)))


def field(file: File, node: ast.AST) -> Iterator[Mutant]:
    """return {"id": id, "role": role}  =>  return {"id": id}"""
    if not isinstance(node, ast.Dict) or is_table(file, node) or not isinstance(file.parents[node], (ast.Return, ast.Call, ast.keyword)):
        return
    for key, value in zip(node.keys, node.values):
        if isinstance(key, ast.Constant) and isinstance(key.value, str) and key.value not in PROSE and not is_prose(value) and bare(file, value, b":"):
            if file.between(file.span(key)[1], file.span(value)[0]).strip() == ":" and not holds(value, ast.Yield):
                yield file.mutant("field", node, without(file, node, file.span(key)[0], file.span(value)[1]), file.around(node, "always"))


def drop_guard(file: File, node: ast.AST) -> Iterator[Mutant]:
    """with lock:  =>  if True:"""
    if isinstance(node, (ast.With, ast.AsyncWith)) and not any(item.optional_vars or holds(item, ast.Yield, ast.NamedExpr) for item in node.items):
        end = file.source.index(b":", file.span(node.items[-1].context_expr)[1])
        if b"#" not in file.source[file.span(node.items[-1].context_expr)[1] : end]:
            only = [name_of(item.context_expr) for item in node.items]
            yield file.mutant("drop-guard", node, "if True", always(file, node), (file.span(node)[0], end), only=only)


def alone_on_its_lines(file: File, statement: ast.stmt) -> bool:
    start, end = file.span(statement)
    return not file.source[file.starts[statement.lineno - 1] : start].strip() and not file.source[end:].lstrip(b" \t").startswith(b";")


def reorder(file: File, node: ast.AST) -> Iterator[Mutant]:
    """A guard that leaves early moves below the next statement, if that has a lasting effect."""
    if not isinstance(node, ast.If) or node.orelse or not isinstance(node.body[-1], (ast.Return, ast.Raise, ast.Continue)) or holds(node.test, ast.NamedExpr):
        return
    block = file.siblings(node)
    for after in block[block.index(node) + 1 :][:1]:
        targets = after.targets if isinstance(after, ast.Assign) else [after.target] if isinstance(after, ast.AugAssign) else []
        lasting = only_calls([after]) or any(isinstance(target, (ast.Attribute, ast.Subscript)) for target in targets)
        if lasting and alone_on_its_lines(file, after):
            (start, middle), (resumed, end) = file.span(node), file.span(after)
            text = file.text(after) + file.between(middle, resumed).lstrip(" \t;") + file.text(node)
            yield file.mutant("reorder", node, text, always(file, node), (start, end), only=only_calls([after]))


def once(file: File, node: ast.AST) -> Iterator[Mutant]:
    """notify(e)  =>  the same, but only the first time in a process"""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and EVENT.search(last_name(node.value)):
        if any(isinstance(scope, FUNCTIONS) and scope.name != "__init__" for scope in file.scopes(node)[:1]):
            text = f'globals().get("_mutant_called") or globals().update(_mutant_called=True) or {file.text(node)}'
            shown = "if first_time: " + file.text(node)
            yield file.mutant("once", node, text, always(file, node), shown=shown, remembers=True, only=only_calls([node]))


def bypass(file: File, node: ast.AST) -> Iterator[Mutant]:
    """retry(lambda: f())  =>  f(); and a decorator that guards a function is taken off"""
    if isinstance(node, ast.Call) and node.args and GUARD.search(name_of(node)):
        work = node.args[-1]
        if isinstance(work, ast.Lambda) and not ast.dump(work.args).count("arg("):
            yield file.mutant("bypass", node, f"({file.text(work.body)})", file.around(node))
    for decorator in node.decorator_list if isinstance(node, FUNCTIONS) else []:
        start, end = file.span(decorator)
        if GUARD.search(name_of(decorator)) and file.source[start - 1 : start] == b"@" and isinstance(node, ast.stmt):
            yield file.mutant("bypass", decorator, "", always(file, node), (start - 1, end), context=(start, end))


def add_member(file: File, node: ast.AST) -> Iterator[Mutant]:
    """An unwired member joins an enumeration that the file walks."""
    if not isinstance(node, ast.ClassDef) or not any(last_name(base) in ("Enum", "IntEnum", "StrEnum") for base in node.bases):
        return
    members = [member for member in node.body if isinstance(member, ast.Assign) and name_of(member.targets[0]).isupper()]
    walked = re.search(rf"(\bin |\b(list|set|tuple|len|sorted)\(){node.name}\b(?!\.)", file.source.decode())
    if not members or not walked or not alone_on_its_lines(file, members[-1]):
        return
    values = [member.value.value for member in members if isinstance(member.value, ast.Constant)]
    numbers = [value for value in values if isinstance(value, int)]
    value = str(max(numbers) + 1) if numbers else '"mutant"' if values else file.text(members[-1].value) if last_name(members[-1].value) == "auto" else ""
    if value:
        start, end = file.span(members[-1])
        text = f"{file.text(members[-1])}\n{file.between(file.starts[members[-1].lineno - 1], start)}MUTANT = {value}"
        yield file.mutant("add-member", node, text, always(file, node), (start, end), named=node.name)


SLIPS: list[Operator] = [drop_await, drop_argument, field, drop_guard, reorder, once, bypass, add_member]
