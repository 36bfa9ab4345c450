"""Verdicts and their numbers as sentences."""

from collections import Counter
from math import ceil, floor

from sim.report.prose import numbers
from sim.report.prose.claim_tests import claim_label, exact, noun, unit_on, with_noun, written
from sim.report.prose.text import counted, listed, named, plain
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.claims.results import OPPOSITE, CheckResult, ClaimResult, Findings, Row, Target
from sim.studies.poor_standing import Flaw

# A refuted "5% lower" may be 3% lower or 3% higher, and a designer needs to know which.
_DIRECTIONS = {
    "supported": " The effect goes the claimed way, but falls short of the threshold.",
    "refuted": " The effect goes the other way.",
}
_MORE_PLACES = 3
STANDINGS: dict[Flaw, str] = {
    "weak": "a standing that barely predicts the winner",
    "upside_down": "a standing that predicts the winner upside down",
    "unproven": "a standing that these games do not show to predict the winner",
}


def _outwards(low: float, high: float, unit: Unit, places: int) -> tuple[float, float]:
    step = 10**places * numbers.scale(unit)
    return floor(low * step + 1e-9) / step, ceil(high * step - 1e-9) / step


def _rounded(estimate: Estimate, unit: Unit, target: Target) -> tuple[int, float, float]:
    """Bounds rounded outwards, with so many places that they still give the same verdict."""
    assert estimate.bounds is not None
    small = min(map(abs, estimate.bounds)) * numbers.scale(unit) < 10
    fewest = max(numbers.decimals(estimate, unit), int(small))
    for places in range(fewest, fewest + _MORE_PLACES + 1):
        low, high = _outwards(*estimate.bounds, unit, places)
        if target.verdict(Estimate(estimate.value, low, high)) == target.verdict(estimate):
            break
    return places, low, high


def own_unit(check: CheckResult, unit: Unit) -> Unit:
    """A comparison's check may measure something in another unit than its claim's."""
    return check.subject.unit if check.subject and check.sides else unit


def _figure(check: CheckResult, unit: Unit) -> str:
    estimate, unit = check.estimate, unit_on(check.scale, unit)

    def whole(number: str) -> str:
        return number if check.scale == "change" else with_noun(number, unit)

    if estimate is None:
        return "no value"
    if estimate.low is not None and estimate.high is None:
        return f"at least {exact(estimate.low, unit)}"
    signed = check.scale != "value"
    if estimate.bounds is None:
        return f"{whole(numbers.value(estimate, unit))} (too few games)"
    if check.never_varied:
        places = numbers.decimals(Estimate(estimate.value), unit)
        return f"{whole(written(estimate.value, unit, places, signed))} (never varied)"
    places, *ends = _rounded(estimate, unit, check.target)
    value, low, high = (written(x, unit, places, signed) for x in (estimate.value, *ends))
    if check.kind == "proof":
        return whole(low) if low == high else f"{low} to {whole(high)}"
    return f"{whole(value)} ({low} to {high})"


def found(check: CheckResult, unit: Unit) -> str:
    """The number that a check found, as in "−12.3% (−14.1% to −10.5%)"."""
    from_limit = check.scale == "margin" and check.estimate is not None
    return _figure(check, own_unit(check, unit)) + " from the limit" * from_limit


def _side(estimate: Estimate | None, unit: Unit) -> str:
    """With its unit where the metric's label does not give that."""
    shown = numbers.value(estimate, unit)
    return shown + noun(unit, shown) * (estimate is not None and unit in ("slope", "points"))


def _whose(check: CheckResult) -> str:
    """Which member of a family a check's number is of."""
    if not check.members or (len(check.members) == 1 and check.subject and check.subject.label):
        return ""
    worst = f", the worst of {len(check.members)}" * (len(check.members) > 1)
    return f" for “{plain(check.members[0].name)}”{worst}"


def in_brief(check: CheckResult, unit: Unit) -> str:
    """What a check found. Where no percentage can be given, the two values say the most."""
    if check.scale != "margin" or check.estimate is None:
        return found(check, unit) + _whose(check)
    first, second = (_side(at, own_unit(check, unit)) for at in check.sides)
    return f"{first} against {second}; the first is {found(check, unit)}{_whose(check)}"


