"""Seeing which files a user's code reads and writes, whenever and on whichever thread it does.

Python announces most of it to an audit hook. The few functions that announce nothing are wrapped.
Either way, the call stack tells whose code is asking, and everybody else is left alone.
"""

import glob
import importlib
import linecache
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, wraps
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary, WeakSet

from sim.engine.contract import disk_cache
from sim.loading.libraries import is_installed
from sim.loading.reads import Read, Reads, is_unwatched, unwatched

MARK = "__rulesweep_reads__"  # among the builtins of a user's module: its `Reads`
_EVENTS = {
    *("open", "os.rename", "os.mkdir", "os.listdir", "os.scandir"),
    *("glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob"),
}
# What these open is for their own ends, even if a game has called them.
_BYSTANDERS = ("linecache.", "importlib.metadata.", "numba.", "sim.")
_GO_BETWEENS = (f"{__name__}.", "sim.loading.sources.")
_LISTING_BY_PATTERN = ("glob", "pathlib", "importlib", "_frozen_importlib")

_adopted: dict[str, WeakSet[Reads]] = defaultdict(WeakSet)  # modules that Python itself imported
_brought_in: set[str] = set()  # those of them that came in because a game asked for them
_module_names: set[str] = set()  # of all users' files
_started_by: WeakKeyDictionary[threading.Thread, WeakSet[Reads]] = WeakKeyDictionary()


def _installed(path: Path) -> bool:
    with unwatched():
        return is_installed(path)


def _readers(frame: FrameType | None) -> list[Reads]:
    """Whose code this frame works for."""
    while frame and not is_unwatched():
        if (own := frame.f_builtins.get(MARK)) is not None:
            return [own]
        file, module = frame.f_code.co_filename, f"{frame.f_globals.get('__name__')}."
        if file in _adopted:
            return list(_adopted[file])
        if module.startswith(_BYSTANDERS) and not module.startswith(_GO_BETWEENS):
            break
        if frame.f_code.co_name == "<module>" and _installed(Path(file)):
            break
        frame = frame.f_back
        if frame is None and _started_by:  # a game's thread may run none of the game's code
            return list(_started_by.get(threading.current_thread(), ()))
    return []


def _path_in(given: Any) -> Path | None:
    return Path(os.fsdecode(given)) if isinstance(given, str | bytes | os.PathLike) else None


def _whole(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (a link stays one, as it may be redirected)


def note_read(readers: Iterable[Reads], path: Path, pattern: str = "") -> None:
    whole = _whole(path)
    for reads in readers:
        own = _installed(reads.folder) and whole.is_relative_to(reads.folder)
        if "__pycache__" not in whole.parts and (own or not _installed(whole)):
            wanders = not path.is_absolute() and reads.working_folder == Path.cwd()
            reads.note(Read(path if wanders else whole, pattern))


def _note_written(readers: Iterable[Reads], path: Path) -> None:
    for reads in readers:
        reads.written.add(_whole(path))


def _note_pattern(readers: list[Reads], path: Path) -> None:
    fixed = next((each for each in path.parents if not glob.has_magic(str(each))), path)
    note_read(readers, fixed, str(path.relative_to(fixed)))


def note_sought(readers: Iterable[Reads], path: Path) -> None:
    """It matters only whether the file or folder is there."""
    if path.name not in ("", ".."):
        note_read(readers, path.parent, glob.escape(path.name))


def _adopt(readers: list[Reads], file: Path) -> None:
    """Count a module's file, and from now on what its code reads."""
    if not _installed(_whole(file)):
        note_read(readers, _whole(file))
        _module_names.add(file.stem)
        _adopted[str(file)].update(readers)


def _opened(readers: list[Reads], path: Path, flags: int) -> None:
    in_play = any(reads.working_folder for reads in readers)
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_CREAT):
        _note_written(readers, path)
    elif path.suffix == ".pyc" and path.parent.name == "__pycache__":
        if in_play and not _installed(path):  # it goes by the time of its source, to the second
            raise FileNotFoundError(path)
        with suppress(ValueError):
            _opened(readers, Path(source_from_cache(str(path))), flags)
    elif path.suffix == ".py" and not _installed(_whole(path)):
        _brought_in.add(str(path))
        _adopt(readers, path)
    else:
        note_read(readers, path)


