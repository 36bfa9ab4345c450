"""What went wrong in a game, told to its designer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import sim.engine
from sim.engine.contract.breaches import Breach, GameError, Kind, no_legal_move
from sim.engine.contract.chance import stream_start
from sim.engine.contract.primitives import Ints
from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheet_content import SheetName
from sim.engine.play.batch import Batch, Played, new_stop
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.engine.play.python_bots import Trainings
from sim.engine.play.restraints import Restraint
from sim.inputs.errors import InputError
from sim.inputs.shell import command_line
from sim.inputs.spelling import spell
from sim.loading.blame import Line, crash_in_words, defined_at, in_words, raised_at
from sim.loading.calls import calls_of, last_run
from sim.loading.hints import hint_for_crash, hint_for_no_move, with_seats_hint
from sim.loading.names import as_typed
from sim.loading.timeouts import Stuck, time_limit

REPLAY_SECONDS = 10.0  # spent on running a compiled game as Python, to find the line


class Trial(NamedTuple):
    """All that decides one game."""

    rules: GameRules
    bots: tuple[str, ...]  # by seat
    seed: int  # the stream of its batch
    index: int  # type: ignore[assignment]
    trainings: Trainings = MappingProxyType({})  # only a run has any,
    restraint: Restraint | None = None  # or this

    def batch(self, games: int = 1, stop: Ints | None = None) -> Batch:
        """This game and the next ones, with everything recorded."""
        end, stop = self.index + games, new_stop() if stop is None else stop
        batch = Batch(self.rules, self.bots, self.index, end, self.seed, False, end, end, stop)
        return replace(batch, trainings=self.trainings, restraint=self.restraint)

    def positions(self, game: Game) -> Iterator[Table]:
        """The one table, at each step of the very game that random bots play in this trial."""
        rules, seed, index = self.rules, self.seed, self.index
        table = game.table(rules, seed, index)
        rngs = [Dice(stream_start(seed, index, seat)) for seat in range(rules.seats)]
        while not table.over:
            seat = int(table.state.mover)
            if not 0 <= seat < rules.seats:
                raise Breach(f"state.mover is {seat}, but the seats are 0 to {rules.seats - 1}")
            yield table
            moves = table.legal_moves()
            if not moves:
                raise no_legal_move(seat)
            if len(moves) > game.max_moves:
                message = f"seat {seat + 1} has {len(moves)} legal moves, more than MAX_MOVES"
                raise Breach(message, "legal_moves", Kind.TOO_MANY_MOVES)
            table.apply(rngs[seat].choice(moves))
        yield table


@dataclass(frozen=True)
class Problem:
    kind: Kind
    message: str
    line: Line | None = None
    trial: Trial | None = None
    alone: bool = True  # whether the trial shows it without the rest of a check

    def command(self, game: Game) -> str | None:
        """The command that shows it again. `check` has none of a run's trainings."""
        if self.trial is None or self.trial.trainings or self.trial.restraint:
            return None
        rules, bots, seed, index, *_ = self.trial
        words = ["rulesweep", "check", _nearby(game.source)]
        words += [f"{name}={_typed(value)}" for name, value in game.changes(rules).items()]
        if set(bots) != {"random"}:
            line_up = bots if len(set(bots)) > 1 else bots[:1]
            places = (_nearby(game.bot_sources.get(bot, bot)) for bot in line_up)
            words += ["--bots", ",".join(places)]
        words += ["--seed", str(seed % 2**64), *["--game", str(index)] * self.alone]
        return command_line(*words)

    def as_json(self, game: Game) -> dict[str, Any]:
        line, trial = self.line, self.trial
        return {
            "kind": self.kind,
            "message": self.message,
            "file": line and str(line.file),
            "line": line and line.number,
            "rules": trial and game.changes(trial.rules),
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
    return as_typed(path.relative_to(here)) if path.is_relative_to(here) else source


def _typed(value: Any) -> str:
    return spell([value.stored.typed if isinstance(value, SheetName) else value])


def is_out_of_range(error: BaseException) -> bool:
    """Whether NumPy refused an index, which compiled code would have taken."""
    return isinstance(error, IndexError) and "out of bounds" in str(error)


def _refused_call(game: Game, breach: Breach, trial: Trial | None) -> Line | None:
    """What a call was given can often be judged only after the game's code has returned."""
    if not breach.calls:
        return None
    lines = calls_of(game.module, *(getattr(sim.engine, name) for name in breach.calls))
    if len(lines) < 2 or trial is None:
        return lines[0] if len(lines) == 1 else None
    played: list[Played] = []
    with time_limit(REPLAY_SECONDS) as stop:
        line = last_run(lines, lambda: played.append(game.in_python().play(trial.batch(1, stop))))
    fault = played[0].fault
    return line if fault and str(fault.__cause__ or fault) == str(breach) else None


def problem_from(game: Game, error: BaseException, trial: Trial | None) -> Problem:
    """What an error in play, or a batch's fault, means for the designer."""
    if type(error) is GameError and error.__cause__:
        error = error.__cause__
    line, words = raised_at(error), with_seats_hint(in_words(error), error, trial and trial.rules)
    if isinstance(error, Stuck):
        message = "one move has run for many seconds; is there a loop here that never ends?"
        return Problem(Kind.NEVER_ENDS, message, line, trial)
    if isinstance(error, MemoryError):
        return Problem(Kind.CRASH, "memory ran out (MemoryError)", line, trial)
    if isinstance(error, InputError):
        return Problem(Kind.CRASH, words, line, trial)
    if is_out_of_range(error):
        return Problem(Kind.CRASH, f"an index is out of range: {error}", line, trial)
    if not isinstance(error, Breach):
        return Problem(Kind.CRASH, crash_in_words(error) + hint_for_crash(game, error), line, trial)
    bot = game.bots.get(error.bot)
    if error.kind is Kind.NO_LEGAL_MOVE:
        words += "; offer a move such as a pass, or end the game before this"
        words += hint_for_no_move(game)
    line = line or _refused_call(game, error, trial)
    line = line or defined_at(bot.function if bot else game.part(error.part))
    return Problem(error.kind, words, line, trial)


def fault_in(game: Game, batch: Batch, played: Played) -> Problem:
    """The problem that ended a batch. A compiled game is played again as Python for its line."""
    assert played.fault is not None
    index = batch.first + len(played.rows)
    bots = batch.bots_in(index)
    trial = Trial(batch.rules, bots, batch.stream, index, batch.trainings, batch.restraint)
    problem = problem_from(game, played.fault, trial)
    lineless = game.runs_compiled and not raised_at(played.fault.__cause__)
    if lineless and problem.kind is not Kind.NEVER_ENDS:
        with time_limit(REPLAY_SECONDS) as stop:
            again = game.in_python().play(replace(batch, first=index, end=index + 1, stop=stop))
        if again.fault and not isinstance(again.fault.__cause__, Stuck):
            return problem_from(game, again.fault, trial)
    return problem


def explain_error(error: BaseException) -> str | None:
    """An error outside play, as in `describe` or in Rules. None if no game's code raised it."""
    line = raised_at(error)
    return f"{line}: {crash_in_words(error)}\n    {line.text}" if line else None


def explain_fault(game: Game, batch: Batch, played: Played) -> str:
    """A batch's fault, with the line of the user's file and a command that shows it again."""
    return "\n".join(fault_in(game, batch, played).lines(game))
