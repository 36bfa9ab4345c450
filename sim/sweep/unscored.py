"""Release 1 stored no scores of OpenSpiel's games. A run with the right winners goes on."""

from typing import Any

import polars as pl

from sim.engine.play.game import Game
from sim.loading.openspiel.released import misreading
from sim.sweep.batch_files import encode
from sim.sweep.manifest import Variant
from sim.sweep.run import Run
from sim.sweep.schema import DETAILS, WINNERS
from sim.sweep.tables import GAMES


def goes_without_scores(run: Run, variant: Variant) -> bool:
    """Whether the run was begun without them, and one winner or none is all else there is."""
    kind, _, game = run.manifest.game.source.partition(":")
    if kind != "openspiel" or misreading(game, variant.seats):
        return False
    firsts = ((run.path / files[0].name).read_bytes() for files in run.files.values() if files)
    return any(WINNERS not in pl.read_parquet_schema(content) for content in firsts)


def misses_scores(run: Run, game: Game, variant: Variant) -> bool:
    """Whether a new run would have scores for this variant, which this one goes without."""
    if not goes_without_scores(run, variant):
        return False
    rules: Any = game.rules(variant.rules)
    return rules.scoring.scored


def like_its_run(run: Run, variant: Variant, table: str, content: bytes) -> bytes:
    """A new batch, as it is stored: a run's files stay alike, and no variant is scored in part."""
    has_details = table == GAMES and WINNERS in pl.read_parquet_schema(content)
    if has_details and goes_without_scores(run, variant):
        return encode(pl.read_parquet(content).drop(*DETAILS))
    return content
