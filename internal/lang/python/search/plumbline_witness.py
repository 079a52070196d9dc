"""Runs inputs on both sides, and turns one on which they differ into a witness: simple, narrow, and repeatable."""

from __future__ import annotations

import ast
import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from plumbline_habits import Habits
from plumbline_side import Load, Side
from plumbline_site import Site
from plumbline_terms import MEMBERS, SEQUENCES, Program, Term, Unknown, is_function, program_of
from plumbline_trace import Outcome
from plumbline_vary import Varier, places_in, replaced, simpler, size_of
from plumbline_views import CRASHES, ENDLESS, RAISES, RESULT, SHORT

STEPS = 20_000  # an input on which the real code takes more is dropped
STEPS_OF_ENDLESS = 500_000
MAX_SHRINKS, BATCH = 400, 16
MAX_GROWTH = 12  # by which a value of the tests may be larger than the simplest
MAX_CALL, MAX_RESULT = 1200, 400
WHOLE = RESULT, f"list({RESULT})", f"asyncio.run({RESULT})"  # the views of all that a call gives
MISFIT = re.compile(CRASHES + "(Type|Attribute)Error")
REFUSAL = re.compile(CRASHES + "(Index|Key|Value|ZeroDivision)Error")


class Sides(NamedTuple):
    real: Side
    changed: Side
    # These have other clocks and other orders of sets.
    real_again: list[Side]
    changed_again: Side


class Trial(NamedTuple):
    term: Term
    real: Outcome
    changed: Outcome | None  # None if the input is of no use, or does not get near the change

    def differences(self) -> list[str]:
        """Return the expressions that may show one, the likeliest to read well first."""
        if not self.changed or not self.changed.views or self.real.crashed or self.real.views == self.changed.views:
            return []
        real, changed = self.real.views, self.changed.views
        found = [f"{path} is None" for path, text in changed.items() if text == "None" and path not in real and any(path in p for p in real)]
        own = [path for path, text in real.items() if not text.startswith(CRASHES) and differ(text, changed.get(path))]
        return found + sorted(own, key=lambda path: (path.startswith("type("), path not in changed and path[:5] != "bool(", len(real[path]) > SHORT))


def differ(got: str, mutated: str | None) -> bool:
    """Report whether a test that expects one text would plainly fail on the other. 1 is equal to 1.0 and to True."""
    if got == mutated or 'float("nan")' in got:
        return False
    with suppress(ValueError, SyntaxError, TypeError, OverflowError):  # one is not a literal
        return not alike(ast.literal_eval(got), ast.literal_eval(mutated or ""))
    return True


def alike(a: Any, b: Any) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, abs_tol=1e-12)
    if isinstance(a, (list, tuple)) and type(a) is type(b):
        return len(a) == len(b) and all(map(alike, a, b))
    return bool(a == b)


