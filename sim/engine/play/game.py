"""A loaded game, as the rest of the program uses it."""

import copy
import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any, Self

import numpy as np

from sim.engine.contract.bots import AUTO, Bot, Search, is_learned, proper_name
from sim.engine.contract.breaches import Breach
from sim.engine.contract.chance import CHANCE, stream_start
from sim.engine.contract.default_bot import declared_bot
from sim.engine.contract.joint_moves import choosers_in, close_choice
from sim.engine.contract.openness import is_open
from sim.engine.contract.primitives import Ints
from sim.engine.contract.result import Result, result_in
from sim.engine.contract.rules import GameRules, check_seats, default_values
from sim.engine.contract.sheet_cells import in_file
from sim.engine.contract.sheet_rules import sheet_rule_for, sheet_rules, spell_cells
from sim.engine.contract.sheets import digest_in, row_names, sheets_in
from sim.engine.contract.state import OVER, Counter, GameState, is_engines
from sim.engine.contract.teams import NAMES, team_names_in
from sim.engine.play import loop, whereabouts
from sim.engine.play.backend import Seated
from sim.engine.play.batch import Batch, Played, Sketch, new_stop
from sim.engine.play.python_bots import LearnedBot, PythonBot, Trainings
from sim.engine.play.restraints import Restraint
from sim.engine.play.rows_by_name import with_rows_by_name
from sim.engine.play.workspace import kinds_of
from sim.inputs.errors import InputError, shorten
from sim.inputs.forms import Form, about, field_hint, respell

SMALL_SEARCH = "mcts:50"  # the default bot of a game that has no scripted one


def fields_of(state: Any) -> dict[str, Any]:
    """All the fields of a plain or a compiled state."""
    is_record = isinstance(state, np.void)
    return {name: state[name].tolist() for name in state.dtype.names} if is_record else vars(state)


