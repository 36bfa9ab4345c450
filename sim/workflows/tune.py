"""Tuning a game's rules, and writing the result into its run's folder."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from sim.report.bots_json import bots_json
from sim.studies.auto.trial import settle
from sim.studies.tune.request import Request, demand_of
from sim.studies.tune.study import Tuned, tune
from sim.sweep.folder import slug
from sim.sweep.session import Options, open_session
from sim.sweep.sheet_differences import sheets_json


def to_json(tuned: Tuned) -> dict[str, Any]:
    return tuned.to_json() | bots_json(tuned.manifest) | sheets_json(tuned.tried)


def run_tuning(request: Request, options: Options) -> tuple[Path, Tuned]:
    name = slug(request.game.name, "tune", *(axis.rule for axis in request.space.axes))
    settle_auto = partial(settle, demand_of(request))
    with open_session(request.game, request.manifest, name, options, settle_auto) as session:
        tuned = tune(request, session)
        session.run.write("summary.json", json.dumps(to_json(tuned), indent=1) + "\n")
    return session.run.path, tuned
