"""`rulesweep claims`."""

from typing import Annotated

import typer

from sim.cli import common
from sim.inputs.errors import RulesweepError


def claims(
    targets: Annotated[
        list[str],
        common.argument("GAME|FILE.toml", "Claims files, or a game for its own claims."),
    ],
    quick: Annotated[bool, typer.Option("--quick", help="Make only the main checks.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 unless every testable claim is supported.")
    ] = False,
    budget: Annotated[
        str | None, common.option("--budget", "N", "The most games a variant in any check.")
    ] = None,
    seed: common.Seed = None,
    workers: common.Workers = None,
    out: common.Out = None,
    scheduler: common.Scheduler = None,
    fresh: common.Fresh = False,
    no_report: common.NoReport = False,
    as_json: common.Json = False,
) -> None:
    """Put playtest claims to the test.

    Each claim is checked with the usual bots, then with a stronger bot and under each other
    reading of the rules. The same command again plays only what is missing.
    """
    from sim.report.claims_json import to_json
    from sim.report.prose.text import listed
    from sim.report.terminal.claims import print_findings
    from sim.studies.claims.form import Playing
    from sim.studies.claims.request import Asked, read_studies
    from sim.workflows.claims import run_studies

    typed_seed, options = common.read_play_options(
        seed, out, workers, scheduler, fresh, not no_report
    )
    limit = Playing.read({"budget": budget}).budget
    studies = read_studies(targets, Asked(quick, limit, None if seed is None else typed_seed))
    done = run_studies(studies, options)
    if as_json:
        common.print_json(to_json([findings for _, findings in done]))
    for number, (folder, findings) in enumerate(done):
        place = common.place(folder, not no_report, "verdicts")
        if as_json:
            common.note(place)
        else:
            print_findings(findings, common.console())
            common.say(place + "\n" * (number < len(done) - 1))
    tested = [c for _, findings in done for c in findings.claims if c.form.not_testable is None]
    failed = [f"{c.form.id} ({c.verdict})" for c in tested if c.verdict != "supported"]
    if strict and failed:
        raise RulesweepError(f"not every claim is supported: {listed(failed, most=10)}")
