"""How a game came out: as `finish` leaves it in a state, and as the rest of the program sees it."""

from typing import NamedTuple

from sim.engine.contract.kernels import kernel
from sim.engine.contract.primitives import Floats
from sim.engine.contract.state import OVER, GameState

NOBODY = -1  # the winner of a draw or of an unfinished game
UNFINISHED = -1  # the ending of a game that reached its limit
RESULT_FIELDS = ("winner", "ending")  # of a state, and of a finished game's row


class Result(NamedTuple):
    """Who won a game that is over, and how it ended."""

    winners: tuple[int, ...]  # seats as people count them, from 1; none in a draw or if unfinished
    ending: str  # the name of one of the game's endings, or "unfinished"

    @property
    def finished(self) -> bool:
        return self.ending != "unfinished"

    @property
    def winner(self) -> int | None:
        """The one seat that won, as a table, a stored game and JSON give it."""
        return self.winners[0] if len(self.winners) == 1 else None


def result_in(state: GameState, endings: list[str]) -> Result:
    """The result of a game that is over. `endings` has "unfinished" last, at UNFINISHED."""
    winner = int(state.winner)
    return Result((winner + 1,) if winner >= 0 else (), endings[int(state.ending)])


@kernel(inline=True)
def finish(state: GameState, winner: int, ending: int = 0) -> None:
    """End the game."""
    state.mover, state.winner, state.ending = OVER, winner, ending


@kernel(inline=True)
def clear_result(state: GameState) -> None:
    state.winner = NOBODY


@kernel(inline=True)
def has_sound_result(state: GameState, seats: int) -> bool:
    return NOBODY <= state.winner < seats


@kernel(inline=True)
def sole_winner(state: GameState) -> int:
    """The seat that has won, from 0. NOBODY in a draw, and while the game goes on."""
    return state.winner if state.mover == OVER else NOBODY


@kernel(inline=True)
def share_out(winner: int, seats: int, shares: Floats) -> None:
    """A win is worth 1. A draw is shared out, and is worth nothing to a lone player."""
    shared = 1 / seats if winner == NOBODY and seats > 1 else 0.0
    for seat in range(seats):
        shares[seat] = 1.0 if seat == winner else shared
