"""Holding the trial once for a run, and giving its pick to every variant that asks for `auto`."""

import logging
from collections.abc import Iterable

from sim.engine.play.game import Game
from sim.studies.auto.bouts import TrialBouts
from sim.studies.auto.effort import Demand
from sim.studies.auto.entrants import Entrants
from sim.studies.auto.race import race
from sim.studies.ladder.matches import plan_matches
from sim.sweep.forecast import spread
from sim.sweep.manifest import Pick, Variant
from sim.sweep.plan import seat_pick
from sim.sweep.recovery import save_manifest
from sim.sweep.run import Run
from sim.sweep.session import Session

MOST_TRIED = 3  # sets of rules under which the bots meet
_log = logging.getLogger("rulesweep")


def _is_one_sided(game: Game, variant: Variant) -> bool:
    return plan_matches(game, variant, ["random"], 1).one_sided


def _tried(game: Game, variants: list[Variant]) -> tuple[list[Variant], bool]:
    """Bots cannot meet in a solo variant, so one stands for a run only if it has nothing else."""
    chosen = spread(variants, MOST_TRIED)
    against = [each for each in chosen if not _is_one_sided(game, each)]
    return against or chosen, not against


def _hold(trial: Session, demand: Demand) -> Pick:
    tried, one_sided = _tried(trial.game, demand.variants)
    entrants = Entrants(trial, demand, tried)
    entrants.admit_all()
    bouts = TrialBouts(entrants, one_sided)
    bot = race(bouts)
    if bouts.bots == ["random"] and entrants.failures:  # the fault is likely to be the game's
        raise entrants.failures[0]
    results = [bouts.bout(bot, rival) for rival in bouts.bots if rival != bot]
    return Pick(
        bot=bot,
        measure=bouts.measure if one_sided else "head_to_head",
        bouts=sorted(results, key=lambda bout: bout.value),
        left_out=entrants.left_out,
        tried_under=[entrants.name_of(each) for each in tried],
        undecided=bouts.undecided,
        quick=entrants.is_cut,
        demand=demand.digest,
    )


def note_if_kept(demand: Demand, run: Run) -> None:
    """A run keeps its pick as it grows, where a new one would hold a trial for all of it."""
    if (pick := run.manifest.auto) and pick.kept != (pick.demand != demand.digest):
        pick.kept = not pick.kept
        save_manifest(run)


def settle(demand: Demand, session: Session, variants: Iterable[Variant]) -> None:
    """Seat the run's pick in these variants. If it has none yet, hold the trial first."""
    manifest = session.run.manifest
    if not demand.variants:
        return
    if manifest.auto is None:
        with session.trial(demand.quick) as trial:
            manifest.auto = _hold(trial, demand)
        save_manifest(session.run)
        _log.info("auto picks %s.", manifest.auto.bot)
    for variant in variants:
        seat_pick(session.game, variant, manifest.auto.bot)
