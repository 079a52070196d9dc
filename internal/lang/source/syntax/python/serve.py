"""Answers the requests of package syntax about Python source. It runs none of that source."""

from __future__ import annotations

import ast
import binascii
import bisect
import gc
import hashlib
import itertools
import json
import keyword
import os
import re
import sys
import tokenize
from typing import Dict, Iterator, NamedTuple, Sequence, Union

sys.path.insert(0, os.path.dirname(__file__))  # Python leaves the script's own folder out when it is isolated
from common import Translator  # noqa: E402
from library import look_up  # noqa: E402

Decl = Dict[str, object]
Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
BOM = b"\xef\xbb\xbf"

# What runs for every test in its scope, under pytest or unittest.
HOOKS = set(
    """setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpModule tearDownModule setUpTestData
    load_tests pytestmark pytest_plugins collect_ignore collect_ignore_glob setup teardown setup_method
    teardown_method setup_class teardown_class setup_function teardown_function setup_module teardown_module""".split()
)

# These offer the same types, and tools move imports between them.
TYPE_MODULES = ("typing", "typing_extensions", "collections.abc")

KINDS = {
    tokenize.NAME: "w",
    tokenize.NUMBER: "n",
    tokenize.OP: "m",
    tokenize.ERRORTOKEN: "m",
    tokenize.STRING: "q",
}
# From Python 3.12, an f-string is many tokens. It is one here, as it is before that.
STRING_STARTS = {number for number, name in tokenize.tok_name.items() if name.endswith("STRING_START")}
STRING_ENDS = {number for number, name in tokenize.tok_name.items() if name.endswith("STRING_END")}
PLAIN_STRING = re.compile("[rbuRBU]*['\"]")
NOT_ASCII = re.compile("[^\x00-\x7f]+")


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    text: str = ""


class Source:
    """A file's lines, and the way from the positions that Python gives to offsets in the file's bytes."""

    def __init__(self, data: bytes) -> None:
        mark = len(BOM) if data.startswith(BOM) else 0
        lines = data[mark:].splitlines(keepends=True)
        self.encoding = "utf-8" if mark else tokenize.detect_encoding(iter(lines).__next__)[0]
        self.lines = [line.decode(self.encoding).rstrip("\r\n") + "\n" for line in lines]
        self.starts = list(itertools.accumulate([mark, *map(len, lines)]))

    def parse(self) -> ast.Module:
        return ast.parse("".join(self.lines))

    def ascii_lines(self) -> Iterator[str]:
        """Yields the lines with a letter for each byte of what is not ASCII, so that a column counts bytes."""
        for line in self.lines:
            yield line if line.isascii() else NOT_ASCII.sub(lambda m: "x" * len(m[0].encode(self.encoding)), line)

    def offset(self, line: int, column: int) -> int:
        """Takes a position in the syntax tree, where a column counts the bytes of UTF-8."""
        if self.encoding != "utf-8":
            column = len(self.lines[line - 1].encode()[:column].decode().encode(self.encoding))
        return self.starts[line - 1] + column

    def start(self, node: ast.stmt | ast.expr) -> int:
        return self.offset(node.lineno, node.col_offset)

    def end(self, node: ast.stmt | ast.expr) -> int:
        return self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)


