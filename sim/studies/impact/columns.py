"""The numbers on the cards that moves are named after, such as their cost."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import fields, is_dataclass
from math import isfinite
from numbers import Real
from typing import Any

from sim.engine.contract.move_groups import groupings
from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheets import sheets_in
from sim.engine.play.game import Game
from sim.engine.play.move_names import MoveNames, own_name, random_offers
from sim.engine.play.trials import apart, once
from sim.inputs.errors import fold, pick

PRICES = ("cost", "price")  # the columns for which a card may be too cheap or too dear
Columns = dict[str, float]


def _numbers(card: Any) -> Columns:
    names = [f.name for f in fields(card)] if is_dataclass(card) else getattr(card, "_fields", ())
    values = ((name, getattr(card, name)) for name in names)
    return {name: float(v) for name, v in values if isinstance(v, Real) and isfinite(v)}


def _cards_in(move: Any, names: MoveNames) -> dict[str, Any]:
    """The things with a name in such a move as ("buy", card)."""
    parts = move[1:] if type(move) is tuple else ()
    named = ((names.rows.get(id(part)) or own_name(part), part) for part in parts)
    return {name: part for name, part in named if name}


def _offers(game: Game, rules: GameRules) -> dict[str, list[tuple[Columns, set[str]]]]:
    """For each name, the numbers and the named parts of the moves that have it."""
    names, found = MoveNames(game, rules), defaultdict[str, dict[Any, Any]](dict)
    with apart():
        for table, moves in () if game.has_kernels else random_offers(game, rules):
            for move, named in zip(moves, names.of(table.state, moves), strict=True):
                for name in (name for name in named if move not in found[name]):
                    cards = _cards_in(move, names)
                    numbered = [*filter(None, map(_numbers, cards.values()))]
                    own = numbered[0] if len(numbered) == 1 else _numbers(move)
                    found[name][move] = own, set(cards)
    return {name: list(each.values()) for name, each in found.items()}


def _row_of(move: str, rows: Collection[str]) -> str | None:
    """The one whose name the move ends in, as "buy Gold" does."""
    endings = (fold(move[word.start() :]) for word in re.finditer(r"\w+|^", move))
    return next((ending for ending in endings if ending in rows), None)


def columns_by_move(game: Game, rules: GameRules, moves: list[str]) -> dict[str, Columns]:
    """From the moves themselves if all of one name agree, or else from a sheet."""
    offers, rows, found = once(_offers, game, rules), dict[Any, Columns](), {}
    for sheet in sheets_in(rules).values():
        rows |= {fold(name): _numbers(sheet[name]) for name in sheet.names}
    for move in moves:
        own, *others = [numbers for numbers, _ in offers.get(move, ())] or [{}]
        agreed = own and all(each == own for each in others)
        found[move] = own if agreed else rows.get(_row_of(move, rows), {})
    return found


def lumped(game: Game, rules: GameRules) -> dict[str, list[str]]:
    """The names that stand for several named things only because tuples go by their first item."""
    if groupings(game.module):
        return {}
    offers = once(_offers, game, rules).items()
    parts = {name: sorted(set().union(*(cards for _, cards in each))) for name, each in offers}
    return {name: cards for name, cards in parts.items() if len(cards) > 1}


def never_offered(rules: GameRules, moves: list[str]) -> list[str]:
    """The rows that no move is named after, of the sheets that some are named after."""
    missed = []
    for sheet in sheets_in(rules).values():
        rows = {fold(name): name for name in sheet.names}
        if met := {_row_of(move, rows) for move in moves} - {None}:
            missed += [name for row, name in rows.items() if row not in met]
    return missed


def is_price(column: str) -> bool:
    return not set(PRICES).isdisjoint(re.findall(r"[a-z]+", column.lower()))


def chosen_column(columns: list[Columns], typed: str | None) -> str | None:
    """The one that was asked for, or else a price, or else the first in which the moves differ."""
    names = list(dict.fromkeys(name for each in columns for name in each))
    if typed is not None:
        return pick(typed, names, "a column of numbers on these moves")
    varied = [n for n in names if len({each[n] for each in columns if n in each}) > 1]
    return next(filter(is_price, varied), varied[0] if varied else None)