class Table(ABC):
    """One game, stepped from Python. Seats count from 0."""

    origin: tuple[int, int] | None = None  # the stream and the index that it was dealt from

    def __init__(self, game: "Game", state: Any, rules: Any, word: int) -> None:
        """A table that plays on from `state`, with the chance that starts at `word`."""
        self.game, self.state, self.rules, self.chance = game, state, rules, self._stream(word)
        self._seated: dict[str, Seated] = {}  # the bots that `choose` has asked

    @abstractmethod
    def _stream(self, word: int) -> Any:
        """A random stream of the kind that the game's parts take."""

    @abstractmethod
    def _call(self, part: str, *arguments: Any) -> Any:
        """Call one of the game's parts with the state, the rules and these arguments."""

    @abstractmethod
    def _list_moves(self) -> list[Any]: ...

    @abstractmethod
    def _copies(self) -> tuple[Any, Any]:
        """Of the state, and of the stream of chance."""

    def legal_moves(self) -> list[Any]:
        """In the order that a log's `choice` counts in."""
        return [] if self.over else self._list_moves()

    def apply(self, move: Any) -> None:
        """Make a legal move, as in a real game."""
        if move not in self.legal_moves():
            shown = shorten(repr(int(move) if isinstance(move, np.integer) else move))
            raise Breach(f"{shown} is not a legal move of {self.game.name} here")
        self._call("tally", move)
        self._call("apply", move, self.chance)

    def copy(self) -> Self:
        """An independent table, with the same chance to come."""
        twin = copy.copy(self)
        (twin.state, twin.chance), twin._seated = self._copies(), {}
        return twin

    def redraw(self, seat: int, seed: int) -> None:
        """Replace all that `seat` cannot see, the chance to come included."""
        self.chance = self._stream(stream_start(seed, 1, CHANCE))
        self._call("redraw", seat, self._stream(stream_start(seed, 2, CHANCE)))

    def choose(self, bot: str, seed: int = 1, trainings: Trainings | None = None) -> Any:
        """A bot's move. The bot remembers what it planned in earlier calls at this table."""
        if not self.legal_moves():
            raise Breach(f"there is no move to choose in {self.game.name} here")
        if bot not in self._seated:
            name = self.game.bot_name(bot)
            if self.game.may_learn(name) and name not in (trainings or {}):
                raise InputError(f"{name} is made for a run, so a table cannot ask it for a move")
            self._seated[bot] = self.game.seat_bots(
                self.rules, (name,) * self.rules.seats, new_stop(), trainings or {}
            )
        (backend, work, _), seat = self._seated[bot], int(self.state.mover)
        backend.reseed(work.rngs[seat], stream_start(seed, 0, seat))
        return self._decide(bot, self._seated[bot])

    def _decide(self, bot: str, seated: Seated) -> Any:
        return loop.decide(seated.backend, seated.work, self.state, seated.rules)

    @property
    def over(self) -> bool:
        return bool(self.state.mover == OVER)

    @property
    def result(self) -> Result | None:
        """How the game came out, or None while it goes on."""
        if not self.over:
            return None
        return result_in(
            self.state, self.rules.seats, list(self.game.endings), self.game.team_names
        )

    @property
    def teams(self) -> tuple[str, ...]:
        """Each seat's team as things stand. Empty in a game without teams."""
        return team_names_in(self.state, self.rules.seats, self.game.team_names)

    @property
    def choosers(self) -> tuple[int, ...]:
        """The seats that choose at once here, if any. `apply` takes their moves one by one."""
        return choosers_in(self.state)

    @property
    def winner(self) -> int | None:
        """The seat that won alone, as people count, from 1."""
        return result.winner if (result := self.result) else None

    @property
    def ending(self) -> str | None:
        return result.ending if (result := self.result) else None

    def describe(self, move: Any) -> str:
        """A move that is about to be made, in words."""
        if describe := self.game.part("describe"):
            return str(describe(self.state, self.rules, move))
        return with_rows_by_name(move, row_names(self.rules))

    def draw(self) -> str:
        """The position as text: the game's own drawing, or else the fields that it adds."""
        if draw := self.game.part("draw"):
            return str(draw(self.state, self.rules))
        fields = fields_of(self.state)
        own = (n for n in fields if n not in GameState.__annotations__ and not is_engines(n))
        rows = row_names(self.rules)
        return "\n".join(f"{name}: {with_rows_by_name(fields[name], rows)}" for name in own)


def standing_at(table: Table, seat: int) -> float | None:
    """As things stand, or None if the seat is out."""
    return None if table._call("is_out", seat) else float(table._call("standing", seat))


