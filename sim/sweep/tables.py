"""A run's tables, each a folder of batch files. `schema.py` has the columns of the first.

What a release adds to every game goes into a table of its own, so that games/ reads as one table in
a run that two releases have played.
"""

import polars as pl

from sim.engine.play.workspace import MOST_TAGS
from sim.sweep.results import RESULT_COLUMNS
from sim.sweep.schema import COLUMNS, DETAILS, SCORES

GAMES, GOES, TWINS, CHOICES = TABLES = ("games", "goes", "twins", "choices")
TWIN_PHASES = (0, 25, 50, 75)  # the percent of its game's turns at which a twin parts from it
WATCHED_TAGS = MOST_TAGS  # the first of a game's tags, which have a bit in `changed_tags`
_GAME = {name: (COLUMNS | DETAILS)[name] for name in ("variant", "game", "turns", *RESULT_COLUMNS)}

SCHEMAS = {
    # The lists have an entry for the start of each go, and one for the end of the game. They are
    # null where the game's checkpoints are.
    GOES: pl.Schema(
        _GAME
        | {
            "first_mover": pl.Int8(),  # from 1; null if several moved at once, or none did
            "movers": pl.List(pl.Int8),  # from 1; 0 at the end; -1 for several at once
            "choosers": pl.List(pl.Int16),  # a bit for each seat that moves at once; or null
            "teams": pl.List(pl.Int64),  # a number that changes with them, 0 for none; or null
            "out": pl.List(pl.Int16),  # bit i is set if seat i + 1 is out
            "checkpoints": pl.List(pl.Int32),  # the latest one, from 0
            "changed_tags": pl.List(pl.Int64),  # bit i is set if tag i changed since the last entry
            "standings": pl.List(pl.Float64),  # a number for each seat, entry after entry
            "failure": pl.String(),  # why there are no lists
        }
    ),
    # A row for each twin, with its own length and result.
    TWINS: pl.Schema(
        _GAME | {SCORES: DETAILS[SCORES], "percent": pl.Int8(), "failure": pl.String()}
    ),
    # Only of games with a restraint, which have neither goes nor twins. See `Choices`.
    CHOICES: pl.Schema(
        {name: _GAME[name] for name in ("variant", "game")}
        | {"names": pl.List(pl.String)}  # of all that was offered; the three lists go with it
        | dict.fromkeys(("offers", "takes", "alone", "by_third"), pl.List(pl.Int32))
        | {"moves": pl.Int32(), "handed_over": pl.Int32(), "slipped": pl.Boolean()}
    ),
}
