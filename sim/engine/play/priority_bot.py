"""The bot that makes the first move on a list that it can."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from sim.engine.contract.chance import stream_start
from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.engine.play.move_names import MOST_REMEMBERED, PASS, MoveNames, own_name
from sim.engine.play.trials import apart
from sim.inputs.errors import fold
from sim.inputs.priority_lists import Entry

PASSES = frozenset(
    (PASS, "skip", "none", "nothing", "buy_nothing", "done", "end", "end_turn", "end_the_turn")
)
TRIAL_GAMES, TRIAL_MOVES = 60, 6_000  # in which each entry should be offered


class Fit(NamedTuple):
    """What a move is to a list."""

    entries: tuple[int, ...]  # the places of those that name it
    passes: bool
    names: frozenset[str]  # all that it goes by, folded, but for a bare number


class Unoffered(NamedTuple):
    entry: str
    like: str | None  # a name that was offered, and is spelt much the same
    offered: list[str]  # the names that were


def _parts(move: Any, rows: Mapping[int, str]) -> Iterator[str]:
    """The names of a tuple's items, such as "buy" and "Gold"."""
    for item in move if isinstance(move, tuple) else (move,):
        if id(item) in rows:
            yield rows[id(item)]
        elif isinstance(item, tuple) and not hasattr(item, "name"):
            yield from _parts(item, rows)
        elif name := own_name(item):
            yield name
        elif item is None or isinstance(item, int | float):
            yield str(item)


class PriorityBot:
    """Makes the first move on its list that it can. Failing that it passes, or picks at random."""

    def __init__(self, game: Game, entries: Sequence[Entry]) -> None:
        self.game, self.entries = game, entries
        self._names: MoveNames | None = None  # under the rules that it played last
        self._fits: dict[tuple[Any, ...], Fit] = {}
        self._unoffered: dict[str, list[Unoffered]] = {}  # by the rules

    def _fit(self, move: Any, called: tuple[str, ...], rows: Mapping[int, str]) -> Fit:
        whole = {*map(fold, called), fold(own_name(move) or PASS * (move is None))} - {""}
        names = frozenset(whole | {*map(fold, _parts(move, rows))})
        entries = (
            place
            for place, entry in enumerate(self.entries)
            if entry.move in names or names.issuperset(entry.move.split("."))
        )
        told = (name for name in names if name in whole or not name.lstrip("_").isdigit())
        fit = Fit(tuple(entries), not whole.isdisjoint(PASSES), frozenset(told))
        if len(self._fits) < MOST_REMEMBERED:
            self._fits[type(move), move, called] = fit
        return fit

    def _fits_of(self, state: Any, rules: GameRules, moves: list[Any]) -> list[Fit]:
        if (names := self._names) is None or names.rules is not rules:
            names = self._names = MoveNames(self.game, rules)
        each = zip(moves, names.of(state, moves), strict=True)
        known, rows = self._fits, names.rows
        return [known.get((type(m), m, called)) or self._fit(m, called, rows) for m, called in each]

    def __call__(
        self, state: Any, rules: GameRules, moves: list[Any], rng: Dice, memory: dict[int, int]
    ) -> Any:
        """`memory` counts the moves that the seat has made of each entry."""
        fits, places = self._fits_of(state, rules, moves), range(len(moves))

        def is_spent(entry: int) -> bool:
            most = self.entries[entry].most
            return most is not None and memory.get(entry, 0) >= most

        wanted = [entry for fit in fits for entry in fit.entries if not is_spent(entry)]
        first = min(wanted, default=None)
        liked = (
            [place for place in places if first in fits[place].entries]
            or [place for place in places if fits[place].passes]
            or [place for place in places if not fits[place].entries]
            or list(places)
        )
        chosen = rng.choice(liked) if len(liked) > 1 else liked[0]
        for entry in fits[chosen].entries:
            memory[entry] = memory.get(entry, 0) + 1
        return moves[chosen]

    def _offers(self, rules: GameRules) -> Iterator[list[Fit]]:
        """Of trial games. A dear card may take good play to reach, and an odd one bad play."""
        made = 0
        for index in range(TRIAL_GAMES):
            table, rng = self.game.table(rules, 0, index), Dice(stream_start(0, index, 0))
            memories: list[dict[int, int]] = [{} for _ in range(rules.seats)]
            while (moves := table.legal_moves()) and (made := made + 1) <= TRIAL_MOVES:
                yield self._fits_of(table.state, rules, moves)
                if rng.random() < index % 3 / 2:
                    table.apply(rng.choice(moves))
                else:
                    table.apply(self(table.state, rules, moves, rng, memories[table.state.mover]))

    def unoffered(self, rules: GameRules) -> list[Unoffered]:
        """The entries that name no move of some trial games. None are known if one fails."""
        if (key := rules.model_dump_json()) not in self._unoffered:
            self._unoffered[key] = []
            with apart():
                self._unoffered[key] = self._seek(rules)
        return self._unoffered[key]

    def _seek(self, rules: GameRules) -> list[Unoffered]:
        missing, seen = dict(enumerate(self.entries)), set[str]()
        for fits in self._offers(rules):
            for fit in fits:
                seen |= fit.names
                for place in fit.entries:
                    missing.pop(place, None)
            if not missing:
                break
        moves = dict.fromkeys(entry.move for entry in missing.values())
        offered = sorted(seen)
        close = {move: get_close_matches(move[:100], offered, n=1, cutoff=0.7) for move in moves}
        return [Unoffered(move, next(iter(like), None), offered) for move, like in close.items()]


def priority_bot(game: Game, name: str) -> PriorityBot | None:
    """The bot of this name, if it is a list."""
    function = game.bots[name].function if name in game.bots else None
    return function if isinstance(function, PriorityBot) else None
