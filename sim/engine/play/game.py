"""A loaded game, as the rest of the program uses it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import ModuleType
from typing import Any, Self

from sim.engine.contract.bots import Bot, proper_name
from sim.engine.contract.result import Result
from sim.engine.contract.rules import GameRules, check_seats
from sim.engine.contract.state import OVER, UNFINISHED, Counter, GameState
from sim.engine.play.batch import Batch, Played
from sim.engine.play.parts import Search
from sim.inputs.errors import InputError
from sim.inputs.forms import Form, respell

SMALL_SEARCH = "mcts:50"  # the default bot of a game that has no scripted one


class Table(ABC):
    """One game, stepped from Python. Seats count from 0."""

    game: "Game"
    rules: Any
    state: Any  # what the game's own functions take

    @property
    @abstractmethod
    def status(self) -> Any:
        """The GameState fields."""

    @abstractmethod
    def legal_moves(self) -> list[Any]:
        """In the order that a log's `choice` counts in."""

    @abstractmethod
    def apply(self, move: Any) -> None:
        """Make a legal move, as in a real game."""

    @abstractmethod
    def copy(self) -> Self:
        """An independent table, with the same chance to come."""

    @abstractmethod
    def redraw(self, seat: int, seed: int) -> None:
        """Replace all that `seat` cannot see, the chance to come included."""

    @abstractmethod
    def choose(self, bot: str, seed: int = 1) -> Any:
        """A bot's move. The bot remembers what it planned in earlier calls at this table."""

    @property
    def over(self) -> bool:
        return bool(self.status.mover == OVER)

    @property
    def result(self) -> Result | None:
        """How the game came out, or None while it goes on."""
        if not self.over:
            return None
        winner, ending = int(self.status.winner), int(self.status.ending)
        return Result((winner + 1,) if winner >= 0 else (), self.game.ending_name(ending))

    @property
    def winner(self) -> int | None:
        """The winning seat as people count, from 1."""
        return int(self.status.winner) + 1 if self.over and self.status.winner >= 0 else None

    @property
    def ending(self) -> str | None:
        return self.game.ending_name(int(self.status.ending)) if self.over else None

    def describe(self, move: Any) -> str:
        """A move that is about to be made, in words."""
        describe = self.game.part("describe")
        return str(describe(self.state, self.rules, move) if describe else move)

    def draw(self) -> str:
        """The position as text: the game's own drawing, or else the fields that it adds."""
        if draw := self.game.part("draw"):
            return str(draw(self.state, self.rules))
        dtype = getattr(self.state, "dtype", None)
        fields = {n: self.state[n].tolist() for n in dtype.names} if dtype else vars(self.state)
        own = (name for name in fields if name not in GameState.__annotations__)
        return "\n".join(f"{name}: {fields[name]}" for name in own)


class Game(ABC):
    """What is common to a compiled game, a plain Python one, and one of OpenSpiel's."""

    counters: dict[str, Counter]

    def __init__(self, module: ModuleType, name: str, source: str, code: str) -> None:
        self.module, self.name, self.source, self.code = module, name, source, code
        self.title: str = self.part("TITLE") or name
        self.about = " ".join((inspect.getdoc(module) or "").split("\n\n")[0].split())
        self.rules_class: type[GameRules] = self.part("Rules") or GameRules
        self.advice: Search = self.part("SEARCH") or Search()
        declared = (self.part("BOTS") or {}).items()
        self.bots = {name: bot if isinstance(bot, Bot) else Bot(bot) for name, bot in declared}
        self.bot_sources: dict[str, str] = {}  # users' own bots: where each lies,
        self.bot_code: dict[str, str] = {}  # and a digest of its code
        self.endings: dict[str, str] = {e.label: e.doc for e in self.part("Ending") or ()}
        self.endings = self.endings or {"finished": "The game came to its end."}
        self.endings["unfinished"] = "The game was stopped at its limit."

    def part(self, name: str) -> Any:
        """An optional part of the contract, or None."""
        return getattr(self.module, name, None)

    @property
    def standing(self) -> str | None:
        """What a standing is, in words, or None if the game has none."""
        return (self.part("STANDING") or "the game's standing") if self.part("standing") else None

    @property
    def default_bot(self) -> str:
        return "scripted" if "scripted" in self.bots else SMALL_SEARCH

    def ending_name(self, ending: int) -> str:
        return "unfinished" if ending == UNFINISHED else list(self.endings)[ending]

    def rule_names(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """`given` with each rule's name in its proper spelling."""
        return respell(given, list(self.rules_class.model_fields), f"a rule of {self.name}")

    def rules(self, given: Mapping[str, Any] | None = None) -> GameRules:
        """The default rules with these changes, validated."""
        rules = self.rules_class.read(self.rule_names(given or {}))
        check_seats(rules)
        return rules

    def bot_name(self, typed: str) -> str:
        """A bot's name in its one spelling. An InputError if it cannot play this game."""
        if typed.strip().lower() == "scripted":
            return self.default_bot
        return proper_name(typed, list(self.bots), self.name)

    def prepare(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        """Do the work that comes before any game, and refuse what cannot be played."""
        self.play(Batch(rules, bots, end=0))

    def holds_gil(self, bots: tuple[str, ...]) -> bool:
        """Whether this line-up runs Python code, and so needs processes to use several cores."""
        return True

    def position(self, rules: GameRules, given: Mapping[str, Any]) -> Table:
        """A table set up as a position file's [position] says."""
        form: type[Form] | None = self.part("Position")
        if form is None:
            raise InputError(f"{self.name} has no position files")
        table = self.table(rules)
        self.module.set_up(table.state, rules, form.read(given))
        return table

    @abstractmethod
    def play(self, batch: Batch) -> Played:
        """Play a batch. Several threads may call this at once."""

    @abstractmethod
    def table(self, rules: GameRules, stream: int = 1, index: int = 0) -> Table:
        """The start of game `index` of the batches that have this stream."""
