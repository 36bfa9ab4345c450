"""Holding the trial of `auto` by itself, without the sweep that it is for."""

from sim.studies.auto.effort import Demand
from sim.studies.auto.trial import settle
from sim.sweep.manifest import Pick
from sim.sweep.request import read_request
from sim.sweep.session import Options, open_session


def default_pick(source: str, options: Options) -> Pick:
    """What `rulesweep sweep SOURCE --bots auto` would pick. That sweep can go on in the folder."""
    request = read_request(source, {"bots": [["auto"]]})
    game, variants = request.game, request.manifest.variants
    with open_session(game, request.manifest, request.name, options) as session:
        settle(Demand.of(game, variants, quick=False), session, variants)
        assert session.run.manifest.auto is not None
        return session.run.manifest.auto
