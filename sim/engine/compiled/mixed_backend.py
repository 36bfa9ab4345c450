"""A compiled game, played from Python, so that a user's Python bot can sit at it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from sim.engine.compiled import backend as kernels
from sim.engine.compiled.backend import CompiledBackend
from sim.engine.contract import chance, primitives
from sim.engine.contract.breaches import illegal_move
from sim.engine.contract.parts import called_by
from sim.engine.play.backend import Backend
from sim.engine.play.dice import Dice
from sim.engine.play.workspace import Player, Workspace
from sim.inputs.errors import shorten


class MixedBackend(Backend):
    """The rules, the search and the game's own bots still run compiled, each through `call`."""

    copy_of, assign = staticmethod(primitives.copy_of), staticmethod(primitives.assign)
    below, place_of = staticmethod(chance.below), staticmethod(kernels.place_of)
    reseed = staticmethod(kernels.reseed)

    def __init__(
        self, compiled: CompiledBackend, call: Callable[..., Any], guests: Mapping[int, Any]
    ) -> None:
        """`guests` holds the user's bots and those that have learned, by their kind."""
        self.compiled, self.call, self.guests = compiled, call, guests
        self.MAX_MOVES = compiled.MAX_MOVES
        self.memories: dict[int, dict[Any, Any]] = defaultdict(dict)  # the guests', by seat
        self.dice = Dice()
        for name in called_by("loop"):
            setattr(self, name, partial(call, getattr(compiled, name)))

    def distinct(self, moves: primitives.Ints, count: int, places: primitives.Ints) -> int:
        kept = list(dict.fromkeys(moves[:count].tolist()))
        moves[: len(kept)] = kept
        return len(kept)

    def forget(self, work: Workspace, seat: int) -> None:
        self.memories.pop(seat, None)
        self.compiled.forget(work, seat)

    def run_bot(self, work: Workspace, player: Any, view: Any, rules: Any, count: int) -> int:
        guest = self.guests.get(int(player["kind"]))  # Python reads a record faster by key
        if guest is None:
            return self.call(self.compiled.run_bot, work, player, view, rules, count)
        seat = int(view["mover"])
        rng, moves = work.rngs[seat], work.moves[:count].tolist()
        self.dice.restart(int(rng["word"]))  # the guest draws from its seat's stream
        move = guest(view, moves.copy(), self.dice, self.memories[seat])
        rng["word"] = self.dice.signed_word
        if move not in moves:
            raise illegal_move(guest.name, seat, shorten(repr(move)))
        return int(move)

    def run_search(self, work: Workspace, player: Player, view: Any, rules: Any) -> int:
        return self.call(self.compiled.run_search, work, player, view, rules)

    def changed_tags(self, state: Any, seen: primitives.Ints) -> int:
        return self.call(self.compiled.changed_tags, state, seen)

    def keep(self, state: Any, row: Any) -> None:
        self.call(self.compiled.keep, state, row)
