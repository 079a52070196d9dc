"""Says whether the standard library has a dotted name, for a rule that names it."""

from __future__ import annotations

import builtins
import importlib
import importlib.util

# To import one of these does more than to define names.
ACTIVE = ("antigravity", "this", "idlelib", "turtledemo", "test", "__main__", "__hello__", "__phello__", "common", "library")


def look_up(name: str) -> dict[str, object]:
    first, *rest = name.split(".")
    found: object = getattr(builtins, first, None)
    if not first.isidentifier() or {first, *rest} & set(ACTIVE) or not (found or importlib.util.find_spec(first)):
        return {}
    try:
        found = found or importlib.import_module(first)
        for count, member in enumerate(rest, 1):
            found = getattr(found, member, None) or importlib.import_module(".".join([first, *rest[:count]]))
    except ImportError:
        return {"starts": True}
    return {"starts": True, "found": True}
