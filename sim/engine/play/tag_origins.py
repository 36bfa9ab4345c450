"""When the seats get the values of a tag by seat, as a few random games show it.

A faction that is dealt can be too strong. One that is chosen also shows who chose it, and a tag
that play decides, such as who holds the crown, goes with winning as a matter of course.
"""

from typing import Any, Literal

from sim.engine.contract.chance import stream_start
from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.engine.play.list_counters import items_of, list_shape
from sim.engine.play.trials import _apart, _move, _table

DEALS = 60
GAMES = 8
MOVES = 600  # in all the games together
OTHER_MOVES = 8  # that are tried in place of one that sets a tag

# "fixed" is a tag that was the same in every deal, and that no move changed.
Tried = Literal["fixed", "dealt", "chosen", "play"]
Tags = dict[str, str]


def tag_origins(game: Game, rules: GameRules) -> dict[str, Tried]:
    """For each tag by seat. Empty if the game fails at once."""
    lists = (name for name, counter in game.counters.items() if counter.tag and counter.is_list)
    names = [name for name in lists if list_shape(game, rules, name).by_seat]
    if not names:
        return {}
    deals: list[Tags] = []
    early: set[str] = set()  # changed in the set-up, or by the first go of a seat
    picked: set[str] = set()  # of those, the ones that another move would have set otherwise
    late: set[str] = set()
    moves = 0
    with _apart():
        while len(deals) < DEALS and len(late) < len(names):
            table, rng = _table(game, rules, len(deals)), Dice(stream_start(0, len(deals), 0))
            deals.append(tags := _tags(table.state, names, rules.seats))
            goes = 0
            while len(deals) <= GAMES and not table.over and moves < MOVES:
                mover, setting_up = int(table.state.mover), bool(table.state.setting_up)
                before = table.copy() if goes < rules.seats else None
                _move(table, rng)
                moves += 1
                goes += not setting_up and (table.state.mover != mover or rules.seats == 1)
                was, tags = tags, _tags(table.state, names, rules.seats)
                changed = _differing(was, tags)
                if before is None or table.over:
                    late |= changed
                elif changed - picked:
                    early |= changed
                    picked |= changed & _up_to_the_mover(before, tags, rng)
    dealt = {name for deal in deals for name in _differing(deal, deals[0])}
    found: dict[Tried, set[str]] = {
        "fixed": set(names if deals else ()),
        "dealt": dealt,
        "chosen": picked,
        "play": late | (early - picked),
    }
    return {name: origin for origin, tags in found.items() for name in sorted(tags)}  # last wins


def _tags(state: Any, names: list[str], seats: int) -> Tags:
    return {name: repr((items_of(getattr(state, name, None)) or [])[:seats]) for name in names}


def _differing(a: Tags, b: Tags) -> set[str]:
    return {name for name in a if a[name] != b[name]}


def _up_to_the_mover(before: Table, after: Tags, rng: Dice) -> set[str]:
    """The tags that come out otherwise after another move, with the same chance."""
    found: set[str] = set()
    for _ in range(OTHER_MOVES):
        _move(other := before.copy(), rng)
        found |= _differing(after, _tags(other.state, list(after), before.rules.seats))
    return found
