"""Replaying one stored game, as JSON or into a page."""

import logging
from itertools import islice
from pathlib import Path
from typing import Any

from sim.inputs.errors import InputError, pick
from sim.inputs.forms import about
from sim.inputs.values import coerce
from sim.sweep.ledger import Ledger, write_lone_page
from sim.sweep.played_replay import PlayedReplay
from sim.sweep.played_run import PlayedRun
from sim.sweep.replay import Replay, stored_game
from sim.sweep.results import read_result
from sim.sweep.run import Run, locked
from sim.sweep.sheets import notes_on_edits
from sim.workflows.played import game_json

_log = logging.getLogger("rulesweep")


def _number(index: str) -> int:
    with about("--game"):
        return max(min(coerce(index, int), 2**62), -1)


def find_played(played: PlayedRun, variant: str | None, index: str) -> PlayedReplay:
    """People's games are numbered through the whole run, so a variant need not be named."""
    kept = played.find(_number(index))
    names = [each.name for each in played.manifest.variants]
    if variant is not None and pick(variant, names, "a variant here") != kept.variant:
        raise InputError(f"game {kept.number} is one of {kept.variant}; leave out --variant")
    return PlayedReplay(played, kept)


def played_json(played: PlayedRun, replay: PlayedReplay) -> dict[str, Any]:
    """With the keys of `to_json`, and the stored moves."""
    moves = [
        {"seat": m.seat, "turn": m.turn, "move": m.words, "seconds": m.seconds, "timed": m.timed}
        for m in replay.kept.moves
    ]
    if replay.faithful:
        for move, step in zip(moves, islice(replay.steps(), 1, None), strict=True):
            move |= {"at_once": True} if step.at_once else {}
    checks = {"matches_stored": replay.faithful, "code_changed": replay.code_changed}
    more = {"standings": replay.row["standings"], "why_not": replay.obstacle or None}
    return game_json(played, replay.kept) | checks | more | {"moves": moves}


def find_replay(run: Run, variant: str | None, index: str) -> Replay:
    """From a variant's name and a game's index as they were typed. None is the baseline."""
    variants = {each.name: each for each in run.manifest.variants}
    typed = next(iter(variants), "") if variant is None else variant
    name = pick(typed, variants, "a variant here")
    number = _number(index)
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


def write_page(run: Run, replay: Replay, page: str, to: Path | None) -> Path:
    """Where it is told to, or else into the run's folder."""
    if to is not None:
        write_lone_page(to, page)
        return to
    name = f"replays/{run.slot(replay.variant)[:8]}-{replay.index}.html"
    with locked(run.path):
        run.write(name := Ledger(run.path).free_name(name), page)
    return run.path / name