class Pair:
    """The two sides of one job."""

    def __init__(self, sides: Sides, sites: list[Site], real: Load, changed: Load, seeds: list[Term]) -> None:
        self.seeds = seeds  # the calls that tests make themselves
        self.habits, self.accepted = Habits(seeds), seeds  # those that are not known to fail
        self.expected: set[tuple[str, str]] = set()  # the failures that those have, by function
        self.sides, self.real, self.changed = sides, real, changed
        self.at_import = any(site.at_import for site in sites)
        self.inserts = any(site.adds_lines or not site.real.changed for site in sites)  # so the real side may not see it reached
        self.real_watches = {site.file: site.real.watch for site in sites}
        self.changed_watches = {site.file: site.other.watch for site in sites}

    def reset(self) -> bool:
        return self.sides.real.load(self.real) and self.sides.changed.load(self.changed)

    def run(self, terms: list[Term], known: set[str]) -> list[Trial]:
        """Run those whose text is not known yet."""
        inputs = []
        for term in terms:
            with suppress(Unknown):
                program = program_of(term, keep=True)
                if program.text not in known:
                    known.add(program.text)
                    inputs.append((term, program))
        real = self.sides.real.run([(program, STEPS) for _, program in inputs], self.real_watches)
        self.expect([term for term, _ in inputs], real)
        real = [self.as_meant(term, outcome) for (term, _), outcome in zip(inputs, real)]
        near = [at for at, o in enumerate(real) if o.views and o.steps <= STEPS and (o.after or o.lines and self.inserts or self.at_import)]
        changed = self.sides.changed.run([(inputs[at][1], 2000 + 20 * real[at].steps) for at in near], self.changed_watches)
        by_input = {at: self.as_meant(inputs[at][0], outcome) for at, outcome in zip(near, changed)}
        return [Trial(term, real[at], by_input.get(at)) for at, (term, _) in enumerate(inputs)]

    def expect(self, terms: list[Term], outcomes: list[Outcome]) -> None:
        """A test that passes has expected its call to fail. So that failure is no accident in that function."""
        for term, outcome in zip(terms, outcomes):
            failures = list(filter(REFUSAL.fullmatch, outcome.views.values())) if outcome.crashed else []
            self.expected.update((term.name, text) for text in failures if term in self.seeds)
        failed = [term for term, o in zip(terms, outcomes) if any(o.views.get(path, "").startswith((RAISES, CRASHES)) for path in WHOLE)]
        if any(term in self.accepted for term in failed):  # a test of bad input says nothing of what is usual
            self.accepted = [term for term in self.accepted if term not in failed]
            self.habits = Habits(self.accepted)

    def meant(self, term: Term, text: str) -> str:
        return text.replace(CRASHES, RAISES, 1) if (term.name, text) in self.expected else text

    def as_meant(self, term: Term, outcome: Outcome) -> Outcome:
        if not outcome.crashed or not self.expected:
            return outcome
        views = {path: self.meant(term, text) for path, text in outcome.views.items()}
        return outcome._replace(views=views, crashed=views == outcome.views)

    def shows(self, trial: Trial) -> bool:
        """A failure shows nothing if it may come of a function that the search has picked, an ignored input or a garbled format."""
        if not trial.changed or not trial.differences():
            return False
        misfit = any(MISFIT.match(trial.changed.views.get(path, "")) for path in WHOLE)
        ignored = trial.changed.crashed and trial.real.views.get(RESULT) == "None"
        if any(misfit and is_function(new) or ignored and new.kind in SEQUENCES for new in self.habits.new_in(trial.term)):
            return False
        if trial.real.views.get(RESULT, "").startswith(RAISES) and self.fails_early(trial.term):
            return False
        return not (self.weakness(trial)[2] and self.habits.garbles_format(trial.term))

    def fails_early(self, term: Term) -> bool:
        """Report whether the real code refuses to make the object or an argument of a call, so that the call is never made."""
        parts = [part.parts[0] if part.kind in ("argument", "keyword") else part for part in term.parts]
        made = [(program_of(part), STEPS) for part in parts if any(inner.kind == "call" for inner in part.walk())]
        return any(outcome.views.get(RESULT, "").startswith((RAISES, CRASHES)) for outcome in self.sides.real.run(made, {}, exact=True))

    def weakness(self, trial: Trial) -> tuple[bool, int, int]:
        """The best evidence is a difference between values, for an input like the tests', with no clock on the way.

        A run that seems to be endless may only be slow.
        """
        results = [outcome.views.get(path, "") for outcome in (trial.real, trial.changed) if outcome for path in WHOLE]
        fails = 2 if ENDLESS in results else any(result.startswith((RAISES, CRASHES)) for result in results)
        return trial.real.doubtful, self.habits.broken(trial.term), fails

    def shrink(self, trial: Trial) -> Trial:
        known: set[str] = set()
        terms = simpler(trial.term)
        while terms and len(known) < MAX_SHRINKS:
            better = [t for t in self.run(terms[:BATCH], known) if self.shows(t) and self.weakness(t) <= self.weakness(trial)]
            trial, terms = (better[0], simpler(better[0].term)) if better else (trial, terms[BATCH:])
            known.difference_update(program_of(t.term, keep=True).text for t in better[1:])
        return trial

    def familiar(self, trial: Trial, varier: Varier) -> Trial:
        """Take the objects and the strings of the tests, where they show the same. A fixture may then make the object."""
        for path, _ in list(places_in(trial.term))[::-1]:  # the inner places first, so that the others stay where they are
            part = dict(places_in(trial.term))[path]
            places = [((*path, 0), part.parts[0], varier.objects[part.owner])] if part.kind in MEMBERS and part.parts[0].kind == "call" else []
            for at, argument in enumerate(part.parts if part.kind == "call" or part.kind in MEMBERS else ()):
                if at and type(argument.parts[0].value) is str and argument.parts[0].value:
                    places.append(((*path, at, 0), argument.parts[0], varier.given[part.name, argument.name]))
            for place, old, known in places:
                alike = {repr(t): t for t in known if (t.kind, t.name, type(t.value)) == (old.kind, old.name, type(old.value)) and t.value != ""}
                usual = [alike[text] for text, _ in Counter(map(repr, known)).most_common() if text in alike]
                terms = [replaced(trial.term, place, term) for term in usual if size_of(term) < size_of(old) + MAX_GROWTH][:4]
                same = (t for t in self.run(terms, set()) if t.differences()[:1] == trial.differences()[:1] and self.weakness(t) <= self.weakness(trial))
                trial = next(same, trial)
        return trial

    def witness(self, trial: Trial) -> dict[str, object] | None:
        """The text of a witness is run as it stands, twice in each of some new processes."""
        for program in list(narrowed(trial))[:3]:
            got = repeated(self.sides.real, self.real, program, STEPS)
            meant = self.meant(trial.term, got or "")
            if not got or meant.startswith(CRASHES) or got == ENDLESS or got.endswith("(...)") or len(got) > MAX_RESULT:
                continue
            mutated = repeated(self.sides.changed, self.changed, program, STEPS_OF_ENDLESS)
            if not mutated or not differ(meant, mutated.replace(CRASHES, RAISES, 1)) or len(mutated) > MAX_RESULT:
                continue
            if any(len(value) > 7 and value in got + mutated for value in os.environ.values()):
                continue
            if any(repeated(side, self.real, program, STEPS) != got for side in self.sides.real_again):
                continue
            if mutated == ENDLESS or repeated(self.sides.changed_again, self.changed, program, STEPS_OF_ENDLESS) == mutated:
                imports = {**self.sides.real.run([(program, STEPS)], {}, exact=True)[0].imports, **program.imports}
                imports = {name: origin for name, origin in imports.items() if not origin.startswith("builtins:")}
                return {"call": program.text, "got": meant, "mutated": re.sub("^" + CRASHES, RAISES, mutated), "imports": imports}
        return None


