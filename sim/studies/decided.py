"""What a variant's twins allow us to say about the deal, and about when the game is decided."""

from dataclasses import dataclass, field
from typing import Literal

from sim.stats.estimate import Estimate
from sim.stats.same_result import Question
from sim.stats.settled import DEAL_MATTERS, fair_race, race_to_target
from sim.stats.stages import reached
from sim.stats.summary import Summary, VariantSummary
from sim.studies.diagnosis import CLEAR, ENOUGH, mean_snowball_verdict
from sim.studies.trust_in_leads import question, sides, standing_fault, win_rate

STAGES = (0, 25, 50, 75)  # percent of a game's turns
MOST, NEARLY_ALL = 0.5, 0.9  # of the result
ABOUT_HALF = 0.3, 0.7
FAR = 0.1  # from the fair race's line, for the nearer end of an interval
ROUNDED = 3  # percent of a game's turns; less moves the fair race's line by at most 0.03

Deal = Literal["nearly all", "most", "matters", "some", "perhaps", "little", "unclear"]


def at_most(settled: Estimate) -> float | None:
    """The upper bound. An estimate below 0 is luck, and is no evidence for less than one of 0."""
    return None if settled.high is None else settled.high - min(settled.value, 0)


def _reached(lengths: dict[int, int]) -> dict[int, float]:
    """The mean percent of a game at which each stage's twin starts, as that is after a whole turn.

    Where that makes little difference, the stages stand as they are.
    """
    real = {stage: reached(stage, lengths) for stage in STAGES}
    if any(stage - at > ROUNDED for stage, at in real.items()):
        return real
    return {stage: stage for stage in STAGES}


@dataclass(frozen=True)
class Settling:
    """`settled` at each stage, with its interval."""

    stages: dict[int, Estimate]
    seats: int = 2  # of the fair race that it is compared with; its teams, if it has any
    question: Question = "seats"
    won: float = 0.5  # the share of games, where all play together
    reached: dict[int, float] = field(default_factory=lambda: _reached({}))  # by stage
    turns: int | None = None  # if every game has the same number

    @property
    def one_side(self) -> bool:
        return self.question in ("together", "score")

    @property
    def rounded(self) -> bool:
        """Whether the games are so short that twins start well before their stages."""
        return any(at != stage for stage, at in self.reached.items())

    def moved(self, stage: int) -> bool:
        """Whether this stage's twins do."""
        return stage - self.reached[stage] > ROUNDED

    def line(self, percent: float) -> float:
        """`settled` in the race that the game is compared with."""
        if self.one_side:
            return race_to_target(percent, self.won)
        return fair_race(percent, self.seats)

    def fair(self, stage: int) -> float:
        return self.line(self.reached[stage])

    def surely_above(self, stage: int, mark: float) -> bool:
        low = self.stages[stage].low
        return low is not None and low > mark

    def surely_below(self, stage: int, mark: float) -> bool:
        high = at_most(self.stages[stage])
        return high is not None and high < mark

    @property
    def deal(self) -> Deal:
        """How much of the result the deal decides."""
        if self.surely_above(0, MOST):
            return "nearly all" if self.surely_above(0, NEARLY_ALL) else "most"
        if self.surely_above(0, DEAL_MATTERS):
            return "matters"
        if self.surely_below(0, DEAL_MATTERS):
            return "little"
        start = self.stages[0]
        if start.value > CLEAR * (start.margin or 1):
            return "some"
        return "perhaps" if self.surely_above(0, 0) else "unclear"

    @property
    def in_play(self) -> list[int]:
        """The stages whose twins start after a turn. In a very short game, some are the deal."""
        return [stage for stage in STAGES if self.reached[stage] >= ROUNDED]

    @property
    def mostly_over(self) -> int | None:
        """The first stage at which most of the result is surely settled."""
        return next((at for at in (0, *self.in_play) if self.surely_above(at, MOST)), None)

    @property
    def still_open(self) -> int | None:
        """The last stage of play at which most of the result is surely open."""
        return next((stage for stage in self.in_play[::-1] if self.surely_below(stage, MOST)), None)

    @property
    def ends_about_half(self) -> bool:
        """Whether about half of the result is settled at the last stage."""
        least, most = ABOUT_HALF
        last = STAGES[-1]
        return (
            last in self.in_play
            and self.surely_above(last, least)
            and self.surely_below(last, most)
        )

    @property
    def early(self) -> list[int]:
        """The stages of play at which far more is settled than in a fair race."""
        return [stage for stage in self.in_play if self.surely_above(stage, self.fair(stage) + FAR)]

    @property
    def late(self) -> list[int]:
        """Those at which far less is."""
        return [stage for stage in self.in_play if self.surely_below(stage, self.fair(stage) - FAR)]


def says_nothing(each: VariantSummary) -> bool:
    """Whether every stage's interval runs from none of the result to nearly all of it."""
    stages = (each.metrics.get(f"settled.{stage}") for stage in STAGES)
    return all(at and (at.low or 0) <= 0 and (at_most(at) or 0) > NEARLY_ALL for at in stages)


def settling(summary: Summary, each: VariantSummary) -> Settling | None:
    """None without enough twins, or if a user's measure has taken the name of a stage."""
    if says_nothing(each):
        return None
    stages = {}
    for stage in STAGES:
        name = f"settled.{stage}"
        info, estimate = summary.metrics.get(name), each.metrics.get(name)
        if not (info and info.group == "settled" and estimate and estimate.bounds):
            return None
        if each.used[name] < ENOUGH:
            return None
        stages[stage] = estimate
    turns = min(each.lengths) if len(each.lengths) == 1 else None
    return Settling(
        stages, max(sides(each), 2), question(each), win_rate(each), _reached(each.lengths), turns
    )


def deal_may_snowball(each: VariantSummary) -> bool:
    """Whether leads grow while the deal decides so much that it may be what makes them grow."""
    start = each.metrics.get("settled.0")
    matters = each.variant.twinned and start and (start.low or 0) > DEAL_MATTERS
    return bool(matters) and mean_snowball_verdict([each]) == "grows" and not standing_fault(each)


def decided_by_the_deal(summary: Summary) -> list[VariantSummary]:
    """The variants in which the deal surely decides most of the result, the worst first."""
    found = [v for v in summary.variants if (s := settling(summary, v)) and s.mostly_over == 0]
    return sorted(found, key=lambda each: -each.value("settled.0"))
