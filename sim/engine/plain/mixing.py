"""How seats that choose at once come to mix their moves: by regret matching.

A seat favours each move by how much better that would have done than its strategy did. Between two
rivals, the averages of those strategies approach an equilibrium.
"""

from collections.abc import Sequence
from typing import Any

from sim.engine.plain.payoffs import Others, Payoffs

RARE = 0.02  # a smaller share of the average strategy is only left over from learning


def _draw(weights: Sequence[float], rng: Any) -> int:
    left = rng.random() * sum(weights)
    for place, weight in enumerate(weights):
        if (left := left - weight) < 0:
            return place
    return weights.index(max(weights))


class Chooser:
    """One seat's node."""

    def __init__(self, moves: list[Any], priors: list[float]) -> None:
        self.moves, self.priors, self.payoffs = moves, priors, Payoffs(len(moves))
        self.strategy, self.rounds = priors, 0
        self.regrets, self.average = [0.0] * len(moves), [0.0] * len(moves)

    def adapt(self, others: Others) -> None:
        """One round of regret matching. Later rounds count for more, as they know more."""
        self.rounds += 1
        values, rounds = self.payoffs.values(others), self.rounds
        mean = sum([share * value for share, value in zip(self.strategy, values, strict=True)])
        self.regrets = [
            max(regret + rounds * (value - mean), 0.0)
            for regret, value in zip(self.regrets, values, strict=True)
        ]
        wishes = [prior * regret for prior, regret in zip(self.priors, self.regrets, strict=True)]
        if (total := sum(wishes)) > 0:
            self.strategy = [wish / total for wish in wishes]
        self.average = [
            sum_ + rounds * rounds * share
            for sum_, share in zip(self.average, self.strategy, strict=True)
        ]

    def rule_out(self, places: set[int]) -> None:
        """Never play these moves, which regret alone keeps wherever they happen to tie."""

        def without(weights: list[float]) -> list[float]:
            return [0.0 if place in places else weight for place, weight in enumerate(weights)]

        self.priors, self.average = without(self.priors), without(self.average)
        left = without(self.strategy) if any(without(self.strategy)) else self.priors
        total = sum(left)
        self.strategy = [share / total for share in left]

    def try_out(self, meant: int, explore: float, rated: bool, rng: Any) -> int:
        """The move for a simulation: now and then, another than the strategy's."""
        counts, visits = self.payoffs.overall.counts, self.payoffs.visits
        if not rated and 0 in counts:
            return _draw([not count for count in counts], rng)
        if rng.random() ** 3 * visits < explore**3 * len(counts):  # ever more seldom
            return _draw(self.priors, rng)
        return meant

    def final_place(self, rng: Any) -> int:
        """The move to play, drawn from the average strategy."""
        least = min(RARE * sum(self.average), max(self.average) / 4)
        return _draw([share * (share >= least) for share in self.average], rng)


# By seat: its node, or the move that it makes without one.
Meeting = dict[int, Any]


def others_of(picks: dict[int, Any], seat: int) -> Others:
    return tuple([move for other, move in picks.items() if other != seat])


def moves_at(meeting: Meeting, places: dict[int, int]) -> dict[int, Any]:
    return {s: each.moves[places[s]] if s in places else each for s, each in meeting.items()}


def rehearse(meeting: Meeting, rng: Any) -> dict[int, int]:
    """Draw a move from each strategy, and have each node adapt to the others'.

    They adapt to what was meant, not to what is then tried out, which would skew the equilibrium.
    """
    meant = {
        s: _draw(each.strategy, rng) for s, each in meeting.items() if isinstance(each, Chooser)
    }
    picks = moves_at(meeting, meant)
    for seat in meant:
        if meeting[seat].payoffs.visits:
            meeting[seat].adapt(others_of(picks, seat))
    return meant
