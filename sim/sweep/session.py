"""Playing the games that a run's folder lacks."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sim.engine.contract.breaches import GameError
from sim.engine.play.game import Game
from sim.inputs.errors import InputError, RulesweepError
from sim.inputs.shell import as_argument, command_line
from sim.learning import Trainee
from sim.loading.guards.halts import Halted
from sim.loading.guards.watchdog import interruptibly
from sim.sweep.backlog import Backlog, Todo, todos_in
from sim.sweep.batch_files import BatchFile
from sim.sweep.course import Course, Slice
from sim.sweep.data_files import DataWatch
from sim.sweep.dispatch import LONGEST_BATCH, Result, work_off
from sim.sweep.folder import (
    FolderFinder,
    add_batch,
    align_columns,
    check_trial_folder,
    inherit,
    make_folder,
    open_trial,
    take_over,
    vouch_for,
)
from sim.sweep.forecast import Paces
from sim.sweep.herald import Herald
from sim.sweep.jobs import Done, Job, JobResult, Order, prepare_for
from sim.sweep.ledger import check_outputs
from sim.sweep.manifest import OPPONENTS, Lesson, Manifest, Variant
from sim.sweep.outlook import Outlook
from sim.sweep.recovery import save_manifest
from sim.sweep.run import Run, locked
from sim.sweep.sheets import warn_of_edits
from sim.sweep.tables import GAMES
from sim.sweep.training_files import TRIAL
from sim.sweep.trainings import TrainingStore, learners, needed
from sim.sweep.unscored import like_its_run
from sim.sweep.workers import Processes, Threads, Workers, usable_cores

_log = logging.getLogger("rulesweep")


@dataclass(frozen=True)
class Options:
    """How and where to play. None of it changes a game."""

    out: Path | None = None
    workers: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    pages: bool = False  # whether a report will be written


def is_unsettled(game: Game, variant: Variant) -> bool:
    """Whether it has an `auto` for which no bot has been picked yet."""
    return any(map(game.is_auto, variant.players))


def prepare(game: Game, variants: Iterable[Variant]) -> None:
    """Compile, and refuse what cannot be played."""

    def each() -> None:
        for variant in variants:
            if not is_unsettled(game, variant):
                prepare_for(game, variant)

    interruptibly(each)


def _check_same_sheets(asked: Variant, known: Variant) -> None:
    """A run knows its variants by name, and two folders may each have a sheet of one name."""
    if asked.sheets and asked.key != known.key:
        raise InputError(
            f"{asked.name} has been played in this run with other cells in its sheet; "
            "give the sheets different names, or choose another --out"
        )


def _covering(known: Variant, asked: Variant) -> Variant:
    """`known`, with its games and twins raised to those of `asked`."""
    if asked.games <= known.games and asked.twinned <= known.twinned:
        return known
    twins = asked.twins if asked.twins == known.twins else max(asked.twinned, known.twinned)
    return asked.model_copy(update={"games": max(asked.games, known.games), "twins": twins})


# Fills in the `stand_ins` and `trainings` of these variants, and the `auto` of the run's manifest.
Settle = Callable[["Session", list[Variant]], None]


class Session:
    """A locked run, and the workers that add to it."""

    def __init__(
        self,
        game: Game,
        run: Run,
        workers: int,
        cluster: Workers | None,
        settle: Settle | None = None,
    ) -> None:
        self.game, self.run, self.workers, self.cluster = game, run, workers, cluster
        self.settle = settle
        self._home = run  # which lists the data files, also for a trial
        self._paces = Paces()
        self._warned: set[str] = set()  # the numbers that were said to be too large
        self._herald = Herald(run.manifest.kind)
        self.asked: dict[str, Variant] = {}  # since it was opened, by key
        self.games_played = 0
        self.seconds_in_play = 0.0  # summed over the workers
        self._local: dict[type[Workers], Workers] = {}
        self.prepared: set[str] = set()  # keys of variants
        self._data = DataWatch(game, run.manifest)

    def close(self) -> None:
        """Let the local workers go."""
        while self._local:
            self._local.popitem()[1].close()

    @contextmanager
    def trial(self, quick: bool = False) -> Iterator["Session"]:
        """A session on the run that settles `auto`. It shares the workers and the trainings.

        A `quick` one has far less than the whole budget, and so gets no times.
        """
        folder = self.run.path / TRIAL
        check_trial_folder(folder)
        make_folder(folder)
        with locked(folder):
            trial = copy(self)
            trial.run, trial.settle = open_trial(self.game, self.run), None
            trial._herald = Herald(TRIAL, quick)
            yield trial

    def _settle(self, variants: Sequence[Variant]) -> None:
        """Give these variants, and those of the run with the same keys, the same players."""
        run, stored = self.run, {each.key: each for each in self.run.manifest.variants}
        for variant in variants:
            inherit(self.game, variant, earlier := stored.get(variant.key, variant))
            differs = variant.trainings != earlier.trainings or variant.players != earlier.players
            if differs and run.files[variant.key]:
                raise InputError(
                    f"{run.path} holds games of {earlier.name} with other bots or --trainings; "
                    "choose another --out, or replace it with --fresh"
                )
        if unsettled := [each for each in variants if is_unsettled(self.game, each)]:
            if self.settle is None:
                raise InputError("auto cannot play here; name a bot, such as learned or mcts:200")
            self.settle(self, unsettled)
        settled, changed = {each.key: each for each in variants}, bool(unsettled)
        for known in run.manifest.variants:
            asked = settled.get(known.key, known)
            if (known.stand_ins, known.trainings) != (asked.stand_ins, asked.trainings):
                inherit(self.game, known, asked)
                known.trainings, changed = asked.trainings, True
        if changed:
            save_manifest(run)

    def play(self, variants: Sequence[Variant]) -> None:
        """Add these variants to the run, or raise their games, and play what is missing."""
        self._settle(variants)
        self.asked |= {variant.key: variant for variant in variants}
        manifest = self.run.manifest
        known = {variant.name: variant for variant in manifest.variants}
        asked: dict[str, Variant] = {}
        for variant in variants:
            _check_same_sheets(variant, asked.get(variant.name) or known.get(variant.name, variant))
            asked[variant.name] = _covering(asked.get(variant.name, variant), variant)
        changed = {name: _covering(known.get(name, each), each) for name, each in asked.items()}
        if any(each is not known.get(name) for name, each in changed.items()):
            manifest.variants = list((known | changed).values())
            save_manifest(self.run)
        vouch_for(self.game, self.run, asked.values())
        self._check_data()
        backlog = Backlog(todos_in(self.run, asked.values()))
        if again := sum(todo.total for todo in backlog.todos if GAMES not in todo.tables):
            _log.info("%s stored games are played again, for their goes or twins.", f"{again:,}")
        store = TrainingStore(self.run)
        wanted = {t: v for v in asked.values() for t in needed(self.game, v, range(v.games))}
        course = Course(store, {t: variant for t, variant in wanted.items() if not store.find(t)})
        busy = [t.variant for t in backlog.todos] + [p.variant for p in course.pupils.values()]
        if not busy:
            self._note_lessons(store, variants)
            return
        workers = self.cluster or self._local_workers(busy)
        outlook = Outlook(
            self.game, self.run, [*asked.values()], self._paces, course, backlog, workers
        )
        self._herald.begin(outlook)
        self._train(outlook, workers)
        self._note_lessons(store, variants)
        self._play(outlook, workers)

    def _note_lessons(self, store: TrainingStore, variants: Sequence[Variant]) -> None:
        """Before any game, so that the run knows which very trainings its games rest on."""
        lessons: dict[str, dict[str, list[Lesson]]] = {}
        before = [each.lessons for each in self.run.manifest.variants]
        for variant in sorted(variants, key=lambda each: each.games):
            variant.lessons = lessons.get(variant.key, variant.lessons)
            lessons[variant.key] = store.lessons(self.game, variant)
        for variant in (*variants, *self.run.manifest.variants):
            variant.lessons = lessons.get(variant.key, variant.lessons)
        if before != [each.lessons for each in self.run.manifest.variants]:
            save_manifest(self.run)

    def _local_workers(self, variants: list[Variant]) -> Workers:
        game = self.game
        prepare(game, [variant for variant in variants if variant.key not in self.prepared])
        self.prepared.update(variant.key for variant in variants)
        in_python = any(each.restraint or game.holds_gil(each.players) for each in variants)
        kind = Processes if in_python and self.workers > 1 else Threads
        if kind not in self._local:
            self._local[kind] = kind(game, self.workers)
        return self._local[kind]

    def _train(self, outlook: Outlook, workers: Workers) -> None:
        course = outlook.course

        def take(seconds: float) -> Order | None:
            if (piece := course.take(seconds)) is None:
                return None
            return piece, partial(finish, piece)

        def finish(piece: Slice, done: Done[Trainee | bytes | GameError]) -> None:
            if isinstance(done.value, GameError):
                again = f"It did so for the variant {piece.variant.name}. To see it again:"
                raise GameError(f"{done.value} {again}\n  {self.run.manifest.typed_command}")
            course.record(piece.training, done.value, done.seconds)

        if course.pupils:
            with self._herald.meter(len(course.pupils), "trainings") as meter:
                # A large trainee that waited for a worker would block the pipe, even at Ctrl-C.
                self._work_off(workers, take, partial(self._herald.show_training, meter), spare=0)

    def _play(self, outlook: Outlook, workers: Workers) -> None:
        backlog, store = outlook.backlog, outlook.course.store

        def take(seconds: float) -> Order | None:
            if (taken := backlog.take(seconds, workers.size)) is None:
                return None
            (todo, games), stream = taken, self.run.stream(taken[0].variant)
            trainings = store.carried(needed(self.game, todo.variant, games))
            job = Job(
                todo.variant, stream, games.start, games.stop, todo.tables, trainings=trainings
            )
            return job, partial(self._store, backlog, todo, games)

        with self._herald.meter(backlog.total, "games") as meter:
            self._work_off(workers, take, partial(self._herald.show_games, meter), spare=1)

    def _work_off(
        self,
        workers: Workers,
        take: Callable[[float], Order | None],
        show: Callable[[], None],
        spare: int,
    ) -> None:
        work_off(workers, lambda s: self._herald.probe() or take(s), self._receive, show, spare)

    def _receive(self, order: Order, result: Result, in_play: Collection[Result]) -> None:
        task, finish = order
        try:
            done = result.result()
        except Halted as halted:
            halted.add_note(f"That was in the variant {task.variant.name}. {self._kept}")
            raise
        self._data.add(done.files)
        self._check_data(in_play)
        finish(done)

    def _check_data(self, in_play: Collection[Result] = ()) -> None:
        """Stop if a file has changed since it was read. Else note the files, before their games."""
        if self._data.change():  # it may yet turn out that the game wrote it, on another worker
            for future in wait(in_play, timeout=LONGEST_BATCH).done:
                if not future.exception():
                    self._data.add(future.result().files)
            if change := self._data.change():
                raise RulesweepError(
                    f"{change} during the run. Only the games from before that are kept in "
                    f"{self.run.path}; put the file back to go on with them, or start again."
                )
        if (files := self._data.listed()) != self._home.manifest.data_files:
            self._home.manifest.data_files = files
            save_manifest(self._home)

    @property
    def _kept(self) -> str:
        return f"The finished games are kept in {self.run.path}."

    def _store(self, backlog: Backlog, todo: Todo, games: range, done: Done[JobResult]) -> None:
        result, variant, first = done.value, todo.variant, games.start
        slot, end = self.run.slot(variant), first + result.games
        for table, content in result.contents.items():
            stored = like_its_run(self.run, variant, table, content)
            add_batch(self.run, table, slot, first, end, stored)
        backlog.record(todo, result.games, result.seconds, result.size)
        backlog.put_back(todo, games[result.games :])
        self._paces.add_batch(variant, result.plays, result.seconds, done.seconds)
        for about, warning in result.warnings.items():
            if about not in self._warned:
                self._warned.add(about)
                _log.warning("%s", warning)
        self.games_played += result.games
        self.seconds_in_play += result.seconds
        if result.fault:
            which = ("--variant", variant.name, "--game", end)
            replay = command_line("rulesweep", "replay", as_argument(self.run.path), *which)
            again = f"\n  To see it again: {replay}"
            again *= bool(learners(self.game, variant) or variant.restraint)  # or else `check`
            raise GameError(
                f"{result.fault}{again}\nThat was in the variant {variant.name}. {self._kept}"
            )


@contextmanager
def open_session(
    game: Game, manifest: Manifest, name: str, options: Options, settle: Settle | None = None
) -> Iterator[Session]:
    """Take the run's folder, which by default is runs/`name`, and hold it until the end."""
    with ExitStack() as stack:
        cluster = None
        if options.scheduler is not None:
            from sim.sweep.cluster import Cluster

            cluster = Cluster(game, options.scheduler)
            stack.callback(cluster.close)
        finder = FolderFinder(game, manifest, options.fresh)
        folder = (options.out or finder.default_folder(name)).expanduser()
        finder.check_folder(folder)
        check_outputs(folder, manifest.kind, options.pages)
        played = set() if options.fresh else {file.key for file in BatchFile.all_in(folder)}
        untried = [v for v in manifest.variants if not (v.key in played or is_unsettled(game, v))]
        if cluster is None or options.fresh:  # a refusal must leave the folder as it is
            prepare(game, untried)
        make_folder(folder)
        stack.enter_context(locked(folder))
        finder.check_folder(folder)  # another run may have been there meanwhile
        manifest.data_files = finder.data_files(folder)
        unchanged, proof = finder.is_unchanged(folder), finder.proof(folder)
        run = take_over(game, folder, manifest, options.fresh, unchanged, proof)
        session = Session(game, run, options.workers or usable_cores(), cluster, settle)
        session.prepared.update(variant.key for variant in untried)
        stack.callback(session.close)
        if (stored := run.stored_games) and manifest.kind != OPPONENTS:
            _log.info("%s holds %s games already.", folder, f"{stored:,}")
        yield session
        if manifest.kind == "sweep":  # at the end, as it renames files that a scan may still hold
            align_columns(run)
        else:  # a sweep's report says it
            warn_of_edits(session.asked.values(), game)
