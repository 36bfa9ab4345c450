"""The columns that say who won, with the teams and the scores. `results.py` reads them back."""

from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np
import polars as pl

from sim.engine import at_once, finish_by_score, set_teams
from sim.engine.contract import result
from sim.engine.contract.teams import NAMES, spell_teams
from sim.engine.play.batch import Played
from sim.engine.play.game import Game
from sim.loading.calls import calls_of
from sim.sweep.schema import DETAILS, LOWEST_WINS, SCORES, TEAMS, WINNERS


def _spelt(keys: list[Any], spell: Any, column: str) -> pl.Series:
    """Few of the keys differ, so each is spelt once. An empty answer is stored as null."""
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    values = pl.Series([list(spell(key)) or None for key in places], dtype=DETAILS[column])
    return values.gather([places[key] for key in keys])


def detail_columns(game: Game, played: Played, seats: int) -> dict[str, Any]:
    """`winner`, and the DETAILS of a result. A game with one winner or none leaves those null."""
    rows, winners = played.rows, played.winners
    alone = (winners > 0) & (winners & (winners - 1) == 0)
    winner = pl.Series(np.frexp(winners)[1]).set(pl.Series(~alone), None)
    columns = {"winner": winner} | dict.fromkeys(
        (WINNERS, TEAMS, SCORES, LOWEST_WINS), pl.lit(None)
    )
    teams, scored = rows[result.TEAMS], rows[result.SCORED] > 0
    detailed = (teams != 0) | (rows[result.WINNERS] != 0) | scored
    if detailed.any():
        seats_won = _spelt(winners.tolist(), result.seats_in, WINNERS).fill_null([])
        columns[WINNERS] = pl.when(pl.Series(detailed)).then(seats_won)
    if teams.any():
        names = rows[NAMES].tolist() if NAMES in rows.dtype.names else [game.team_names] * len(rows)
        keys = list(zip(teams.tolist(), names, strict=True))
        columns[TEAMS] = _spelt(keys, lambda key: spell_teams(key[0], seats, key[1]), TEAMS)
    if scored.any():
        scores = pl.Series(np.ascontiguousarray(rows[result.SCORES][:, :seats])).arr.to_list()
        lowest_wins = pl.Series(np.ascontiguousarray(rows[result.LOWEST_WINS]))
        columns[SCORES] = pl.when(pl.Series(scored)).then(scores)
        columns[LOWEST_WINS] = pl.when(pl.Series(scored)).then(lowest_wins)
    return columns


@lru_cache(16)
def _fills_details(module: ModuleType) -> bool:
    """A file can hold one of these calls and never make it, as after `import *`."""
    held = set(map(id, vars(module).values()))
    calls = [call for call in (at_once, finish_by_score, set_teams) if id(call) in held]
    return bool(calls) and (not hasattr(module, "__file__") or bool(calls_of(module, *calls)))


def as_stored(game: Game, games: pl.DataFrame) -> pl.DataFrame:
    """Without the DETAILS if they are all null, so that a simple game's files stay as they were.

    A game that is seen to make a call which fills them in always has them.
    """
    needed = _fills_details(game.module) or any(games[name].count() for name in DETAILS)
    return games if needed else games.drop(*DETAILS)
