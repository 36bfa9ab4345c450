"""What a session says while it works, and when: a forecast early on, and then its progress."""

import time
from functools import partial

from sim.engine.contract.bots import LEARNED
from sim.sweep.forecast import to_probe
from sim.sweep.jobs import Done, Order
from sim.sweep.manifest import MOST_EFFORT, MOST_TRIAL_EFFORT, Variant
from sim.sweep.outlook import LONG, Outlook
from sim.sweep.progress import Meter, is_shown, span
from sim.sweep.timing import Probe, Timing
from sim.sweep.training_files import TRIAL

FIRST_WORD = 1.5  # seconds of work before a forecast, so that real batches have a say in it
SHORT = 2.0  # seconds left, which need no forecast
OVERDUE = 8.0  # seconds without a forecast, which are explained
OFF = 2.0  # times too long or too short, at which the forecast of a long sweep is made again
IN_ROUNDS = (TRIAL, "claims", "tune", "impact")  # kinds of run


def _untimed(outlook: Outlook) -> str:
    plays = sum(todo.total * todo.plays for todo in outlook.backlog.todos)
    return (
        f"Still timing the first moves. There are {plays:,} games and twins to play, so each "
        f"second that a game takes makes {span(plays / outlook.workers)} in all."
    )


class Herald:
    """Only a sweep gets a forecast, as a study decides what to play as it goes."""

    outlook: Outlook  # of the work in hand

    def __init__(self, kind: str, quick: bool = False) -> None:
        self.kind, self.quick = kind, quick
        self.forecasts = kind in ("sweep", TRIAL) and is_shown()
        self._began: float | None = None
        self._unsent: list[Probe] = []
        self._unanswered = 0
        self._told: float | None = None  # the seconds in all that were last foretold
        self._excused = False

    def begin(self, outlook: Outlook) -> None:
        self.outlook, first = outlook, self._began is None
        self._began = self._began or time.monotonic()
        self._unsent, self._unanswered = [], 0
        if first and self.forecasts:
            todos = outlook.backlog.todos
            variants = to_probe([todo.variant for todo in todos], outlook.workers)
            plays = sum(todo.total * todo.plays for todo in todos)
            if self.kind == TRIAL:
                variants, plays = variants[: not self.quick], 0
            self._unsent = [Probe(each, outlook.run.stream(each), plays) for each in variants]
            self._unanswered = len(variants)

    def probe(self) -> Order | None:
        """One that should go to a worker before any real work."""
        if not self._unsent:
            return None
        probe = self._unsent.pop(0)
        return probe, partial(self._timed, probe.variant)

    def _timed(self, variant: Variant, done: Done[Timing]) -> None:
        self.outlook.paces.add_probe(variant, done.value)
        self._unanswered -= 1

    def meter(self, total: int, things: str) -> Meter:
        """Where results decide what is played next, the time left is not that of the whole."""
        rounds = self.kind in IN_ROUNDS or bool(self.outlook.run.manifest.precision)
        prefix = "auto's trial: " * (self.kind == TRIAL)
        return Meter(total, things, prefix, " in this round" * rounds)

    def show_training(self, meter: Meter) -> None:
        outlook, course = self.outlook, self.outlook.course
        self._forecast(meter)
        left = None
        if (seconds := course.seconds_left()) is not None:
            bound = "up to" if any(each.bot == LEARNED for each in seconds) else "about"
            left = f"{bound} {span(sum(seconds.values()) / outlook.workers)} of training"
        begun = sum(pupil.share for pupil in course.pupils.values()) - course.done
        meter.show(course.done, left, begun)

    def show_games(self, meter: Meter) -> None:
        outlook = self.outlook
        self._forecast(meter)
        cost = outlook.paces.cost(outlook.backlog.todos, guess=True)
        meter.show(outlook.backlog.done, cost and f"about {span(cost.total / outlook.workers)}")

    def _forecast(self, meter: Meter) -> None:
        outlook, spent = self.outlook, time.monotonic() - (self._began or 0)
        if not self.forecasts or spent < FIRST_WORD:
            return
        if self.kind == TRIAL:
            self._of_the_trial(meter)
            return
        games, training = outlook.paces.cost(outlook.backlog.todos), outlook.course.seconds_left()
        if self._unanswered or games is None or training is None:
            if spent > OVERDUE and self._told is None and not self._excused:
                meter.say([_untimed(outlook)])
                self._excused = True
            return
        left = (games.total + sum(training.values())) / outlook.workers
        if self._is_news(spent, left):
            meter.say(outlook.lines(again=self._told is not None))
            self._told = spent + left

    def _is_news(self, spent: float, left: float) -> bool:
        """The rounds of --precision are no news: its first forecast has told of them."""
        if self._told is None:
            return left > SHORT
        whole = spent + left
        if self.outlook.run.manifest.precision or left < LONG:
            return False
        return whole > OFF * self._told or whole < self._told / OFF or 1.2 * self._told < LONG

    def _of_the_trial(self, meter: Meter) -> None:
        if self._told is not None or self._unanswered:
            return
        per_effort = self.outlook.paces.move / self.outlook.workers
        self._told = MOST_TRIAL_EFFORT * per_effort
        times = (
            f" That takes at most about {span(self._told)} and a few trainings, and usually far "
            f"less. It picks a bot that should then need at most {span(MOST_EFFORT * per_effort)}."
        )
        meter.say([f"auto first tries the bots against each other.{times * (not self.quick)}"])
