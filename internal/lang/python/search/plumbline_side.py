"""A side is a process that runs inputs on one version of the code. This is both its program and the handle to it.

It has three generations, which take turns at the same pipes, so that nothing leaks from a job or a call to the next:

    the process    has imported only libraries                    and forks for each "load",
    its child      has imported the project, with a change or not and forks for the first request after each "reset",
    and its child  runs the inputs.
"""

from __future__ import annotations

import gc
import marshal
import os
import pickle
import resource
import signal
import subprocess
import sys
import traceback
import warnings
from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any, Callable, NamedTuple

import plumbline_signatures
from plumbline_guards import HAS_SETS, install, rewritten, world
from plumbline_project import HERE, project_file
from plumbline_site import Watch
from plumbline_terms import Program
from plumbline_trace import Outcome, run
from plumbline_values import is_own

SECONDS, MEMORY = 2, 128 << 20  # for one request; they end what no count of steps can, such as a regular expression
read, write = os.read, os.write  # before they are guarded


class Load(NamedTuple):
    path: list[str]
    django: str
    libraries: list[str]
    modules: list[str]  # those that the tests have imported
    untested: list[str]  # these may be scripts, so their import is guarded
    texts: dict[str, bytes]  # of the files that the job is about


class Lost(Exception):
    """The process that ran a request has died."""


class Fault(Exception):
    """A side has failed, by no fault of an input."""


def send(pipe: int, message: object) -> None:
    data = pickle.dumps(message)
    data = len(data).to_bytes(4, "big") + data
    while data:
        data = data[write(pipe, data) :]


def receive(pipe: int) -> Any:
    def take(size: int) -> bytes:
        data = b""
        while len(data) < size:
            more = read(pipe, size - len(data))
            if not more:
                raise EOFError
            data += more
        return data

    return pickle.loads(take(int.from_bytes(take(4), "big")))


class Side:
    """The number gives it a clock and an order of sets. It starts when it is first needed."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.process: subprocess.Popen[bytes] | None = None
        self.loaded: Load | None = None
        self.libraries: list[str] | None = None  # those that its load has imported; None if that has failed

    def tell(self, *request: object) -> None:
        if self.process is None:
            env = {**os.environ, "PYTHONHASHSEED": str(self.number)}
            self.process = subprocess.Popen([sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        assert self.process.stdin
        send(self.process.stdin.fileno(), request)

    def ask(self, *request: object) -> Any:
        self.tell(*request)
        assert self.process and self.process.stdout
        answer = receive(self.process.stdout.fileno())
        if isinstance(answer, (Lost, Fault)):
            raise answer
        return answer

    def load(self, wanted: Load) -> bool:
        """Make it as if it had just imported some code, and report whether that can be done."""
        self.tell("reset")
        if wanted != self.loaded:
            self.tell("unload")
            libraries, self.loaded, self.libraries = wanted.libraries or self.libraries or [], wanted, None
            self.libraries = self.ask("load", wanted._replace(libraries=libraries))
        return self.libraries is not None

    def run(self, inputs: list[tuple[Program, int]], watches: dict[str, Watch], exact: bool = False) -> list[Outcome]:
        """Each input comes with its limit of steps."""
        outcomes: list[Outcome] = self.ask("run", inputs, watches, exact) if inputs else []
        return outcomes

    def close(self) -> None:
        if self.process:
            self.process.communicate()


def use_texts(texts: dict[str, bytes]) -> None:
    """Have imports take some files from texts, and keep the project's compiled code."""
    plain = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        file = project_file(loader.path)
        if not file:
            return plain(loader, name)
        text = texts[file] if file in texts else Path(file).read_bytes()
        orders = bool(world.order and HAS_SETS.search(text))
        cache = HERE / f"code-{orders}-{sha256(os.fsencode(file) + text).hexdigest()}"
        with suppress(OSError, EOFError, ValueError):  # it is not there yet
            cached: CodeType = marshal.loads(cache.read_bytes())
            return cached
        code: CodeType = compile(rewritten(text, orders), file, "exec", dont_inherit=True)
        if not world.guarded:
            cache.write_bytes(marshal.dumps(code))
        return code

    setattr(SourceFileLoader, "get_code", get_code)


def loaded_files() -> set[str]:
    return {project_file(str(sys.modules[name].__file__)) for name in list(sys.modules) if is_own(name)}


def import_project(load: Load) -> list[str] | None:
    """Return the libraries that it has needed, or None if a file that the job is about is not loaded from its text."""
    use_texts(load.texts)
    if load.django:
        os.environ["DJANGO_SETTINGS_MODULE"] = load.django
    for name in ["django"] * bool(load.django) + load.modules + load.untested:
        world.guarded = name in load.untested
        with suppress(BaseException):  # if it is a test's module, only the inputs that need it are lost
            module = import_module(name)
            if name == "django":
                module.setup()
    world.guarded = False
    complete = loaded_files().issuperset(load.texts)
    return [name for name in list(sys.modules) if not is_own(name) and name != "__main__"] if complete else None


class Server:
    def __init__(self) -> None:
        self.requests, self.answers = os.dup(0), os.dup(1)
        for stream in 0, 1:
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def in_child(self, work: Callable[[], None]) -> None:
        child = os.fork()
        if child == 0:
            try:
                work()
            except EOFError:
                pass  # the search is over
            except MemoryError:
                os._exit(1)
            except BaseException:
                world.guarded = False
                send(self.answers, Fault(traceback.format_exc(limit=-3)))
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            send(self.answers, Lost())

    def serve(self) -> None:
        while True:
            verb, *arguments = receive(self.requests)
            if verb == "load":
                load = arguments[0]
                sys.path[:] = load.path
                for name in load.libraries:
                    with suppress(Exception):  # it only saves time
                        import_module(name)
                for name in list(filter(is_own, sys.modules)):  # a library has imported it
                    del sys.modules[name]
                self.in_child(lambda: self.serve_loaded(load))

    def serve_loaded(self, load: Load) -> None:
        signal.setitimer(signal.ITIMER_PROF, 5 * SECONDS)
        libraries = import_project(load)
        signal.setitimer(signal.ITIMER_PROF, 0)
        gc.freeze()
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + MEMORY
        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
        send(self.answers, libraries)
        while True:
            request = receive(self.requests)
            if request[0] == "unload":
                return
            if request[0] != "reset":
                self.in_child(lambda: self.serve_calls(request))

    def serve_calls(self, request: tuple[Any, ...]) -> None:
        while request[0] != "reset":
            verb, *arguments = request
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            if verb == "run":
                answer = [run(program, arguments[1], limit, arguments[2]) for program, limit in arguments[0]]
            else:
                answer = getattr(plumbline_signatures, verb)(*arguments)
            signal.setitimer(signal.ITIMER_PROF, 0)
            send(self.answers, answer)
            request = receive(self.requests)


def main() -> None:
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    install(int(os.environ["PYTHONHASHSEED"]))
    del sys.argv[1:]
    with suppress(EOFError):
        Server().serve()
    os._exit(0)


if __name__ == "__main__":
    import_module("plumbline_side").main()  # so that what it sends has the names that the search knows
