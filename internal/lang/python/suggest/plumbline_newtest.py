"""Plans the ways to add an example to a test file: as a row, as a line of the subject's own test, or as a new test."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from plumbline_assertions import Asserter
from plumbline_contract import breaks_contract
from plumbline_example import Example
from plumbline_fixtures import function_for, makes, ready_objects
from plumbline_imports import Imports
from plumbline_place import neighbour, stem_of
from plumbline_request import ASSERTION, NAME_MARK, NEW_TEST, RAISES, REQUEST, Piece, Plan, Unfit
from plumbline_rows import as_row
from plumbline_testfile import Source, Test, marks_of, parameters_of
from plumbline_text import camel, dotted, last_name, names_in, rewritten, snake, stored_in, text_of

# By file, subject and aspect. Sequences with the same share a test, in which only the first finds the object as it was made.
changed_fixtures: set[tuple[str, str, str]] = set()


class Planner:
    """That of one example in one file."""

    def __init__(self, example: Example, file: Source) -> None:
        self.example, self.file, self.imports = example, file, Imports(file)
        self.near = neighbour(file, example)
        self.owner = self.near.owner if self.near else self.new_class()
        self.fixtures: list[str] = []
        self.awaits = self.async_model() if "asyncio.run(" in example.mutant["witness"]["call"] else None
        self.variables = {name: self.free_name(name) for name in stored_in(example.tree)}

    def new_class(self) -> ast.ClassDef | None:
        """Return an empty one if the tests are all in classes, and none of those is about the subject."""
        model = self.file.model
        owners = [test.owner for test in model.tests if test.owner]
        if REQUEST["pytest"] and len(owners) < len(model.tests) or not owners:
            return None
        topic = camel(next((name for name in self.example.imports if name in self.example.mutant["function"].split(".")), self.example.subject))
        form = re.search(r"Tests?(Case)?$", owners[-1].name)
        names = [own + form[0] if form else "Test" + own for own in (topic, topic + "Results", camel(stem_of(self.example.mutant["file"])))]
        base = ""
        if model.is_case(owners[-1]):
            base = self.imports.spell("django.test", "SimpleTestCase") if "django.test" in model.text else self.imports.spell("unittest", "TestCase")
        node = ast.parse(f"class {first_free(names, self.imports.taken)}({base}): pass").body[0]
        assert isinstance(node, ast.ClassDef)
        return node

    def async_model(self) -> Test | None:
        """Return a test that shows how the file runs coroutines."""
        return next((test for test in self.file.tests if isinstance(test.node, ast.AsyncFunctionDef) and test.owner is self.owner), None)

    def free_name(self, name: str) -> str:
        return first_free([name, f"the_{name}"], {local.partition(".")[0] for local in self.imports.bound})

    def spelled(self, line: str) -> str:
        """Return a line with the file's own names."""
        def spell(node: ast.expr) -> str | None:
            if self.awaits and isinstance(node, ast.Call) and dotted(node.func) == "asyncio.run":
                inner = "await " + self.spelled(text_of(line, node.args[0]))
                return inner if line.endswith(text_of(line, node)) else f"({inner})"
            if isinstance(node, ast.Lambda):
                return function_for(self.file, node) or text_of(line, node)
            root, _, rest = dotted(node).partition(".")
            if root in self.variables:
                return self.variables[root] + dotted(node)[len(root) :]
            if root not in self.example.imports:
                return None
            module, is_thing, inner = self.example.imports[root].partition(":")
            first, *others = (f"{inner}.{rest}".strip(".") if is_thing else dotted(node)[len(module) + 1 :]).split(".")
            return ".".join([self.imports.spell(module, first), *others])

        return rewritten(line, spell)

    def with_fixture(self, lines: list[str]) -> list[str]:
        """Let a fixture make the example's first object, if it makes the same."""
        claim = (self.file.path, self.example.subject, self.example.aspect())
        for ready in ready_objects(self.file, self.owner) if claim not in changed_fixtures else ():
            found = [node for node in ast.walk(self.example.tree) if makes(ready, node)]
            first = self.example.tree.body[0]
            if len(found) != 1 or self.example.raises and found[0] is self.example.call:
                continue
            changed_fixtures.update([claim] * bool(self.example.steps))
            self.fixtures = [ready.name] * ("." not in ready.name)
            if isinstance(first, ast.Assign) and first.value is found[0]:
                self.variables[dotted(first.targets[0])] = ready.name
                return lines[1:]
            return [rewritten(line, lambda node: ready.name if makes(ready, node) else None) for line in lines]
        return lines

    def plans(self) -> Iterator[Plan]:
        example, function = self.example, self.example.function()
        if example.call and function and breaks_contract(example.call, function, self.file.tree):
            raise Unfit
        got = RAISES * example.raises + self.spelled(example.got[len(RAISES) * example.raises :])
        if not example.steps and not self.awaits:
            before = list(self.imports.pieces)
            row = as_row(self.file, example, self.spelled(example.actual), got)
            if row:
                yield self.with_imports(row)
            self.imports.pieces = before
        *steps, actual = map(self.spelled, self.with_fixture([*example.steps, example.actual]))
        statements = steps + Asserter(self.file, self.owner, self.imports).statements(actual, got, example.mutated)
        yield self.with_imports(self.added_line(statements) or self.new_test(statements))

    def with_imports(self, plan: Plan) -> Plan:
        return Plan(plan.shape, self.imports.pieces + plan.final, self.imports.pieces + plan.apart)

    def test_name(self, *words: str) -> str:
        name = "_".join(filter(None, ["test", snake(self.example.subject), *words]))
        in_camel = sum(bool(re.match("test[A-Z]", test.node.name)) for test in self.file.model.tests) * 2 > len(self.file.model.tests)
        return "test" + camel(name[5:]) if in_camel else name

    def added_line(self, statements: list[str]) -> Plan | None:
        """A test that has the subject's name, and is a list of cases, takes one more."""
        own = [test for test in self.file.tests if test.node.name == self.test_name() and test.owner is self.owner]
        if not own or len(statements) > 1 or self.awaits or self.example.subject not in names_in(own[-1].node):
            return None
        node, line = own[-1].node, self.file.end_of(own[-1])
        cases = sum(isinstance(inner, ast.Assert) or self.file.lines[inner.lineno - 1].lstrip().startswith("self.assert") for inner in node.body)
        local = stored_in(node) | {getattr(inner, "name", "") for inner in ast.walk(node)} | set(parameters_of(node)) - set(self.fixtures)
        if line is None or node.decorator_list or parameters_of(node) != self.fixtures or 2 * cases < len(node.body):
            return None
        if local & names_in(ast.parse(statements[0])) or (self.fixtures or "self." in statements[0][5:]) and cases < len(node.body):
            return None
        text = self.file.laid_out(statements, self.file.indent_of(node.body[-1]))
        return Plan(ASSERTION, [Piece(line, "line", text)], self.new_test(statements).apart)

    def head(self, name: str, indent: str) -> str:
        marks = [mark for mark in self.awaits.node.decorator_list if re.search("asyncio|anyio|trio", ast.dump(mark))] if self.awaits else []
        typed = {a.arg: text_of(self.file.text, a) for test in self.file.tests for a in test.node.args.args if "parametrize" not in marks_of(test.node)}
        parameters = ["self"] * bool(self.owner) + [typed.get(fixture, fixture) for fixture in self.fixtures]
        lines = [f"@{text_of(self.file.text, mark)}" for mark in marks]
        return self.file.laid_out([*lines, f"{'async ' * bool(self.awaits)}def {name}({', '.join(parameters)}){self.file.hint}:"], indent)

    def new_test(self, statements: list[str]) -> Plan:
        """The plain cases of a subject share a test, if its name is free. Others do if they would have one name."""
        file, example = self.file, self.example
        indent = file.indent_of(self.near.node) if self.near else file.step * bool(self.owner)
        taken = {test.node.name for test in file.tests if test.owner is self.owner}
        aspect, has_head = example.aspect(), bool(self.fixtures or self.awaits)  # tests with other heads cannot be one
        is_plain = not (example.steps or example.raises or example.view() or has_head)
        names = [self.test_name(aspect)] * bool(aspect or is_plain) + [self.test_name(aspect, words) for words in example.details()]
        name = first_free(names, taken)
        shared = self.test_name() if is_plain and self.test_name() not in taken else name
        text = file.laid_out(statements, indent + file.step)
        apart = self.head("test_" + NAME_MARK, indent) + text
        final = self.placed(f"test {shared}", self.head(name, indent), text, self.head(shared, indent))
        return Plan(NEW_TEST, final, self.placed("test apart", "", apart, ""))

    def placed(self, key: str, head: str, text: str, shared_head: str) -> list[Piece]:
        file, owner = self.file, self.owner
        if self.near:
            return [file.beside(self.near.node, key, head, text, shared_head)]
        tops = [node for node in file.tree.body if any(test.node in ast.walk(node) for test in file.tests)]
        line = 0 if not tops else file.below(tops[-1]) if file.can_follow(tops[-1]) else file.above(tops[-1])
        after = bool(tops) and not file.can_follow(tops[-1])
        lead = "" if after else "\n\n"
        if owner is None:
            return [Piece(line, key, text, lead + head, lead + shared_head, close="\n\n" * after)]
        bases = "".join(f"({dotted(base) or last_name(base)})" for base in owner.bases)
        opening = Piece(line, f"test class {owner.name}", f"{lead}class {owner.name}{bases}:\n")
        return [opening, Piece(line, f"{opening.key} {key}", text, head, shared_head, gap="\n"), Piece(line, f"{opening.key} ~", "\n\n" * after)]


def first_free(names: list[str], taken: set[str]) -> str:
    for name in names:
        if name not in taken:
            return name
    raise Unfit
