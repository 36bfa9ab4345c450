"""A run's folder, opened for reading its games and for writing its reports."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Self

import polars as pl
from filelock import FileLock, Timeout

from sim.inputs.errors import InputError, RulesweepError
from sim.inputs.shell import as_argument, command_line, stored_words
from sim.loading.openspiel.released import as_played
from sim.sweep.batch_files import BatchFile, gaps
from sim.sweep.ledger import InTheWay, Ledger, has_ledger
from sim.sweep.manifest import FORMAT, Manifest, Variant
from sim.sweep.played_files import numbers_in
from sim.sweep.schema import DETAILS, detailed_schema
from sim.sweep.tables import CHOICES, GAMES, GOES, SCHEMAS, TABLES, TWINS

MANIFEST = "run.json"
SPARE = ".rulesweep-run.json"  # a copy of it
LOCK = ".lock"
_log = logging.getLogger("rulesweep")


class UnwritableError(RulesweepError):
    """A folder is in use, or read-only."""


class LostManifest(InputError):
    """A folder of ours has a damaged run.json, or games and none."""


def has_games(folder: Path) -> bool:
    return bool(BatchFile.all_in(folder) or numbers_in(folder))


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


def _read(path: Path) -> Manifest | None:
    """None if it is damaged or missing."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= FORMAT:
            return _corrected(_coherent(Manifest.model_validate(stored)))
    except PermissionError as error:
        raise InputError(f"{path} cannot be read ({error.strerror})") from None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    raise InputError(f"{path} has format {stored['format']}, which needs a newer rulesweep")


def read_spare(folder: Path) -> Manifest | None:
    with suppress(InputError):
        return _read(folder / SPARE)
    return None


def how_to_run_again(folder: Path, manifest: Manifest | None) -> str:
    """Advice that names the folder, without which the command would start on another."""
    out = ["--out", as_argument(folder)]
    if manifest is None or not (words := stored_words(manifest.command)):
        return f"run the command that played them, with {command_line(*out)}"
    if words[0] == "python":
        return f"run this with out={str(folder)!r}:\n  {manifest.typed_command}"
    return f"run:\n  {command_line(*words, *out)}"  # the last --out counts


def find_manifest(folder: Path) -> Manifest | None:
    """A folder's run.json. None if it has neither that nor games."""
    path = folder / MANIFEST
    if manifest := _read(path):
        return manifest
    if has_games(folder) or (path.exists() and has_ledger(folder)):
        state = "damaged" if path.exists() else "missing"
        advice = how_to_run_again(folder, read_spare(folder))
        raise LostManifest(f"{path} is {state}; to recover its games, {advice}")
    if path.exists():
        raise InputError(f"{path} is damaged, or was not written by rulesweep")
    return None


def read_manifest(folder: Path) -> Manifest:
    if manifest := find_manifest(folder):
        return manifest
    raise InputError(_no_run(folder))  # this looks into every folder nearby


@contextmanager
def locked(folder: Path, wait: float = 0) -> Iterator[None]:
    """Be the only writer to a folder. The system lets go when the process ends, however it does."""
    path = folder / LOCK
    if path.is_symlink() or (path.is_file() and path.stat().st_size):  # locking would empty it
        raise InTheWay(path)
    lock = FileLock(path, timeout=wait)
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
        self.awaits_proof = False  # of whose its games are; until then, nothing in it is changed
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
        """Write a summary, page or figure, unless a user's file has its name."""
        Ledger(self.path).write({name: content.encode() if isinstance(content, str) else content})
