"""A compiled game that explains Numba's errors, and seats users' Python bots."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from types import ModuleType, SimpleNamespace
from typing import Any, Self

import numpy as np

from sim.engine.compiled.compiler import Kernel
from sim.engine.compiled.game import MOVE_LIMIT, CompiledGame, CompiledTable
from sim.engine.contract.breaches import Breach, GameError
from sim.engine.contract.chance import CHANCE, Rng, stream_start
from sim.engine.contract.primitives import Ints, copy_of
from sim.engine.contract.records import blank, zeroed
from sim.engine.contract.rules import GameRules
from sim.engine.plain.bots import PythonBot
from sim.engine.plain.dice import Dice
from sim.engine.play.batch import Batch, Played, new_stop, run_batch
from sim.engine.play.binding import bind
from sim.engine.play.workspace import Desk, LogEntry
from sim.inputs.errors import InputError, shorten
from sim.loading.blame import compile_error, is_compile_error

SPOT_CHECK_MOVES = 200  # of one random game under each set of rules
SPOT_CHECK_SECONDS = 2.0  # for all the sets together


class HostGame(CompiledGame):
    interpreted = False

    @cached_property
    def _spot_checks(self) -> dict[str, float]:
        """The CPU seconds that each set of rules took."""
        return {}

    def in_python(self) -> Self:
        """The same game with its kernels run as Python, where an index is checked."""
        twin = copy.copy(self)
        twin.interpreted = True
        return twin

    def call(self, function: Any, *arguments: Any) -> Any:
        if self.interpreted:
            return function(*arguments)
        return super().call(function, *arguments)

    def compiled(self, function: Any, *arguments: Any) -> Callable[..., Any]:
        try:
            return super().compiled(function, *arguments)
        except Exception as error:
            if is_compile_error(error):
                raise compile_error(error, self.source) from None
            raise

    def prepare(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        key, done = rules.model_dump_json(), self._spot_checks
        users = self.source != self.name
        if users and key not in done and sum(done.values()) < SPOT_CHECK_SECONDS:
            began = time.thread_time()
            self._spot_check(rules)
            done[key] = time.thread_time() - began
        if fault := self.play(Batch(rules, bots, end=0)).fault:
            raise fault.__cause__ if isinstance(fault.__cause__, InputError) else fault
        if self.holds_gil(bots):
            self._compile_pieces(rules)

    def _compile_pieces(self, rules: GameRules) -> None:
        """What a line-up with a user's bot calls. Each worker would do this, in its first game."""
        state, desk = zeroed(self.state_type, 1)[0], self.desk(rules, ("random",), new_stop())
        parts, position, rng = self.parts, (state, rules.record), blank(Rng)
        self.compiled(self.loop.decide, desk, *position)
        self.compiled(parts.start, *position, rng)
        self.compiled(parts.legal_moves, *position, desk.moves)
        self.compiled(parts.tally, *position, 0)
        self.compiled(parts.apply, *position, 0, rng)
        self.compiled(parts.redraw, *position, 0, rng)
        self.compiled(parts.standing, *position, 0)
        self.compiled(parts.is_out, *position, 0)
        self.compiled(parts.handling, state, *position, 0, blank(LogEntry))
        self.compiled(parts.keep, state, zeroed(self.row_type, 1)[0])
        self.compiled(parts.reseed, rng, 0)

    def _spot_check(self, rules: GameRules) -> None:
        """An array too small for these rules would give wrong numbers without a word."""
        from sim.loading.faults import Trial, problem_from  # which needs this module

        trial = Trial(rules, ("random",) * rules.seats, 1, 0)
        rngs = [Dice(stream_start(trial.seed, trial.index, seat)) for seat in range(rules.seats)]
        try:
            with np.errstate(all="ignore"):
                table = self.in_python().table(rules, trial.seed, trial.index)
                for _ in range(SPOT_CHECK_MOVES):
                    if moves := table.legal_moves():
                        table.apply(rngs[table.state.mover].choice(moves))
        except Exception as error:  # any other kind shows in play
            if isinstance(error, IndexError) and "out of bounds" in str(error):
                raise GameError("\n".join(problem_from(self, error, trial).lines(self))) from None

    def holds_gil(self, bots: tuple[str, ...]) -> bool:
        return any(name in self.bot_sources for name in bots)

    def play(self, batch: Batch) -> Played:
        if not self.holds_gil(batch.bots):
            return super().play(batch)
        if self.standing is None:
            batch = replace(batch, standings_until=0)
        seating = MixedSeating(self, batch.rules, batch.bots, batch.stop)
        state, rules = zeroed(self.state_type, 1)[0], batch.rules.record
        return run_batch(
            batch,
            lambda *orders: seating.loop.play(*orders, state, rules),
            seating.desk,
            self.row_type,
            MOVE_LIMIT,
        )

    def table(self, rules: GameRules, stream: int = 1, index: int = 0) -> "HostTable":
        return HostTable(self, rules, stream_start(stream, index, CHANCE))

    def table_at(self, state: Any, rules: GameRules, word: int) -> "HostTable":
        """A table that plays on from `state`, with the chance that starts at `word`."""
        table = HostTable.__new__(HostTable)
        table.game, table.rules, table.state, table.chance = self, rules, state, blank(Rng)
        table.chance.word = word
        return table


