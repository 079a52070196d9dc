"""Does what "python -m unittest discover" or "python manage.py test" does, and reports events."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
import traceback
import unittest
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Collection

import plumbline_django
from plumbline_events import emit, fail, finish
from plumbline_session import Session

NOT_RUN = "the command ended, but no runner that extends DiscoverRunner or TextTestRunner has run the tests"


def run_unittest(session: Session, arguments: list[str], pattern: str | None) -> None:
    """With a pattern, discover the tests in each of the session's folders. Otherwise, go by the arguments."""

    class Program(unittest.TestProgram):
        def createTests(self, from_discovery: bool = False, Loader: unittest.TestLoader | None = None) -> None:
            def load() -> unittest.TestSuite:
                if pattern:
                    starts = [start for start in session.starts if os.path.isdir(start)]
                    return unittest.TestSuite([unittest.TestLoader().discover(start, pattern) for start in starts])
                unittest.TestProgram.createTests(self, from_discovery, Loader)
                return unittest.TestSuite([getattr(self, "test")])

            setattr(self, "test", session.collect(load))

    sys.argv = [f"{os.path.basename(sys.executable)} -m unittest", *arguments]
    sys.exit(not Program(module=None, exit=False).result.wasSuccessful())


def run_script(session: Session, command: list[str]) -> None:
    """Run a script of the project's, and take over the suite that it hands to unittest."""
    run_program, run_suite = unittest.TestProgram.runTests, unittest.TextTestRunner.run

    def take(test: unittest.TestSuite | unittest.TestCase) -> unittest.TestSuite | unittest.TestCase:
        if session.phase == "teardown":
            raise RuntimeError("the script starts unittest more than once; give each start a command of its own")
        if session.phase != "import":  # it is taken already, or a test has a runner of its own
            return test
        loading.close()
        return session.collect(lambda: unittest.TestSuite([test]))

    def run_tests(program: unittest.TestProgram) -> None:
        setattr(program, "test", take(getattr(program, "test")))
        run_program(program)

    setattr(unittest.TestProgram, "runTests", run_tests)
    setattr(unittest.TextTestRunner, "run", lambda runner, test: run_suite(runner, take(test)))
    sys.argv, sys.path[0] = command, os.path.dirname(os.path.abspath(command[0]))
    with ExitStack() as loading:
        loading.enter_context(session.watching())
        runpy.run_path(os.path.abspath(command[0]), run_name="__main__")


def run_django(session: Session, command: list[str]) -> None:
    class Reporting(plumbline_django.Private):
        def rank(self, test: object) -> int:
            """Keep Django's order of kinds: tests that empty the database come after those that roll back."""
            kinds = getattr(self, "reorder_by", ())
            return next((at for at, kind in enumerate(kinds) if isinstance(test, kind)), len(kinds))

        def build_suite(self, *args: object, **options: object) -> unittest.TestSuite:
            session.unexpected_success_fails = import_module("django").VERSION >= (4, 1)
            return session.collect(partial(super().build_suite, *args, **options), self.rank)

        def setup_databases(self, **options: object) -> object:
            connections, aliases = import_module("django.db").connections, options.get("aliases")
            used = aliases if isinstance(aliases, Collection) else connections
            # A fork has its own copy of a database in memory, and would share any other.
            if not all(plumbline_django.is_in_memory(connections[alias]) for alias in used):
                session.before_shared_state()
            return super().setup_databases(**options)

    plumbline_django.run(command, Reporting)


def run(session: Session, options: argparse.Namespace) -> int:
    """Run the tests, report what went wrong outside them, and return the exit code."""
    home, code = Path.cwd(), 0
    try:
        if options.django:
            run_django(session, options.command)
        elif options.script:
            run_script(session, options.command)
        else:
            run_unittest(session, options.command, options.pattern)
        if session.phase != "teardown":
            emit("fail", phase="setup", kind="crash", message=NOT_RUN)
            code = 1
    except BaseException as error:
        if isinstance(error, SystemExit) and session.phase == "teardown":
            code = 1 if error.code else 0
        elif session.phase == "body":  # it has been reported, and has cut the run short
            traceback.print_exc()
            return 1
        else:
            fail(error, session.phase)
            code = 1
    finish(home)
    return code


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--django", action="store_true")
    parser.add_argument("--script", action="store_true", help="the command is a script that starts unittest")
    parser.add_argument("--turns", action="store_true", help="it is a run of a mutant or a recording")
    parser.add_argument("--pattern", help="of the names of test files")
    parser.add_argument("--start", action="append", default=[], help="a folder to discover tests from")
    parser.add_argument("command", nargs="*", help="unittest's arguments, or all of a script's or Django's command")
    options = parser.parse_args()
    session = Session(options.start)
    if options.turns:
        from plumbline_unittest_turns import TurnSession  # what it imports is there only for such a run

        session = TurnSession(options.start)
    session.before_import()
    code = run(session, options)
    session.before_exit(code)
    sys.exit(code)


if __name__ == "__main__":
    main()
