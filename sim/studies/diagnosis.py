"""What looks broken in a measured sweep, and what its games are too few to tell."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, TypeVar

from sim.stats.changes import Side
from sim.stats.summary import Edge, SeatEdge, Summary, VariantSummary
from sim.studies.kinds import kind_of, of_kind
from sim.studies.trust_in_leads import standing_fault
from sim.sweep.results import UNFINISHED

ENOUGH = 30  # games, below which nothing is said about the game in general
LONG_DEAD_TIME = 0.25  # of a game, at the low end of the interval
MANY_DRAWS = 0.25  # of all games, likewise
WIDE_MARGIN = 0.05  # on a seat's share of wins; 400 games bring any share within it
EXPECTED = 10  # games that would have ended so, going by other variants, for an absence to be news
MISSED = 0.01  # the chance that all of a variant's trainings lack an ending, likewise
NO_WINNER_ENDING = "no_winner"  # every game of OpenSpiel's has it, also one that cannot be lost
CLEAR = 1.5  # margins from the mark, about three standard errors: these are not adjusted by Holm

Snowball = Literal["unclear", "grows", "shrinks"]
AnyEdge = TypeVar("AnyEdge", SeatEdge, Edge)


def real_edges(edges: Iterable[AnyEdge]) -> list[AnyEdge]:
    """The largest first, and an advantage before the disadvantage that mirrors it."""
    real = [each for each in edges if each.significant]
    return sorted(real, key=lambda each: (-round(abs(each.edge.value), 9), -each.edge.value))


def first_team_verdict(
    summary: Summary, each: VariantSummary
) -> Literal["unclear", "helps", "hurts"] | None:
    """What moving first does, where it goes with the teams. None if one team always starts."""
    test = next((test for test in summary.first_team_edges if test.variant == each.name), None)
    if test is None or test.edge.margin is None or each.used["first_player_edge"] < ENOUGH:
        return None
    if not test.significant:
        return "unclear"
    return "helps" if test.edge.value > 0 else "hurts"


def starting_team_varies(each: VariantSummary) -> bool:
    return len(each.starting_teams) > 1


def has_first_player(each: VariantSummary) -> bool:
    """Not in a game for one, or where several make the first move at once."""
    return bool(each.starters) or (each.variant.seats > 1 and not each.games)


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


def never_won(summary: Summary) -> Side:
    """The co-operative variants that were lost in game after game."""
    found = of_kind(summary, "together")
    return [each for each in found if each.outcomes.losses >= ENOUGH and not each.outcomes.won]


def never_lost(summary: Summary) -> Side:
    return [v for v in of_kind(summary, "together") if v.outcomes.won == v.games >= ENOUGH]


def decided_early(summary: Summary) -> Side:
    found = _above(summary, "dead_time", LONG_DEAD_TIME)
    return [
        each for each in found if not standing_fault(each) and kind_of(summary, each) != "score"
    ]


def _distinct(variants: Side) -> Side:
    """Equal variants, as of two sheets with the same cells, have the very same games."""
    return list({each.variant.key: each for each in variants}.values())


def finished_games(variants: Side) -> int:
    return sum(each.games - each.outcomes.unfinished for each in _distinct(variants))


def _trainings_without(side: Side, ending: str) -> float:
    """The share of these variants' trainings in whose games an ending never happened."""
    same = [rest.ended(ending) == v.outcomes.ended(ending) for v in side for rest in v.rests]
    return sum(same) / max(len(same), 1)


def _without(summary: Summary, ending: str) -> Side:
    """The variants in which an ending never happened, unless that may well be luck."""
    told = {each.name for each in (*never_won(summary), *never_lost(summary))}
    if ending == NO_WINNER_ENDING:
        told |= {each.name for each in of_kind(summary, "score")}
    absent = [v for v in summary.variants if not v.outcomes.ended(ending) and v.name not in told]
    if seen := _distinct([each for each in summary.variants if each.outcomes.ended(ending)]):
        rate = sum(each.outcomes.ended(ending) for each in seen) / finished_games(seen)
        absent = [each for each in absent if rate * finished_games([each]) >= EXPECTED]
        lacking = _trainings_without(seen, ending)
        return [v for v in absent if not v.rests or lacking**v.variant.trainings < MISSED]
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


def _side_wins(each: VariantSummary) -> list[str]:
    names = [f"team_wins.{team}" for team in each.outcomes.teams]
    return names or [f"seat_wins.{seat + 1}" for seat in range(each.variant.seats)]


def _margin(each: VariantSummary, metric: str) -> float:
    share = each.metrics.get(metric)
    return (share and share.margin) or 1.0


def seat_margin(each: VariantSummary) -> float:
    """How far off a seat's share of the wins can be, or with teams a team's."""
    return max(_margin(each, name) for name in _side_wins(each))


def _needs_trainings(each: VariantSummary) -> bool:
    differing = (name for name in _side_wins(each) if name in each.trainings_differ)
    return any(_margin(each, name) > WIDE_MARGIN for name in differing)


def too_few_trainings(summary: Summary) -> Side:
    """The variants whose shares of wins are vague because their trainings differ."""
    return [v for v in summary.variants if kind_of(summary, v) != "score" and _needs_trainings(v)]


def too_few_games(summary: Summary) -> Side:
    """A game that is only about its score has no share of wins to go by."""
    return [
        each
        for each in summary.variants
        if (
            each.games < ENOUGH
            if kind_of(summary, each) == "score"
            else seat_margin(each) > WIDE_MARGIN and not _needs_trainings(each)
        )
    ]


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
