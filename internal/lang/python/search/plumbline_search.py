"""The program that looks for witnesses. It never imports the project: its sides do.

For each job it starts from the calls that plumbline_calls has recorded, or else from the changed function's signature.
It varies them, and goes on from those that run new lines, come nearer to a boundary, or differ at the change.
"""

from __future__ import annotations

import itertools
import json
import os
import pickle
import re
import traceback
import warnings
from collections import deque
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from random import Random

from plumbline_crash import Crashes
from plumbline_project import RECORDING, REQUEST, Call, Job, Recording
from plumbline_side import Fault, Load, Lost, Side
from plumbline_site import Site, names_in
from plumbline_terms import STAND_IN, Term, is_public
from plumbline_thorough import Tally
from plumbline_usage import guesses_for
from plumbline_vary import Varier, retyped, size_of, substitutions
from plumbline_views import RESULT
from plumbline_witness import Pair, Sides, Trial

INPUTS, STEPS = 1200, 400_000  # the budget of one job
PATIENCE = 250  # so many inputs with nothing new end a search that cannot be thorough
SECOND_LOOK = 240  # so many more inputs are tried for a witness that keeps to the habits of the tests
BATCH, MAX_SEEDS, MAX_SIZE = 30, 240, 2500
MAX_SETBACKS = 4  # differences that did not hold, and processes that died

recording: Recording = pickle.loads(RECORDING.read_bytes())


def module_of(file: str) -> str:
    """Return the name of a file's module. For one that no test imports, go by the nearest folder that is no package."""
    folders = [f for f in recording.path if file.startswith(f + os.sep) and not os.path.exists(os.path.join(f, "__init__.py"))]
    inner = os.path.relpath(file, max(folders or [os.path.dirname(file)], key=len))
    return recording.modules.get(file) or re.sub(r"(\.__init__)?\.py$", "", inner.replace(os.sep, "."))


