"""A game's own counters as metrics."""

import polars as pl

from sim.stats.dict_counters import dict_counters, key_order
from sim.sweep.manifest import CounterInfo, GameInfo

MOST_ITEMS = 100  # of a list that is not by seat, that are metrics


def _averaged(game: GameInfo) -> list[CounterInfo]:
    return [c for c in game.counters if not (c.tag or c.keyed) and c.dtype != "text"]


def _places(counter: CounterInfo, seats: int) -> range:
    """Of a list's items that are metrics, from 1."""
    return range(1, 1 + (seats if counter.by_seat else min(counter.items or 0, MOST_ITEMS)))


def words_of(counter: CounterInfo) -> str:
    return counter.name.replace("_", " ").capitalize()


def counter_entries(game: GameInfo, seats: int) -> list[tuple[str, str, str, bool]]:
    """For each `counter.KEY`: its key, label and meaning, and whether it is a seat's."""
    entries = []
    for counter in _averaged(game):
        name, words = counter.name, words_of(counter)
        if counter.is_list:
            noun = "seat" if counter.by_seat else "item"
            entries += [
                (f"{name}.{place}", f"{words}, {noun} {place}", counter.doc, counter.by_seat)
                for place in _places(counter, seats)
            ]
        else:
            entries.append((name, words, counter.doc, False))
    return entries


def key_entries(game: GameInfo) -> list[tuple[str, tuple[str, str, str, bool]]]:
    """The same for each key of each dict, after the name of its counter."""
    return [
        (each.name, (f"{each.name}.{key}", f"{words_of(each)}: {key}", each.doc, False))
        for each in dict_counters(game)
        for key in sorted(each.keys or (), key=key_order)
    ]


def counter_expressions(game: GameInfo, seats: int) -> dict[str, pl.Expr]:
    """Each key's value in a stored game."""
    expressions = {}
    for counter in _averaged(game):
        column = pl.col(counter.name)
        if counter.is_list:
            for place in _places(counter, seats):
                expressions[f"{counter.name}.{place}"] = column.list.get(
                    place - 1, null_on_oob=True
                )
        else:
            expressions[counter.name] = column
    return expressions
