"""The data of two figures: the chance of winning by lead, and the change in a lead by its size."""

from dataclasses import dataclass

import numpy as np

from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.goes import Goes
from sim.stats.samples import FEW, Floats, widened, wilson
from sim.stats.standings import Block, Ints
from sim.stats.trainings import Split

PHASES = (25, 50, 75)
BINS = 15  # odd, so that one is centred on no lead


@dataclass(frozen=True)
class WinChance:
    """How often a seat with about this lead, this far into a game with a winner, won it."""

    phase: int  # percent of the game's steps: 25, 50 or 75
    lead: float  # the mean lead in this bin
    chance: Estimate
    games: int


@dataclass(frozen=True)
class LeadChange:
    """The mean change over a step of a lead of about this size. `snowball` is the slope."""

    lead: float
    change: Estimate


def phase_leads(block: Block) -> Floats:
    """The leads at each phase, then the shares of the win, as seats by games. NaN for one out."""
    places = [block.at(phase) for phase in PHASES]
    leads = [np.where(block.stepping[:, at], block.leads[:, at], np.nan) for at in places]
    return np.array([*leads, block.shares])


def win_chances(blocks: list[Floats], whole: bool, numbers: Ints, split: Split) -> list[WinChance]:
    """From each block's `phase_leads`, and the `numbers` of all their games.

    Seats of one game in one bin count as no more than one game in Wilson's interval.
    """
    most = max(each.shape[1] for each in blocks)  # the number of teams can differ
    padding = (((0, 0), (0, most - each.shape[1]), (0, 0)) for each in blocks)
    padded = [np.pad(b, by, constant_values=np.nan) for b, by in zip(blocks, padding, strict=True)]
    *leads, won = np.dstack(padded)
    points = []
    for phase, phase_lead in zip(PHASES, leads, strict=True):
        seat, game = np.nonzero(np.isfinite(phase_lead) & (won > 0).any(axis=0))
        hits = won[seat, game]
        rows = np.array([[phase_lead[seat, game]], [hits], [np.ones(len(hits))]])
        for lead, places, wins, seats in _binned(rows[0], rows[1], rows[2], game, whole):
            chance = wins.sum() / seats.sum()
            games = seats.sum() ** 2 / (seats**2).sum()
            bounds = wilson(chance, np.sqrt(chance * (1 - chance)), games, LEVEL)
            luck = split.luck_of_ratio(numbers[places], wins, seats)
            bounds = widened(chance, bounds, luck, LEVEL)
            points.append(WinChance(phase, lead, between(chance, *bounds), len(seats)))
    return points


def lead_changes(
    goes: Goes, leads: Floats, changes: Floats, steps: Floats, split: Split
) -> list[LeadChange]:
    """From each seat's lead and its change in each go, both measured from what is usual."""
    weights = steps * (goes.still_in & np.isfinite(leads) & np.isfinite(changes))
    bins = _binned(leads, changes, weights, goes.game, goes.block.whole)
    numbers = goes.block.numbers
    means = (
        (lead, split.ratio(numbers[at], changed, lasted)) for lead, at, changed, lasted in bins
    )
    return [LeadChange(lead, mean.estimate()) for lead, mean in means if mean]


def _binned(
    leads: Floats, values: Floats, weights: Floats, game: Ints, whole: bool
) -> list[tuple[float, Ints, Floats, Floats]]:
    """For each bin that enough games reach: its mean lead, they, and their values and weights.

    The three tables have a column for each entry of `game`. What has no weight is left out.
    """
    counted = weights > 0
    sizes = np.abs(leads[counted])
    if not len(sizes):
        return []
    # The outermost bins take in the rare leads beyond them.
    reach = float(np.quantile(sizes, 0.99, overwrite_input=True)) or float(sizes.max()) or 1.0
    side, games = BINS // 2, int(game.max()) + 1
    # A bin narrower than a point would sort games by the step's number, and so by their length.
    width = np.ceil(reach / side) if whole else reach / side
    counts, sums, totals = np.zeros((BINS, games)), np.zeros((BINS, games)), np.zeros(BINS)
    for row, kept in enumerate(counted):  # a row at a time fits the processor's cache
        lead, weight = leads[row][kept], weights[row][kept]
        away = np.minimum(np.abs(lead) / width + 0.5 + 1e-9, side)
        bins = side + np.copysign(away, lead).astype(np.int64)
        cells = bins * games + game[kept]
        counts += np.bincount(cells, weight, counts.size).reshape(BINS, games)
        sums += np.bincount(cells, values[row][kept], sums.size).reshape(BINS, games)
        totals += np.bincount(bins, lead * weight, BINS)
    return [
        (float(total / count.sum()), np.flatnonzero(count), summed[count > 0], count[count > 0])
        for total, summed, count in zip(totals, sums, counts, strict=True)
        if np.count_nonzero(count) >= FEW
    ]
