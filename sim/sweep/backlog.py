"""Cutting the missing games into batches, by how long they turn out to take."""

from dataclasses import dataclass, field
from math import ceil
from statistics import fmean

from sim.sweep.manifest import STANDINGS_KEPT, Variant

MOST_GAMES = 50_000  # in a batch
MOST_WITH_STANDINGS = 2_000
GROWTH = 16  # a batch is at most this many times the games that its pace was measured on


@dataclass(eq=False)
class Line:
    """One variant's share of the backlog."""

    variant: Variant
    waiting: list[range]
    total: int = field(init=False)
    started: int = 0
    done: int = 0
    seconds: float = 0.0

    def __post_init__(self) -> None:
        self.total = sum(map(len, self.waiting))


class Backlog:
    """Takes the variants in turn, so that a run that is cut short has some games of each."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = [line for line in lines if line.total]
        self.total = sum(line.total for line in self.lines)
        self.done = 0
        self._by_bots: dict[frozenset[str], list[float]] = {}  # games done, and their seconds

    def _measure(self, line: Line) -> tuple[float, float]:
        """Games and seconds to go by: the line's own, or else those of the same bots."""
        if line.done:
            return line.done, line.seconds
        games, seconds = self._by_bots.get(frozenset(line.variant.bots), (0, 0))
        return min(games, 4), seconds * min(games, 4) / max(games, 1)

    def take(self, seconds: float, workers: int) -> tuple[Line, range] | None:
        """The next batch, of about this many seconds."""
        waiting = (line for line in self.lines if line.waiting)
        line = min(waiting, key=lambda line: line.started / line.total, default=None)
        if line is None:
            return None
        gap = line.waiting.pop(0)
        games, took = self._measure(line)
        pace = max(took / games, 1e-9) if games else seconds
        left = self.total - sum(line.started for line in self.lines)
        share = max(left / workers, 0.1 / pace)  # near the end, leave some for the other workers
        most = MOST_WITH_STANDINGS if gap.start < STANDINGS_KEPT else MOST_GAMES
        size = max(ceil(min(seconds / pace, GROWTH * games, share, most)), 1)
        if gap[size:]:
            line.waiting.insert(0, gap[size:])
        line.started += len(gap[:size])
        return line, gap[:size]

    def record(self, line: Line, games: int, seconds: float) -> None:
        line.done += games
        line.seconds += seconds
        self.done += games
        measured = self._by_bots.setdefault(frozenset(line.variant.bots), [0, 0])
        measured[0] += games
        measured[1] += seconds

    def seconds_left(self) -> float | None:
        """Of one worker's time, or None before any game has ended."""
        measures = [self._measure(line) for line in self.lines]
        paces = [seconds / games if games else None for games, seconds in measures]
        if not (known := [pace for pace in paces if pace is not None]):
            return None
        usual = fmean(known)
        pairs = zip(self.lines, paces, strict=True)
        return sum((line.total - line.done) * (usual if p is None else p) for line, p in pairs)
