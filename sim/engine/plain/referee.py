"""A plain game's rules, with checks on what they return."""

from collections.abc import Callable, Iterable, Set
from enum import Enum
from functools import cache
from typing import Any, cast

from sim.engine.contract import joint_moves
from sim.engine.contract.breaches import Breach
from sim.engine.contract.chance import Rng
from sim.engine.contract.parts import Parts, called_by
from sim.engine.contract.primitives import lowest_bit
from sim.engine.contract.result import (
    FINISHING_CALLS,
    NOBODY,
    UNFINISHED,
    Flaw,
    flaw_in_details,
    flawed,
    has_details,
)
from sim.engine.contract.state import OVER
from sim.engine.contract.teams import team_names_in
from sim.engine.plain.copying import copy_of, is_frozen
from sim.engine.plain.identities import Identities
from sim.engine.plain.spelling import SIMPLE, is_value, spell
from sim.engine.play.game import Game
from sim.inputs.errors import shorten

_MOVES_REMEMBERED = 100_000


@cache
def _unchecked(referee: type) -> list[str]:
    """The parts for which this class has no method of its own."""
    parts = called_by("loop", "search")
    return [name for name, part in parts.items() if getattr(referee, name) is part.default]


def _in_order(moves: Any) -> list[Any]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise Breach(
            f"legal_moves returned {shorten(repr(moves))}, but must return a list of moves",
            "legal_moves",
        )
    return sorted(moves, key=spell) if isinstance(moves, Set) else list(moves)


