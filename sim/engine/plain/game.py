"""A game written with lists, dicts and classes."""

import copy
from dataclasses import replace
from functools import cached_property
from types import ModuleType
from typing import Any, Self

from sim.engine.compiled.assemble import BOT_ARGUMENTS, arguments_of
from sim.engine.contract.breaches import GameError
from sim.engine.contract.chance import CHANCE, stream_start
from sim.engine.contract.records import record_type
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import GameState
from sim.engine.plain.backend import Seating
from sim.engine.plain.bots import ARGUMENTS
from sim.engine.plain.copying import copy_of
from sim.engine.plain.dice import Dice
from sim.engine.plain.referee import Referee
from sim.engine.plain.states import Blanks
from sim.engine.play.batch import Batch, Played, new_stop, run_batch
from sim.engine.play.game import Game, Table
from sim.inputs.errors import InputError, shorten

MOVE_LIMIT = 200_000  # in one game


class PlainGame(Game):
    """Holds the GIL, so it needs processes to use several cores."""

    def __init__(self, module: ModuleType, name: str, source: str, code: str) -> None:
        super().__init__(module, name, source, code)
        state = self.part("State") or GameState
        if not (isinstance(state, type) and issubclass(state, GameState)):
            raise InputError("State must be declared as class State(GameState)")
        self.blanks = Blanks(state)
        self.memories = Blanks(self.part("Memory")) if self.part("Memory") else None
        self.counters = self.blanks.counters
        self.row_type = record_type(self.blanks.columns(), "State")
        self._books: dict[tuple[Any, str], Any] = {}
        for bot in self.bots.values():
            arguments_of(bot.function, ARGUMENTS)
        if quick := self.part("quick_move"):
            arguments_of(quick, BOT_ARGUMENTS[:4])

    def book(self, name: str, rules: GameRules) -> Any:
        """What a bot works out once for these rules, if anything."""
        make = self.bots[name].book
        if make is None:
            return None
        key = (make, rules.model_dump_json())
        if key not in self._books:
            self._books[key] = make(rules)
        return self._books[key]

    def new_memory(self, kind: int) -> Any:
        """The game's Memory for one of its own bots, if it declares one. Otherwise a dict."""
        if self.memories is None or list(self.bots)[kind] in self.bot_sources:
            return {}
        return self.memories.new(0)

    def play(self, batch: Batch) -> Played:
        if self.standing is None:
            batch = replace(batch, standings_until=0)
        seating = Seating(self, batch.rules, batch.bots, batch.stop)
        return run_batch(
            batch,
            seating.play,
            seating.desk,
            self.row_type,
            MOVE_LIMIT,
            lambda _: shorten(repr(seating.last_move)),
        )

    def table(self, rules: GameRules, stream: int = 1, index: int = 0) -> "PlainTable":
        state = copy_of(self.blanks.new(rules.seats))
        table = self.table_at(state, rules, stream_start(stream, index, CHANCE))
        table.referee.start(state, rules, table.chance)
        return table

    def table_at(self, state: Any, rules: GameRules, word: int) -> "PlainTable":
        """A table that plays on from `state`, with the chance that starts at `word`."""
        return PlainTable(self, state, rules, Dice(word))


class PlainTable(Table):
    game: PlainGame

    def __init__(self, game: PlainGame, state: Any, rules: GameRules, chance: Dice) -> None:
        self.game, self.state, self.rules, self.chance = game, state, rules, chance
        self.referee = Referee(game, rules.seats)

    @property
    def status(self) -> Any:
        return self.state

    def legal_moves(self) -> list[Any]:
        return [] if self.over else list(self.referee.legal_moves(self.state, self.rules))

    def apply(self, move: Any) -> None:
        if move not in self.legal_moves():
            raise GameError(f"{shorten(repr(move))} is not a legal move of {self.game.name} here")
        if tally := self.game.part("tally"):
            tally(self.state, self.rules, move)
        self.referee.apply(self.state, self.rules, move, self.chance)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.state, twin.chance = copy_of(self.state), self.chance.twin()
        vars(twin).pop("_seatings", None)
        return twin

    def redraw(self, seat: int, seed: int) -> None:
        self.chance = Dice(stream_start(seed, 1, CHANCE))
        if redraw := self.game.part("redraw"):
            redraw(self.state, self.rules, seat, Dice(stream_start(seed, 2, CHANCE)))

    @cached_property
    def _seatings(self) -> dict[str, Seating]:
        return {}

    def choose(self, bot: str, seed: int = 1) -> Any:
        if not self.legal_moves():
            raise GameError(f"there is no move to choose in {self.game.name} here")
        if bot not in self._seatings:
            bots = (self.game.bot_name(bot),) * self.rules.seats
            self._seatings[bot] = Seating(self.game, self.rules, bots, new_stop())
        seating, seat = self._seatings[bot], self.state.mover
        seating.desk.rngs[seat].restart(stream_start(seed, 0, seat))
        return seating.loop.decide(seating.desk, self.state, self.rules)
