"""A probe: it records the plain values that a test has at its end. Its text is put in the test's file."""

from __future__ import annotations

import math
import os
import re
import sys
from contextlib import suppress
from itertools import islice
from typing import Any, Iterator

UNSTEADY = re.compile(r"(^|_)(id|pk|uuid|key|token|secret|password|at|time|timestamp|date|elapsed|duration|path|dir|port|pid|message|msg|reason)s?$")
MAX_TEXT = 80


def is_plain(value: Any, depth: int = 3) -> bool:
    kind = type(value)
    if kind in (list, tuple, dict):
        return depth > 0 and len(value) < 10 and all(is_plain(member, depth - 1) for member in (value.items() if kind is dict else value))
    if kind in (int, float):
        return bool(math.isfinite(value) and abs(value) < 1e9)
    return value is None or kind in (bool, bytes) or kind is str and not re.search(r"0x[0-9a-f]{6}|^/\w+/|\d\d:\d\d|\d{4}-\d\d", value)


def is_own(kind: type) -> bool:
    file = str(getattr(sys.modules.get(kind.__module__), "__file__", ""))
    return file.endswith(".py") and "-packages" not in file and not file.startswith(os.path.dirname(os.__file__))


def values_in(path: str, value: Any, depth: int) -> Iterator[tuple[str, object]]:
    kind = type(value)
    if is_plain(value):
        yield path, value
    elif kind in (list, tuple, dict, set):
        yield f"len({path})", len(value)
    elif kind.__module__ == "unittest.mock":
        yield from [(f"{path}.call_count", value.call_count)] * bool(value.call_count or depth == 2 and not value.mock_calls)
        for name in dict.fromkeys(call[0] for call in value.method_calls if depth and "." not in call[0]):
            yield from values_in(f"{path}.{name}", getattr(value, name), 0)
    elif depth and is_own(kind):
        members = {name: member for base in filter(is_own, kind.__mro__) for name, member in vars(base).items()}
        readable = [name for name, member in members.items() if type(member).__name__ in ("property", "cached_property", "member_descriptor")]
        for name in dict.fromkeys([*getattr(value, "__dict__", ()), *getattr(kind, "_fields", ()), *readable]):
            if not name.startswith("_") and not UNSTEADY.search(name) and not isinstance(value, BaseException):
                with suppress(Exception):  # a property may refuse
                    yield from list(values_in(f"{path}.{name}", getattr(value, name), depth - 1))
        if "__len__" in members:
            yield f"len({path})", len(value)


def observe(file: str, test: str, paths: list[str], variables: dict[str, object]) -> None:
    lines = []
    for path in paths:
        with suppress(Exception):  # the test has not set it, or the project's own code has objected to being looked at
            found = islice(values_in(path, eval(path, {}, variables), 2), 40) if not UNSTEADY.search(path) else ()
            lines += [f"{test} {own}\t{value!r}\n" for own, value in found if len(repr(value)) <= MAX_TEXT]
    with open(file, "a", encoding="utf-8") as observed:
        observed.writelines(lines)
