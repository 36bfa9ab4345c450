"""Random games, and what would have gone otherwise in them if a field had held something else."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sim.engine.contract.chance import CHANCE, stream_start
from sim.engine.contract.joint_moves import picks_in
from sim.engine.contract.primitives import Ints
from sim.engine.contract.rules import GameRules
from sim.engine.plain.copying import copy_of
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.loading.exposure.fields import MISSING, Place, look_up, put, snapshot
from sim.loading.timeouts import Stuck

LONGEST = 400  # moves of one game
LONGEST_GO = 8  # moves, after which a seat is taken to have had its go
_SMALL_STATE, _DEAREST = 1000, 10  # a move in a state of more characters counts as several


class Spent(Exception):
    """The probe has made all its moves, or has run out of time."""


class Position(NamedTuple):
    table: Table
    shot: Any
    moves: list[Any]

    @property
    def mover(self) -> int:
        return int(self.shot["mover"])

    @property
    def movers(self) -> tuple[int, ...]:
        """The mover, or all the seats that choose at once."""
        return self.table.choosers or (self.mover,)


class Use(NamedTuple):
    """The first sign that a field was changed."""

    at: int  # the position where it shows
    in_moves: bool = False  # only the legal moves differ


class Outcome(NamedTuple):
    """What became of a change to a field."""

    use: Use | None = None
    gone: int | None = None  # the position where the field was as in the real game again
    carried: bool = False  # before any use, the field went on from its changed value


class Dealer:
    """Makes all the probe's moves, and counts them."""

    def __init__(self, game: Game, rules: GameRules, moves: int, stop: Ints) -> None:
        self.game, self.rules, self.left, self.stop = game, rules, float(moves), stop
        self.rng, self.cost = Dice(1), 1.0

    def attempt(self, table: Table, action: Callable[[Table], Any]) -> Position | None:
        """Where an action leaves a table. None if the game's code fails."""
        self.left -= self.cost
        if self.left < 0 or self.stop[0]:
            raise Spent
        try:
            action(table)
            return Position(table, snapshot(table.state), table.legal_moves())
        except Stuck:
            raise Spent from None
        except (Exception, SystemExit):
            return None

    def start(self) -> Position | None:
        def set_up(table: Table) -> None:
            dealt = self.game.table(self.rules, self._word())
            table.state, table.origin = dealt.state, dealt.origin

        blank = self.game.table_at(None, self.rules, self._word())
        if position := self.attempt(blank, set_up):
            size = len(repr(position.shot)) + 4 * len(position.moves)
            self.cost = min(max(1.0, size / _SMALL_STATE), _DEAREST)
        return position

    def _word(self) -> int:
        return stream_start(self.rng.getrandbits(32), 0, CHANCE)

    def after(self, table: Table, move: Any) -> Position | None:
        return self.attempt(table, lambda same: same.apply(move))

    def redrawn(self, position: Position, seat: int, seed: int) -> Position | None:
        return self.attempt(position.table.copy(), lambda table: table.redraw(seat, seed))

    def with_other_chance(self, position: Position) -> Position:
        table = self.game.table_at(position.table.copy().state, self.rules, self._word())
        table.origin = position.table.origin
        return position._replace(table=table)


class Course:
    """A random game from some position on, played only as far as it is looked at."""

    def __init__(self, dealer: Dealer, first: Position, opening: Sequence[Any] = ()) -> None:
        self.dealer, self.positions, self._opening = dealer, [first], opening
        self.moves: list[Any] = []  # the one made in each position
        self._broken = False

    def reaches(self, at: int) -> bool:
        """Whether the game has this position."""
        while len(self.positions) <= min(at, LONGEST) and self.positions[-1].moves:
            last, made = self.positions[-1], len(self.moves)
            move = self.dealer.rng.choice(self._opening[made : made + 1] or last.moves)
            if self._broken or not (position := self.dealer.after(last.table.copy(), move)):
                self._broken = True
                break
            self.moves.append(move)
            self.positions.append(position)
        return at < len(self.positions)

    def steps(self, since: int = 0, until: int = LONGEST) -> Iterator[int]:
        """The positions after `since`, up to `until`."""
        while since < until and self.reaches(since + 1):
            since += 1
            yield since

    def drew_chance(self, at: int) -> bool:
        """Whether the move that led to this position did."""
        before, after = (position.table.chance for position in self.positions[at - 1 : at + 1])
        return bool(before.word != after.word)

    def with_other_chance(self, at: int) -> Position | None:
        """What the move that led to this position might have led to instead."""
        before = self.dealer.with_other_chance(self.positions[at - 1])
        return self.dealer.after(before.table, self.moves[at - 1])

    def end_of_set_up(self, since: int) -> int:
        """The first position from `since` on in which the players are not setting the game up."""
        while self.positions[since].shot["setting_up"] and self.reaches(since + 1):
            since += 1
        return since

    def end_of_go(self, since: int = 0) -> int:
        """Where another seat is to move or, in a game for one, the turn is over.

        Seats that choose at once have one go together, which ends when their moves are made.
        """
        if choosers := self.positions[since].table.choosers:
            waiting = len(choosers) - len(picks_in(self.positions[since].table.state))
            return max(self.steps(since, since + waiting), default=since)
        key, at = "mover" if self.dealer.rules.seats > 1 else "turns", since
        for at in self.steps(since, since + LONGEST_GO):
            now = self.positions[at]
            if now.shot[key] != self.positions[since].shot[key] or len(now.movers) > 1:
                break
        return at

    def what_if(
        self,
        values: dict[Place, Any],
        since: int = 0,
        until: int = LONGEST,
        stop_if_carried: bool = False,
    ) -> Outcome:
        """Put these values into one position, and play on with the same moves and chance."""

        def change(table: Table) -> None:
            for place, value in values.items():
                put(table.state, place, copy_of(value))

        other = self.dealer.attempt(self.positions[since].table.copy(), change)
        for at in range(since, until + 1):
            if other is None:  # only the change can have made the game's code fail
                return Outcome(Use(at))
            real = self.positions[at]
            unlike = [p for p in values if look_up(other.shot, p) != look_up(real.shot, p)]
            use = _use(real, other, unlike, at)
            moved = at > since and any(self._changed(place, at) for place in unlike)
            if stop_if_carried and moved and (not use or self.drew_chance(at)):
                return Outcome(carried=True)
            if use or not unlike:
                return Outcome(use, None if unlike else at)
            if at == until or not self.reaches(at + 1):
                break
            other = self.dealer.after(other.table, self.moves[at])
        return Outcome()

    def _changed(self, place: Place, at: int) -> bool:
        """Whether the last move changed what lies at a place, or the length of the list of it."""
        before, after = (position.shot for position in self.positions[at - 1 : at + 1])
        if look_up(before, place) != look_up(after, place):
            return True
        old, new = look_up(before, place[:-1]), look_up(after, place[:-1])
        return isinstance(old, list) and isinstance(new, list) and len(old) != len(new)


def _use(real: Position, other: Position, changed: list[Place], at: int) -> Use | None:
    """How two positions differ beyond the places that were changed. This spoils `other.shot`."""
    for place in changed:
        if (value := look_up(real.shot, place)) is not MISSING:
            with suppress(LookupError, TypeError, AttributeError):
                put(other.shot, place, value)
    if other.shot != real.shot:
        return Use(at)
    same = other.moves == real.moves or set(other.moves) == set(real.moves)
    return None if same else Use(at, in_moves=True)
