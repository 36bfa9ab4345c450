"""A trained bot learns on in one seat, where it may not make some moves, against its old self."""

from typing import Any

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.move_names import MoveNames
from sim.engine.play.restraints import watched_seat
from sim.learning.rulebook import Player, Rulebook

SHARE = 4  # it learns from one game for so many of its first training


class BannedRulebook(Rulebook):
    """Only the watched seat has the player that `play` is given. The others have the `rival`."""

    def __init__(self, game: Game, rules: GameRules, moves: tuple[str, ...], rival: Player) -> None:
        super().__init__(game, rules)
        self.names, self.banned, self.rival = MoveNames(game, rules), frozenset(moves), rival
        self.watched = 0

    def legal_moves(self, state: Any) -> list[Any]:
        moves = super().legal_moves(state)
        if state.mover != self.watched or not self.banned:
            return moves
        named = self.names.of(self.view(state) if self.names.needs_view else state, moves)
        pairs = zip(moves, named, strict=True)
        return [move for move, names in pairs if self.banned.isdisjoint(names)] or moves

    def play(self, stream: int, index: int, players: Any, limit: int, opening: int = 0) -> Any:
        self.watched = watched_seat(index, self.seats)
        seated = [players[s] if s == self.watched else self.rival for s in range(self.seats)]
        return super().play(stream, index, seated, limit, opening)
