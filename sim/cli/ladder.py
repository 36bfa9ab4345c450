"""`rulesweep ladder`."""

from typing import Annotated

from sim.cli import common
from sim.cli.common import option


def ladder(
    game: common.GameName,
    assignments: common.Assignments = None,
    games: Annotated[
        str | None, option("--games", "N", "Games for each rung. [default: 200]")
    ] = None,
    rungs: Annotated[
        str | None,
        option("--rungs", "BOT,...", "The bots, the weakest first. [default: the game's ladder]"),
    ] = None,
    trainings: common.Trainings = None,
    one_at_a_time: common.OneAtATime = False,
    seed: common.Seed = None,
    workers: common.Workers = None,
    out: common.Out = None,
    scheduler: common.Scheduler = None,
    fresh: common.Fresh = False,
    no_report: common.NoReport = False,
    as_json: common.Json = False,
) -> None:
    """Play ever stronger bots against each other: how much does skill count?

    Each bot plays the one below it, with the seats or teams rotated, under every combination of
    the values. In a co-operative or solo game, each bot gets a table of its own.
    The first value of each rule makes the baseline.
    """
    from sim.report.terminal.ladder import print_ladder
    from sim.studies.ladder.plan import plan_ladder
    from sim.workflows.ladder import run_ladder, to_json

    read_seed, options = common.read_play_options(
        seed, out, workers, scheduler, fresh, not no_report
    )
    given = common.read_study_options(assignments, games, trainings, read_seed, one_at_a_time)
    run, result = run_ladder(plan_ladder(game, given, rungs), options)
    place = common.place(run.path, not no_report, "scores")
    if as_json:
        common.print_json(to_json(run, result))
        common.note(place)
    else:
        print_ladder(run.manifest, result, common.console())
        common.say(f"\n{place}")
