"""The claims report, as one HTML file and as Markdown with figures."""

from sim.report.figures.claims import draw_claim
from sim.report.pages.bots import page_values
from sim.report.pages.templating import write_pages
from sim.report.prose import claim_notes, claim_tests
from sim.report.prose import claims as words
from sim.report.prose.claims_guide import how_to_read
from sim.studies.claims.results import Findings
from sim.sweep.folder import slug
from sim.sweep.run import Run


def write_report(run: Run, findings: Findings) -> None:
    claims = findings.claims
    paths = {c.form.id: f"figures/{n:02}-{slug(c.form.id)}.png" for n, c in enumerate(claims, 1)}
    figures = {paths[claim.form.id]: draw_claim(claim) for claim in claims if claim.checks}
    prose = {"words": words, "tests": claim_tests, "notes": claim_notes}
    values = {"title": findings.manifest.title, "findings": findings}
    values["played_sheets"] = findings.manifest  # without those of earlier claims in the folder
    values |= page_values(findings.manifest)
    write_pages(
        run, "claims", figures, paths=paths, how_to_read=how_to_read(findings), **values, **prose
    )
