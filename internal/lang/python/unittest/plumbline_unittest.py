"""Does what "python -m unittest discover" or "python manage.py test" does, and reports events."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
import traceback
import unittest
from pathlib import Path

from plumbline_events import emit, fail, finish
from plumbline_session import Session

NOT_RUN = "manage.py test ended, but no test runner that extends Django's DiscoverRunner has run the tests"


def run_unittest(session: Session, pattern: str) -> None:
    def discover() -> unittest.TestSuite:
        starts = [start for start in session.starts if os.path.isdir(start)]
        return unittest.TestSuite([unittest.TestLoader().discover(start, pattern) for start in starts])

    sys.argv = [f"{os.path.basename(sys.executable)} -m unittest"]
    suite = session.collect(discover)
    runner = unittest.TextTestRunner()
    setattr(runner, "warnings", None if sys.warnoptions else "default")  # as unittest.main has it
    sys.exit(not runner.run(suite).wasSuccessful())


def run_django(starts: list[str]) -> None:
    labels = [] if starts == ["."] else [start for start in starts if os.path.isdir(start)]
    sys.argv = ["manage.py", "test", "--noinput", "--traceback", "--testrunner=plumbline_django.Runner", *labels]
    runpy.run_path(os.path.abspath("manage.py"), run_name="__main__")


def run(session: Session, options: argparse.Namespace) -> int:
    """Run the tests, report what went wrong outside them, and return the exit code."""
    home, code = Path.cwd(), 0
    try:
        if options.django:
            run_django(options.starts)
        else:
            run_unittest(session, options.pattern)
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
    parser.add_argument("--turns", action="store_true", help="it is a run of a mutant or a recording")
    parser.add_argument("--pattern", help="of the names of test files")
    parser.add_argument("starts", nargs="+", help="the folders to discover tests from")
    options = parser.parse_args()
    if options.turns:
        from plumbline_unittest_turns import TurnSession  # what it imports is there only for such a run

        Session.current = TurnSession(options.starts)
    else:
        Session.current = Session(options.starts)
    Session.current.before_import()
    code = run(Session.current, options)
    Session.current.before_exit(code)
    sys.exit(code)


if __name__ == "__main__":
    main()
