"""Saying so when a list of priorities names a move that the game does not offer."""

import logging
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.priority_bot import Unoffered, priority_bot
from sim.inputs.errors import shorten

UNOFFERED = "A list of priorities names a move that trial games never offered"  # begins the note
_told: WeakKeyDictionary[Game, set[str]] = WeakKeyDictionary()
_log = logging.getLogger("rulesweep")


def _mend(missing: Unoffered) -> str:
    if missing.like:
        return f"Did you mean {shorten(missing.like)}?"
    names = shorten(", ".join(missing.offered), 200)
    return f"It may be misspelt, or only rare. The moves were called {names}."


def priority_notes(game: Game, rules: GameRules, bots: Iterable[str]) -> list[str]:
    """Each is also logged once, so that a misspelling shows before the games are played.

    It is no error, since the move may be a rare one, or belong to another variant.
    """
    notes = []
    for name in dict.fromkeys(bots):
        for each in bot.unoffered(rules) if (bot := priority_bot(game, name)) else ():
            where = f"{shorten(each.entry)}, on the list {shorten(name)}"
            notes.append(f"{UNOFFERED}: {where}. {_mend(each)}")
    told = _told.setdefault(game, set())
    for note in (note for note in notes if note not in told):
        _log.warning("%s", note)
    told.update(notes)
    return notes
