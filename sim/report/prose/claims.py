"""Verdicts and their numbers as sentences."""

from collections import Counter
from math import ceil, floor

from sim.report.prose import numbers
from sim.report.prose.claim_tests import claim_label, exact, noun, unit_on, written
from sim.report.prose.text import counted, listed, named
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.claims.results import OPPOSITE, CheckResult, ClaimResult, Findings, Row, Target

# A refuted "5% lower" may be 3% lower or 3% higher, and a designer needs to know which.
_DIRECTIONS = {
    "supported": " The effect goes the claimed way, but falls short of the threshold.",
    "refuted": " The effect goes the other way.",
}
_MORE_PLACES = 3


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


def _figure(check: CheckResult, unit: Unit) -> str:
    estimate, unit = check.estimate, unit_on(check.scale, unit)
    after = noun(unit) if check.scale != "change" else ""
    if estimate is None:
        return "no value"
    if estimate.low is not None and estimate.high is None:
        return f"at least {exact(estimate.low, unit)}"
    signed = check.scale != "value"
    if estimate.bounds is None:
        return f"{numbers.value(estimate, unit)}{after} (too few games)"
    places, *ends = _rounded(estimate, unit, check.target)
    value, low, high = (written(x, unit, places, signed) for x in (estimate.value, *ends))
    if check.kind == "proof":
        return f"{low}{after}" if low == high else f"{low} to {high}{after}"
    return f"{value}{after} ({low} to {high})"


def found(check: CheckResult, unit: Unit) -> str:
    """The number that a check found, as in "−12.3% (−14.1% to −10.5%)"."""
    return _figure(check, unit) + " from the limit" * (check.scale == "margin")


def deciding_number(claim: ClaimResult) -> str:
    check = claim.deciding
    if check is None:
        return ""
    return found(check, claim.unit) + ", proven for best play" * (check.kind == "proof")


def both_sides(claim: ClaimResult) -> str:
    """What was compared in the deciding check; empty if nothing was."""
    if claim.deciding is None or not claim.deciding.sides:
        return ""
    about = "about " * (claim.deciding.kind == "proof")
    pairs = zip(claim.deciding.sides, map(named, claim.side_names), strict=True)
    first, second = (f"{about}{numbers.value(at, claim.unit)} with {name}" for at, name in pairs)
    direction = _DIRECTIONS.get(claim.deciding.direction, "")
    return f"{claim_label(claim)}: {first}, against {second}.{direction}"


def verdict_of(claim: ClaimResult) -> str:
    """The verdict, and how well it stood up to any other checks."""
    verdict = claim.verdict.replace("_", " ")
    if claim.verdict not in OPPOSITE or len(claim.checks) == 1:
        return verdict
    if not claim.firm:
        return f"{verdict}, not firm"
    agreeing = sum(check.verdict == claim.verdict for check in claim.checks)
    if agreeing == len(claim.checks):
        return f"{verdict}, firm"
    return f"{verdict}, firm ({len(claim.checks) - agreeing} undecided)"


def with_checks(checks: list[CheckResult]) -> str:
    return "with " + listed([named(check.name) for check in checks], most=6)


def _cause(check: CheckResult) -> str:
    if check.kind == "proof":
        return "the standard of play"
    if check.kind == "reading":
        return "how the rules are read"
    return "the set-up" if check.reading else "the bots"


def _undecided(checks: list[CheckResult]) -> list[str]:
    played = [check for check in checks if check.kind != "proof"]
    proofs = [check for check in checks if check.kind == "proof"]
    sentences = [f"The games ran out before a verdict {with_checks(played)}."] * bool(played)
    return sentences + [f"The proven bounds are too wide {with_checks(proofs)}."] * bool(proofs)


def depends_on(claim: ClaimResult) -> str:
    """What a verdict depends on, and which checks could not tell."""
    deciding = claim.deciding
    if deciding is None:
        return claim.form.not_testable.strip()
    others = [check for check in claim.checks if check is not deciding]
    reach = {
        verdict: [check for check in others if check.verdict == verdict]
        for verdict in ("supported", "refuted", "inconclusive")
    }
    sentences = ["Proven bounds decide this, and outrank the bots."] * (deciding.kind == "proof")
    if claim.verdict == "inconclusive":
        sentences.append(f"{counted(deciding.games, 'game')} a variant could not decide it.")
        if others and reach["inconclusive"] == others:
            return f"{sentences[0]} Nor could any other check."
        sentences += [f"It is {v} {with_checks(reach[v])}." for v in OPPOSITE if reach[v]]
    elif against := reach[OPPOSITE[claim.verdict]]:
        causes = listed(list(dict.fromkeys(_cause(check) for check in against)))
        sentences.append(
            f"It depends on {causes}: it is {against[0].verdict} {with_checks(against)}."
        )
    elif not others:
        sentences.append("Only the main check was made.")
    elif not reach["inconclusive"]:
        sentences.append(f"Every other check agrees ({len(others)} of {len(others)}).")
    else:
        agreeing = f"{len(reach[claim.verdict])} of {len(others)}"
        sentences.append(f"No check finds the opposite, and {agreeing} found the same.")
    return " ".join(sentences + _undecided(reach["inconclusive"]))


def tally(findings: Findings) -> str:
    """As in "9 claims: 4 supported, 3 refuted and 2 not testable."."""
    counts = Counter[str](claim.verdict for claim in findings.claims)
    verdicts = ("supported", "refuted", "inconclusive", "not_testable")
    parts = [f"{counts[v]} {v.replace('_', ' ')}" for v in verdicts if counts[v]]
    quick = " Only the main checks were made." * findings.quick
    return f"{counted(len(findings.claims), 'claim')}: {listed(parts)}.{quick}"


def basis(check: CheckResult) -> str:
    """The games behind a check, and the level of its interval."""
    if check.kind == "proof":
        return "proven"
    level = "certain" if check.level == 1 else f"{check.level * 100:.4g}% interval"
    return f"{counted(check.games, 'game')} a variant, {level}"


def games_of(row: Row) -> str:
    return counted(row.games, "game") + f", {row.unfinished:,} unfinished" * bool(row.unfinished)
