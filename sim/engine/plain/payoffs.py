"""What a seat's moves have brought it, against each set of moves that others made at that time."""

from math import inf, sqrt
from typing import Any

from sim.engine.play.margins import TINY
from sim.engine.play.search import DOUBT

MARGIN_WEIGHT = 2.0  # the whole range of margins is worth this, over the root of the simulations
LEAST_TRUST, MOST_TRUST = 1e-3, 8.0  # in a move's overall mean, counted in simulations
Others = tuple[Any, ...]  # the moves of the other choosers, in the order of their seats


class _Row:
    """For each move: its simulations, and the sums of their shares of a win and their margins."""

    def __init__(self, moves: int) -> None:
        self.counts, self.wins, self.margins = [0] * moves, [0.0] * moves, [0.0] * moves

    def add(self, move: int, win: float, margin: float) -> tuple[float, float]:
        """Returns what this adds to the squared distances of each from their mean."""
        count = self.counts[move]
        self.counts[move] += 1
        off_win, off_margin = win * count - self.wins[move], margin * count - self.margins[move]
        self.wins[move] += win
        self.margins[move] += margin
        pairs = count * (count + 1) or 1
        return off_win * off_win / pairs, off_margin * off_margin / pairs

    def sums(self, weight: float) -> list[float]:
        return [win + weight * margin for win, margin in zip(self.wins, self.margins, strict=True)]


class Payoffs:
    """Estimates each move's value against given others. Where that pairing is rare or its results
    are noisy, the estimate leans on the move's mean against all."""

    def __init__(self, moves: int) -> None:
        self.visits = self.repeats = 0  # the second counts those whose pairing was not new
        self.overall, self._all = _Row(moves), _Row(1)
        self.rows: dict[Others, _Row] = {}
        self._within, self._total = [0.0, 0.0], [0.0, 0.0]  # squares, of wins and of margins
        self.noise = 0.0  # the variance of one pairing's results
        self._weight, self._trust = 0.0, MOST_TRUST  # of a margin, and in the overall means
        self._origin: float | None = None  # the first margin, from which the rest are measured
        self._lowest, self._highest = inf, -inf
        self._known: dict[Others | None, list[float]] = {}  # until the next result

    def add(self, move: int, others: Others, win: float, margin: float | None) -> None:
        if margin is None:
            margin = self._all.margins[0] / max(self.visits, 1)
        else:
            self._origin = margin if self._origin is None else self._origin
            margin -= self._origin
            self._lowest, self._highest = min(self._lowest, margin), max(self._highest, margin)
        if (row := self.rows.get(others)) is None:
            row = self.rows[others] = _Row(len(self.overall.counts))
        self.visits += 1
        self.repeats += row.counts[move] > 0
        self.overall.add(move, win, margin)
        for squares, (of_win, of_margin) in (
            (self._within, row.add(move, win, margin)),
            (self._total, self._all.add(0, win, margin)),
        ):
            squares[0] += of_win
            squares[1] += of_margin
        self._reckon()

    def _reckon(self) -> None:
        self._known.clear()
        span = self._highest - self._lowest
        self._weight = weight = MARGIN_WEIGHT / sqrt(self.visits) / span if span > 0 else 0.0
        total = (self._total[0] + weight * weight * self._total[1]) / self.visits
        within = self._within[0] + weight * weight * self._within[1]
        # A few repeats that agree may well be luck.
        self.noise = (within + total / (1 + self.repeats)) / (1 + self.repeats)
        trust = self.noise / (total - self.noise) if total > self.noise else MOST_TRUST
        self._trust = min(max(trust, LEAST_TRUST), MOST_TRUST)

    def count(self, move: int, others: Others) -> int:
        return self.rows[others].counts[move] if others in self.rows else 0

    def values(self, others: Others) -> list[float]:
        """Of each move. There must have been a result."""
        key = others if others in self.rows else None
        if key not in self._known:
            self._known[key] = self._means() if key is None else self._against(self.rows[key])
        return self._known[key]

    def dominated(self) -> set[int]:
        """The moves that another one matches against all others so far, and beats against some."""
        lines = list(zip(*map(self.values, self.rows), strict=True))
        slack = min(self._trust, 0.01) * (max(map(max, lines)) - min(map(min, lines)))
        sums = list(map(sum, lines))
        return {
            move
            for move, line in enumerate(lines)
            if any(
                sum_ > sums[move] + slack * len(line) + TINY
                and all(theirs + slack >= mine for mine, theirs in zip(line, rival, strict=True))
                for rival, sum_ in zip(lines, sums, strict=True)
            )
        }

    def _means(self) -> list[float]:
        mean, trust = self._all.sums(self._weight)[0] / self.visits, min(self._trust, 1.0)
        pairs = zip(self.overall.sums(self._weight), self.overall.counts, strict=True)
        return [(sum_ + trust * mean) / (n + trust) if n else mean - DOUBT for sum_, n in pairs]

    def _against(self, row: _Row) -> list[float]:
        if None not in self._known:
            self._known[None] = self._means()
        trust = self._trust
        cells = list(zip(row.sums(self._weight), row.counts, self._known[None], strict=True))
        shift = sum([sum_ - n * mean for sum_, n, mean in cells]) / (sum(row.counts) + trust)
        return [(sum_ + trust * (mean + shift)) / (n + trust) for sum_, n, mean in cells]
