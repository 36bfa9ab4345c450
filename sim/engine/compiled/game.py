"""A game written as kernels over a record."""

import copy
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from types import ModuleType
from typing import Any, Self, cast

import numpy as np

from sim.engine.compiled.backend import assemble
from sim.engine.compiled.counters import (
    declared_counters,
    outgrown,
    refuse_dicts,
    unstorable,
    widened,
)
from sim.engine.compiled.entries import Entry
from sim.engine.compiled.limited_search import Limiter, with_limit
from sim.engine.compiled.mixed_backend import MixedBackend
from sim.engine.compiled.reach import may_call
from sim.engine.contract.bots import search_budget
from sim.engine.contract.chance import Rng
from sim.engine.contract.finishing import finish_by_score
from sim.engine.contract.parts import called_by
from sim.engine.contract.primitives import Floats, Ints, copy_of
from sim.engine.contract.records import layout, new_record, record_type, zeroed
from sim.engine.contract.result import DETAIL_FIELDS, RESULT_FIELDS, SCORES, clear_result
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import GameState
from sim.engine.play import loop
from sim.engine.play.backend import Seated
from sim.engine.play.batch import Batch, Played, new_stop, run_batch
from sim.engine.play.game import Game, Table
from sim.engine.play.python_bots import PythonBot, Trainings, follow
from sim.engine.play.steward import Steward, largest_search
from sim.engine.play.tree import new_tree
from sim.engine.play.workspace import LogEntry, Player, Workspace, fill_players
from sim.inputs.errors import InputError, RulesweepError

MOVE_LIMIT = 5_000_000  # in one game
_OVERRUN = 4096  # spare room that lets too long a move list be reported instead of doing harm
_NARROWED = (
    "The code of %s needs the narrow type of an array that is a counter, so a count that outgrows "
    'it would go unnoticed, and each run starts more slowly. Declare such arrays as "i8".'
)
_log = logging.getLogger("rulesweep")


class NoMemory:
    """For a game whose bots remember nothing."""


