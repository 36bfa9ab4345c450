"""What the end of a game is worth to each seat."""

from dataclasses import dataclass
from math import fsum, sqrt
from typing import Any

from sim.engine.contract.result import side_of
from sim.engine.contract.state import MAX_SEATS
from sim.engine.play.shares import share_out

MARGIN = 0.3  # what a usual margin of points counts, where a win is 1 and a loss −1


def shares_in(end: Any, seats: int) -> list[float]:
    """Each seat's side's share of the win."""
    shares: Any = [0.0] * MAX_SEATS
    share_out(end, seats, shares)
    return list(map(float, shares[:seats]))


def margins_in(end: Any, seats: int) -> list[float]:
    """How far each seat is ahead of its best rival; its score if it has none. Empty if unscored."""
    sign = -1 if end.__rulesweep_lowest_wins__ else 1
    scores = [sign * float(s) for s in end.__rulesweep_scores__[: int(end.__rulesweep_scored__)]]
    margins = []
    for seat, score in enumerate(scores):
        side = side_of(end, seats, seat)
        rivals = (each for other, each in enumerate(scores) if not side >> other & 1)
        margins.append(min(max(score - max(rivals, default=0.0), -1e100), 1e100))
    return margins


@dataclass
class Rewards:
    """Winning comes first. The margin tells a near miss from a rout, and may be all there is."""

    mean: float = 0.0  # of the margins lately
    variance: float = 0.0
    begun: bool = False

    def of(self, ends: list[Any], seats: int) -> list[list[float]]:
        margins = [margins_in(end, seats) for end in ends]
        if every := [margin for each in margins for margin in each]:
            share, self.begun = 0.2 if self.begun else 1.0, True
            self.mean += share * (fsum(every) / len(every) - self.mean)
            squares = fsum((margin - self.mean) * (margin - self.mean) for margin in every)
            self.variance += share * (squares / len(every) - self.variance)
        rewards = [[2 * share - 1 for share in shares_in(end, seats)] for end in ends]
        for reward, each in zip(rewards, margins, strict=True):
            for seat, margin in enumerate(each if self.variance > 0 else ()):
                unusual = (margin - self.mean) / sqrt(self.variance)
                reward[seat] += MARGIN * min(max(unusual, -3), 3)
        return rewards
