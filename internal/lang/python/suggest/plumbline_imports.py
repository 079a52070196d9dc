"""Says how a test file spells a name, and adds the import where it has none."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from functools import lru_cache
from importlib.util import find_spec, resolve_name
from pathlib import PurePosixPath

from plumbline_request import REQUEST, Piece, Unfit
from plumbline_testfile import Source, last_line, source, words_in

FILES = set(REQUEST["files"])
STANDARD, LIBRARY, OWN, RELATIVE = range(4)  # the groups of imports


@lru_cache(maxsize=None)
def file_of(module: str) -> str:
    """Return the project's file for a module, or ""."""
    ends = tuple("/" + module.replace(".", "/") + end for end in (".py", "/__init__.py"))
    fitting = [file for file in FILES if ("/" + file).endswith(ends) and len(module_of(file)) <= len(module)]
    return min(fitting, key=lambda file: (not file.startswith(REQUEST["dir"]), len(file), file), default="")


def module_of(file: str) -> str:
    path = PurePosixPath(file)
    names = [path.stem] * (path.stem != "__init__")
    for folder in path.parents:
        if not folder.name or str(folder / "__init__.py") not in FILES:
            break
        names.insert(0, folder.name)
    return ".".join(names)


def origin_of(file: Source, node: ast.ImportFrom) -> str:
    package = module_of(str(PurePosixPath(file.path).with_name("__init__.py")))
    try:
        return resolve_name("." * node.level + (node.module or ""), package)
    except (ImportError, ValueError):  # the package has no __init__.py
        return node.module or ""


def offers(holder: str, module: str, name: str, depth: int = 3) -> bool:
    """Report whether one module has, under its own name, a thing that another defines."""
    file = source(file_of(holder)) if holder != module and file_of(holder) and depth else None
    if not file or name in file.defined():
        return holder == module
    imports = [node for node in file.tree.body if isinstance(node, ast.ImportFrom)]
    taken = [(origin_of(file, node), alias.name) for node in imports for alias in node.names if alias.asname in (None, name)]
    origins = [origin for origin, own in taken if own == name or own == "*" and exports(origin, name)]
    return any(offers(origin, module, name, depth - 1) for origin in origins)


