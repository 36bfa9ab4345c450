"""`--precision`: playing until every seat's and team's share of the wins is known well enough."""

from functools import partial
from math import ceil, inf, sqrt
from typing import NamedTuple

from sim.stats.estimate import LEVEL
from sim.stats.luck import t_of
from sim.stats.samples import Share, by_games, share_of_parts, z_of
from sim.stats.stored_games import StoredGames
from sim.stats.summary import Summary, VariantSummary
from sim.stats.tally import Outcomes
from sim.stats.trainings import Jackknife
from sim.stats.widening import CLEARLY, p_of_no_luck
from sim.sweep.manifest import Variant
from sim.sweep.run import Run
from sim.sweep.session import Session

FINEST = 0.5  # of the precision; once the games alone are within that, more would hardly help


def first_games(precision: float) -> int:
    """A quarter of what an even game needs: few enough to be needed, enough to plan from."""
    return ceil((z_of(LEVEL) / precision) ** 2 / 16)


def _wins(side: int | str, outcomes: Outcomes) -> Share | None:
    """Of a seat or a team."""
    if isinstance(side, int):
        return share_of_parts(outcomes.parts(side), outcomes.results.total())
    team = outcomes.teams.get(side)
    return share_of_parts(team.wins if team else {}, outcomes.results.total())


def _shares(jackknife: Jackknife[Outcomes], seats: int) -> list[Share]:
    outcomes = jackknife.whole
    sides: list[int | str] = [*range(1, 1 if outcomes.fixed_teams else seats + 1), *outcomes.teams]
    return [share for side in sides if (share := jackknife.sample(partial(_wins, side)))]


def _margin(share: Share) -> float:
    return share.estimate().margin or 0.0


def _is_out_of_reach(share: Share, precision: float) -> bool:
    """Whether the trainings clearly differ by so much that no number of games would do."""
    if share.luck is None or p_of_no_luck(share) >= CLEARLY:
        return False
    lasting = sqrt(max(share.luck.error**2 - by_games(share).error ** 2, 0))
    return t_of(LEVEL, share.luck.freedom) * lasting > precision


def _games_needed(run: Run, variant: Variant, precision: float) -> int:
    """By the games so far. It depends on nothing else, so a resumed run stops at the same place."""
    games = StoredGames(run.manifest, run.scan, variant)
    shares = _shares(games.jackknife.map(lambda each: each.outcomes), variant.seats)
    widest = max((_margin(by_games(share)) for share in shares), default=0.0)
    if games.outcomes.only_scored:  # its wins are known at once, so it gets those of an even game
        widest, shares = z_of(LEVEL) / sqrt(4 * games.games), []
    if widest > precision:
        return ceil(variant.games * max((widest / precision) ** 2, 1.02))
    # Trainings also differ by the luck of their games, and more games do remove that part.
    hopeful = (
        _margin(share) > precision
        and _margin(by_games(share)) > FINEST * precision
        and not _is_out_of_reach(share, precision)
        for share in shares
    )
    return variant.games * (2 if any(hopeful) else 1)


class Shortfall(NamedTuple):
    """A variant that stopped short of the precision, because its trainings differ."""

    variant: VariantSummary
    margin: float  # the widest of any side's share of the wins
    trainings: int  # about how many would reach it


def _trainings_needed(share: Share, trainings: int, precision: float) -> int:
    """With as many games for each as now."""
    if share.luck is None or share.luck.error == inf:
        return 2 * trainings
    variance = trainings * share.luck.error**2
    needed = max(ceil(variance * (z_of(LEVEL) / precision) ** 2), trainings + 1)
    while t_of(LEVEL, needed - 1) * sqrt(variance / needed) > precision:
        needed += 1
    return needed


def out_of_reach(summary: Summary) -> list[Shortfall]:
    """The variants for which `--precision` gave up."""
    precision, found = summary.manifest.precision, []
    for each in summary.variants:
        if precision and each.rests and not each.partial and not each.outcomes.only_scored:
            widest = max(_shares(each.jackknife, each.variant.seats), key=_margin, default=None)
            if widest and _margin(by_games(widest)) <= precision < _margin(widest):
                needed = _trainings_needed(widest, each.variant.trainings, precision)
                found.append(Shortfall(each, _margin(widest), needed))
    return found


def catch_up(run: Run) -> None:
    """Ask for the games that the stored ones call for: a run may have stopped between rounds."""
    for variant in run.manifest.variants:
        while (precision := run.manifest.precision) and not run.missing(variant):
            if (needed := _games_needed(run, variant, precision)) == variant.games:
                break
            variant.games = needed


def play_to_precision(session: Session, precision: float) -> None:
    """Raise each variant's games until no side's 95% interval reaches beyond ± `precision`.

    Where a bot's trainings differ, no number of games may do. `out_of_reach` then says so.
    """
    run = session.run
    unsure = list(run.manifest.variants)
    while unsure:
        session.play(unsure)
        needed = [(variant, _games_needed(run, variant, precision)) for variant in unsure]
        unsure = [v.model_copy(update={"games": games}) for v, games in needed if games > v.games]
