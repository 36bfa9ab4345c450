"""Playing a skill ladder, and writing what it shows into its run's folder."""

import json
from functools import partial
from typing import Any

from sim.report.bots_json import bots_json
from sim.studies.auto.effort import Demand
from sim.studies.auto.strength import as_played
from sim.studies.auto.trial import settle
from sim.studies.ladder.plan import Plan
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder
from sim.sweep.run import Run
from sim.sweep.session import Options, open_session


def to_json(run: Run, ladder: Ladder | OneSidedLadder) -> dict[str, Any]:
    return ladder.to_json(run.manifest) | bots_json(run.manifest)


def run_ladder(plan: Plan, options: Options, pages: bool) -> tuple[Run, Ladder | OneSidedLadder]:
    matches = [match for each in plan.matches for match in each.to_play]
    settle_auto = partial(settle, Demand.of(plan.game, matches, quick=False))
    with open_session(plan.game, plan.manifest, plan.name, options, settle_auto) as session:
        session.play(matches)
        session.close()
        run, ladder = session.run, plan.judged(session.run)
        run.manifest = as_played(run.manifest, (match.key for match in matches))
        run.write("summary.json", json.dumps(to_json(run, ladder), indent=1) + "\n")
        if pages:
            from sim.report.pages.ladder import write_report

            write_report(run, ladder)
    return run, ladder
