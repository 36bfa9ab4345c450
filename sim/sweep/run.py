"""A run's folder, opened for reading its games and for writing its reports."""

import hashlib
import json
import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Self

import polars as pl
from filelock import FileLock, Timeout

from sim.inputs.errors import InputError, RulesweepError
from sim.loading.openspiel.released import as_played
from sim.sweep.batch_files import BatchFile, gaps
from sim.sweep.manifest import FORMAT, Manifest, Variant
from sim.sweep.schema import DETAILS, detailed_schema
from sim.sweep.tables import CHOICES, GAMES, GOES, SCHEMAS, TABLES, TWINS

MANIFEST = "run.json"
LEDGER = ".written"  # the summaries, pages and figures that are ours to replace
LOCK = ".lock"
DRAFT = ".draft"  # a file being written; only the holder of the lock writes
_log = logging.getLogger("rulesweep")


class UnwritableError(RulesweepError):
    """A folder is in use, or read-only."""


def run_folder(path: Path) -> Path:
    """A run may also be named by its run.json or its report."""
    path = path.expanduser()
    return path.parent if path.is_file() and (path.parent / MANIFEST).exists() else path


def _no_run(folder: Path) -> str:
    cause = f"it has no {MANIFEST}" if folder.exists() else "it does not exist"
    places = (folder, folder.parent, Path("runs"))
    runs = sorted({str(path.parent) for place in places for path in place.glob(f"*/{MANIFEST}")})
    close = get_close_matches(str(folder), runs, n=1, cutoff=0.3)
    mend = f"; did you mean {close[0]}?" if close else ""
    return f"{folder} is not a run's folder: {cause}{mend}"


def _coherent(manifest: Manifest) -> Manifest:
    """Raises a ValueError if its parts do not fit each other, as after an edit by hand."""
    names = {variant.name for variant in manifest.variants}
    sound = len(names) == len(manifest.variants) and (names or manifest.kind != "sweep")
    if sound and all(
        each.bots
        and each.games >= 0
        and (each.baseline is None or each.baseline in names)
        and (manifest.kind != "sweep" or each.levels.keys() == manifest.axes.keys())
        for each in manifest.variants
    ):
        return manifest
    raise ValueError("incoherent")


def _corrected(manifest: Manifest) -> Manifest:
    """Release 1, which had no twins, stored some rules that its games were not played by."""
    for each in manifest.variants:
        if "twins" not in each.model_fields_set:
            each.rules, notes = as_played(manifest.game.source, each.rules, each.bots)
            each.notes = [*each.notes, *notes]
    return manifest


def read_manifest(folder: Path) -> Manifest:
    """A folder's run.json."""
    path = folder / MANIFEST
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= FORMAT:
            return _corrected(_coherent(Manifest.model_validate(stored)))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(_no_run(folder)) from None
    except PermissionError as error:
        raise InputError(f"{path} cannot be read ({error.strerror})") from None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged, or was not written by rulesweep") from None
    raise InputError(f"{path} has format {stored['format']}, which needs a newer rulesweep")


@contextmanager
def locked(folder: Path, wait: float = 0) -> Iterator[None]:
    """Be the only writer to a folder. The system lets go when the process ends, however it does."""
    lock = FileLock(folder / LOCK, timeout=wait)
    try:
        lock.acquire()
    except Timeout:
        raise UnwritableError(f"another rulesweep is writing to {folder}; wait for it") from None
    except OSError as error:
        raise UnwritableError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def is_locked(folder: Path) -> bool:
    """Whether a writer cannot have the folder just now."""
    with suppress(RulesweepError), locked(folder):
        return False
    return True


def write_whole(folder: Path, name: str, content: bytes, durable: bool = False) -> None:
    """Write a file so that it is there whole or not at all."""
    draft, path = folder / DRAFT, folder / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise RulesweepError(
            f"cannot write {path}: {error.strerror}. The games so far are kept; "
            "mend that, and the same command goes on."
        ) from None


def written_files(folder: Path) -> list[str]:
    """The names in a folder's ledger, without any that would lead out of it."""
    with suppress(FileNotFoundError):
        names = (folder / LEDGER).read_text("utf-8", "replace").split("\n")
        inside = folder.resolve()
        return [n for n in names if n and inside in (folder / n).resolve().parents]
    return []


def remove_written(folder: Path, under: str = "") -> None:
    """Remove the summaries, pages and figures that we wrote, or those in one subfolder."""
    for name in written_files(folder):
        if not under or Path(under) in Path(name).parents:
            (folder / name).unlink(missing_ok=True)
            if "/" in name:
                with suppress(OSError):
                    (folder / name).parent.rmdir()


