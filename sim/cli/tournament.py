"""`rulesweep tournament`."""

from typing import TYPE_CHECKING, Annotated

from sim.cli import common
from sim.cli.common import option

if TYPE_CHECKING:
    from sim.studies.tournament.judging import Tournament
    from sim.sweep.run import Run


def show_tournament(run: "Run", found: "Tournament", pages: bool, as_json: bool) -> None:
    from sim.report.terminal.tournament import print_tournament
    from sim.workflows.tournament import to_json

    place = common.place(run.path, pages, "scores")
    if as_json:
        common.print_json(to_json(run, found))
        common.note(place)
    else:
        print_tournament(run.manifest, found, common.console())
        common.say(f"\n{place}")


def tournament(
    game: common.GameName,
    assignments: common.Assignments = None,
    bots: Annotated[
        list[str] | None, option("--bots", "BOT,...", "Who plays. [default: the game's own bots]")
    ] = None,
    games: Annotated[
        str | None, option("--games", "N", "Games for each match. [default: 400]")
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
    """Play every bot against every other: is there a dominant strategy?

    It ranks the bots, finds cycles, and works out the mix that no single bot beats, under every
    combination of the values. The first value of each rule makes the baseline.

    A list of priorities is a bot that needs no code: --bots money=priority:Castle+Gold+Silver,...
    """
    from sim.studies.tournament.plan import plan_tournament
    from sim.workflows.tournament import play

    read_seed, options = common.read_play_options(
        seed, out, workers, scheduler, fresh, not no_report
    )
    given = common.read_study_options(assignments, games, trainings, read_seed, one_at_a_time)
    plan = plan_tournament(game, given, bots or None)
    show_tournament(*play(plan, options), not no_report, as_json)
