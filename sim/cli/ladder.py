"""`rulesweep ladder`."""

from typing import TYPE_CHECKING, Annotated, Any

from sim.cli import common
from sim.cli.common import option

if TYPE_CHECKING:
    from sim.studies.ladder import Ladder


def _show(title: str, result: "Ladder") -> None:
    from sim.report.prose import ladder as words
    from sim.report.prose.text import plain, unmarked

    console = common.console()
    console.print(f"{plain(title)}: {words.played(result)}", style="bold")
    for variant in result.variants:
        heading = plain(variant.name) if len(result.variants) > 1 else words.HEADINGS[0]
        table = common.new_table(heading, *words.HEADINGS[1:])
        for column in table.columns[2:]:
            column.justify = "right"
        for row in words.table(variant):
            table.add_row(*map(plain, row))
        console.print()
        console.print(table)
    console.print(f"\n{words.meaning(result)}", style="dim")
    for sentence in words.findings(result) + words.warnings(result):
        console.print(f"\n{unmarked(sentence)}")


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

    Each bot plays the one below it, with the seats rotated, under every combination of the values.
    The first value of each rule makes the baseline.
    """
    from sim.inputs.arguments import read_assignments
    from sim.studies import ladder as study

    read_seed, options = common.read_play_options(seed, out, workers, scheduler, fresh)
    given: dict[str, Any] = {"sweep": read_assignments(assignments or []), "games": games}
    given |= {"seed": read_seed, "one_at_a_time": one_at_a_time}
    run, result = study.ladder(game, given, rungs, options, pages=not no_report)
    place = f"Games and scores: {run.path}" if no_report else f"Report: {run.path / 'report.html'}"
    if as_json:
        common.print_json(result.to_json(run.manifest))
        common.note(place)
    else:
        _show(run.manifest.title, result)
        common.say(f"\n{place}")
