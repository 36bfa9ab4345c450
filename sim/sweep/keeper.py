"""Storing the games of one sitting, move by move."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from sim.engine.contract.records import new_record
from sim.engine.contract.rules import GameRules
from sim.engine.play.batch import new_stop
from sim.engine.play.game import Game, Table
from sim.engine.play.workspace import LogEntry
from sim.sweep.played import PlayedGame, PlayedMove
from sim.sweep.played_files import Code, KeptGame, Saved, numbers_in, save_game


@dataclass
class _Followed:
    """A game as it was last kept."""

    table: Table | None = None
    moves: list[PlayedMove] = field(default_factory=list)
    weighed: list[int] = field(default_factory=list)
    saved: Saved | None = None
    begun: str = ""


def _storable(text: str) -> str:
    """A game's words may have half a character, which JSON cannot hold."""
    return text.encode(errors="replace").decode()


class FolderKeeper:
    """The `Keeper` of a sitting. A game is stored from a person's first move on."""

    def __init__(self, folder: Path, game: Game, rules: GameRules, variant: str) -> None:
        self.folder, self.game, self.rules, self.variant = folder.absolute(), game, rules, variant
        self._followed: dict[int, _Followed] = {}
        self._seated = game.seat_bots(rules, ("random",) * rules.seats, new_stop(), {})
        with suppress(Exception):  # this only compiles; a fault in the game is shown at the table
            before = game.table(rules)
            (after := before.copy()).apply(before.legal_moves()[0])
            self._weigh(before, after, 0, 1)

    def _weigh(self, before: Table, after: Table, choice: int, options: int) -> int:
        """A move's options as a sweep would log them."""
        backend: Any = self._seated.backend
        entry, move = new_record(LogEntry), before.legal_moves()[choice]
        entry.options = options
        backend.handling(before.state, after.state, self._seated.rules, move, entry)
        return int(entry.options)

    def _follow(self, known: _Followed, played: PlayedGame, table: Table) -> None:
        same = 0
        for then, now in zip(known.moves, played.moves, strict=False):
            if (then.choice, then.seconds) != (now.choice, now.seconds):
                break
            same += 1
        new = played.moves[same:]
        weighed = [move.options for move in new]
        with suppress(Exception):  # a fault in `handling` must not cost the game
            if new and self.game.part("handling"):
                weighed = self._weighed(known, played, same, table)
        known.moves[same:] = [m.model_copy(update={"words": _storable(m.words)}) for m in new]
        known.weighed[same:] = weighed
        known.table = None
        with suppress(Exception):
            known.table = table.copy()

    def _weighed(self, known: _Followed, played: PlayedGame, first: int, table: Table) -> list[int]:
        """Of the moves from `first` on. Usually that is the latest alone."""
        before, weighed = known.table, []
        if before is None or first != len(known.moves):
            before = self.game.table(self.rules, played.stream, played.deal)
            for move in played.moves[:first]:
                before.apply(before.legal_moves()[move.choice])
        for number, move in enumerate(played.moves[first:], first + 1):
            after = table
            if number < len(played.moves):
                (after := before.copy()).apply(before.legal_moves()[move.choice])
            weighed.append(self._weigh(before, after, move.choice, move.options))
            before = after
        return weighed

    def keep(self, played: PlayedGame, table: Table) -> int:
        """Returns the game's number, or the next free one while no person has moved in it."""
        known = self._followed.setdefault(played.deal, _Followed())
        known.begun = known.begun or datetime.now().astimezone().isoformat(timespec="seconds")
        self._follow(known, played, table)
        kept = KeptGame(
            **dict(played) | {"moves": known.moves, "error": _storable(played.error)},
            variant=self.variant,
            begun=known.begun,
            code=Code.of(self.game),
            weighed=known.weighed,
            turns=int(table.state.turns),
            result=table.result if played.status == "over" else None,
        )
        if known.saved is None and not kept.counts:
            return max(numbers_in(self.folder), default=-1) + 1
        known.saved = save_game(self.folder, kept, known.saved)
        return known.saved.number
