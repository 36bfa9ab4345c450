"""Whether a stored run's games are the ones that today's code would play."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import chain, zip_longest

import polars as pl

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.loading import built_in_names, files_read, load_game
from sim.loading.late_reading import may_read_in_play
from sim.loading.openspiel.released import as_played
from sim.sweep.data_files import as_stored
from sim.sweep.jobs import Job, play_job, prepare_for
from sim.sweep.manifest import DataFile, Manifest, Variant
from sim.sweep.plan import has_todays_key
from sim.sweep.recovery import shows_same_code
from sim.sweep.run import Run
from sim.sweep.schema import DETAILS
from sim.sweep.tables import GOES, TABLES
from sim.sweep.trainings import LostTraining, TrainingStore
from sim.sweep.unscored import goes_without_scores, misses_scores

SECONDS = 10.0  # of play, after which a comparison stops, once it has a game of each variant
MOST_GAMES = 2_000  # that are compared at a time
_ALL_AGAIN = (
    "%s has no record of the files that its game reads in play, so all its games are played "
    "again, this once, to see that they still hold."
)
_NO_VERSION = (
    "Nothing in %s says which version of your code played it, so all its games are played again "
    "to see that they hold. With several workers, --fresh is quicker."
)
_log = logging.getLogger("rulesweep")


def users_code_changed(then: Manifest, game: Game, bots: Iterable[str]) -> bool:
    """Whether the user's game, or one of these bots that a run has too, is not the run's."""
    if any(then.bot_code[bot] != game.bot_code.get(bot) for bot in then.bot_code.keys() & bots):
        return True
    built_in = game.source == then.game.source and game.source in built_in_names()
    return game.code != then.game.code and not built_in


def _stretches(run: Run, variant: Variant) -> Iterator[Job]:
    """A variant's stored games: one, and then twice as many each time."""
    size = 1
    for file in run.files[run.slot(variant)]:
        first = file.first
        while first < file.end:
            end = min(first + size, file.end)
            yield Job(variant, run.stream(variant), first, end)
            first, size = end, min(2 * size, MOST_GAMES)


def _sample(
    run: Run, variants: list[Variant], why_all: Callable[[], str | None], seconds: float
) -> Iterator[Job]:
    """The first game of each variant, and then more of each in turn until the time is up."""
    rounds = zip_longest(*(_stretches(run, variant) for variant in variants))
    yield from next(rounds, ())
    deadline = time.thread_time() + seconds  # from here, as the first round includes compiling
    later = filter(None, chain.from_iterable(rounds))
    for job in later:
        if time.thread_time() > deadline:
            if reason := why_all():
                _log.info(reason, run.path)
                yield from chain([job], later)
            return
        yield job


def _comes_out_the_same(store: TrainingStore, game: Game, job: Job) -> bool:
    while job.first < job.end:
        if not (same := _same_games(store, game, job)):
            return False
        job = replace(job, first=job.first + same)
    return True


def _same_games(store: TrainingStore, game: Game, job: Job) -> int:
    """How many of the job's games had room in one batch, or 0 if any of those differs."""
    run = store.run
    asked = {"games": job.end, "twins": job.end}  # some may lie past those asked for
    variant, slot = job.variant.model_copy(update=asked), run.slot(job.variant)
    tables = tuple(table for table in TABLES if run.holds(table, slot, job.first, job.end))
    prepare_for(game, variant)
    trainings = store.recovered(game, variant, range(job.first, job.end))
    frames, played = play_job(game, replace(job, tables=tables, trainings=trainings))
    unscored = goes_without_scores(run, variant)
    end = job.first + len(played.rows)
    these = pl.col("game").is_between(job.first, end - 1)
    for table, again in frames.items():
        stored = run.scan(variant, table).filter(these).collect()
        # One game's failure marks its whole batch, and the batches were others then.
        failed = "failure" in again and any(each["failure"].count() for each in (again, stored))
        others = pl.exclude("variant", *(DETAILS if unscored else ()))
        if not (failed or again.select(others).equals(stored.select(others))):
            return 0
    return 0 if played.fault else len(played.rows)


def _compare(
    run: Run, game: Game, variants: list[Variant], seconds: float, known_code: bool = True
) -> int | None:
    """How many games were played again, or None if one came out otherwise."""

    def why_all() -> str | None:
        """A sample would miss a file that few games read, or an edit that shows in few."""
        if not known_code:
            return _NO_VERSION
        unrecorded = run.manifest.data_files is None
        reads = unrecorded and (files_read(game).inputs() or may_read_in_play(game))
        return _ALL_AGAIN if reads else None

    compared, store = 0, TrainingStore(run)
    for job in _sample(run, variants, why_all, seconds):
        if not _comes_out_the_same(store, game, job):
            return None
        compared += job.end - job.first
    return compared


def proven_games(run: Run, game: Game, variants: list[Variant], first: bool) -> int | None:
    """How many stored games came out the same as these variants', or None if one did not.

    Once the `first` of a folder have shown its seed and code, a glance at the others will do.
    """
    asked = copy(run)
    asked.manifest = run.manifest.model_copy(update={"variants": variants, "data_files": None})
    for each in variants:
        is_old = not (each.restraint or run.tables[GOES][each.key])
        if is_old and as_played(game.source, each.rules, each.bots)[1]:
            return None  # release 1 got this game wrong, which a sample might not show
    seconds = SECONDS if first else SECONDS / 100
    try:
        return _compare(asked, game, variants, seconds, shows_same_code(run.path, game))
    except (LostTraining, pl.exceptions.PolarsError):  # the latter if the counters are others
        return None


def files_if_the_same(run: Run, game: Game) -> list[DataFile] | None:
    """Play stored games again, the variants in turn, and compare all that is stored of them.

    None if any differs, and otherwise the data files that they read.
    """
    variants = [variant for variant in run.manifest.variants if run.files[run.slot(variant)]]
    try:
        # An earlier study in this folder may have seated other bots of the user's.
        game = load_game(game.source, bots=run.manifest.bot_sources | game.bot_sources)
        if not all(has_todays_key(game, variant) for variant in variants):
            return None
    except (InputError, OSError):  # such a bot or a file is gone, or the rules are refused now
        return None
    if (compared := _compare(run, game, variants, SECONDS)) is None:
        return None
    _log.info(
        "rulesweep's code has changed since %s was played. %s of its %s games were played again, "
        "and came out the same.",
        *(run.path, f"{compared:,}", f"{run.stored_games:,}"),
    )
    if any(misses_scores(run, game, variant) for variant in variants):
        _log.info("It was begun without scores, and goes on without. With --fresh it gets them.")
    return as_stored(files_read(game), game)
