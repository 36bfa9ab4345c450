"""`rulesweep impact`."""

from typing import Annotated

from sim.cli import common
from sim.cli.common import option


def impact(
    game: common.GameName,
    assignments: common.Assignments = None,
    bots: Annotated[
        list[str] | None, option("--bots", "BOT", "The bot in every seat. [default: auto]")
    ] = None,
    games: Annotated[
        str | None, option("--games", "N", "The most for one experiment. [default: 2000]")
    ] = None,
    moves: Annotated[
        list[str] | None, option("--moves", "NAME,...", "Test only these. [default: all]")
    ] = None,
    against: Annotated[
        str | None, option("--against", "COLUMN", "What to plot worth against. [default: cost]")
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
    """Ban and force each card or kind of move: which of them matter?

    One seat may never make the move, or must make it at its first chance, and the same deals are
    played freely too. It also measures what a random slip costs early, in the middle and late.
    The first value of each rule makes the baseline.
    """
    from sim.report.terminal.impact import print_impact
    from sim.studies.impact.plan import plan_impact
    from sim.workflows.impact import run_impact, to_json

    read_seed, options = common.read_play_options(
        seed, out, workers, scheduler, fresh, not no_report
    )
    given = common.read_study_options(assignments, games, trainings, read_seed, one_at_a_time)
    plan = plan_impact(game, given, bots, moves or [], against)
    run, result = run_impact(plan, options)
    place = common.place(run.path, not no_report, "results")
    if as_json:
        common.print_json(to_json(run, result))
        common.note(place)
    else:
        print_impact(run.manifest, result, common.console())
        common.say(f"\n{place}")
