"""`rulesweep play`."""

import sys
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import common
from sim.cli.common import argument, option
from sim.inputs.errors import InputError, RulesweepError

if TYPE_CHECKING:
    from sim.playtest.sitting import Sitting


def _read_port(typed: str | None) -> int | None:
    if typed is None:
        return None
    if not (typed.strip().isdecimal() and len(typed) < 9 and int(typed) <= 65_535):
        raise InputError(f"--port must be a number from 0 to 65535, not {typed}")
    return int(typed)


def _in_terminal(sitting: "Sitting") -> None:
    from sim.playtest.terminal import Terminal

    watched = sys.stdin is not None and sys.stdin.isatty()
    if reconfigure := getattr(sys.stdin, "reconfigure", None):
        reconfigure(errors="replace")

    def ask(prompt: str) -> str | None:
        common.write(prompt)
        line = sys.stdin.readline() if sys.stdin else ""
        if not (watched and line):  # no terminal has echoed it
            common.say(line.rstrip("\r\n")[:200])
        return line or None

    last = Terminal(sitting, common.say, ask, common.write if watched else None).play()
    if last.phase == "error":
        raise RulesweepError(last.error)
    if last.phase != "over":
        common.say("The game is left unfinished.")


def _in_a_page(sitting: "Sitting", port: int | None, browser: bool) -> None:
    from threading import Thread

    from sim.playtest.web.server import serve

    def announce(address: str) -> None:
        common.say(f"Play at {address}\nPress Ctrl-C here when you have finished.")
        common.write("")
        if browser:  # a browser that runs in the terminal would not return
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    for note in sitting.view().notes:
        common.note(note)
    serve(sitting, port, announce)


def play(
    game: common.GameName,
    assignments: Annotated[
        list[str] | None, argument("[RULE=VALUE]...", "The rules to play by, one value each.")
    ] = None,
    seats: Annotated[
        list[str] | None,
        option("--seat", "N", "Your seat. Give several for people at one screen. [default: 1]"),
    ] = None,
    bots: Annotated[
        str | None, option("--bots", "A,B", "One bot for all other seats, or one for each.")
    ] = None,
    seed: Annotated[
        str | None, option("--seed", "N", "Gives the same deals again. [default: new ones]")
    ] = None,
    out: common.Out = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here, not in a page.")] = False,
    port: Annotated[
        str | None, option("--port", "N", "Of the page on 127.0.0.1. [default: a free one]")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
) -> None:
    """Play a game yourself, against bots or other people.

    Each player sees only what their seat could. The games are stored as a run, for `replay` and
    `report`.
    """
    from sim.inputs.shell import as_argument
    from sim.playtest.rehearsal import rehearse
    from sim.playtest.sitting import Sitting
    from sim.workflows.play import set_table

    number = _read_port(port)
    with set_table(game, assignments or [], seats or [], bots, seed, out) as (setting, folder):
        rehearse(setting, pictures=not terminal)
        sitting = Sitting(setting, pictures=not terminal)
        try:
            with suppress(KeyboardInterrupt):
                _in_terminal(sitting) if terminal else _in_a_page(sitting, number, not no_browser)
        finally:
            if sitting.stored:
                run, last = as_argument(folder), [*sitting.stored.values()][-1]
                common.say(f"\nYour games are stored in {folder}. To see them, with all secrets:")
                common.suggest(("replay", run, "--game", last), ("report", run))
