"""twins/*.parquet: games that are played as ever up to some turn, and then with fresh chance."""

from dataclasses import replace

import polars as pl

from sim.engine.contract.chance import mix
from sim.engine.play.batch import Batch, Play, Twins
from sim.engine.play.game import Game
from sim.engine.play.priority_bot import priority_bot
from sim.loading.faults import fault_in
from sim.sweep.results import RESULT_COLUMNS
from sim.sweep.rows import games_frame
from sim.sweep.schema import SCORES
from sim.sweep.tables import SCHEMAS, TWIN_PHASES, TWINS

CHECKED = 8  # of a variant's first games, which are played again to see that they can be
_OTHER_CHANCE = "the game or a bot takes chance from elsewhere than rng"


class _NoTwins(Exception):
    """With the reason, in words."""


def _play(
    game: Game, play: Play, batch: Batch, forks: list[int], stream: int
) -> list[pl.DataFrame]:
    """What a seat's bot remembers of a hand that is then redrawn is false, so it is forgotten.

    Some bots cannot go on without their memory, and some not with it. A twin that fails one way
    is tried the other.
    """
    # A list of priorities remembers only its own moves, and needs those for its caps.
    others = sum(1 << at for at, bot in enumerate(batch.players) if not priority_bot(game, bot))
    frames, first, forget = [], batch.first, bool(game.part("redraw"))
    again = False
    while first < batch.end and not batch.stop[0]:
        end = first + 1 if again else batch.end
        turns = tuple(forks[first - batch.first : end - batch.first])
        twins = Twins(turns, stream, others if forget != again else 0)
        part = replace(batch, first=first, end=end, twins=twins)
        played = play(part)
        if played.fault and again:
            raise _NoTwins(fault_in(game, part, played).message)
        if len(played.rows):
            frames.append(games_frame(game, "", part, played))
        first, again = first + len(played.rows), played.fault is not None
    return frames


def _check_repeatable(game: Game, play: Play, batch: Batch, games: pl.DataFrame) -> None:
    """Otherwise a twin would be unrelated to its game, and nothing would seem to be decided."""
    if batch.first < CHECKED:
        batch = replace(batch, end=min(batch.end, CHECKED))
        played, compared = play(batch), ("turns", *RESULT_COLUMNS)
        if played.fault or not (
            games_frame(game, "", batch, played)
            .select(compared)
            .equals(games.select(compared).head(len(played.rows)))
        ):
            raise _NoTwins(_OTHER_CHANCE)


def twins_frame(game: Game, play: Play, batch: Batch, games: pl.DataFrame) -> pl.DataFrame:
    """The twins of these games of the batch. A twin that fails never stops the run."""
    batch = replace(batch, end=batch.first + len(games), standings_until=0, logs_until=0)
    try:
        _check_repeatable(game, play, batch, games)
        frames = [
            frame.with_columns(percent=percent, failure=None)
            for percent in TWIN_PHASES
            for frame in _play(
                game,
                play,
                batch,
                (games["turns"].clip(0) * percent // 100).to_list(),
                mix(batch.stream, -1 - percent),
            )
        ]
    except _NoTwins as reason:
        unknown = dict.fromkeys(("turns", *RESULT_COLUMNS, SCORES, "percent"))
        frames = [games.with_columns(**unknown, failure=pl.lit(str(reason)))]
    schema = SCHEMAS[TWINS]
    twins = pl.concat([schema.to_frame(), *(f.select(schema.names()).cast(schema) for f in frames)])
    return twins.with_columns(variant=pl.lit(games["variant"][0])).sort("game", "percent")