def _is_numbas_index(path: Path) -> bool:
    """Of a user's `cache=True`, which would outlive an edit to a table or to another module."""
    return path.suffix == ".nbi" and path.name.partition(".")[0] in _module_names


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or is_unwatched():
        return
    path = _path_in("." if arguments[0] is None else arguments[0])
    if path is None:
        return
    if event == "open" and _is_numbas_index(path):
        raise FileNotFoundError(path)
    caller = sys._getframe().f_back
    if caller is None or not (readers := _readers(caller)):
        return
    module = caller.f_globals.get("__name__", "")
    if event == "open":
        _opened(readers, path, arguments[2])
    elif event == "os.mkdir":
        _note_written(readers, path)
    elif event == "os.rename":
        _note_written(readers, _path_in(arguments[1]) or path)
    elif event == "glob.glob":
        root = _path_in(caller.f_locals.get("root_dir")) or Path()
        _note_pattern(readers, root / path)
    elif event.startswith("pathlib"):
        note_read(readers, path, "**/" * event.endswith("rglob") + str(arguments[1]))
    elif caller.f_code.co_name == "iterdir" or not module.startswith(_LISTING_BY_PATTERN):
        note_read(readers, path, "*")


def _wrap(owner: Any, name: str, note: Callable[[list[Reads], Path], None], at: int = 0) -> None:
    """Have a function tell `note` of the path, or list of paths, that is its argument `at`."""
    function = getattr(owner, name)

    @wraps(function)
    def watched(*arguments: Any, **named: Any) -> Any:
        if readers := _readers(sys._getframe()):
            given = arguments[at] if len(arguments) > at else named.get("source", named.get("file"))
            with unwatched():
                for each in given if isinstance(given, list | tuple) else [given]:
                    if not isinstance(each, bytes) and (path := _path_in(each)):
                        note(readers, path)
        return function(*arguments, **named)

    if isinstance(owner, ModuleType):
        watched.__module__ = owner.__name__  # where pickle will look for it
    setattr(owner, name, watched)


