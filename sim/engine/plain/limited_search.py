"""The search of a plain game, for a seat that may not make some moves."""

from copy import copy
from typing import Any

from sim.engine.plain.backend import PlainBackend
from sim.engine.play.move_names import MoveNames
from sim.engine.play.restraints import Limit


class LimitedBackend(PlainBackend):
    """Keeps to the limit wherever the searching seat moves: in the tree, and in playouts."""

    names: MoveNames
    limit: Limit | None = None
    searcher = 0
    longest: int | None = None  # moves of a playout, which a ban may make endless

    def search(self, view: Any, budget: int, limit: Limit | None) -> Any:
        self.limit, self.searcher = limit, view.mover
        player = copy(self.work.players[0])
        player.budget = budget
        return self.run_search(self.work, player, view, self.rules)

    def _allowed(self, state: Any, moves: list[Any]) -> list[Any]:
        if self.limit is None or state.mover != self.searcher:
            return moves
        held, now = self.limit
        named = zip(moves, self.names.of(state, moves), strict=True)
        return [move for move, names in named if held.isdisjoint(names) != now] or moves

    def listed(self, state: Any, rules: Any) -> list[Any]:
        return self._allowed(state, super().listed(state, rules))

    def checked_moves(self, state: Any, rules: Any) -> list[Any]:
        return self._allowed(state, super().checked_moves(state, rules))

    def apply(self, state: Any, rules: Any, move: Any, rng: Any) -> None:
        if self.limit and self.limit.now:  # the root has its moves by now
            self.limit = None
        super().apply(state, rules, move, rng)

    def hurry_playout(self, state: Any, last: int, most: int, rng: Any) -> int:
        if self.limit:
            return min(most, self.longest or most)
        return super().hurry_playout(state, last, most, rng)

    def evaluate(self, state: Any, rules: Any, chances: Any) -> None:
        if not self.limit or self.game.part("evaluate"):  # that none ends is no fault of the game's
            super().evaluate(state, rules, chances)

    def playout_move(
        self, state: Any, rules: Any, moves: Any, rng: Any, alone: bool = False
    ) -> Any:
        for_all = state.__rulesweep_choosers__ and not alone  # then it comes back here for each
        if for_all or not (self.has_quick_move and self.limit and state.mover == self.searcher):
            return super().playout_move(state, rules, moves, rng, alone)
        allowed = self.listed(state, rules)
        try:
            if (move := super().playout_move(state, rules, moves, rng, alone)) in allowed:
                return move
        except Exception:  # it may count on a move that is not offered
            if len(allowed) == len(super().listed(state, rules)):
                raise
        if self.RATED:
            weights = self.game.module.rate_moves(state, rules, allowed)
            allowed = [
                m for m, weight in zip(allowed, weights, strict=True) if weight == max(weights)
            ]
        return rng.choice(allowed)
