"""Real games, played and measured in memory."""

from functools import cache
from pathlib import Path
from textwrap import dedent

from sim.loading import load_game
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.jobs import Job, play_job
from sim.sweep.plan import make_variant, new_manifest
from sim.sweep.tables import GAMES, GOES, SCHEMAS, TWINS


@cache
def races():
    return load_game(str(Path(__file__).with_name("races.py")))


def written(folder, text):
    """A plain game from its text, which has all of sim.engine."""
    path = folder / "game.py"
    path.write_text("from sim.engine import *\n" + dedent(text))
    return load_game(str(path))


def played(game, games=2000, bots=(), twins=False, seed=1, **rules):
    variant = make_variant(game, game.rules(rules), bots, games, twins=games * twins)
    tables = (GAMES, GOES, TWINS) if twins else (GAMES, GOES)
    frames, batch = play_job(game, Job(variant, seed, 0, games, tables))
    assert batch.fault is None
    frames.setdefault(TWINS, SCHEMAS[TWINS].to_frame())
    manifest = new_manifest(game, "", seed, "", variants=[variant])
    return VariantMetrics(manifest, lambda _, table=GAMES: frames[table].lazy(), variant)


def holds(estimate, truth, level=0.999):
    """Whether a sample's interval holds the truth, at a level that many checks can share."""
    low, high = estimate.estimate(level).bounds
    return low <= truth <= high
