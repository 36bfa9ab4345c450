"""A user's game on its way to a worker of a cluster, and what the worker does with it.

Which files a game reads shows only in play. So a worker answers with all that its game sought, and
if that takes in a file which it did not have, the batch is sent again with that file.
"""

import hashlib
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.engine.play.batch import new_stop
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.loading import explain_error, files_read, game_files, load_game, our_version
from sim.loading.reads import FilesRead, Read
from sim.sweep.jobs import Done, Task, perform, prepare_for
from sim.sweep.manifest import Variant
from sim.sweep.trainings import Learned


@dataclass(frozen=True)
class Parcel:
    """A game and its bots, with the user's files by their full paths on the user's machine."""

    source: str
    bots: dict[str, str]
    files: dict[str, bytes | None]  # None is a folder
    package: str
    codes: tuple[str, dict[str, str]]
    identity: str = ""


@dataclass(frozen=True)
class Answer:
    outcome: Done[Any] | BaseException
    carried: FilesRead  # what the game sought in the parcel, by the paths on the user's machine
    elsewhere: FilesRead  # what it sought on the worker's own disk


def paths_of(sought: FilesRead) -> list[str]:
    """Those of these files and folders that are on this machine."""
    paths = []
    for _, read in sought.digests:
        if read.pattern:
            paths += [read.path / name for name in read.names()]
        elif read.path.is_file():
            paths.append(read.path)
    return [str(path) for path in paths if path.is_absolute() and path.exists()]


def with_files(parcel: Parcel, paths: list[str]) -> Parcel:
    new = [Path(path) for path in paths if path not in parcel.files]
    if parcel.identity and not new:
        return parcel
    try:
        files = parcel.files | {str(p): p.read_bytes() if p.is_file() else None for p in new}
    except OSError as error:
        raise RulesweepError(f"cannot send {error.filename}: {error.strerror}") from None
    digest = hashlib.sha256(repr((parcel.source, parcel.package, parcel.codes)).encode())
    for name, content in sorted(files.items()):
        digest.update(ascii(name).encode() + hashlib.sha256(content or b"").digest())
    return replace(parcel, files=files, identity=digest.hexdigest())


def pack(game: Game) -> Parcel:
    empty = Parcel(game.source, game.bot_sources, {}, our_version(), (game.code, game.bot_code))
    return with_files(empty, [*map(str, game_files(game)), *paths_of(files_read(game))])


def check_unsent(elsewhere: FilesRead, parcel: Parcel) -> FilesRead:
    """Refuse what a worker read from its own disk, unless this machine has the same."""
    checked = FilesRead(written=elsewhere.written)
    for (owner, read), digest in elsewhere.inputs().items():
        sent = (Read(Path(path)) for path in parcel.files if Path(path).name == read.path.name)
        if read.digest() == digest:
            checked.digests[owner, read] = digest
        elif read.path.suffix != ".py" or not any(each.digest() == digest for each in sent):
            state = "missing" if digest is None else "not the same"
            raise RulesweepError(
                f"{read.path / read.pattern} is {state} on a worker. A file travels with the game "
                'only if it is found from there, as in Path(__file__).parent / "cards.csv".'
            )
    return checked


_unpacked: dict[str, tuple[Game, tempfile.TemporaryDirectory[str]]] = {}


def _inside(folder: Path, source: str) -> str:
    """Every file keeps its whole path, so that the game can reach it from anywhere it could."""
    path = Path(source)
    return str(folder / path.relative_to(path.anchor)) if path.is_absolute() else source


def _unpack(parcel: Parcel, within: Path | None = None) -> tuple[Game, Path]:
    if our_version() != parcel.package:
        raise RulesweepError("a worker has other rulesweep code; install the same on all of them")
    if parcel.identity not in _unpacked:
        scratch = tempfile.TemporaryDirectory(prefix="rulesweep-", dir=within)
        folder = Path(scratch.name).resolve()
        for name, content in parcel.files.items():
            path = Path(_inside(folder, name))
            (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
            if content is not None:
                path.write_bytes(content)
        bots = {name: _inside(folder, source) for name, source in parcel.bots.items()}
        game = load_game(_inside(folder, parcel.source), bots=bots)
        if (game.code, game.bot_code) != parcel.codes:
            raise RulesweepError(f"a worker has other code for {game.name}, or for a bot")
        _unpacked[parcel.identity] = game, scratch
    game, scratch = _unpacked[parcel.identity]
    return game, Path(scratch.name).resolve()


def _answer(outcome: Done[Any] | Exception, game: Game, folder: Path, parcel: Parcel) -> Answer:
    root = Path(next(iter(parcel.files), "/")).anchor
    carried, elsewhere, found = FilesRead(), FilesRead(), files_read(game)

    def at_home(path: Path) -> Path:
        return root / path.relative_to(folder) if path.is_relative_to(folder) else path

    carried.written = elsewhere.written = set(map(at_home, found.written))
    for (owner, read), digest in found.digests.items():
        side = carried if read.path.is_relative_to(folder) else elsewhere
        side.digests[owner, Read(at_home(read.path), read.pattern)] = digest
    return Answer(outcome, carried, elsewhere)


def prepare(parcel: Parcel, variant: Variant, within: Path) -> None:
    prepare_for(_unpack(parcel, within)[0], variant)


def work(
    parcel: Parcel, task: Task[Any], contents: dict[str, bytes], within: Path | None = None
) -> Answer:
    """Runs on a worker. `contents` has the files of the task's trainings, by their digests."""
    sent = {name: Learned(t.digest, contents[t.digest]) for name, t in task.trainings.items()}
    game, folder = _unpack(parcel, within)
    outcome: Done[Any] | Exception
    try:
        prepare_for(game, task.variant)
        outcome = replace(
            perform(game, replace(task, trainings=sent), new_stop()), files=FilesRead()
        )
    except RulesweepError as error:
        outcome = error
    except Exception as error:  # such as a validator's or a book's, for want of a file
        if not (words := explain_error(error)):
            raise
        outcome = RulesweepError(words)
    return _answer(outcome, game, folder, parcel)
