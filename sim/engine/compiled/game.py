"""A game written as kernels over a record."""

import copy
import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, Self

import numpy as np

from sim.engine.compiled.assemble import assemble
from sim.engine.compiled.cache import constant_bytes, reach
from sim.engine.compiled.compiler import Entry, Kernel, apart
from sim.engine.contract.bots import search_budget
from sim.engine.contract.breaches import GameError
from sim.engine.contract.chance import CHANCE, Rng, stream_start
from sim.engine.contract.primitives import Floats, Ints, copy_of
from sim.engine.contract.records import blank, layout, record_type, zeroed
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import NOBODY, Counter, GameState
from sim.engine.play.batch import Batch, Played, new_stop, run_batch
from sim.engine.play.binding import bind
from sim.engine.play.game import Game, Table
from sim.engine.play.tree import new_tree
from sim.engine.play.workspace import RANDOM, SEARCH, Desk, Player
from sim.inputs.errors import InputError

MOVE_LIMIT = 5_000_000  # in one game
_INLINED = {"deal", "play_game", "select", "find_node", "descend", "score", "play_out", "back_up"}
_APART = {"choose", "take_standings", "log_move"}
_OVERRUN = 4096  # spare room that lets too long a move list be reported instead of doing harm


class NoMemory:
    """For a game whose bots remember nothing."""


def _as_kernel(function: Any) -> Kernel:
    name = function.__name__
    return apart(function) if name in _APART else Kernel(function, inline=name in _INLINED)


def _counters(state: type, dtype: Any) -> dict[str, Counter]:
    declared = {name: getattr(state, name, None) for name in dtype.names}
    return {
        name: replace(found, by_seat=bool(dtype[name].shape), real=dtype[name].base.kind == "f")
        for name, found in declared.items()
        if isinstance(found, Counter)
    }


class CompiledGame(Game):
    """Plays on threads, with the GIL released."""

    def __init__(self, module: ModuleType, name: str, source: str, code: str) -> None:
        super().__init__(module, name, source, code)
        state, self.max_moves = self.part("State"), self.part("MAX_MOVES")
        if not (isinstance(state, type) and issubclass(state, GameState)):
            raise InputError("a compiled game needs a class State(GameState)")
        if not isinstance(self.max_moves, int):
            raise InputError("a compiled game needs MAX_MOVES, the most legal moves at any time")
        self.state_type = layout(self.module.State)
        self.counters = _counters(state, self.state_type)
        kept = ["turns", "winner", "ending", *self.counters]
        self.row_type = record_type([(n, self.state_type[n]) for n in kept], "State")
        self.parts = assemble(module, self.bots, self.row_type)
        self.loop = bind(self.parts, _as_kernel)
        self._books: dict[tuple[str, str], Floats] = {}
        self._entries: dict[str, Callable[..., Any]] = {}
        constants = (c for c in reach(self.loop.play.py_func) if isinstance(c, np.ndarray | int))
        baked = b"".join(sorted(set(map(constant_bytes, constants))))  # may come from a data file
        self.code = hashlib.sha256(code.encode() + baked).hexdigest()[:16]

    def call(self, function: Any, *arguments: Any) -> Any:
        """Run one of the game's kernels compiled. It must always get the same types."""
        return self.compiled(function, *arguments)(*arguments)

    def compiled(self, function: Any, *arguments: Any) -> Callable[..., Any]:
        """One of the game's kernels, compiled for arguments like these."""
        name = f"{function.__name__}@{id(function)}"
        if name not in self._entries:
            slow = function is self.loop.play or function is self.loop.decide
            notice = f"Compiling {self.name}. This happens once, and takes up to a minute."
            source: FunctionType = function.py_func
            self._entries[name] = Entry(source, notice=notice if slow else None).fixed(*arguments)
        return self._entries[name]

    def _book(self, name: str, rules: GameRules) -> Floats:
        make = self.bots[name].book if name in self.bots else None
        if make is None:
            return np.zeros(0)
        key = (name, rules.model_dump_json())
        if key not in self._books:
            self._books[key] = np.ascontiguousarray(make(rules), np.float64).ravel()
        return self._books[key]

    def desk(self, rules: GameRules, bots: tuple[str, ...], stop: Ints) -> Desk:
        """Everything that this line-up needs to play."""
        players = zeroed(layout(Player), len(bots))
        books = {name: self._book(name, rules) for name in bots}
        ends = dict(zip(books, np.cumsum([len(book) for book in books.values()]), strict=True))
        kinds = {name: kind for kind, name in enumerate(self.bots)} | {"random": RANDOM}
        for player, name in zip(players, bots, strict=True):
            player.budget = search_budget(name) or 0
            player.kind = SEARCH if player.budget else kinds[name]
            player.book_start, player.book_end = ends[name] - len(books[name]), ends[name]
        filled = [book for book in books.values() if len(book)] or [np.zeros(0)]
        return Desk(
            players,
            zeroed(layout(Rng), len(bots) + 1),
            zeroed(layout(self.part("Memory") or NoMemory), len(bots) + 1),
            np.require(filled[0] if len(filled) == 1 else np.concatenate(filled), requirements="W"),
            zeroed(np.int64, self.max_moves + _OVERRUN),
            zeroed(np.int64, self.max_moves),
            stop,
            new_tree(int(players["budget"].max()), self.max_moves, self.advice),
        )

    def holds_gil(self, bots: tuple[str, ...]) -> bool:
        return False

    def play(self, batch: Batch) -> Played:
        state, rules = zeroed(self.state_type, 1)[0], batch.rules.record
        if self.standing is None:
            batch = replace(batch, standings_until=0)
        return run_batch(
            batch,
            lambda *orders: self.call(self.loop.play, *orders, state, rules),
            self.desk(batch.rules, batch.bots, batch.stop),
            self.row_type,
            MOVE_LIMIT,
        )

    def table(self, rules: GameRules, stream: int = 1, index: int = 0) -> "CompiledTable":
        return CompiledTable(self, rules, stream_start(stream, index, CHANCE))