def deciding_number(claim: ClaimResult, alone: bool = False) -> str:
    """`alone` is for where `both_sides` does not follow it."""
    check = claim.deciding
    if check is None:
        return ""
    number = in_brief(check, claim.unit) if alone else found(check, claim.unit) + _whose(check)
    return number + ", proven for best play" * (check.kind == "proof")


def both_sides(claim: ClaimResult) -> str:
    """What was compared in the deciding check; empty if nothing was."""
    if claim.deciding is None or not claim.deciding.sides:
        return ""
    about = "about " * (claim.deciding.kind == "proof")
    pairs = zip(claim.deciding.sides, map(named, claim.side_names), strict=True)
    first, second = (f"{about}{_side(at, claim.unit)} with {name}" for at, name in pairs)
    direction = _DIRECTIONS.get(claim.deciding.direction, "")
    label = claim.deciding.members[0].name if claim.deciding.members else claim_label(claim)
    return f"{label}: {first}, against {second}.{direction}{_limit(claim)}"


def _limit(claim: ClaimResult) -> str:
    """Why a comparison by a percentage has none, and what "the limit" is."""
    check = claim.deciding
    if check is None or check.scale != "margin" or claim.threshold is None:
        return ""
    a, b = check.sides
    if a is None or b is None or check.estimate is None or check.estimate.bounds is None:
        return ""
    why = "a change across zero" if a.value * b.value < 0 else "a baseline so near zero"
    limits = [Estimate(b.value + end * abs(b.value)) for end in claim.threshold.target.ends]
    places = numbers.decimals(b, claim.unit) + 1
    ends = " to ".join(numbers.value(limit, claim.unit, places) for limit in limits)
    return f" A percentage of {why} would mislead. The test sets the limit at {ends}."


def flawed_standing(claim: ClaimResult, check: CheckResult) -> str:
    """A rule that undoes leads can itself be why the standing fails, so its side is named."""
    assert check.flaw is not None
    if len(check.flaws) != 2 or None not in check.flaws:
        return STANDINGS[check.flaw]
    return f"{STANDINGS[check.flaw]} with {named(claim.side_names[check.flaws.index(check.flaw)])}"


def verdict_of(claim: ClaimResult) -> str:
    """The verdict, and how well it stood up to any other checks."""
    verdict = claim.verdict.replace("_", " ")
    if claim.verdict not in OPPOSITE or (len(claim.checks) == 1 and not claim.poor_standing):
        return verdict
    if not claim.firm:
        return f"{verdict}, not firm"
    undecided = len(claim.others("inconclusive"))
    standing_up = "firm" if claim.agreeing else "unconfirmed"
    return f"{verdict}, {standing_up}" + f" ({undecided} undecided)" * bool(undecided)


def pace_basis(claim: ClaimResult) -> str:
    """The time to handle things is assumed even where thinking was timed."""
    return "a partly measured pace" if claim.thinking_timed else "an assumed pace"


def reservations(claim: ClaimResult) -> list[str]:
    """What has to stand beside a verdict wherever it is given, a few words each."""
    said = []
    if claim.poor_standing and claim.deciding:
        said.append(f"rests only on {flawed_standing(claim, claim.deciding)}")
    if claim.opposing:
        said.append(f"{OPPOSITE[claim.verdict]} {with_checks(claim.opposing)}")
    if claim.verdict == "inconclusive":
        said += [f"{v} {with_checks(claim.others(v))}" for v in OPPOSITE if claim.others(v)]
    elif claim.unconfirmed_by and len(claim.checks) > 1:
        said.append(f"undecided with {_names(claim.unconfirmed_by)}")
    return said + [f"at {pace_basis(claim)}"] * (claim.unit == "minutes")


def _names(names: list[str]) -> str:
    return listed([*map(named, names)], most=6)


def with_checks(checks: list[CheckResult]) -> str:
    return "with " + _names([check.name for check in checks])


def _cause(check: CheckResult, claim: ClaimResult) -> str:
    if check.kind == "proof" and claim.outranking is None:
        return "the standard of play"
    if check.kind == "reading":
        return "how the rules are read"
    if check.reading:
        return "the set-up" if check.kind == "extra" else "the rules"
    return "the bots" if check.subject in (None, claim.subject) else "what is measured"