class CompiledGame(Game):
    """Plays on threads, with the GIL released, unless a user's bot sits at it."""

    def __init__(self, module: ModuleType, name: str, source: str) -> None:
        super().__init__(module, name, source)
        state, self.max_moves = self.part("State"), self.part("MAX_MOVES")
        if not (isinstance(state, type) and issubclass(state, GameState)):
            raise InputError("a compiled game needs a class State(GameState)")
        if not isinstance(self.max_moves, int):
            raise InputError("a compiled game needs MAX_MOVES, the most legal moves at any time")
        refuse_dicts(state)
        self.declared_type = layout(self.module.State)
        self.counters = declared_counters(state, self.declared_type)
        self.state_type = widened(self.declared_type, self.counters)
        kept = ["turns", *RESULT_FIELDS, *DETAIL_FIELDS, *self.counters]
        kernels = [self.part(name) for name in called_by("loop")]
        if not may_call(kernels, finish_by_score):
            kept.remove(SCORES)  # they would be most of a row
        self.row_type = record_type([(n, self.state_type[n]) for n in kept], "State")
        self.backend = assemble(module, self.bots, self.row_type)
        self.has_kernels = self.runs_compiled = True
        message = f"Compiling {name}. This happens once, and takes up to a minute."
        self._notice = cache(partial(_log.info, "%s", message))  # said once, however many follow
        self._failed_to_compile = self._narrowed = False
        self._say_narrowed = cache(partial(_log.warning, _NARROWED, name))
        self._entries: dict[Any, Callable[..., Any]] = {}

    def in_python(self) -> Self:
        twin = copy.copy(self)
        twin.runs_compiled = False
        return twin

    def call(self, kernel: Any, *arguments: Any) -> Any:
        """Run one of the backend's kernels. It must always get the same types."""
        return (self.compiled(kernel, *arguments) if self.runs_compiled else kernel)(*arguments)

    def compiled(self, kernel: Any, *arguments: Any, slow: bool = False) -> Callable[..., Any]:
        """A kernel of the backend, compiled for arguments like these. If `slow`, it says so."""
        if kernel not in self._entries:
            slow = slow or kernel in (self.backend.play, self.backend.decide)
            entry = Entry(kernel.py_func, notice=self._notice if slow else None)
            try:
                self._entries[kernel] = entry.fixed(*arguments)
            except Exception:
                self._failed_to_compile = True
                raise
        return self._entries[kernel]

    def _as_book(self, made: Any) -> Floats:
        return np.ascontiguousarray(made, np.float64).ravel()

    def _workspace(self, rules: GameRules, bots: tuple[str, ...], stop: Ints) -> Workspace:
        players = zeroed(layout(Player), len(bots))
        fill_players(players, bots, self.bots)
        books = {name: self.book(name, rules, np.zeros(0)) for name in bots}
        ends = dict(zip(books, np.cumsum([len(book) for book in books.values()]), strict=True))
        for player, name in zip(players, bots, strict=True):
            player.book_start, player.book_end = ends[name] - len(books[name]), ends[name]
        filled = [book for book in books.values() if len(book)] or [np.zeros(0)]
        joined = filled[0] if len(filled) == 1 else np.concatenate(filled)  # one may be huge
        return Workspace(
            players=players,
            rngs=zeroed(layout(Rng), len(bots) + 1),
            memories=zeroed(layout(self.part("Memory") or NoMemory), len(bots) + 1),
            moves=zeroed(np.int64, self.max_moves + _OVERRUN),
            stop=stop,
            tree=new_tree(int(players["budget"].max()), self.max_moves, self.advice),
            books=np.require(joined, requirements="W"),
            offered=zeroed(np.int64, self.max_moves),
        )

    def _guests(self, rules: GameRules, bots: tuple[str, ...]) -> dict[int, PythonBot]:
        return self.python_bots(rules, set(bots) & set(self.bot_sources))

    def seat_bots(
        self, rules: GameRules, bots: tuple[str, ...], stop: Ints, trainings: Trainings
    ) -> Seated:
        guests = {**self._guests(rules, bots), **self.learned_bots(bots, trainings)}
        backend = MixedBackend(self.backend, self.call, guests)
        return Seated(backend, self._workspace(rules, bots, stop), rules.record)

    def holds_gil(self, bots: tuple[str, ...]) -> bool:
        return any(name in self.bot_sources or self.learns(name) for name in bots)

    def prepare(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        if fault := self.play(Batch(rules, bots, end=0)).fault:
            raise fault.__cause__ if isinstance(fault.__cause__, RulesweepError) else fault
        try:
            if self.holds_gil(bots):
                self._compile_pieces(rules, bots)
        except Exception:
            if not self._narrows_arrays():
                raise
            self._compile_pieces(rules, bots)
        if self._narrowed:
            self._say_narrowed()

    def _narrows_arrays(self) -> bool:
        """If compiling has failed, give arrays their declared types: the code may need those."""
        numbers = {name: each for name, each in self.counters.items() if not each.is_list}
        narrower = widened(self.declared_type, numbers)
        if not self._failed_to_compile or narrower == self.state_type:
            return False
        self.state_type, self._narrowed = narrower, True
        self._entries.clear()
        return True

    def _compile_pieces(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        """All that this line-up calls from Python. Each worker would do this, in its first game."""
        backend, state = self.backend, self.new_state(rules)
        work, guests = self._workspace(rules, ("random",), new_stop()), self._guests(rules, bots)
        piece = partial(self.compiled, slow=True)
        if any("table" in guest.names for guest in guests.values()):
            piece(backend.decide, work, state, rules.record)
        if any(name in self.bots and name not in self.bot_sources for name in bots):
            piece(backend.run_bot, work, work.players[0], state, rules.record, 0)
        if any(map(search_budget, bots)):
            piece(backend.run_search, work, work.players[0], state, rules.record)
        piece(backend.changed_tags, state, work.moves)
        piece(backend.keep, state, zeroed(self.row_type, 1)[0])
        examples = dict.fromkeys(("state", "before", "after"), state) | {"move": 0, "seat": 0}
        examples |= {"rules": rules.record, "moves": work.moves}
        examples |= {"rng": new_record(Rng), "hands": new_record(LogEntry)}
        for name, part in called_by("loop").items():
            piece(getattr(backend, name), *(examples[each] for each in part.arguments()))

    @cached_property
    def _limiter(self) -> Limiter:
        return Limiter(self.module, self.backend)

    def _steward(self, batch: Batch, work: Workspace) -> Steward | None:
        if batch.restraint is None:
            return None
        names = self._limiter.names(self, batch.rules, self.call)
        tree = self._workspace(batch.rules, (largest_search(batch),), batch.stop).tree
        search = self._limiter.search(names, work._replace(tree=tree), self.call)
        return Steward(batch.restraint, batch.hindsight, names, search)

    def prepare_restraints(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        self._compile_pieces(rules, bots)
        if any(map(search_budget, bots)):
            work, state = self._workspace(rules, bots, new_stop()), self.new_state(rules)
            limits = with_limit(rules.record)
            self.compiled(self._limiter.run_search, work, work.players[0], state, limits, slow=True)

    def _play(self, batch: Batch) -> Played:
        mixed, work, rules = self.seat_bots(batch.rules, batch.players, batch.stop, batch.trainings)
        state, steward = self.new_state(batch.rules), self._steward(batch, work)

        def play(progress: Any, recording: Any) -> Any:
            if not (steward or self.holds_gil(batch.players)):
                return self.call(self.backend.play, work, progress, recording, state, rules)
            follow(cast(MixedBackend, mixed).guests, progress)
            run = steward.play if steward else loop.play
            return run(mixed, work, progress, recording, state, rules)

        played = run_batch(batch, play, self.row_type, MOVE_LIMIT)
        if played.fault and self._narrows_arrays():
            return self._play(batch)
        played = replace(played, choices=steward.kept) if steward else played
        faults = list(unstorable(self, batch.rules, played.rows)) if len(played.rows) else []
        faults += outgrown(self.declared_type, played.rows)
        return played.before(*min(faults, key=lambda fault: fault[0])) if faults else played

    def new_state(self, rules: GameRules) -> Any:
        state = zeroed(self.state_type, 1)[0]
        clear_result(state)
        return state

    def table_at(self, state: Any, rules: GameRules, word: int) -> "CompiledTable":
        return CompiledTable(self, state, rules, word)


class CompiledTable(Table):
    game: CompiledGame

    def _stream(self, word: int) -> Rng:
        rng: Rng = new_record(Rng)
        rng.word = word
        return rng

    def _call(self, part: str, *arguments: Any) -> Any:
        kernel = getattr(self.game.backend, part)
        # Compiled code does not check its arguments' types, so a move or a seat becomes an int.
        fixed = (
            each if isinstance(each, np.void | np.ndarray) else int(each) for each in arguments
        )
        return self.game.call(kernel, self.state, self.rules.record, *fixed)

    def _list_moves(self) -> list[int]:
        moves = np.zeros(self.game.max_moves + _OVERRUN, np.int64)
        return moves[: self._call("legal_moves", moves)].tolist()

    def _copies(self) -> tuple[Any, Rng]:
        return copy_of(self.state), copy_of(self.chance)

    def _decide(self, bot: str, seated: Seated) -> int:
        if bot in self.game.bot_sources:
            return super()._decide(bot, seated)
        return int(self.game.call(self.game.backend.decide, seated.work, self.state, seated.rules))
