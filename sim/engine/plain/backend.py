"""The play loop and the search as Python, with a desk of Python objects and lists."""

from collections.abc import Callable
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING, Any

from sim.engine.compiled.assemble import BOT_ARGUMENTS, arguments_of
from sim.engine.contract.bots import search_budget
from sim.engine.contract.breaches import Breach
from sim.engine.contract.primitives import Ints
from sim.engine.contract.records import layout
from sim.engine.contract.state import MAX_SEATS
from sim.engine.plain.bots import PythonBot
from sim.engine.plain.copying import assign, copy_of
from sim.engine.plain.dice import Dice, below
from sim.engine.plain.referee import Referee
from sim.engine.plain.spelling import spell
from sim.engine.play import defaults
from sim.engine.play.binding import bind
from sim.engine.play.parts import Search
from sim.engine.play.search import PLAYOUT_LIMIT
from sim.engine.play.tree import Edge, Node, Step, new_tree, slots_for
from sim.engine.play.workspace import RANDOM, SEARCH, Desk, Player, Progress, Sheet
from sim.inputs.errors import shorten

if TYPE_CHECKING:
    from sim.engine.plain.game import PlainGame

MAX_EDGES = 2_000_000  # about 300 MB of Python objects
ENDLESS_PLAYOUTS = 100  # in a row, after which the game is taken to have no end


def _objects(record: type) -> Callable[[], Any]:
    """A class with the record's fields, all zero."""
    return type(record.__name__, (), dict.fromkeys(layout(record).names or (), 0))


_Node, _Edge, _Step, _Player, _Progress = map(_objects, (Node, Edge, Step, Player, Progress))


class _Slots(dict[int, Any]):
    """Stands in for an array of records, each made when it is first used."""

    def __init__(self, make: Callable[[], Any], size: int) -> None:
        self.make, self.size = make, size

    def __missing__(self, index: int) -> Any:
        return self.setdefault(index, self.make())

    def __len__(self) -> int:
        return self.size


class _Mind:
    """Holds a seat's memory from its bot's first move in a game."""

    memory: Any = None


def _mix(hashed: int, value: Any) -> int:
    """Differs between processes, which only moves a node to another slot of the table."""
    return hash((hashed, spell(value)))


def _place_of(move: Any, moves: list[Any], count: int) -> int:
    """Named tuples of two classes can be equal, so a move of the same class comes first."""
    try:
        place = moves.index(move)
    except ValueError:
        return -1
    if type(moves[place]) is type(move):
        return place
    return next((i for i, m in enumerate(moves) if type(m) is type(move) and m == move), place)


def _numbers(given: Any, count: int, part: str, each: str) -> list[float]:
    numbers = list(given) if hasattr(given, "__iter__") else []
    if len(numbers) != count or not all(isinstance(number, Real) for number in numbers):
        wanted = f"a list with a number for each {each}"
        raise Breach(f"{part} returned {shorten(repr(given))}, but must return {wanted}", part)
    return numbers


