"""Telling how long a sweep will take, and what would make a long one quicker."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from sim.engine.contract.bots import AUTO, LEARNED, search_budget
from sim.engine.play.game import Game
from sim.inputs.shell import command_line
from sim.sweep.backlog import Backlog, Todo, todos_for, todos_in
from sim.sweep.course import Course
from sim.sweep.forecast import Cost, Paces
from sim.sweep.manifest import BOTS_AXIS, MOST_EFFORT, MOST_TRIAL_EFFORT, Variant
from sim.sweep.progress import span
from sim.sweep.run import Run
from sim.sweep.tables import GAMES, TWIN_PHASES, TWINS
from sim.sweep.training_files import Training
from sim.sweep.trainings import needed
from sim.sweep.workers import Processes, Threads, Workers, usable_cores

LONG = 600.0  # seconds, past which a sweep gets advice
WORTH_SAYING = 0.1  # of the time, that a piece of advice must save
FEWER = 4  # times fewer games, which doubles an error bar; also of a search or a training
LEAST_GAMES, LEAST_SEARCH, LEAST_TRAININGS = 25, 10, 4  # that are advised


def _changed(variants: Sequence[Variant], **fields: object) -> list[Variant]:
    return [variant.model_copy(update=fields) for variant in variants]


def _all_of(variants: Sequence[Variant]) -> list[Todo]:
    asked = (
        (each, {GAMES: [range(each.games)], TWINS: [range(each.twinned)]}) for each in variants
    )
    return [todo for each in asked for todo in todos_for(*each)]


def _even_games(precision: float) -> int:
    """About what an even game needs for a 95% interval of this margin. No other needs more."""
    return ceil(0.96 / precision**2)


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _round(count: float) -> int:
    return int(float(f"{count:.2g}"))


@dataclass(frozen=True)
class Outlook:
    """What a sweep still has to do."""

    game: Game
    run: Run
    variants: Sequence[Variant]
    paces: Paces
    course: Course
    backlog: Backlog
    pool: Workers

    @property
    def workers(self) -> int:
        return self.pool.size

    @property
    def cores(self) -> int | None:
        """Of this machine, or None on a cluster."""
        return usable_cores() if isinstance(self.pool, Threads | Processes) else None

    def _trainings(self, variants: Sequence[Variant]) -> dict[Training, float]:
        left = self.course.seconds_left() or {}
        wanted = (t for each in variants for t in needed(self.game, each, range(each.games)))
        return {training: left[training] for training in wanted if left.get(training)}

    def _cost(self, variants: Sequence[Variant], anew: bool = False) -> Cost:
        """With `anew`, as after a change of the bots, no stored game counts."""
        todos = _all_of(variants) if anew else todos_in(self.run, variants)
        cost = self.paces.cost(todos, guess=True) or Cost()
        return cost._replace(training=sum(self._trainings(variants).values()))

    def _span(self, seconds: float) -> str:
        return span(seconds / self.workers)

    def _at_most(self, precision: float | None) -> list[Variant]:
        """The variants with the most games that --precision can ask for."""
        most = _even_games(precision) if precision else 0
        return [each.model_copy(update={"games": max(each.games, most)}) for each in self.variants]

    @property
    def seconds(self) -> float:
        """By the clock, at the most."""
        return self._cost(self._at_most(self.run.manifest.precision)).total / self.workers

    def lines(self, again: bool = False) -> list[str]:
        """The forecast, and for a long sweep the advice."""
        cost, todos = self._cost(self.variants), todos_in(self.run, self.variants)
        trainings = self._trainings(self.variants)
        bound = "up to" if any(training.bot == LEARNED for training in trainings) else "about"
        twins = sum(todo.total * len(TWIN_PHASES) for todo in todos if todo.plays > 1)
        parts = [
            f"{self._span(seconds)} for {_counted(count, thing)}"
            for thing, count, seconds in (
                ("training", len(trainings), cost.training),
                ("game", sum(todo.total for todo in todos), cost.games),
                ("twin", twins, cost.twins),
            )
            if count
        ]
        if bound != "about":
            parts[0] += " (which may stop early)"
        precision = self.run.manifest.precision
        what = "This round of the sweep" if precision else "The rest" if again else "This sweep"
        lines = [
            f"{what} will take {bound} {self._span(cost.total)} on "
            f"{_counted(self.workers, 'worker')}: {', '.join(parts)}."
        ]
        if precision:
            lines.append(
                f"Its results decide how many more games --precision needs. An even game needs "
                f"the most, about {_round(_even_games(precision)):,} a variant, which would make "
                f"it {span(self.seconds)} in all."
            )
            if any(each.trainings > 1 for each in self.variants):
                lines[-1] += " Trainings that differ much can make it longer."
        if self.seconds > LONG and (advice := self._advice()):
            lines += ["To make it quicker:", *advice]
        return lines

    def _advice(self) -> list[str]:
        variants = self._at_most(self.run.manifest.precision)
        now = self._cost(variants).total
        ways = [*self._less_play(variants), *self._quicker_bots(variants), *self._more_workers(now)]
        worthwhile = sorted(
            (way for way in ways if way[1] < now * (1 - WORTH_SAYING)), key=lambda w: w[1]
        )
        width = max((len(option) for option, _, _ in worthwhile), default=0)
        return [
            f"  {option:{width}}  saves {self._span(now - then)}, "
            f"leaving {self._span(then)}; {price}"
            for option, then, price in worthwhile
        ]

    def _less_play(self, variants: list[Variant]) -> Iterator[tuple[str, float, str]]:
        """Options, each with what the sweep would cost and with what is given up."""
        manifest, wider = self.run.manifest, "the error bars are about twice as wide"
        if manifest.precision:
            then = self._cost(self._at_most(2 * manifest.precision)).total
            yield f"--precision {2 * manifest.precision:g}", then, wider
        elif (games := _round(max(each.games for each in variants) / FEWER)) >= LEAST_GAMES:
            yield f"--games {games}", self._cost(_changed(variants, games=games)).total, wider
        then = self._cost(_changed(variants, twins=0)).total
        yield "--twins 0", then, "the report does not say when games are settled"
        axes = {axis: values[0] for axis, values in manifest.axes.items() if axis != BOTS_AXIS}
        single = [v for v in variants if sum(v.levels[a] != first for a, first in axes.items()) < 2]
        yield "--one-at-a-time", self._cost(single).total, "changes are not tried together"

    def _quicker_bots(self, variants: list[Variant]) -> Iterator[tuple[str, float, str]]:
        cost, bots = (
            self._cost(variants, anew=True),
            {bot for each in variants for bot in each.bots},
        )

        def instead(renamed: Mapping[str, str]) -> str:
            """The sweep's line-ups, with other bots in some places."""
            lineups = dict.fromkeys(_typed([renamed.get(b, b) for b in v.bots]) for v in variants)
            return " ".join(command_line("--bots", lineup) for lineup in lineups)

        budgets = {bot: budget for bot in bots if (budget := search_budget(bot))}
        if (
            budgets
            and min(budgets.values()) >= FEWER * LEAST_SEARCH
            and bots <= {*budgets, "random"}
        ):
            smaller = {bot: f"mcts:{_round(budget / FEWER)}" for bot, budget in budgets.items()}
            searching = self._cost([v for v in variants if budgets.keys() & v.bots], anew=True)
            yield instead(smaller), cost.total - searching.total * (1 - 1 / FEWER), "it plays worse"
        priced = bool(budgets) or all(map(self.game.learns, bots))  # it takes other bots for quick
        if len(bots) == 1 and priced and self.game.is_auto(AUTO):
            then = (MOST_EFFORT + MOST_TRIAL_EFFORT) * self.paces.move
            yield f"--bots {AUTO}", then, "it picks the strongest bot that there is time for"
        pupils = self.course.pupils.items()
        for bot in sorted(filter(self.game.learns, bots)):
            most = max((p.most_games for training, p in pupils if training.bot == bot), default=0)
            saved = sum(s for t, s in self._trainings(variants).items() if t.bot == bot)
            if games := _round(most / FEWER):
                then = cost.total - saved * (1 - 1 / FEWER)
                yield instead({bot: f"{LEARNED}:{games}"}), then, "it learns less"
        if (count := max(each.trainings for each in variants) // 2) >= LEAST_TRAININGS:
            then = self._cost(_changed(variants, trainings=count), anew=True).total
            yield f"--trainings {count}", then, "the error bars are wider"

    def _more_workers(self, now: float) -> Iterator[tuple[str, float, str]]:
        if self.cores and self.workers < self.cores:
            yield (
                f"--workers {self.cores}",
                now * self.workers / self.cores,
                "the games are the same",
            )
        else:
            size = 2 * (self.cores or self.workers)
            option = "--scheduler ADDRESS" if self.cores else "more workers"
            yield option, now / 2, f"that is with {size} workers on a cluster"


def _typed(bots: list[str]) -> str:
    """A line-up's last bot fills the remaining seats."""
    while len(bots) > 1 and bots[-1] == bots[-2]:
        bots = bots[:-1]
    return ",".join(bots)
