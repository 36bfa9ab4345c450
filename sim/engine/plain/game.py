"""A game written with lists, dicts and classes."""

import inspect
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from types import ModuleType
from typing import Any

from sim.engine.contract.bots import PYTHON_ARGUMENTS, QUICK_MOVE_ARGUMENTS, arguments_of
from sim.engine.contract.primitives import Ints
from sim.engine.contract.records import record_type
from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheet_rules import sheet_rules
from sim.engine.contract.state import GameState
from sim.engine.plain.backend import PlainBackend
from sim.engine.plain.copying import copy_of, share
from sim.engine.plain.limited_search import LimitedBackend
from sim.engine.plain.referee import Referee
from sim.engine.plain.states import StateMaker
from sim.engine.play.backend import Seated
from sim.engine.play.batch import Batch, Played, run_batch
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.engine.play.move_names import MoveNames
from sim.engine.play.python_bots import Trainings
from sim.engine.play.steward import Steward, largest_search
from sim.inputs.errors import InputError, shorten

MOVE_LIMIT = 200_000  # in one game


class PlainGame(Game):
    """Holds the GIL, so it needs processes to use several cores."""

    def __init__(self, module: ModuleType, name: str, source: str) -> None:
        super().__init__(module, name, source)
        state = self.part("State") or GameState
        if not (isinstance(state, type) and issubclass(state, GameState)):
            raise InputError("State must be declared as class State(GameState)")
        self.states = StateMaker(state)
        self.memories = StateMaker(self.part("Memory")) if self.part("Memory") else None
        self.counters = self.states.counters
        self._row_type = record_type(self.states.columns(), "State")
        for rule in sheet_rules(self.rules_class).values():
            share(rule.row_type)
        for bot in self.bots.values():
            arguments_of(bot.function, PYTHON_ARGUMENTS)
        if quick := self.part("quick_move"):
            arguments_of(quick, QUICK_MOVE_ARGUMENTS)

    @cached_property
    def _reloaded(self) -> Game:
        """From its file run once more, as a game may keep things in its module."""
        module, own = ModuleType(self.module.__name__), vars(self.module)
        vars(module).update(
            {k: own[k] for k in ("__file__", "__package__", "__path__") if k in own}
        )
        with suppress(Exception):
            exec(compile(inspect.getsource(self.module), own["__file__"], "exec"), vars(module))
            return PlainGame(module, self.name, self.source)
        return self

    def stand_in(self) -> Game:
        return self._reloaded

    def _backend(self, rules: GameRules, bots: tuple[str, ...], stop: Ints) -> PlainBackend:
        return PlainBackend(self, rules, bots, stop, self.states, self.memories)

    def seat_bots(
        self, rules: GameRules, bots: tuple[str, ...], stop: Ints, trainings: Trainings
    ) -> Seated:
        backend = self._backend(rules, bots, stop)
        backend.bots |= self.learned_bots(bots, trainings)
        return Seated(backend, backend.work, rules)

    def _play(self, batch: Batch) -> Played:
        backend = self._backend(batch.rules, batch.players, batch.stop)
        backend.bots |= self.learned_bots(batch.players, batch.trainings)
        steward = self._steward(batch, backend)
        played = run_batch(
            batch,
            partial(backend.play, run=steward.play) if steward else backend.play,
            self._row_type,
            MOVE_LIMIT,
            lambda _: shorten(repr(backend.last_move)),
        )
        return replace(played, choices=steward.kept) if steward else played

    def _steward(self, batch: Batch, backend: PlainBackend) -> Steward | None:
        if batch.restraint is None:
            return None
        searchers, names = (
            (largest_search(batch),) * batch.rules.seats,
            MoveNames(self, batch.rules),
        )
        limited = LimitedBackend(self, batch.rules, searchers, batch.stop, self.states, None)
        limited.names, limited.work = names, limited.work._replace(rngs=backend.work.rngs)
        limited.longest = batch.restraint.most_moves
        return Steward(batch.restraint, batch.hindsight, names, limited.search)

    def new_state(self, rules: GameRules) -> Any:
        return copy_of(self.states.new(rules.seats))

    def table_at(self, state: Any, rules: GameRules, word: int) -> "PlainTable":
        return PlainTable(self, state, rules, word)


class PlainTable(Table):
    def __init__(self, game: Game, state: Any, rules: GameRules, word: int) -> None:
        super().__init__(game, state, rules, word)
        self._referee = Referee(game, rules.seats)

    def _stream(self, word: int) -> Dice:
        return Dice(word)

    def _call(self, part: str, *arguments: Any) -> Any:
        return getattr(self._referee, part)(self.state, self.rules, *arguments)

    def _list_moves(self) -> list[Any]:
        return list(self._referee.checked_moves(self.state, self.rules))

    def _copies(self) -> tuple[Any, Dice]:
        return copy_of(self.state), self.chance.twin()
