"""Sentences on scores: their spread, the winning score, and how close games are."""

from itertools import accumulate

from sim.report.prose.numbers import NEVER_VARIED, number, true_range, value, with_interval
from sim.report.prose.text import Statement, counted, listed, named
from sim.report.prose.together import bots_of, whose_result
from sim.stats.estimate import Estimate
from sim.stats.scores import Histogram
from sim.stats.summary import Summary, VariantSummary
from sim.studies.diagnosis import ENOUGH
from sim.studies.kinds import has_teams, kind_of, one_side

LOWEST_WINS = "The lowest score is the best."
BY_SEATS = "A team’s score counts once for each of its seats, so a larger team counts for more."
_NOT_AHEAD = "the runner-up’s score is as good"
MARGINS = (
    "The margin is how far the winner’s score is from the best of the others. It is 0 if they are "
    "level, whether the game is then shared, drawn or decided by a tie-break."
)


def written(score: float) -> str:
    """One score: exactly if it has up to three decimals, and else in about three digits."""
    rounded = round(score, 3)
    if abs(rounded - score) > 1e-9:
        rounded = round(score) if abs(score) >= 100 else float(f"{score:.3g}")
    return number(rounded, places=len(f"{rounded:.8f}".rstrip("0").partition(".")[2]))


def _reached(values: Histogram, share: float) -> float:
    """A quantile that is one of the values, as nobody scores between two of them."""
    wanted = share * values.total
    below = zip(values.counts, accumulate(values.counts.values()), strict=True)
    return next(value for value, count in below if count >= wanted)


def lowest_wins(summary: Summary) -> str:
    """A sentence on where the lowest score is the best, or nothing."""
    scored = [each for each in summary.variants if each.outcomes.scored]
    names = [named(each.name) for each in scored if each.outcomes.scores.lowest_wins]
    if 0 < len(names) < len(scored):
        return f"With {listed(names, 3)}, the lowest score is the best."
    return LOWEST_WINS * bool(names)


def _mean(summary: Summary, each: VariantSummary, key: str) -> Estimate | None:
    """None also if a user's measure has taken the metric's name."""
    name = f"score.{key}"
    ours = name in summary.metrics and summary.metrics[name].group == "scores"
    return each.metrics.get(name) if ours and each.applies(name) else None


def unequal_teams(each: VariantSummary) -> bool:
    return has_teams(each) and not each.outcomes.equal_teams


def _scorer(each: VariantSummary) -> str:
    if unequal_teams(each):
        return "a player’s team"
    return "a team" if has_teams(each) else "a player"


def spread(summary: Summary, each: VariantSummary) -> Statement | None:
    scores = each.outcomes.scores
    if not scores.games:
        return None
    mean, values = _mean(summary, each, "mean"), list(scores.every.counts)
    lowest = f" {LOWEST_WINS}" * scores.lowest_wins
    if len(values) == 1:
        same = f"It {NEVER_VARIED} in {counted(scores.games, 'game')}."
        return Statement(f"Every score was {written(values[0])}.", same * (scores.games > 1))
    who = "the score is" if one_side(each) else f"{_scorer(each)} scores"
    parts = [f"{who} {value(mean)} on average"] if mean else []
    parts += ["the scores of a game add up to 0"] * scores.zero_sum
    low, high = (written(_reached(scores.every, q)) for q in (0.1, 0.9))
    enough = scores.games >= ENOUGH
    if enough and low != high:
        parts.append(f"eight scores in ten are from {low} to {high}")
    about = "about " * bool(scores.every.width)
    ends = f"the scores ran from {about}{written(values[0])} to {written(values[-1])}"
    claim = ", and ".join(parts) or ends
    evidence = [true_range(mean, "number", "The true average") if mean else ""]
    evidence += [f"In {counted(scores.games, 'game')}, {ends}."] * bool(parts)
    evidence.append(BY_SEATS * unequal_teams(each))
    if kind_of(summary, each) == "score":
        claim = f"played by {bots_of([each])}, {claim}"
        evidence.append(whose_result(each))
    claim = f"{claim[0].upper()}{claim[1:]}.{lowest}"
    return Statement(claim, " ".join(filter(None, evidence)))


def winning(summary: Summary, each: VariantSummary) -> Statement | None:
    """The winning score, and with it how close games are."""
    scores = each.outcomes.scores
    best, margin = _mean(summary, each, "winner"), _mean(summary, each, "margin")
    if best is None or len(scores.every.counts) == 1:
        return None
    true = true_range(best, "number", "The true average")
    if one_side(each):
        return Statement(f"A game that is won has a score of {value(best)} on average.", true)
    claim = f"The {'winning team' if has_teams(each) else 'winner'} scores {value(best)} on average"
    if margin is None:
        return Statement(f"{claim}.", true)
    if scores.margins.total < ENOUGH:
        return Statement(f"{claim}, with a margin of {with_interval(margin)}.", true)
    half = _half(scores.margins)
    level = 0 if _NOT_AHEAD in half and not scores.upsets else scores.level
    return Statement(
        f"{claim}, and {half}.",
        f"The mean margin over the runner-up is {with_interval(margin)}."
        f"{_close_and_wide(scores.margins, level)}",
    )


def in_brief(summary: Summary, each: VariantSummary) -> Statement | None:
    """The spread and the winning score in one statement."""
    parts = [part for part in (spread(summary, each), winning(summary, each)) if part]
    claim = " ".join(part.claim for part in parts)
    on_margins = len(parts) > 1 and each.outcomes.scores.margins.total >= ENOUGH
    return Statement(claim, parts[-1].evidence * on_margins) if parts else None


def _share(games: int, margins: Histogram) -> str:
    return number(games / margins.total, "share", 0)


def _half(margins: Histogram) -> str:
    """Whole scores seldom split at a half, so the share that comes nearest to it is given."""
    if len(margins.counts) == 1:
        return f"the margin is always {written(min(margins.counts))}"
    within = dict(zip(margins.counts, accumulate(margins.counts.values()), strict=True))
    possible = [margin for margin in within if margin + margins.width >= 0]
    if not possible:
        return f"in all of the games {_NOT_AHEAD}"
    middle = min(possible, key=lambda margin: abs(2 * within[margin] - margins.total))
    share = _share(within[middle], margins)
    share = {"49%": "half", "50%": "half", "51%": "half", "100%": "all"}.get(share, share)
    if middle + margins.width == 0:
        return f"in {share} of the games {_NOT_AHEAD}"
    less = " or less" * (middle > min(within) or margins.width > 0)
    return f"{share} of the games are decided by {written(middle + margins.width)}{less}"


def _close_and_wide(margins: Histogram, level: int) -> str:
    words = ""
    if (wide := _reached(margins, 0.9)) > max(_reached(margins, 0.5), 0):
        beyond = sum(n for margin, n in margins.counts.items() if margin >= wide)
        words = f" It is {written(wide)} or more in {_share(beyond, margins)} of games."
    return words + f" The best scores are level in {_share(level, margins)}." * bool(level)
