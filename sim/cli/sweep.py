"""`rulesweep sweep`."""

from typing import Annotated, Any

from sim.cli import common
from sim.cli.common import argument, option
from sim.cli.report import show_run


def sweep(
    target: Annotated[
        str,
        argument("GAME|FILE.toml", "A built-in game, a Python file, openspiel:NAME or a sweep."),
    ],
    assignments: common.Assignments = None,
    games: Annotated[str | None, option("--games", "N", "Games for each variant.")] = None,
    precision: Annotated[
        str | None,
        option("--precision", "0.01", "Play until each side's share is known to ± this."),
    ] = None,
    twins: Annotated[
        str | None,
        option("--twins", "N", "Games of each variant that get twins. A fifth, up to 5,000."),
    ] = None,
    bots: Annotated[
        list[str] | None, option("--bots", "BOT,...", "A line-up. Repeat it to compare several.")
    ] = None,
    trainings: common.Trainings = None,
    fixed_seats: common.FixedSeats = False,
    one_at_a_time: common.OneAtATime = False,
    title: Annotated[str | None, option("--title", "TEXT", "The report's title.")] = None,
    pace: common.Pace = None,
    measures: common.Measures = None,
    seed: common.Seed = None,
    workers: common.Workers = None,
    out: common.Out = None,
    scheduler: common.Scheduler = None,
    fresh: common.Fresh = False,
    no_report: common.NoReport = False,
    as_json: common.Json = False,
) -> None:
    """Play every variant, print the findings and write a report.

    The variants are all combinations of the values, and the first value of each rule makes the
    baseline. The same command again plays only what is missing.
    """
    from sim.inputs.arguments import read_assignments
    from sim.sweep.request import read_request
    from sim.sweep.session import Options
    from sim.workflows import balance

    given: dict[str, Any] = {
        "sweep": read_assignments(assignments or []),
        "games": games,
        "precision": precision,
        "twins": twins,
        "trainings": trainings,
        "bots": bots or None,
        "fixed_seats": fixed_seats or None,
        "one_at_a_time": one_at_a_time or None,
        "title": title,
        "pace": common.read_pace(pace),
        "measures": common.read_measures(measures),
        "seed": seed,
        "workers": workers,
    }
    request = read_request(
        target, {key: value for key, value in given.items() if value is not None}
    )
    options = Options(out, scheduler=scheduler, fresh=fresh, pages=not no_report)
    show_run(*balance.sweep(request, options), not no_report, as_json)
