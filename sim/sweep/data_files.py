"""The data files that a run's games rest on, and whether they are still what they were."""

import json
from collections.abc import Container
from pathlib import Path

from sim.engine.play.game import Game
from sim.loading import files_read, game_files
from sim.loading.reads import FilesRead, Read
from sim.sweep.manifest import DataFile, Manifest


def _folders(game: Game) -> dict[str, Path]:
    """Where the game, under the name "", and each of the user's bots lie."""
    return {
        owner: Path(file).parent for owner, file in ({"": game.source} | game.bot_sources).items()
    }


def as_stored(found: FilesRead, game: Game) -> list[DataFile]:
    folders = _folders(game)
    return [
        DataFile(
            path=str(read.path), pattern=read.pattern, digest=d, bot=bot, folder=str(folders[bot])
        )
        for (bot, read), d in sorted(found.inputs().items(), key=lambda item: item[0])
    ]


def names_read(game: Game) -> str:
    """The first few files that a game has read so far, as "a.csv or b.csv"."""
    names = dict.fromkeys(str(read) for _, read in files_read(game).inputs() if not read.pattern)
    return " or ".join([*names][:3])


def _change(read: Read, then: str | None) -> str | None:
    """What has become of a file, as a clause."""
    now = read.digest()
    if now == then:
        return None
    if then is None:
        return f"{read} has been added"
    return f"{read} has been removed" if now is None else f"{read} has changed"


def _spells_out(folder: str, manifest: Manifest, game: Game) -> bool:
    """Whether the code or a rule has this path written in it, and so keeps to it after a move."""
    texts = [path.read_text("utf-8", "replace") for path in game_files(game) if path.is_file()]
    texts += [json.dumps(variant.rules, ensure_ascii=False) for variant in manifest.variants]
    return any(folder in text.replace("\\\\", "\\") for text in texts)


def _places(file: DataFile, manifest: Manifest, game: Game) -> list[Read]:
    """Where the game would read this file today. After a move, there may be no telling which."""
    stayed, then, now = Read(Path(file.path), file.pattern), Path(file.folder), _folders(game)
    moved = stayed.moved(then, now[file.bot])
    if moved == stayed:
        return [stayed]
    if stayed.path.is_relative_to(then) and not _spells_out(file.folder, manifest, game):
        return [moved]
    return [place for place in (moved, stayed) if place.digest()] or [moved]


def changed_file(manifest: Manifest, game: Game, bots: Container[str]) -> str | None:
    """What has become of a file that the run's game or one of these bots read, if anything."""
    for file in manifest.data_files or ():
        if not file.bot or (file.bot in bots and file.bot in game.bot_sources):
            for place in _places(file, manifest, game):
                if change := _change(place, file.digest):
                    return change
    return None


def follow_move(manifest: Manifest, game: Game) -> list[DataFile]:
    """A run's files, where they lie today."""
    folders, files = _folders(game), []
    for file in manifest.data_files or ():
        if file.bot not in folders:  # it sits out this time
            files.append(file)
            continue
        for place in _places(file, manifest, game):
            today = {"path": str(place.path), "folder": str(folders[file.bot])}
            files.append(file.model_copy(update=today))
    return files


class DataWatch:
    """The files of a run that is being played: those it had, and all that any worker reports."""

    def __init__(self, game: Game, manifest: Manifest) -> None:
        self.game, self._found = game, FilesRead()
        self._sitting_out: list[DataFile] = []
        for file in manifest.data_files or ():
            if file.bot in _folders(game):
                self._found.digests[file.bot, Read(Path(file.path), file.pattern)] = file.digest
            else:
                self._sitting_out.append(file)

    def add(self, found: FilesRead) -> None:
        self._found.add(found)

    def change(self) -> str | None:
        """What has become of a file since any of the run's games read it, if anything."""
        self.add(files_read(self.game))  # this process checks the rules, and makes books
        changes = (_change(read, digest) for (_, read), digest in self._found.inputs().items())
        return next(filter(None, changes), None)

    def listed(self) -> list[DataFile]:
        return [*as_stored(self._found, self.game), *self._sitting_out]
