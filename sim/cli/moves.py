"""`rulesweep moves`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import common


def moves(
    path: Annotated[Path, common.argument("POSITION.toml", "A position file.")],
    winning: Annotated[
        bool, typer.Option("--winning", help="Only the ways to win in this turn.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """List a position's legal moves and what each leads to."""
    from sim.engine import finish_by_score, set_teams
    from sim.loading.calls import calls_of
    from sim.report.prose.text import counted
    from sim.studies.positions import list_moves, read_position

    table = read_position(path)
    outcomes = list_moves(table, winning)
    if as_json:
        return common.print_json({"moves": [outcome._asdict() for outcome in outcomes]})
    common.say(table.draw() + "\n")
    # An outcome has no winner either if a team wins, or if several seats share the win.
    may_share = calls_of(table.game.module, set_teams, finish_by_score)
    no_winner = "no seat wins alone" if may_share else "nobody wins"
    for outcome in outcomes:
        result = f"seat {outcome.winner} wins" if outcome.winner else no_winner
        common.say(outcome.move + (f" → {result} ({outcome.ending})" if outcome.ending else ""))
    seat = f"Seat {table.state.mover + 1}"
    if winning:
        ways = counted(len(outcomes), "way") if outcomes else "no way"
        common.say(f"\n{seat} has {ways} to win in this turn.")
    else:
        common.say(f"\n{seat} has {counted(len(outcomes), 'move')}.")
