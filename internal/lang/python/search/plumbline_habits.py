"""What all the tests' inputs for a parameter have in common. A witness should keep to it, since it may be a contract."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Tuple

from plumbline_terms import EQUALITY, OPERATORS, Term, atom, is_function, is_public

DIRECTIVE = re.compile(r"%(?:\(\w+\))?[-+ #\d.]*(.?)|([{}])")
FORMAT_NAMES, BARE_FORMAT = re.compile(r"(format|fmt|template)$"), re.compile(r"%\d?(\.\d)?[sdfge]")
Place = Tuple[object, ...]  # a function and a parameter, and perhaps the keywords that the call has


def members_of(term: Term) -> list[Any]:
    """Return those of a string, or of a sequence of numbers or of strings."""
    if isinstance(term.value, str):
        return list(term.value)
    values = [part.value for part in term.parts] if term.kind in ("list", "tuple") else []
    return values if {type(value) for value in values} in ({int}, {float}, {int, float}, {str}) else []


def traits_of(term: Term) -> set[str]:
    value, members = term.value, members_of(term)
    numbers = [part.value for part in term.walk() if isinstance(part.value, (int, float)) and not isinstance(part.value, bool)]
    holds = {
        "filled": value not in ("", b"") and (bool(term.parts) or term.kind not in ("list", "tuple", "set", "dict")),
        "sorted": members == sorted(members),
        "unique": isinstance(value, str) or len(set(members)) == len(members),
        "positive": all(number > 0 for number in numbers),
        "unsigned": all(number >= 0 for number in numbers),
        "plain": not isinstance(value, str) or value.isalnum() or not value,
        "lower": not isinstance(value, str) or value == value.lower(),
    }
    return {trait for trait, held in holds.items() if held}


def form_of(term: Term) -> object:
    """Return a value's type, with the directives of a format. Each function is a form of its own."""
    if isinstance(term.value, str):
        return frozenset(DIRECTIVE.findall(term.value))
    return term.name if is_function(term) else type(term.value) if term.kind == "atom" else term.kind


def arguments_in(term: Term) -> Iterator[tuple[Place, Term]]:
    """Yield each with its place. What is sorted may depend on a keyword, as with key= or reverse=."""
    arguments = [part for part in term.parts if part.kind in ("argument", "keyword")]
    keywords = frozenset((a.name, a.parts[0].name, a.parts[0].value is True) for a in arguments if a.kind == "keyword")
    return (((term.name, argument.name, keywords), argument) for argument in arguments)


def all_arguments_in(term: Term) -> Iterator[tuple[Place, Term]]:
    return (found for part in term.walk() for found in arguments_in(part))


class Habits:
    def __init__(self, calls: list[Term]) -> None:
        values: dict[Place, list[Term]] = defaultdict(list)
        for place, argument in (found for call in calls for found in all_arguments_in(call)):
            values[place].append(argument.parts[0])
            values[place[:2]].append(argument.parts[0])
        self.traits = {place: set.intersection(*map(traits_of, own)) for place, own in values.items()}
        self.forms = {place: set(map(form_of, own)) for place, own in values.items()}
        self.texts = {place: {value.value for value in own} for place, own in values.items()}
        for place, own in values.items():
            if sum(len(members_of(value)) - 1 for value in own if members_of(value)) < 3:  # it may be by chance
                self.traits[place] -= {"sorted", "unique"}

    def traits_at(self, place: Place) -> set[str]:
        return self.traits.get(place, self.traits.get(place[:2], set()))

    def is_new(self, place: Place, value: Term) -> bool:
        return place[:2] in self.forms and not str(place[0]).endswith(EQUALITY) and form_of(value) not in self.forms[place[:2]]

    def garbles_format(self, term: Term) -> bool:
        """Report whether an input has a format that is neither one of the tests' nor a bare directive."""
        for place, argument in all_arguments_in(term):
            text, known = argument.parts[0].value, self.texts.get(place[:2], set())
            is_format = FORMAT_NAMES.search(argument.name) and any(DIRECTIVE.search(str(own)) for own in (text, *known))
            if is_format and isinstance(text, str) and text not in known and not BARE_FORMAT.fullmatch(text):
                return True
        return False

    def broken(self, term: Term) -> int:
        """Count those that an input breaks. To call a private function is one."""
        count = sum(not is_public(part.member) for part in term.walk() if part.kind in ("call", "method"))
        lambdas = [part.name for part in term.walk() if part.kind == "lambda"]
        count += 3 * any(part.kind == "after" and part.parts[0].member.strip("_") in OPERATORS for part in term.walk())  # it does nothing
        count += 3 * (term.member in EQUALITY and len(set(lambdas)) < len(lambdas))  # they only look the same
        count += 5 * self.garbles_format(term)
        for place, argument in all_arguments_in(term):
            value = argument.parts[0]
            lost = self.traits_at(place) - traits_of(value)
            count += len(lost) + 2 * ("sorted" in lost) + self.is_new(place, value)
        return count

    def new_in(self, term: Term) -> list[Term]:
        """Return the arguments of another form than those that the tests give there."""
        return [a.parts[0] for place, a in all_arguments_in(term) if self.is_new(place, a.parts[0])]

    def restored(self, term: Term) -> Term:
        """Sort the arguments that should be sorted, which varying seldom does by chance."""
        parts = [self.restored(part) for part in term.parts]
        for at, (place, argument) in enumerate(arguments_in(term), 1):
            value = argument.parts[0]
            members = sorted(members_of(value))
            if members and "sorted" in self.traits_at(place):
                parts[at] = argument.having(atom("".join(members)) if value.kind == "atom" else value.having(*map(atom, members)))
        return term.having(*parts)
