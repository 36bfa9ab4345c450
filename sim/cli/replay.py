"""`rulesweep replay`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import common
from sim.cli.common import option
from sim.inputs.errors import InputError, RulesweepError


def _replay_played(
    path: Path,
    variant: str | None,
    game: str,
    html: bool,
    to: Path | None,
    brief: bool,
    as_json: bool,
) -> None:
    from sim.report.prose.played import about_replay, replay_lines
    from sim.sweep.played_run import PlayedRun
    from sim.workflows.replay import find_played, played_json, write_page

    played, page = PlayedRun(path), None
    found = find_played(played, variant, game)
    if html:
        from sim.report.pages.played import replay_page

        page = write_page(played.run, found, replay_page(played, found), to)
    if as_json:
        common.print_json(played_json(played, found) | {"page": page and str(page)})
    elif page:
        common.say(f"{about_replay(found)}\nReplay: {page}".lstrip())
    else:
        for line in replay_lines(played, found, brief):
            common.say(line)


def replay(
    path: common.RunPath,
    to: Annotated[
        Path | None, common.argument("[PAGE.html]", "Where --html writes. [default: in RUN]")
    ] = None,
    variant: Annotated[
        str | None, option("--variant", "NAME", "As in the report. [default: the baseline]")
    ] = None,
    game: Annotated[str, option("--game", "N", "The game's index, from 0.")] = "0",
    html: Annotated[bool, typer.Option("--html", help="Write a page to step through.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Only the moves, no boards.")] = False,
    as_json: common.Json = False,
) -> None:
    """Show one stored game move by move.

    The game is played again from its seed. If that does not give the stored game, the exit
    status is 1. A game that people played falls back on its stored words.
    """
    from sim.report.pages.replay import replay_page
    from sim.report.prose.replay import faithfulness, move_by_move
    from sim.sweep.played_run import is_played
    from sim.sweep.run import Run
    from sim.workflows.replay import find_replay, to_json, write_page

    if to is not None and not (html and to.suffix.lower() in (".html", ".htm")):
        raise InputError(f"{to} is not expected here; a page is written by --html PAGE.html")
    if is_played(path):
        return _replay_played(path, variant, game, html, to, brief, as_json)
    run = Run.open(path)
    found = find_replay(run, variant, game)
    page = write_page(run, found, replay_page(found, run.manifest.title), to) if html else None
    if as_json:
        common.print_json(to_json(found) | {"page": page and str(page)})
    elif page:
        common.say(f"{faithfulness(found)}\nReplay: {page}")
    else:
        for line in move_by_move(found, brief):
            common.say(line)
    if not found.faithful:
        raise RulesweepError("the replay does not reach the stored result")