def read_tokens(source: Source) -> tuple[list[Token], list[Token]]:
    """Returns the tokens of the code, and apart from them the comments and docstrings."""
    code: list[Token] = []
    comments: list[Token] = []
    docstrings: list[Token] = []
    line: list[Token] = []
    open_strings: list[int] = []
    starts = source.starts
    tokens = tokenize.generate_tokens(source.ascii_lines().__next__)
    for number, text, (row, column), (end_row, end_column), _ in tokens:
        if number in STRING_STARTS:
            open_strings.append(starts[row - 1] + column)
        elif number in STRING_ENDS:
            start = open_strings.pop()
            if not open_strings:
                line.append(Token("q", start, starts[end_row - 1] + end_column, "f''"))
        elif open_strings:
            continue
        elif number in KINDS:
            line.append(Token(KINDS[number], starts[row - 1] + column, starts[end_row - 1] + end_column, text))
        elif number == tokenize.COMMENT:
            comments.append(Token("c", starts[row - 1] + column, starts[row - 1] + end_column))
        elif number in (tokenize.INDENT, tokenize.DEDENT):
            at = code[-1].end if code else 0
            code.append(Token(">" if number == tokenize.INDENT else "<", at, at))
        elif number == tokenize.NEWLINE and line:
            if len(line) == 1 and PLAIN_STRING.match(line[0].text):
                docstrings.append(line[0]._replace(kind="d"))
            else:
                code.append(Token("l", line[0].start, line[0].start))
                code.extend(without_last_commas(line))
            line = []
    return code, comments + docstrings


def without_last_commas(line: list[Token]) -> list[Token]:
    """Drops a comma before a closing bracket, unless it makes a tuple of one."""
    kept: list[Token] = []
    brackets: list[tuple[int, list[int]]] = []  # each open one, and the commas right inside it
    for token in line:
        text = token.text
        if text in ("(", "[", "{"):
            brackets.append((len(kept), []))
        elif text == "," and brackets:
            brackets[-1][1].append(len(kept))
        elif text in (")", "]", "}"):
            opener, commas = brackets.pop()
            if kept[-1].text == "," and (len(commas) > 1 or not could_hold_tuple(kept, opener)):
                kept.pop()
        kept.append(token)
    return kept


def could_hold_tuple(line: list[Token], opener: int) -> bool:
    """Tells (a,) and x[a,] from f(a,) and [a,]."""
    before = line[opener - 1] if opener else Token("l", 0, 0)
    if before.text == "import":
        return False
    if opener == 1 and before.text in ("match", "case"):
        return True
    is_name = before.kind == "w" and not keyword.iskeyword(before.text)
    follows_value = is_name or before.kind == "q" or before.text in (")", "]", "}")
    return line[opener].text == ("[" if follows_value else "(")


def inner_statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yields the statements, handlers and cases that lie right inside one."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        yield from getattr(node, field, ())


