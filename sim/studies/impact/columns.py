"""The numbers on the cards that moves are named after, such as their cost."""

import re
from dataclasses import fields, is_dataclass
from math import isfinite
from numbers import Real
from typing import Any

from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheets import sheets_in
from sim.engine.play.game import Game
from sim.engine.play.move_names import MoveNames, own_name, random_offers
from sim.engine.play.trials import apart
from sim.inputs.errors import fold, pick

PRICES = ("cost", "price")  # the columns for which a card may be too cheap or too dear
Columns = dict[str, float]


def _numbers(card: Any) -> Columns:
    names = [f.name for f in fields(card)] if is_dataclass(card) else getattr(card, "_fields", ())
    values = ((name, getattr(card, name)) for name in names)
    return {name: float(v) for name, v in values if isinstance(v, Real) and isfinite(v)}


def _card_in(move: Any) -> Any:
    """The move itself, or the one card in such a move as ("buy", card)."""
    if type(move) is not tuple:
        return move
    cards = [part for part in move if own_name(part) and _numbers(part)]
    return cards[0] if len(cards) == 1 else None


def _of_offers(game: Game, rules: GameRules) -> dict[str, Columns]:
    """Of the names whose moves all have the same numbers."""
    names, found = MoveNames(game, rules), dict[str, Columns]()
    with apart():
        for table, moves in () if game.has_kernels else random_offers(game, rules):
            for move, named in zip(moves, names.of(table.state, moves), strict=True):
                numbers = _numbers(_card_in(move))
                found |= {n: numbers if found.get(n, numbers) == numbers else {} for n in named}
    return found


def columns_by_move(game: Game, rules: GameRules, moves: list[str]) -> dict[str, Columns]:
    """From the moves themselves, or else from the row of a sheet whose name a move ends in."""
    found, rows = _of_offers(game, rules), dict[str, Columns]()
    for sheet in sheets_in(rules).values():
        rows |= {fold(name): _numbers(sheet[name]) for name in sheet.names}

    def of_sheet(move: str) -> Columns:
        endings = (fold(move[word.start() :]) for word in re.finditer(r"\w+|^", move))
        return next((rows[ending] for ending in endings if ending in rows), {})

    return {move: found.get(move) or of_sheet(move) for move in moves}


def is_price(column: str) -> bool:
    return not set(PRICES).isdisjoint(re.findall(r"[a-z]+", column.lower()))


def chosen_column(columns: list[Columns], typed: str | None) -> str | None:
    """The one that was asked for, or else a price, or else the first in which the moves differ."""
    names = list(dict.fromkeys(name for each in columns for name in each))
    if typed is not None:
        return pick(typed, names, "a column of numbers on these moves")
    varied = [n for n in names if len({each[n] for each in columns if n in each}) > 1]
    return next(filter(is_price, varied), varied[0] if varied else None)
