"""The experiments under one set of rules, and which of them get more games."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.engine.play.restraints import Kind, Restraint, watched_seat
from sim.stats.estimate import Estimate
from sim.stats.paired import NO_CHANGE, Change
from sim.stats.samples import Share
from sim.studies.impact.columns import Columns
from sim.studies.impact.experiments import Experiment, Table
from sim.studies.impact.records import Records
from sim.sweep.manifest import Variant

Verdict = Literal["must_take", "trap", "unused", "fair", "unclear"]
THIRDS = ("early", "middle", "late")
PILOT = 120  # free games that tell how long a game is, whatever number is asked for
HARDLY = 0.05  # of its offers, under which a move is hardly taken
VANISHES = 0.1  # a way of winning that becomes this much rarer has all but gone
_WORDS = {"ban_for_all": "ban for all", "hand_over": "hand over"}


def arm(table: Table, kind: Kind, moves: tuple[str, ...] = (), adapted: bool = False) -> Variant:
    words = f"{_WORDS.get(kind, kind)} {' + '.join(moves)}".strip()
    return table.variant(Restraint(kind, moves, most_moves=table.most_moves), words, adapted)


class Ban:
    """A ban, which is made fairer to the seat as the need for that shows."""

    def __init__(self, table: Table, moves: tuple[str, ...], bites: bool = True) -> None:
        self.table, self.moves = table, moves
        self.experiment = Experiment(table, arm(table, "ban", moves) if bites else None)
        self.unadapted: Estimate | None = None  # what it cost before a learner had adapted to it

    def amend(self) -> None:
        """Each remedy has a control, since it could change the seat's results by itself."""
        table, moves, now = self.table, self.moves, self.experiment
        if now.is_due or now.control or not now.treated:
            return
        seems_dear = now.is_spent and now.estimate.value < -table.yardstick.much
        if now.handed_over:
            self.experiment = Experiment(
                table, now.treated, arm(table, "hand_over", moves), now.look
            )
        elif table.base.trainings > 1 and (now.status == "costs" or seems_dear):
            self.unadapted = now.estimate
            arms = arm(table, "ban", moves, adapted=True), arm(table, "free", adapted=True)
            self.experiment = Experiment(table, *arms, unadapted=now.change)


@dataclass(eq=False)
class Move:
    name: str
    columns: Columns
    offered: Estimate
    taken: Estimate
    ban: Ban
    force: Experiment
    for_all: Experiment | None = None
    verdict: Verdict = "unclear"
    stands_in_for: str | None = None

    @property
    def worth(self) -> Change:
        """Taking it at the first chance, against never taking it."""
        return (self.force.change or NO_CHANGE) - (self.ban.experiment.change or NO_CHANGE)

    @property
    def figures(self) -> tuple[Experiment, Experiment]:
        return self.ban.experiment, self.force


def _overlap(first: Estimate, second: Estimate) -> bool:
    if first.bounds is None or second.bounds is None:
        return True
    return first.bounds[0] <= second.bounds[1] and second.bounds[0] <= first.bounds[1]


def look_alikes(columns: dict[str, Columns]) -> list[tuple[str, ...]]:
    """Moves whose cards have all the same numbers."""
    by_numbers = defaultdict(list)
    for name, numbers in columns.items():
        by_numbers[tuple(numbers.items())].append(name)
    return [tuple(names) for numbers, names in by_numbers.items() if numbers and len(names) > 1]


def _slips(table: Table) -> dict[str, Experiment]:
    """Which choice slips is drawn before the game. To pick it in a finished game would bias it:
    the last choice before a stroke of bad luck would always seem better made at random."""
    seats, pilot = table.base.seats, table.yardstick.free.choices[:PILOT]
    counts = pilot["by_third"].list.to_array(3).to_numpy()
    by_seat = [
        counts[watched_seat(np.arange(len(counts)), seats) == s].mean(0) for s in range(seats)
    ]
    ends = np.cumsum(np.pad(by_seat, ((0, 0), (1, 0))), axis=1).round(3).tolist()
    slips = {}
    for place, third in enumerate(THIRDS):
        # A seat that has no choice in this third gets a number that no choice has.
        spans = tuple(
            (e[place], e[place + 1]) if e[place] < e[place + 1] else (-1, -1) for e in ends
        )
        restraint = Restraint("slip", (), spans, table.most_moves)
        has_choice = any(first >= 0 for first, _ in spans)
        slips[third] = Experiment(
            table, table.variant(restraint, f"slip {third}") if has_choice else None
        )
    return slips


def _is_told(slip: Estimate, much: float) -> bool:
    """A slip has no verdict. It is enough to know roughly what it costs, or that that is slight."""
    if slip.bounds is None:
        return False
    low, high = slip.bounds
    return (high < 0 and high - low < 2 * much) or max(-low, high) < much / 4


