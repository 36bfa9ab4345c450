"""A user's Python file and the modules beside it, run afresh and apart from all others.

They get their own `__import__`, so that a module is read from its source, is never found in
`sys.modules` under its own name, and is still the right one when a function imports it later.

What they need in order to load is their `contents`, and makes their version. Whatever else they
read, then or later, is in their `reads`.
"""

import ast
import builtins
import hashlib
import linecache
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from functools import cache
from importlib.util import decode_source, find_spec
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.engine.contract.disk_cache import cache_folder
from sim.loading.libraries import PACKAGE, is_library
from sim.loading.reads import Read, Reads, is_unwatched, unwatched
from sim.loading.star_imports import sparing
from sim.loading.watching import MARK, note_read, note_sought, watch_import, watch_module

_DERIVED = (".pyc", ".nbi", ".nbc")  # what Python and Numba keep beside a source
_loading = threading.local()  # `opened` is a list while this thread runs a user's top-level code


def _read(path: Path) -> bytes | None:
    try:
        with unwatched():
            return path.read_bytes() if path.is_file() else None
    except OSError:
        return None


def _has_another_case(path: Path) -> bool:
    """Windows and macOS open Math.py when asked for math.py, but `import math` must not."""
    with unwatched(), suppress(OSError):
        return path.exists() and all(each.name != path.name for each in path.parent.iterdir())
    return False


def _note_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (opened := getattr(_loading, "opened", None)) is not None:
        path, _, flags = arguments
        if not (isinstance(path, int) or is_unwatched()):
            opened.append((Path(os.fsdecode(path)).absolute(), flags & (os.O_WRONLY | os.O_RDWR)))


@cache
def _listen() -> None:
    sys.addaudithook(_note_open)


@contextmanager
def _noting(opened: list[tuple[Path, int]] | None) -> Iterator[None]:
    before, _loading.opened = getattr(_loading, "opened", None), opened
    try:
        yield
    finally:
        _loading.opened = before


