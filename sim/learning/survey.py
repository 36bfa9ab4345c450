"""A few random games, which show what the lists of a state are and what `redraw` makes up."""

from collections import Counter
from dataclasses import dataclass
from math import fsum
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sim.engine.contract.joint_moves import TOGETHER, whose_go
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import MAX_SEATS, OVER
from sim.engine.play.game import Game
from sim.learning.facts import FACT, INPUT
from sim.learning.layout import BOARD, BY_SEAT, LONGEST_ROW, PILE, ROW, Layout
from sim.learning.reader import Reader
from sim.learning.rulebook import Rulebook

GAMES, MOST_MOVES = 24, 6_000  # of the survey, which stops at either
POSITIONS = 96  # that are looked at closely
LONGEST_GAME = 20_000  # moves, after which any game is cut off
MOSTLY = 0.4  # of the differences between positions, made by `redraw`, that make a place a guess
_STREAM = 1  # what is found is the same for every training


@dataclass(frozen=True)
class Survey:
    layout: Layout
    moves: float  # in a random game
    facts: float  # in a position
    options: float  # distinct legal moves
    at_once: bool  # whether several seats ever choose at the same time

    @property
    def limit(self) -> int:
        """The moves after which a game of a training is cut off, and counts as a draw."""
        return min(max(round(5 * self.moves), 1_000), LONGEST_GAME)


class _Seen(NamedTuple):
    positions: list[tuple[Any, Any, list[Any]]]  # from all through the games: two views, the moves
    moves: float  # in a game
    sure_end: bool  # whether some game was won by a move without chance


def _play(book: Rulebook) -> _Seen:
    found, games, every, sure_end = [], 0, 1, False
    while games < GAMES and book.moves_made < MOST_MOVES:
        state, games = book.start(_STREAM, games), games + 1
        for _ in range(LONGEST_GAME):
            if state.mover == OVER:
                break
            moves = book.legal_moves(state)
            if book.dice.randrange(every) == 0:
                found.append((book.view(state), book.view(state), moves))
            if len(found) == 2 * POSITIONS:
                found, every = book.dice.sample(found, POSITIONS), 2 * every
            book.chance.trail, alone = 0, not state.__rulesweep_choosers__
            book.make(state, book.dice.choice(moves))
            won = state.mover == OVER and state.winner >= 0
            sure_end |= bool(alone and won and not book.chance.trail)
    return _Seen(found, book.moves_made / games, sure_end)


def _shape(lengths: set[int], seats: int, compiled: bool) -> str:
    filled = lengths - {0}
    roomy = compiled and filled in ({MAX_SEATS}, {MAX_SEATS + 1})  # with one more for a bank
    if (filled == {seats} and seats > 1) or roomy:
        return BY_SEAT
    if len(filled) == 1 and max(filled) > 1:
        return BOARD
    return ROW if max(lengths) <= LONGEST_ROW else PILE


def _lists(game: Game, rules: GameRules, views: list[Any]) -> tuple[tuple[str, str], ...]:
    reader, lengths = Reader(game, rules, Layout()), dict[str, set[int]]()
    for seat in reader.seats:
        seat.view.lengths = lengths
    for view in views:
        reader.position(view)
    compiled = any(isinstance(view, np.void) for view in views)
    return tuple((name, _shape(lengths[name], rules.seats, compiled)) for name in sorted(lengths))


def _inputs(reader: Reader, view: Any) -> Counter[int]:
    inputs: Any = Counter()
    for key, thing, amount in np.frombuffer(reader.position(view), FACT).tolist():
        if thing == INPUT:
            inputs[key] += amount
    return inputs


def _guesses(reader: Reader, views: list[tuple[Any, Any]]) -> tuple[str, ...]:
    """The places that differ nearly as much between two guesses as between two positions."""
    sources: dict[int, str] = {}
    for seat in reader.seats:
        seat.view.sources = sources
    pairs = [(_inputs(reader, one), _inputs(reader, other)) for one, other in views]

    def apart(pairs: Any) -> Counter[str]:
        squares: Any = Counter()
        for one, other in pairs:
            for key in sorted(one.keys() | other.keys()):
                squares[sources.get(key, "")] += (one[key] - other[key]) ** 2
        return squares

    guessed = apart(pairs)
    real = apart((pairs[i][0], pairs[i - len(pairs) // 2][1]) for i in range(len(pairs)))
    return tuple(name for name in sorted(guessed) if name and guessed[name] > MOSTLY * real[name])


def _survey(game: Game, rules: GameRules) -> Survey:
    positions, moves, sure_end = _play(Rulebook(game, rules))
    lists = _lists(game, rules, [view for view, _, _ in positions])
    layout = Layout(lists=lists, tactical=sure_end)
    if game.part("redraw"):
        pairs = [(one, other) for one, other, _ in positions]
        layout = Layout(lists=lists, guesses=_guesses(Reader(game, rules, layout), pairs))
    reader, count = Reader(game, rules, layout), max(len(positions), 1)
    facts = fsum(len(reader.position(view)) for view, _, _ in positions) / FACT.itemsize
    options = fsum(len(set(moves)) for _, _, moves in positions)
    at_once = any(whose_go(view) == TOGETHER for view, _, _ in positions)
    return Survey(layout, moves, facts / count, options / count, at_once)


_made: WeakKeyDictionary[Game, dict[str, Survey]] = WeakKeyDictionary()


def survey(game: Game, rules: GameRules) -> Survey:
    made, key = _made.setdefault(game, {}), rules.model_dump_json()
    if key not in made:
        made[key] = _survey(game, rules)
    return made[key]
