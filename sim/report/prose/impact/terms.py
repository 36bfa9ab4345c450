"""The words and amounts that the findings, tables and figures share."""

from sim.report.prose import numbers
from sim.report.prose.text import counted
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.impact.results import Effect, Impact, MoveImpact, VariantImpact

NEARLY_ALL = 0.9  # of the seats
VERDICTS = {
    "must_take": "must take",
    "trap": "trap",
    "unused": "unused",
    "fair": "fair",
    "unclear": "unclear",
}


def unit(variant: VariantImpact) -> Unit:
    return "points" if variant.measure == "wins" else "number"


def verdict(move: MoveImpact) -> str:
    """Of a fair move, it says if its strength could not be tested."""
    untested = "timing only" if move.only_delayed else "" if move.forced.games else "no choice"
    return untested if move.verdict == "fair" and untested else VERDICTS[move.verdict]


def measured(variant: VariantImpact) -> str:
    return "share of wins, in points" if variant.measure == "wins" else "score, where + is better"


def signed(estimate: Estimate, variant: VariantImpact) -> tuple[str, str]:
    """As in "−12" and "−17 to −8"."""
    kind = unit(variant)
    places = numbers.decimals(estimate, kind)
    value, *ends = (
        numbers.number(each, kind, places, signed=True)
        for each in (estimate.value, *(estimate.bounds or ()))
    )
    return value, " to ".join(ends)


def _size(size: float, variant: VariantImpact, places: int = 0) -> str:
    return numbers.amount(size, unit(variant), places) + " of score" * (variant.measure == "score")


def much(variant: VariantImpact) -> str:
    is_whole = round(1000 * variant.much) % 10 == 0
    return _size(variant.much, variant, 2 if variant.measure == "score" else int(not is_whole))


def amount(change: Estimate, variant: VariantImpact) -> str:
    """Of a clear loss or gain, as in "12 points (8 to 17)"."""
    kind = unit(variant)
    places, sign = numbers.decimals(change, kind), -1 if change.value < 0 else 1
    ends = sorted(sign * end * numbers.scale(kind) for end in change.bounds or ())
    bounds = " to ".join(numbers.number(end, "number", places) for end in ends)
    return _size(change.value, variant, places) + f" ({bounds})" * bool(bounds)


def if_rare(effect: Effect, variant: VariantImpact) -> str:
    if effect.reach > NEARLY_ALL:
        return ""
    places = 2 * (variant.measure == "score")
    each = _size(effect.change.value / effect.reach, variant, places)
    share = numbers.number(effect.reach, "share", 0)
    return f" Only {share} of the seats get the choice, so for each of those it is about {each}."


def costs_something(slip: Effect) -> bool:
    return slip.change.high is not None and slip.change.high < 0


def played(impact: Impact) -> str:
    moves = {move.name for variant in impact.variants for move in variant.moves}
    games = sum(variant.games for variant in impact.variants)
    return f"{counted(len(moves), 'move')} tested in {counted(games, 'game')}"


def key(variant: VariantImpact) -> str:
    usual = numbers.number(variant.par, "share", 0)
    return (
        f"Banned and forced are the change in one seat's {measured(variant)}"
        + f", from the usual {usual}" * (variant.measure == "wins")
        + f". Over {much(variant)} for each seat that gets the choice counts as much."
    )
