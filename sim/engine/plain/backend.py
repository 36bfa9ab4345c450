"""The backend of a plain game: the loop and the search work on Python's objects and lists."""

from collections.abc import Callable
from functools import cache, partial
from math import isfinite
from numbers import Real
from typing import Any

from sim.engine.contract.bots import QUICK_MOVE_ARGUMENTS, Search, arguments_of
from sim.engine.contract.breaches import Breach, in_short, never_ends, no_legal_move
from sim.engine.contract.chance import NO_TRAIL
from sim.engine.contract.primitives import Ints
from sim.engine.contract.records import layout
from sim.engine.contract.state import MAX_SEATS
from sim.engine.plain import copying, hurrying
from sim.engine.plain.joint_search import JointSearch
from sim.engine.plain.referee import Referee
from sim.engine.plain.spelling import MoveSpeller, spell
from sim.engine.plain.states import StateMaker
from sim.engine.plain.stencil import Stencil
from sim.engine.play import loop
from sim.engine.play.backend import SearchBackend
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.engine.play.list_counters import list_shape
from sim.engine.play.python_bots import by_name, follow
from sim.engine.play.search import PLAYOUT_LIMIT, search
from sim.engine.play.tree import MAX_DEPTH, Edge, Node, Note, Step, Tally, Tree, new_tree, slots_for
from sim.engine.play.workspace import (
    MOST_TAGS,
    Player,
    Progress,
    Recording,
    Status,
    Workspace,
    fill_players,
)
from sim.inputs.errors import shorten

MAX_EDGES = 2_000_000  # about 300 MB of Python objects
ENDLESS_PLAYOUTS = 100  # in a row, after which the game is taken to have no end


def _objects(record: type) -> Callable[[], Any]:
    """A class with the record's fields, all zero."""
    return type(record.__name__, (), dict.fromkeys(layout(record).names or (), 0))


_Node, _Edge, _Note, _Tally, _Step = map(_objects, (Node, Edge, Note, Tally, Step))
_Player, _Progress = map(_objects, (Player, Progress))


class _Slots(dict[int, Any]):
    """Stands in for an array of records, each made when it is first used."""

    def __init__(self, make: Callable[[], Any], size: int) -> None:
        self.make, self.size = make, size

    def __missing__(self, index: int) -> Any:
        return self.setdefault(index, self.make())

    def __len__(self) -> int:
        return self.size


def _view(array: Any) -> Any:
    """Python reads and writes single numbers through this several times faster."""
    return memoryview(array)


def _workspace(game: Game, bots: tuple[str, ...], stop: Ints) -> Workspace:
    """With lists and objects in place of arrays and records, which Python is slow to read."""
    players = [_Player() for _ in bots]
    fill_players(players, bots, game.bots)
    tree = new_tree(0, 1, game.advice)
    slots = slots_for(max(player.budget for player in players) * len(bots))  # one a chooser
    lists: dict[str, Any] = {
        "nodes": _Slots(_Node, slots),
        "notes": _Slots(_Note, slots),
        "edges": _Slots(_Edge, MAX_EDGES),
        "tallies": _Slots(_Tally, MAX_EDGES),
        "path": _Slots(_Step, MAX_DEPTH * len(bots)),
        "counts": tree.counts.tolist(),
        "moves": [],
        "weights": [],
        "chances": [0.0] * MAX_SEATS,
    }
    empty: dict[str, Any] = {"memories": {}, "moves": [], "books": (), "offered": ()}
    rngs = [Dice() for _ in range(len(bots) + 1)]
    return Workspace(players, rngs, stop=_view(stop), tree=tree._replace(**lists), **empty)


def _numbers(given: Any, count: int, part: str, each: str) -> list[float]:
    numbers = list(given) if hasattr(given, "__iter__") else []
    if len(numbers) != count or not all(isinstance(number, Real) for number in numbers):
        wanted = f"a list with a number for each {each}"
        raise Breach(f"{part} returned {shorten(repr(given))}, but must return {wanted}", part)
    return numbers


