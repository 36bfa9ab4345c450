"""Playing a tournament, and writing what it shows into its run's folder."""

import json
from pathlib import Path
from typing import Any

from sim.report.bots_json import bots_json
from sim.studies.auto.strength import as_played
from sim.studies.tournament.judging import Tournament, judge_run
from sim.studies.tournament.plan import Plan
from sim.studies.tournament.schedule import Schedule
from sim.sweep.ledger import check_outputs
from sim.sweep.run import Run, locked, run_folder
from sim.sweep.session import Options
from sim.sweep.sheet_differences import sheets_json
from sim.sweep.sheets import warn_of_edits
from sim.workflows.matches import played


def to_json(run: Run, found: Tournament) -> dict[str, Any]:
    return found.to_json(run.manifest) | bots_json(run.manifest) | sheets_json(run.manifest)


def _publish(run: Run, pages: bool) -> tuple[Run, Tournament]:
    found = judge_run(run)
    run.write("summary.json", json.dumps(to_json(run, found), indent=1, allow_nan=False) + "\n")
    if pages:
        from sim.report.pages.tournament import write_report

        write_report(run, found)
    return run, found


def play(plan: Plan, options: Options) -> tuple[Run, Tournament]:
    """Play what the folder lacks, then judge it and report."""
    with played(plan.game, plan.manifest, plan.name, [*plan.manifest.variants], options) as run:
        return _publish(run, options.pages)


def report(path: Path, pages: bool) -> tuple[Run, Tournament]:
    """Judge the stored games of a folder's latest tournament again. It needs no game."""
    with locked(run_folder(path)):
        run = Run.open(path)
        check_outputs(run.path, run.manifest.kind, pages)
        names = {name for meeting in Schedule.of(run.manifest).meetings for name in meeting.games}
        keys = (each.key for each in run.manifest.variants if each.name in names)
        run.manifest = as_played(run.manifest, keys)
        warn_of_edits(run.manifest.variants, run.manifest.game.source)
        return _publish(run, pages)
