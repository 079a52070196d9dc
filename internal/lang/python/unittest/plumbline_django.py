"""Starts Django's tests as the project does, with a test database of this copy's own. It reports nothing.

As a program, it takes the project's script, or "django" for django-admin, and then the arguments.
"""

from __future__ import annotations

import hashlib
import os
import runpy
import sys
import unittest
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, TypedDict

COPY = os.environ["PLUMBLINE_COPY"]

if TYPE_CHECKING:  # Django has no types of its own

    class ProjectRunner:
        def build_suite(self, *args: object, **options: object) -> unittest.TestSuite:
            raise NotImplementedError

        def setup_databases(self, **options: object) -> object:
            raise NotImplementedError

else:
    ProjectRunner = object


class Database(TypedDict):
    NAME: str
    TEST: dict[str, object]


class Connection(Protocol):
    vendor: str
    settings_dict: Database


def is_in_memory(connection: Connection) -> bool:
    name = str(connection.settings_dict["TEST"].get("NAME") or ":memory:")
    return connection.vendor == "sqlite" and (name == ":memory:" or "mode=memory" in name)


def make_private(connection: Connection) -> None:
    """Give a test database a name of this copy's own.

    Django destroys the one that it finds, which could be another worker's, or one that the user keeps.
    """
    database = connection.settings_dict
    name = str(database["TEST"].get("NAME") or f"test_{database['NAME']}")
    suffix = "_plumbline_" + hashlib.sha256(os.fsencode(COPY)).hexdigest()[:8]
    if connection.vendor != "sqlite":
        database["TEST"]["NAME"] = name[:44] + suffix  # PostgreSQL keeps 63 characters
    elif not is_in_memory(connection) and not os.path.abspath(name).startswith(COPY + os.sep):
        database["TEST"]["NAME"] = name + suffix


class Private(ProjectRunner):
    """Goes in front of the project's own test runner."""

    def build_suite(self, *args: object, **options: object) -> unittest.TestSuite:
        self.parallel, self.interactive, self.keepdb = 1, False, False
        return super().build_suite(*args, **options)

    def setup_databases(self, **options: object) -> object:
        connections = import_module("django.db").connections
        for alias in connections:
            make_private(connections[alias])
        return super().setup_databases(**options)


def run(command: list[str], front: type[Private]) -> None:
    """Run a command, and put a class in front of the first test runner that it makes."""
    fronts = [front]

    def make(own: type[object], *args: object, **options: object) -> object:
        return object.__new__(type(own.__name__, (fronts.pop(), own), {}) if fronts else own)

    sys.argv = command
    if command[0] != "django":
        sys.path[0] = os.path.dirname(os.path.abspath(command[0]))
    setattr(import_module("django.test.runner").DiscoverRunner, "__new__", staticmethod(make))
    if command[0] == "django":
        runpy.run_module("django", run_name="__main__")
    else:
        runpy.run_path(os.path.abspath(command[0]), run_name="__main__")


if __name__ == "__main__":
    run(sys.argv[1:], Private)
