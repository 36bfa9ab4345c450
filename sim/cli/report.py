"""`rulesweep report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from sim.cli import common
from sim.cli.common import option
from sim.cli.tournament import show_tournament
from sim.inputs.errors import InputError

if TYPE_CHECKING:
    from sim.stats.summary import Summary
    from sim.sweep.run import Run


def _print(summary: "Summary", as_json: bool) -> None:
    if as_json:
        common.print_json(summary.to_json())
        if summary.partial:
            common.note("This run is partial: the sweep's command goes on with it.")
    else:
        from sim.report.terminal.balance import print_summary

        print_summary(summary, common.console())


def show_run(run: "Run", summary: "Summary", pages: bool, as_json: bool) -> None:
    """Print a measured run, and say where it lies."""
    _print(summary, as_json)
    place = common.place(run.path, pages, "metrics")
    common.note(place) if as_json else common.say(f"\n{place}")


def _report_played(path: Path, pages: bool, as_json: bool) -> None:
    from sim.report.terminal.played import print_playtest
    from sim.workflows.played import measure, publish, to_json

    played, found = measure(path)
    if as_json:
        common.print_json(to_json(played, found))
    else:
        print_playtest(played, found, common.console())
    publish(played, found, pages)
    place = common.place(played.path, pages, "results")
    common.note(place) if as_json else common.say(f"\n{place}")


def report(
    path: common.RunPath,
    pace: common.Pace = None,
    measures: common.Measures = None,
    settings: Annotated[
        Path | None, option("--from", "FILE.toml", "Take [pace] and [measures] from this file.")
    ] = None,
    no_report: common.NoReport = False,
    as_json: common.Json = False,
) -> None:
    """Measure and report again from the stored games."""
    from sim.sweep.played_run import is_played
    from sim.sweep.request import read_measuring
    from sim.sweep.run import UnwritableError, read_manifest, run_folder
    from sim.sweep.spec import with_measures, with_pace
    from sim.workflows import balance

    if is_played(path):
        if pace or measures or settings:
            raise InputError(
                f"{path} holds people's games, which take no pace or measures; to use their pace, "
                "give this folder to the --pace of a sweep"
            )
        return _report_played(path, not no_report, as_json)
    if read_manifest(run_folder(path)).kind == "tournament":
        from sim.workflows import tournament

        if pace or measures or settings:
            raise InputError("a tournament has no table time or measures; those are for a sweep")
        return show_tournament(*tournament.report(path, not no_report), not no_report, as_json)
    filed_pace, filed_measures = read_measuring(settings) if settings else ({}, {})
    typed_measures = common.read_measures(measures)
    changes = (
        with_pace(filed_pace, common.read_pace(pace)),
        with_measures(filed_measures, typed_measures),
    )
    try:
        run, summary = balance.report(path, *changes, not no_report)
    except UnwritableError as error:
        _print(balance.measure(path, *changes), as_json)
        raise UnwritableError(f"no report was written: {error}") from None
    return show_run(run, summary, not no_report, as_json)
