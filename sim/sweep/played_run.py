"""A run that people have played, opened for reading. A sitting may be adding to it meanwhile."""

from pathlib import Path
from typing import Any

import polars as pl

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.loading import load_game
from sim.sweep.data_files import changed_file
from sim.sweep.manifest import Variant
from sim.sweep.played import PlayedMove
from sim.sweep.played_files import KIND, PERSON, Code, KeptGame, numbers_in, read_games
from sim.sweep.results import UNFINISHED
from sim.sweep.run import Run, read_manifest, run_folder
from sim.sweep.schema import COLUMNS, DETAILS, LOWEST_WINS, SCORES, TEAMS, WINNERS

_MOVE = dict.fromkeys(("seat", "turn", "choice", "options"), pl.Int64)
_SCHEMA: dict[str, Any] = {
    **{name: COLUMNS[name] for name in ("variant", "game", "turns", "winner", "ending", "bots")},
    **{name: DETAILS[name] for name in (WINNERS, TEAMS, SCORES, LOWEST_WINS)},
    **dict.fromkeys(("status", "begun"), pl.String),
    **dict.fromkeys(("version", "undos", "hints"), pl.Int64),
    "moves": pl.List(
        pl.Struct({**_MOVE, "words": pl.String, "seconds": pl.Float64, "timed": pl.Boolean})
    ),
}


def is_played(path: Path) -> bool:
    """Whether a run holds people's games."""
    return read_manifest(run_folder(path)).kind == KIND


def _versions(games: list[KeptGame]) -> dict[int, int]:
    """For each game, which version of the user's code and data played it, counted from 1."""
    known: list[dict[Any, str | None]] = []
    versions = {}
    for game in games:
        own = game.code.digests()
        fit = [n for n, each in enumerate(known) if each | own == own | each]
        if not fit:
            known.append({})
        place = fit[-1] if fit else len(known) - 1
        known[place] |= own
        versions[game.number] = place + 1
    return versions


class PlayedRun:
    def __init__(self, path: Path) -> None:
        folder = run_folder(path)
        numbers = numbers_in(folder)  # first, as a sitting stores its variant before its games
        self.run = Run.open(folder)
        self.path, self.manifest = folder, self.run.manifest
        self._variants = {each.name: each for each in self.manifest.variants}
        self.games, self.damaged = read_games(folder, numbers, self._variants)
        self.versions = _versions(self.games)

    @property
    def is_edited(self) -> bool:
        """Whether its games are of several versions of the code."""
        return len(set(self.versions.values())) > 1

    def variant(self, game: KeptGame) -> Variant:
        return self._variants[game.variant]

    def find(self, number: int) -> KeptGame:
        for game in self.games:
            if game.number == number:
                return game
        if number in self.damaged:
            raise InputError(f"the file of game {number} is damaged")
        if not self.games:
            raise InputError(f"nobody has made a move in {self.path} yet")
        first, last = self.games[0].number, self.games[-1].number
        raise InputError(f"game {number} does not exist; these games count from {first} to {last}")

    def load(self, bots: list[str | None]) -> Game:
        """The game as its code is today, with those of the user's bots that are among these."""
        sources = {bot: file for bot, file in self.manifest.bot_sources.items() if bot in bots}
        return load_game(self.manifest.game.source, bots=sources)

    def change(self, kept: KeptGame, game: Game) -> str | None:
        """What has become of the code and data that a game was played with, if anything."""
        then, now = kept.code, Code.of(game)
        if then.game != now.game:
            return "The game's code has changed"
        for bot in now.bots.keys() & then.bots.keys():
            if then.bots[bot] != now.bots[bot]:
                return f"The code of {bot} has changed"
        noted = self.manifest.model_copy(update={"data_files": then.data_files})
        return changed_file(noted, game, now.bots)

    def row(self, kept: KeptGame) -> dict[str, Any]:
        """A game in the columns of a sweep's, as far as it has them, and in its own."""
        result = kept.result or Result((), UNFINISHED)
        return {
            "variant": kept.variant,
            "game": kept.number,
            "turns": kept.turns,
            "winner": result.winner,
            "ending": result.ending,
            "bots": [bot or PERSON for bot in kept.players],
            WINNERS: list(result.winners),
            TEAMS: list(result.teams) or None,
            SCORES: list(result.scores) or None,
            LOWEST_WINS: result.lowest_wins if result.scores else None,
            "version": self.versions[kept.number],
            **{name: getattr(kept, name) for name in ("status", "begun", "undos", "hints")},
        }

    def frame(self) -> pl.DataFrame:
        """One row a game, with its moves."""
        rows = [self.row(g) | {"moves": [*map(PlayedMove.model_dump, g.moves)]} for g in self.games]
        return pl.DataFrame(rows, schema=_SCHEMA)
