"""Playing a skill ladder, and writing what it shows into its run's folder."""

import json

from sim.studies.ladder.plan import Plan
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder
from sim.sweep.run import Run
from sim.sweep.session import Options, open_session


def run_ladder(plan: Plan, options: Options, pages: bool) -> tuple[Run, Ladder | OneSidedLadder]:
    matches = list(plan.manifest.variants)  # the folder may add those of an earlier ladder
    with open_session(plan.game, plan.manifest, plan.name, options) as session:
        session.play(matches)
        session.close()
        run, ladder = session.run, plan.judged(session.run)
        run.write("summary.json", json.dumps(ladder.to_json(run.manifest), indent=1) + "\n")
        if pages:
            from sim.report.pages.ladder import write_report

            write_report(run, ladder)
    return run, ladder
