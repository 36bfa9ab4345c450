"""What a check has found so far."""

from dataclasses import dataclass, field
from pathlib import Path

from sim.engine.contract.breaches import Kind
from sim.engine.play.game import Game
from sim.loading.blame import Line, is_game_code
from sim.loading.faults import Problem
from sim.loading.loader import game_files


class Found(Exception):
    """Ends the examination of one game."""

    def __init__(self, kind: Kind, message: str, line: Line | None) -> None:
        self.kind, self.message, self.line = kind, message, line


@dataclass
class Findings:
    """A problem is a fault of the game. A note is what a check could not settle."""

    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: set[str] = field(default_factory=set)  # among the notes
    games: int = 0
    settings: int = 0

    def add(self, problem: Problem) -> None:
        """Keep the first sighting of each fault."""
        same = (p for p in self.problems if (p.kind, p.line) == (problem.kind, problem.line))
        if not any(problem.kind != Kind.NO_EFFECT or p.message == problem.message for p in same):
            self.problems.append(problem)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def warn(self, text: str) -> None:
        """A note that says that results will mislead."""
        self.note(text)
        self.warnings.add(text)

    def has(self, *kinds: Kind) -> bool:
        return any(problem.kind in kinds for problem in self.problems)


def code_of(game: Game) -> dict[Path, str]:
    """The text of a game's Python files. An OpenSpiel game has none."""
    main = getattr(game.module, "__file__", "")
    files = game_files(game) or (Path(main).parent.rglob("*.py") if is_game_code(main) else [])
    return {file: file.read_text("utf-8-sig", "replace") for file in files if file.suffix == ".py"}
