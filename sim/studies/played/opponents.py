"""Making `learned` and `auto` ready to meet people, once for each set of rules."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from filelock import FileLock

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.python_bots import Chooser, Trainings
from sim.inputs.errors import InputError
from sim.studies.auto.effort import Demand
from sim.studies.auto.trial import settle
from sim.sweep.folder import FolderFinder, make_folder
from sim.sweep.manifest import OPPONENTS
from sim.sweep.plan import make_variant, new_manifest
from sim.sweep.session import Options, open_session
from sim.sweep.trainings import TrainingStore, choosers

GAMES = 200  # that `auto` is to afford, which keeps its thinking to some seconds a game
_log = logging.getLogger("rulesweep")


def make_ready(
    game: Game, rules: GameRules, bots: Iterable[str], run: Path, command: str
) -> tuple[dict[str, str], Trainings]:
    """Who plays in the name of each of these bots, and one training of each that learns."""
    players = {bot: bot for bot in bots}
    variants = [make_variant(game, rules, [bot], 1) for bot in players if game.may_learn(bot)]
    if not variants:
        return players, {}
    folder = run / OPPONENTS / variants[0].training_key
    manifest = new_manifest(game, game.title, 1, command, kind=OPPONENTS)
    demand = Demand([v for v in variants if game.is_auto(v.bots[0])], GAMES, 1, 1, quick=False)
    trainings: dict[str, list[Chooser]] = {}
    make_folder(folder.parent)
    with FileLock(folder.with_suffix(".lock")):  # another sitting may be making the same ones
        fresh = False
        try:
            FolderFinder(game, manifest, fresh).check_folder(folder)
        except InputError:  # they learned an earlier version of the game
            fresh = True
        if fresh or not folder.exists():
            names = " and ".join(each.bots[0] for each in variants)
            _log.info("Getting %s ready. That is done once for these rules and this code.", names)
        options = Options(folder, fresh=fresh)
        with open_session(game, manifest, OPPONENTS, options, partial(settle, demand)) as session:
            session.play(variants)
            for variant in variants:
                learned = TrainingStore(session.run).recovered(game, variant, range(1))
                for bot, each in choosers(game, rules, variant, learned).items():
                    trainings[bot] = [*filter(None, each)]
                players[variant.bots[0]] = variant.players[0]
    return players, trainings
