"""A played batch as a table with one row a game."""

from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import Counter
from sim.engine.play.batch import Batch, Played
from sim.engine.play.game import Game
from sim.engine.play.list_counters import list_shape
from sim.sweep.counter_keys import check_keys
from sim.sweep.details import detail_columns
from sim.sweep.plan import game_columns
from sim.sweep.schema import WAITS, detailed_schema


def _by_seat(flat: pl.Series, seats: int) -> pl.Series:
    if flat.is_empty():
        return pl.Series(dtype=pl.List(flat.dtype))
    return flat.reshape((-1, seats)).arr.to_list()


def _numbers(values: Any) -> pl.Series:
    series = pl.Series(np.ascontiguousarray(values).ravel())
    return series.set(~series.is_finite(), None) if series.dtype.is_float() else series


def _items(counter: Counter, values: Any) -> pl.Series:
    column = _numbers(values)
    if counter.missing is not None:
        column = column.set(column == counter.missing, None)
    if counter.names:
        names = dict(enumerate(counter.names))
        column = column.cast(pl.Int64).replace_strict(names, default=None, return_dtype=pl.String)
    return column


def _dicts(name: str, counter: Counter, values: Any) -> pl.Series:
    dicts = [*chain(*values)] if counter.is_list else values
    keys = [*chain(*dicts)]
    check_keys(name, set(keys))
    numbers = np.array([*chain(*map(dict.values, dicts))], "f8" if counter.real else "i8")
    entries = pl.DataFrame({"key": pl.Series(keys, dtype=pl.String), "value": numbers}).to_struct()
    maps = _grouped(entries, dicts).cast(pl.Map(pl.String, pl.Series(numbers).dtype))
    return _grouped(maps, values) if counter.is_list else maps


def _grouped(entries: pl.Series, owners: Any) -> pl.Series:
    """A list for each owner, with as many of the entries as the owner is long."""
    return _by_game(entries, np.cumsum([*map(len, owners)], dtype=np.int64)).fill_null([])


def _counter(game: Game, name: str, values: Any, rules: GameRules) -> pl.Series:
    counter = game.counters[name]
    if counter.keyed:
        return _dicts(name, counter, values)
    if not counter.is_list:
        return _items(counter, values)
    if values.dtype != object:
        kept = values[:, : rules.seats] if list_shape(game, rules, name).cut else values
        return _by_seat(_items(counter, kept), kept.shape[1])
    flat = _items(counter, np.array([*chain(*values)], "f8" if counter.real else "i8"))
    return _grouped(flat, values)


def _by_game(entries: pl.Series, ends: Any) -> pl.Series:
    """The entries of each game as a list, or null for a game that kept none."""
    sizes = np.diff(ends, prepend=0)
    owners = pl.Series(np.repeat(np.arange(len(ends)), sizes)).set_sorted()
    frame = pl.DataFrame({"owner": owners, "entry": entries})
    lists = frame.group_by("owner", maintain_order=True).agg("entry")["entry"]
    return lists.gather(pl.Series(np.cumsum(sizes > 0) - 1).set(pl.Series(sizes == 0), None))


def _log(log: Any, seats: int) -> pl.Series:
    fields = {"seat": pl.Series(log["seat"] + 1)}
    fields |= {name: _numbers(log[name]) for name in ("turn", "options", "moved", "rolled")}
    fields |= {n: _by_seat(_numbers(log[n][:, :seats]), seats) for n in ("counted", "shaken")}
    return pl.DataFrame(fields | {"out": _numbers(log["out"])}).to_struct()


def games_frame(game: Game, variant: str, batch: Batch, played: Played) -> pl.DataFrame:
    """The rows that games/*.parquet holds."""
    rows, seats = played.rows, len(batch.bots)
    index = np.arange(batch.first, batch.first + len(rows))
    seatings = batch.seatings(batch.first, batch.first + len(rows))
    columns: dict[str, Any] = {
        "variant": pl.lit(variant),
        "turns": _numbers(rows["turns"]),
        "ending": pl.Series(list(game.endings)).gather(rows["ending"] % len(game.endings)),
        "bots": _by_seat(pl.Series(batch.bots).gather(seatings.ravel()), seats),
        "standings": pl.lit(None),
        "table_log": pl.lit(None),
        WAITS: pl.lit(None),
        **detail_columns(game, played, seats),
    }
    columns |= {name: _counter(game, name, rows[name], batch.rules) for name in game.counters}
    if len(played.standings):
        checkpoints = _by_seat(_numbers(played.standings), seats)
        columns["standings"] = _by_game(checkpoints, played.standings_end)
    if len(played.log):
        columns["table_log"] = _by_game(_log(played.log, seats), played.log_end)
        if played.log["waits"].any():
            waits = _by_game(_numbers(played.log["waits"]), played.log_end)
            columns[WAITS] = pl.when(waits.list.any()).then(waits)
    schema = detailed_schema(game_columns(game))
    return pl.DataFrame({"game": index}).with_columns(**columns).select(schema.names()).cast(schema)