class Search:
    """That of one job."""

    def __init__(self, job: Job, sides: Sides) -> None:
        self.sites, self.side = [Site(change) for change in job["changes"]], sides.real
        self.calls = [call for test in recording.tests.get(job["id"], []) for call in recording.calls.get(test, [])]
        self.random = Random(b"".join(site.text for site in self.sites))
        self.tally = Tally(self.sites)
        self.changed_names = [names_in(site.real.nodes) for site in self.sites]
        self.known: set[str] = set()
        self.sizes: dict[tuple[int, object], float] = {}  # of the smallest input that has a feature
        self.kept: list[list[Trial]] = [[], [], [], []]  # by how near they come to showing the change
        self.found: list[Trial] = []
        self.planned: deque[Term] = deque(maxlen=300)  # inputs that are aimed at the change
        self.results: set[str] = set()
        self.steps = self.setbacks = self.stale = 0
        terms = [call.term for call in self.calls if call.term]
        named = {part.name.partition(":")[0] for term in terms for part in term.walk() if part.kind in ("own", "other")}
        tested = [module_of(site.file) for site in self.sites if site.file in recording.modules]
        untested = [module_of(site.file) for site in self.sites if site.file not in recording.modules]
        texts = {site.file: Path(site.file).read_bytes() for site in self.sites}
        real = Load(recording.path, recording.django, [], list(dict.fromkeys(sorted(named) + tested)), untested, texts)
        if not sides.real.load(real) and not untested:
            raise Fault(f"{tested[0]} cannot be imported without the tests' runner")
        changed = real._replace(libraries=sides.real.libraries or [], texts={site.file: site.text for site in self.sites})
        own = [call.term for call in self.calls if call.term and call.by_test]
        self.pair = Pair(sides, self.sites, real, changed, [term for term in own if all(part.value != STAND_IN for part in term.walk())])
        self.crashes = Crashes(self.pair)
        constants = [group for site in self.sites for group in (site.nearest, site.constants, site.constants, site.distant)]
        constants.append([part.value for term in terms for part in term.walk()])
        parameters_of, methods_of = (lru_cache(None)(partial(sides.real.ask, verb)) for verb in ("parameters_of", "methods_of"))
        self.varier = Varier(self.random, constants, parameters_of, methods_of)
        for call in self.calls:
            if call.term and (not call.inner or self.is_near(call)):
                self.varier.learn(call.term)
            if call.term and call.returned:
                self.varier.objects[call.returned].append(call.term)

    def is_near(self, call: Call) -> bool:
        return any(file == site.file and line in site.real.watch.after for site in self.sites for file, line in call.ran)

    def seeds(self, wanted: list[Call]) -> list[Term]:
        terms = sorted({repr(call.term): call.term for call in wanted if call.term}.values(), key=size_of)
        return terms[:: len(terms) // MAX_SEEDS + 1]

    def run(self) -> dict[str, object]:
        if not self.pair.reset():
            return {}
        entries = [call for call in self.calls if not call.inner]
        near = [call for call in self.calls if call.by_test and self.is_near(call)]
        self.tally.doubtful |= any(call.term is None for call in near)
        in_file = [call for call in entries if any(file == site.file for site in self.sites for file, _ in call.ran)]
        budget = INPUTS * REQUEST["effort"]
        # A witness is best made as the tests make their calls. Calls of the changed function itself come second.
        enough = any(call.term and is_public(call.term.member) for call in near) and not self.pair.at_import
        witness = self.explore(self.seeds(near if enough else near + (in_file or entries)), budget // 2)
        inner = [call for call in self.calls if call.inner and self.is_near(call)]
        if not witness:
            direct = self.seeds(inner) + self.made_calls(bool(near))
            self.tally.doubtful |= self.has_unknown_options()
            if direct and not any(call.term and call.term.name == direct[0].name for call in near):  # they get the rest to themselves
                self.kept, self.sizes, self.results = [[], [], [], []], {}, set()
                self.planned.clear()
            witness = self.explore(direct, budget)
        crash: dict[str, object] = {}
        with suppress(Lost):
            crash = self.crashes.evidence()
        if witness:
            return {"witness": witness, **crash}
        self.tally.doubtful |= self.setbacks > 0 or self.has_unknown_options()
        if self.tally.tried():
            self.tally.spy(self.pair)
        return {"tried": self.tally.tried(), **crash}

    def has_unknown_options(self) -> bool:
        """Report whether a call that reaches the change has a parameter for which there was no value."""
        near = self.kept[2] + self.kept[3]
        calls = {part.name for trial in near for part in trial.term.walk() if part.kind in ("call", "method") and part.parts[0].kind != "other"}
        return any(not self.varier.values_for(name, p) for name in sorted(calls) for p in self.varier.parameters_of(name))

    def made_calls(self, tested: bool) -> list[Term]:
        """Return calls of the changed functions, from their signatures. Types are guessed only if no test gets there."""
        terms: list[Term] = []
        for site in self.sites:
            for inner in site.names:
                if all(map(is_public, inner.rstrip("+").split("."))):
                    terms += self.calls_of(re.sub(r"(\.__init__)?\+*$", "", f"{module_of(site.file)}:{inner}"), not tested)
        return terms

    def calls_of(self, name: str, guess: bool) -> list[Term]:
        kind, owner = self.side.ask("kind_of", name), name.rpartition(".")[0]
        if not kind:
            return []
        targets = [Term("own", name)] if kind == "call" else self.varier.objects[owner][:4] or self.calls_of(owner, guess)[:2]
        needed = [p for p in self.varier.parameters_of(name) if not p.optional]
        choices = [self.varier.values_for(name, p)[:3] for p in needed]
        guessed = guess and not all(choices)
        if guessed:
            self.tally.doubtful = True
            choices = [own or guesses_for(p.name) for p, own in zip(needed, choices)]
        rows = [[Term(p.kind, p.name, (value,)) for p, value in zip(needed, row)] for row in itertools.islice(itertools.product(*choices), BATCH)]
        terms = [Term(kind, name, (target, *row)) for row in rows for target in targets][: 2 * BATCH]
        return [t.term for t in self.pair.run(terms, set()) if t.real.views and not t.real.crashed][:1] if guessed else terms

    def explore(self, seeds: list[Term], budget: int) -> dict[str, object] | None:
        """Go on until the job has used a budget. Many attempts that make no new input end it too."""
        self.stale, waited = 0, 0
        for _ in range(2 * budget // BATCH):
            if len(self.known) >= budget and not seeds or self.steps > STEPS * budget // INPUTS or self.setbacks >= MAX_SETBACKS:
                break
            if not seeds and not self.planned and self.stale > PATIENCE * REQUEST["effort"] and not self.tally.tried():
                break
            batch, seeds = seeds[:BATCH] or [self.next_input() for _ in range(BATCH * any(self.kept))], seeds[BATCH:]
            try:
                for trial in self.pair.run([term for term in batch if size_of(term) < MAX_SIZE], self.known):
                    self.take(trial)
                self.found = sorted(self.found, key=lambda trial: (self.pair.weakness(trial), size_of(trial.term)))[:8]
                waited += BATCH * bool(self.found)
                is_odd = all(any(self.pair.weakness(trial)[:2]) for trial in self.found)
                witness = None if is_odd and batch and waited < SECOND_LOOK else self.settle()
            except Lost:
                self.setbacks += 1
                continue
            if witness or not batch:
                return witness
        try:
            return self.settle()
        except Lost:
            self.setbacks += 1
            return None

    def settle(self) -> dict[str, object] | None:
        found, self.found = self.found, []
        if not found:
            return None
        simplest = self.pair.shrink(found[0])
        witness = self.pair.witness(self.pair.familiar(simplest, self.varier))
        self.setbacks += witness is None
        self.pair.reset()
        return witness

    def take(self, trial: Trial) -> None:
        real, changed = trial.real, trial.changed
        self.steps += real.steps + (changed.steps if changed else 0)
        self.stale += 1
        self.tally.add(trial)
        self.crashes.add(trial)
        if self.pair.shows(trial):
            self.found.append(trial)
        huge = real.views.get(f"type({RESULT}).__name__") in ('"str"', '"bytes"')  # only a text too long to show has that view
        if real.crashed or not real.views or huge:
            return
        nearness = bool(real.lines) + bool(changed and (real.after or changed.after))
        if changed and (real.after != changed.after or real.hidden != changed.hidden):
            nearness = 3
        features = {(nearness, feature) for feature in (*real.features, bool(changed and real.hidden != changed.hidden))}
        if changed and nearness == 3:  # what only the changed code has run is where a difference can grow
            features |= {(4, feature) for feature in changed.features - real.features}
        size = size_of(trial.term)
        if not features <= self.sizes.keys():
            self.stale = 0
        best = {feature: size for feature in features if size < self.sizes.get(feature, MAX_SIZE) - 0.5}
        if best or len(self.kept[nearness]) < 12 or nearness == 3 and self.random.random() < 0.05:
            self.sizes.update(best)
            self.kept[nearness].append(trial)
            self.plan(trial, nearness)
        elif nearness == 2 and real.decisive and self.random.random() < 0.5:  # varying an input takes it off the boundary
            self.planned.append(self.varier.steer(trial.term, *self.random.choice(real.decisive)))

    def plan(self, trial: Trial, nearness: int) -> None:
        """Aim at what the changed statement has compared. For the first input with each result, try its constants too."""
        self.planned.extend(self.varier.steer(trial.term, *pair) for pair in trial.real.decisive[:6])
        result = trial.real.views.get(RESULT, "")
        if (nearness > 1 or nearness and self.pair.at_import) and result not in self.results and len(self.results) < 3:
            self.results.add(result)
            self.planned.extend(itertools.islice(substitutions(trial.term, [c for site in self.sites for c in site.nearest]), 80))
        if nearness > 1 and any({"isinstance", "list"} <= names or {"isinstance", "tuple"} <= names for names in self.changed_names):
            self.planned.extend(itertools.islice(retyped(trial.term), 3))

    def next_input(self) -> Term:
        if self.planned and self.random.random() < 0.5:
            return self.planned.popleft()
        groups = [group for group in self.kept if group]
        group = groups[-1] if self.random.random() < 0.6 else self.random.choice(groups)
        trial = self.random.choice(group[-4:] if self.random.random() < 0.3 else group)
        if self.found and self.random.random() < 0.5:
            trial = self.random.choice(self.found)
        term = trial.term
        hides = trial.changed and trial.real.hidden != trial.changed.hidden
        if (trial.real.returned or term.kind == "method") and self.random.random() < (0.3 if hides else 0.1):
            return self.varier.follow(term, trial.real.returned)
        for _ in range(self.random.choice([1, 1, 1, 2, 2, 3, 5])):
            term = self.varier.vary(term, trial.real.compared + 3 * trial.real.decisive)
        return self.pair.habits.restored(term) if self.random.random() < 0.5 else term


def answer(job: Job, **fields: object) -> None:
    with open(REQUEST["answers"], "a", encoding="utf-8") as answers:
        answers.write(json.dumps({"job": job["id"], **fields}) + "\n")


def main() -> None:
    warnings.simplefilter("ignore")
    sides = Sides(Side(0), Side(0), [Side(1), Side(3)], Side(2))
    for job in REQUEST["jobs"]:
        answer(job)
        try:
            evidence = Search(job, sides).run()
        except (Lost, SyntaxError):  # the changed code cannot be loaded
            evidence = {}
        except Fault as fault:
            evidence = {"error": str(fault)}
        except Exception:
            answer(job, done=True, error=traceback.format_exc(limit=-2))
            break  # the sides may be out of step, so the next job needs new ones
        answer(job, done=True, **evidence)
    for side in sides.real, sides.changed, *sides.real_again, sides.changed_again:
        side.close()


if __name__ == "__main__":
    main()
