"""A game's code that has not come back, or took its process with it: where, and in words."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType
from typing import Any

from sim.engine.contract.breaches import Kind
from sim.engine.play.batch import Batch, Sketch, new_stop
from sim.engine.play.game import Game
from sim.loading.blame import Line
from sim.loading.faults import Problem, Trial, explain_error
from sim.loading.guards.stacks import calls_in
from sim.loading.loader import load_game


@dataclass(frozen=True)
class Place:
    """The game that was in play. Only one that a batch played has a `sketch`."""

    seed: int
    index: int
    sketch: Sketch | None = None
    purpose: str = ""

    def __str__(self) -> str:
        which = f"game {self.index} of seed {self.seed % 2**64}"
        if self.sketch:
            bots = ", ".join(dict.fromkeys(self.sketch.bots_in(self.index)))
            return f"In {'the twin of ' * self.sketch.is_twin}{which}, played by {bots}."
        return f"In {which}{self.purpose}."


@dataclass(frozen=True)
class Halt:
    message: str
    line: Line | None = None
    place: Place | None = None
    advice: str = ""
    in_kernel: bool = False  # it is stuck in compiled code, which has no lines
    is_final: bool = True  # or else it is a warning, and the call goes on

    def moved(self, to: Callable[[str], str]) -> "Halt":
        """With other paths for the user's files."""
        line = self.line and self.line._replace(file=Path(to(str(self.line.file))))
        if (place := self.place) and (sketch := place.sketch):
            bots = {name: to(source) for name, source in sketch.bot_sources.items()}
            place = replace(
                place, sketch=replace(sketch, source=to(sketch.source), bot_sources=bots)
            )
        return replace(self, line=line, place=place)


class Halted(BaseException):
    """No `Exception`, so that it passes all that would shrug off a game's fault and try again."""

    @property
    def halt(self) -> Halt | None:
        """None where it was raised into stuck code, which takes no arguments."""
        return self.args[0] if self.args else None


def purpose_of(modules: Sequence[str]) -> str:
    """Why a stack with these modules of ours plays a game outside any batch, if that is known."""
    trials = {f"engine/play/{name}.py" for name in ("trials", "move_names", "priority_bot")}
    trials |= {"loading/compiled_game.py", "loading/exposure/probe.py", "sweep/timing.py"}
    if "learning/training.py" in modules:
        return ", while `learned` trained"
    return "" if trials.isdisjoint(modules) else ", as it was dealt for a trial before the run"


def place_in(frames: Sequence[FrameType]) -> tuple[Place | None, Game | None]:
    """What a stack is playing. The outermost game counts, as a bot may deal its own."""
    game = batch = None
    modules = [call.module for call in calls_in(frames)]
    for frame, module in zip(frames, modules, strict=True):
        if not module.startswith(("engine/", "learning/")):
            continue
        names: dict[str, Any] = frame.f_locals
        own = names.get("self")
        if isinstance(own, Game) and isinstance(names.get("batch"), Batch):
            game, batch = own, names["batch"]
        if game and batch and "recording" in names and frame.f_code.co_name == "run_batch":
            index = int(names["recording"].in_play[0])
            return Place(batch.stream, index, game.sketch(batch)), game
        dealer = getattr(own, "book", own) if module.startswith("learning/") else own
        if (origin := getattr(dealer, "origin", None)) and not batch:  # a Table's or a Rulebook's
            return Place(origin[0], origin[1], purpose=purpose_of(modules)), None
    return None, None


def explain_exit(error: SystemExit) -> str | None:
    """With its line and its game. None if no game's code raised it."""
    words = explain_error(error)
    place, _ = place_in([frame for frame, _ in traceback.walk_tb(error.__traceback__)])
    return f"{words}\n  {place}" if words and place else words


LineFinder = Callable[[Callable[[], Any]], Line | None]  # the line at which this work gets stuck


def in_full(halt: Halt, find_line: LineFinder, game: Game | None = None) -> list[str]:
    """The lines that tell a designer of it. Without the `game`, that is loaded."""
    line, place, command = halt.line, halt.place, None
    sketch = place and place.sketch
    if place and sketch:
        with suppress(Exception):  # the game's files may have gone meanwhile
            game = game or load_game(sketch.source, bots=sketch.bot_sources)
            trial = Trial(
                game.rules(sketch.rules), sketch.bots_in(place.index), place.seed, place.index
            )
            if sketch.is_ordinary:
                command = Problem(Kind.CRASH, "", None, trial).command(game)
            if halt.in_kernel and not line:
                if not sketch.is_ordinary:
                    trial = trial._replace(bots=("random",) * len(trial.bots))
                batch = trial.batch(1, new_stop())
                in_python = game.in_python()
                try:
                    line = find_line(lambda: in_python.play(batch))
                finally:
                    batch.stop[0] = 1
    where = line or (sketch.name if sketch else None)
    lines = [f"{where}: {halt.message}" if where else halt.message]
    lines += [f"    {line.text}"] if line and line.text else []
    lines += [f"  {place}"] if place else []
    if halt.in_kernel and not line:
        lines.append("  It is in compiled code, and playing that as Python did not reach the line.")
    lines += [f"  To see it again: {command}"] if command else []
    return lines + [f"  {halt.advice}"] * bool(halt.advice)
