"""From a seat's view and its legal moves to facts."""

from inspect import signature
from typing import Any

from sim.engine.compiled.game import CompiledGame
from sim.engine.contract.learner_inputs import learner_inputs
from sim.engine.contract.result import side_of
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import is_engines
from sim.engine.play.game import Game
from sim.learning.facts import fact, move_facts, words
from sim.learning.layout import Layout
from sim.learning.places import Path, Place, Viewpoint

_UNREAD = ("winner", "ending", "checkpoints")
_MOST_REMEMBERED = 100_000  # values, after which a seat's places start anew


class _Seat:
    """The places of a state, as one seat sees them."""

    def __init__(self, game: Game, view: Viewpoint) -> None:
        self.view, self.counters = view, game.counters
        self.fields: dict[str, Place | None] = dict.fromkeys(_UNREAD)
        self.sides: dict[int, bytes] = {}

    def place(self, name: str) -> Place | None:
        if name not in self.fields:
            path = Path(name, name, name, alone=name not in self.counters)
            self.fields[name] = None if is_engines(name) else Place(self.view, path)
        return self.fields[name]

    def partners(self, state: Any) -> bytes:
        teams, seat, seats = int(state.__rulesweep_teams__), self.view.seat, self.view.seats
        if teams not in self.sides:
            side = side_of(state, seats, seat)
            mates = (later for later in range(seats) if side >> (seat + later) % seats & 1)
            facts = [fact(f"partner +{later}", 1.0) for later in mates]
            facts += [fact("partner", 1.0, words(s)) for s in range(seats) if side >> s & 1]
            self.sides[teams] = b"".join(facts)
        return self.sides[teams]


class Reader:
    """Reads one game under one set of rules. It is only ever given a view that is redrawn."""

    def __init__(self, game: Game, rules: GameRules, layout: Layout) -> None:
        self.game, self.rules, self.layout = game, rules, layout
        self.seats = [self._new_seat(seat) for seat in range(rules.seats)]
        self._names = game.state_type.names if isinstance(game, CompiledGame) else None
        self._moves: dict[tuple[type, Any], bytes] = {}
        offered = learner_inputs(game.module).items()
        offers = [(f"{name}()", f, [*signature(f).parameters]) for name, f in offered]
        self._of_position = [offer for offer in offers if "move" not in offer[2]]
        self._of_move = [offer for offer in offers if "move" in offer[2]]

    def _new_seat(self, seat: int) -> _Seat:
        return _Seat(self.game, Viewpoint(self.layout, seat, self.rules.seats))

    def _ask(self, offers: list[Any], view: Any, move: Any = None) -> bytes:
        given = {"state": view, "rules": self.rules, "seat": int(view.mover), "move": move}
        seat, facts = self.seats[int(view.mover)], []
        for name, function, arguments in offers:
            place = seat.place(name)
            assert place is not None
            facts.append(place.read(function(**{each: given[each] for each in arguments})))
        return b"".join(facts)

    def position(self, view: Any) -> bytes:
        mover = int(view.mover)
        seat = self.seats[mover]
        if seat.view.remembered > _MOST_REMEMBERED:
            seat = self.seats[mover] = self._new_seat(mover)
        if self._names:
            fields: Any = zip(self._names, view.item(), strict=True)
        else:
            fields = vars(view).items()
        places, facts = seat.fields, [fact("position", 1.0)]
        for name, value in fields:
            place = places[name] if name in places else seat.place(name)
            if place is not None:
                facts.append(place.read(value))
        if view.__rulesweep_teams__:
            facts.append(seat.partners(view))
        if self._of_position:
            facts.append(self._ask(self._of_position, view))
        return b"".join(facts)

    def moves(self, view: Any, moves: list[Any]) -> tuple[list[Any], bytes]:
        """The distinct moves, and their facts."""
        known, distinct = self._moves, {}
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        for move in moves:
            facts = known.get((type(move), move))
            if facts is None:
                facts = known[type(move), move] = move_facts(move)
            distinct[facts] = move
        if self._of_move:
            each = (facts + self._ask(self._of_move, view, m) for facts, m in distinct.items())
            return list(distinct.values()), b"".join(each)
        return list(distinct.values()), b"".join(distinct)