def narrowed_to(program: Program, path: str) -> Program:
    text = path.replace(RESULT, program.expression)
    in_brackets = path == RESULT and text[0] == "(" and isinstance(ast.parse(text, mode="eval").body, (ast.Compare, ast.BinOp, ast.UnaryOp))
    return program._replace(expression=text[1:-1] if in_brackets else text)


def narrowed(trial: Trial) -> Iterator[Program]:
    plain, kept = program_of(trial.term), program_of(trial.term, keep=True)
    for path in trial.differences():
        if RESULT in path:
            program = narrowed_to(plain, path)
        else:
            first = () if kept.expression in kept.variables else (kept.expression,)
            consumed = [view.replace(RESULT, kept.expression) for view in trial.real.views if view in WHOLE[1:]]
            program = kept._replace(statements=(*kept.statements, *(consumed or first)), expression=path)
        if len(program.text) <= MAX_CALL:
            yield program


def repeated(side: Side, load: Load, program: Program, limit: int) -> str | None:
    """Return a program's result, if it is the same the second time."""
    if not side.load(load):
        return None
    first = side.run([(program, limit)], {}, exact=True)[0].views.get(RESULT)
    return first if first == ENDLESS or first == side.run([(program, limit)], {}, exact=True)[0].views.get(RESULT) else None
