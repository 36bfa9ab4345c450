"""What looks broken in a measured sweep, and what its games are too few to tell."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from sim.stats.changes import Side
from sim.stats.summary import SeatEdge, Summary, VariantSummary
from sim.studies.trust_in_leads import standing_fault
from sim.sweep.results import UNFINISHED

ENOUGH = 30  # games, below which nothing is said about the game in general
LONG_DEAD_TIME = 0.25  # of a game, at the low end of the interval
MANY_DRAWS = 0.25  # of all games, likewise
WIDE_MARGIN = 0.05  # on a seat's share of wins; 400 games bring any share within it
EXPECTED = 10  # games that would have ended so, going by other variants, for an absence to be news
CLEAR = 1.5  # margins from the mark, about three standard errors: these are not adjusted by Holm

Snowball = Literal["unclear", "grows", "shrinks"]


def real_edges(edges: Iterable[SeatEdge]) -> list[SeatEdge]:
    """The largest first, and an advantage before the disadvantage that mirrors it."""
    real = [each for each in edges if each.significant]
    return sorted(real, key=lambda each: (-round(abs(each.edge.value), 9), -each.edge.value))


def only_starter(each: VariantSummary) -> int | None:
    """The seat that moved first in every game, if there is one."""
    return next(iter(each.starters)) if len(each.starters) == 1 else None


def starter_varies(each: VariantSummary) -> bool:
    return len(each.starters) > 1


def other_starters(side: Side) -> bool:
    """Whether any seat but seat 1 ever moved first."""
    return any(seat != 1 for each in side for seat in each.starters)


def _above(summary: Summary, metric: str, mark: float) -> Side:
    """The variants whose whole interval is above the mark, highest first."""
    found = [v for v in summary.variants if (at := v.metrics.get(metric)) and (at.low or 0) > mark]
    return sorted(found, key=lambda each: -each.value(metric))


def often_drawn(summary: Summary) -> Side:
    found = _above(summary, "draws", MANY_DRAWS)
    return [each for each in found if each.variant.seats > 1 and each.games >= ENOUGH]


def decided_early(summary: Summary) -> Side:
    found = _above(summary, "dead_time", LONG_DEAD_TIME)
    return [each for each in found if not standing_fault(each)]


def finished_games(variants: Side) -> int:
    return sum(each.games - each.outcomes.unfinished for each in variants)


def _without(summary: Summary, ending: str) -> Side:
    """The variants in which an ending never happened, unless that may well be luck."""
    absent = [each for each in summary.variants if not each.outcomes.ended(ending)]
    if seen := [each for each in summary.variants if each.outcomes.ended(ending)]:
        rate = sum(each.outcomes.ended(ending) for each in seen) / finished_games(seen)
        return [each for each in absent if rate * finished_games([each]) >= EXPECTED]
    return absent if finished_games(absent) >= ENOUGH else []


def missing_endings(summary: Summary) -> list[tuple[Side, list[str]]]:
    """Variants, and the endings that never happened in just those. The most variants first."""
    missing: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for ending in summary.manifest.game.endings:
        if ending != UNFINISHED and (absent := _without(summary, ending)):
            missing[tuple(each.name for each in absent)].append(ending)
    return [
        ([each for each in summary.variants if each.name in names], missing[names])
        for names in sorted(missing, key=len, reverse=True)
    ]


def seat_margin(each: VariantSummary) -> float:
    """How far off a seat's share of the wins can be."""
    shares = (each.metrics.get(f"seat_wins.{seat + 1}") for seat in range(each.variant.seats))
    return max((share and share.margin) or 1.0 for share in shares)


def too_few_games(summary: Summary) -> Side:
    return [each for each in summary.variants if seat_margin(each) > WIDE_MARGIN]


def snowball_verdict(each: VariantSummary) -> Snowball | None:
    """What becomes of a lead in one variant; None if its games or its standing cannot tell."""
    slope = each.metrics.get("snowball")
    if slope is None or slope.margin is None or each.used["snowball"] < ENOUGH:
        return None
    if standing_fault(each):
        return None
    if abs(slope.value) <= CLEAR * slope.margin + 1e-12:
        return "unclear"
    return "grows" if slope.value > 0 else "shrinks"


def mean_snowball_verdict(side: Side) -> Snowball:
    """For one side of a real difference: whether its mean interval is all above or below 0."""
    bounds = [at.bounds for each in side if (at := each.metrics.get("snowball")) and at.bounds]
    if sum(low for low, _ in bounds) > 0:
        return "grows"
    return "shrinks" if sum(high for _, high in bounds) < 0 else "unclear"
