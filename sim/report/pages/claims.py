"""The claims report, as one HTML file and as Markdown with figures."""

from sim.report.figures.claims import draw_claim
from sim.report.pages.templating import write_pages
from sim.report.prose import claim_notes, claim_tests, numbers
from sim.report.prose import claims as words
from sim.studies.claims.results import Findings
from sim.sweep.folder import slug
from sim.sweep.run import Run

HOW_TO_READ = (
    "A claim is supported if its whole interval meets the test, and refuted if none of it does. "
    "It is inconclusive if the interval still straddles the threshold when the games run out.",
    "The main check is repeated with a stronger bot, and with each open reading of the rules "
    "changed. A verdict is firm if no check reaches the opposite one. A check that is undecided "
    "is no evidence either way.",
    "A check looks at its games up to four times. The looks share one 5% chance of error, so each "
    "interval has a level above 95%. The one that is shown is the one that decided.",
    "In a figure the claim holds in the shaded part, and the deciding check is named in bold. An "
    "arrow means that an interval goes on.",
    "All but proven bounds comes from games between bots. People may play differently.",
)


def write_report(run: Run, findings: Findings) -> None:
    claims = findings.claims
    paths = {c.form.id: f"figures/{n:02}-{slug(c.form.id)}.png" for n, c in enumerate(claims, 1)}
    figures = {paths[claim.form.id]: draw_claim(claim) for claim in claims if claim.checks}
    prose = {"words": words, "tests": claim_tests, "notes": claim_notes, "numbers": numbers}
    values = {"title": findings.manifest.title, "findings": findings, "how_to_read": HOW_TO_READ}
    write_pages(run, "claims", figures, paths=paths, **values, **prose)