class Seating:
    """A line-up at a plain game: its Parts, its Desk, and the loop that is bound to them."""

    def __init__(self, game: "PlainGame", rules: Any, bots: tuple[str, ...], stop: Ints) -> None:
        self.game, self.module, self.rules = game, game.module, rules
        self.referee = Referee(game, rules.seats)
        self.start, self.apply, self.reseed = self.referee.start, self.referee.apply, Dice.restart
        self.tally, self.is_out, self.handling, self.redraw, self.secret = (
            game.part(name) or getattr(defaults, name).py_func
            for name in ("tally", "is_out", "handling", "redraw", "secret")
        )
        self.guess = game.part("guess") or self.redraw
        self.HIDDEN, self.RATED = bool(game.part("redraw")), bool(game.part("rate_moves"))
        if quick := game.part("quick_move"):
            self._quick_arguments = arguments_of(quick, BOT_ARGUMENTS[:4])
        self.playout_move = self._quick_move if quick else self._random_move
        self.bots = {
            kind: PythonBot(bot.function, game, rules, game.book(name, rules))
            for kind, (name, bot) in enumerate(game.bots.items())
            if name in bots
        }
        self.desk = self._desk(bots, stop)
        self.loop = bind(self)
        vars(self.loop).update(
            {"copy_of": copy_of, "assign": assign, "below": below, "mix": _mix},
            place_of=_place_of,
            movers_key=self._movers_key,
        )
        self.last_move: Any = None
        self._unended = (0, 0)  # playouts in a row that did not end, and the finishes before them

    def _desk(self, bots: tuple[str, ...], stop: Ints) -> Desk:
        kinds = {name: kind for kind, name in enumerate(self.game.bots)} | {"random": RANDOM}
        players = [_Player() for _ in bots]
        for player, name in zip(players, bots, strict=True):
            player.budget = search_budget(name) or 0
            player.kind = SEARCH if player.budget else kinds[name]
        tree = new_tree(0, 1, self.game.advice)
        lists: dict[str, Any] = {
            "nodes": _Slots(_Node, slots_for(max(player.budget for player in players))),
            "edges": _Slots(_Edge, MAX_EDGES),
            "path": [_Step() for _ in tree.path],
            "counts": tree.counts.tolist(),
            "moves": [],
            "weights": [],
            "chances": [0.0] * MAX_SEATS,
        }
        empty: dict[str, Any] = {"books": (), "moves": [], "offered": []}
        return Desk(
            players=players,
            rngs=[Dice() for _ in range(len(bots) + 1)],
            memories=[_Mind() for _ in range(len(bots) + 1)],
            stop=stop,
            tree=tree._replace(**lists),
            **empty,
        )

    def play(self, desk: Desk, record: Progress, sheet: Sheet) -> int:
        """`loop.play`, on a Python copy of the batch's record, which is slow to read."""
        progress, names = _Progress(), layout(Progress).names or ()
        vars(progress).update({name: getattr(record, name).item() for name in names})
        try:
            blank = self.game.blanks.new(self.rules.seats)
            return self.loop.play(desk, progress, sheet, blank, self.rules)
        except SystemExit:
            raise Breach("the game called exit; to end a game, call finish", "apply") from None
        finally:
            self.last_move, progress.move = progress.move, 0
            for name in names:
                setattr(record, name, getattr(progress, name))

    def legal_moves(self, state: Any, rules: Any, moves: list[Any]) -> int:
        moves[:] = self.referee.legal_moves(state, rules)
        offered: Any = self.desk.offered
        if len(moves) > len(offered):
            weights: Any = self.desk.tree.weights
            offered[:] = weights[:] = [0] * len(moves)
        return len(moves)

    def _movers_key(self, _: Any, history: int, state: Any, rules: Any) -> int:
        secret = spell(self.secret(state, rules, state.mover))
        moves = sorted(map(spell, self.referee.listed(state, rules)))
        return hash((history, state.mover, secret, *moves))

    def _random_move(self, state: Any, rules: Any, _: Any, rng: Dice) -> Any:
        moves = self.referee.listed(state, rules)
        if not moves:
            raise Breach(
                f"seat {state.mover + 1} has no legal move in a position that the search reached",
                "legal_moves",
            )
        return moves[rng._randbelow(len(moves))]

    def _quick_move(self, state: Any, rules: Any, _: Any, rng: Dice) -> Any:
        given = {"state": state, "rules": rules, "rng": rng}
        if "moves" in self._quick_arguments:
            given["moves"] = list(self.referee.listed(state, rules))
        return self.module.quick_move(**{name: given[name] for name in self._quick_arguments})

    def standing(self, state: Any, rules: Any, seat: int) -> Any:
        value = self.module.standing(state, rules, seat)
        if not (hasattr(value, "__float__") and isfinite(value)):
            raise Breach(f"standing returned {shorten(repr(value))}, not a number", "standing")
        return value

    def evaluate(self, state: Any, rules: Any, chances: list[float]) -> None:
        if judge := self.game.part("evaluate"):
            chances[: rules.seats] = _numbers(judge(state, rules), rules.seats, "evaluate", "seat")
        elif self.game.advice[1:3] == Search()[1:3]:  # nothing but the limit cuts a playout short
            count, finishes = self._unended
            count = count + 1 if finishes == self.referee.finishes else 1
            self._unended = (count, self.referee.finishes)
            if count >= ENDLESS_PLAYOUTS:
                raise Breach(
                    f"it has not ended after {PLAYOUT_LIMIT:,} moves in any of {count} playouts; "
                    "give the game a limit",
                    "apply",
                )

    def rate_moves(self, state: Any, rules: Any, moves: list[Any], _: Any) -> None:
        weights = self.module.rate_moves(state, rules, moves)
        self.desk.tree.weights[: len(moves)] = _numbers(weights, len(moves), "rate_moves", "move")

    def run_bot(
        self, kind: int, view: Any, rules: Any, moves: list[Any], rng: Dice, mind: _Mind, _: Any
    ) -> Any:
        if mind.memory is None:
            mind.memory = self.game.new_memory(kind)
        return self.bots[kind](view, moves, rng, mind.memory)

    def keep(self, state: Any, row: Any) -> None:
        self.game.blanks.keep(state, row, self.rules.seats)
