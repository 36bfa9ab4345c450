"""A small search on top of the network: take a win at once, and give none away.

It acts only on what is certain, so it is for games that hide nothing, and moves without chance.
"""

from typing import Any

from sim.engine.contract.result import count_sides
from sim.engine.contract.state import OVER
from sim.engine.play.dice import Dice
from sim.learning.outlook import Outlook
from sim.learning.policy import pick
from sim.learning.rewards import shares_in

MOST_TRIED = 12  # moves that turn out to lose, after which the position is given up


def _share(end: Any, seat: int, seats: int) -> float | None:
    """None where all play for one score, so that winning is not all that counts."""
    if end.__rulesweep_scored__ and count_sides(end, seats, (1 << seats) - 1) == 1:
        return None
    return shares_in(end, seats)[seat]


def _gives_away(outlook: Outlook, view: Any, move: Any) -> bool:
    """Whether the game is lost by this move, or by a rival's best reply."""
    seat, seats, state = int(view.mover), outlook.book.seats, outlook.after(view, move)
    if state is None or state.__rulesweep_choosers__:
        return False
    if state.mover == OVER:
        return _share(state, seat, seats) == 0
    ends = outlook.ends(state, outlook.book.legal_moves(state)).values()
    rival = int(state.mover)
    return any(_share(end, rival, seats) == 1 and _share(end, seat, seats) == 0 for end in ends)


def careful_pick(
    outlook: Outlook, view: Any, moves: list[Any], chances: list[float], dice: Dice
) -> int:
    """The place of a move that wins, or else of the first to be drawn that does not lose."""
    seat, seats = int(view.mover), outlook.book.seats
    ends = outlook.ends(view, moves)
    if wins := [place for place, end in ends.items() if _share(end, seat, seats) == 1]:
        return max(wins, key=chances.__getitem__)
    left, first = chances.copy(), pick(chances, dice)
    place = first
    for _ in range(min(MOST_TRIED, len(moves))):
        if not _gives_away(outlook, view, moves[place]):
            return place
        left[place] = -1.0
        place = left.index(max(left))
    return first
