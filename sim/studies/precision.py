"""`--precision`: playing until every seat's share of the wins is known well enough."""

from math import ceil

from sim.stats.estimate import LEVEL
from sim.stats.samples import z_of
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.manifest import Variant
from sim.sweep.run import Run
from sim.sweep.session import Session


def first_games(precision: float) -> int:
    """A quarter of what an even game needs: few enough to be needed, enough to plan from."""
    return ceil((z_of(LEVEL) / precision) ** 2 / 16)


def _games_needed(run: Run, variant: Variant, precision: float) -> int:
    """By the games so far. It depends on nothing else, so a resumed run stops at the same place."""
    games = VariantMetrics(run.manifest, run.scan, variant)
    shares = [games.estimate(f"seat_wins.{seat + 1}") for seat in range(variant.seats)]
    widest = max((share and share.margin) or 0.0 for share in shares)
    if widest <= precision:
        return variant.games
    return ceil(variant.games * max((widest / precision) ** 2, 1.02))


def catch_up(run: Run) -> None:
    """Ask for the games that the stored ones call for: a run may have stopped between rounds."""
    for variant in run.manifest.variants:
        while (precision := run.manifest.precision) and not run.missing(variant):
            if (needed := _games_needed(run, variant, precision)) == variant.games:
                break
            variant.games = needed


def play_to_precision(session: Session, precision: float) -> None:
    """Raise each variant's games until no seat's 95% interval reaches beyond ± `precision`."""
    run = session.run
    unsure = list(run.manifest.variants)
    while unsure:
        session.play(unsure)
        needed = [(variant, _games_needed(run, variant, precision)) for variant in unsure]
        unsure = [v.model_copy(update={"games": games}) for v, games in needed if games > v.games]
