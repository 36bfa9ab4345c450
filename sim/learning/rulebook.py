"""A game's rules as the learner plays by them, the same for a plain and a compiled game."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sim.engine.contract.breaches import Breach, no_legal_move
from sim.engine.contract.chance import CHANCE, NO_TRAIL, stream_start
from sim.engine.contract.result import Flaw, flaw_in, flawed
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import OVER
from sim.engine.play.batch import new_stop
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.engine.play.whereabouts import note_deal

Player = Callable[[Any, list[Any], Dice], Any]  # from a seat's view and its moves to its move


class Rulebook:
    def __init__(self, game: Game, rules: GameRules) -> None:
        self.game, self.seats = game, rules.seats
        self.backend, self.work, self.rules = game.seat_bots(
            rules, ("random",) * rules.seats, new_stop(), {}
        )
        self.blank, self.dice = game.new_state(rules), Dice()
        self.chance, self.guessing = self.work.rngs[rules.seats], self.work.rngs[0]
        self.moves_made = 0
        self.origin: tuple[int, int] | None = None  # the stream and the index last started

    def legal_moves(self, state: Any) -> list[Any]:
        moves: Any = self.work.moves
        count = self.backend.legal_moves(state, self.rules, moves)
        if count <= 0:
            raise no_legal_move(int(state.mover))
        if count > self.game.max_moves:
            raise Breach("a seat has more legal moves than MAX_MOVES", "legal_moves")
        return moves[:count].tolist() if isinstance(moves, np.ndarray) else moves[:count]

    def view(self, state: Any) -> Any:
        """A copy in which all that the mover cannot see is redrawn."""
        view = self.backend.copy_of(state)
        self.backend.redraw(view, self.rules, int(state.mover), self.guessing)
        return view

    def start(self, stream: int, index: int) -> Any:
        self.origin = stream, index
        note_deal(stream, index)
        self.backend.reseed(self.chance, stream_start(stream, index, CHANCE))
        self.backend.reseed(self.guessing, stream_start(stream, index, 0))
        self.dice.restart(stream_start(stream, index, 1), NO_TRAIL)
        state = self.backend.copy_of(self.blank)
        self.backend.start(state, self.rules, self.chance)
        return state

    def make(self, state: Any, move: Any) -> None:
        self.moves_made += 1
        self.backend.tally(state, self.rules, move)
        self.backend.apply(state, self.rules, move, self.chance)
        if state.mover != OVER and not 0 <= state.mover < self.seats:
            raise Breach("the mover is not one of the seats")

    def play(
        self,
        stream: int,
        index: int,
        players: Sequence[Player | None],
        limit: int,
        opening: int = 0,
    ) -> Any:
        """The end of a game, or where it is cut off. A seat without a player moves at random."""
        state = self.start(stream, index)
        for made in range(limit):
            if state.mover == OVER:
                if (flaw := flaw_in(state, self.seats)) != Flaw.NONE:
                    raise flawed(flaw)
                break
            moves, player = self.legal_moves(state), players[state.mover]
            if player is None or made < opening or len(moves) == 1:
                self.make(state, self.dice.choice(moves))
            else:
                self.make(state, player(self.view(state), moves, self.dice))
        return state
