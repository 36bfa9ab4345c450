"""When the seats get the values of a tag by seat, as a few random games show it.

A faction that is dealt can be too strong. One that is chosen also shows who chose it, and a tag
that play decides, such as who holds the crown, goes with winning as a matter of course.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sim.engine.contract.chance import stream_start
from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.engine.play.list_counters import items_of, list_shape
from sim.engine.play.trials import apart, once, random_move, trial_table

ALL_TRIED = 30  # variants
DEALS = 60
GAMES = 8
MOVES = 600  # in all the games together
OTHER_MOVES = 8  # that are tried in place of one that sets a tag

# "fixed" is the same in every deal. "drawn" is set in the opening, but by chance alone. The opening
# is the set-up and each seat's first go.
Tried = Literal["fixed", "dealt", "drawn", "chosen", "play"]
Tags = dict[str, str]


def origins_in_sweep(game: Game, every: Sequence[GameRules]) -> list[dict[str, Tried]]:
    """For each variant's rules. A large grid tries each value of each rule, and all only if those
    trials disagree."""
    seen: set[tuple[str, str]] = set()
    tried = []
    for rules in every:
        values = {(name, repr(value)) for name, value in rules.as_json().items()}
        if len(every) <= ALL_TRIED or not values <= seen:
            tried.append(once(tag_origins, game, rules))
        seen |= values
    if tried and all(each == tried[0] for each in tried):
        return [tried[0]] * len(every)
    return [once(tag_origins, game, rules) for rules in every]


def tag_origins(game: Game, rules: GameRules) -> dict[str, Tried]:
    """For each tag by seat. Empty if the game fails at once."""
    lists = (name for name, counter in game.counters.items() if counter.tag and counter.is_list)
    trial = _Trial([name for name in lists if list_shape(game, rules, name).by_seat])
    deals: list[Tags] = []
    with apart():
        while len(deals) < DEALS and len(trial.late) < len(trial.names):
            table = trial_table(game, rules, len(deals))
            deals.append(trial.tags(table))
            if len(deals) <= GAMES:
                trial.play(table, Dice(stream_start(0, len(deals), 0)))
    found: dict[Tried, set[str]] = {
        "fixed": set(trial.names if deals else ()),
        "dealt": {name for deal in deals for name in _differing(deal, deals[0])},
        "drawn": trial.early,
        "chosen": trial.picked,
        "play": trial.late | (trial.steered - trial.picked),
    }
    return {name: origin for origin, tags in found.items() for name in sorted(tags)}  # last wins


@dataclass
class _Trial:
    names: list[str]
    early: set[str] = field(default_factory=set)  # changed in the opening
    picked: set[str] = field(default_factory=set)  # by a move, in a way that was up to the mover
    steered: set[str] = field(default_factory=set)  # come out otherwise after another opening
    late: set[str] = field(default_factory=set)
    moves: int = 0

    def tags(self, table: Table) -> Tags:
        lists = {name: items_of(getattr(table.state, name, None)) or [] for name in self.names}
        return {name: repr(items[: table.rules.seats]) for name, items in lists.items()}

    def play(self, table: Table, rng: Dice) -> None:
        again = table.copy()
        tags = self._open(table, rng)
        if self.early - self.picked:
            self.steered |= _differing(tags, self._open(again, rng))
        while not table.over and self.moves < MOVES and len(self.late) < len(self.names):
            self.late |= self._step(table, rng)

    def _open(self, table: Table, rng: Dice) -> Tags:
        goes, seats = 0, table.rules.seats
        while goes < seats and not table.over and self.moves < MOVES:
            before = table.copy()
            changed = self._step(table, rng)
            (self.late if table.over else self.early).update(changed)
            for _ in range(OTHER_MOVES if changed - self.picked - self.late else 0):
                random_move(other := before.copy(), rng)  # a copy has the same chance to come
                self.picked |= changed & _differing(self.tags(table), self.tags(other))
            passed = table.state.mover != before.state.mover or seats == 1
            goes += bool(passed and not before.state.setting_up)
        return self.tags(table)

    def _step(self, table: Table, rng: Dice) -> set[str]:
        """Makes a random move, and gives the tags that it changed."""
        was = self.tags(table)
        random_move(table, rng)
        self.moves += 1
        return _differing(was, self.tags(table))


def _differing(a: Tags, b: Tags) -> set[str]:
    return {name for name in a if a[name] != b[name]}
