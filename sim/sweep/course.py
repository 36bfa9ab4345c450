"""Making the trainings that a run lacks, in slices that any worker can take."""

from collections import deque
from dataclasses import dataclass
from statistics import fmean

from sim.engine.contract.breaches import GameError
from sim.engine.contract.primitives import Ints
from sim.engine.play.game import Game
from sim.learning import Trainee, teach
from sim.sweep.jobs import Task
from sim.sweep.manifest import Variant
from sim.sweep.training_files import Training
from sim.sweep.trainings import TrainingStore


@dataclass(frozen=True)
class Slice(Task[Trainee | bytes | GameError]):
    """Some seconds of a training. It gives the trainee back, or its file, or the game's fault."""

    training: Training
    trainee: Trainee
    seconds: float

    def do(self, game: Game, stop: Ints) -> Trainee | bytes | GameError:
        rules = game.rules(self.variant.rules)
        try:
            trainee = teach(game, rules, self.trainee, seconds=self.seconds, stop=stop)
            return trainee.result().to_bytes() if trainee.done else trainee
        except GameError as fault:
            return GameError(str(fault))  # its cause may not travel


@dataclass(eq=False)
class Pupil:
    """A training that is to be made, and how far it has got."""

    variant: Variant  # any that has its rules
    trainee: Trainee | None = None  # between two slices
    share: float = 0.0  # of its budget that is spent; 1 once it is done
    seconds: float = 0.0  # spent on it
    most_seconds: float | None = None  # that its whole budget takes, by its latest slice
    most_games: int = 0


class Course:
    """Finishes what it has begun before it begins more, as only a whole training is kept."""

    def __init__(self, store: TrainingStore, lacking: dict[Training, Variant]) -> None:
        self.store, self.done = store, 0
        self.pupils = {training: Pupil(variant) for training, variant in lacking.items()}
        self._waiting = deque(sorted(lacking, key=lambda training: training.number))

    def take(self, seconds: float) -> Slice | None:
        if not self._waiting:
            return None
        pupil = self.pupils[training := self._waiting.popleft()]
        trainee = pupil.trainee or self.store.beginner(training, pupil.variant)
        return Slice(pupil.variant, training, trainee, seconds)

    def record(self, training: Training, reached: Trainee | bytes, seconds: float) -> None:
        pupil = self.pupils[training]
        pupil.seconds += seconds
        if isinstance(reached, bytes):
            self.store.add(training, reached)
            pupil.most_seconds = pupil.most_seconds or pupil.seconds
            pupil.trainee, pupil.share = None, 1.0
            self.done += 1
            return
        if (gained := reached.share - pupil.share) > 0:
            pupil.most_seconds = pupil.seconds + (1 - reached.share) * seconds / gained
            pupil.most_games = round(reached.played / reached.share)
        pupil.trainee, pupil.share = reached, reached.share
        self._waiting.appendleft(training)

    def seconds_left(self) -> dict[Training, float] | None:
        """The most that each can still take, or None until every bot has had a slice."""
        timed: dict[str, list[float]] = {training.bot: [] for training in self.pupils}
        for training, pupil in self.pupils.items():
            timed[training.bot] += [pupil.most_seconds] if pupil.most_seconds else []
        if not all(timed.values()):
            return None
        usual = {bot: fmean(seconds) for bot, seconds in timed.items()}
        return {
            training: (1 - pupil.share) * (pupil.most_seconds or usual[training.bot])
            for training, pupil in self.pupils.items()
        }
