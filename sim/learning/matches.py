"""How much better one player is than another, on the same deals."""

from math import fsum, sqrt
from typing import NamedTuple

from sim.engine.contract.result import side_of
from sim.learning.rewards import margins_in, shares_in
from sim.learning.rulebook import Player, Rulebook


class Match(NamedTuple):
    score: float  # the player's share of the wins, with its side, among the others
    par: float  # what the other gets in its place
    error: float  # of the difference

    @property
    def most(self) -> float:
        """By how much the player may be better."""
        return max(self.score - self.par, 0) + 2 * self.error

    def gains(self, least: float) -> bool:
        """Whether the player seems better by this much, and by more than the standard error."""
        return self.score - self.par > max(least, self.error)


def match(
    book: Rulebook, player: Player, other: Player | None, stream: int, deals: int, limit: int
) -> Match:
    """Each deal is played with the player and without.

    Where all play for one score, the better score on a deal wins it.
    """
    seats, pairs = book.seats, []
    for deal in range(deals):
        seat = deal % seats
        side = side_of(book.start(stream, deal), seats, seat)
        seated = [player if side >> each & 1 else other for each in range(seats)]
        ends = [book.play(stream, deal, each, limit) for each in (seated, [other] * seats)]
        shares = [shares_in(end, seats)[seat] for end in ends]
        margins = [margins_in(end, seats) for end in ends]
        if side == (1 << seats) - 1 and any(margins):
            ours, theirs = zip(shares, margins, strict=True)
            shares = [0.5 if ours == theirs else float(ours > theirs), 0.5]
        pairs.append(shares)
    score, par = (fsum(column) / len(pairs) for column in zip(*pairs, strict=True))
    misses = [ours - theirs - (score - par) for ours, theirs in pairs]
    return Match(score, par, sqrt(fsum(m * m for m in misses) / (len(pairs) - 1) / len(pairs)))
