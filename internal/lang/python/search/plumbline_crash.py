"""Picks out an input that is like those of the tests, and on which the real code crashes or hangs."""

from __future__ import annotations

import re

from plumbline_terms import Term, is_public, program_of
from plumbline_vary import simpler, size_of
from plumbline_views import CRASHES, ENDLESS, RAISES, RESULT
from plumbline_witness import BATCH, STEPS_OF_ENDLESS, Pair, Trial, narrowed_to, repeated

ACCIDENT = re.compile(f"{CRASHES}(Index|ZeroDivision|UnboundLocal|Recursion|Type|Attribute)Error|{ENDLESS}")
MISUSE = re.compile("(Type|Attribute)Error")  # with other strings or lengths, the input may be at fault
LARGEST, MAX_SHRINKS = 1000, 60


def is_like(term: Term, seed: Term) -> bool:
    """Report whether two differ only in their numbers, their strings and the lengths of their lists."""
    if term.kind == seed.kind and term.kind in ("list", "set", "dict"):
        return all(any(is_like(part, other) for other in seed.parts) for part in term.parts)
    alike = (term.kind, term.name, type(term.value), len(term.parts)) == (seed.kind, seed.name, type(seed.value), len(seed.parts))
    return alike and all(map(is_like, term.parts, seed.parts))


def differs_in_numbers(term: Term, seed: Term) -> bool:
    ours, theirs = ([(p.kind, p.name, len(p.parts), type(p.value) in (int, float) or p.value) for p in own.walk()] for own in (term, seed))
    return ours == theirs


def is_modest(term: Term) -> bool:
    value = term.value
    if isinstance(value, (str, bytes)):
        return len(value) < 40
    return is_public(term.member) and (term.kind != "atom" or isinstance(value, (int, float)) and abs(value) <= LARGEST)


class Crashes:
    """Those of one job."""

    def __init__(self, pair: Pair) -> None:
        self.pair, self.seeds = pair, pair.seeds
        self.smallest: Trial | None = None
        self.tested: set[tuple[str, str]] = set()  # the accidents that the tests' own calls have, by function

    def accident_in(self, trial: Trial) -> tuple[str, str] | None:
        """Return the view that shows one, and its text."""
        found = next(((path, text) for path, text in trial.real.views.items() if ACCIDENT.fullmatch(text)), None)
        if not found or not trial.real.crashed or not trial.real.lines or trial.real.doubtful or RESULT not in found[0]:
            return None
        if trial.term in self.seeds:
            self.tested.add((trial.term.name, found[1]))
        if (trial.term.name, found[1]) in self.tested or not all(map(is_modest, trial.term.walk())):
            return None
        fits = differs_in_numbers if MISUSE.search(found[1]) else is_like
        return found if any(fits(trial.term, seed) for seed in self.seeds) else None

    def add(self, trial: Trial) -> None:
        if trial.real.crashed and (not self.smallest or size_of(trial.term) < size_of(self.smallest.term) or trial.term in self.seeds):
            self.smallest = trial if self.accident_in(trial) else self.smallest

    def evidence(self) -> dict[str, object]:
        trial = self.smallest
        known: set[str] = set()
        found = trial and self.accident_in(trial)
        if not trial or not found or not self.pair.reset():
            return {}
        while len(known) < MAX_SHRINKS and found[1] != ENDLESS:
            better = [other for other in self.pair.run(simpler(trial.term)[:BATCH], known) if self.accident_in(other) == found]
            if not better:
                break
            trial = better[0]
        program = narrowed_to(program_of(trial.term), found[0])
        if repeated(self.pair.sides.real_again[0], self.pair.real, program, STEPS_OF_ENDLESS) != found[1]:
            return {}
        return {"crash": {"call": program.text, "got": found[1].replace(CRASHES, RAISES)}}