def _undecided(checks: list[CheckResult]) -> list[str]:
    played = [check for check in checks if check.kind != "proof" and not check.why_null]
    proofs = [check for check in checks if check.kind == "proof"]
    null = [check for check in checks if check.why_null]
    sentences = [f"The games ran out before a verdict {with_checks(played)}."] * bool(played)
    sentences += [f"There is no such value {with_checks(null)}."] * bool(null)
    return sentences + [f"The proven bounds are too wide {with_checks(proofs)}."] * bool(proofs)


def depends_on(claim: ClaimResult) -> str:
    """What a verdict depends on, and which checks could not tell."""
    deciding = claim.deciding
    if claim.senseless:
        return f"{named(claim.form.metric)} says nothing about this game. {claim.senseless}"
    if deciding is None:
        return claim.form.not_testable.strip()
    others, undecided = len(claim.checks) - 1, claim.others("inconclusive")
    sentences = ["Proven bounds decide this, and outrank the bots."] * (deciding.kind == "proof")
    if claim.poor_standing:
        sentences.append(f"It rests only on {flawed_standing(claim, deciding)}.")
        if len(deciding.flaws) == 2 and None in deciding.flaws:
            sound = named(claim.side_names[deciding.flaws.index(None)])
            sentences.append(f"With {sound} that standing does predict the winner.")
    if claim.verdict == "inconclusive":
        sentences.append(f"{counted(deciding.games, 'game')} a variant could not decide it.")
        if deciding.needs_trainings:
            sentences[-1] += " The bot’s trainings differ, so raise trainings, not only the budget."
        if others and len(undecided) == others:
            return f"{sentences[0]} Nor could any other check."
        reached = [verdict for verdict in OPPOSITE if claim.others(verdict)]
        sentences += [f"It is {v} {with_checks(claim.others(v))}." for v in reached]
    elif against := claim.opposing:
        causes = listed(list(dict.fromkeys(_cause(check, claim) for check in against)))
        sentences.append(
            f"It depends on {causes}: it is {against[0].verdict} {with_checks(against)}."
        )
    elif not others:
        sentences.append("Only the main check was made.")
    elif not undecided:
        sentences.append(f"Every other check agrees ({others} of {others}).")
    elif claim.agreeing:
        agreeing = f"{len(claim.agreeing)} of {others}"
        sentences.append(f"No check finds the opposite, and {agreeing} found the same.")
    else:
        sentences.append("No other check could tell.")
    sentences += _undecided(undecided)
    if others and claim.verdict in OPPOSITE and claim.unconfirmed_by:
        sentences.append(
            f"To be firm, it needs the same verdict with {_names(claim.unconfirmed_by)}."
        )
    return " ".join(sentences)


def tally(findings: Findings) -> str:
    """As in "9 claims: 4 supported, 3 refuted and 2 not testable.".

    A verdict that rests only on a poor standing is not counted with the others.
    """
    counts = Counter[str](claim.poor_standing or claim.verdict for claim in findings.claims)
    verdicts = ("supported", "refuted", "inconclusive", "not_testable")
    parts = [f"{counts[v]} {v.replace('_', ' ')}" for v in verdicts if counts[v]]
    parts += [
        f"{counts[flaw]} judged only by {words}"
        for flaw, words in STANDINGS.items()
        if counts[flaw]
    ]
    checked = any(claim.checks for claim in findings.claims)
    quick = " Only the main checks were made." * (findings.quick and checked)
    return f"{counted(len(findings.claims), 'claim')}: {listed(parts)}.{quick}"


def basis(check: CheckResult) -> str:
    """The games behind a check, and the level of its interval."""
    if check.kind == "proof":
        return "proven"
    level = "certain" if check.level == 1 else f"{check.level * 100:.4g}% interval"
    return f"{counted(check.games, 'game')} a variant, {level}"


def cells(claim: ClaimResult, row: Row) -> list[tuple[str, str]]:
    """Each value in a row of the table beside a claim, and its interval."""
    units = [column.unit for column in claim.columns]
    return [
        (numbers.value(cell, unit), "never varied" if same else numbers.interval(cell, unit))
        for cell, unit, same in zip(row.cells, units, row.never_varied, strict=True)
    ]


def cells_in_a_line(claim: ClaimResult, row: Row) -> list[str]:
    return [value + f" ({bounds})" * bool(bounds) for value, bounds in cells(claim, row)]


def games_of(row: Row) -> str:
    return counted(row.games, "game") + f", {row.unfinished:,} unfinished" * bool(row.unfinished)
