"""Stands between the play loop and the bots, to apply a `Restraint` and to count choices."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from sim.engine.contract.bots import search_budget
from sim.engine.contract.breaches import illegal_move
from sim.engine.contract.chance import NO_TRAIL, mix, stream_start
from sim.engine.contract.finishing import finish
from sim.engine.contract.result import NOBODY, UNFINISHED
from sim.engine.contract.state import OVER
from sim.engine.play import loop
from sim.engine.play.batch import Batch
from sim.engine.play.dice import Dice
from sim.engine.play.move_names import MoveNames
from sim.engine.play.restraints import Choices, Limit, LimitedSearch, Restraint, watched_seat
from sim.engine.play.workspace import RANDOM, SEARCH, Progress, Status, Workspace
from sim.inputs.errors import shorten

STAND_IN = 50  # simulations of the search that moves for a bot which will not keep to a limit
_OURS = 0x57E3A2D  # sets our own streams apart from the game's
_REFUSED = object()


def largest_search(batch: Batch) -> str:
    """The bot whose tree has room for any search that a steward may ask for."""
    return f"mcts:{max(STAND_IN, *(search_budget(bot) or 0 for bot in batch.players))}"


class Steward:
    """To the loop it is a backend, all of whose bots are given the real state.

    A free seat plays the very moves that it would without a steward.
    """

    PLAIN = False  # so that no move passes it by

    def __init__(
        self,
        restraint: Restraint,
        hindsight: Sequence[Choices],
        names: MoveNames,
        search: LimitedSearch,
    ) -> None:
        self.restraint, self.hindsight, self.names, self.search = (
            restraint,
            hindsight,
            names,
            search,
        )
        self.held = frozenset(restraint.moves)
        self.kept: list[Choices] = []  # for each finished game

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(vars(self)["backend"], name))

    def play(self, backend: Any, work: Workspace, progress: Progress, *rest: Any) -> Status:
        """`loop.play`."""
        self.backend, self.work, self.progress = backend, work, progress
        self.seats = len(work.players)
        self._guessing = work.rngs[0].copy() if isinstance(work.rngs, np.ndarray) else Dice()
        stand_ins = [
            SimpleNamespace(kind=0, blind=True, keeps_nothing=False, real=player)
            for player in work.players
        ]
        game: Any = self
        return loop.play(
            game, work._replace(players=stand_ins, moves=work.moves.copy()), progress, *rest
        )

    def start(self, state: Any, rules: Any, rng: Any) -> None:
        stream, index = mix(int(self.progress.stream), _OURS), int(self.progress.game)
        self.watched, self.choices = watched_seat(index, self.seats), Choices()
        self._dice = Dice(stream_start(stream, index, 0), NO_TRAIL)
        self.backend.reseed(self._guessing, stream_start(stream, index, 1))
        self._due, self._disturbed = self.restraint.kind == "force", False
        self._slip_at = None
        if (third := self.restraint.third) is not None:
            free = self.hindsight[index - int(self.progress.first)]
            self._slip_at = self._dice.choice(free.in_third(third) or [None])
        self.backend.start(state, rules, rng)

    def apply(self, state: Any, rules: Any, move: Any, rng: Any) -> None:
        self.backend.apply(state, rules, move, rng)
        if self.choices.moves == self.restraint.most_moves and state.mover != OVER:
            finish(state, NOBODY, UNFINISHED)

    def keep(self, state: Any, row: Any) -> None:
        self.backend.keep(state, row)
        self.kept.append(self.choices)

    def run_bot(self, work: Workspace, player: Any, state: Any, rules: Any, count: int) -> Any:
        moves = work.moves[:count]
        moves = moves.tolist() if isinstance(moves, np.ndarray) else moves
        self._turn, watched = (player.real, state, rules), state.mover == self.watched
        if not (watched or self.restraint.kind == "ban_for_all"):
            self.choices.moves += 1
            return self._ask(moves)
        named = self.names.of(self._view(self._guessing) if self.names.needs_view else state, moves)
        is_choice = _has_choice(moves)
        move = self._restrained(moves, named, is_choice)
        if watched:
            self._count(moves, named, move, is_choice)
        self.choices.moves += 1
        return move

    def _count(self, moves: list[Any], named: list[Any], move: Any, is_choice: bool) -> None:
        choices, place = self.choices, self.backend.place_of(move, moves, len(moves))
        kinds = set(named)
        choices.offers.update(set().union(*kinds))
        choices.alone.update(set(named[0]).intersection(*kinds))
        choices.takes.update(named[place] if place >= 0 else ())
        choices.made_at += [choices.moves] * is_choice

    def _restrained(self, moves: list[Any], named: list[Any], is_choice: bool) -> Any:
        kind, held = self.restraint.kind, self.held
        if is_choice and len(self.choices.made_at) == self._slip_at:
            return self._slip(moves)
        if kind in ("free", "slip", "steady") or (kind == "force" and not self._due):
            return self._within(moves, moves, None)
        pairs = list(zip(moves, named, strict=True))
        among = [move for move, names in pairs if not held.isdisjoint(names)]
        others = [move for move, names in pairs if held.isdisjoint(names)]
        if kind == "force":
            self._due = not among
            return self._within(moves, among or moves, Limit(held, now=True) if among else None)
        if kind == "hand_over":
            refuses = among and _has_choice(others) and self._try(others) is _REFUSED
            return self._hand_over(moves, None) if refuses else self._within(moves, moves, None)
        instead = [move for move, names in pairs if self.restraint.instead in names]
        if among and (instead := [m for m in instead if m in others]) and self._try(moves) in among:
            return self._within(moves, instead, Limit(frozenset([self.restraint.instead]), True))
        return self._within(moves, others or moves, Limit(held, now=False))

    def _slip(self, moves: list[Any]) -> Any:
        """The free game's end decided which choice this is. If its chance went on, a slip before a
        stroke of bad luck would get the credit for avoiding that."""
        self.choices.slipped = True
        for rng in self.work.rngs:
            self.backend.reseed(rng, self._dice.getrandbits(63))
        if self.restraint.kind == "steady":
            return self._within(moves, moves, None)
        distinct = list(dict.fromkeys((type(move), move) for move in moves))
        return self._within(moves, [self._dice.choice(distinct)[1]], None)

    def _within(self, moves: list[Any], allowed: list[Any], limit: Limit | None) -> Any:
        """The bot's move, if it makes one that is allowed."""
        player = self._turn[0]
        narrowed = len(allowed) < len(moves)
        self._disturbed |= narrowed
        if player.kind == SEARCH and (limit or narrowed):
            return self._searched(allowed, int(player.budget), limit)
        if not self._disturbed:
            return self._ask(moves)
        move = self._try(allowed)
        return self._hand_over(allowed, limit) if move is _REFUSED else move

    def _ask(self, moves: list[Any]) -> Any:
        (player, state, rules), work = self._turn, self.work
        if player.kind == RANDOM:
            return moves[self.backend.below(work.rngs[state.mover], len(moves))]
        if isinstance(work.moves, list):
            work.moves[:] = moves
        else:
            work.moves[: len(moves)] = moves
        return loop.choose(self.backend, work, player, state, rules, len(moves))

    def _try(self, moves: list[Any]) -> Any:
        """A bot need not look at its list of moves, and may count on one being there."""
        try:
            move = self._ask(moves)
        except Exception:  # the free games show any fault that is its own
            return _REFUSED
        return move if move in moves else _REFUSED

    def _hand_over(self, allowed: list[Any], limit: Limit | None) -> Any:
        self._disturbed = True
        self.backend.forget(self.work, int(self._turn[1].mover))  # its plan no longer holds
        self.choices.handed_over += _has_choice(allowed)
        return self._searched(allowed, STAND_IN, limit)

    def _searched(self, allowed: list[Any], budget: int, limit: Limit | None) -> Any:
        if not _has_choice(allowed):
            return allowed[0]
        seat = int(self._turn[1].mover)
        move = self.search(self._view(self.work.rngs[seat]), budget, limit)
        if move not in allowed:  # its view was another, and a group depends on what is hidden
            raise illegal_move("mcts", seat, shorten(repr(move)))
        return move

    def _view(self, rng: Any) -> Any:
        _, state, rules = self._turn
        view = self.backend.copy_of(state)
        self.backend.redraw(view, rules, int(state.mover), rng)
        return view


def _has_choice(moves: list[Any]) -> bool:
    return any(move != moves[0] or type(move) is not type(moves[0]) for move in moves[1:])
