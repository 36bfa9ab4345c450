"""Playing a skill ladder, and writing what it shows into its run's folder."""

import json
from typing import Any

from sim.report.bots_json import bots_json
from sim.studies.ladder.plan import Plan
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder
from sim.sweep.run import Run
from sim.sweep.session import Options
from sim.sweep.sheet_differences import sheets_json
from sim.workflows.matches import played


def to_json(run: Run, ladder: Ladder | OneSidedLadder) -> dict[str, Any]:
    return ladder.to_json(run.manifest) | bots_json(run.manifest) | sheets_json(run.manifest)


def run_ladder(plan: Plan, options: Options) -> tuple[Run, Ladder | OneSidedLadder]:
    matches = [match for each in plan.matches for match in each.to_play]
    with played(plan.game, plan.manifest, plan.name, matches, options) as run:
        ladder = plan.judged(run)
        run.write("summary.json", json.dumps(to_json(run, ladder), indent=1) + "\n")
        if options.pages:
            from sim.report.pages.ladder import write_report

            write_report(run, ladder)
    return run, ladder