class Referee(Parts):
    """A plain game's parts under one set of rules. Unchecked ones are called directly."""

    def __init__(self, game: Game, seats: int) -> None:
        module = game.module
        self._start, self._legal_moves, self._apply = module.start, module.legal_moves, module.apply
        self._redraw, self._tally = game.part("redraw"), game.part("tally")
        self._handling = game.part("handling") or super().handling
        for name in _unchecked(cast(type, type(self))):
            if function := game.part(name):
                setattr(self, name, function)
        self.tallies = self._tally is not None
        self.seats = range(seats)
        self.endings = range(UNFINISHED, len(game.endings) - 1)
        self.finishes = 0  # in real games and in playouts
        self._values: set[Any] = set()  # moves that have been checked
        self._frozen = Identities()  # those from lists with dataclasses, which are slow to hash
        self.are_known: Callable[[list[Any]], bool] = self._values.issuperset  # the quicker of them

    def start(self, state: Any, rules: Any, rng: Rng) -> None:
        self.check_after("start", self._start(state, rules, rng), state)

    def apply(self, state: Any, rules: Any, move: Any, rng: Rng) -> None:
        if state.__rulesweep_choosers__:
            if (moves := joint_moves.joint_move(state, move)) is None:
                return joint_moves.hold(state, move)
            joint_moves.close_choice(state)
            move = moves
        result = self._apply(state, rules, move, rng)
        usual = state.ending is None and state.mover in self.seats
        if result is not None or not usual or state.__rulesweep_choosers__:
            self.check_after("apply", result, state)
        return None

    def tally(self, state: Any, rules: Any, move: Any) -> None:
        """Like `apply`, it gets moves that are chosen at once only when all are in."""
        if self._tally is None:
            return
        if not state.__rulesweep_choosers__:
            self._tally(state, rules, move)
        elif moves := joint_moves.joint_move(state, move):
            choice = joint_moves.open_choice(state)
            joint_moves.close_choice(state)
            self._tally(state, rules, moves)
            vars(state).update(choice)

    def handling(self, before: Any, after: Any, rules: Any, move: Any, hands: Any) -> None:
        if before.__rulesweep_choosers__:
            if (move := joint_moves.joint_move(before, move)) is None:
                hands.waits = True
                return
            joint_moves.close_choice(before := copy_of(before))
        self._handling(before, after, rules, move, hands)

    def redraw(self, state: Any, rules: Any, seat: int, rng: Rng) -> None:
        if state.__rulesweep_choosers__:
            joint_moves.hide_picks(state, seat)
        if self._redraw:
            self._redraw(state, rules, seat, rng)

    def listed(self, state: Any, rules: Any) -> list[Any]:
        """The legal moves, in an order that is the same in every process."""
        moves = self._legal_moves(state, rules)
        return moves if type(moves) is list else _in_order(moves)

    def checked_moves(self, state: Any, rules: Any) -> list[Any]:
        """`listed`, where each move has to mean the same in a copy of the state."""
        return self.checked(self._legal_moves(state, rules))

    def checked(self, moves: Any) -> list[Any]:
        """`checked_moves`, from what `legal_moves` has returned."""
        if type(moves) is not list:
            moves = _in_order(moves)
        try:
            if self.are_known(moves) or self._values.issuperset(moves):
                return moves
        except TypeError:  # it cannot be hashed, which is reported below
            pass
        if not SIMPLE.issuperset(map(type, moves)):
            self._check_values(moves)
        if len(self._values) < _MOVES_REMEMBERED:
            self._values.update(moves)
        return moves

    def _check_values(self, moves: list[Any]) -> None:
        for move in moves:
            if not is_value(move):
                raise Breach(
                    f"legal_moves offered {shorten(spell(move))}, which can change; a move must be "
                    "a number, text, an enum, a frozen dataclass or a tuple of those",
                    "legal_moves",
                )
        if any(is_frozen(type(move)) for move in moves):
            for move in moves:
                self._frozen = self._frozen.including(move)
            self.are_known = self._frozen.has_all

    def check_after(self, part: str, result: Any, state: Any) -> None:
        """Of what `start` or `apply` has returned, and how it has left the state."""
        if result is not state and isinstance(result, type(state)):
            raise Breach(f"{part} returned a new state, but must change the one it is given", part)
        last = len(self.seats) - 1
        if (teams := state.__rulesweep_teams__) and not 0 < teams >> 4 * last < 16:
            raise flawed(Flaw.TEAMS, part, f", of which there are {last + 1}")
        if state.ending is None:
            if choosers := state.__rulesweep_choosers__:
                self._check_choosers(choosers, state, part)
            elif state.mover not in self.seats:
                raise Breach(
                    f"{part} left state.mover as {state.mover!r}, but the seats are 0 to {last}; "
                    "to end the game, call finish",
                    part,
                )
            return
        state.mover, state.winner = OVER, NOBODY if state.winner is None else state.winner
        if state.winner != NOBODY and state.winner not in self.seats:
            raise Breach(
                f"finish was given the winner {shorten(repr(state.winner))}, "
                f"but needs a seat from 0 to {last}, or NOBODY",
                part,
                calls=FINISHING_CALLS,
            )
        if state.ending not in self.endings:
            raise Breach(
                f"finish was given the ending {shorten(repr(state.ending))}, "
                "but needs a member of the class Ending, or UNFINISHED",
                part,
                calls=FINISHING_CALLS,
            )
        if has_details(state) and (flaw := flaw_in_details(state, len(self.seats))):
            raise flawed(flaw, part)
        if teams and isinstance(state.winner, Enum):
            self._check_winner(state, part)
        self.finishes += 1

    def _check_winner(self, state: Any, part: str) -> None:
        """A member of an enum of teams is a number too, and would pass for a seat."""
        teams, name = team_names_in(state, len(self.seats)), state.winner.name.lower()
        if name in teams and teams[state.winner] != name:
            raise Breach(
                f"finish was given the team {name}, but needs one of its seats, such as "
                f"{teams.index(name)}",
                part,
                calls=FINISHING_CALLS,
            )

    def _check_choosers(self, choosers: int, state: Any, part: str) -> None:
        if choosers >> len(self.seats):
            seat, last = choosers.bit_length() - 1, len(self.seats) - 1
            message = f"at_once was given the seat {seat}, but the seats are 0 to {last}"
            raise Breach(message, part, calls=("at_once",))
        if state.mover != lowest_bit(choosers):
            raise Breach(
                f"{part} set state.mover after it called at_once; do one or the other, "
                "or set the mover first",
                part,
                calls=("at_once",),
            )
