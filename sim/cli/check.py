"""`rulesweep check`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import common
from sim.cli.common import option
from sim.inputs.errors import InputError

if TYPE_CHECKING:
    from sim.check import Findings
    from sim.engine.play.game import Game


def _number(name: str, typed: str, kind: type, least: float, most: float) -> Any:
    from sim.inputs.forms import about
    from sim.inputs.values import coerce

    with about(name):
        number = coerce(typed, kind)
        if not least <= number <= most:
            raise InputError(f"{typed} is not from {least:,} to {most:,}")
    return number


def _print(game: "Game", findings: "Findings") -> None:
    from sim.report.prose.text import counted

    for problem in findings.problems:
        common.say("\n".join(problem.lines(game)) + "\n")
    for note in sorted(findings.notes, key=findings.warnings.__contains__):
        common.say(f"{'Warning' if note in findings.warnings else 'Note'}: {note}")
    count = len(findings.problems)
    common.say(
        f"{game.name}: {counted(count, 'problem') if count else 'no problem'} in "
        f"{counted(findings.games, 'game')} under {counted(findings.settings, 'set')} of rules."
    )


def check(
    name: common.GameName,
    assignments: common.Assignments = None,
    bots: Annotated[str | None, option("--bots", "BOT,...", "A line-up to try as well.")] = None,
    seed: common.Seed = None,
    index: Annotated[
        str | None, option("--game", "N", "Check only this game, to see a problem again.")
    ] = None,
    seconds: Annotated[
        str, option("--seconds", "S", "About how long to search. [default: 10]")
    ] = "10",
    as_json: common.Json = False,
) -> None:
    """Test that a game keeps the engine's contract.

    Plays random games over the range of each parameter, and reports each problem with its line
    and a command that shows it again. The exit status is 1 if there is one.
    """
    from sim.check import Inspector
    from sim.inputs.arguments import read_assignments
    from sim.loading import load_game
    from sim.sweep.plan import rule_values

    stream = _number("--seed", "1" if seed is None else seed, int, -(2**63), 2**64 - 1)
    allowed = _number("--seconds", seconds, float, 0.1, 86_400)
    only = None if index is None else _number("--game", index, int, 0, 2**62)
    lineup = [bot.strip() for bot in (bots or "").split(",") if bot.strip()]
    game = load_game(name, bots=lineup)
    given = rule_values(game, read_assignments(assignments or []))
    inspector = Inspector(game, given, lineup, stream)
    findings = inspector.all_games(allowed) if only is None else inspector.one_game(only)
    if as_json:
        problems = [problem.as_json(game) for problem in findings.problems]
        common.print_json(
            {"game": game.name, "passed": not problems, "problems": problems}
            | {"notes": findings.notes, "games": findings.games, "settings": findings.settings}
        )
    else:
        _print(game, findings)
    if findings.problems:
        raise typer.Exit(common.FAILED)
