"""Partners who choose at once, with no rival, look for their best combination of moves.

Left to adapt one by one, they would settle on any from which neither can improve alone.
"""

from itertools import product
from math import log, prod, sqrt
from typing import Any

from sim.engine.plain.mixing import Meeting, moves_at, others_of
from sim.engine.plain.spelling import spell
from sim.engine.play.margins import TINY

MOST_COMBINATIONS = 256
# Two combinations may be equally good if they are within so many standard errors of each other,
LUCK = 3.0
CLOSE = 0.25  # and within this part of the way from the best to the worst


def can_try_all(meeting: Meeting) -> bool:
    """Whether there are simulations enough to go through the combinations."""
    visits = next(iter(meeting.values())).payoffs.visits
    return prod(len(each.moves) for each in meeting.values()) <= min(visits / 2, MOST_COMBINATIONS)


def _combinations(meeting: Meeting, seat: int) -> dict[tuple[int, ...], tuple[float, int]]:
    """Each with its value and its simulations, in an order that all partners have alike."""
    orders = [
        sorted(range(len(each.moves)), key=lambda i: spell(each.moves[i]))
        for each in meeting.values()
    ]
    payoffs, found = meeting[seat].payoffs, {}
    for combination in product(*orders):
        places = dict(zip(meeting, combination, strict=True))
        others = others_of(moves_at(meeting, places), seat)
        found[combination] = (
            payoffs.values(others)[places[seat]],
            payoffs.count(places[seat], others),
        )
    return found


def most_promising(meeting: Meeting, explore: float, rng: Any) -> dict[int, int]:
    """The combination to try, by UCB1."""
    seat = next(iter(meeting))
    pull = explore * sqrt(log(meeting[seat].payoffs.visits))
    bounds = {
        combination: value + pull / sqrt(count or 0.01)
        for combination, (value, count) in _combinations(meeting, seat).items()
    }
    top = max(bounds.values())
    best = rng.choice([combination for combination, bound in bounds.items() if bound == top])
    return dict(zip(meeting, best, strict=True))


def agreed_place(meeting: Meeting, seat: int, rng: Any) -> int:
    """This seat's part in the best combination.

    Each partner searches alone. So where several are as good as luck can tell, and parts of
    different ones do not go together, all take the first.
    """
    found, noise = _combinations(meeting, seat), meeting[seat].payoffs.noise
    top, most = max(found.values())

    gaps = {combination: top - value for combination, (value, _) in found.items()}
    luck = min(LUCK * sqrt(2 * noise / max(most, 1)), CLOSE * max(gaps.values())) + TINY
    best = [combination for combination, gap in gaps.items() if gap <= luck]
    mixtures = product(*map(set, zip(*best, strict=True)))
    if all(gaps[mixture] <= 2 * luck for mixture in mixtures):
        best = [rng.choice([combination for combination in best if gaps[combination] <= TINY])]
    return best[0][list(meeting).index(seat)]
