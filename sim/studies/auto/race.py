"""Spending the trial's games where the choice is still open.

A bot is as good as its worst bout. So a bot that beats most others and loses to one gives way to a
bot that loses to none.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple, Protocol

CLOSE = 0.03  # a lead that is surely smaller than this is not worth more games
AS_GOOD = 0.03  # a cheaper bot is taken if its worst bout is within this of the best bot's
Pair = tuple[str, str]


class Lead(NamedTuple):
    """Of one bot over another. It is 0 between equals, and 0.1 for a score of 60%."""

    value: float
    low: float
    high: float

    @property
    def is_open(self) -> bool:
        return self.low <= 0 <= self.high and max(-self.low, self.high) > CLOSE


UNKNOWN = Lead(inf, -inf, inf)


class Bouts(Protocol):
    @property
    def bots(self) -> Sequence[str]:
        """Those that are still in, the cheapest first. `random` is always one of them."""

    def lead(self, bot: str, rival: str) -> Lead:
        """UNKNOWN until they have met."""

    def extend(self, pairs: list[Pair]) -> bool:
        """Play more games of these. False if there are none left for any of them."""


def _candidates(bouts: Bouts) -> list[str]:
    """`random` is only the yardstick, unless it clearly beats all the others."""
    thinking = [bot for bot in bouts.bots if bot != "random"]
    beaten = all(bouts.lead(bot, "random").high < 0 for bot in thinking)
    return ["random"] if beaten else thinking


def _worst(bouts: Bouts, part: Callable[[Lead], float]) -> dict[str, float]:
    return {
        bot: min((part(bouts.lead(bot, rival)) for rival in bouts.bots if rival != bot), default=0)
        for bot in _candidates(bouts)
    }


def _most_hopeful(bouts: Bouts) -> str:
    hopes = _worst(bouts, lambda lead: lead.high)
    return max(hopes, key=hopes.__getitem__)


def _favourite(bouts: Bouts) -> str:
    worst = _worst(bouts, lambda lead: lead.value)
    return next(bot for bot in worst if worst[bot] >= max(worst.values()) - AS_GOOD)


def _open_bouts(bouts: Bouts, bot: str) -> list[Pair]:
    return [(bot, rival) for rival in bouts.bots if rival != bot and bouts.lead(bot, rival).is_open]


def race(bouts: Bouts) -> str:
    """Play on until neither the bot that may be best nor the one that seems so has an open bout."""
    while any(
        bouts.extend(_open_bouts(bouts, choose(bouts))) for choose in (_most_hopeful, _favourite)
    ):
        pass
    return _favourite(bouts)
