"""What an equal player would get: games in which a bot takes the people's seats.

An even share will not do, as seats, teams and line-ups need not be even. The games are stored, so
that they outlast an edit to the game.
"""

import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.studies.played.judging import ENOUGH
from sim.studies.played.opponents import make_ready
from sim.sweep.disk import set_aside, write_whole
from sim.sweep.played_files import Code, KeptGame
from sim.sweep.played_folder import PATIENCE
from sim.sweep.played_run import PlayedRun
from sim.sweep.quick_results import results_within
from sim.sweep.run import locked

FOLDER = "stand-ins"
GAMES = 1_000  # that a report plays up to, if it does not find ENOUGH
SECONDS = 10.0  # that one report gives a line-up
STREAM = 0x5EA7
_log = logging.getLogger("rulesweep")


class _Stored(BaseModel):
    code: Code
    results: list[Result]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class StandIns:
    def __init__(self, played: PlayedRun) -> None:
        self.played = played
        self.failures: list[str] = []  # why a line-up could not be played
        self._found: dict[tuple[str, int], list[Result]] = {}

    def results(self, kept: KeptGame, bot: str) -> list[Result]:
        """Of the same rules, code and line-up as a game, with this bot for each person."""
        variant, lineup = self.played.variant(kept), [each or bot for each in kept.players]
        name = _digest([variant.rules, variant.sheets, lineup])
        if (key := (name, self.played.versions[kept.number])) not in self._found:
            file, results = self._read(name, kept)
            if len(results) < ENOUGH:
                results = self._add(kept, lineup, file, results)
            self._found[key] = results
        return self._found[key]

    def _read(self, name: str, kept: KeptGame) -> tuple[Path, list[Result]]:
        folder = self.played.path / FOLDER
        for file in sorted(folder.glob(f"{name}-{'[0-9a-f]' * 16}.json")):
            with suppress(OSError, ValueError):
                stored = _Stored.model_validate_json(file.read_bytes())
                if stored.code.agrees_with(kept.code):
                    return file, stored.results
        return folder / f"{name}-{_digest(kept.code.model_dump())}.json", []

    def _add(self, kept: KeptGame, bots: list[str], file: Path, had: list[Result]) -> list[Result]:
        try:
            game = self.played.load([*bots])
            if self.played.change(kept, game):
                return had
            results = had + self._play(game, kept, bots, len(had))
        except Exception as error:  # the game's own code must not cost the report
            self.failures.append(str(error).strip().partition("\n")[0] or repr(error))
            return had
        content = _Stored(code=Code.of(game), results=results).model_dump_json().encode()
        with suppress(RulesweepError), locked(self.played.path, PATIENCE):  # it may be read-only
            if not had and file.exists():  # it could not be used, as after an edit
                set_aside(self.played.path, f"{FOLDER}/{file.name}")
            write_whole(self.played.path, f"{FOLDER}/{file.name}", content)
        return results

    def _play(self, game: Game, kept: KeptGame, bots: list[str], first: int) -> list[Result]:
        played, lineup = self.played, tuple(bots)
        rules = game.rules(played.variant(kept).rules)
        _log.info("Playing %s, to see what an equal player would get.", ", ".join(bots))
        _, trainings = make_ready(game, rules, bots, played.path, played.manifest.command)
        games = range(first, GAMES)
        return results_within(SECONDS, game, rules, lineup, trainings, STREAM, games)
