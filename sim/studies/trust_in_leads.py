"""Which of a run's numbers on leads may be told.

They all rest on the standing, so they say nothing where it does not predict the winner. And some
move by mere arithmetic: when fewer seats are in, or when a short game's "halfway" comes early.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Literal

from sim.stats.changes import Side, at_level
from sim.stats.same_result import Question, question_of
from sim.stats.settled import race_to_target
from sim.stats.stages import STAGED, in_a_fair_race, may_explain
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


def sides(each: VariantSummary) -> int:
    """How many teams, or without teams how many seats, most of its games have."""
    counts: Counter[int] = Counter()
    for result, games in each.outcomes.results.items():
        if result.teams or result.winners:  # a deal that is passed out may have no teams yet
            counts[len(set(result.teams)) or each.variant.seats] += games
    return max(sorted(counts), key=counts.__getitem__, default=each.variant.seats)


def question(each: VariantSummary) -> Question:
    """What `settled` is about."""
    return question_of(each.outcomes.results, each.variant.seats, each.outcomes.scored)


def seats_in(side: Side) -> float:
    """How many seats, or teams, are still in at halfway, on average."""
    return fmean(each.snowballing.last_seats_in or sides(each) for each in side)


def _gained(value: Callable[[VariantSummary], float], new: Side, old: Side) -> float:
    return fmean(map(value, new)) - fmean(map(value, old))


def odds_gained(new: Side, old: Side) -> float:
    """How much more often a seat that is picked at random at halfway wins on the new side."""
    return _gained(lambda each: 1 / seats_in([each]), new, old)


def win_rate(each: VariantSummary) -> float:
    """Of the steady race that a variant with one side is compared with."""
    won = each.outcomes.won / max(each.games, 1)
    return won if 0 < won < 1 and question(each) == "together" else 0.5


def _settled_by_odds(info: MetricInfo, new: Side, old: Side) -> float:
    """A co-operative game settles later merely by being won, or lost, more rarely."""
    stage = int(info.name.partition(".")[2])
    return _gained(lambda each: race_to_target(stage, win_rate(each)), new, old)


def _between_fair_races(info: MetricInfo, new: Side, old: Side) -> float:
    """The difference that fair races would show, with the lengths and the sides of these games."""
    return _gained(
        lambda v: in_a_fair_race(info.name, v.lengths, v.snowballing.steps, sides(v)), new, old
    )


def _unlike(info: MetricInfo, variants: Side) -> bool:
    """Whether these variants cannot be compared by a metric of leads, or by `settled`."""
    if info.group == "settled":
        return len({question(each) == "score" for each in variants}) > 1
    # A team's lead and a seat's are of different sizes.
    mixed = info.family == "volatility" and len({v.snowballing.teams for v in variants}) > 1
    return mixed or misled(info, variants)


def trusted(summary: Summary) -> Summary:
    """The summary without the differences in leads, or in `settled`, that would mislead."""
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
        self._doubted = {*summary.in_group("snowballing"), *summary.in_group("settled")}
        self._at = cache(lambda *levels: at_level(summary, dict(levels)))

    def comparison(self, each: Comparison) -> bool:
        return each.metric not in self._doubted or self._fair(
            each, [self._named[each.variant]], [self._named[each.baseline]]
        )

    def effect(self, each: Effect) -> bool:
        if each.metric not in self._doubted:
            return True
        new, old = (
            self._at((each.rule, level), (BOTS_AXIS, each.bots))
            for level in (each.level, each.baseline)
        )
        return self._fair(each, new, old)

    def interaction(self, each: Interaction) -> bool:
        if each.metric not in self._doubted:
            return True
        info, axes = self._summary.metrics[each.metric], self._summary.manifest.axes
        corners = [
            self._at((each.rule, level), (each.other, other), (BOTS_AXIS, each.bots))
            for level in (axes[each.rule][0], each.level)
            for other in (axes[each.other][0], each.other_level)
        ]
        if _unlike(info, [each for corner in corners for each in corner]):
            return False
        if info.family in STAGED:
            neither, other, one, both = corners
            expected = _between_fair_races(info, both, other)
            expected -= _between_fair_races(info, one, neither)
            if may_explain(expected, each.difference.value):
                return False
        return info.family not in BY_SEATS_IN or all(
            abs(odds_gained(corner, corners[0])) < OTHER_ODDS for corner in corners
        )

    def _fair(self, each: Comparison | Effect, new: Side, old: Side) -> bool:
        info, moved = self._summary.metrics[each.metric], each.difference.value
        if _unlike(info, [*new, *old]):
            return False
        if info.family not in STAGED or not each.significant:
            return True
        if may_explain(_between_fair_races(info, new, old), moved):
            return False
        # A difference that goes against the odds is all the more real.
        odds = (
            _settled_by_odds(info, new, old) if info.family == "settled" else odds_gained(new, old)
        )
        return not (may_explain(odds, moved) or (odds * moved > 0 and abs(odds) >= OTHER_ODDS))