def modules_of(node: ast.AST) -> list[str]:
    """Returns each module that a statement may load, as it is written."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = "." * node.level + (node.module or "")
        return [base] + [base + ("." if node.module else "") + alias.name for alias in node.names]
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Name) and target.id == "pytest_plugins":
            return [n.value for n in ast.walk(node) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
        return []
    return [module for inner in inner_statements(node) for module in modules_of(inner)]


def origins_of(node: ast.Import | ast.ImportFrom) -> list[dict[str, str]]:
    """Returns what an import binds each name to, as the Origin of package syntax."""
    origins = []
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(node, ast.ImportFrom):
            module, member = "." * node.level + (node.module or ""), alias.name
        else:
            module, member = alias.name if alias.asname else name, ""
        origins.append({"name": name, "module": "typing" if module in TYPE_MODULES else module, "member": member})
    return origins


def bound_names(node: ast.AST) -> Iterator[str]:
    """Yields the names that a statement defines or assigns to, in its own scope."""
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias) and node.asname:
        yield node.asname
    elif not isinstance(node, (ast.AugAssign, ast.Lambda, ast.comprehension, ast.Call, ast.Dict)):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def last_name(decorator: ast.expr) -> str:
    """Returns "fixture" for pytest.fixture(...)."""
    if isinstance(decorator, ast.Call):
        return last_name(decorator.func)
    return decorator.attr if isinstance(decorator, ast.Attribute) else getattr(decorator, "id", "")


def decorator_options(node: Function | ast.ClassDef, name: str) -> list[object]:
    """Returns the values that decorators give to a keyword. One that is no constant is an Ellipsis."""
    calls = [decorator for decorator in node.decorator_list if isinstance(decorator, ast.Call)]
    values = [option.value for call in calls for option in call.keywords if option.arg == name]
    return [value.value if isinstance(value, ast.Constant) else ... for value in values]


def parameters_of(function: Function) -> list[ast.arg]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in every if parameter]


def role_of(function: Function) -> str:
    if function.name in HOOKS or function.name.startswith("pytest_") or any(decorator_options(function, "autouse")):
        return "hook"
    is_fixture = any(last_name(decorator) in ("fixture", "yield_fixture") for decorator in function.decorator_list)
    return "test" if function.name.startswith("test") and not is_fixture else "named"


class Outliner:
    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self.source = source
        self.lines = [token.start for token in tokens if token.kind == "l"]
        self.colons = [token.start for token in tokens if token.text == ":"]
        self.parentheses = [token.start for token in tokens if token.text == "("]

    def line_start(self, node: ast.stmt) -> int:
        """Returns where the logical line starts that has a statement's first decorator, or else the statement."""
        first = self.source.start((getattr(node, "decorator_list", None) or [node])[0])
        return self.lines[bisect.bisect_right(self.lines, first) - 1]

    def block(self, body: Sequence[ast.stmt]) -> list[Decl]:
        """Statements that share a line are one declaration."""
        decls = []
        for start, group in itertools.groupby((s for s in body if not is_docstring(s)), self.line_start):
            statements = list(group)
            decl = self.describe(statements)
            decl.update(start=start, end=self.source.end(statements[-1]))
            decls.append(decl)
        return decls

    def describe(self, statements: list[ast.stmt]) -> Decl:
        first = statements[0]
        if isinstance(first, DEFINITIONS):
            return self.definition(first)
        if len(statements) == 1 and isinstance(first, (ast.Import, ast.ImportFrom)):
            names = [alias.asname or alias.name.partition(".")[0] for alias in first.names]
            return {"role": "import", "binds": names, "modules": modules_of(first), "origins": origins_of(first)}
        names = list(dict.fromkeys(name for s in statements for name in bound_names(s) if name != "_"))
        assigns = all(type(s).__name__ in ("Assign", "AnnAssign", "TypeAlias") for s in statements)
        name = names[0] if names and assigns else ""
        return {"role": "hook" if not name or name in HOOKS else "named", "name": name, "binds": names}

    def definition(self, node: Function | ast.ClassDef) -> Decl:
        first = self.source.start((getattr(node.body[0], "decorator_list", None) or node.body)[0])
        colon = self.colons[bisect.bisect_left(self.colons, first) - 1]
        aliases = [alias for alias in decorator_options(node, "name") if isinstance(alias, str)]
        decl: Decl = {"name": node.name, "binds": [node.name, *aliases], "body": colon}
        if isinstance(node, ast.ClassDef):
            decl.update(role="group", children=self.block([s for s in node.body if self.line_start(s) > colon]))
            return decl
        type_parameters = getattr(node, "type_params", None)
        after = self.source.end(type_parameters[-1]) if type_parameters else self.source.start(node)
        decl.update(role=role_of(node), func=True, parameters=[parameter.arg for parameter in parameters_of(node)])
        decl.update(params=self.parentheses[bisect.bisect_left(self.parentheses, after)])
        return decl


def is_about_types(node: ast.AST) -> bool:
    """Tells a statement that is there for a type checker."""
    if isinstance(node, ast.If):
        return last_name(node.test) == "TYPE_CHECKING" and not node.orelse
    if isinstance(node, FUNCTIONS):
        return any(last_name(decorator) == "overload" for decorator in node.decorator_list)
    if isinstance(node, ast.AnnAssign):
        return last_name(node.annotation) == "TypeAlias"
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
        return last_name(node.value) in ("TypeVar", "TypeVarTuple", "ParamSpec", "NewType")
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Subscript):
        return last_name(node.value.value) in ("Union", "Optional", "Callable")
    return type(node).__name__ == "TypeAlias"


