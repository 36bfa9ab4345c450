"""What a check's verdict must not be read without."""

from collections import Counter
from dataclasses import replace
from functools import partial
from math import inf

import polars as pl

from sim.stats.contrast import difference, luck_of_sum
from sim.stats.estimate import Estimate
from sim.stats.samples import Quantile, Share, quantile, share_of_parts
from sim.stats.settled import DEAL_MATTERS
from sim.stats.sql_measures import measure_expression
from sim.stats.stages import STAGED, in_a_fair_race, may_explain
from sim.stats.stored_games import StoredGames
from sim.stats.tally import split_alike
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.claims.results import CheckResult, Note
from sim.studies.claims.subjects import DISTINCT, FIRST_BOT, Subject
from sim.studies.sense import doubts
from sim.sweep.manifest import Measure
from sim.sweep.results import IS_FINISHED, UNFINISHED

NEARLY_ALL = 0.95
MANY_UNFINISHED = 0.01  # being the longest, so few games can still hold many of all the steps
_OF_ALL_GAMES = (  # shares to which an unfinished game adds nothing
    *("seat_wins", "order_wins", "team_wins", "tag_wins", FIRST_BOT),
    *("draws", "losses", "shared_wins", "ending"),
)
_SPLIT = ("seat_wins", "order_wins", "tag_wins", "tag_edge", FIRST_BOT)  # among partners


def _slack(subject: Subject, games: VariantMetrics) -> tuple[float, float]:
    """How far down and up the metric could move, had the unfinished games been played out."""
    cut = games.outcomes.unfinished
    if not cut or subject.source in (UNFINISHED, f"ending.{UNFINISHED}"):
        return 0, 0
    sample = games.sample(subject.source)
    rows = games.rows.filter(~IS_FINISHED)
    if isinstance(subject.source, Measure):
        values = rows.with_columns(_=measure_expression(subject.source, games.manifest.game))
        cut = values.select(pl.col("_").count()).collect().item()
    elif isinstance(sample, Quantile):
        # A game that is already among the longest cannot move a quantile by going on.
        long = quantile(*games.lengths, max(sample.q, 0.75))
        top = long and long.estimate().high
        cut = rows.filter(pl.col("turns") <= (top or inf)).select(pl.len()).collect().item()
    if not cut or sample is None:
        return 0, 0
    if isinstance(sample, Share) or subject.group == "tags":
        return 0 if subject.family in _OF_ALL_GAMES else cut / sample.games, cut / sample.games
    if subject.group in ("snowballing", "settled", "scores") or subject.unit == "points":
        return (inf, inf) if cut >= MANY_UNFINISHED * games.games else (0, 0)
    return 0 if subject.unit in ("turns", "minutes") else inf, inf


def _unfinished(result: CheckResult, subject: Subject, sides: list[VariantMetrics]) -> list[Note]:
    estimate = result.estimate
    if estimate is None or estimate.bounds is None or result.verdict == "inconclusive":
        return []
    slacks = [_slack(subject, side) for side in sides]
    down, up = slacks[0]
    if len(sides) > 2:
        down = up = (sum(max(slack) ** 2 for slack in slacks) / (len(sides) - 1)) ** 0.5
    elif len(sides) == 2:
        a, b = (abs(side.value) if side else 0 for side in result.sides)
        weight, per = (max(a / b, 1e-9), b) if result.scale == "change" else (1, 1)
        down, up = (down + weight * slacks[1][1]) / per, (up + weight * slacks[1][0]) / per
    wider = Estimate(estimate.value, estimate.bounds[0] - down, estimate.bounds[1] + up)
    if replace(result, estimate=wider).verdict == result.verdict:
        return []
    cut, games = sum(s.outcomes.unfinished for s in sides), sum(s.games for s in sides)
    return [Note("unfinished_games", unfinished=cut, games=games)]


def _baseline(result: CheckResult, name: str) -> list[Note]:
    """A percentage of something that is not surely above zero needs a word."""
    base = result.sides[1] if result.scale in ("change", "margin") and result.sides else None
    if base is None or base.bounds is None or base.bounds[0] > 0:
        return []
    return [Note("baseline_below_zero" if base.bounds[1] < 0 else "baseline_may_be_zero", [name])]


def _share_of_won(bot: str, games: StoredGames) -> Share | None:
    return share_of_parts(games.outcomes.bot_parts(bot), games.outcomes.won)


