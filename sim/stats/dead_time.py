"""The share of a game that is played after its winner's chance has passed 90% for good.

The leader's chance is fitted from what the table can see: the gap to the next seat, the number
of the step, and whether more than two seats are still in. The last two make a *stage*. Within a
stage the fit is isotonic in the gap, and only the gap at which it passes 90% is needed: the one
above which wins − 0.9 × checkpoints is largest.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sim.stats.luck import Luck, luck_of
from sim.stats.means import Moments
from sim.stats.samples import Floats, Mean
from sim.stats.standings import Block, Flags, Ints
from sim.stats.trainings import Split

FEWEST = 50  # games with one winner that a fit needs
FOLDS = 19  # a prime above any number of seats, so that no fold follows a rotation of the bots
STEP_BINS, GAP_BINS = 24, 64
CELLS = 2 * STEP_BINS * GAP_BINS
NOT_LEADING = CELLS  # one more cell, in which no game is ever decided
REFITS, REFIT_NOISE, REFIT_POINTS = 24, 1.5, 100_000


@dataclass(frozen=True)
class _Paths:
    """The cells that the winners of some games passed through since they last did not lead."""

    cells: NDArray[np.uint16]
    left: NDArray[np.int32]  # steps that remained after the one from this cell
    starts: Ints
    steps: Ints
    folds: Ints
    trainings: Ints

    def dead(self, decided: Flags) -> Floats:
        """Each game's share of dead steps, given which of the cells in the paths are decided."""
        left = np.where(decided, np.iinfo(np.int32).max, self.left)
        return np.minimum(np.minimum.reduceat(left, self.starts), self.steps) / self.steps


