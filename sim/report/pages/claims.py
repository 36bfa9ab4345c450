"""The claims report, as one HTML file and as Markdown with figures."""

from sim.report.figures.claims import draw_claim
from sim.report.pages.templating import render
from sim.report.prose import claims as words
from sim.report.prose import numbers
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
    figures = {claim.id: draw_claim(claim) for claim in findings.claims if claim.checks}
    places = {c.id: f"{n:02}-{slug(c.id)}" for n, c in enumerate(findings.claims, 1)}
    for claim_id, png in figures.items():
        run.write(f"figures/{places[claim_id]}.png", png)
    for template, name in (("claims.html", "report.html"), ("claims.md", "report.md")):
        page = render(
            template,
            title=findings.title,
            findings=findings,
            figures=figures,
            places=places,
            words=words,
            numbers=numbers,
            how_to_read=HOW_TO_READ,
            version=run.manifest.rulesweep,
        )
        run.write(name, page)
