"""Reporting on the games that people played, and taking a pace from them."""

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.inputs.arguments import read_pairs
from sim.inputs.errors import InputError, fold
from sim.report.prose.text import counted
from sim.stats.json_data import json_data
from sim.stats.pace import PRESETS
from sim.stats.pace_fit import FEWEST_GOES, time_people
from sim.studies.played.judging import Playtest, judge
from sim.studies.played.stand_ins import StandIns
from sim.sweep.ledger import check_outputs
from sim.sweep.played_files import KeptGame
from sim.sweep.played_folder import PATIENCE
from sim.sweep.played_replay import PlayedReplay
from sim.sweep.played_run import PlayedRun, is_played
from sim.sweep.run import locked
from sim.sweep.spec import with_pace

MOST_REPLAYS = 3  # the latest games, in the report
_log = logging.getLogger("rulesweep")


def measure(path: Path) -> tuple[PlayedRun, Playtest]:
    stand_ins = StandIns(played := PlayedRun(path))
    return played, judge(played, stand_ins.results, stand_ins.failures)


def game_json(played: PlayedRun, game: KeptGame) -> dict[str, Any]:
    return {name.removeprefix("result."): value for name, value in played.row(game).items()}


def to_json(played: PlayedRun, found: Playtest) -> dict[str, Any]:
    manifest, fit = played.manifest, found.timing.fit
    games = [game_json(played, g) | {"counts_as": found.statuses[g.number]} for g in played.games]
    return {
        **{name: getattr(manifest, name) for name in ("format", "kind", "rulesweep", "title")},
        "game": manifest.game.name,
        "games": games,
        "damaged": played.damaged,
        "bots": json_data([*found.meetings]),
        "among_people": json_data(found.among_people),
        "timing": json_data(found.timing),
        "pace": fit.table if fit else None,
    }


def publish(played: PlayedRun, found: Playtest, pages: bool) -> None:
    latest = played.games[-MOST_REPLAYS:][::-1] if pages else []
    replays = [PlayedReplay(played, game) for game in latest]
    with locked(played.path, PATIENCE):
        check_outputs(played.path, played.manifest.kind, pages)
        document = json.dumps(to_json(played, found), indent=1, allow_nan=False)
        played.run.write("summary.json", document + "\n")
        if pages:
            from sim.report.pages.played import write_report

            write_report(played, found, replays)


def _measured_pace(path: Path) -> dict[str, Any]:
    """The [pace] table that a run of people's games gives."""
    if not is_played(path):
        raise InputError(f"{path} holds games of bots; a pace needs those of `rulesweep play`")
    timing = time_people((played := PlayedRun(path)).games)
    if not (fit := timing.fit):
        raise InputError(
            f"{path} has too few timed moves for a pace: that takes {FEWEST_GOES} goes with a "
            f"choice, and it has {timing.goes}"
        )
    moves, games = counted(fit.moves, "move"), counted(fit.games, "game")
    _log.info("The pace is fitted to %s in %s of %s.", moves, games, played.manifest.title)
    return fit.table


def _names_a_run(typed: str) -> bool:
    if fold(typed) in PRESETS:
        return False
    return os.path.exists(typed) or ("/" in typed and "=" not in typed)  # noqa: PTH110


def typed_pace(typed: Sequence[str]) -> dict[str, Any]:
    """A [pace] table from a preset, a run of people's games and KEY=VALUE, which prevails."""
    runs = [each for each in typed if _names_a_run(each)]
    if len(runs) > 1:
        raise InputError(f"a pace comes from one run, but {runs[0]} and {runs[1]} are both given")
    others = (each if "=" in each else f"preset={each}" for each in typed if each not in runs)
    given = read_pairs(others, "KEY=VALUE")
    if not runs:
        return given
    preset = {key: given.pop(key) for key in list(given) if fold(key) == "preset"}
    return preset | with_pace(_measured_pace(Path(runs[0])), given)