def _asked(variant: Variant, table: str) -> int:
    if table == (GOES if variant.restraint else CHOICES):
        return 0
    return variant.twinned if table == TWINS else variant.games


class Run:
    """The games in a folder. Files that are damaged are named, and left out."""

    def __init__(self, path: Path, manifest: Manifest, quiet: bool = False) -> None:
        self.path, self.manifest = path, manifest
        self.tables: dict[str, dict[str, list[BatchFile]]] = {t: defaultdict(list) for t in TABLES}
        self.files = self.tables[GAMES]  # by slot
        self.unusable: list[BatchFile] = []
        self._indexed: list[Variant] | None = None
        self._copies: dict[str, list[str]] = {}  # the names of the variants that have each key
        for file in (file for table in TABLES for file in BatchFile.all_in(path, table)):
            earlier = self.tables[file.table][file.slot]
            if not file.is_whole(path):
                message = "%s is damaged, so its %s count as not played."
                level = logging.DEBUG if quiet else logging.WARNING
                _log.log(level, message, path / file.name, file.table)
                self.unusable.append(file)
            elif earlier and earlier[-1].end > file.first:  # left by an interrupted renaming
                self.unusable.append(file)
            elif file.table != GAMES and not self.holds(GAMES, file.slot, file.first, file.end):
                self.unusable.append(file)  # nothing says which code or seed played it
            else:
                earlier.append(file)

    def holds(self, table: str, slot: str, first: int, end: int) -> bool:
        """Whether a table has all of these games."""
        files = (f for f in self.tables[table][slot] if f.first < end and f.end > first)
        return sum(min(f.end, end) - max(f.first, first) for f in files) == end - first

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = run_folder(path)
        return cls(folder, read_manifest(folder))

    @property
    def stored_games(self) -> int:
        return sum(file.end - file.first for files in self.files.values() for file in files)

    def slot(self, variant: Variant) -> str:
        """What a variant's files are named after: its key, numbered if others have it too."""
        variants = self.manifest.variants
        if self._indexed is not variants:  # a study replaces the list as it adds to it
            self._indexed, self._copies = variants, defaultdict(list)
            for each in variants:
                self._copies[each.key].append(each.name)
        names = self._copies[variant.key]
        place = names.index(variant.name) if variant.name in names else 0
        return f"{variant.key}x{place + 1}" if place else variant.key

    def stream(self, variant: Variant) -> int:
        """What seeds a variant's games: the run's seed, the rules and the line-up."""
        key = variant.stream_key or variant.key
        digest = hashlib.sha256(f"{self.manifest.seed} {key}".encode()).digest()
        return int.from_bytes(digest[:8], signed=True)

    def missing(self, variant: Variant, table: str = GAMES) -> list[range]:
        """The games that were asked for and are not in a table."""
        return gaps(self.tables[table][self.slot(variant)], _asked(variant, table))

    def scan(self, variant: Variant, table: str = GAMES) -> pl.LazyFrame:
        """What a table holds of the games that were asked for, in order."""
        asked = _asked(variant, table)
        files = [f for f in sorted(self.tables[table][self.slot(variant)]) if f.first < asked]
        schema = SCHEMAS.get(table) or detailed_schema(self.manifest.game)
        if not files:
            return pl.LazyFrame(schema=schema)
        paths = [(self.path / file.name).absolute() for file in files]
        rows = pl.scan_parquet(
            paths, glob=False, hive_partitioning=False, schema=schema, missing_columns="insert"
        )
        return rows.filter(pl.col("game") < asked) if files[-1].end > asked else rows

    def is_detailed(self, file: BatchFile) -> bool:
        """Whether a file has the columns for teams, shared wins, scores and moves at once."""
        path = (self.path / file.name).absolute()
        footer = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        return not DETAILS.keys().isdisjoint(footer.collect_schema())

    @property
    def has_details(self) -> bool:
        """Whether any of its games is stored with those columns."""
        return any(self.is_detailed(file) for files in self.files.values() for file in files)

    def as_shown(self, games: pl.LazyFrame) -> pl.LazyFrame:
        """Rows of this run for the user, without the columns that its game has no use for."""
        return games if self.has_details else games.drop(*DETAILS)

    def write(self, name: str, content: bytes | str) -> None:
        """Write a summary, page or figure, and note that it is ours."""
        if name not in (ours := written_files(self.path)):
            write_whole(self.path, LEDGER, "\n".join([*ours, name, ""]).encode())
        write_whole(self.path, name, content.encode() if isinstance(content, str) else content)

    def remove_written(self, under: str = "") -> None:
        remove_written(self.path, under)
