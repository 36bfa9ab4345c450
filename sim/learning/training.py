"""A whole training, which can be stopped after any step and taken up in another process."""

import time
from dataclasses import dataclass, field, replace
from math import ceil, inf
from typing import Any

import numpy as np

from sim.engine.contract.breaches import GameError
from sim.engine.contract.chance import mix
from sim.engine.contract.primitives import Ints
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.learning.adapting import SHARE, BannedRulebook
from sim.learning.descent import new_optimiser, randomise
from sim.learning.effort import BUDGET, MOST_GAMES, effort_of
from sim.learning.matches import Match, match
from sim.learning.network import FIRST_INPUT
from sim.learning.policy import policy_for
from sim.learning.practice import Practice
from sim.learning.rewards import Rewards
from sim.learning.rulebook import Player, Rulebook
from sim.learning.survey import survey
from sim.learning.trained import Chooser, Trained, ready
from sim.loading.faults import problem_from

_PRACTICE, _DESCENT, _WEIGHTS, _MATCH = range(4)  # a training's random streams
STEPS = 200  # that a training should have at least, so a short one takes small steps
FEWEST_DECISIONS, MOST_DECISIONS = 32, 1024  # of a step
FIRST_LOOK = 1 / 16  # of its budget; whenever this has doubled, it plays its earlier self
LEAST_GAIN = 0.03  # in share of wins; a training that surely gains less in a doubling winds down
CLEAR_GAIN = 0.05  # one that gains this in its second half was still improving
FEWEST_FOR_A_LOOK, MOST_IN_A_MATCH = 100, 300  # deals
_KEPT = (
    "drift",
    "spread",
    "anchor",
    "mean",
    "square",
    "steps",
)  # of the optimiser, from step to step


@dataclass
class Trainee:
    """A training so far."""

    games: int | None  # to learn from; None is until it stops improving or its budget is spent
    stream: int
    played: int = 0
    effort: int = 0
    share: float = 0.0  # of its games or its budget that is spent
    span: float = 1.0  # the share at which it will end
    next_look: float = FIRST_LOOK
    earlier: tuple[Any, Any] | None = None  # the keys and weights at the last look
    rows: dict[str, Any] = field(default_factory=dict)  # those in use, of all its arrays
    rewards: Rewards = field(default_factory=Rewards)
    trained: Trained | None = None
    parent: Trained | None = None  # from which it learns on, as in `adapting`
    banned: tuple[str, ...] = ()  # the names of the moves that it then may not make

    @classmethod
    def adapting(cls, parent: Trained, banned: tuple[str, ...], stream: int) -> "Trainee":
        games = ceil(parent.games / SHARE)
        return cls(games, stream, next_look=inf, parent=parent, banned=banned)

    @property
    def done(self) -> bool:
        return self.trained is not None

    def result(self) -> Trained:
        assert self.trained is not None
        return self.trained


