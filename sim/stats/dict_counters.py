"""Counters that are dicts, as one metric for each key.

A key counts 0 wherever it is missing, once some game has shown that it exists. One that no game
has shown may be misspelt, so it has no value at all.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

import numpy as np
import polars as pl

from sim.engine.contract.state import MOST_KEYS
from sim.inputs.errors import InputError, fold, shorten
from sim.stats.means import Moments
from sim.stats.samples import Sample
from sim.stats.tally import batches
from sim.sweep.manifest import CounterInfo, GameInfo

Keys = Mapping[str, Counter[str]]  # by counter: how many dicts have each key
_NEAR = 0.8  # how alike a key is to a known one, if it is taken for a slip of the pen


def dict_counters(game: GameInfo) -> list[CounterInfo]:
    return [counter for counter in game.counters if counter.keyed]


def counter_of(game: GameInfo, typed: str) -> CounterInfo | None:
    """The dict counter with this name."""
    named = {each.name: each for each in game.counters}
    found = named.get(typed) or next((c for n, c in named.items() if fold(n) == fold(typed)), None)
    return found if found and found.keyed else None


def key_order(key: str) -> tuple[int, list[tuple[str, int]], str]:
    """Whole numbers by size, and then text, with Card 9 before Card 10."""
    if is_whole(key):
        return 0, [("", int(key))], key
    pieces = re.findall(r"(\D*)(\d*)", key.casefold())
    return 1, [(text, int(digits or -1)) for text, digits in pieces], key


def is_whole(key: str) -> bool:
    return bool(re.fullmatch(r"-?\d+", key))


def _entries(rows: pl.LazyFrame, counter: CounterInfo) -> pl.LazyFrame:
    """A `key` and a `value` for each entry of each dict, and the `row` of its game."""
    dicts = rows.select(entry=pl.col(counter.name)).with_row_index("row")
    dicts = dicts.explode("entry") if counter.is_list else dicts
    entries = dicts.with_columns(pl.col("entry").map.entries()).explode("entry")
    return entries.unnest("entry").drop_nulls("key")


def count_keys(game: GameInfo, rows: pl.LazyFrame) -> Keys:
    counts = {c.name: _entries(rows, c).group_by("key").len() for c in dict_counters(game)}
    return {n: Counter(dict(c.collect(engine="streaming").rows())) for n, c in counts.items()}


def long_table(rows: pl.LazyFrame, counter: CounterInfo, keys: Iterable[str]) -> pl.DataFrame:
    """A row for each game, each of its dicts and each of these keys."""
    dicts, counts = rows.select("variant", "game", counts=counter.name), pl.col("counts")
    if counter.is_list:
        dicts = dicts.with_columns(seat=pl.int_ranges(1, counts.list.len() + 1))
        dicts = dicts.explode("counts", "seat")
    every = pl.LazyFrame({"key": sorted(keys, key=key_order)}, {"key": pl.String})
    table = dicts.join(every, how="cross", maintain_order="left_right")
    value = counts.map.get(pl.col("key")).fill_null(0)
    return table.with_columns(value=value).drop("counts").collect(engine="streaming")


def pooled(found: Iterable[Keys]) -> Keys:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for keys in found:
        for name, each in keys.items():
            counts[name].update(each)
    return counts


def with_keys(game: GameInfo, seen: Keys, most: int | None = None) -> GameInfo:
    """The game with these keys too. Past `most` of one counter, the rarest are left out."""

    def extended(counter: CounterInfo) -> CounterInfo:
        if not (counter.keyed and (counts := seen.get(counter.name))):
            return counter
        keys = sorted({*(counter.keys or ()), *counts}, key=lambda key: (-counts[key], key))
        return counter.model_copy(update={"keys": sorted(keys[:most])})

    counters = [*map(extended, game.counters)]
    return game if counters == game.counters else game.model_copy(update={"counters": counters})


def keys_left_out(game: GameInfo, seen: Keys) -> list[str]:
    """A note for each counter that lacks some of the keys of these games."""
    return [
        f"The counter {counter.name} has more than {MOST_KEYS} keys in this run, so {len(lost):,} "
        "of the rarest in these games have no metric. A measure can still read them."
        for counter in dict_counters(game)
        if (lost := seen[counter.name].keys() - set(counter.keys or ()))
    ]


class KeySums:
    """One counter's value for each key in each game. A list of dicts is added up."""

    def __init__(self, counter: CounterInfo, rows: pl.LazyFrame, games: int) -> None:
        self._sums = {key: Moments() for key in counter.keys or ()}
        for batch in batches(rows.select(counter.name), games):
            entries = _entries(batch.lazy(), counter).collect().partition_by("key", as_dict=True)
            for key, moments in self._sums.items():
                values = np.zeros(len(batch))
                if (found := entries.get((key,))) is not None:
                    np.add.at(values, found["row"].to_numpy(), found["value"].to_numpy())
                moments.add(values)

    def sample(self, key: str) -> Sample | None:
        return self._sums[key].sample(False) if key in self._sums else None


def find_key(typed: str, keys: Sequence[str], counter: str) -> str | None:
    """The key that is meant, as `dragon_hoard` means "Dragon Hoard"."""
    if typed in keys:
        return typed
    alike = [key for key in keys if fold(key) == fold(typed)]
    if len(alike) > 1:
        first, second = (repr(shorten(key)) for key in alike[:2])
        raise InputError(f"{counter} has the keys {first} and {second}; write one of them exactly")
    return alike[0] if alike else None


def _closest(typed: str, keys: Iterable[str], cutoff: float) -> str | None:
    folded = {fold(key): key for key in keys}
    close = get_close_matches(fold(typed)[:100], folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None


def check_spelling(typed: str, counter: CounterInfo) -> None:
    """Before play, a key that trial games lack may just be rare, unless it is nearly another."""
    keys = counter.keys or []
    if find_key(typed, keys, counter.name) is None:
        alike = (key for key in keys if re.findall(r"\d+", key) == re.findall(r"\d+", typed))
        if close := _closest(typed, alike, _NEAR):
            raise InputError(
                f"{shorten(typed)!r} was not a key of {counter.name} in trial games; did you mean "
                f"{shorten(close)!r}? If it is only rare, have start set it to 0"
            )


def never_seen(typed: str, counter: str, keys: Sequence[str]) -> str:
    """Why a key has no value, without a capital or a full stop."""
    if close := _closest(typed, keys, 0.6):
        hint = f"the nearest is {shorten(close)!r}"
    else:
        listed = ", ".join(repr(shorten(key)) for key in keys[:5]) + ", …" * (len(keys) > 5)
        hint = f"it has {listed or 'none at all'}"
    return (
        f"no game had the key {shorten(typed)!r} in {counter} ({hint}); "
        "if it is spelt right, have start set it to 0"
    )