def _rng(word: int) -> Rng:
    rng: Rng = blank(Rng)
    rng.word = word
    return rng


class CompiledTable(Table):
    game: CompiledGame

    def __init__(self, game: CompiledGame, rules: GameRules, word: int) -> None:
        self.game, self.rules, self.chance = game, rules, _rng(word)
        self.state = zeroed(game.state_type, 1)[0]
        self.state.winner = NOBODY
        game.call(game.parts.start, self.state, rules.record, self.chance)

    @property
    def status(self) -> Any:
        return self.state

    def legal_moves(self) -> list[int]:
        if self.over:
            return []
        moves = np.empty(self.game.max_moves + _OVERRUN, np.int64)
        count = self.game.call(self.game.parts.legal_moves, self.state, self.rules.record, moves)
        return moves[:count].tolist()

    def apply(self, move: int) -> None:
        if move not in self.legal_moves():
            raise GameError(f"{move} is not a legal move of {self.game.name} here")
        game, position = self.game, (self.state, self.rules.record, int(move))
        game.call(game.parts.tally, *position)
        game.call(game.parts.apply, *position, self.chance)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.state, twin.chance = copy_of(self.state), copy_of(self.chance)
        vars(twin).pop("_desks", None)
        return twin

    def redraw(self, seat: int, seed: int) -> None:
        self.chance = _rng(stream_start(seed, 1, CHANCE))
        rng = _rng(stream_start(seed, 2, CHANCE))
        self.game.call(self.game.parts.redraw, self.state, self.rules.record, int(seat), rng)

    @cached_property
    def _desks(self) -> dict[str, Desk]:
        return {}

    def choose(self, bot: str, seed: int = 1) -> int:
        if not self.legal_moves():
            raise GameError(f"there is no move to choose in {self.game.name} here")
        if bot not in self._desks:
            bots = (self.game.bot_name(bot),) * self.rules.seats
            self._desks[bot] = self.game.desk(self.rules, bots, new_stop())
        desk, seat = self._desks[bot], int(self.state.mover)
        desk.rngs[seat].word = stream_start(seed, 0, seat)
        return self.game.call(self.game.loop.decide, desk, self.state, self.rules.record)
