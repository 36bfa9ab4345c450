"""`rulesweep replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import common
from sim.cli.common import option

if TYPE_CHECKING:
    from sim.sweep.replay import Replay
    from sim.sweep.run import Run


def _story(run: "Run", variant: str | None, index: str) -> "Replay":
    from sim.inputs.errors import pick
    from sim.inputs.forms import about
    from sim.inputs.values import coerce
    from sim.studies.balance import stored_game
    from sim.sweep.replay import Replay

    variants = {each.name: each for each in run.manifest.variants}
    name = pick(
        next(iter(variants), "") if variant is None else variant, variants, "a variant here"
    )
    with about("--game"):
        number = max(min(coerce(index, int), 2**62), -1)
    return Replay(run, stored_game(run), variants[name], number)


def _as_json(story: "Replay") -> dict[str, Any]:
    moves = [{"seat": s.seat, "turn": s.turn, "move": s.move} for s in story.steps() if s.seat]
    shown = ("variant", "game", "bots", "turns", "winner", "ending", "standings")
    checks = {"matches_stored": story.faithful, "code_changed": story.code_changed}
    return {name: story.row[name] for name in shown} | checks | {"moves": moves}


def _print(story: "Replay", brief: bool) -> None:
    from sim.report.prose.text import plain
    from sim.sweep.replay import result_of

    seats = ", ".join(f"seat {i} {bot}" for i, bot in enumerate(story.row["bots"], 1))
    common.say(plain(f"{story.game.title}: game {story.index} of {story.variant.name} ({seats})"))
    drawn = None
    for step in story.steps():
        status = step.table.status
        if step.seat:
            common.say(f"{step.turn or '-':>4}  Seat {step.seat} {plain(step.move)}")
        moment = (int(status.checkpoints), bool(status.setting_up), step.table.over)
        if moment != drawn and not brief:
            common.say(f"\n{step.table.draw()}")
            if story.standings and not status.setting_up:
                now = ("out" if s is None else f"{s:g}" for s in story.standings[step.checkpoint])
                common.say(f"Standings: {', '.join(now)}")
            common.say()
        drawn = moment
    common.say(f"Result: {result_of(story.row)}.")
    common.say(story.verdict)


def _write_page(run: "Run", story: "Replay", to: Path | None) -> Path:
    from sim.report.pages.replay import replay_page
    from sim.sweep.run import locked

    page = replay_page(story, run.manifest.title)
    if to is not None:
        to.write_text(page, "utf-8")
        return to
    name = f"replays/{run.slot(story.variant)[:8]}-{story.index}.html"
    with locked(run.path):
        run.write(name, page)
    return run.path / name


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
    status is 1.
    """
    from sim.inputs.errors import InputError, RulesweepError
    from sim.sweep.run import Run

    if to is not None and not (html and to.suffix.lower() in (".html", ".htm")):
        raise InputError(f"{to} is not expected here; a page is written by --html PAGE.html")
    run = Run.open(path)
    story = _story(run, variant, game)
    page = _write_page(run, story, to) if html else None
    if as_json:
        common.print_json(_as_json(story) | {"page": page and str(page)})
    elif page:
        common.say(f"{story.verdict}\nReplay: {page}")
    else:
        _print(story, brief)
    if not story.faithful:
        raise RulesweepError("the replay does not reach the stored result")
