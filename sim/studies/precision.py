"""`--precision`: playing until every seat's and team's share of the wins is known well enough."""

from math import ceil, sqrt

from sim.stats.estimate import LEVEL
from sim.stats.samples import share_of_parts, z_of
from sim.stats.stored_games import StoredGames
from sim.sweep.manifest import Variant
from sim.sweep.run import Run
from sim.sweep.session import Session


def first_games(precision: float) -> int:
    """A quarter of what an even game needs: few enough to be needed, enough to plan from."""
    return ceil((z_of(LEVEL) / precision) ** 2 / 16)


def _widest_margin(games: StoredGames) -> float:
    outcomes, count = games.outcomes, games.games
    if outcomes.only_scored:  # its wins are known at once, so it gets the games of an even game
        return z_of(LEVEL) / sqrt(4 * count)
    seats = range(1, games.variant.seats + 1) if not outcomes.fixed_teams else ()
    parts = [*map(outcomes.parts, seats), *(team.wins for team in outcomes.teams.values())]
    shares = (share_of_parts(each, count) for each in parts)
    return max((share and share.estimate().margin) or 0.0 for share in shares)


def _games_needed(run: Run, variant: Variant, precision: float) -> int:
    """By the games so far. It depends on nothing else, so a resumed run stops at the same place."""
    widest = _widest_margin(StoredGames(run.manifest, run.scan, variant))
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
    """Raise each variant's games until no side's 95% interval reaches beyond ± `precision`."""
    run = session.run
    unsure = list(run.manifest.variants)
    while unsure:
        session.play(unsure)
        needed = [(variant, _games_needed(run, variant, precision)) for variant in unsure]
        unsure = [v.model_copy(update={"games": games}) for v, games in needed if games > v.games]