class Sources:
    """One version of a user's code. A bot's has its game's as `shared`, and reuses its modules."""

    def __init__(self, main: Path, shared: "Sources | None" = None) -> None:
        self.main, self.shared = main, shared
        self._contents: dict[Path, bytes | None] = {}  # None where a module was sought in vain
        self._late: dict[Path, bytes | None] = {}  # modules first sought in play
        self.reads = Reads(main.parent)
        self._watched: set[tuple[str, ...]] = set()  # imports from elsewhere
        self._known_places = set(sys.path)
        self._modules: dict[Path, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, MARK: self.reads}
        self._lock = threading.RLock()
        self._known_chain = cache(self._chain)  # an import inside a function runs at every call

    @property
    def contents(self) -> dict[Path, bytes]:
        """Each file as it was read, the main one first."""
        return {path: content for path, content in self._contents.items() if content is not None}

    def changed(self) -> bool:
        edited = any(_read(path) != content for path, content in self._contents.items())
        return edited or self.reads.changed()

    def load(self) -> ModuleType:
        """Run the main file, and note every file that it may need."""
        self._scan(self.main)
        opened: list[tuple[Path, int]] = []
        _listen()
        quiet = redirect_stdout(sys.stderr)
        with chdir(self.main.parent), quiet, self._search_path(), _noting(opened):
            module = self._module(self.main)
        written = {path for path, writes in opened if writes}
        for path, _ in opened:
            cached = path.suffix in _DERIVED or path.is_relative_to(cache_folder().absolute())
            if not (cached or path in written or is_library(path)):
                self._content(path.resolve())
        self.reads.in_code = set(map(Read, self.contents))
        self.reads.working_folder = Path.cwd()
        return module

    @contextmanager
    def _search_path(self) -> Iterator[None]:
        """Take in what the file imports through `sys.path` or `importlib`, and leave no trace."""
        path, known, caching = sys.path[:], set(sys.modules), sys.dont_write_bytecode
        sys.path.append(str(self.main.parent))
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            added = [Path(place).resolve() for place in sys.path if place not in path]
            for place in set(sys.path) - set(path):
                sys.path_importer_cache.pop(place, None)
            for name in sorted(set(sys.modules) - known):
                spec = getattr(sys.modules[name], "__spec__", None)
                file = Path(getattr(spec, "origin", None) or "").resolve()
                own = any(map(file.is_relative_to, [self.main.parent, *added]))
                if own and file.suffix == ".py" and not is_library(file):
                    self._content(file)
                    del sys.modules[name]
            sys.path[:], sys.dont_write_bytecode = path, caching

    def _content(self, path: Path) -> bytes | None:
        if path in self._contents:
            return self._contents[path]
        if self.reads.working_folder is None:
            return self._contents.setdefault(path, _read(path))
        if path not in self._late:  # the version of the code is fixed by now
            note_read([self.reads], path)
            self._late[path] = _read(path)
        return self._late[path]

    def _find(self, folder: Path, name: str) -> Path | None:
        """A module's file, or the folder of a package that has none."""
        package, module = folder / name, folder / f"{name}.py"
        for file, entry in ((package / "__init__.py", package), (module, module)):
            if not _has_another_case(entry) and self._content(file) is not None:
                return file
        with unwatched():
            return package if package.is_dir() and not _has_another_case(package) else None

    def _within(self, package: Path, name: str) -> Path | None:
        if package.suffix == ".py" and package.name != "__init__.py":
            return None
        return self._find(package.parent if package.suffix == ".py" else package, name)

    def _chain(self, name: str, level: int, importer: Path) -> list[Path]:
        """The user's packages and module that an import names. Empty if it names a library."""
        parts = name.split(".") if name else []
        if level:
            folder = importer.parents[level - 1]
            chain = [
                self._find(folder.parent, folder.name) if folder != self.main.parent else folder
            ]
        elif parts[0] == PACKAGE.name or parts[0] == "__future__":
            return []
        else:
            chain = [self._find(self.main.parent, parts[0])]
            weak = chain[0] == importer or (chain[0] and chain[0].suffix != ".py")
            spec = find_spec(parts[0]) if weak else None
            if spec and spec.origin and Path(spec.origin).resolve() != importer:
                return []
            del parts[0]
        for part in parts:
            chain.append(chain[-1] and self._within(chain[-1], part))
        return [] if None in chain else [path for path in chain if path]

    def _scan(self, main: Path) -> None:
        """Read every module that could be imported, also from inside a function."""
        waiting, seen = [main], set()
        while waiting:
            path = waiting.pop()
            if path in seen or path.suffix != ".py":
                continue
            seen.add(path)
            for node in ast.walk(ast.parse(self._content(path) or b"", path)):
                if isinstance(node, ast.Import):
                    waiting += [p for a in node.names for p in self._chain(a.name, 0, path)]
                elif isinstance(node, ast.ImportFrom):
                    chain = self._chain(node.module or "", node.level, path)
                    inner = (self._within(end, a.name) for end in chain[-1:] for a in node.names)
                    waiting += [*chain, *filter(None, inner)]

    def _module(self, path: Path) -> ModuleType:
        if self.shared and self.shared._contents.get(path) is not None:
            return self.shared._module(path)
        with self._lock:
            if path not in self._modules:
                place = hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
                module = self._modules[path] = ModuleType(f"rulesweep_file_{place}")
                vars(module).update(__file__=str(path), __builtins__=self._builtins)
                sys.modules[module.__name__] = module  # dataclasses and Numba look for it there
                try:
                    self._run(path, module)
                except BaseException:
                    del self._modules[path]
                    raise
            return self._modules[path]

    def _run(self, path: Path, module: ModuleType) -> None:
        if path.suffix == ".py":
            watch_module(path)
            content = self._content(path) or b""
            lines = decode_source(content).splitlines(keepends=True)
            linecache.cache[str(path)] = (len(content), None, lines, str(path))
            exec(compile(content, path, "exec", dont_inherit=True), vars(module))

    def _import_elsewhere(
        self, name: str, names: dict[str, Any] | None, fromlist: Sequence[str]
    ) -> ModuleType:
        first = (name, *fromlist) not in self._watched
        if first and self.reads.working_folder:
            self._note_search(name)
        with _noting(None):
            module = builtins.__import__(name, names, None, fromlist)
        if first:
            watch_import(self.reads, name, fromlist)
            self._watched.add((name, *fromlist))
        return module

    def _note_search(self, name: str) -> None:
        """Where an import in play may look for a module, so that a cluster can ask for it."""
        if name in sys.modules:
            return
        places = [self.main.parent, *map(Path, set(sys.path) - self._known_places)]
        for place, end in product(places, range(name.count(".") + 1)):
            stem = place.joinpath(*name.split(".")[: end + 1])
            note_sought([self.reads], stem / "__init__.py")
            note_sought([self.reads], stem.with_suffix(".py"))

    def _import(
        self,
        name: str,
        names: dict[str, Any] | None = None,
        _: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        module = self._imported(name, names, fromlist, level)
        return sparing(module, names) if names and "*" in (fromlist or ()) else module

    def _imported(
        self, name: str, names: dict[str, Any] | None, fromlist: Sequence[str] | None, level: int
    ) -> ModuleType:
        importer = Path((names or {}).get("__file__", self.main))
        chain = self._known_chain(name, level, importer)
        if not chain:
            if level:
                raise ModuleNotFoundError(f"No module named {'.' * level + name!r}")
            return self._import_elsewhere(name, names, fromlist or ())
        modules = [self._module(path) for path in chain]
        for package, part, module in zip(
            modules[-2::-1], name.split(".")[::-1], modules[::-1], strict=False
        ):
            vars(package).setdefault(part, module)
        for part in fromlist or ():
            if not hasattr(modules[-1], part) and (inner := self._within(chain[-1], part)):
                setattr(modules[-1], part, self._module(inner))
        return modules[-1] if fromlist else modules[0]