def _first_bot(subject: Subject, sides: list[VariantMetrics]) -> list[Note]:
    """Comparing a better bot's wins says little unless it is better, and can still gain."""
    if subject.family != FIRST_BOT or len(sides) != 2:
        return []
    bot = str(subject.source).partition(".")[2]
    won = sum(side.outcomes.won for side in sides)
    parts = sum((side.outcomes.bot_parts(bot) for side in sides), Counter[float]())
    if (sample := share_of_parts(parts, won)) is None:
        return []
    own = (side.jackknife.sample(partial(_share_of_won, bot)) for side in sides)
    luck = luck_of_sum(*((each.games / won, each) for each in own if each))
    wins = replace(sample, luck=luck).estimate()
    fair = sides[0].variant.bots.count(bot) / sides[0].variant.seats
    if (wins.low or 0) <= fair:
        return [Note("bot_not_stronger", [bot])]
    return [Note("bot_wins_nearly_all", [bot])] * (wins.value > NEARLY_ALL)


def _minutes(result: CheckResult, subject: Subject, sides: list[VariantMetrics]) -> list[Note]:
    """Fewer turns are no shorter a game if each of them takes so much longer."""
    if result.kind != "main" or subject.unit != "turns" or len(sides) != 2:
        return []
    first, second = (side.minutes.mean for side in sides)
    a, b = result.sides
    if not (first and second and a and b) or (bounds := difference(first, second).bounds) is None:
        return []
    opposed = all(end * (a.value - b.value) < 0 for end in bounds)
    return [Note("minutes_disagree", values=[first.estimate(), second.estimate()])] * opposed


def _why_unmeasured(subject: Subject, games: VariantMetrics) -> list[str]:
    if why := subject.why_null(games):
        return [why]
    if subject.needs_twins:
        return games.settled.notes
    if subject.family in ("first_player_edge", "order_wins"):
        return games.turn_order.notes
    return games.snowballing.notes if subject.family == "snowball" else []


def of_the_deal(subject: Subject, shown: list[VariantMetrics]) -> list[Note]:
    """No twins are played for a claim about `snowball`, but those of its table may be read."""
    if subject.family != "snowball":
        return []
    twinned = (games.jackknife for games in shown if games.variant.twinned)
    deals = [each.sample(lambda games: games.settled.by_phase.get(0)) for each in twinned]
    matters = any(deal and (deal.estimate().low or 0) > DEAL_MATTERS for deal in deals)
    return [Note("deal_may_snowball")] * matters


def _doubts(subject: Subject, sides: list[VariantMetrics]) -> list[Note]:
    if isinstance(subject.source, Measure):
        return []
    found = (doubt for side in sides for doubt in doubts(subject.source, side))
    parts = subject.family in _SPLIT and len(sides) == 2
    unlike = parts and not split_alike([side.outcomes for side in sides])
    return [Note("split_otherwise")] * unlike + [Note(doubt) for doubt in dict.fromkeys(found)]


def _stage(result: CheckResult, subject: Subject, sides: list[VariantMetrics]) -> list[Note]:
    if isinstance(subject.source, Measure) or subject.family not in STAGED or len(sides) != 2:
        return []
    a, b = result.sides
    if not (a and b) or subject.every:
        return []
    first, second = (
        in_a_fair_race(
            subject.source,
            side.outcomes.lengths,
            {} if subject.needs_twins else side.snowballing.steps,  # which reads all the standings
        )
        for side in sides
    )
    told = result.verdict != "inconclusive" and may_explain(first - second, a.value - b.value)
    return [Note("stage_differs")] * told


def _of_a_count(result: CheckResult, subject: Subject, games: VariantMetrics) -> list[Note]:
    assert isinstance(subject.source, Measure)
    several = any(each.teams or len(each.winners) > 1 for each in games.outcomes.results)
    notes = [Note("winners_are_sides")] * (several and subject.source.expression == "winner")
    return notes + [Note("count_is_lower_bound")] * (result.verdict == "inconclusive")


def cautions(result: CheckResult, sides: list[VariantMetrics], baseline: str) -> list[Note]:
    subject = result.subject
    assert subject is not None
    if result.estimate is None:
        causes = dict.fromkeys(note for side in sides for note in _why_unmeasured(subject, side))
        return [Note("unmeasured", cause=cause) for cause in causes] or [Note("too_few_values")]
    if subject.family == DISTINCT:
        return _of_a_count(result, subject, sides[0])
    notes = _unfinished(result, subject, sides) + _baseline(result, baseline)
    notes += _doubts(subject, sides) + _stage(result, subject, sides)
    if isinstance(subject.source, Measure) and any(
        side.measure(subject.source).moments.undefined for side in sides
    ):
        notes.append(Note("undefined_values"))
    return notes + _first_bot(subject, sides) + _minutes(result, subject, sides)
