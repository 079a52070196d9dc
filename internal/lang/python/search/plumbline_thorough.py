"""Decides whether a search that found no witness was thorough. That turns a failure into a note, so any doubt says no."""

from __future__ import annotations

import ast
import re

from plumbline_site import Site, head_of, names_in, nodes_in, stored_in
from plumbline_terms import MEMBERS, Term, call, is_function
from plumbline_trace import shares
from plumbline_vary import places_in, replaced
from plumbline_views import RAISES, RESULT
from plumbline_witness import Pair, Trial

LEAST_INPUTS, LEAST_CALLBACKS = 40, 4
SPY = Term("lambda", "(lambda function: lambda *spied, **options: function(*spied, **options))")  # a run sees its calls
LARGE = 100  # a number above this may be a size that no input has
FIXED = {"isinstance", "version_info", "platform", "TYPE_CHECKING"}  # a search does not vary what these ask about
# Accidents that say that an input is of the wrong shape. Others, such as a ValueError, a test may well expect.
MISUSE = re.compile(r"crashes with (Type|Attribute|Index|Assertion|Name|Recursion|Memory|Overflow|Syntax)Error")


class Tally:
    def __init__(self, sites: list[Site]) -> None:
        self.sites = sites
        self.doubtful = any(site.at_import or shares(tuple(site.real.names | site.other.names)) for site in sites)
        self.doubtful |= any(isinstance(c, (int, float)) and abs(c) > LARGE for site in sites for c in site.nearest)
        self.doubtful |= any(site.has_pattern for site in sites)  # no line shows which of its cases were tried
        self.lines: set[tuple[str, int]] = set()
        self.reached = 0
        self.differed = 0  # at the changed statement
        self.gaps: set[tuple[str, int]] = set()
        self.accepted = False  # an input that differed there has had a result that is no refusal
        self.refused_text = False
        self.with_callbacks: list[Trial] = []

    def add(self, trial: Trial) -> None:
        real, changed = trial.real, trial.changed
        if not real.lines:
            return
        if not real.crashed:
            self.lines |= real.lines
            self.gaps |= real.gaps
        if not changed:
            self.doubtful |= not real.views
            return
        if real.crashed:
            self.doubtful |= real.views != changed.views and not any(map(MISUSE.match, real.views.values()))
            return
        if not real.after and not changed.after:
            return
        self.reached += 1
        self.doubtful |= real.doubtful or changed.doubtful or real.views != changed.views or real.hidden != changed.hidden
        if callbacks_in(trial.term):
            self.with_callbacks.append(trial)
        if real.after and changed.after and real.after != changed.after:  # an old Python does not see "if False:" run
            self.differed += 1
            result = real.views.get(RESULT, real.views.get(f"bool({RESULT})", ""))
            refused = result in ("None", "False") or result.startswith(RAISES)
            self.accepted |= not refused
            self.refused_text |= refused and any(isinstance(t.value, (str, bytes)) and len(t.value) > 2 for t in trial.term.walk())

    def spy(self, pair: Pair) -> None:
        """Run the inputs with callbacks once more, to see that both versions call those alike. They have to have been varied."""
        trials = sorted(self.with_callbacks, key=lambda t: bool(t.changed and t.real.after == t.changed.after))[: 3 * LEAST_INPUTS]
        names = {part.name for trial in self.with_callbacks for _, part in callbacks_in(trial.term)}
        self.doubtful |= 0 < len(names) < LEAST_CALLBACKS
        again = pair.run([spied(trial.term) for trial in trials], set())
        self.doubtful |= len(again) < len(trials)
        for before, (_, real, changed) in zip(trials, again):
            self.doubtful |= not changed or real.crashed != before.real.crashed or (real.views, real.hidden) != (changed.views, changed.hidden)

    def covers(self, site: Site) -> bool:
        """Report whether the changed functions' statements have all run.

        No input leads to code for other types or systems, or to some handlers. That is excused if the change has often
        made a difference, and such code is not the only reader of what it sets.
        """
        ran = [s for s in site.real.needed if any((site.file, n) in self.lines for n in head_of(s))]
        left = [s for s in site.real.needed if s not in ran]
        if not left or self.differed < LEAST_INPUTS or self.with_callbacks:  # a callback could lead there
            return not left
        guards = [n for n in nodes_in(site.real.functions) if isinstance(n, ast.ExceptHandler) or isinstance(n, ast.If) and names_in([n.test]) & FIXED]
        excused = set(nodes_in(guards)) - set(nodes_in(site.real.changed))
        later = [s for s in ran if s.lineno > max(site.real.watch.changed, default=0) and not hasattr(s, "body")]
        return excused.issuperset(left) and stored_in(site.real.changed + site.other.changed) & names_in(left) <= names_in(later)

    def tried(self) -> int:
        """Return the number of inputs that reached the change, or 0 if the search was not thorough."""
        if self.doubtful or self.reached < LEAST_INPUTS or not all(map(self.covers, self.sites)):
            return 0
        if any(len({(gap > 0) - (gap < 0) for other, gap in self.gaps if other == place}) < 2 for place, _ in self.gaps):
            return 0  # a comparison has always gone one way
        if self.differed:
            # Random text is seldom well formed. If it was all refused, the input that matters may not have been made.
            return self.reached if self.accepted or not self.refused_text else 0
        return self.reached if all(map(self.is_plain, self.sites)) else 0

    def is_plain(self, site: Site) -> bool:
        """That a change has never mattered says little, unless it only rearranges code or moves a boundary that was met."""
        moved = {place for place, _ in site.real.compares - site.other.compares}
        met = bool(moved) and all({(place, 0), (place, 1), (place, -1)} & self.gaps for place in moved)
        return site.real.ingredients(not met) == site.other.ingredients(not met)


def callbacks_in(term: Term) -> list[tuple[tuple[int, ...], Term]]:
    places = dict(places_in(term))
    return [(path, part) for path, part in places.items() if path and is_function(part) and places[path[:-1]].kind not in ("call", *MEMBERS)]


def spied(term: Term) -> Term:
    for path, part in callbacks_in(term):
        term = replaced(term, path, call(SPY, part))
    return term