def _note_table(readers: list[Reads], path: Path) -> None:
    """Polars takes a file, a pattern or a folder."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    if path.is_dir() or (glob.has_magic(str(path)) and not path.exists()):
        pattern = path / "**" / "*" if path.is_dir() else path
        _note_pattern(readers, pattern)
        for name in glob.glob(str(pattern), recursive=True):  # noqa: PTH207
            note_read(readers, Path(name))
    else:
        note_read(readers, path)


@cache
def _wrap_polars(polars: ModuleType) -> None:
    for name in dir(polars):
        if name.startswith(("read_", "scan_")) and not name.startswith("read_database"):
            _wrap(polars, name, _note_table)
    for kind in (polars.DataFrame, polars.LazyFrame):
        for name in dir(kind):
            if name.startswith(("write_", "sink_")) and name != "write_database":
                _wrap(kind, name, _note_written, at=1)


def _watch_polars() -> None:
    if hasattr(polars := sys.modules.get("polars"), "scan_parquet"):
        _wrap_polars(polars)


def _watch_sqlite() -> None:
    import sqlite3

    connect = sqlite3.connect
    writes = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)

    @wraps(connect)
    def watched(database: Any, *arguments: Any, **named: Any) -> Any:
        readers, path = _readers(sys._getframe()), _path_in(database)
        if isinstance(database, str) and database.startswith("file:"):
            from urllib.request import url2pathname  # which is slow to import

            path = Path(url2pathname(urlsplit(database).path))
        if not readers or path is None or path.name in ("", ":memory:"):
            return connect(database, *arguments, **named)
        note_read(readers, path)
        file = _whole(path)
        is_new = Read(file).digest() is None

        def note_writing(action: int, table: Any, _: Any, schema: Any, __: Any) -> int:
            # CREATE TABLE IF NOT EXISTS asks to write to sqlite_master, even if it will not.
            if action in writes and schema == "main" and (is_new or table != "sqlite_master"):
                _note_written(readers, file)
            return sqlite3.SQLITE_OK

        connection = connect(database, *arguments, **named)
        connection.set_authorizer(note_writing)
        return connection

    watched.__module__ = "sqlite3"
    sqlite3.connect = sqlite3.dbapi2.connect = watched


def _watch_importlib() -> None:
    """In play, `import_module` finds what an import statement in the same place would."""
    import_module = importlib.import_module

    @wraps(import_module)
    def watched(name: str, package: str | None = None) -> ModuleType:
        caller = sys._getframe(1)
        reads = caller.f_builtins.get(MARK)
        if reads is None or reads.working_folder is None or name.startswith("."):
            return import_module(name, package)
        return caller.f_builtins["__import__"](name, caller.f_globals, None, ["__name__"])

    importlib.import_module = watched


def _watch_threads() -> None:
    start = threading.Thread.start

    @wraps(start)
    def watched(thread: threading.Thread) -> None:
        if readers := _readers(sys._getframe()):
            _started_by[thread] = WeakSet(readers)
        start(thread)

    threading.Thread.start = watched  # type: ignore[method-assign, assignment]


def _watch_linecache(name: str) -> None:
    """Only a call by the user's own code counts, as tracebacks and warnings use it too."""
    function = getattr(linecache, name)

    @wraps(function)
    def watched(filename: Any, *arguments: Any, **named: Any) -> Any:
        caller = sys._getframe(1)
        is_own = MARK in caller.f_builtins or caller.f_code.co_filename in _adopted
        if is_own and (path := _path_in(filename)):
            note_read(_readers(caller), path)
            linecache.checkcache(filename)  # it may hold the lines from before an edit
        return function(filename, *arguments, **named)

    setattr(linecache, name, watched)


def _caller_of_cache() -> Reads | None:
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals is vars(disk_cache):
        frame = frame.f_back
    return next(iter(_readers(frame)), None)


@cache
def _begin() -> None:
    sys.addaudithook(_hear)
    for name in ("exists", "is_file", "is_dir"):
        _wrap(Path, name, note_sought)
    for name in ("exists", "isfile", "isdir"):
        _wrap(os.path, name, note_sought)
    with suppress(ImportError):  # Python can be built without it
        _watch_sqlite()
    _watch_importlib()
    _watch_threads()
    for name in ("getline", "getlines"):
        _watch_linecache(name)
    disk_cache.find_reader = _caller_of_cache


def watch_module(file: Path) -> None:
    """To be called before a user's module is run."""
    _begin()
    _watch_polars()
    _module_names.add(file.stem)


def watch_import(reads: Reads, name: str, fromlist: Iterable[str]) -> None:
    """To be called once a user's code has imported something that is not in its own folder."""
    parts = name.split(".")
    packages = (".".join(parts[: end + 1]) for end in range(len(parts)))
    for each in (*packages, *(f"{name}.{part}" for part in fromlist)):
        file = getattr(sys.modules.get(each), "__file__", None) or ""
        if file.endswith(".py") and each != "__main__":
            _adopt([reads], Path(file))
    _watch_polars()


def forget_modules(stale: Reads | None = None) -> None:
    """Have Python import anew what games have brought in, and all that a `stale` one imported.

    Such a module may have been edited, or hold data that the next game would get without reading.
    """
    files = _brought_in | {file for file, readers in _adopted.items() if stale in readers}
    if files:
        for name, module in list(sys.modules.items()):
            if isinstance(module, ModuleType) and vars(module).get("__file__") in files:
                del sys.modules[name]
    _brought_in.clear()
