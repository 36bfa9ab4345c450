"""One question about a move, and the games that it has been given so far."""

from dataclasses import dataclass, field, replace
from math import ceil
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from sim.engine.contract.bots import search_budget
from sim.engine.play.restraints import Kind, Restraint
from sim.stats.estimate import ALPHA, Estimate
from sim.stats.paired import NO_CHANGE, Change
from sim.studies.impact.records import Records, Yardstick
from sim.sweep.manifest import Variant
from sim.sweep.restrained import restrained
from sim.sweep.run import Run

THIRDS = ("early", "middle", "late")
FEWEST = 100  # games for a look before the last
Status = Literal["costs", "little", "helps", "open"]


@dataclass(frozen=True)
class Looks:
    """The sizes at which an experiment is looked at, and how sure each interval has to be."""

    sizes: tuple[int, ...]

    @classmethod
    def up_to(cls, games: int, seats: int) -> "Looks":
        """An eighth, a quarter, half and all of the games. Every seat is watched equally often."""
        sizes = [games // part for part in (8, 4, 2) if games // part >= FEWEST] + [games]
        return cls(tuple(ceil(size / seats) * seats for size in sizes))

    def level(self, tests: int) -> float:
        """At which the intervals of so many tests all hold at every look, 19 times in 20."""
        return 1 - ALPHA / (max(tests, 1) * len(self.sizes))


class Levels(NamedTuple):
    """Of the intervals in each family of tests."""

    changes: float  # by the bans, the forced moves and the slips
    pairs: float  # of moves, in their worth
    shares: float  # offered and taken


def status_of(change: Estimate, much: float) -> Status:
    if change.bounds is None:
        return "open"
    low, high = change.bounds
    if high < -much:
        return "costs"
    return "helps" if low > much else "little" if -much < low and high < much else "open"


@dataclass(frozen=True)
class Table:
    """One set of rules, with all that its experiments share."""

    base: Variant
    looks: Looks
    yardstick: Yardstick
    levels: Levels
    most_moves: int
    bans_several: bool  # a compiled game's search can ban only one of its bare numbers

    @property
    def learns(self) -> bool:
        return self.base.trainings > 1

    @property
    def adapts(self) -> bool:
        """Whether its bot plans for a ban."""
        return self.learns or bool(search_budget(self.base.players[0]))

    def arm(self, kind: Kind, *moves: str, adapted: bool = False, **more: Any) -> Variant:
        restraint = Restraint(kind, moves, most_moves=self.most_moves, **more)
        words = [kind.replace("_", " "), " + ".join(moves)]
        words += [f"for {restraint.instead}"] if restraint.instead else []
        words += [] if restraint.third is None else [THIRDS[restraint.third]]
        return restrained(self.base, restraint, " ".join(filter(None, words)), adapted)


@dataclass(eq=False)
class Experiment:
    """`treated` against `control`, or else the free games. With neither, nothing can change."""

    table: Table
    treated: Variant | None
    control: Variant | None = None
    look: int = 0
    reach: float = 1.0  # the share of seats that it can touch
    unadapted: Change | None = None  # of the same ban, if the bot has now adapted to it
    at_worst: Change | None = field(init=False, default=None)  # if the control does badly too
    change: Change | None = field(init=False, default=None)
    records: Records | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.change = None if self.treated else NO_CHANGE

    @property
    def is_due(self) -> bool:
        return bool(self.treated) and (self.records is None or len(self.records.games) < self.games)

    @property
    def games(self) -> int:
        return self.table.looks.sizes[self.look] if self.treated else 0

    @property
    def to_play(self) -> list[Variant]:
        arms = filter(None, (self.treated, self.control))
        return [arm.model_copy(update={"games": self.games}) for arm in arms]

    def measure(self, run: Run) -> None:
        self.records, *others = (Records(run, variant) for variant in self.to_play)
        yardstick = self.table.yardstick
        if self.treated and self.treated.restraint and self.treated.restraint.kind == "slip":
            self.change = yardstick.slip(self.records, *others)
            return
        self.change = treated = yardstick.change(self.records)
        if not others:
            return
        control = yardstick.change(others[0])
        if self.unadapted:  # a seat that learned on and got worse would go back to its old ways
            by_value = attrgetter("value")
            treated = max(treated, self.unadapted, key=by_value)
            control = max(NO_CHANGE, control, key=by_value)
        self.change = treated - control
        if yardstick.measure == "wins" and control.value > 0 < yardstick.par:
            # It loses the same part of the usual share as of the control's larger one.
            self.change = self.change.times(yardstick.par / (yardstick.par + control.value))
        # Two seats that both lose nearly all their games differ little, whatever the move is worth.
        self.at_worst = treated if control.value < -self.much else None

    def go_on(self) -> None:
        """To the next look, if there is one, and it has not been asked for already."""
        if self.treated and not self.is_due:
            self.look = min(self.look + 1, len(self.table.looks.sizes) - 1)

    def go_on_if_open(self) -> None:
        if self.status == "open":
            self.go_on()

    @property
    def is_spent(self) -> bool:
        return self.treated is None or self.look == len(self.table.looks.sizes) - 1

    @property
    def estimate(self) -> Estimate:
        found = self.change.estimate(self.table.levels.changes) if self.change else Estimate(0.0)
        worst = self.at_worst.estimate(self.table.levels.changes).low if self.at_worst else None
        if worst is None or found.low is None:
            return found
        return replace(found, low=min(found.low, worst))

    @property
    def much(self) -> float:
        """A rare card is judged by what it does to the seats that are offered it."""
        return self.table.yardstick.much * self.reach

    @property
    def status(self) -> Status:
        return status_of(self.estimate, self.much) if self.treated else "little"

    @property
    def games_played(self) -> int:
        return self.games * len(self.to_play)

    @property
    def handed_over(self) -> int:
        return int(self.records.choices["handed_over"].sum()) if self.records else 0
