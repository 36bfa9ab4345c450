"""What one seat can see of one position.

A game says that only through `redraw`, which deals all that is hidden afresh. So the position is
redrawn many times, and the seat sees what is the same in all those guesses and in the truth.
Nothing that is shown is therefore a guess, and nothing that a guess changes is shown.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, reduce
from operator import and_
from typing import Any, TypeVar

from sim.engine.contract.sheets import row_names
from sim.engine.contract.state import is_engines
from sim.engine.play.game import Table, fields_of
from sim.playtest.blanking import borne_out, has_blank, in_common, under_blanks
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
        self._secret, self._outliner = game.part("secret"), Outliner(row_names(rules))

    def outline(self, table: Table, seat: int) -> Node:
        """The state's fields, then the teams and the seat's `secret`."""
        fields = {
            name: value
            for name, value in fields_of(table.state).items()
            if name not in self.left_out and not is_engines(name)
        }
        fields[TEAMS] = list(table.teams)
        if self.hides and self._secret and not table.game.has_kernels:
            with suppress(Exception):  # it need not work once the game is over
                fields[SECRET] = self._secret(table.state, table.rules, seat)
        return Node(DICT, tuple(map(self._outliner.of, fields.values())), tuple(fields))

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

    def _guess(self) -> None:
        """Go on for three times as long as guesses keep finding more to hide.

        One mine on a large board takes hundreds of guesses to have been on every cell.
        """
        last_news = 0
        while (made := len(self.guesses)) < min(max(LEAST_GUESSES, 3 * last_news), MOST_GUESSES):
            guess = self.table.copy()
            chance = guess.chance
            guess.redraw(self.seat, made)
            guess.chance = chance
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

    def each(self, show: Callable[[Table], T], most: int = MOST_GUESSES) -> list[T]:
        """What a function gives for some guesses and for the truth. The seat sees what they share.

        A guess may be a position that play never reaches, so it is skipped if the function fails.
        """
        truth, shown = show(self.table), []
        guesses = self.some_guesses[:most]
        for number, guess in enumerate(guesses, 1):
            try:
                shown.append(show(guess))
            except Exception:
                if number - len(shown) > len(guesses) // 2:
                    raise
        return shown if self._reordered else [*shown, truth]

    @cached_property
    def _somewhere(self) -> Counter[str]:
        """What the seat knows to be among the hidden things, such as the cards yet unplayed."""
        pools = [under_blanks(self._guessed, outline) for _, outline in self._shown]
        return reduce(and_, pools) if pools else Counter()

    def fits(self, table: Table) -> bool:
        """Whether the seat could take this position for the true one. It may be redrawn."""
        if self.guesses:
            table.redraw(self.seat, MOST_GUESSES)
        outline = self.reader.outline(table, self.seat)
        if in_common(self._guessed, outline) != self._guessed:
            return False
        return not self._somewhere - under_blanks(self._guessed, outline)


def _hidden_like(whole: Node, earlier: Node | None) -> Node:
    """All blank in the fields that were partly hidden earlier."""
    before = by_key(earlier) if earlier else {}
    items = (None if has_blank(before.get(name)) else item for name, item in by_key(whole).items())
    return whole._replace(items=tuple(items))
