"""What a claim measures, and the threshold that it has to meet, in words."""

from math import inf

from sim.report.prose import numbers
from sim.report.prose.text import named
from sim.stats.summary import Unit
from sim.studies.claims.results import ClaimResult, Scale, Target, Threshold
from sim.studies.claims.subjects import DISTINCT, Subject

_NOUNS = {"turns": " turns", "minutes": " minutes", "points": " points", "slope": " a step"}
IN_HEADINGS = {"points": " (points)", "slope": " (a step)"}
_EACH = {
    "seat_wins": "Each seat's wins",
    "order_wins": "The wins of each place in the turn order",
    "team_wins": "Each team's wins",
    "bot_wins": "Each bot's wins",
    "ending": "The share of each ending",
    "tag_wins": "The wins of each {0}",
    "tag_edge": "The edge of each {0}",
}


def unit_on(scale: Scale, unit: Unit) -> Unit:
    """The unit in which an estimate on this scale is written. A slope is a signed percentage."""
    if scale == "change":
        return "slope"
    return "points" if scale != "value" and unit == "share" else unit


def written(value: float, unit: Unit, places: int, signed: bool) -> str:
    text = numbers.number(value, unit, places, signed)
    return text if signed else text.lstrip("+")


def exact(value: float, unit: Unit, signed: bool = False) -> str:
    """A threshold, with all of its digits."""
    shown = value * numbers.scale(unit)
    places = next((p for p in range(8) if abs(round(shown, p) - shown) < 1e-9), 8)
    return written(value, unit, places, signed)


def noun(unit: Unit, after: str = "") -> str:
    """The unit that follows a number, which is given as it is written."""
    plural = _NOUNS.get(unit, "")
    return plural.removesuffix("s") if after.lstrip("+−") == "1" else plural


def with_noun(number: str, unit: Unit) -> str:
    return number + noun(unit, number)


def or_beyond(target: Target) -> str:
    """What follows the one end of a target that is open on the other side."""
    return " or less" if target.low == -inf else " or more" if target.high == inf else ""


def threshold_words(threshold: Threshold, unit: Unit) -> str:
    """As in "between 8 and 15 minutes" or "at least 5% lower"."""
    (scale, target), unit = threshold, unit_on(threshold.scale, unit)
    if scale != "value":
        size = exact(abs(target.ends[0]), unit)
        size = size if scale == "change" else with_noun(size, unit)
        if len(target.ends) == 2:
            return f"the same within {size}"
        return f"at least {size} {'lower' if target.low == -inf else 'higher'}"
    last = with_noun(exact(target.ends[-1], unit), unit)
    if len(target.ends) == 2:
        return f"between {exact(target.low, unit)} and {last}"
    return f"at {'most' if target.low == -inf else 'least'} {last}"


def subject_label(subject: Subject) -> str:
    if subject.every and not subject.label:
        name = str(subject.source)
        within = name.removeprefix(subject.family).strip(".*") or "value of a tag"
        return _EACH.get(subject.family, "Each of {1}").format(within, name)
    if subject.label or isinstance(subject.source, str):
        return subject.label or "Wins by the first bot"
    of_measure = "Games with" if subject.unit == "share" else "Mean of"
    kind = "Distinct values of" if subject.family == DISTINCT else of_measure
    among = f", where {subject.source.where}" if subject.source.where else ""
    return f"{kind} {subject.source.expression}{among}"


def heading(subject: Subject) -> str:
    return subject_label(subject) + IN_HEADINGS.get(subject.unit, "")


def claim_label(claim: ClaimResult) -> str:
    """What a claim measures."""
    words = claim.form.label or (subject_label(claim.subject) if claim.subject else "")
    if claim.form.spread_over is None:
        return words
    (rule,) = claim.form.spread_over
    return f"The true standard deviation of “{words}” over {claim.variants} values of {rule}"


def requirement(claim: ClaimResult) -> str:
    """The test as a sentence; empty if there is none."""
    if claim.threshold is None:
        return ""
    must = f"{claim_label(claim)} must be {threshold_words(claim.threshold, claim.unit)}"
    names = [named(name) for name in claim.side_names]
    if len(names) == 2:
        # "50% higher" than 2% is 3%, and could be taken for 52%.
        must += ", relatively," * (
            claim.threshold.scale == "change" and numbers.scale(claim.unit) > 1
        )
        joint = "as" if len(claim.threshold.target.ends) == 2 else "than"
        return f"{must} with {names[0]} {joint} with {names[1]}."
    return f"{must}{f', with {names[0]}' * bool(claim.form.rules)}."
