"""When the seats get a tag's values: what trial games showed, checked against the real games."""

import polars as pl

from sim.stats.tags.reading import Block
from sim.stats.tags.tables import Origin
from sim.sweep.manifest import GameInfo
from sim.sweep.tables import WATCHED_TAGS

WATCHED_GAMES = 2_000
_AS_TRIED: dict[str, Origin] = {
    "fixed": "dealt",
    "dealt": "dealt",
    "drawn": "dealt",
    "chosen": "chosen",
}


def origin_of(tag: str, tried: str, game: GameInfo, goes: pl.LazyFrame, block: Block) -> Origin:
    """Trial games are random, and so may miss a change that only good play brings about."""
    if tried == "play" or (tried == "fixed" and (block.values != block.values[0]).any()):
        return "play"
    place = [counter.name for counter in game.counters if counter.tag].index(tag)
    if place < WATCHED_TAGS:
        # A list of goes starts with an entry for the position before the first.
        late = pl.col("changed_tags").list.slice(1 + block.seats * (tried in ("drawn", "chosen")))
        changed = late.list.eval(pl.element() & (1 << place) != 0).list.any().any()
        if goes.head(WATCHED_GAMES).select(changed).collect().item():
            return "play"
    return _AS_TRIED.get(tried, "unknown")
