"""The data of two figures: the chance of winning by lead, and the change in a lead by its size."""

from dataclasses import dataclass

import numpy as np

from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.goes import Goes
from sim.stats.means import ratio_of_sums
from sim.stats.samples import FEW, Floats, wilson
from sim.stats.standings import Block, Flags, Ints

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
    """Leads as phases by seats by games; NaN for a seat that is out."""
    places = [block.at(phase) for phase in PHASES]
    return np.array([np.where(block.stepping[:, at], block.leads[:, at], np.nan) for at in places])


def win_chances(leads: Floats, won: Flags, whole: bool) -> list[WinChance]:
    """Seats of one game in one bin count as no more than one game in Wilson's interval."""
    points = []
    for phase, phase_lead in zip(PHASES, leads, strict=True):
        seat, game = np.nonzero(np.isfinite(phase_lead) & won.any(axis=0))
        hits = won[seat, game].astype(float)
        for lead, wins, seats in _binned(phase_lead[seat, game], hits, game, whole):
            chance = wins.sum() / seats.sum()
            games = seats.sum() ** 2 / (seats**2).sum()
            bounds = wilson(chance, np.sqrt(chance * (1 - chance)), games, LEVEL)
            points.append(WinChance(phase, lead, between(chance, *bounds), len(seats)))
    return points


def lead_changes(goes: Goes, leads: Floats, changes: Floats, steps: Floats) -> list[LeadChange]:
    """From each seat's lead and its change in each go, both measured from what is usual."""
    seat, go = np.nonzero(goes.still_in & (steps > 0) & np.isfinite(leads + changes))
    bins = _binned(leads[seat, go], changes[seat, go], goes.game[go], goes.block.whole, steps[go])
    means = ((lead, ratio_of_sums(changed, lasted)) for lead, changed, lasted in bins)
    return [LeadChange(lead, mean.estimate()) for lead, mean in means if mean]


def _binned(
    leads: Floats, values: Floats, game: Ints, whole: bool, weights: Floats | None = None
) -> list[tuple[float, Floats, Floats]]:
    """For each bin that enough games reach: its mean lead, and their sums and counts of values."""
    if not len(leads):
        return []
    # The outermost bins take in the rare leads beyond them.
    reach = float(np.quantile(np.abs(leads), 0.99)) or float(np.abs(leads).max()) or 1.0
    side = BINS // 2
    # A bin narrower than a point would sort games by the step's number, and so by their length.
    width = np.ceil(reach / side) if whole else reach / side
    away = np.minimum(np.abs(leads) / width + 0.5 + 1e-9, side).astype(np.int64)
    bins = side + np.where(leads < 0, -away, away)
    games = int(game.max()) + 1
    cells = bins * games + game
    counts = np.bincount(cells, weights, BINS * games).reshape(BINS, games).astype(float)
    sums = np.bincount(cells, values, BINS * games).reshape(BINS, games).astype(float)
    totals = np.bincount(bins, leads if weights is None else leads * weights, BINS)
    return [
        (float(total / count.sum()), summed[count > 0], count[count > 0])
        for total, summed, count in zip(totals, sums, counts, strict=True)
        if np.count_nonzero(count) >= FEW
    ]
