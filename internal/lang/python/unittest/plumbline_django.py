"""The test runner that manage.py is given. It extends the project's own TEST_RUNNER."""

from __future__ import annotations

import hashlib
import os
import unittest
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Collection, Protocol, TypedDict

from plumbline_collect import holds
from plumbline_events import ROOT
from plumbline_session import Session

if TYPE_CHECKING:  # Django has no types of its own

    class ProjectRunner:
        def build_suite(self, *args: object, **options: object) -> unittest.TestSuite:
            raise NotImplementedError

        def setup_databases(self, **options: object) -> object:
            raise NotImplementedError

else:
    from django.conf import settings
    from django.test.utils import get_runner

    ProjectRunner = get_runner(settings)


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
    suffix = "_plumbline_" + hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]
    if connection.vendor != "sqlite":
        database["TEST"]["NAME"] = name[:44] + suffix  # PostgreSQL keeps 63 characters
    elif not is_in_memory(connection) and not holds(ROOT, os.path.abspath(name)):
        database["TEST"]["NAME"] = name + suffix


class Runner(ProjectRunner):
    def rank(self, test: object) -> int:
        """Keep Django's order of the kinds of test: those that empty the database come after those that roll back."""
        kinds = getattr(self, "reorder_by", ())
        return next((at for at, kind in enumerate(kinds) if isinstance(test, kind)), len(kinds))

    def build_suite(self, *args: object, **options: object) -> unittest.TestSuite:
        self.parallel = 1
        Session.current.unexpected_success_fails = import_module("django").VERSION >= (4, 1)
        return Session.current.collect(partial(super().build_suite, *args, **options), self.rank)

    def setup_databases(self, **options: object) -> object:
        connections = import_module("django.db").connections
        for alias in connections:
            make_private(connections[alias])
        aliases = options.get("aliases")
        used = aliases if isinstance(aliases, Collection) else connections
        # A fork has its own copy of a database in memory, and would share any other.
        if not all(is_in_memory(connections[alias]) for alias in used):
            Session.current.before_shared_state()
        return super().setup_databases(**options)