class Game(ABC):
    """What is common to a compiled game, a plain Python one, and one of OpenSpiel's."""

    counters: dict[str, Counter]
    code = ""  # the version of its code, which the loader works out
    has_kernels = runs_compiled = False
    results_vary = True  # whether one trial game may not show all its teams, and that it has scores
    max_moves = sys.maxsize  # the most legal moves that a position may have

    def __init__(self, module: ModuleType, name: str, source: str) -> None:
        self.module, self.name, self.source = module, name, source
        self.title: str = self.part("TITLE") or name
        self.about = " ".join((inspect.getdoc(module) or "").split("\n\n")[0].split())
        self.rules_class: type[GameRules] = self.part("Rules") or GameRules
        self.advice: Search = self.part("SEARCH") or Search()
        declared = (self.part("BOTS") or {}).items()
        self.bots = {name: bot if isinstance(bot, Bot) else Bot(bot) for name, bot in declared}
        self.declared_bot = declared_bot(self.part("State"))
        if self.declared_bot:
            with about("@default_bot"):
                self.declared_bot = proper_name(self.declared_bot, list(self.bots), name)
        self.bot_sources: dict[str, str] = {}  # users' own bots: where each lies,
        self.bot_code: dict[str, str] = {}  # and a digest of its code
        self.bot_aliases: dict[str, str] = {}  # the name of each list of priorities, as typed
        self._books: dict[tuple[str, str], Any] = {}
        self.endings: dict[str, str] = {e.label: e.doc for e in self.part("Ending") or ()}
        self.endings = self.endings or {"finished": "The game came to its end."}
        self.endings["unfinished"] = "The game was stopped at its limit."

    def part(self, name: str) -> Any:
        """One of `contract.parts.NAMES`, or None if the game does not define it."""
        return getattr(self.module, name, None)

    @property
    def standing(self) -> str | None:
        """What a standing is, in words, or None if the game has none."""
        return (self.part("STANDING") or "the game's standing") if self.part("standing") else None

    @property
    def hides_nothing(self) -> bool:
        """Whether the game says that its players see all of its state."""
        return is_open(self.part("State"))

    def seen_by(self, table: Table, seat: int) -> str | None:
        """What a seat sees, where the game can say that although it cannot redraw the rest."""
        return None

    @property
    def team_names(self) -> tuple[str, ...]:
        """What a compiled game calls its teams, by their numbers."""
        return getattr(self.part("State"), NAMES, ())

    @property
    def default_bot(self) -> str:
        return self.declared_bot or ("scripted" if "scripted" in self.bots else SMALL_SEARCH)

    def rule_names(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """`given` with each rule's name in its proper spelling. A sheet's cell is a rule too."""
        given, cells = spell_cells(self.rules_class, given)
        return respell(given, [*self.rules_class.model_fields, *cells], f"a rule of {self.name}")

    def rule_type(self, name: str) -> Any:
        """What `coerce` needs to read a value of this rule."""
        sheet = sheet_rule_for(self.rules_class, name)
        return sheet.hint(name) if sheet else field_hint(self.rules_class, name)

    def rules(self, given: Mapping[str, Any] | None = None) -> GameRules:
        """The default rules with these changes, validated."""
        rules = self.rules_class.read(self.rule_names(given or {}))
        check_seats(rules)
        return rules

    def changes(self, rules: GameRules) -> dict[str, Any]:
        """The rules that differ from their defaults."""
        values, sheets = rules.as_json(), sheet_rules(self.rules_class)
        defaults = default_values(self.rules_class) if sheets else self.rules().as_json()

        def differs(name: str, value: Any) -> bool:
            if name in sheets:
                return not value.stored.is_default
            if name in defaults:
                return value != defaults[name]
            return value != in_file(name, values[name.partition(".")[0]])

        return {name: value for name, value in values.items() if differs(name, value)}

    def identity(self, rules: GameRules) -> dict[str, Any]:
        """As `changes`, but each sheet, the default one too, counts by its content alone."""
        sheets = {name: digest_in(sheet) for name, sheet in sheets_in(rules).items()}
        changes = self.changes(rules).items()
        return {n: value for n, value in changes if n.partition(".")[0] not in sheets} | sheets

    def bot_name(self, typed: str) -> str:
        """A bot's name in its one spelling. An InputError if it cannot play this game."""
        if typed.strip().lower() == "scripted":
            return "scripted" if "scripted" in self.bots else self.default_bot
        try:
            return proper_name(self.bot_aliases.get(typed.strip(), typed), [*self.bots], self.name)
        except InputError as error:
            hint = "\nCommas stand between bots, and + between the moves of a list."
            raise InputError(f"{error}{hint * bool(self.bot_aliases)}") from None

    def learns(self, name: str) -> bool:
        """Whether this is `learned` or `learned:N`, and not a bot of the game's with that name."""
        return is_learned(name, self.bots)

    def is_auto(self, name: str) -> bool:
        return name == AUTO and name not in self.bots

    def may_learn(self, name: str) -> bool:
        return self.learns(name) or self.is_auto(name)

    def book(self, name: str, rules: GameRules, otherwise: Any = None) -> Any:
        """What a bot works out once for these rules, if anything."""
        make = self.bots[name].book if name in self.bots else None
        if make is None:
            return otherwise
        key = (name, rules.model_dump_json())
        if key not in self._books:
            self._books[key] = self._as_book(make(rules))
        return self._books[key]

    def _as_book(self, made: Any) -> Any:
        return made

    def python_bots(self, rules: GameRules, names: Collection[str]) -> dict[int, PythonBot]:
        """Those of `bots` that have these names, by their `Player.kind`."""
        named = ((kind, name) for kind, name in enumerate(self.bots) if name in names)
        return {kind: PythonBot(name, self, rules) for kind, name in named}

    def learned_bots(self, bots: tuple[str, ...], trainings: Trainings) -> dict[int, LearnedBot]:
        """Those of a line-up that learn, by their `Player.kind`."""
        kinds = kinds_of(bots, self.bots)
        return {
            kinds[name]: LearnedBot(name, trainings, len(bots))
            for name in filter(self.learns, bots)
        }

    def in_python(self) -> Self:
        """The same game with any kernels run as Python, where an index is checked."""
        return self

    def stand_in(self) -> "Game":
        """The same game, run as Python, in which play leaves no mark on this one."""
        return self.in_python()

    def prepare(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        """Do the work that comes before any game, and refuse what cannot be played."""
        self.play(Batch(rules, bots, end=0))

    def prepare_restraints(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        """`prepare`, for games with a restraint. Those always run Python code."""
        self.prepare(rules, bots)

    def holds_gil(self, bots: tuple[str, ...]) -> bool:
        """Whether this line-up runs Python code, and so needs processes to use several cores."""
        return True

    def position(self, rules: GameRules, given: Mapping[str, Any]) -> Table:
        """A table set up as a position file's [position] says."""
        form: type[Form] | None = self.part("Position")
        if form is None:
            raise InputError(f"{self.name} has no position files")
        table = self.table(rules)
        table.origin = None
        self.module.set_up(table.state, rules, form.read(given))
        if table.choosers and (mover := table.state.mover) not in table.choosers:
            close_choice(table.state)  # `start` had opened it, and this is an ordinary turn
            table.state.mover = mover
        return table

    def play(self, batch: Batch) -> Played:
        """Play a batch. Several threads may call this at once."""
        with whereabouts.in_batch(batch.first, lambda: self.sketch(batch)):
            return self._play_with_hindsight(batch)

    def sketch(self, batch: Batch) -> Sketch:
        is_ordinary = not (batch.trainings or batch.restraint or batch.twins)
        who = self.name, self.source, self.bot_sources, batch.rules.as_json(), batch.players
        return Sketch(
            *who, batch.stream, batch.rotate, batch.reorder, bool(batch.twins), is_ordinary
        )

    def _play_with_hindsight(self, batch: Batch) -> Played:
        if batch.restraint and batch.restraint.third is not None:
            free = self._play(replace(batch, restraint=Restraint(), standings_until=0))
            if free.fault:
                return free.before(0, free.fault)
            batch = replace(batch, end=batch.first + len(free.rows), hindsight=free.choices)
        return self._play(batch if self.standing else replace(batch, standings_until=0))

    def table(self, rules: GameRules, stream: int = 1, index: int = 0) -> Table:
        """The start of game `index` of the batches that have this stream."""
        table = self.table_at(self.new_state(rules), rules, stream_start(stream, index, CHANCE))
        table.origin = stream, index
        whereabouts.note_deal(stream, index)
        table._call("start", table.chance)
        return table

    @abstractmethod
    def _play(self, batch: Batch) -> Played: ...

    @abstractmethod
    def seat_bots(
        self, rules: GameRules, bots: tuple[str, ...], stop: Ints, trainings: Trainings
    ) -> Seated:
        """A line-up, ready for the loop to run as Python."""

    @abstractmethod
    def new_state(self, rules: GameRules) -> Any:
        """A state as `start` gets it."""

    @abstractmethod
    def table_at(self, state: Any, rules: GameRules, word: int) -> Table:
        """A table that plays on from `state`, with the chance that starts at `word`."""
