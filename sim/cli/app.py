"""The list of commands, and how a failure becomes a message and an exit status."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from sim.cli.common import guarded, own_process
from sim.cli.interruption import leave
from sim.cli.streams import prepare_streams
from sim.inputs.shell import arguments_as_meant
from sim.version import __version__

# In the order of the help. Each is the function of that name in the module of that name.
COMMANDS = (
    *("games", "sweep", "report", "replay", "claims", "impact", "ladder", "tournament"),
    *("tune", "moves", "solve", "new", "check", "play"),
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name in COMMANDS:
    app.command()(guarded(getattr(import_module(f"sim.cli.{name}"), name)))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"rulesweep {__version__}")
        raise typer.Exit


@app.callback()
def rulesweep(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Play thousands of bot games under each rule variant, and see what changed."""


def run_as_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle, they spin on the workers' cores
    gc.set_threshold(100_000)  # at the default of 700, it keeps going through the libraries
    prepare_streams(as_json="--json" in sys.argv)
    own_process.set(True)
    try:
        app(arguments_as_meant(sys.argv[1:]), prog_name="rulesweep")
    except SystemExit as ended:
        watchdog = sys.modules.get("sim.loading.guards.watchdog")
        if watchdog and watchdog.is_work_abandoned():
            leave(int(ended.code or 0))
        raise
    finally:
        gc.freeze()  # and so it would once more on the way out