def exports(module: str, name: str) -> bool:
    """Report whether an import of * takes a name, if the module has it."""
    file = source(file_of(module)) if file_of(module) else None
    lists = [node for node in (file.tree.body if file else []) if any(getattr(part, "id", "") == "__all__" for part in ast.walk(node))]
    names = [part.value for node in lists for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    return name in names if names else not name.startswith("_")


def group_of(module: str) -> int:
    top = module.partition(".")[0]
    if not top or file_of(module) or file_of(top):
        return OWN if top else RELATIVE
    spec = None if top in sys.builtin_module_names else find_spec(top) if top not in sys.modules else sys.modules[top].__spec__
    return STANDARD if top in sys.builtin_module_names or spec and "-packages" not in str(spec.origin or "-packages") else LIBRARY


def spelling_of(node: ast.Import | ast.ImportFrom) -> str:
    return "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else node.names[0].name


class Imports:
    """Those of one file, with what one draft adds to them."""

    def __init__(self, file: Source) -> None:
        self.file = file
        self.pieces: list[Piece] = []
        self.nodes = [node for node in file.tree.body if isinstance(node, (ast.Import, ast.ImportFrom))]
        self.bound: dict[str, str] = {}  # what each spelling stands for, with dots
        self.starred: list[str] = []
        for node in self.nodes:
            origin = origin_of(file, node) if isinstance(node, ast.ImportFrom) else ""
            self.starred += [origin for alias in node.names if alias.name == "*"]
            self.bound.update({alias.asname or alias.name: f"{origin}.{alias.name}".lstrip(".") for alias in node.names})
        self.taken = {name.partition(".")[0] for name in self.bound} | file.defined()

    def known(self, module: str, name: str) -> str | None:
        """Return the file's own spelling of a thing."""
        if module == "builtins" or file_of(module) == self.file.path or any(exports(star, name) and offers(star, module, name) for star in self.starred):
            return name
        for local, meaning in self.bound.items():
            holder, _, last = meaning.rpartition(".")
            if last == name and holder and offers(holder, module, name):
                return local
        for local, meaning in self.bound.items():
            if offers(meaning, module, name):
                return f"{local}.{name}"
            top = meaning.partition(".")[0]
            if local == meaning and offers(top, module, name):
                return f"{top}.{name}"
        return None

    def spell(self, module: str, name: str) -> str:
        known = self.known(module, name)
        if known:
            return known
        file = file_of(module)
        if file in REQUEST["test_files"] or file.endswith("conftest.py"):
            raise Unfit
        clashes = name in self.taken or hasattr(builtins, name) or name.lower().startswith("test")  # a runner would take that for a test
        if clashes or not file and group_of(module) == STANDARD and module not in map(spelling_of, self.nodes):
            if module.partition(".")[0] in self.taken:
                raise Unfit
            return self.module(module) + "." + name
        self.add_name(module, name)
        return name

    def module(self, module: str) -> str:
        known = next((local for local, meaning in self.bound.items() if meaning == module), None)
        if not known:
            self.add(module, Piece(0, "", f"import {module}\n"))
        return known or module

    def add_name(self, module: str, name: str) -> None:
        """Take it from where the file takes others, or else from the nearest package that has no private name."""
        fitting = [node for node in self.nodes if isinstance(node, ast.ImportFrom) and offers(origin_of(self.file, node), module, name)]
        for node in fitting:
            rows = self.file.lines[node.lineno : last_line(node) - 1]
            if [row.strip() for row in rows] == [alias.name + "," for alias in node.names]:
                before = sum(name_order(alias.name) < name_order(name) for alias in node.names)
                self.pieces.append(Piece(node.lineno + before, f"import {name_order(name)}", rows[0].replace(node.names[0].name, name) + "\n"))
                return
            last = self.file.lines[last_line(node) - 1]
            if last_line(node) > node.lineno and re.fullmatch(r"\s+\w[\w, ]*\)", last) and self.file.lines[last_line(node) - 2].endswith(","):
                indent = last[: len(last) - len(last.lstrip())]
                self.pieces.append(Piece(last_line(node) - 1, "import", name, indent, glue=", ", close=",\n"))
                return
        public = module.partition("._")[0]
        holder = spelling_of(fitting[0]) if fitting else public if offers(public, module, name) else module
        if "._" in holder and not fitting and not any(holder.rpartition(".")[2] in words_in(path) for path in REQUEST["test_files"]):
            raise Unfit  # the module is private, and the tests keep out of it
        package = module_of(self.file.path).rpartition(".")[0]
        if package and holder.startswith(package + ".") and any(getattr(node, "level", 0) for node in self.nodes):
            holder = holder[len(package) :]
        self.add(holder, Piece(0, "", name, f"from {holder} import ", glue=", ", close="\n"))

    def add(self, module: str, piece: Piece) -> None:
        """Put an import where isort would, among the file's first."""
        body, group = self.file.tree.body, group_of(module)
        code = next((node for node in body[ast.get_docstring(self.file.tree) is not None :] if node not in self.nodes), None)
        first = [node for node in self.nodes if not code or node.lineno < code.lineno] or self.nodes
        order = (group, bool(piece.glue), module.lower())
        orders = [(-1 if spelling_of(n) == "__future__" else group_of(spelling_of(n)), isinstance(n, ast.ImportFrom), spelling_of(n).lower()) for n in first]
        peers = [(node, own) for node, own in zip(first, orders) if own[0] == group] or list(zip(first, orders))
        earlier = [node for node, own in peers if own <= order]
        if earlier:
            line = last_line(earlier[-1])
        else:
            following = peers[0][0] if peers else code
            line = following.lineno - 1 if following else 0
            if line == 0 and self.file.encoding == "utf-8-sig":  # the mark has to stay on its line
                earlier, line = [*first[:1]], last_line(body[0])
        self.pieces.append(piece._replace(line=line, key=f"import {group} {order[1:]}"))
        spaced = not first or len({own[0] for own in orders}) < 2 or "" in self.file.lines[first[0].lineno : last_line(first[-1])]
        if spaced and all(own[0] != group for own in orders):
            self.pieces.append(Piece(line, f"import {group}" + ("" if earlier else " ~"), "\n"))


def name_order(name: str) -> tuple[int, str]:
    return 0 if name.isupper() else 1 if name[0].isupper() else 2, name.lower()
