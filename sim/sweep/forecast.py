"""How long the work that a run lacks will take, by all that has been timed so far."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from sim.sweep.backlog import Todo
from sim.sweep.manifest import Variant
from sim.sweep.timing import ENOUGH, Pace, Timing

PLAIN_MOVE = 8e-6  # seconds; a unit of effort, unless the game's own moves take longer
LARGE = 1_000  # games of a batch
OUTGROWN = 4  # a batch this many times all before it is rid of their fixed costs, and replaces them


class Cost(NamedTuple):
    """Seconds of one worker."""

    training: float = 0.0  # the most, as a training may stop early
    games: float = 0.0
    twins: float = 0.0

    @property
    def total(self) -> float:
        return sum(self)


def lineup(variant: Variant) -> frozenset[str]:
    return frozenset(variant.players)


def spread(variants: Sequence[Variant], most: int) -> list[Variant]:
    """The first, the last, and others evenly between."""
    places = {round(k * (len(variants) - 1) / max(most - 1, 1)) for k in range(most)}
    return [variants[place] for place in sorted(places)]


def to_probe(variants: Sequence[Variant], workers: int) -> list[Variant]:
    """A few of each line-up, from the first to the last. The others are taken to be like them."""
    by_lineup: dict[frozenset[str], list[Variant]] = defaultdict(list)
    for variant in {variant.key: variant for variant in variants}.values():
        by_lineup[lineup(variant)].append(variant)
    count = max(max(2 * workers, 3) // max(len(by_lineup), 1), 1)
    return [variant for each in by_lineup.values() for variant in spread(each, count)]


class Paces:
    """What the probes and the real batches of a session have shown."""

    def __init__(self) -> None:
        self.move = PLAIN_MOVE
        self._probed: dict[str, Pace] = {}  # by a variant's key
        self._played: dict[str, Pace] = {}
        self._lineups: dict[str, frozenset[str]] = {}

    def add_probe(self, variant: Variant, timing: Timing) -> None:
        self.move = max(timing.move or 0.0, self.move)
        if timing.pace:
            self._probed[variant.key], self._lineups[variant.key] = timing.pace, lineup(variant)

    def add_batch(self, variant: Variant, plays: int, in_play: float, in_all: float) -> None:
        """What a small batch spends outside play is a fixed cost, and says nothing of the rest."""
        seconds = in_all if plays >= LARGE else in_play
        before = self._played.get(variant.key)
        if before and plays < OUTGROWN * (earlier := before.seconds / before.each):
            plays, seconds = plays + round(earlier), seconds + before.seconds
        if plays and seconds:
            self._played[variant.key] = Pace(seconds / plays, seconds)
            self._lineups[variant.key] = lineup(variant)

    def reckoner(self) -> Callable[[Variant], float | None]:
        """Gives the seconds of one of a variant's games: its own if well timed, or its like's."""
        best = dict(self._probed)
        for key, pace in self._played.items():
            if key not in best or pace.seconds > best[key].seconds:
                best[key] = pace
        by_lineup = defaultdict(list)
        for key, pace in best.items():
            by_lineup[self._lineups[key]].append(pace)
        usual = {
            bots: fmean([p.each for p in paces if p.seconds >= ENOUGH] or [min(paces).each])
            for bots, paces in by_lineup.items()
        }

        def each(variant: Variant) -> float | None:
            own = best.get(variant.key)
            return own.each if own and own.seconds >= ENOUGH else usual.get(lineup(variant))

        return each

    def cost(self, todos: Iterable[Todo], guess: bool = False) -> Cost | None:
        """None if a line-up has not been timed, unless it may `guess` from the others."""
        pace_of = self.reckoner()
        paces = {todo: pace_of(todo.variant) for todo in todos}
        known = [pace for pace in paces.values() if pace is not None]
        if len(known) < len(paces) and not (guess and known):
            return None
        usual = fmean(known or [0.0])
        games = {todo: (todo.total - todo.done) * (pace or usual) for todo, pace in paces.items()}
        twins = (seconds * (todo.plays - 1) for todo, seconds in games.items())
        return Cost(0.0, sum(games.values()), sum(twins))
