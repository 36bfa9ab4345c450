"""Moves in the words that a seat may hear.

`describe` is written for an onlooker, so it may name a hidden card, and a move may itself be a
secret. So the moves are also made on the seat's guesses. Those that end in a position which the
seat could take for the real one are *lookalikes*, and the seat hears what their words share.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from sim.engine.play.game import Table
from sim.playtest.masking import common_sentence, could_be
from sim.playtest.outline import BLANK
from sim.playtest.sight import LEAST_GUESSES, Sight

UNSEEN = "makes a move that you cannot see"
QUICK_GUESSES, GUESSES = 8, 28  # for words that seem to be public, and for the others
ENOUGH = 9  # guesses with a lookalike, to go by those alone
TRIES = 10  # of other moves, on each guess
TRIES_OF_A_WORDING = 6  # guesses in which the true move has other words, for each such wording
MOST_COMPARED = 600  # legal moves whose words are read, to find those like the real one
Made = Sequence[tuple[int, Any]]  # a seat and its move, or all those that were chosen at once


class Lookalike(NamedTuple):
    guess: int
    words: list[str]  # of each seat's move
    moves: list[Any]
    is_truth: bool  # whether it ends in the true position, hidden things and all


def _turned_to(table: Table, seat: int) -> Table:
    """The table with this seat to move, if it is one of those that choose at once."""
    if table.state.mover != seat:
        table = table.copy()
        table.state.mover = seat
    return table


def _told_without_guesses(before: Sight, made: Made, after: Sight) -> list[str]:
    """In a game that says what a seat sees, but cannot redraw. A move is heard if it shows."""
    told = []
    for place, (seat, move) in enumerate(made):
        table = _turned_to(before.table, seat)
        others = [other for other in table.legal_moves() if other != move][:MOST_COMPARED]
        same = not others
        for other in others if seat != before.seat else ():
            trial = before.table.copy()
            for nth, (_, real) in enumerate(made):
                trial.apply(other if nth == place else real)
            if same := trial.game.seen_by(trial, before.seat) == after.own_text:
                break
        told.append(UNSEEN if same and seat != before.seat else table.describe(move))
    return told


class Teller:
    """Tells one seat the moves of one game."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()  # such as "discards ?", once that was a secret move

    def tell(self, before: Sight, made: Made, after: Sight) -> list[str]:
        """The words of each of these moves."""
        if before.own_text is not None:
            return _told_without_guesses(before, made, after)
        hearing, told = _Hearing(before, made, after), []
        for place, (seat, _) in enumerate(made):
            words, is_secret = hearing.masked(place)
            if is_secret and words.strip(f"{BLANK} "):
                self._secrets.add(words)
            elif seat != before.seat and not hearing.had_a_choice(place):
                # With one move, and new cards turned up by it, no lookalike can be found.
                earlier = sorted(each for each in self._secrets if could_be(each, words))
                words = earlier[0] if earlier and not hearing.is_shown() else words
            told.append(words if words.strip(f"{BLANK} ") else UNSEEN)
        return told