class _Training:
    """A trainee at work."""

    def __init__(self, game: Game, rules: GameRules, trainee: Trainee) -> None:
        self.trainee = replace(trainee, rewards=replace(trainee.rewards))
        self.game, self.survey, self.book = game, survey(game, rules), Rulebook(game, rules)
        self.policy, self.optimiser = policy_for(game, rules, self.survey.layout), new_optimiser()
        if parent := trainee.parent:
            self.book = BannedRulebook(game, rules, trainee.banned, parent.chooser(game, rules))
            self.optimiser.taught[0] = len(parent.keys)
        if rows := trainee.rows:
            self.net = ready(rows["keys"], rows["weights"])
            for name in _KEPT:
                getattr(self.optimiser, name)[: len(rows[name])] = rows[name]
        elif parent:
            self.net = ready(parent.keys, parent.weights)
            self.optimiser.anchor[: len(parent.weights)] = parent.weights
        else:
            self.net = ready(np.zeros(FIRST_INPUT), 0)
            randomise(self.net, mix(trainee.stream, _WEIGHTS))

    def _learned(self) -> tuple[Any, Any]:
        used = self.net.used[0]
        return self.net.keys[:used].copy(), self.net.weights[:used].copy()

    def paused(self) -> Trainee:
        if self.trainee.done:
            return replace(self.trainee, rows={}, earlier=None)
        rows = {name: getattr(self.optimiser, name)[: self.net.used[0]].copy() for name in _KEPT}
        rows["keys"], rows["weights"] = self._learned()
        return replace(self.trainee, rows=rows)

    def step(self) -> None:
        trainee = self.trainee
        if trainee.share >= trainee.span:
            self._finish()
        elif trainee.share >= trainee.next_look:
            self._look_back()
        else:
            self._practise()

    def _practise(self) -> None:
        trainee, before = self.trainee, self.book.moves_made
        practice, most = (
            Practice(self.book, self.survey, self.policy, self.net),
            trainee.games or MOST_GAMES,
        )
        size = min(max(most * self.survey.moves / STEPS, FEWEST_DECISIONS), MOST_DECISIONS)
        while trainee.played < most and max(len(practice.decisions), len(practice.ends)) < size:
            practice.play(mix(trainee.stream, _PRACTICE), trainee.played)
            trainee.played += 1
        seed = mix(mix(trainee.stream, _DESCENT), trainee.played)
        practice.learn(self.optimiser, trainee.rewards, seed, 1 - trainee.share / trainee.span)
        trainee.effort += effort_of(self.game, self.survey, self.book.moves_made - before, practice)
        of_budget = 0 if trainee.games else trainee.effort / BUDGET
        trainee.share = min(max(trainee.played / most, of_budget), 1)

    def _deals(self) -> int:
        played = self.trainee.played
        return min(max(played // 24, min(played // 2, 32), 2), MOST_IN_A_MATCH)

    def _match(self, other: Player | None) -> Match:
        stream = mix(mix(self.trainee.stream, _MATCH), self.trainee.played)
        bot = Chooser(self.policy, self.net)
        return match(self.book, bot, other, stream, self._deals(), self.survey.limit)

    def _against_earlier(self) -> Match:
        earlier = self.trainee.earlier
        return self._match(Chooser(self.policy, ready(*earlier)) if earlier else None)

    def _look_back(self) -> None:
        trainee = self.trainee
        may_stop = trainee.earlier and not trainee.games and self._deals() >= FEWEST_FOR_A_LOOK
        if may_stop and self._against_earlier().most < LEAST_GAIN:
            trainee.span = min(1.5 * trainee.share, 1.0)
        trainee.earlier, trainee.next_look = self._learned(), 2 * trainee.next_look

    def _finish(self) -> None:
        trainee = self.trainee
        if trainee.parent:  # the games that it is made for will measure it
            keys, weights = self._learned()
            trainee.trained = replace(
                trainee.parent, keys=keys, weights=weights, games=trainee.played
            )
            return
        score, par, _ = self._match(None)
        improving = self._against_earlier().gains(CLEAR_GAIN)
        layout, games = self.survey.layout, trainee.played
        trainee.trained = Trained(*self._learned(), layout, games, improving, score, par)


def prepare(game: Game, rules: GameRules) -> None:
    """Compile all that a training needs."""
    teach(game, rules, Trainee(1, 0), 0.0)


def teach(
    game: Game, rules: GameRules, trainee: Trainee, seconds: float, stop: Ints | None = None
) -> Trainee:
    """Go on for a step or more, until the time is up. What is learned does not depend on that."""
    deadline = time.monotonic() + seconds
    try:
        training = _Training(game, rules, trainee)
        while not training.trainee.done:
            training.step()
            if time.monotonic() >= deadline or (stop is not None and stop[0]):
                break
        return training.paused()
    except InputError:
        raise
    except (Exception, SystemExit) as error:  # the game's own code, so anything can happen
        lines = problem_from(game, error, None).lines(game)
        raise GameError("\n".join([*lines, "That was while `learned` trained."])) from error
