"""What testing claims gives: all that their report needs, without the games."""

from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal

from sim.stats.estimate import Estimate
from sim.stats.summary import Unit

Verdict = Literal["supported", "refuted", "inconclusive", "not_testable"]
Kind = Literal["main", "stronger", "reading", "extra", "proof"]
# What an estimate is of, with a under the claim's rules and b under those that it is compared with:
# a, a − b, (a − b) / |b|, or how far a lies above the limit that a percentage of |b| sets.
Scale = Literal["value", "difference", "change", "margin"]
OPPOSITE = {"supported": "refuted", "refuted": "supported"}


@dataclass(frozen=True)
class Target:
    """The values at which a claim holds, ends included."""

    low: float = -inf
    high: float = inf

    @property
    def ends(self) -> list[float]:
        return [end for end in (self.low, self.high) if abs(end) != inf]

    def verdict(self, estimate: Estimate | None) -> Verdict:
        if estimate is None:
            return "inconclusive"
        low = -inf if estimate.low is None else estimate.low
        high = inf if estimate.high is None else estimate.high
        if self.low <= low and high <= self.high:
            return "supported"
        return "refuted" if high < self.low or low > self.high else "inconclusive"


@dataclass(frozen=True)
class CheckResult:
    """One check, at the look that ended it."""

    kind: Kind
    name: str
    bots: list[str]
    reading: dict[str, Any]  # the rules that this check changes
    scale: Scale
    target: Target
    estimate: Estimate | None
    level: float  # of the interval; 1 for one that is certain
    games: int  # a variant
    sides: list[Estimate | None] = field(default_factory=list)  # a and b, in a comparison
    notes: list[str] = field(default_factory=list)  # what its verdict must not be read without

    @property
    def verdict(self) -> Verdict:
        return self.target.verdict(self.estimate)


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    unit: Unit

    @property
    def heading(self) -> str:
        return self.label + {"points": " (points)", "slope": " (a step)"}.get(self.unit, "")


@dataclass(frozen=True)
class Row:
    name: str
    games: int
    unfinished: int
    cells: list[Estimate | None]


@dataclass(frozen=True)
class ShownMetrics:
    """Metrics that are shown beside a claim, and decide nothing."""

    columns: list[Column]
    rows: list[Row]


@dataclass(frozen=True)
class ClaimResult:
    id: str
    says: str
    implied: bool = False
    reason: str | None = None  # why it is not testable
    test: str = ""  # in words
    label: str = ""  # of what is measured
    unit: Unit = "number"
    side_names: list[str] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)  # the main one first
    outranking: int | None = None  # the check whose proven bounds decide
    coin_toss: float | None = None
    table: ShownMetrics | None = None
    facts: list[str] = field(default_factory=list)  # sentences to show beside it
    left_out: list[str] = field(default_factory=list)  # sentences on checks that were not made

    @property
    def deciding(self) -> CheckResult | None:
        return self.checks[self.outranking or 0] if self.checks else None

    @property
    def verdict(self) -> Verdict:
        return self.deciding.verdict if self.deciding else "not_testable"

    @property
    def firm(self) -> bool:
        """Whether it is supported or refuted, and no check reaches the opposite."""
        opposite = OPPOSITE.get(self.verdict)
        return opposite is not None and all(check.verdict != opposite for check in self.checks)


@dataclass(frozen=True)
class Findings:
    """The claims about one game."""

    game: str
    title: str
    seed: int
    command: str
    quick: bool
    games: int  # in all the variants that were read
    claims: list[ClaimResult]
    notes: list[str]  # what a reader must know about the rules or the bots