class PlainBackend(Referee, SearchBackend):
    """A line-up at a plain game."""

    PLAIN = SIDES = True
    copy_of = staticmethod(copying.copy_of)
    below = staticmethod(Dice._randbelow)
    hurry, hurry_playout = hurrying.hurry, hurrying.hurry_playout

    def __init__(
        self,
        game: Game,
        rules: Any,
        bots: tuple[str, ...],
        stop: Ints,
        states: StateMaker,
        memories: StateMaker | None,
    ) -> None:
        super().__init__(game, rules.seats)
        self.game, self.rules, self.states, self.memories = game, rules, states, memories
        self.MAX_MOVES = game.max_moves
        self.HIDDEN, self.RATED = bool(game.part("redraw")), bool(game.part("rate_moves"))
        self.bots: dict[int, Any] = game.python_bots(rules, bots)
        self.work = _workspace(game, bots, stop)
        for player in self.work.players:
            player.ask = None  # for `hurry`: the bot itself, if nothing has to be made for it
            if bot := self.bots.get(player.kind):
                player.blind = bot.is_blind(self.HIDDEN)
                player.keeps_nothing = player.blind and {"rng", "memory"}.isdisjoint(bot.names)
                player.ask = bot.ask if {"memory", "table"}.isdisjoint(bot.names) else None
        self._weights: Any = self.work.tree.weights
        self._tags = [name for name, each in game.counters.items() if each.tag][:MOST_TAGS]
        self._shape = cache(partial(list_shape, game, rules))
        self.last_move: Any = None
        self._stencils: dict[str, Stencil] = {}  # of the states that are copied again and again
        quick = game.part("quick_move")
        names = arguments_of(quick, QUICK_MOVE_ARGUMENTS) if quick else []
        self._quick = quick and by_name(quick, names, ", ".join(QUICK_MOVE_ARGUMENTS))
        self.has_quick_move, self._quick_takes_moves = bool(quick), "moves" in names
        self._spell_move = MoveSpeller().spell
        self._unended = (0, 0)  # playouts in a row that did not end, and the finishes before them

    def play(
        self, record: Progress, recording: Recording, run: Callable[..., Status] = loop.play
    ) -> Status:
        """`run` the loop on a Python copy of the batch's record, which is slow to read."""
        progress, names = _Progress(), layout(Progress).names or ()
        vars(progress).update({name: getattr(record, name).item() for name in names})
        follow(self.bots, progress)
        tables = {
            n: _view(table) for n, table in recording._asdict().items() if not table.dtype.names
        }
        recording = recording._replace(**tables | {"seatings": recording.seatings.tolist()})
        try:
            blank = self.states.new(self.rules.seats)
            self._stencils["blank"] = Stencil(blank)
            return run(self, self.work, progress, recording, blank, self.rules)
        finally:
            self.last_move, progress.move = progress.move, 0
            for name in names:
                setattr(record, name, getattr(progress, name))

    # The parts whose plain form returns its answer, which has to be checked.

    def legal_moves(self, state: Any, rules: Any, moves: Any) -> int:
        moves[:] = self.checked_moves(state, rules)
        if len(moves) > len(self._weights):
            self._weights[:] = [0] * len(moves)
        return len(moves)

    def standing(self, state: Any, rules: Any, seat: int) -> Any:
        value = self.game.module.standing(state, rules, seat)
        try:
            if hasattr(value, "__float__") and isfinite(value):
                return value
            fault = "not a number"
        except OverflowError:
            fault = "which is too large to store"
        raise Breach(f"standing returned {in_short(value)}, {fault}", "standing")

    def evaluate(self, state: Any, rules: Any, chances: Any) -> None:
        if judge := self.game.part("evaluate"):
            chances[: rules.seats] = _numbers(judge(state, rules), rules.seats, "evaluate", "seat")
        elif self.game.advice[1:3] == Search()[1:3]:  # nothing but the limit cuts a playout short
            count, finishes = self._unended
            count = count + 1 if finishes == self.finishes else 1
            self._unended = (count, self.finishes)
            if count >= ENDLESS_PLAYOUTS:
                raise never_ends(f"{PLAYOUT_LIMIT:,} moves in any of {count} playouts")

    def rate_moves(self, state: Any, rules: Any, moves: Any, weights: Any) -> None:
        given = self.game.module.rate_moves(state, rules, moves)
        # `weights` is a slice, and the slice of a list is a copy.
        self._weights[: len(moves)] = _numbers(given, len(moves), "rate_moves", "move")

    # The rest of the backend.

    def assign(self, target: Any, source: Any) -> None:
        for stencil in self._stencils.values():
            if stencil.source is source:
                return stencil.assign_to(target)
        return copying.assign(target, source)

    def reseed(self, rng: Dice, word: int) -> None:
        rng.restart(word, NO_TRAIL)

    def place_of(self, move: Any, moves: Any, count: int) -> int:
        """Named tuples of two classes can be equal, so a move of the same class comes first."""
        try:
            place = moves.index(move)
        except ValueError:
            return -1
        if type(moves[place]) is type(move):
            return place
        return next((i for i, m in enumerate(moves) if type(m) is type(move) and m == move), place)

    def distinct(self, moves: Any, count: int, places: Ints) -> int:
        if len(set(moves)) < count:
            moves[:] = [move for _, move in dict.fromkeys((type(move), move) for move in moves)]
        return len(moves)

    def forget(self, work: Workspace, seat: int) -> None:
        work.memories.pop(seat, None)

    def run_bot(self, work: Workspace, player: Player, view: Any, rules: Any, count: int) -> Any:
        bot, seat = self.bots[player.kind], view.mover
        if seat not in work.memories:  # a user's bot has a dict, even where the game has a Memory
            maker = None if bot.name in self.game.bot_sources else self.memories
            work.memories[seat] = maker.new(0) if maker else {}
        return bot(view, list(work.moves), work.rngs[seat], work.memories[seat])

    def run_search(self, work: Workspace, player: Player, view: Any, rules: Any) -> Any:
        self._joint = JointSearch(self, work.tree, rules, view.mover, self.playout_move)
        if self.HIDDEN:  # each guess starts from the view
            self._stencils["view"] = Stencil(view)
        return search(self, work, player.budget, view, rules)

    def changed_tags(self, state: Any, seen: Ints) -> int:
        changed = 0
        for place, name in enumerate(self._tags):
            if (hashed := hash(repr(getattr(state, name, None)))) != seen[place]:
                seen[place], changed = hashed, changed | 1 << place
        return changed

    def keep(self, state: Any, row: Any) -> None:
        self.states.keep(state, row, self.rules.seats, self._shape)

    def mix(self, hashed: int, move: Any) -> int:
        """Differs between processes, which only moves a node to another slot of the table."""
        return hash((hashed, self._spell_move(move)))

    def movers_key(self, tree: Tree, history: int, state: Any, rules: Any) -> int:
        secret = spell(self.secret(state, rules, state.mover))
        moves = sorted(map(self._spell_move, self.listed(state, rules)))
        return hash((history, state.mover, secret, *moves))

    def pick_together(self, root: int, depth: int, history: int, state: Any, rng: Any) -> Any:
        return self._joint.pick(root, depth, history, state, rng)

    def learn_together(self, depth: int, end: Any) -> None:
        self._joint.learn(depth, end)

    def move_together(self, root: int, rng: Any) -> Any:
        return self._joint.final_move(root, rng)

    def playout_move(
        self, state: Any, rules: Any, moves: Any, rng: Any, alone: bool = False
    ) -> Any:
        """If `alone`, only the mover picks, even where several choose at once."""
        if state.__rulesweep_choosers__ and not alone:
            return self._joint.playout_move(state, rng)
        if self._quick:
            offered = self._quick_takes_moves and list(self.listed(state, rules))
            return self._quick(state, rules, offered, rng)
        legal = self.listed(state, rules)
        if not legal:
            raise no_legal_move(
                state.mover, "has no legal move in a position that the search reached"
            )
        return legal[rng._randbelow(len(legal))]
