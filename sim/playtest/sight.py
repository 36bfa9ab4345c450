"""What one seat can see of one position.

A game says that only through `redraw`, which deals all that is hidden afresh. So the position is
redrawn many times, and the seat sees what is the same in all those guesses and in the truth.
Nothing that is shown is therefore a guess, and nothing that a guess changes is shown.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, reduce
from itertools import count
from operator import and_
from typing import Any, TypeVar

from sim.engine.contract.sheets import row_names
from sim.engine.contract.state import is_engines
from sim.engine.play.game import Table
from sim.playtest.blanking import borne_out, facts, has_blank, in_common, under_blanks
from sim.playtest.bookkeeping import only_counted
from sim.playtest.outline import DICT, Node, Outliner, Tree, by_key, in_words

LEAST_GUESSES, MOST_GUESSES = 160, 2_000
SHOWN_GUESSES = 40  # the first of them are drawn and described, and so is each that hid more
TEAMS, SECRET = "__rulesweep_teams__", "__rulesweep_secret__"
T = TypeVar("T")


class Reader:
    """Reads the states of one game under one set of rules."""

    def __init__(self, first: Table) -> None:
        game, rules = first.game, first.rules
        self.hides = game.part("redraw") is not None or game.seen_by(first, 0) is not None
        self.left_out = only_counted(game) if self.hides else set()
        self._is_seen = cache(lambda name: name not in self.left_out and not is_engines(name))
        self._secret, self._outliner = game.part("secret"), Outliner(row_names(rules))

    def outline(self, table: Table, seat: int) -> Node:
        """The state's fields, then the teams and the seat's `secret`."""
        fields = self._outliner.fields(table.state, self._is_seen)
        fields[TEAMS] = self._outliner.of(list(table.teams))
        if self.hides and self._secret and not table.game.has_kernels:
            with suppress(Exception):  # it need not work once the game is over
                fields[SECRET] = self._outliner.of(self._secret(table.state, table.rules, seat))
        return Node(DICT, tuple(fields.values()), tuple(fields))

    def describe(self, table: Table, move: Any) -> str:
        """In the game's words, or else as plainly as it can be put."""
        if table.game.part("describe"):
            return table.describe(move)
        return "pass" if move is None else in_words(self._outliner.of(move), outermost=True)


