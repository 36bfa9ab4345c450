"""A game's own counters as metrics."""

import polars as pl

from sim.sweep.manifest import CounterInfo, GameInfo


def _averaged(game: GameInfo) -> list[CounterInfo]:
    return [counter for counter in game.counters if not counter.tag and counter.dtype != "text"]


def counter_entries(game: GameInfo, seats: int) -> list[tuple[str, str, str, bool]]:
    """For each `counter.KEY`: its key, label and meaning, and whether it is a seat's."""
    entries = []
    for counter in _averaged(game):
        name, words = counter.name, counter.name.replace("_", " ").capitalize()
        if counter.by_seat:
            entries += [
                (f"{name}.{seat}", f"{words}, seat {seat}", counter.doc, True)
                for seat in range(1, seats + 1)
            ]
        else:
            entries.append((name, words, counter.doc, False))
    return entries


def counter_expressions(game: GameInfo, seats: int) -> dict[str, pl.Expr]:
    """Each key's value in a stored game."""
    expressions = {}
    for counter in _averaged(game):
        column = pl.col(counter.name)
        if counter.by_seat:
            for seat in range(seats):
                expressions[f"{counter.name}.{seat + 1}"] = column.list.get(seat, null_on_oob=True)
        else:
            expressions[counter.name] = column
    return expressions
