"""Tuning a game's rules, and writing the result into its run's folder."""

import json
from pathlib import Path

from sim.studies.tune.request import Request
from sim.studies.tune.study import Tuned, tune
from sim.sweep.folder import slug
from sim.sweep.session import Options, open_session


def run_tuning(request: Request, options: Options) -> tuple[Path, Tuned]:
    name = slug(request.game.name, "tune", *(axis.rule for axis in request.space.axes))
    with open_session(request.game, request.manifest, name, options) as session:
        tuned = tune(request, session)
        session.run.write("summary.json", json.dumps(tuned.to_json(), indent=1) + "\n")
    return session.run.path, tuned
