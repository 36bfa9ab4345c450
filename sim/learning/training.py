"""A whole training, which can be stopped after any step and taken up in another process."""

import time
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sim.engine.contract.breaches import GameError
from sim.engine.contract.chance import mix
from sim.engine.contract.primitives import Ints
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.learning.descent import new_optimiser, randomise
from sim.learning.effort import BUDGET, MOST_GAMES, effort_of, match_games
from sim.learning.knobs import K
from sim.learning.matches import match
from sim.learning.network import FIRST_INPUT
from sim.learning.places import Layout
from sim.learning.policy import compiled_weigh
from sim.learning.practice import Practice, compiled_improve
from sim.learning.rewards import Rewards
from sim.learning.rulebook import Rulebook
from sim.learning.survey import survey
from sim.learning.trained import Chooser, Trained, eyes_for, ready
from sim.loading.faults import problem_from

_PRACTICE, _DESCENT, _WEIGHTS, _MATCH = range(4)  # a training's random streams
CLEARLY_BETTER = 0.05  # in share of wins


@dataclass
class Trainee:
    """A training so far."""

    games: int | None  # to learn from; None is until it stops improving or its budget is spent
    stream: int
    played: int = 0
    effort: int = 0
    share: float = 0.0  # of its games or its budget
    rows: dict[str, Any] = field(default_factory=dict)  # those in use, of all its arrays
    rewards: Rewards = field(default_factory=Rewards)
    halfway: tuple[Any, Any] | None = None  # the keys and weights that it had then
    trained: Trained | None = None

    @property
    def done(self) -> bool:
        return self.trained is not None

    def result(self) -> Trained:
        assert self.trained is not None
        return self.trained


class _Lesson:
    """A trainee at work."""

    def __init__(self, game: Game, rules: GameRules, trainee: Trainee) -> None:
        self.trainee = replace(trainee, rewards=replace(trainee.rewards))
        self.game, self.survey, self.book = game, survey(game, rules), Rulebook(game, rules)
        self.layout: Layout = self.survey.layout
        self.eyes, self.optimiser = eyes_for(game, rules, self.layout), new_optimiser()
        if rows := trainee.rows:
            self.net = ready(rows["keys"], rows["weights"])
            for name, array in self.optimiser._asdict().items():
                if name in rows:
                    array[: len(rows[name])] = rows[name]
        else:
            self.net = ready(np.zeros(FIRST_INPUT), 0)
            randomise(self.net, mix(trainee.stream, _WEIGHTS))

    def _learned(self) -> tuple[Any, Any]:
        used = self.net.used[0]
        return self.net.keys[:used].copy(), self.net.weights[:used].copy()

    def paused(self) -> Trainee:
        if self.trainee.done:
            return replace(self.trainee, rows={}, halfway=None)
        kept = ("drift", "spread", "mean", "square", "steps")
        rows = {name: getattr(self.optimiser, name)[: self.net.used[0]].copy() for name in kept}
        rows["keys"], rows["weights"] = self._learned()
        return replace(self.trainee, rows=rows)

    def step(self) -> None:
        trainee = self.trainee
        if trainee.share >= 1:
            return self._finish()
        practice, before = Practice(self.book, self.eyes, self.net), self.book.moves_made
        most, stream = trainee.games or MOST_GAMES, mix(trainee.stream, _PRACTICE)
        size = min(max(most * self.survey.moves / K["steps"], 32), K["batch"])
        while trainee.played < most and len(practice.decisions) < size and len(practice.ends) < 512:
            practice.play(stream, trainee.played)
            trainee.played += 1
        left = 1 - trainee.share
        rate, curiosity = (
            K["rate"] * min(2 * left, 1),
            K["cur_end"] + (K["cur"] - K["cur_end"]) * left,
        )
        seed = mix(mix(trainee.stream, _DESCENT), trainee.played)
        practice.learn(self.optimiser, trainee.rewards, seed, rate, curiosity)
        trainee.effort += effort_of(self.game, self.survey, self.book.moves_made - before, practice)
        trainee.share = min(
            max(trainee.played / most, 0 if trainee.games else trainee.effort / BUDGET), 1
        )
        if trainee.halfway is None and trainee.share >= 0.5:
            trainee.halfway = self._learned()

    def _finish(self) -> None:
        trainee, bot = self.trainee, Chooser(self.eyes, self.net)
        assert trainee.halfway is not None
        stream, games = mix(trainee.stream, _MATCH), match_games(trainee.played)
        earlier = match(self.book, bot, Chooser(self.eyes, ready(*trainee.halfway)), stream, games)
        score, par, _ = match(self.book, bot, None, stream, games)
        improving = earlier.gains(CLEARLY_BETTER)
        trainee.trained = Trained(
            *self._learned(), self.layout, trainee.played, improving, score, par
        )


def prepare(game: Game, rules: GameRules) -> None:
    """Compile all that a training needs."""
    compiled_weigh(), compiled_improve()
    teach(game, rules, Trainee(1, 0), 0.0)


def teach(
    game: Game, rules: GameRules, trainee: Trainee, seconds: float, stop: Ints | None = None
) -> Trainee:
    """Go on for a step or more, until the time is up. What is learned does not depend on that."""
    deadline = time.monotonic() + seconds
    try:
        lesson = _Lesson(game, rules, trainee)
        while not lesson.trainee.done:
            lesson.step()
            if time.monotonic() >= deadline or (stop is not None and stop[0]):
                break
        return lesson.paused()
    except InputError:
        raise
    except (Exception, SystemExit) as error:  # the game's own code, so anything can happen
        lines = problem_from(game, error, None).lines(game)
        raise GameError("\n".join([*lines, "That was while `learned` trained."])) from error