class _Hearing:
    def __init__(self, before: Sight, made: Made, after: Sight) -> None:
        self.before, self.made, self.after = before, made, after
        self._describe = before.reader.describe
        self.truth = [self._describe(_turned_to(before.table, seat), move) for seat, move in made]
        self._worlds = [before.table, *before.guesses]
        self._found: dict[int, list[Lookalike]] = {}

    def had_a_choice(self, place: int) -> bool:
        return len(set(_turned_to(self.before.table, self.made[place][0]).legal_moves())) > 1

    def masked(self, place: int) -> tuple[str, bool]:
        """The words, and whether the move itself is a secret."""
        truth, (seat, move) = self.truth[place], self.made[place]
        guessed = {truth}  # the same move, if the hidden things were otherwise
        for guess in self.before.some_guesses:
            with suppress(Exception):
                guessed.add(self._describe(_turned_to(guess, seat), move))
        quick = self._lookalikes(QUICK_GUESSES)
        if len(guessed) == 1 and all(each.words[place] == truth for each in quick):
            return truth, False
        found = self._lookalikes(GUESSES)
        heard = {truth, *(each.words[place] for each in found)}
        heard |= self._other_wordings(place, heard)
        if len(heard) == 1 and self.is_shown():
            return truth, False
        is_secret = any(each.moves[place] != move and each.words[place] != truth for each in found)
        if len({each.guess for each in found}) < ENOUGH:
            heard |= guessed | (self._others_like(place) if is_secret else set())
        return common_sentence(sorted(heard)), is_secret

    def _other_wordings(self, place: int, heard: set[str]) -> set[str]:
        """Further words that the true moves have in a lookalike, from all the guesses.

        Where lookalikes are rare, those of a few guesses may name the true card by chance.
        """
        found, tries, moves = set(heard), Counter[str](), [move for _, move in self.made]
        for number in range(GUESSES + 1, len(self._worlds)):
            with suppress(Exception):
                tables = [_turned_to(self._worlds[number], seat) for seat, _ in self.made]
                words = self._describe(tables[place], moves[place])
                if words in found or tries[words] >= TRIES_OF_A_WORDING:
                    continue
                if all(move in t.legal_moves() for t, move in zip(tables, moves, strict=True)):
                    tries[words] += 1
                    found.update(each.words[place] for each in self._tried(number, moves))
        return found

    def _lookalikes(self, guesses: int) -> list[Lookalike]:
        """From the truth and this many guesses."""
        for number, world in enumerate(self._worlds[: guesses + 1]):
            if number not in self._found:
                self._found[number] = found = []
                with suppress(Exception):  # a guess may be a position that play never reaches
                    for moves in self._tries(world, Random(number)):
                        found += self._tried(number, moves)
        found = [each for number in range(guesses + 1) for each in self._found.get(number, ())]
        if not any(each.is_truth and self._is_wrong(each.guess) for each in found):
            return found
        # A new deal has wiped out all trace of the move, but that does not make it a secret.
        return [each for each in found if each.moves == [move for _, move in self.made]]

    def _is_wrong(self, guess: int) -> bool:
        before = self.before
        return before.reader.outline(self._worlds[guess], before.seat) != before.whole

    def _tries(self, world: Table, rng: Random) -> Iterator[list[Any]]:
        """Moves that the others might have made there."""
        options = []
        for (seat, move), truth in zip(self.made, self.truth, strict=True):
            table, own = _turned_to(world, seat), seat == self.before.seat
            options.append([move] if own else [m for _, m, _ in self._nearest(table, truth, rng)])
        if len(options) == 1:
            yield from ([move] for move in options[0][:TRIES])
            return
        for _ in range(TRIES):
            yield [each[0] if rng.random() < 0.4 else rng.choice(each) for each in options]

    def _tried(self, number: int, moves: list[Any]) -> list[Lookalike]:
        """These moves on this guess, if they are a lookalike."""
        table, words = self._worlds[number].copy(), []
        for move in moves:
            words.append(self._describe(table, move))
            table.apply(move)
        if not self.after.fits(table.copy()):
            return []
        is_truth = self.after.reader.outline(table, self.after.seat) == self.after.whole
        return [Lookalike(number, words, moves, is_truth)]

    def is_shown(self) -> bool:
        """Whether the words say just what the move has brought to light.

        So it is with "plays the 7" for the move "the second card of my hand".
        """
        outcomes = list(islice(self._with_the_same_words(), 8)) if len(self.made) == 1 else []
        return len(outcomes) >= 3 and all(outcomes)

    def _with_the_same_words(self) -> Iterator[bool]:
        """For each guess in which a move has the true words, whether that is a lookalike."""
        for number, world in enumerate(self._worlds[1:], 1):
            with suppress(Exception):
                _, move, words = self._nearest(world, self.truth[0], Random(number))[0]
                if words == self.truth[0]:
                    yield bool(self._tried(number, [move]))

    def _others_like(self, place: int) -> set[str]:
        """In each guess, the words of the moves most like the true one that leave its traces."""
        found, traces = set(), self._traces()
        for number, world in enumerate(self.before.some_guesses):
            with suppress(Exception):
                table = _turned_to(world, self.made[place][0])
                nearest = self._nearest(table, self.truth[place], Random(number))
                like = [each for each in nearest if each[0] == nearest[0][0]]
                for nth, (_, move, words) in enumerate(like):
                    if words in found:
                        continue
                    if not traces or traces <= self._facts_after(world, move):
                        found.add(words)
                    elif nth >= TRIES:
                        break
        return found

    def _traces(self) -> set[Hashable]:
        """What the seat now sees, and the true move brings about whatever was hidden.

        That may be a card on the discard pile, but not the one that was turned up after it.
        Empty if that cannot be told.
        """
        found: list[set[Hashable]] = []
        move = self.made[0][1]
        for world in self.before.guesses[:LEAST_GUESSES] if len(self.made) == 1 else ():
            with suppress(Exception):
                if len(found) < GUESSES and move in world.legal_moves():
                    found.append(self._facts_after(world, move))
        return set.intersection(*found) if len(found) >= ENOUGH else set()

    def _facts_after(self, world: Table, move: Any) -> set[Hashable]:
        table = world.copy()
        table.apply(move)
        return self.after.facts_in(table)

    def _nearest(self, table: Table, like: str, rng: Random) -> list[tuple[int, Any, str]]:
        """How far each legal move is from these words, the move and its words. Nearest first."""
        moves, wanted = list(dict.fromkeys(table.legal_moves())), set(like.split())
        moves = rng.sample(moves, min(len(moves), MOST_COMPARED))
        worded = ((move, self._describe(table, move)) for move in moves)
        return sorted(
            ((len(wanted ^ set(words.split())), move, words) for move, words in worded),
            key=lambda each: each[0],
        )
