"""Replaying one stored game, as JSON or into a page."""

import logging
from pathlib import Path
from typing import Any

from sim.inputs.errors import pick
from sim.inputs.forms import about
from sim.inputs.values import coerce
from sim.report.pages.replay import replay_page
from sim.sweep.replay import Replay, stored_game
from sim.sweep.results import read_result
from sim.sweep.run import Run, locked
from sim.sweep.sheets import notes_on_edits

_log = logging.getLogger("rulesweep")


def find_replay(run: Run, variant: str | None, index: str) -> Replay:
    """From a variant's name and a game's index as they were typed. None is the baseline."""
    variants = {each.name: each for each in run.manifest.variants}
    typed = next(iter(variants), "") if variant is None else variant
    name = pick(typed, variants, "a variant here")
    with about("--game"):
        number = max(min(coerce(index, int), 2**62), -1)
    game = stored_game(run)
    for note in notes_on_edits([variants[name]], game).values():
        _log.warning("%s", note)
    return Replay(run, game, variants[name], number)


def to_json(replay: Replay) -> dict[str, Any]:
    moves = [
        {"seat": s.seat, "turn": s.turn, "move": s.move} | ({"at_once": True} if s.at_once else {})
        for s in replay.steps()
        if s.seat
    ]
    shown = ("variant", "game", "bots", "turns", "winner", "ending", "standings")
    result = read_result(replay.row)
    details = {
        "winners": list(result.winners),
        "teams": list(result.teams) or None,
        "scores": list(result.scores) or None,
    }
    checks = {"matches_stored": replay.faithful, "code_changed": replay.code_changed}
    return {name: replay.row[name] for name in shown} | details | checks | {"moves": moves}


def write_page(run: Run, replay: Replay, to: Path | None) -> Path:
    """Where it is told to, or else into the run's folder."""
    page = replay_page(replay, run.manifest.title)
    if to is not None:
        to.write_text(page, "utf-8")
        return to
    name = f"replays/{run.slot(replay.variant)[:8]}-{replay.index}.html"
    with locked(run.path):
        run.write(name, page)
    return run.path / name
