"""Cutting the missing games into batches, by the time and the memory that they turn out to take."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil

from sim.sweep.manifest import STANDINGS_KEPT, Variant
from sim.sweep.run import Run
from sim.sweep.tables import GAMES, TABLES, TWIN_PHASES, TWINS

MOST_GAMES = 50_000  # in a batch
MOST_WITH_STANDINGS = 2_000
BATCH_BYTES = 24_000_000  # of a batch's tables in memory, about; it ends early at twice that
GROWTH = 16  # a batch is at most this many times the games that its pace was measured on


@dataclass(eq=False)
class Todo:
    """The games of one variant that some tables lack, and how long they have taken."""

    variant: Variant
    waiting: list[range]
    tables: tuple[str, ...] = (GAMES,)
    total: int = field(init=False)
    started: int = 0
    done: int = 0
    seconds: float = 0.0
    bytes_a_game: float = 1.0  # in its latest batch

    def __post_init__(self) -> None:
        self.total = sum(map(len, self.waiting))

    @property
    def plays(self) -> int:
        """How often each of its games is played."""
        return 1 + len(TWIN_PHASES) * (TWINS in self.tables)


def todos_for(variant: Variant, missing: Mapping[str, list[range]]) -> list[Todo]:
    """A variant's games, grouped by the tables that they are `missing` from."""
    cuts = sorted(
        {end for gaps in missing.values() for gap in gaps for end in (gap.start, gap.stop)}
    )
    waiting = defaultdict(list)
    for first, end in pairwise(cuts):
        lacking = (table for table, gaps in missing.items() if any(first in gap for gap in gaps))
        waiting[tuple(lacking)].append(range(first, end))
    return [Todo(variant, gaps, tables) for tables, gaps in waiting.items() if tables]


def todos_in(run: Run, variants: Iterable[Variant]) -> list[Todo]:
    """All that a run lacks of these variants."""
    gaps = ((each, {table: run.missing(each, table) for table in TABLES}) for each in variants)
    return [todo for each in gaps for todo in todos_for(*each)]


class Backlog:
    """Takes the variants in turn, so that a run that is cut short has some games of each."""

    def __init__(self, todos: list[Todo]) -> None:
        self.todos = [todo for todo in todos if todo.total]
        self.total = sum(todo.total for todo in self.todos)
        self.done = 0
        self._by_variant: dict[int, list[int]] = defaultdict(lambda: [0, 0])  # started, and all
        for todo in self.todos:
            self._by_variant[id(todo.variant)][1] += todo.total
        self._by_bots: dict[frozenset[str], list[float]] = {}  # plays done, and their seconds

    def _measure(self, todo: Todo) -> tuple[float, float]:
        """Games and seconds to go by: the todo's own, or else those of the same bots."""
        if todo.done:
            return todo.done, todo.seconds
        games, seconds = self._by_bots.get(frozenset(todo.variant.players), (0, 0))
        return min(games, 4), todo.plays * seconds * min(games, 4) / max(games, 1)

    def _turn(self, todo: Todo) -> tuple[float, int]:
        """The variant that has got least far comes first, and of its games the earliest."""
        started, total = self._by_variant[id(todo.variant)]
        return started / total, todo.waiting[0].start

    def take(self, seconds: float, workers: int) -> tuple[Todo, range] | None:
        """The next batch, of about this many seconds."""
        todo = min((todo for todo in self.todos if todo.waiting), key=self._turn, default=None)
        if todo is None:
            return None
        gap = todo.waiting.pop(0)
        games, took = self._measure(todo)
        pace = max(took / games, 1e-9) if games else seconds
        left = self.total - sum(todo.started for todo in self.todos)
        share = max(left / workers, 0.1 / pace)  # near the end, leave some for the other workers
        most = MOST_WITH_STANDINGS if gap.start < STANDINGS_KEPT else MOST_GAMES
        fitting = BATCH_BYTES // todo.bytes_a_game
        size = max(ceil(min(seconds / pace, GROWTH * games, share, most, fitting)), 1)
        if gap[size:]:
            todo.waiting.insert(0, gap[size:])
        todo.started += len(gap[:size])
        self._by_variant[id(todo.variant)][0] += len(gap[:size])
        return todo, gap[:size]

    def put_back(self, todo: Todo, games: range) -> None:
        """Those for which their batch had no room."""
        if games:
            insort(todo.waiting, games, key=lambda gap: gap.start)
            todo.started -= len(games)
            self._by_variant[id(todo.variant)][0] -= len(games)

    def record(self, todo: Todo, games: int, seconds: float, size: int = 0) -> None:
        """`size` is that of their tables in memory."""
        todo.bytes_a_game = max(size / max(games, 1), 1.0)
        todo.done += games
        todo.seconds += seconds
        self.done += games
        measured = self._by_bots.setdefault(frozenset(todo.variant.players), [0, 0])
        measured[0] += games * todo.plays
        measured[1] += seconds