class Sight:
    """`table` must not be played on afterwards. `earlier` is what the seat knew a move before."""

    def __init__(
        self, reader: Reader, table: Table, seat: int, earlier: Node | None, shown: bool = False
    ) -> None:
        self.reader, self.table, self.seat = reader, table, seat
        self.whole = reader.outline(table, seat)
        self.known: Any = self.whole  # with blanks
        self.guesses: list[Table] = []  # none if nothing is hidden
        self.is_blind = False  # whether something is hidden, and there are no guesses at it
        self._guessed: Tree = self.whole  # what the guesses agree on
        self._shown: list[tuple[Table, Node]] = []
        self._further: list[Table] = []  # guesses that were made only in order to be shown
        self._as_mover = False  # whether `redraw` has to take the seat for the mover
        self._reordered = False  # whether the truth's order tells more than the seat knows
        self.own_text = table.game.seen_by(table, seat)  # if there is one, it is all that is seen
        if self.own_text is not None:
            self.known, self.is_blind = (
                self.whole._replace(items=(None,) * len(self.whole.items)),
                True,
            )
        if shown or self.is_blind or not reader.hides:
            return
        try:
            self._guess()
        except Exception:
            if not table.over:
                raise
            # No bot ever has a game redraw a position that is over, so it need not be able to.
            self.known = self._guessed = _hidden_like(self.whole, earlier)
            self.guesses, self._shown, self.is_blind = [], [], True

    def _ignores_the_seat(self) -> bool:
        """A bot looks only when it is to move, so a `redraw` for `state.mover` serves it well."""

        def redrawn(seat: int) -> Node:
            table = self.table.copy()
            table.redraw(seat, 0)
            return self.reader.outline(table, self.seat)

        if self.table.state.mover != self.seat:
            with suppress(Exception):
                own, seats = redrawn(self.seat), range(self.table.rules.seats)
                return all(redrawn(seat) == own for seat in seats if seat != self.seat)
        return False

    def _redraw(self, table: Table, seed: int) -> None:
        mover = table.state.mover
        if self._as_mover:
            table.state.mover = self.seat
        table.redraw(self.seat, seed)
        if self._as_mover:
            table.state.mover = mover

    def _new_guess(self, number: int) -> Table:
        guess = self.table.copy()
        chance = guess.chance
        self._redraw(guess, number)
        guess.chance = chance
        return guess

    def _guess(self) -> None:
        """Go on for three times as long as guesses keep finding more to hide.

        One mine on a large board takes hundreds of guesses to have been on every cell.
        """
        last_news, self._as_mover = 0, self._ignores_the_seat()
        while (made := len(self.guesses)) < min(max(LEAST_GUESSES, 3 * last_news), MOST_GUESSES):
            guess = self._new_guess(made)
            outline = self.reader.outline(guess, self.seat)
            agreed = in_common(self._guessed, outline) if made else outline
            last_news = made if agreed != self._guessed else last_news
            if made < SHOWN_GUESSES or last_news == made:
                self._shown.append((guess, outline))
            self._guessed = agreed
            self.guesses.append(guess)
        seats, settled = self.table.rules.seats, made < MOST_GUESSES
        self.known = borne_out(self._guessed, self.whole, seats, any_order=settled)
        self._reordered = self.known == self._guessed != in_common(self._guessed, self.whole)

    @property
    def some_guesses(self) -> list[Table]:
        """Enough of the guesses that all that is hidden differs in one of them."""
        return [guess for guess, _ in self._shown]

    def _all_guesses(self) -> Iterator[Table]:
        """`some_guesses`, then the others, then new ones without end."""
        yield from (some := self.some_guesses)
        met = set(map(id, some))
        yield from (guess for guess in self.guesses if id(guess) not in met)
        for nth in count() if self.guesses else ():
            if nth == len(self._further):
                self._further.append(self._new_guess(len(self.guesses) + nth))
            yield self._further[nth]

    def each(
        self,
        show: Callable[[Table], T],
        parts: Callable[[T], Iterable[Hashable]],
        least: int = MOST_GUESSES,
        most: int = MOST_GUESSES,
    ) -> list[T]:
        """What a function gives for some guesses and for the truth. The seat sees what they share.

        One hidden ship may be drawn on any of a hundred cells. So, after `some_guesses` or the
        first `least` of them, it goes on for three times as long as they share ever fewer `parts`.
        A guess may be a position that play never reaches, so it is skipped if the function fails.
        """
        truth, least = show(self.table), min(least, len(self._shown))
        shown: list[T] = []
        shared: set[Hashable] = set()
        last_news = failures = 0
        for number, guess in enumerate(self._all_guesses(), 1):
            try:
                result = show(guess)
            except Exception:
                if (failures := failures + 1) > max(least, number) // 2:
                    raise
            else:
                if not shown:
                    shown, shared = [result], set(parts(result))
                elif result != shown[0]:
                    if len(still := shared.intersection(parts(result))) < len(shared):
                        shared, last_news = still, number
                    shown += [result] * (number <= least or number == last_news)
            if number >= min(max(least, 3 * last_news), most):
                break
        return shown if self._reordered else [*shown, truth]

    @cached_property
    def _somewhere(self) -> Counter[str]:
        """What the seat knows to be among the hidden things, such as the cards yet unplayed."""
        pools = [under_blanks(self._guessed, outline) for _, outline in self._shown]
        return reduce(and_, pools) if pools else Counter()

    def _seen(self, table: Table) -> Node:
        if self.guesses:
            self._redraw(table, MOST_GUESSES)
        return self.reader.outline(table, self.seat)

    @cached_property
    def _facts(self) -> set[Hashable]:
        return set(facts(self._guessed))

    def facts_in(self, table: Table) -> set[Hashable]:
        """What the seat sees that would also hold in this position. It may be redrawn."""
        return self._facts.intersection(facts(self._seen(table)))

    def fits(self, table: Table) -> bool:
        """Whether the seat could take this position for the true one. It may be redrawn."""
        outline = self._seen(table)
        if in_common(self._guessed, outline) != self._guessed:
            return False
        return not self._somewhere - under_blanks(self._guessed, outline)


def _hidden_like(whole: Node, earlier: Node | None) -> Node:
    """All blank in the fields that were partly hidden earlier."""
    before = by_key(earlier) if earlier else {}
    items = (None if has_blank(before.get(name)) else item for name, item in by_key(whole).items())
    return whole._replace(items=tuple(items))
