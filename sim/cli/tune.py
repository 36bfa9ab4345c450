"""`rulesweep tune`."""

from typing import Annotated, Any

import typer

from sim.cli import common
from sim.cli.common import argument, option


def tune(
    game: common.GameName,
    assignments: Annotated[
        list[str] | None, argument("RULE=VALUES...", "Values to search: a,b,c or 2..6 or 20..60:5.")
    ] = None,
    targets: Annotated[
        list[str] | None,
        option("--target", "METRIC=LOW..HIGH", "Such as turns=20..30 or draws=..5%. Repeat it."),
    ] = None,
    budget: Annotated[
        str | None,
        option("--budget", "N", "The most games to play. [default: those of a sweep of 50]"),
    ] = None,
    bots: Annotated[list[str] | None, option("--bots", "BOT,...", "The line-up.")] = None,
    fixed_seats: common.FixedSeats = False,
    pace: common.Pace = None,
    measures: common.Measures = None,
    seed: common.Seed = None,
    workers: common.Workers = None,
    out: common.Out = None,
    scheduler: common.Scheduler = None,
    fresh: common.Fresh = False,
    no_report: Annotated[bool, typer.Option("--no-report", hidden=True)] = False,  # it has no page
    as_json: common.Json = False,
) -> None:
    """Search many combinations of rules for variants that meet targets.

    It spends its games on the promising variants, prefers the fewest changes from the default
    rules, and reports its best few as measured on fresh games.
    """
    from sim.inputs.arguments import read_assignments
    from sim.report.prose import tune as words
    from sim.report.terminal.tune import print_tuned
    from sim.studies.tune.request import read_request
    from sim.workflows.tune import run_tuning, to_json

    read_seed, options = common.read_play_options(seed, out, workers, scheduler, fresh, pages=False)
    given: dict[str, Any] = {
        "sweep": read_assignments(assignments or []),
        "bots": bots or [],
        "fixed_seats": fixed_seats,
        "pace": common.read_pace(pace),
        "measures": common.read_measures(measures),
        "seed": read_seed,
    }
    folder, tuned = run_tuning(read_request(game, given, targets or [], budget), options)
    if as_json:
        common.print_json(to_json(tuned))
        common.note(f"{words.conclusion(tuned)}\nGames and metrics: {folder}")
    else:
        print_tuned(tuned, common.console())
        if command := words.next_step(tuned):
            common.say(f"\nTo see what else that changes: {command}")
        common.say(f"Games and metrics: {folder}")
