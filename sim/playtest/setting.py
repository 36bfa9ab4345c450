"""What is settled before people sit down: the game, its rules, the seats and where games go."""

from dataclasses import dataclass, field
from typing import Protocol

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game, Table
from sim.engine.play.python_bots import Trainings
from sim.sweep.played import PlayedGame


class Keeper(Protocol):
    """Stores the games of one sitting."""

    def keep(self, played: PlayedGame, table: Table) -> int:
        """Store a game that stands at `table`, and return its number in the run.

        It is called after each move and undo, and replaces what it had of that `deal`.
        """
        ...


@dataclass(frozen=True)
class Setting:
    game: Game
    rules: GameRules
    players: tuple[str | None, ...]  # each seat's bot, never `auto`, or None for a person
    adviser: str  # the bot that gives hints
    stream: int  # of the deals. It would tell a player every card, so it is never shown.
    keeper: Keeper
    trainings: Trainings = field(default_factory=dict)  # of those bots that learn
    notes: tuple[str, ...] = ()  # what the players must know
