"""Which trainings a variant's games need, and getting from a stored one to a bot that plays."""

import hashlib
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.contract.bots import training_games
from sim.engine.contract.rules import GameRules
from sim.engine.play.batch import new_stop
from sim.engine.play.game import Game
from sim.engine.play.python_bots import ADAPTED, Trainings
from sim.engine.play.seating import training_of
from sim.inputs.errors import InputError, RulesweepError
from sim.learning import Trained, Trainee, teach
from sim.sweep import disk
from sim.sweep.batch_files import digest_of
from sim.sweep.manifest import Lesson, Variant
from sim.sweep.run import Run
from sim.sweep.training_files import TRIAL, Training, TrainingFile, learned_by

KEPT_PARSED = 512  # trainings, by each process
_log = logging.getLogger("rulesweep")


class LostTraining(InputError):
    """Stored games rest on a training that is gone, and that does not come out the same."""

    def __init__(self, run: Run, file: TrainingFile) -> None:
        self.what = (
            f"a training that is damaged or missing ({file.name}) and that comes out otherwise "
            "when it is made again (the learner or the game has changed, or the game takes chance "
            "from elsewhere than rng)"
        )
        mend = "put that file back, or replace the run with --fresh"
        super().__init__(f"{run.path} holds games of {self.what}; {mend}")


@dataclass(frozen=True)
class Learned:
    """A finished training, as a job carries it: by its file, unless the worker cannot read that."""

    digest: str
    source: Path | bytes = field(compare=False, repr=False)

    def content(self) -> bytes:
        content = self.source.read_bytes() if isinstance(self.source, Path) else self.source
        if digest_of(content) != self.digest:
            raise RulesweepError(f"{self.source!s} changed during the run; run the command again")
        return content

    def lesson(self) -> Lesson:
        told = (name for name in Lesson.model_fields if name != "digest")
        return Lesson(digest=self.digest, **{name: getattr(_parsed(self), name) for name in told})


@lru_cache(KEPT_PARSED)
def _parsed(learned: Learned) -> Trained:
    return Trained.from_bytes(learned.content())


def learners(game: Game, variant: Variant) -> list[str]:
    return list(dict.fromkeys(filter(game.learns, variant.players)))


def needed(game: Game, variant: Variant, games: range) -> list[Training]:
    """The trainings that play these games. One that is adapted comes after its parent."""
    if not (bots := learners(game, variant)):
        return []
    enough = games[: 2 * variant.seats * variant.trainings]  # for each to have had its turn
    numbers = training_of(np.arange(enough.start, enough.stop), variant.seats, variant.trainings)
    keys = [variant.parent_key] * bool(variant.parent_key) + [variant.training_key]
    return [Training(key, bot, int(n)) for key in keys for n in np.unique(numbers) for bot in bots]


def _is_adapted(training: Training, variant: Variant) -> bool:
    return bool(variant.parent_key) and training.key == variant.training_key


def choosers(
    game: Game, rules: GameRules, variant: Variant, learned: Mapping[Training, Learned]
) -> Trainings:
    """What a batch needs to seat these trainings. It has a gap for each of the variant's others."""
    seated: dict[str, list[Any]] = {b: [None] * variant.trainings for b in learners(game, variant)}
    for training, each in learned.items():
        for_all = variant.restraint and variant.restraint.kind == "ban_for_all"
        name = training.bot + ADAPTED * (_is_adapted(training, variant) and not for_all)
        places = seated.setdefault(name, [None] * variant.trainings)
        places[training.number] = _parsed(each).chooser(game, rules)
    return seated


def train(game: Game, variant: Variant, trainee: Trainee) -> bytes:
    """A whole training in one go, as its file."""
    rules = game.rules(variant.rules)
    while not trainee.done:
        trainee = teach(game, rules, trainee, seconds=60.0, stop=new_stop())
    return trainee.result().to_bytes()


class TrainingStore:
    """The trainings of a run. A trial keeps its own with those of the run that it serves."""

    def __init__(self, run: Run) -> None:
        self.run, self.folder = run, run.path.absolute()
        if run.manifest.kind == TRIAL:
            self.folder = self.folder.resolve().parent
        self._files: dict[Training, list[TrainingFile]] = {}
        for file in TrainingFile.all_in(self.folder):
            self._files.setdefault(file.training, []).append(file)
        played = (each for each in run.manifest.variants if run.files[run.slot(each)])
        self._played_by = {t: digest for each in played for t, digest in learned_by(each).items()}
        self._found: dict[Training, Learned] = {}
        self._damaged: dict[Training, TrainingFile] = {}

    def find(self, training: Training) -> Learned | None:
        """A whole one. If stored games rest on it, then only the very one that played them."""
        while training not in self._found and self._files.get(training):
            file = self._files[training].pop()
            if not file.is_whole(self.folder):
                _log.warning("%s is damaged, so it is trained again.", self.folder / file.name)
                self._damaged[training] = file
            elif self._played_by.get(training, file.digest) == file.digest:
                self._found[training] = Learned(file.digest, self.folder / file.name)
        return self._found.get(training)

    def beginner(self, training: Training, variant: Variant) -> Trainee:
        """The start of a training. If it adapts another, the store must have that one."""
        seed = f"{self.run.manifest.seed} {training.key} {training.bot} {training.number}"
        stream = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:8], signed=True)
        if variant.restraint and _is_adapted(training, variant):
            parent = _parsed(self._found[training._replace(key=variant.parent_key)])
            return Trainee.adapting(parent, variant.restraint.moves, stream)
        return Trainee(games=training_games(training.bot), stream=stream)

    def _file_for(self, training: Training, content: bytes) -> TrainingFile:
        file = TrainingFile(training, self._played_by.get(training) or digest_of(content))
        if file.digest != digest_of(content):
            raise LostTraining(self.run, file)
        return file

    def add(self, training: Training, content: bytes) -> None:
        """Store a finished training. Only the holder of the run's lock may."""
        file = self._file_for(training, content)
        if damaged := self._damaged.pop(training, None):
            disk.discard(self.folder, damaged)
        disk.write_whole(self.folder, file.name, content, durable=True)
        self._found[training] = Learned(file.digest, self.folder / file.name)

    def carried(self, trainings: Iterable[Training]) -> dict[Training, Learned]:
        """For a job, once they have all been found or added."""
        return {training: self._found[training] for training in trainings}

    def recovered(self, game: Game, variant: Variant, games: range) -> dict[Training, Learned]:
        """Those that played these games. A lost one is trained again here, and not stored."""
        trainings = needed(game, variant, games)
        for training in trainings:
            if not self.find(training):
                _log.info("A training of %s is lost, and is made again.", variant.name)
                content = train(game, variant, self.beginner(training, variant))
                self._found[training] = Learned(self._file_for(training, content).digest, content)
        return self.carried(trainings)

    def lessons(self, game: Game, variant: Variant) -> dict[str, list[Lesson]]:
        """A variant's lessons, with those of the trainings that its games need."""
        lessons = {bot: dict(enumerate(each)) for bot, each in variant.lessons.items()}
        own = (
            t for t in needed(game, variant, range(variant.games)) if t.key != variant.parent_key
        )
        for training, learned in self.carried(own).items():
            known = lessons.setdefault(training.bot, {}).get(training.number)
            if known is None or known.digest != learned.digest:
                lessons[training.bot][training.number] = learned.lesson()
        return {bot: list(each.values()) for bot, each in lessons.items()}
