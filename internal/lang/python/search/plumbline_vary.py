"""Makes new inputs from known ones, with their types kept; and simpler ones from a witness."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any, Callable, Sequence

from plumbline_signatures import Parameter
from plumbline_terms import CALLABLE, EQUALITY, MEMBERS, SEQUENCES, Term, atom, is_function
from plumbline_usage import FUNCTIONS

PIECES = [*" aAzZ019_-.,:/\n\té'\"", "  ", "ab", "10", "ß", "大"]
FITTING: dict[type, list[type]] = {int: [int], float: [int, float], str: [str], bytes: [bytes, str]}  # the constants for a type
MAX_LENGTH = 1100
NUMBER, TOKEN, MARK = re.compile(r"\d+"), re.compile(r"\w+|\S"), re.compile(r"\W")


def places_in(term: Term, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Term]]:
    yield path, term
    for at, part in enumerate(term.parts):
        yield from places_in(part, (*path, at))


def replaced(term: Term, path: Sequence[int], new: Term) -> Term:
    if not path:
        return new
    at = path[0]
    return term.having(*term.parts[:at], replaced(term.parts[at], path[1:], new), *term.parts[at + 1 :])


def throughout(term: Term, old: Term, new: Term) -> Term:
    return new if term == old and repr(term) == repr(old) else term.having(*(throughout(part, old, new) for part in term.parts))


def variable_places(term: Term) -> list[tuple[tuple[int, ...], Term]]:
    fixed = ("lambda", "listener", "pair", "argument", "keyword", "own", "other")
    return [(path, part) for path, part in places_in(term) if part.kind not in fixed or part.value]  # as an enum has


def substitutions(term: Term, constants: list[Any]) -> Iterator[Term]:
    """Yield an input with each constant, and the numbers next to it, in each place; also inside strings."""
    values: list[Any] = [c + step for step in (0, 1, -1) for c in constants if type(c) in (int, float)] + [c for c in constants if type(c) in (str, bytes)]
    for value in dict.fromkeys(values):
        for path, part in variable_places(term):
            kind = type(part.value)
            if type(value) is kind or kind is float and type(value) is int:
                yield replaced(term, path, atom(float(str(value)) if kind is float else value))
            for m in list(TOKEN.finditer(part.value))[:10] if isinstance(part.value, str) and type(value) in (int, str) else ():
                yield replaced(term, path, atom(f"{m.string[: m.start()]}{value}{m.string[m.end() :]}"))


def retyped(term: Term) -> Iterator[Term]:
    """Yield an input with each list as a tuple, and each tuple as a list."""
    other = {"list": "tuple", "tuple": "list"}
    return (replaced(term, path, part._replace(kind=other[part.kind])) for path, part in places_in(term) if part.kind in other)


def after(step: Term) -> Term:
    return Term("after", "", (step,))


class Varier:
    def __init__(
        self, random: Random, constants: list[list[object]],
        parameters_of: Callable[[str], list[Parameter]], methods_of: Callable[[str], list[Term]],
    ) -> None:
        """The constants come in groups, each of which is as likely to be drawn from."""
        self.random, self.parameters_of, self.methods_of = random, parameters_of, methods_of
        self.constants = {
            kind: [own for own in ([c for c in group if type(c) in kinds] for group in constants) if own]
            for kind, kinds in FITTING.items()
        }
        self.given: dict[tuple[str, str], list[Term]] = defaultdict(list)  # by function and parameter; "" is any function
        self.objects: dict[str, list[Term]] = defaultdict(list)  # by class

    def learn(self, term: Term) -> None:
        """Take in a call that a test has made."""
        for part in term.walk():
            if part.kind in MEMBERS:
                self.objects[part.owner].append(part.parts[0])
            elif part.kind == "call":
                self.objects[part.name].append(part)
            for argument in part.parts[1:] if part.kind == "call" or part.kind in MEMBERS else ():
                for key in (part.name, argument.name), ("", argument.name):
                    if argument.parts[0] not in self.given[key][:50]:
                        self.given[key].append(argument.parts[0])

    def values_for(self, function: str, p: Parameter) -> list[Term]:
        made = [thing for sample in p.samples if sample.kind == "call" for thing in self.objects[sample.name][:5]]
        return self.given[function, p.name] + made + p.samples or (self.given["", p.name] if p.name != "*" else [])

    def choices_for(self, term: Term, p: Parameter) -> list[Term]:
        """Return the known values of a call's parameter, and some that may fit."""
        known = self.values_for(term.name, p)
        if term.member in EQUALITY:
            return [*known[:3], term.parts[0], self.vary(term.parts[0], []), atom(1)]
        if any(value.kind == "lambda" or is_function(value) and value.member.islower() for value in known):
            return known if self.random.random() < 0.6 else FUNCTIONS
        return known if any(value != atom(None) for value in known) else known + p.guesses

    def step(self, target: Term, kind: str) -> Term | None:
        """Return a call of some method of an object."""
        methods = self.methods_of(kind) if kind else []
        if not methods:
            return None
        method, arguments = self.random.choice(methods), []
        name = method.name
        for p in self.parameters_of(name):
            values = self.choices_for(method.having(target), p) or [target] * name.endswith("__")
            if not p.optional and not values:
                return None
            arguments += [] if p.optional else [Term(p.kind, p.name, (self.random.choice(values),))]
        return method.having(target, *arguments)

    def follow(self, term: Term, returned: str) -> Term:
        """Add a call, which may show what the last has done."""
        if returned == CALLABLE:
            given = [value for (function, _), values in self.given.items() if not function for value in values]
            values = [self.random.choice(self.random.choice([given or FUNCTIONS, [atom(1), atom(2)]])) for _ in range(self.random.choice([0, 1, 1, 2]))]
            return Term("call", "", (term, *(Term("argument", "*", (value,)) for value in values)))
        if term.kind == "method" and (not returned or self.random.random() < 0.5):
            return self.step(after(term), term.owner) or term
        return self.step(term, returned) or term

    def vary(self, term: Term, compared: list[tuple[object, object]]) -> Term:
        places = variable_places(term)
        if not places:
            return term
        if compared and self.random.random() < 0.3:
            return self.steer(term, *self.random.choice(compared))
        if self.random.random() < 0.05:  # small numbers meet each other, and every boundary near zero
            for path, part in places:
                term = replaced(term, path, atom(self.random.randrange(3))) if type(part.value) is int else term
            return term
        path, part = self.random.choice(places)
        if part.kind == "atom":
            kind = type(part.value)
            peers = [other.value for _, other in places if other.kind == "atom" and type(other.value) is kind]
            return replaced(term, path, atom(self.vary_value(part.value, peers)))
        return replaced(term, path, self.vary_part(part))

    def steer(self, term: Term, left: Any, right: Any) -> Term:
        """Change an input so that two values which the code has compared may meet."""
        places = variable_places(term) or [((), term)]
        if self.random.random() < 0.3:
            left, right = right, left
        if type(left) in (str, bytes) and isinstance(right, type(left)):
            holders = [(path, part) for path, part in places if type(part.value) is type(left)]
            path, part = self.random.choice(holders or [((), term)])
            text: Any = part.value
            return replaced(term, path, atom(text.replace(left, right, 1) if left and left in text else right)) if holders else term
        if type(left) not in (int, float) or type(right) not in (int, float) or not abs(right - left) < 1e18:
            return term
        gap = right - left + self.random.choice([0, 0, 0, 1, -1])
        written = [(path, m) for path, part in places if type(part.value) is str for m in NUMBER.finditer(str(part.value)) if m[0] == str(left)]
        if written and self.random.random() < 0.7:
            path, m = self.random.choice(written)
            return replaced(term, path, atom(f"{m.string[: m.start()]}{left + gap}{m.string[m.end() :]}"))
        same = [(path, part) for path, part in places if left in (part.value, length_of(part))]
        path, part = self.random.choice(same if same and self.random.random() < 0.6 else places)
        value: Any = part.value
        if type(value) in (int, float):
            options = [value + gap, value + gap, value - gap, value * right / left if left else right]
            return replaced(term, path, atom(type(value)(round(self.random.choice(options), 6 if type(value) is float else None))))
        length = length_of(part)
        return term if length is None else replaced(term, path, self.resized(part, length + int(gap)))

    def resized(self, term: Term, length: int) -> Term:
        value: Any = term.value
        if not 0 <= length <= (MAX_LENGTH if term.kind == "atom" else 12 if any(part.parts for part in term.parts) else 130):
            return term
        if term.kind != "atom":
            return term.having(*(term.parts * length)[:length])
        at, value = self.random.randrange(len(value) or 1), value or (b"a" if type(value) is bytes else "a")
        more = length - len(value)
        return atom(value[:at] + value[at : at + 1] * more + value[at:] if more > 0 else self.random.choice([value[:length], value[-more:]]))

    def constant(self, kind: type, otherwise: Any) -> Any:
        groups = self.constants[kind]
        return self.random.choice(self.random.choice(groups)) if groups else otherwise

    def vary_value(self, value: Any, peers: list[Any]) -> object:
        choose, kind = self.random.choice, type(value)
        if kind is bool or value is None:
            return None if value is None else not value
        if kind in (int, float):
            near = self.constant(kind, 3) + choose([0, 0, 1, -1]) * (1 if kind is int else choose([0.5, 0.01]))
            options = [near, near, near, -near, value + 1, value - 1, -value, value * 2, value // 2, value + near, value * near]
            new = choose([*options, choose(peers), choose(peers) + choose([1, -1]), 0, 1, self.random.randint(-3, 12), self.random.randint(0, 1000)])
            return kind(round(new, 6)) if abs(new) < 2**65 else value
        if kind is str and value and self.random.random() < 0.3:
            return self.vary_token(value, choose(peers))[:MAX_LENGTH]
        piece = self.constant(kind, "a") if self.random.random() < 0.6 else choose(PIECES)
        piece = piece.encode(errors="replace") if kind is bytes and type(piece) is str else piece
        start = self.random.randint(0, len(value))
        end = min(len(value), start + choose([1, 1, 2, 5]))
        head, middle, tail = value[:start], value[start:end], value[end:]
        if self.random.random() < 0.06:
            return self.resized(atom(value), self.constant(int, 2) + choose([0, 1, -1])).value
        options = [piece, piece + value, value + piece, head + piece + middle + tail, head + piece + tail, head + tail, head]
        options += [middle + tail, head + middle * 2 + tail, value + piece + choose(peers), piece + value + piece, value[:0]]
        return choose([*options, value.swapcase(), value.upper(), choose(peers)])[:MAX_LENGTH]

    def vary_token(self, text: str, peer: str) -> str:
        """Change one word or number, or double a mark, so that the text keeps its form."""
        choose = self.random.choice
        tokens = list(TOKEN.finditer(text))
        if not tokens:
            return text
        marks = list(MARK.finditer(text))
        if marks and self.random.random() < 0.2:  # that makes an empty field, and may keep the length
            mark = choose(marks)
            return text[: mark.end()] + mark[0] + text[mark.end() + choose([0, 1]) :]
        token = choose(tokens)
        old = token[0]
        number = str(choose([self.constant(int, 2) + choose([0, 1, -1]), self.random.randrange(3)]))
        word: str = self.constant(str, "-")
        new: str = choose([number, number, self.constant(str, "a"), choose(TOKEN.findall(peer) or [old])])
        return text[: token.start()] + choose([new, new, old + word + new, old * 2]) + text[token.end() :]

    def vary_part(self, term: Term) -> Term:
        choose, parts = self.random.choice, list(term.parts)
        if term.kind in ("own", "other"):  # a member of an enum
            siblings: Any = term.value
            return term._replace(name=f"{term.owner}.{choose(siblings)}")
        if term.kind == "after":
            step = parts[0]
            other = self.step(term, step.owner)
            return choose([step.parts[0], after(step.having(term, *step.parts[1:])), after(other) if other else term])
        if term.kind == "call" or term.kind in MEMBERS:
            return self.vary_call(term)
        if not parts:
            return term
        at, to = self.random.randrange(len(parts)), self.random.randint(0, len(parts))
        new = parts[at] if self.random.random() < 0.4 and term.kind != "dict" else self.vary(parts[at], [])
        if term.kind == "dict":
            new = new.having(self.vary(new.parts[0], []), new.parts[1])
        if term.kind in SEQUENCES and self.random.random() < 0.1:
            return self.resized(term, self.constant(int, 2) + choose([0, 1, -1]))
        longer = parts[:to] + [new] + parts[to:]
        options: list[list[Term]] = [[], [parts[at]], parts[:at] + parts[at + 1 :], parts[::-1], parts[at:] + parts[:at], longer, longer, longer]
        return term.having(*choose(options))

    def vary_call(self, term: Term) -> Term:
        """Give, leave out or replace an argument; or do something to the object first."""
        target, *arguments = term.parts
        first = self.step(target, term.owner) if term.kind in MEMBERS and self.random.random() < 0.4 else None
        if first:
            return term.having(after(first), *arguments)
        declared = self.parameters_of(term.name) if term.kind in ("call", "method") and target.kind != "other" else []
        if not declared:
            return term
        p = self.random.choice(declared)
        values = self.choices_for(term, p)
        given = [at for at, argument in enumerate(arguments) if argument.name == p.name]
        at = self.random.choice(given) if given else None
        new = Term(p.kind, p.name, (self.random.choice(values),)) if values else None
        if at is not None and p.optional and self.random.random() < 0.4:
            del arguments[at]
        elif at is not None and new:
            arguments[at : at + (p.name != "*" or self.random.random() < 0.5)] = [arguments[at].having(*new.parts)]
        elif new and p.optional:
            arguments.append(self.vary(new, []) if self.random.random() < 0.5 else new)  # its default would change nothing
        return term.having(target, *sorted(arguments, key=lambda argument: argument.kind == "keyword"))


def length_of(term: Term) -> int | None:
    return len(term.value) if isinstance(term.value, (str, bytes)) else len(term.parts) if term.kind in SEQUENCES else None


def size_of(term: Term) -> float:
    """An empty string or list, a zero or a negative number is not the simplest, since a reader would take it for the point."""
    value = term.value
    if isinstance(value, (str, bytes)):
        return 1 + (len(value) + sum(0.05 if c in (97, "a") else 0.1 if c in ("b", "c") else 0.2 for c in value) if value else 2.5)
    if isinstance(value, (int, float)) and math.isfinite(min(value, 1e300)):
        return 1 + (math.log2(1 + abs(value)) + 2 * (value < 0) + (value % 1 != 0) if value else 2) / 4
    if term.kind in ("list", "tuple") and not term.parts:
        return 4.5
    return 3 + sum(map(size_of, term.parts)) + (len(term.name) / 20 if term.kind == "lambda" else 0)


def simpler_parts(term: Term) -> Iterator[Term]:
    value: Any = term.value
    parts = term.parts
    if type(value) in (int, float):
        yield from (atom(type(value)(new)) for new in (1, 2, -value, value // 10, value // 2, value // 1, value - 1) if new == new)
        if 100 < abs(value) < 1e300:  # a round number is simpler than its neighbours
            yield from (atom(value - value % 10 ** (int(math.log10(abs(value))) - kept)) for kept in (0, 1, 2))
    elif type(value) in (str, bytes):
        letter: Any = "a" if type(value) is str else b"a"
        yield from map(atom, [letter, *"bc" * (type(value) is str)])
        yield from map(atom, cuts_of(value))
        yield from (atom(value[:at] + letter + value[at + 1 :]) for at in range(len(value)) if len(value) < 12)
    elif term.kind in (*SEQUENCES, "dict"):
        yield from (term.having(*rest) for rest in cuts_of(parts))
    elif term.kind == "lambda":
        yield from FUNCTIONS
    elif term.kind == "after":
        yield parts[0].parts[0]
    elif term.kind in ("call", "method"):
        optional = [at for at, part in enumerate(parts) if part.kind == "keyword" or part.name == "*"]
        yield from (term.having(*parts[:at], *parts[at + 1 :]) for at in optional)


def cuts_of(whole: Any) -> Iterator[Any]:
    """Yield a sequence without its halves, its quarters and so on."""
    size = len(whole)
    while size and len(whole) // size <= 24:
        yield from (whole[:at] + whole[at + size :] for at in range(0, len(whole), size))
        size //= 2


def simpler(term: Term) -> list[Term]:
    """Return terms that are one step simpler, the simplest first."""
    found = [part for part in term.walk() if part.kind in ("call", "method")]
    found += [replaced(term, path, new) for path, part in places_in(term) for new in simpler_parts(part)][:600]
    for path, part in places_in(term):  # a number that is equal to a length may have to stay so
        counts = [at for at, other in places_in(term) if type(other.value) is int and other.value == length_of(part)] if length_of(part) else []
        found += [replaced(replaced(term, at, atom(length_of(new))), path, new) for at in counts[:1] for new in simpler_parts(part)]
    for value, count in Counter(part.value for part in term.walk() if type(part.value) in (int, str)).items():  # and so may equal values
        found += [throughout(term, atom(value), new) for new in islice(simpler_parts(atom(value)), 4)] if count > 1 else []
    size = size_of(term)
    return [new for own, new in sorted(((size_of(new), new) for new in found), key=lambda pair: pair[0]) if own < size]
