"""What moves are called, where all of one kind have to go by one name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.contract.breaches import Breach
from sim.engine.contract.chance import stream_start
from sim.engine.contract.move_groups import Grouping, groupings
from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheets import row_names
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.engine.play.trials import apart, once
from sim.inputs.errors import shorten

SURVEYED_GAMES, SURVEYED_OFFERS = 30, 20_000
MOST_REMEMBERED = 100_000  # moves
PASS = "pass"  # the name of the move None, unless the game has words for it
_LINKS = ("a", "an", "the", "and", "to", "of", "on", "at", "for", "from", "with")
Key = tuple[type, Any]  # True, 1 and a member of an IntEnum are equal, and yet three moves


def _key(move: Any) -> Key:
    move = move.item() if isinstance(move, np.generic) else move
    return type(move), move


def _on_one_line(text: Any) -> str:
    return " ".join(str(text).split())


def own_name(thing: Any) -> str | None:
    """Of text, a member of an enum, or anything else that has a name. A tuple has its first's."""
    if isinstance(thing, Enum):
        return thing.name.lower()
    name = thing if isinstance(thing, str) else getattr(thing, "name", None)
    if isinstance(name, str) and name.strip():
        return _on_one_line(name)
    if not (isinstance(thing, tuple) and thing):
        return None
    if name := own_name(thing[0]):
        return name
    return _on_one_line(
        f"{type(thing).__name__} {thing[0]}" if hasattr(thing, "_fields") else thing[0]
    )


def random_offers(game: Game, rules: GameRules) -> Iterator[tuple[Table, list[Any]]]:
    """The positions of a few random games, which are the same in every process."""
    offered = 0
    for index in range(SURVEYED_GAMES):
        table, rng = game.table(rules, 0, index), Dice(stream_start(0, index, 0))
        while moves := table.legal_moves():
            yield table, moves
            if (offered := offered + len(moves)) > SURVEYED_OFFERS:
                return
            table.apply(rng.choice(moves))


def _wordings(game: Game, rules: GameRules) -> dict[Key, dict[str, None]]:
    """All that `describe` says of each move that has no name of its own."""
    found: dict[Key, dict[str, None]] = defaultdict(dict)
    with apart():
        for table, moves in random_offers(game, rules) if game.part("describe") else ():
            for move in moves:
                if own_name(move) is None:
                    found[_key(move)][_on_one_line(table.describe(move))] = None
    return dict(found)


def _in_common(wordings: Sequence[str]) -> str:
    """The words that they all begin with: "holds" of "holds 12" and "holds 20"."""
    common = []
    for words in zip(*map(str.split, wordings), strict=False):
        if len(set(words)) > 1:
            break
        common.append(words[0])
    while common and common[-1] in _LINKS:
        common.pop()
    return " ".join(common).rstrip(",:;(") if len(wordings) > 1 else wordings[0]


def _bare(move: Any) -> str:
    return PASS if move is None else f"move {move}" if type(move) is int else _on_one_line(move)


class MoveNames:
    """The game's own groups if it has any. Otherwise a move's name, or else the move in words."""

    def __init__(self, game: Game, rules: GameRules) -> None:
        self.game, self.rules, self.groupings = game, rules, groupings(game.module)
        self._known: dict[Key, tuple[str, ...]] = {}
        self.rows = row_names(rules)

    @cached_property
    def needs_view(self) -> bool:
        """Whether a name depends on the state, and so might tell a seat what it cannot see."""
        if self.groupings:
            return any("state" in each.arguments for each in self.groupings)
        return self._numbers_are_places

    def of(self, state: Any, moves: Sequence[Any]) -> list[tuple[str, ...]]:
        """The names of each of these legal moves. With `needs_view`, `state` must be a view."""
        if self.groupings:
            return [self._groups(state, move) for move in moves]
        known = self._known
        return [known.get((type(move), move)) or self._name(state, move) for move in moves]

    def _groups(self, state: Any, move: Any) -> tuple[str, ...]:
        given = {"state": state, "rules": self.rules, "move": move}
        found = (
            self._group(each, each.function(*map(given.get, each.arguments)))
            for each in self.groupings
        )
        return tuple(dict.fromkeys(filter(None, found)))

    def _group(self, grouping: Grouping, said: Any) -> str | None:
        names, is_place = grouping.names, isinstance(said, int | np.integer)
        if said is None or said is False or (names and is_place and said == -1):
            return None
        if name := names[said] if is_place and 0 <= said < len(names) else own_name(said):
            return name
        if is_place and not names and said is not True:
            return str(said)
        wanted = f"a place among its {len(names)} names, or -1" if names else "a name, or None"
        function = grouping.function.__name__
        raise Breach(f"{function} returned {shorten(repr(said))}, but needs {wanted}", function)

    def _name(self, state: Any, move: Any) -> tuple[str, ...]:
        key, name = _key(move), self.rows.get(id(move)) or own_name(move)
        if name is None and self._numbers_are_places and key[0] is int:
            return (_on_one_line(self.game.module.describe(state, self.rules, move)),)
        names = (name or self._words.get(key) or _bare(key[1]),)
        if len(self._known) < MOST_REMEMBERED:
            self._known[key] = names
        return names

    @cached_property
    def _numbers_are_places(self) -> bool:
        """As in a hand: one number has several wordings, and one wording several numbers."""
        if self.game.has_kernels:  # whose search can tell moves only by their numbers
            return False
        wordings = once(_wordings, self.game, self.rules).items()
        numbered = [each for (kind, _), each in wordings if kind is int]
        uses = Counter(words for each in numbered if len(each) > 1 for words in each)
        return max(uses.values(), default=0) > 1

    @cached_property
    def _words(self) -> dict[Key, str]:
        """A name for each move that the survey met, which no other move has."""
        wordings = once(_wordings, self.game, self.rules)
        common = {key: _in_common([*each]) for key, each in wordings.items()}
        uses = Counter(common.values())
        return {
            key: words
            if uses[words] == 1 and re.search(r"\w", words)
            else _bare(key[1]) + f" ({next(iter(wordings[key]))})" * (key[1] is not None)
            for key, words in common.items()
        }

    def number_of(self, name: str) -> int:
        """The move of this name, in a compiled game without groups."""
        if bare := re.fullmatch(r"move (-?\d+)", name):
            return int(bare[1])
        return next(move for (_, move), words in self._words.items() if words == name)
