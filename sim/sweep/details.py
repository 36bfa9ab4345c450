"""The columns that say who won, with the teams and the scores. `results.py` reads them back."""

from typing import Any

import numpy as np
import polars as pl

from sim.engine import at_once, finish_by_score, set_teams
from sim.engine.contract import result
from sim.engine.contract.teams import NAMES, spell_teams
from sim.engine.play.batch import Played
from sim.engine.play.game import Game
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


def as_stored(game: Game, table: pl.DataFrame) -> pl.DataFrame:
    """Without the DETAILS if they are all null, so that a simple game's files stay as they were.

    A game that imports a call which fills them in always has them, so that its files are all alike.
    """
    calls = map(id, (at_once, finish_by_score, set_teams))
    details = [name for name in DETAILS if name in table.columns]
    if not set(calls).isdisjoint(map(id, vars(game.module).values())):
        return table
    return table if any(table[name].count() for name in details) else table.drop(details)
