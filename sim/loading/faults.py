"""What went wrong in a game, told to its designer."""

import json
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine.contract.breaches import Breach, GameError
from sim.engine.contract.primitives import Ints
from sim.engine.contract.rules import GameRules
from sim.engine.play.batch import Batch, Played, new_stop
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.values import show
from sim.loading.blame import Line, defined_at, in_words, raised_at
from sim.loading.hosted import HostGame
from sim.loading.timeouts import Stuck, time_limit

REPLAY_SECONDS = 10.0  # spent on running a compiled game as Python, to find the line
_KINDS = (  # words in the engine's message, the kind of problem, and the part to look at
    ("no legal move", "no_legal_move", "legal_moves"),
    ("MAX_MOVES", "too_many_moves", "legal_moves"),
    ("has not ended", "never_ends", "apply"),
    ("illegal move", "illegal_move", ""),
    ("random generator", "randomness", "start"),
    ("rng is seeded", "randomness", ""),
)


class Trial(NamedTuple):
    """All that decides one game."""

    rules: GameRules
    bots: tuple[str, ...]  # by seat
    seed: int  # the stream of its batch
    index: int  # type: ignore[assignment]

    def batch(self, games: int = 1, stop: Ints | None = None) -> Batch:
        """This game and the next ones, with everything recorded."""
        end, stop = self.index + games, new_stop() if stop is None else stop
        return Batch(self.rules, self.bots, self.index, end, self.seed, False, end, end, stop)


@dataclass(frozen=True)
class Problem:
    kind: str
    message: str
    line: Line | None = None
    trial: Trial | None = None
    alone: bool = True  # whether the trial shows it without the rest of a check

    def command(self, game: Game) -> str | None:
        """The command that shows it again."""
        if self.trial is None:
            return None
        rules, bots, seed, index = self.trial
        words = ["rulesweep", "check", _nearby(game.source)]
        words += [f"{name}={_typed(value)}" for name, value in changes(game, rules).items()]
        if set(bots) != {"random"}:
            line_up = bots if len(set(bots)) > 1 else bots[:1]
            places = (_nearby(game.bot_sources.get(bot, bot)) for bot in line_up)
            words += ["--bots", ",".join(places)]
        words += ["--seed", str(seed % 2**64), *["--game", str(index)] * self.alone]
        return shlex.join(words)

    def as_json(self, game: Game) -> dict[str, Any]:
        line, trial = self.line, self.trial
        return {
            "kind": self.kind,
            "message": self.message,
            "file": line and str(line.file),
            "line": line and line.number,
            "rules": trial and changes(game, trial.rules),
            "bots": trial and list(trial.bots),
            "seed": trial and trial.seed % 2**64,
            "game": trial.index if trial and self.alone else None,
            "command": self.command(game),
        }

    def lines(self, game: Game) -> list[str]:
        """The problem, the line of code, and how to see it again."""
        lines = [f"{self.line or game.name}: {self.message}"]
        if self.line and self.line.text:
            lines.append(f"    {self.line.text}")
        if command := self.command(game):
            lines.append(f"  To see it again: {command}")
        return lines


def _nearby(source: str) -> str:
    path, here = Path(source), Path.cwd()
    return str(path.relative_to(here)) if path.is_relative_to(here) else source


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_typed, value))}]"
    bare = not isinstance(value, str) or re.fullmatch(r"[\w-]+", value)
    return show(value) if bare else json.dumps(value, ensure_ascii=False)


def changes(game: Game, rules: GameRules) -> dict[str, Any]:
    """The rules that differ from their defaults."""
    defaults = game.rules().as_json()
    return {name: value for name, value in rules.as_json().items() if value != defaults[name]}


def in_python(game: Game) -> Game:
    """The game in a form that gives tracebacks and checks its indexes."""
    return game.in_python() if isinstance(game, HostGame) else game


def problem_from(game: Game, error: BaseException, trial: Trial | None) -> Problem:
    """What an error in play, or a batch's fault, means for the designer."""
    if type(error) is GameError and error.__cause__:
        error = error.__cause__
    line, words = raised_at(error), in_words(error)
    if isinstance(error, Stuck):
        message = "one move has run for many seconds; is there a loop here that never ends?"
        return Problem("never_ends", message, line, trial)
    if isinstance(error, InputError):
        return Problem("crash", words, line, trial)
    if not isinstance(error, GameError):
        ranged = isinstance(error, IndexError) and "out of bounds" in words
        message = f"an index is out of range: {error}" if ranged else f"crashed with {words}"
        return Problem("crash", message, line, trial)
    kind, part = next(((k, p) for key, k, p in _KINDS if key in words), ("contract", "apply"))
    culprit = game.part(error.part if isinstance(error, Breach) and error.part else part)
    if kind == "illegal_move":
        named = (bot.function for name, bot in game.bots.items() if f"bot {name} in" in words)
        culprit = next(named, game.part("redraw"))  # a search plays what the redrawn state allows
    if kind == "no_legal_move":
        words += "; offer a move such as a pass, or end the game before this"
    words = words.replace("it has not ended", "the game has not ended")
    return Problem(kind, words, line or defined_at(culprit), trial)


def fault_in(game: Game, batch: Batch, played: Played) -> Problem:
    """The problem that ended a batch. A compiled game is played again as Python for its line."""
    assert played.fault is not None
    index = batch.first + len(played.rows)
    trial = Trial(batch.rules, batch.bots_in(index), batch.stream, index)
    problem = problem_from(game, played.fault, trial)
    compiled = isinstance(game, HostGame) and not game.interpreted
    if compiled and problem.kind != "never_ends" and not raised_at(played.fault.__cause__):
        with time_limit(REPLAY_SECONDS) as stop:
            again = in_python(game).play(replace(batch, first=index, end=index + 1, stop=stop))
        if again.fault and not isinstance(again.fault.__cause__, Stuck):
            return problem_from(game, again.fault, trial)
    return problem


def explain_error(error: BaseException) -> str | None:
    """An error outside play, as in `describe` or in Rules. None if no game's code raised it."""
    line = raised_at(error)
    return f"{line}: crashed with {in_words(error)}\n    {line.text}" if line else None


def explain_fault(game: Game, batch: Batch, played: Played) -> str:
    """A batch's fault, with the line of the user's file and a command that shows it again."""
    return "\n".join(fault_in(game, batch, played).lines(game))
