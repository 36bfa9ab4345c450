"""Numbers that a game has come to, and that can be stored but not measured."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.engine.contract.result import SCORES
from sim.engine.play.batch import Played
from sim.engine.play.game import Game
from sim.sweep.schema import LARGEST

_LEFT_OUT = "It is stored as null, so its metrics leave out such games."
_NO_METRIC = f"Beyond {LARGEST:g}, the metrics that rest on it may have no value."


def _tables(game: Game, played: Played) -> Iterator[tuple[str, Any, Any]]:
    """What each holds, its numbers, and whether they are amiss. A plain game refuses the rest."""
    rows = played.rows
    for name, counter in game.counters.items():
        if rows[name].dtype.kind == "f" and not counter.tag:
            values, missing = rows[name].astype(float), counter.missing
            meant = np.isnan(values) if missing != missing else values == missing
            yield f"The counter {name}", values, ~(np.abs(values) < LARGEST) & ~meant
    if SCORES in rows.dtype.names:
        yield "A score", rows[SCORES], np.abs(rows[SCORES]) >= LARGEST
    yield "A standing", played.standings, np.abs(played.standings) >= LARGEST  # NaN is a seat out


def oversized(game: Game, variant: str, first: int, played: Played) -> dict[str, str]:
    """A warning for each such counter, score or standing, with the first game that shows it."""
    warnings = {}
    for what, values, amiss in _tables(game, played):
        if amiss.any():
            place = np.unravel_index(amiss.argmax(), amiss.shape)
            value, row = values[place], place[0]
            if values is played.standings:
                row = np.searchsorted(played.standings_end, row, "right")
            effect = _NO_METRIC if np.isfinite(value) else _LEFT_OUT
            warnings[what] = f"{what} is {value:g} in game {first + row} of {variant}. {effect}"
    return warnings
