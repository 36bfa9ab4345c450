"""A ban, which is made fairer to the seat as the need for that shows."""

from sim.stats.estimate import Estimate
from sim.studies.impact.experiments import Experiment, Table

MOST_SWAPS = 3  # moves that are tried in place of one that a bot cannot do without
STANDS_IN = 0.4  # of a banned move's takes, that another has to gain
ONLY_DELAYED = 0.8  # of its takes, that a ban leaves


class Ban:
    def __init__(self, table: Table, *moves: str) -> None:
        self.table, self.moves, self.reach = table, moves, table.yardstick.free.reach(moves)
        banned = table.arm("ban", *moves) if self.reach else None
        self.experiment = Experiment(table, banned, reach=self.reach)
        self.unadapted: Estimate | None = None  # what it cost before the seat had adapted to it
        self.swaps: dict[str, Experiment] = {}

    def review(self) -> None:
        now = self.experiment
        if now.treated and not (now.is_due or now.control or self.unadapted):
            self._amend()
        for swap in self.swaps.values():
            if swap.status == "little" and self.experiment.status == "costs":
                self.unadapted, self.experiment = self.experiment.estimate, swap
        for each in self.experiments:
            each.go_on_if_open()

    def _amend(self) -> None:
        """Each remedy has a control, since it could change the seat's results by itself."""
        table, now = self.table, self.experiment
        seems_dear = now.is_spent and now.estimate.value < -now.much
        if now.handed_over:
            control = table.arm("hand_over", *self.moves)
            self.experiment = Experiment(table, now.treated, control, now.look, self.reach)
        elif table.learns and (now.status == "costs" or seems_dear):
            arms = table.arm("ban", *self.moves, adapted=True), table.arm("free", adapted=True)
            self.unadapted = now.estimate
            self.experiment = Experiment(table, *arms, reach=self.reach, unadapted=now.change)

    def try_instead(self, name: str) -> None:
        """A bot with fixed plans may know nothing of a move that would do as well."""
        if name not in self.swaps and len(self.swaps) < MOST_SWAPS:
            swap = self.table.arm("swap", *self.moves, instead=name)
            self.swaps[name] = Experiment(self.table, swap, reach=self.reach)

    @property
    def experiments(self) -> list[Experiment]:
        return list(dict.fromkeys([self.experiment, *self.swaps.values()]))

    def is_replaced_by(self, name: str) -> bool:
        """Whether the banned seat takes this move instead, and loses little."""
        free, banned = self.table.yardstick.free, self.experiment.records
        if banned is None or self.experiment.status != "little":
            return False
        lost = sum(free.taken_a_game(move) - banned.taken_a_game(move) for move in self.moves)
        gained = banned.taken_a_game(name) - free.taken_a_game(name)
        return not self.only_delays and 0 < STANDS_IN * lost <= gained

    @property
    def only_delays(self) -> bool:
        """As where a hand is played out, so that the seat has to make the move in the end."""
        if (banned := self.experiment.records) is None:
            return False
        free = self.table.yardstick.free
        then, now = (sum(map(each.taken_a_game, self.moves)) for each in (free, banned))
        return now > ONLY_DELAYED * then > 0
