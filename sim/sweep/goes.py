"""goes/*.parquet: who moved first in each game, and the standings after every go."""

from dataclasses import replace

import numpy as np
import polars as pl

from sim.engine.play.batch import Batch, Play, Played, TooLong
from sim.engine.play.game import Game
from sim.engine.play.workspace import (
    GO_CHECKPOINT,
    GO_CHOOSERS,
    GO_MOVER,
    GO_OUT,
    GO_STANDINGS,
    GO_TAGS,
    GO_TEAMS,
)
from sim.loading.faults import fault_in
from sim.sweep.tables import GOES, SCHEMAS


def play_with_goes(game: Game, batch: Batch, play: Play) -> tuple[Played, str | None]:
    """The batch, and why it has no goes, if its standing can be had only at checkpoints."""
    with_goes = replace(batch, keeps_goes=len(batch.bots) > 1)
    played = play(with_goes)
    too_long = isinstance(played.fault, TooLong)  # to drop only such games' goes would be a bias
    if played.fault and with_goes.keeps_goes and game.standing and not too_long:
        without = play(batch)
        if len(without.rows) > len(played.rows):
            return without, fault_in(game, with_goes, played).message
        if len(played.rows) and not without.fault:  # it had no room to try: the next batch will
            return replace(played, fault=None), None
    return played, None


def goes_frame(games: pl.DataFrame, played: Played, failure: str | None) -> pl.DataFrame:
    """The rows that go with these rows of games/."""
    goes, sizes = played.goes, np.diff(played.goes_end, prepend=0)
    kept, seats = int(np.count_nonzero(sizes)), goes.shape[1] - GO_STANDINGS  # the first games
    owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    by_go = {
        "movers": (goes[:, GO_MOVER] + 1).astype(np.int8),
        "out": goes[:, GO_OUT].astype(np.int16),
        "checkpoints": goes[:, GO_CHECKPOINT].astype(np.int32),
        "changed_tags": goes[:, GO_TAGS].astype(np.int64),
    }
    rare = {"choosers": goes[:, GO_CHOOSERS], "teams": goes[:, GO_TEAMS]}
    by_go |= {name: values.astype(np.int64) for name, values in rare.items() if values.any()}
    # A game's first entry follows no go, and was compared with the game before it in the batch.
    by_go["changed_tags"][(played.goes_end - sizes)[sizes > 0]] = 0
    by_seat = {"standings": goes[:, GO_STANDINGS:].ravel()}
    lists = [
        column.extend_constant(None, len(games) - kept)
        for columns, owner in ((by_go, owners), (by_seat, np.repeat(owners, seats)))
        for column in pl.DataFrame(columns)
        .group_by(pl.Series("owner", owner).set_sorted(), maintain_order=True)
        .agg(*columns)
        .drop("owner")
    ]
    starters = pl.Series("first_mover", played.starters + 1)
    frame = games.with_columns(**dict.fromkeys(rare)).with_columns(
        *lists, starters.set(starters <= 0, None), failure=pl.lit(failure, pl.String)
    )
    return frame.select(SCHEMAS[GOES].names()).cast(SCHEMAS[GOES])
