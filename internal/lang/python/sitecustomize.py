"""Points imports at the copy, in the runner and in every Python that a test starts.

An editable install, a .pth file or a hard-coded path would lead them back to the
user's own tree, and the old code would never run.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

ORIGIN = os.environ.get("PLUMBLINE_ORIGIN", "")
COPY = os.environ.get("PLUMBLINE_COPY", "")


def in_copy(path: str) -> str:
    """Return the copy's counterpart of one of the user's paths. Environments are not copied."""
    real = os.path.realpath(path) + os.sep
    if not real.startswith(ORIGIN + os.sep) or real.startswith(COPY + os.sep):
        return path
    for prefix in sys.prefix, sys.base_prefix:
        home = os.path.realpath(prefix) + os.sep
        if real.startswith(home) and not ORIGIN.startswith(home) and home != ORIGIN + os.sep:
            return path
    return COPY + real[len(ORIGIN) : -1]


class CopyFinder:
    """Asks the other finders, and moves an answer that lies in the user's tree."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return self.moved(spec)
        return None

    def moved(self, spec: ModuleSpec) -> ModuleSpec | None:
        if spec.has_location and spec.origin and in_copy(spec.origin) != spec.origin:
            if not os.path.exists(in_copy(spec.origin)):
                raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
            return spec_from_file_location(spec.name, in_copy(spec.origin))
        folders = list(spec.submodule_search_locations or [])
        if any(in_copy(folder) != folder for folder in folders):
            spec.submodule_search_locations = [in_copy(folder) for folder in folders]
        return spec


def run_the_hidden_one() -> None:
    """Run the sitecustomize that this one stands in front of."""
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(module_from_spec(spec))


if ORIGIN and COPY:
    sys.path[:] = [in_copy(entry) for entry in sys.path]
    sys.meta_path.insert(0, CopyFinder())
run_the_hidden_one()