class Inquiry:
    def __init__(self, table: Table, columns: dict[str, Columns]) -> None:
        """`columns` has the moves to test."""
        self.table, free = table, table.yardstick.free
        self.moves: dict[str, Move] = {}
        for name, numbers in columns.items():
            is_choice = bool((free.counts(name, "offers") > free.counts(name, "alone")).any())
            force = Experiment(table, arm(table, "force", (name,)) if is_choice else None)
            use = free.offered(name, table.levels.shares), free.taken(name, table.levels.shares)
            self.moves[name] = Move(name, numbers, *use, Ban(table, (name,), is_choice), force)
        self.alikes = look_alikes(columns)
        self.joint_bans: dict[tuple[str, ...], Ban] = {}
        self.slips = _slips(table)

    @property
    def experiments(self) -> Iterator[Experiment]:
        for move in self.moves.values():
            yield from filter(None, (*move.figures, move.for_all))
        yield from (ban.experiment for ban in self.joint_bans.values())
        yield from self.slips.values()

    def review(self) -> None:
        """Give the verdicts as they stand, and ask for the games that might settle any more."""
        for ban in (*(move.ban for move in self.moves.values()), *self.joint_bans.values()):
            ban.amend()
            ban.experiment.go_on_if_open()
        for move in self.moves.values():
            move.verdict = self._verdict(move)
            move.force.go_on_if_open()
            if move.verdict == "must_take" and not move.for_all:
                for_all = arm(self.table, "ban_for_all", (move.name,), bool(move.ban.unadapted))
                move.for_all = Experiment(self.table, for_all)
        for names in self.alikes:
            self._treat_alike([self.moves[name] for name in names])
        for slip in self.slips.values():
            if not _is_told(slip.estimate, self.table.yardstick.much):
                slip.go_on()
        if len(worst := self.worst_traps()) > 1:
            for move in worst:
                move.force.go_on()

    def is_above(self, move: Move, other: Move) -> bool:
        """Whether it is clearly worth more."""
        return ((move.worth - other.worth).estimate(self.table.levels.pairs).low or 0) > 0

    def worst_traps(self) -> list[Move]:
        """The one that is worth least, and those that may be worth as little."""
        traps = [move for move in self.moves.values() if move.verdict == "trap"]
        traps.sort(key=lambda move: move.worth.value)
        return [move for move in traps if not self.is_above(move, traps[0])]

    def _verdict(self, move: Move) -> Verdict:
        banned, forced = (each.status for each in move.figures)
        if banned == "costs":
            return "must_take"
        if forced == "costs":
            return "trap"
        if (banned, forced) != ("little", "little") or not self.anything_is_won:
            return "unclear"
        move.stands_in_for = self._stood_in_for(move) if move.taken.value < HARDLY else None
        return "fair" if move.taken.value >= HARDLY or move.stands_in_for else "unused"

    @property
    def anything_is_won(self) -> bool:
        """Where every game is a draw, no move could have shown that it matters."""
        yardstick = self.table.yardstick
        return yardstick.measure == "score" or bool(yardstick.free.ways_of_winning)

    def _stood_in_for(self, move: Move) -> str | None:
        """A bot may always take the first of two equal moves. The second is no worse for that."""
        free = self.table.yardstick.free
        for other in self.moves.values():
            ban = other.ban.experiment
            if other.taken.value >= HARDLY and ban.records and ban.status == "little":
                gained = _a_game(ban.records, move.name) - _a_game(free, move.name)
                if gained >= _a_game(free, other.name) / 2:
                    return other.name
        return None

    def _treat_alike(self, moves: list[Move]) -> None:
        """Chance must not give two equal cards two verdicts. But a game may go by their names."""
        for move in moves:
            if move.verdict == "unused":
                used = (m for m in moves if m.verdict == "fair" and _overlap(m.taken, move.taken))
                move.verdict = "fair" if any(used) else "unused"
        settled = {move: move.verdict.replace("unused", "fair") for move in moves}
        for move in moves:
            if any(settled[other] != settled[move] and _agree(move, other) for other in moves):
                move.verdict = "unclear"
                for each in move.figures:
                    each.go_on()
        names = tuple(move.name for move in moves)
        if all(move.verdict == "fair" for move in moves) and names not in self.joint_bans:
            self.joint_bans[names] = Ban(self.table, names)  # each may hide what the other is worth

    def lost_ending(self, move: Move) -> str | None:
        """The usual way to win, if that all but vanishes when nobody may make this move."""
        free, level = self.table.yardstick.free, self.table.levels.changes
        if not (move.for_all and move.for_all.records and free.ways_of_winning):
            return None
        ending, usual = min(free.ways_of_winning.items(), key=lambda way: (-way[1], way[0]))
        without = move.for_all.records
        then, now = (
            Share(usual, len(free.games)),
            Share(without.ways_of_winning[ending], len(without.games)),
        )
        vanished = now.value < VANISHES * then.value
        return (
            ending if vanished and not _overlap(then.estimate(level), now.estimate(level)) else None
        )


def _a_game(records: Records, name: str) -> float:
    return float(records.counts(name, "takes").mean())


def _agree(first: Move, second: Move) -> bool:
    pairs = zip(first.figures, second.figures, strict=True)
    return all(_overlap(ours.estimate, theirs.estimate) for ours, theirs in pairs)
