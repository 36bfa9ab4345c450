"""A person's legal moves: in words that foretell nothing, in groups, and as places to click."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sim.engine.contract.scenes import MOVE_CLICKS, marked
from sim.engine.play.game import Table
from sim.playtest.masking import common_text
from sim.playtest.outline import BLANK, Node
from sim.playtest.sight import Sight
from sim.playtest.view import FlatShape, Move
from sim.report.pages.replay_frames import flat_shape
from sim.report.prose.text import plain

FEW = 12  # moves, which need no groups
DESCRIBED, LEAST_GUESSES = 8_000, 8  # moves times guesses; and guesses, however many moves
MOST_COMPARED = 300  # outcomes of moves that have the same words
_WORD = re.compile(r"(?:[\[(][^\[\]()]*[\])]|\S)+")  # "[2, -1]" is one
_CLAUSE_END = re.compile(r"[:;,.](?= )| \(| [-–—→] |(?<![,;]) (?:and|but) ")


class Offer(NamedTuple):
    moves: list[Move]
    spots: list[FlatShape]
    choices: list[int]  # each move's place among the legal ones
    numbers: dict[Any, int]  # of the move that stands for each legal one


def _without_outcome(texts: Sequence[str]) -> str:
    """ "challenges 3 fives", where the words go on to say who will turn out to be right."""
    words = common_text(texts)
    if BLANK not in words or len(set(texts)) == 1:
        return words
    ends = [end.start() for end in _CLAUSE_END.finditer(words, 0, words.index(BLANK))]
    return words[: ends[-1]] if ends else words


def _wordings(sight: Sight, legal: list[Any], choices: list[int]) -> list[tuple[str, ...]]:
    """What each move is called in some guesses, and in truth."""

    def describe(table: Table) -> list[str]:
        # A move that names a hidden card, such as one to take blind, has another name in a guess.
        moves = theirs if len(theirs := table.legal_moves()) == len(legal) else legal
        moves = legal if set(moves) == set(legal) else moves
        return [plain(sight.reader.describe(table, moves[choice])) for choice in choices]

    least = max(DESCRIBED // len(choices), LEAST_GUESSES)
    return list(zip(*sight.each(describe, enumerate, least, 5 * least), strict=True))


def _outcomes(sight: Sight, move: Any, guesses: int) -> Any:
    """Equal for two moves that do just the same. A move that cannot be tried equals no other."""
    found: list[Node] = []
    with suppress(Exception):
        for world in sight.guesses[:guesses] or [sight.table] * guesses:
            table = world.copy()
            if not sight.guesses:  # the true chance could tell the outcome
                table.redraw(sight.seat, len(found))
            table.apply(move)
            found.append(sight.reader.outline(table, sight.seat))
        return tuple(found) if not sight.table.choosers else object()
    return object()


def groups_of(wordings: Sequence[str]) -> list[str]:
    """For each move, the first words that it shares with others."""
    groups, words = [""] * len(wordings), [_WORD.findall(each) for each in wordings]

    def split(members: list[int], depth: int) -> None:
        by_start = defaultdict(list)
        for member in members:
            by_start[" ".join(words[member][:depth]).rstrip(",:;")].append(member)
        if depth > 12 or len(by_start) > (len(members) * 2) // 3:
            return
        for start, part in by_start.items():
            for member in part:
                groups[member] = start
            if len(part) > FEW or len(by_start) == 1:
                split(part, depth + 1)

    if len(wordings) > FEW:
        split(list(range(len(wordings))), 1)
    return groups if len(set(groups)) > 1 else [""] * len(wordings)


def _clicks(sight: Sight, moves: list[Any]) -> tuple[list[list[int]], list[FlatShape]]:
    """None at all, if they would give something away."""
    clicks = marked(sight.table.game.module, MOVE_CLICKS)
    if clicks is None:
        return [[] for _ in moves], []

    def shapes(table: Table) -> list[list[Any]]:
        return [list(clicks(table.state, table.rules, move) or ()) for move in moves]

    true, *guessed = sight.each(shapes, lambda _: (), LEAST_GUESSES)
    sure = [each if all(g[i] == each for g in guessed) else [] for i, each in enumerate(true)]
    places: dict[FlatShape, int] = {}
    paths = [[places.setdefault(flat_shape(s), len(places)) for s in each] for each in sure]
    return paths, list(places)


def offer(sight: Sight) -> Offer:
    """Equal moves are offered once, and so are those that have the same words and effect."""
    legal = sight.table.legal_moves()
    first: dict[Any, int] = {}
    for choice, move in enumerate(legal):
        first.setdefault(move, choice)
    wordings = _wordings(sight, legal, list(first.values()))
    by_words = defaultdict(list)
    for move, said in zip(first, wordings, strict=True):
        by_words[_without_outcome(said)].append(move)
    namesakes = sum(len(moves) for moves in by_words.values() if len(moves) > 1)
    guesses = min(max(MOST_COMPARED // max(namesakes, 1), 2), LEAST_GUESSES)
    labels, stands_for = {}, {}
    for words, moves in by_words.items():
        kinds: dict[Any, Any] = {}
        for move in moves:
            outcomes = _outcomes(sight, move, guesses) if len(moves) > 1 else None
            stands_for[move] = kinds.setdefault(outcomes, move)
        for nth, move in enumerate(kinds.values(), 1):
            labels[move] = words + f" ({nth} of {len(kinds)})" * (len(kinds) > 1)
    offered = [move for move in first if move in labels]
    number = {move: place for place, move in enumerate(offered, 1)}
    texts, (paths, spots) = [labels[move] for move in offered], _clicks(sight, offered)
    shown = list(map(Move, number.values(), texts, groups_of(texts), paths))
    numbers = {move: number[stands_for[move]] for move in first}
    return Offer(shown, spots, [first[move] for move in offered], numbers)
