"""The experiments under one set of rules, and which of them get more games."""

from collections import defaultdict
from collections.abc import Iterator, Sized
from dataclasses import dataclass
from itertools import permutations
from math import ceil
from typing import Literal

from sim.stats.estimate import Estimate
from sim.stats.paired import NO_CHANGE, Change
from sim.stats.samples import Share
from sim.studies.impact.bans import Ban
from sim.studies.impact.columns import Columns
from sim.studies.impact.experiments import THIRDS, Experiment, Table

Verdict = Literal["must_take", "trap", "unused", "fair", "unclear"]
HARDLY = 0.05  # of its offers, under which a move is hardly taken
VANISHES = 0.1  # a way of winning that becomes this much rarer has all but gone
OFTEN = 0.9  # of a move's offers, that another needs if it is to be tried in its place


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
        """Taking it at the first chance, against never taking it, for a seat that can choose."""
        gained = (self.force.change or NO_CHANGE) - (self.ban.experiment.change or NO_CHANGE)
        return gained.times(1 / (self.ban.reach or 1))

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


def _slip(table: Table, third: int) -> Experiment:
    if not table.yardstick.free.choices["by_third"].list.get(third).sum():
        return Experiment(table, None)
    return Experiment(table, table.arm("slip", third=third), table.arm("steady", third=third))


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
            ban = Ban(table, name)
            forced = table.arm("force", name) if ban.reach else None
            use = free.offered(name, table.levels.shares), free.taken(name, table.levels.shares)
            force = Experiment(table, forced, reach=ban.reach)
            self.moves[name] = Move(name, numbers, *use, ban, force)
        self.alikes = look_alikes(columns)
        self.joint_bans: dict[tuple[str, ...], Ban] = {}
        self.slips = {name: _slip(table, third) for third, name in enumerate(THIRDS)}

    @property
    def bans(self) -> list[Ban]:
        return [*(move.ban for move in self.moves.values()), *self.joint_bans.values()]

    @property
    def experiments(self) -> Iterator[Experiment]:
        for ban in self.bans:
            yield from ban.experiments
        for move in self.moves.values():
            yield from filter(None, (move.force, move.for_all))
        yield from self.slips.values()

    def review(self) -> None:
        """Give the verdicts as they stand, and ask for the games that might settle any more."""
        for ban in self.bans:
            ban.review()
        for move in self.moves.values():
            move.verdict = self._verdict(move)
        for move in self.moves.values():
            move.force.go_on_if_open()
            if move.verdict == "must_take":
                self._question(move)
        for names in dict.fromkeys([*self.alikes, *self._stand_ins()]):
            self._treat_alike([self.moves[name] for name in names])
        for slip in self.slips.values():
            if not _is_told(slip.estimate, slip.much):
                slip.go_on()
        if len(worst := self.worst_traps()) > 1:
            for move in worst:
                move.force.go_on()

    def _question(self, must: Move) -> None:
        """Is it how the game is won? Would another move do as well?"""
        table = self.table
        if not must.for_all:
            for_all = table.arm("ban_for_all", must.name, adapted=table.learns)
            must.for_all = Experiment(table, for_all)
        offers = {name: table.yardstick.free.counts(name, "offers").sum() for name in self.moves}
        others = sorted(self.moves.values(), key=lambda move: move.columns != must.columns)
        for other in () if table.adapts else others:
            idle = other.verdict in ("unused", "fair") and other.force.treated
            if idle and offers[other.name] >= OFTEN * offers[must.name]:
                must.ban.try_instead(other.name)

    def _stand_ins(self) -> Iterator[tuple[str, ...]]:
        """Pairs of moves, one of which takes the place of the other under its ban."""
        for move, other in permutations(self.moves.values(), 2):
            known = any({move.name, other.name} <= set(names) for names in self.alikes)
            if not known and _stands_in(other, move):
                yield tuple(sorted((move.name, other.name)))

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
        if move.taken.value >= HARDLY:
            return "fair"
        move.stands_in_for = next(
            (m.name for m in self.moves.values() if _stands_in(move, m)), None
        )
        return "fair" if move.stands_in_for else "unused"

    @property
    def anything_is_won(self) -> bool:
        """Where every game is a draw, no move could have shown that it matters."""
        yardstick = self.table.yardstick
        return yardstick.measure == "score" or bool(yardstick.free.ways_of_winning)

    def _treat_alike(self, moves: list[Move]) -> None:
        """Chance must not give two equal cards two verdicts. But a game may go by their names."""
        names = tuple(move.name for move in moves)
        for move in moves:
            if move.verdict == "unused":
                used = (m for m in moves if m.verdict == "fair" and _overlap(m.taken, move.taken))
                move.verdict = "fair" if any(used) else "unused"
        settled = {move: move.verdict.replace("unused", "fair") for move in moves}
        for move in moves if names in self.alikes else (m for m in moves if m.verdict == "fair"):
            if any(settled[other] != settled[move] and _agree(move, other) for other in moves):
                move.verdict = "unclear"
                for each in move.figures:
                    each.go_on()
        has_room = self.table.bans_several and len(self.joint_bans) < most_joint_bans(self.moves)
        if has_room and all(m.verdict == "fair" for m in moves) and names not in self.joint_bans:
            self.joint_bans[names] = Ban(self.table, *names)  # each may hide the other's worth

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


def most_joint_bans(moves: Sized) -> int:
    return ceil(len(moves) / 2) + 1


def _stands_in(move: Move, other: Move) -> bool:
    """A bot may always take the first of two equal moves. The second is no worse for that."""
    return other.taken.value >= HARDLY and other.ban.is_replaced_by(move.name)


def _agree(first: Move, second: Move) -> bool:
    pairs = zip(first.figures, second.figures, strict=True)
    return all(_overlap(ours.estimate, theirs.estimate) for ours, theirs in pairs)
