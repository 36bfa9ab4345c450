"""Testing a game's moves, and writing what that shows into the run's folder."""

import json
from functools import partial
from typing import Any

from sim.report.bots_json import bots_json
from sim.report.prose.impact.cautions import cautions
from sim.report.prose.impact.findings import findings, findings_of
from sim.report.prose.text import Statement, unmarked
from sim.studies.auto.strength import as_played
from sim.studies.auto.trial import settle
from sim.studies.impact.plan import Plan
from sim.studies.impact.results import Impact, conclude
from sim.studies.impact.study import inquire
from sim.sweep.run import Run
from sim.sweep.session import Options, open_session
from sim.sweep.sheet_differences import sheets_json


def _as_text(statements: list[Statement]) -> list[str]:
    return [unmarked(str(each)) for each in statements]


def to_json(run: Run, impact: Impact) -> dict[str, Any]:
    found = impact.to_json(run.manifest)
    for entry, variant in zip(found["variants"], impact.variants, strict=True):
        entry["findings"] = _as_text(findings_of(variant, impact.column))
    found |= {"findings": _as_text(findings(impact)), "warnings": _as_text(cautions(impact))}
    return found | bots_json(run.manifest) | sheets_json(run.manifest)


def run_impact(plan: Plan, options: Options) -> tuple[Run, Impact]:
    settle_auto = partial(settle, plan.demand)
    with open_session(plan.game, plan.manifest, plan.name, options, settle_auto) as session:
        inquiries = inquire(session, plan)
        session.close()
        run, impact = session.run, conclude(plan.game, inquiries, plan.against)
        free = (each.table.yardstick.free.variant for each in inquiries.values())
        run.manifest = as_played(run.manifest, (variant.key for variant in free))
        run.write("summary.json", json.dumps(to_json(run, impact), indent=1) + "\n")
        if options.pages:
            from sim.report.pages.impact import write_report

            write_report(run, impact)
    return run, impact
