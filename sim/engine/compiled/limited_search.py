"""The search of a compiled game, for a seat that may not make some moves.

The limit travels in more fields of the rules' record, as that is all that `legal_moves` is given.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from types import ModuleType
from typing import Any, cast

import numpy as np

from sim.engine.compiled.backend import CompiledBackend, bound_to, write_kernel
from sim.engine.contract.chance import Rng, below
from sim.engine.contract.kernels import Kernel, kernel
from sim.engine.contract.move_groups import Grouping, groupings
from sim.engine.contract.primitives import Ints, unset_floats
from sim.engine.contract.records import new_record, record_type, zeroed
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.move_names import MoveNames
from sim.engine.play.restraints import Limit, LimitedSearch
from sim.engine.play.workspace import Player, Workspace
from sim.inputs.errors import InputError

MOST_GROUPS = 62  # each has a bit
NO_SEAT = -2
SEAT, HELD, NOW = "__rulesweep_seat__", "__rulesweep_held__", "__rulesweep_now__"


def group_names(kinds: Sequence[Grouping]) -> list[str]:
    """In the order of their bits."""
    for each in kinds:
        if not (isinstance(each.function, Kernel) and each.names):
            raise InputError(
                f"in a compiled game, {each.function.__name__} needs @move_group(names=(...)) "
                "above @kernel, and must return a place among those names, or -1"
            )
    names = [name for each in kinds for name in each.names]
    if len(names) > MOST_GROUPS:
        raise InputError(f"{len(names)} groups of moves are past the limit of {MOST_GROUPS}")
    return names


def groups_kernel(kinds: Sequence[Grouping]) -> Kernel:
    """Gives a bit for each group that a move is in."""
    lines, first = ["bits = 0"], 0
    for number, (_, arguments, names) in enumerate(kinds):
        lines += [
            f"place = int(group_{number}({', '.join(arguments)}))",
            f"if 0 <= place < {len(names)}: bits |= 1 << {first} + place",
        ]
        first += len(names)
    functions = {f"group_{number}": each.function for number, each in enumerate(kinds)}
    return write_kernel("groups(state, rules, move)", [*lines, "return bits"], **functions)


def listing_kernel(kinds: Sequence[Grouping]) -> Any:
    groups = groups_kernel(kinds)

    @kernel
    def list_groups(state: Any, rules: Any, moves: Ints) -> None:
        for i in range(len(moves)):
            moves[i] = groups(state, rules, moves[i])

    return list_groups


def with_limit(rules: Any) -> Any:
    """A copy of the rules' record, with room for a limit.

    That comes first, or Numba would take the record for a subtype of the other, and warn.
    """
    fields = [(name, rules.dtype[name]) for name in rules.dtype.names]
    limit = [(name, "i8") for name in (SEAT, HELD, NOW)]
    record = zeroed(record_type([*limit, *fields], "Rules"), 1)[0]
    for name, _ in fields:
        record[name] = rules[name]
    return record


def limited(free: CompiledBackend, kinds: Sequence[Grouping]) -> CompiledBackend:
    """A backend whose search keeps to the limit, in the tree and in playouts."""
    space = ModuleType("backend")
    all_moves, make, free_move, rate_moves = (
        free.legal_moves,
        free.apply,
        free.playout_move,
        free.rate_moves,
    )
    rated, most_moves, quick = free.RATED, free.MAX_MOVES, free.QUICK
    test = f"groups(state, rules, move) & rules.{HELD} != 0" if kinds else f"move == rules.{HELD}"
    is_held = write_kernel(
        "is_held(state, rules, move)", [f"return {test}"], groups=groups_kernel(kinds)
    )

    @kernel
    def legal_moves(state: Any, rules: Any, moves: Ints) -> int:
        count, kept = all_moves(state, rules, moves), 0
        if state.mover != rules.__rulesweep_seat__:
            return count
        for i in range(count):
            if is_held(state, rules, moves[i]) == (rules.__rulesweep_now__ != 0):
                moves[kept] = moves[i]
                kept += 1
        return kept if kept > 0 else count

    @kernel
    def apply(state: Any, rules: Any, move: int, rng: Rng) -> None:
        if rules.__rulesweep_now__:  # the root has its moves by now
            rules.__rulesweep_seat__ = NO_SEAT
        make(state, rules, move, rng)

    @kernel
    def playout_move(state: Any, rules: Any, moves: Ints, rng: Rng) -> int:
        bound = state.mover == rules.__rulesweep_seat__
        if quick or not bound:
            move = free_move(state, rules, moves, rng)
            if not (bound and is_held(state, rules, move)):
                return move
        count = max(legal_moves(state, rules, moves), 0)
        best = below(rng, count)
        if quick and rated:
            weights = unset_floats(most_moves)
            for i in range(count):
                weights[i] = 1.0
            rate_moves(state, rules, moves[:count], weights[:count])
            for i in range(count):
                if weights[i] > weights[best]:
                    best = i
        return moves[best]

    backend = cast(CompiledBackend, space)
    ours: list[Any] = [legal_moves, apply, playout_move, *bound_to(backend)]
    vars(space).update(vars(free), **{function.__name__: function for function in ours})
    return backend


class GroupNames(MoveNames):
    """Asks the game's kernels about a whole list of moves in one call."""

    def __init__(self, game: Game, rules: GameRules, list_groups: Callable[..., None]) -> None:
        super().__init__(game, rules)
        self.names, self.list_groups = group_names(self.groupings), list_groups
        self._named = cache(self._names_in)

    def _names_in(self, bits: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for place, n in enumerate(self.names) if bits >> place & 1))

    def of(self, state: Any, moves: Sequence[Any]) -> list[tuple[str, ...]]:
        self.list_groups(state, self.rules.record, bits := np.array(moves, np.int64))
        return list(map(self._named, bits.tolist()))


class Limiter:
    """What a compiled game needs for games with a restraint. Nothing is compiled until it is."""

    def __init__(self, module: ModuleType, free: CompiledBackend) -> None:
        self.groupings = groupings(module)
        self.group_names = group_names(self.groupings)
        self.list_groups = listing_kernel(self.groupings)
        self.run_search = limited(free, self.groupings).run_search

    def names(self, game: Game, rules: GameRules, call: Callable[..., Any]) -> MoveNames:
        if not self.groupings:
            return MoveNames(game, rules)
        return GroupNames(game, rules, partial(call, self.list_groups))

    def _held(self, names: MoveNames, moves: Collection[str]) -> int:
        if not self.groupings:
            return names.number_of(next(iter(moves)))
        return sum(1 << place for place, name in enumerate(self.group_names) if name in moves)

    def search(self, names: MoveNames, work: Workspace, call: Callable[..., Any]) -> LimitedSearch:
        rules, player, held = with_limit(names.rules.record), new_record(Player), cache(self._held)

        def search(view: Any, budget: int, limit: Limit | None) -> int:
            player.budget, rules[SEAT], rules[NOW] = budget, NO_SEAT, False
            if limit:
                rules[SEAT], rules[NOW] = view.mover, limit.now
                rules[HELD] = held(names, limit.moves)
            return int(call(self.run_search, work, player, view, rules))

        return search