class MixedSeating:
    """The play loop as Python. The rules, and every bot but a user's, still run compiled."""

    def __init__(self, game: HostGame, rules: GameRules, bots: tuple[str, ...], stop: Ints) -> None:
        self.game, self.desk = game, game.desk(rules, bots, stop)
        self.unrotated = self.desk._replace(players=zeroed(self.desk.players.dtype, len(bots)))
        self.guests = {
            kind: (name, PythonBot(bot.function, game, rules, None))
            for kind, (name, bot) in enumerate(game.bots.items())
            if name in game.bot_sources
        }
        self.memories: dict[int, dict[Any, Any]] = defaultdict(dict)
        self.dice = Dice()
        parts = {
            name: partial(game.call, part) if isinstance(part, Kernel) else part
            for name, part in vars(game.parts).items()
        }
        self.loop: ModuleType = bind(SimpleNamespace(**parts))
        self._deal = self.loop.deal
        vars(self.loop).update(deal=self.deal, choose=self.choose)

    def deal(self, *arguments: Any) -> Any:
        self.memories.clear()
        return self._deal(*arguments)

    def choose(self, desk: Desk, player: Any, state: Any, rules: Any, count: int) -> int:
        game, seat, kind = self.game, int(state["mover"]), int(player["kind"])
        if kind not in self.guests:
            self.unrotated.players[seat] = player
            return game.call(game.loop.decide, self.unrotated, state, rules)
        name, bot = self.guests[kind]
        view, rng, moves = copy_of(state), desk.rngs[seat], desk.moves[:count].tolist()
        game.call(game.parts.redraw, view, rules, seat, rng)
        self.dice.restart(int(rng["word"]))
        move = bot(view, moves.copy(), self.dice, self.memories[seat])
        rng["word"] = self.dice.signed_word
        if move not in moves:
            chosen = shorten(repr(move))
            raise Breach(f"the bot {name} in seat {seat + 1} chose the illegal move {chosen}")
        return int(move)


class HostTable(CompiledTable):
    game: HostGame

    def copy(self) -> Self:
        twin = super().copy()
        vars(twin).pop("_seatings", None)
        return twin

    @cached_property
    def _seatings(self) -> dict[str, MixedSeating]:
        return {}

    def choose(self, bot: str, seed: int = 1) -> int:
        if bot not in self.game.bot_sources:
            return super().choose(bot, seed)
        if not self.legal_moves():
            raise GameError(f"there is no move to choose in {self.game.name} here")
        if bot not in self._seatings:
            bots = (bot,) * self.rules.seats
            self._seatings[bot] = MixedSeating(self.game, self.rules, bots, new_stop())
        seating, seat = self._seatings[bot], int(self.state.mover)
        seating.desk.rngs[seat].word = stream_start(seed, 0, seat)
        return int(seating.loop.decide(seating.desk, self.state, self.rules.record))
