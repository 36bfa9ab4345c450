"""choices/*.parquet: what the watched seat was offered and took, in games with a restraint."""

import polars as pl

from sim.engine.play.batch import Played
from sim.sweep.tables import CHOICES, SCHEMAS


def choices_frame(games: pl.DataFrame, played: Played) -> pl.DataFrame:
    """The rows that go with these rows of games/."""
    rows = []
    for each in played.choices:
        names = sorted(each.offers)
        counts = {
            n: [getattr(each, n)[name] for name in names] for n in ("offers", "takes", "alone")
        }
        others = {n: getattr(each, n) for n in ("moves", "by_third", "handed_over", "slipped")}
        rows.append({"names": names} | counts | others)
    schema = SCHEMAS[CHOICES]
    frame = pl.DataFrame(rows, schema={name: schema[name] for name in rows[0]})
    return games.select("variant", "game").hstack(frame).select(schema.names())
