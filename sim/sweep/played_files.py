"""played/*.json: the games that people have played, a file each, numbered as they were begun."""

import logging
import os
import re
import secrets
from collections.abc import Container
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, model_validator

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.loading import built_in_names, files_read
from sim.sweep.data_files import as_stored
from sim.sweep.manifest import DataFile
from sim.sweep.played import PlayedGame

KIND = "play"  # of their run
FOLDER = "played"
PERSON = "a person"  # in a line-up
_NAME = re.compile(r"(\d{6})\.json", re.ASCII)
_log = logging.getLogger("rulesweep")


class Code(BaseModel):
    """The user's code and data that a game was played with."""

    game: str  # "" for a built-in game, which keeps its moves from release to release
    bots: dict[str, str]
    data_files: list[DataFile]

    @classmethod
    def of(cls, game: Game) -> Self:
        own = "" if game.source in built_in_names() else game.code
        return cls(game=own, bots=game.bot_code, data_files=as_stored(files_read(game), game))

    def digests(self) -> dict[tuple[str, ...], str | None]:
        """Of each part, under a name that outlasts a move of the game's folder."""
        files: dict[tuple[str, ...], str | None] = {
            (file.bot, file.path.removeprefix(file.folder), file.pattern): file.digest
            for file in self.data_files
        }
        return {(): self.game, **{(bot,): code for bot, code in self.bots.items()}, **files}

    def agrees_with(self, other: "Code") -> bool:
        """Whether all that both have is the same. A game need not read every file."""
        theirs = other.digests()
        return all(theirs.get(part, digest) == digest for part, digest in self.digests().items())


class KeptGame(PlayedGame):
    """With all that a report needs, as the game's code may be another by then."""

    number: int = Field(0, exclude=True)  # its file's name has it
    variant: str
    begun: str  # local time, in ISO form
    code: Code
    weighed: list[int]  # by move: its options as the game's `handling` counts them
    turns: int
    result: Result | None = None  # only if it is over

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        seats = [*(move.seat for move in self.moves), *(self.result.winners if self.result else ())]
        if (
            len(self.weighed) == len(self.moves)
            and (self.status == "over") == (self.result is not None)
            and all(1 <= seat <= len(self.players) for seat in seats)
            and all(0 <= move.seconds < 1e9 and 0 <= move.turn < 2**31 for move in self.moves)
            and not (self.result and len(self.result.teams) not in (0, len(self.players)))
        ):
            return self
        raise ValueError("incoherent")

    @property
    def people(self) -> list[int]:
        """Their seats, from 1."""
        return [seat for seat, bot in enumerate(self.players, 1) if bot is None]

    @property
    def counts(self) -> bool:
        """Whether a person has made a move in it, be it one that was undone."""
        return bool(self.undos) or any(self.players[move.seat - 1] is None for move in self.moves)


def _path(run: Path, number: int) -> Path:
    return run / FOLDER / f"{number:06}.json"


def numbers_in(run: Path) -> list[int]:
    names = (_NAME.fullmatch(path.name) for path in (run / FOLDER).glob("*.json"))
    return sorted(int(name[1]) for name in names if name)


def _claim(run: Path) -> int:
    """A number that no other sitting has, or can get."""
    for number in count(max(numbers_in(run), default=-1) + 1):
        with suppress(FileExistsError), _path(run, number).open("x"):
            break
    return number


def save_game(run: Path, kept: KeptGame, number: int | None) -> int:
    """Write it whole or not at all, under a new number if it has none. It needs no lock."""
    draft = run / FOLDER / f".draft-{secrets.token_hex(8)}"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(kept.model_dump_json().encode())
            if kept.status != "open":
                file.flush()
                os.fsync(file.fileno())
        number = _claim(run) if number is None else number
        draft.replace(_path(run, number))
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise RulesweepError(f"cannot store the game in {draft.parent}: {error.strerror}") from None
    return number


def read_games(
    run: Path, numbers: list[int], variants: Container[str]
) -> tuple[list[KeptGame], list[int]]:
    """Those of these games that can be read, and the numbers of the others."""
    games, damaged = [], []
    for number in numbers:
        try:
            if not (content := _path(run, number).read_bytes()):
                continue  # claimed, and about to be written
            kept = KeptGame.model_validate_json(content)
        except (OSError, ValueError):
            kept = None
        if kept is None or kept.variant not in variants:
            _log.warning("%s is damaged, so that game is left out.", _path(run, number))
            damaged.append(number)
        elif kept.counts:
            kept.number = number
            games.append(kept)
    return games, damaged