def type_ranges(source: Source, tree: ast.Module, tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each piece that only says what type something has."""
    leads = [token.start for token in tokens if token.text in (":", "->")]
    words = {token.text for token in tokens}
    casts = "cast" in words and not words.isdisjoint(TYPE_MODULES)  # other libraries have a cast too
    for node in ast.walk(tree):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if annotation:
            yield leads[bisect.bisect_left(leads, source.start(annotation)) - 1], source.end(annotation)
        if isinstance(node, ast.stmt) and is_about_types(node):
            first = source.start((getattr(node, "decorator_list", None) or [node])[0])
            yield first - isinstance(node, FUNCTIONS), source.end(node)  # with a decorator's sign
        elif isinstance(node, ast.ClassDef):
            yield from ((source.end(b.value), source.end(b)) for b in node.bases if isinstance(b, ast.Subscript))
        elif casts and isinstance(node, ast.Call) and len(node.args) == 2 and is_cast(node.func):
            yield source.start(node), source.start(node.args[1])
            yield source.end(node.args[1]), source.end(node)


def is_cast(function: ast.expr) -> bool:
    owner = getattr(function.value, "id", "") if isinstance(function, ast.Attribute) else "typing"
    return owner in ("t", *TYPE_MODULES) and not isinstance(function, ast.Call) and last_name(function) == "cast"


def outline(source: Source) -> dict[str, object]:
    tree = source.parse()
    code, remarks = read_tokens(source)
    tokens = code + remarks
    return {
        "kinds": "".join([token.kind for token in tokens]),
        "offsets": [offset for token in tokens for offset in token[1:3]],
        "types": [offset for piece in type_ranges(source, tree, code) for offset in piece],
        "decls": Outliner(source, code).block(tree.body),
        "imports": modules_of(tree),
    }


def is_docstring(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, (str, bytes))


def erase_annotations(body: list[ast.stmt]) -> None:
    """Those of a decorated function stay, since a decorator may act on them. So do those of fields."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            erase_annotations(node.body)
        elif isinstance(node, FUNCTIONS):
            if all(getattr(d, "id", "") in ("staticmethod", "classmethod", "property") for d in node.decorator_list):
                node.returns = None
                for parameter in parameters_of(node):
                    parameter.annotation = None
            erase_local_annotations(node)


def erase_local_annotations(node: ast.AST) -> None:
    """Makes plain assignments of the annotated ones in a function. Nothing can read those annotations."""
    for field in ("body", "orelse", "finalbody"):
        block = getattr(node, field, [])
        for i, inner in enumerate(block):
            if isinstance(inner, ast.AnnAssign) and inner.value:
                block[i] = ast.Assign([inner.target], inner.value, None)
            elif isinstance(inner, ast.AnnAssign):
                inner.annotation = ast.Constant(None, None)
    for inner in inner_statements(node):
        if isinstance(inner, DEFINITIONS):
            erase_annotations([inner])
        else:
            erase_local_annotations(inner)


def digest(source: Source) -> dict[str, object]:
    tree = source.parse()
    erase_annotations(tree.body)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None  # the u of u"text"
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list):
                block[:] = [statement for statement in block if not is_docstring(statement)]
    return {"digest": hashlib.sha256(ast.dump(tree).encode(errors="backslashreplace")).hexdigest()}


def tree(source: Source) -> dict[str, object]:
    return {"tree": Translator(source.offset).module(source.parse(), source.starts[-1])}


def library(source: Source) -> dict[str, object]:
    return look_up(source.lines[0].strip())


ANSWERS = {"outline": outline, "digest": digest, "tree": tree, "library": library}


def main() -> None:
    if sys.version_info < (3, 8):
        sys.exit("this is Python " + sys.version.split()[0])
    gc.disable()  # trees and tokens have no cycles, and looking for some takes much of the time
    sys.setrecursionlimit(5000)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            source = Source(binascii.a2b_base64(request["text"] or ""))
            answer = ANSWERS[request["want"]](source)
        except SyntaxError as error:
            answer = {"error": f"{error.msg} (line {error.lineno or 1})"}
        except (ValueError, RecursionError, MemoryError, tokenize.TokenError) as error:
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
