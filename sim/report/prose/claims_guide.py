"""The closing section of a claims page. It describes only what was done for that page."""

from sim.report.prose.text import listed
from sim.studies.claims.results import Findings, Kind

_REPEATS: dict[Kind, str] = {
    "stronger": "with a stronger bot",
    "reading": "with one open reading of the rules changed at a time",
    "extra": "as its claim asks",
}


def _checks(findings: Findings, kinds: set[Kind]) -> str:
    if repeats := [words for kind, words in _REPEATS.items() if kind in kinds]:
        return (
            f"A main check is repeated {listed(repeats)}; each claim lists the checks that it had. "
            "A verdict is firm if no check reaches the opposite one. A check that is undecided is "
            "no evidence either way."
        )
    tested = " that could be tested" * (not all(claim.checks for claim in findings.claims))
    more = any(claim.cut_short for claim in findings.claims)
    return (
        f"Each claim{tested} was played with one line-up and one reading of the rules, so its "
        "verdict may depend on either." + " Run the command without --quick for more checks." * more
    )


def how_to_read(findings: Findings) -> list[str]:
    checks = [check for claim in findings.claims for check in claim.checks]
    if not checks:
        return ["None of these claims can be tested with bots."]
    kinds = {check.kind for check in checks}
    points = [
        "A claim is supported if its whole interval meets the test, and refuted if none of it "
        "does. It is inconclusive if the interval still straddles the threshold when the games "
        "run out.",
        _checks(findings, kinds),
    ]
    if any(claim.deciding and claim.deciding.flaw for claim in findings.claims):
        points.append(
            "The standing is the game's own measure of who is ahead. Where the seat that it puts "
            "ahead does not tend to win, a verdict that rests on it alone is never firm."
        )
    if any(len(check.members) > 1 for check in checks):
        points.append(
            "A claim about each seat, team or other member of a family is supported only if it is "
            "for every one. Their intervals are widened so that all hold together, and a check "
            "shows the worst."
        )
    return [
        *points,
        "A check looks at its games up to four times. The looks share one 5% chance of error, so "
        "an interval's level is 95% or more. The one that is shown is the one that decided.",
        "In a figure the claim holds in the shaded part"
        + ", and the deciding check is named in bold" * (len(kinds) > 1)
        + ". An arrow means that an interval goes on.",
        f"All {'but the proven bounds' if 'proof' in kinds else 'of this'} comes from games "
        "between bots. People may play differently.",
    ]