class DeadTime:
    """Takes blocks of games, then judges each fold by the fit to all the others."""

    def __init__(self, split: Split) -> None:
        self._split = split
        self._games = 0
        self._edges: tuple[Floats, Floats] | None = None
        self._surplus = np.zeros((FOLDS, CELLS))  # 10 × the leader's wins − 9 × checkpoints
        self._by_training = np.zeros((split.count, CELLS))  # the same
        self._paths: list[_Paths] = []

    def add(self, block: Block) -> None:
        folds = (self._games + np.arange(len(block.sizes))) % FOLDS
        self._games += len(block.sizes)
        # Who would have won an unfinished game is not known, so it teaches nothing.
        counted = block.finished[block.game]
        counted[block.starts + block.sizes - 1] = False
        at = np.flatnonzero(counted)
        game, leader = block.game[at], block.leader[at]
        if not len(at):
            return
        step = at - block.starts[game]
        cells = self._cells(block, at, step)
        led, won = leader > 0, block.won_by(leader, game)
        surplus, trainings = won * 10.0 - led * 9.0, self._split.training(block.numbers)
        for sums, rows in ((self._surplus, folds), (self._by_training, trainings)):
            if len(sums) > 1:
                sums += np.bincount(rows[game] * CELLS + cells, surplus, sums.size).reshape(
                    -1, CELLS
                )
        cells[won == 0] = NOT_LEADING
        # Nobody's chance ends above 90% in a shared win, so it has no dead time to tell, as a draw.
        alone = block.won.sum(axis=0) == 1
        keep = _deciding(game, cells, alone[game], len(block.sizes))
        if len(keep):
            games, starts = np.unique(game[keep], return_index=True)
            left = (block.sizes[game[keep]] - 2 - step[keep]).astype(np.int32)
            steps = block.sizes[games] - 1
            kept = cells[keep].astype(np.uint16)
            self._paths.append(_Paths(kept, left, starts, steps, folds[games], trainings[games]))

    def sample(self) -> Mean | None:
        if sum(len(paths.steps) for paths in self._paths) < FEWEST:
            return None
        decided = _decided(self._surplus.sum(axis=0) - self._surplus)
        moments = Moments()
        for paths in self._paths:
            folds = np.repeat(paths.folds, np.diff(paths.starts, append=len(paths.cells)))
            moments.add(paths.dead(decided[folds, paths.cells]))
        mean = moments.mean(floor=0, ceiling=1)
        if mean is None:
            return None
        # The two errors come from the same games; their sum holds however they are correlated.
        return replace(mean, seen_error=mean.seen_error + self._error_of_fit(), luck=self._luck())

    def _luck(self) -> Luck | None:
        """A training is left out of both the fit and the mean."""
        if self._split.count == 1:
            return None
        trainings = np.concatenate([paths.trainings for paths in self._paths])
        held = np.bincount(trainings, minlength=self._split.count)
        total = self._by_training.sum(axis=0)
        whole, *rests = (
            np.concatenate([paths.dead(fit[paths.cells]) for paths in self._paths])
            for fit in _decided(np.vstack([total, total - self._by_training]))
        )
        kept = (dead[trainings != training] for training, dead in enumerate(rests))
        means = (dead.mean() if len(dead) else np.nan for dead in kept)
        return luck_of(self._split.key, whole.mean(), means, held)

    def _cells(self, block: Block, at: Ints, step: Ints) -> Ints:
        gap = -np.fmax.reduce(np.where(block.on_top, -np.inf, block.behind), axis=0)[at]
        if self._edges is None:
            self._edges = _edges(step, STEP_BINS), _edges(gap[np.isfinite(gap)], GAP_BINS)
        steps, gaps = self._edges
        step_bins = np.searchsorted(steps, np.arange(step.max() + 1))
        stage = 2 * step_bins[step] + (block.still_in[at] > 2)
        return stage * GAP_BINS + np.searchsorted(gaps, gap)

    def _error_of_fit(self) -> float:
        """How far the mean moves when the folds are weighted at random and the fit is repeated.

        The noise is overstated, because a cell whose chance is close to 90% moves the mean in a
        jump, which an ordinary bootstrap too often misses.
        """
        noise = REFIT_NOISE * np.random.default_rng(0).standard_normal((REFITS // 2, FOLDS))
        noise -= noise.mean(axis=1, keepdims=True)
        weights = 1 + np.vstack([np.zeros(FOLDS), noise, -noise])
        fits = _decided(np.einsum("rf,fc->rc", weights, self._surplus))
        totals, games, points = np.zeros(len(fits)), 0, 0
        for paths in self._paths:
            cells = paths.cells.astype(np.intp)
            totals += [paths.dead(fit[cells]).sum() for fit in fits]
            games, points = games + len(paths.steps), points + len(cells)
            if points > REFIT_POINTS:
                break
        return float(np.sqrt(np.mean((totals[1:] - totals[0]) ** 2)) / games)


def _edges(values: Floats | Ints, bins: int) -> Floats:
    """The upper ends of all but the last of some bins that are about equally full."""
    if not len(values):
        return np.zeros(0)
    return np.unique(np.sort(values)[np.arange(1, bins) * len(values) // bins]).astype(float)


def _deciding(game: Ints, cells: Ints, has_winner: Flags, games: int) -> Ints:
    """The checkpoints that may turn out to be the last at which their game was still open."""
    trailed = np.flatnonzero(cells == NOT_LEADING)
    since = np.zeros(games, dtype=np.int64)
    np.maximum.at(since, game[trailed], trailed)
    keep = np.flatnonzero(has_winner & (np.arange(len(game)) >= since[game]))
    if len(keep) > 100 * games:  # Only the last visit to a cell matters, which bounds the memory.
        backwards = keep[::-1]
        _, last = np.unique(game[backwards] * (CELLS + 1) + cells[backwards], return_index=True)
        keep = np.sort(backwards[last])
    return keep


def _decided(surplus: Floats) -> Flags:
    """For each row of surpluses, the cells in which the leader's fitted chance is above 90%."""
    widest_first = surplus.reshape(len(surplus), -1, GAP_BINS)[..., ::-1]
    running = widest_first.cumsum(axis=2)
    passed = np.where(running.max(axis=2) > 0, running.argmax(axis=2) + 1, 0)
    decided = np.arange(GAP_BINS) >= GAP_BINS - passed[..., None]
    return np.column_stack([decided.reshape(len(surplus), CELLS), np.zeros(len(surplus), bool)])
