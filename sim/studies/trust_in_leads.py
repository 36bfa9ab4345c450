"""Which of a run's numbers on leads may be told.

They all rest on the standing, so they say nothing where it does not predict the winner. And the
wins of the leader and of the last seat go up by mere arithmetic when fewer seats are in.
"""

from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Literal

from sim.stats.changes import Side, at_level
from sim.stats.summary import Comparison, Effect, Interaction, MetricInfo, Summary, VariantSummary
from sim.sweep.manifest import BOTS_AXIS

Fault = Literal["upside down", "weak", "unproven"]

BY_SEATS_IN = ("leader_wins", "comebacks")
OTHER_ODDS = 0.02  # a change in the chance of a seat picked at random that is too large to ignore


def standing_fault(each: VariantSummary) -> Fault | None:
    """What is wrong with the standing in this variant. None also if there is no standing."""
    prediction = each.snowballing.prediction
    if prediction is None:
        has_leads = each.variant.seats > 1 and each.metrics.get("volatility")
        return "unproven" if has_leads else None
    if prediction.upside_down:
        return "upside down"
    if prediction.weak:
        return "weak"
    return None if (prediction.skill.low or 0) > 0 else "unproven"


def misled(info: MetricInfo, side: Side) -> bool:
    """Whether a metric rests on a standing that is at fault in any of these variants."""
    return info.group == "snowballing" and any(map(standing_fault, side))


def seats_in(side: Side) -> float:
    """How many seats are still in at halfway, on average."""
    return fmean(each.snowballing.last_seats_in or each.variant.seats for each in side)


def odds_gained(new: Side, old: Side) -> float:
    """How much more often a seat that is picked at random at halfway wins on the new side."""
    after, before = (fmean(1 / seats_in([each]) for each in side) for side in (new, old))
    return after - before


def trusted(summary: Summary) -> Summary:
    """The summary without the differences in leads that would mislead."""
    judge = _Judge(summary)
    return replace(
        summary,
        comparisons=[each for each in summary.comparisons if judge.comparison(each)],
        effects=[each for each in summary.effects if judge.effect(each)],
        interactions=[each for each in summary.interactions if judge.interaction(each)],
        flips=[f for f in summary.flips if judge.comparison(f.up) and judge.comparison(f.down)],
    )


class _Judge:
    """Each public method says whether a difference may be told."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self._named = {each.name: each for each in summary.variants}
        self._on_leads = set(summary.in_group("snowballing"))
        self._at = cache(lambda *levels: at_level(summary, dict(levels)))

    def comparison(self, each: Comparison) -> bool:
        return each.metric not in self._on_leads or self._fair(
            each, [self._named[each.variant]], [self._named[each.baseline]]
        )

    def effect(self, each: Effect) -> bool:
        if each.metric not in self._on_leads:
            return True
        new, old = (
            self._at((each.rule, level), (BOTS_AXIS, each.bots))
            for level in (each.level, each.baseline)
        )
        return self._fair(each, new, old)

    def interaction(self, each: Interaction) -> bool:
        if each.metric not in self._on_leads:
            return True
        info, axes = self._summary.metrics[each.metric], self._summary.manifest.axes
        corners = [
            self._at((each.rule, level), (each.other, other), (BOTS_AXIS, each.bots))
            for level in (axes[each.rule][0], each.level)
            for other in (axes[each.other][0], each.other_level)
        ]
        if any(misled(info, corner) for corner in corners):
            return False
        return info.family not in BY_SEATS_IN or all(
            abs(odds_gained(corner, corners[0])) < OTHER_ODDS for corner in corners
        )

    def _fair(self, each: Comparison | Effect, new: Side, old: Side) -> bool:
        info, moved = self._summary.metrics[each.metric], each.difference.value
        if misled(info, [*new, *old]):
            return False
        if info.family not in BY_SEATS_IN or not each.significant:
            return True
        # A difference that goes against the odds is all the more real.
        odds = odds_gained(new, old)
        return odds * moved <= 0 or abs(odds) < min(OTHER_ODDS, abs(moved) / 4)
