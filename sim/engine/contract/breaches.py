"""The ways in which a game or a bot can break the contract."""

from enum import StrEnum, auto
from typing import Any

from sim.inputs.errors import RulesweepError, shorten


class Kind(StrEnum):
    """The kinds of problem, as `rulesweep check --json` names them."""

    CRASH = auto()
    NO_LEGAL_MOVE = auto()
    TOO_MANY_MOVES = auto()
    NEVER_ENDS = auto()
    RANDOMNESS = auto()
    SHARED_STATE = auto()
    REDRAW_CHANGES_SEEN = auto()
    REDRAW_LEAKS = auto()
    NO_EFFECT = auto()
    ILLEGAL_MOVE = auto()
    CONTRACT = auto()


class GameError(RulesweepError):
    """A game could not be played to its end."""


class Breach(GameError):
    """A game or a bot did what it must not. The `part` of the game, or the `bot`, is at fault.

    If it shows only after a call of the engine's has returned, `calls` names those it may be.
    """

    def __init__(
        self,
        message: str,
        part: str = "apply",
        kind: Kind = Kind.CONTRACT,
        bot: str = "",
        calls: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message)
        self.part, self.kind, self.bot, self.calls = part, kind, bot, calls


def in_short(value: Any) -> str:
    """A value of the game's for a message, however large it is."""
    if isinstance(value, int) and abs(value) >= 10**50:
        return f"a number of {value.bit_length():,} bits"
    try:
        return shorten(repr(value))
    except ValueError:  # Python refuses to write out a number of thousands of digits
        return f"a {type(value).__name__} with a vast number in it"


def no_legal_move(seat: int, when: str = "is to move but has no legal move") -> Breach:
    return Breach(f"seat {seat + 1} {when}", "legal_moves", Kind.NO_LEGAL_MOVE)


def illegal_move(bot: str, seat: int, move: str) -> Breach:
    """If the bot is the search, then `redraw` is at fault: it plays what a redrawn state allows."""
    message = f"the bot {bot} in seat {seat + 1} chose the illegal move {move}"
    return Breach(message, "redraw", Kind.ILLEGAL_MOVE, bot)


def never_ends(after: str) -> Breach:
    message = f"the game has not ended after {after}; give the game a limit"
    return Breach(message, "apply", Kind.NEVER_ENDS)
