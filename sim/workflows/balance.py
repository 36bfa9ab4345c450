"""The main job: play a sweep, measure it, and write what it shows into its folder."""

import json
import logging
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.engine.play.game import Game
from sim.inputs.errors import InputError, RulesweepError
from sim.report.csv import csv_bytes
from sim.stats.catalogue import check_measuring
from sim.stats.summarise import summarise
from sim.stats.summary import Summary
from sim.studies.auto.effort import Demand
from sim.studies.auto.trial import note_if_kept, settle
from sim.studies.precision import catch_up, first_games, play_to_precision
from sim.sweep.command import command_for
from sim.sweep.cut_lists import cut_lists, may_have_cut_lists
from sim.sweep.hidden_choices import note_hidden_choices
from sim.sweep.ledger import check_outputs
from sim.sweep.manifest import Manifest
from sim.sweep.plan import names_auto
from sim.sweep.replay import stored_game
from sim.sweep.request import Request
from sim.sweep.run import Run, how_to_run_again, locked, read_manifest, run_folder
from sim.sweep.session import Options, open_session
from sim.sweep.sheets import with_edits_noted
from sim.sweep.spec import read_measures, with_measures, with_pace

MANY_VARIANTS = 100  # measuring them takes long enough to be announced
_log = logging.getLogger("rulesweep")


def summary_of(run: Run, game: Game | None = None) -> Summary:
    """A run, measured. Only its game, if that still loads, can tell which lists were cut."""
    note_hidden_choices(run, game)
    manifest, cut = run.manifest, {}
    if may_have_cut_lists(manifest):
        with suppress(RulesweepError):
            game = game or stored_game(run)
            cut = {each.name: cut_lists(manifest, game, each) for each in manifest.variants}
    return summarise(with_edits_noted(manifest, game), run.scan, cut)


def _publish(run: Run, game: Game | None, pages: bool) -> Summary:
    if (count := len(run.manifest.variants)) >= MANY_VARIANTS:
        _log.info("Measuring %s variants.", f"{count:,}")
    summary = summary_of(run, game)
    run.write("summary.json", json.dumps(summary.to_json(), indent=1, allow_nan=False) + "\n")
    run.write("summary.csv", csv_bytes(summary))
    if pages:
        from sim.report.pages.balance import write_report
        from sim.workflows.report_replays import report_replays

        write_report(run, summary, game, report_replays(run, summary, game) if game else None)
    return summary


def _demand(request: Request) -> Demand:
    """With a precision, each variant is taken to need the games of an even game."""
    variants = request.manifest.variants
    if request.manifest.precision:
        variants = [each.model_copy(update={"games": 4 * each.games}) for each in variants]
    return Demand.of(request.game, variants, quick=not names_auto(request.sweep.bots))


def sweep(request: Request, options: Options) -> tuple[Run, Summary]:
    """Play what the folder lacks, then summarise it and report."""
    manifest = request.manifest
    with request.blamed():
        check_measuring(manifest)
    if manifest.precision:
        for variant in manifest.variants:
            variant.games = first_games(manifest.precision)
    options = replace(options, out=options.out or request.out, workers=request.sweep.workers)
    settle_auto = partial(settle, demand := _demand(request))
    with open_session(request.game, manifest, request.name, options, settle_auto) as session:
        note_if_kept(demand, session.run)
        began = time.perf_counter()
        if manifest.precision:
            play_to_precision(session, manifest.precision)
        else:
            session.play(manifest.variants)
        took = session.seconds_in_play, time.perf_counter() - began
        _log.debug("Play took %.3f s summed over the workers, and %.3f s by the clock.", *took)
        session.close()
        return session.run, _publish(session.run, request.game, options.pages)


def remeasured(manifest: Manifest, pace: dict[str, Any], measures: dict[str, Any]) -> Manifest:
    """A run's manifest with another pace and more measures."""
    changed = manifest.model_copy(deep=True)
    changed.pace = with_pace(manifest.pace, pace)
    changed.measures = with_measures(manifest.measures, read_measures(measures))
    check_measuring(changed, stored=manifest.measures)
    if changed.asked and (pace or measures):
        options = changed.asked["options"]
        options["pace"] = with_pace(options.get("pace", {}), pace)
        options["measures"] = with_measures(options.get("measures", {}), measures)
        changed.command = command_for(**changed.asked)
    return changed


def _to_measure(path: Path, pace: dict[str, Any], measures: dict[str, Any]) -> Run:
    folder = run_folder(path)
    manifest = remeasured(read_manifest(folder), pace, measures)
    if manifest.kind != "sweep":
        advice = how_to_run_again(folder, manifest)
        raise InputError(f"{folder} holds the games of another command; for their report, {advice}")
    run = Run(folder, manifest)
    catch_up(run)
    return run


def measure(path: Path, pace: dict[str, Any], measures: dict[str, Any]) -> Summary:
    """Measure stored games without writing anything."""
    return summary_of(_to_measure(path, pace, measures))


def report(
    path: Path, pace: dict[str, Any], measures: dict[str, Any], pages: bool
) -> tuple[Run, Summary]:
    """Measure stored games again. The game itself is needed only for its figures and replays."""
    folder = run_folder(path)
    read_manifest(folder)  # leave no lock in a folder that is not a run's
    with locked(folder):
        run, game = _to_measure(folder, pace, measures), None
        check_outputs(folder, run.manifest.kind, pages)
        try:
            game = stored_game(run) if pages else None
        except RulesweepError as error:
            _log.warning("The report has no replays, as the game cannot be loaded: %s", error)
        return run, _publish(run, game, pages)
