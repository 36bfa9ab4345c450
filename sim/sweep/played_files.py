"""played/*.json: the games that people have played, a file each, numbered as they were begun."""

import logging
import re
from collections.abc import Container
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.loading import built_in_names, files_read
from sim.sweep import disk
from sim.sweep.data_files import as_stored
from sim.sweep.ledger import plain_content
from sim.sweep.manifest import DataFile
from sim.sweep.played import PlayedGame

KIND = "play"  # of their run
FOLDER = "played"
PERSON = "a person"  # in a line-up
_NAME = re.compile(r"(\d{6})\.json", re.ASCII)
_UNLISTED = (
    "%s is left out, as run.json does not list %s. Start `play` with those rules and seats once to "
    "recover it."
)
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
    (run / FOLDER).mkdir(parents=True, exist_ok=True)
    for number in count(max(numbers_in(run), default=-1) + 1):
        with suppress(FileExistsError), _path(run, number).open("xb"):
            break
    return number


class Saved(NamedTuple):
    number: int
    content: bytes


def save_game(run: Path, kept: KeptGame, last: Saved | None) -> Saved:
    """Write it whole or not at all, in place of what was `last` saved of it. It needs no lock.

    If something else is there by now, the game gets a new number.
    """
    content = kept.model_dump_json().encode()
    try:
        is_ours = last and plain_content(_path(run, last.number)) == last.content
        number = last.number if last and is_ours else _claim(run)
        disk.write_whole(run / FOLDER, _path(run, number).name, content, kept.status != "open")
    except (OSError, RulesweepError) as error:
        failed = error if isinstance(error, OSError) else error.__context__
        cause = disk.cause(failed, run / FOLDER) if isinstance(failed, OSError) else error
        raise RulesweepError(f"cannot store the game in {run / FOLDER}: {cause}") from None
    return Saved(number, content)


def readable_games(run: Path) -> list[KeptGame]:
    """Whether or not run.json knows of them."""
    games = []
    for number in numbers_in(run):
        with suppress(OSError, ValueError):
            games.append(KeptGame.model_validate_json(_path(run, number).read_bytes()))
    return games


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
        if kept is None:
            _log.warning("%s is damaged, so that game is left out.", _path(run, number))
            damaged.append(number)
        elif kept.variant not in variants:
            _log.warning(_UNLISTED, _path(run, number), kept.variant)
            damaged.append(number)
        elif kept.counts:
            kept.number = number
            games.append(kept)
    return games, damaged
