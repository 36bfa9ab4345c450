"""Claims files about the made-up game, and sources of games that play nothing."""

from collections import Counter
from functools import cached_property
from pathlib import Path

import numpy as np

from sim.engine.contract.result import Result
from sim.stats.minutes import Minutes
from sim.stats.tally import Outcomes
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.claims.played import Games
from sim.studies.claims.request import Asked, read_studies
from sim.sweep.plan import new_manifest
from sim.sweep.tables import GAMES
from tests.stats.made_up import MadeUpRun

COIN = Path(__file__).with_name("coin.py")
SPRINT = COIN.parent.with_name("sprint.py")


def claim(id, keys):
    return f'[[claim]]\nid = "{id}"\nsays = "So it is."\n' + keys.replace("; ", "\n") + "\n"


def write(folder, *claims, head='stronger_bots = "clever"', name="mine.toml", game=COIN):
    path = folder / name
    head = head.replace("; ", "\n")
    path.write_text(f'game = "{game.as_posix()}"\n{head}\n{"".join(claims)}', "utf-8")
    return path


def study(path, **asked):
    (only,) = read_studies([str(path)], Asked(**asked))
    return only


def manifest_of(study):
    return new_manifest(study.game, "", 1, "")


def made_up_games(study, table_of):
    """`table_of` gives all the made-up games of a variant."""

    def scan(variant, table=GAMES):
        games = table_of(variant).head(variant.games).with_columns(dealt=0)
        return MadeUpRun(None, {variant.name: games}).scan(variant, table)

    return Games(manifest_of(study), scan, lambda variants: None)


class Tossed(VariantMetrics):
    """The winners and lengths that coin.py would give, drawn directly."""

    minutes = Minutes()

    @cached_property
    def outcomes(self):
        rules, games = self.variant.rules, self.variant.games
        stream = [self.manifest.seed, int(self.variant.key, 16)]
        tosses = np.random.default_rng(stream).random((games, 2))
        wins = int((tosses[:, 0] < rules["chance"]).sum())
        lengths = np.bincount((tosses[:, 1] * 9).astype(int)).tolist()
        return Outcomes(
            lengths=Counter({rules["length"] - 4 + i: n for i, n in enumerate(lengths) if n}),
            results=Counter(
                {Result((1,), "finished"): wins, Result((2,), "finished"): games - wins}
            ),
        )


class TossedGames(Games):
    def __init__(self, manifest, seed):
        super().__init__(manifest.model_copy(update={"seed": seed}), None, lambda variants: None)

    def metrics_of(self, claim, variant):
        return Tossed(self.manifest, None, variant)
