"""What testing claims gives: all that their report needs, without the games."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple, get_args

from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.claims.form import CheckForm, ClaimForm
from sim.studies.claims.subjects import Subject
from sim.studies.poor_standing import Flaw
from sim.studies.sense import Doubt
from sim.sweep.manifest import Manifest

Verdict = Literal["supported", "refuted", "inconclusive", "not_testable"]
Kind = Literal["main", "stronger", "reading", "extra", "proof"]
# What an estimate is of, with a under the claim's rules and b under those that it is compared with:
# a, a − b, (a − b) / |b|, or how far a lies above the limit that a percentage of |b| sets.
Scale = Literal["value", "difference", "change", "margin"]
Reason = Literal[
    # What a check's verdict must not be read without
    "too_few_values",
    "unmeasured",
    "count_is_lower_bound",
    "unfinished_games",
    "baseline_below_zero",
    "baseline_may_be_zero",
    "undefined_values",
    "minutes_disagree",
    "deal_may_snowball",
    "bot_not_stronger",
    "bot_wins_nearly_all",
    "absent_members",
    "winners_are_sides",
    "split_otherwise",
    "stage_differs",
    # What is missing from a claim's checks
    "no_stronger_bot",
    "stronger_bot_assumed",
    "stronger_bot_is_the_same",
    "stronger_bot_is_weaker",
    "no_other_reading",
    "reading_refused",
    "proof_refused",
]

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


class Threshold(NamedTuple):
    scale: Scale
    target: Target


class Note(NamedTuple):
    """Something that a reader must be told. The report has a sentence for each reason."""

    reason: Reason | Doubt
    names: Sequence[str] = ()  # of the bot, the rules or the check that it is about
    cause: str = ""  # the message of the InputError behind a refusal, or a metric's own note
    unfinished: int = 0  # of so many `games`
    games: int = 0
    values: Sequence[Estimate] = ()  # of another metric, one for each side


@dataclass(frozen=True)
class CheckResult:
    """One check, at the interim test that ended it."""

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
    notes: list[Note] = field(default_factory=list)  # what its verdict must not be read without
    subject: Subject | None = None
    form: CheckForm | None = None  # of an extra check
    flaws: Sequence[Flaw | None] = ()  # of the standing in each variant, if its subject reads that
    never_varied: bool = False  # on any side
    # With a metric that ends in `.*`: the result of each member, the worst first. All else here is
    # that of the worst.
    members: Sequence["CheckResult"] = ()
    why_null: str = ""  # a sentence, if no number of these games would give a value
    trainings_differ: bool = False  # clearly, in this metric, on some side

    @property
    def needs_trainings(self) -> bool:
        """Whether more trainings would do more for a verdict than more games."""
        return self.trainings_differ and self.verdict == "inconclusive"

    @property
    def verdict(self) -> Verdict:
        return self.target.verdict(self.estimate)

    @property
    def flaw(self) -> Flaw | None:
        """The worst of them."""
        return next((flaw for flaw in get_args(Flaw) if flaw in self.flaws), None)

    @property
    def needs_no_standing(self) -> bool:
        return self.subject is not None and not self.subject.on_standing

    @property
    def direction(self) -> Verdict:
        """Whether the effect of a refuted "higher" or "lower" at least goes the claimed way."""
        if self.verdict != "refuted" or len(self.target.ends) != 1 or self.scale == "margin":
            return "inconclusive"
        return (Target(high=0) if self.target.low == -inf else Target(low=0)).verdict(self.estimate)


@dataclass(frozen=True)
class Row:
    name: str
    games: int
    unfinished: int
    cells: list[Estimate | None]
    never_varied: list[bool]  # for each cell


class PaceNeeded(NamedTuple):
    """Seconds a turn, for a claim about minutes."""

    assumed: float
    ends: list[float]  # those at which the minutes would be at the ends of the claim's target


@dataclass(frozen=True)
class ClaimResult:
    form: ClaimForm  # the claim as its file has it
    columns: list[Subject] = field(default_factory=list)  # shown beside it; they decide nothing
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # the game's own, on this claim's rules
    subject: Subject | None = None  # None if it is not testable, and then nothing more follows
    threshold: Threshold | None = None
    unit: Unit = "number"
    side_names: list[str] = field(default_factory=list)
    variants: int = 1  # in the main check
    checks: list[CheckResult] = field(default_factory=list)  # the main one first
    outranking: int | None = None  # the check whose proven bounds decide
    proof_skipped: bool = False
    cut_short: bool = False  # whether --quick has left out any checks
    coin_toss: float | None = None
    pace: PaceNeeded | None = None
    thinking_timed: bool = False  # whether the pace has that from games that people played
    left_out: list[Note] = field(default_factory=list)
    senseless: str | None = None  # a sentence on why its metric says nothing about this game

    @property
    def deciding(self) -> CheckResult | None:
        return self.checks[self.outranking or 0] if self.checks else None

    @property
    def verdict(self) -> Verdict:
        return self.deciding.verdict if self.deciding else "not_testable"

    def others(self, verdict: str) -> list[CheckResult]:
        """The checks with this verdict, apart from the deciding one."""
        return [c for c in self.checks if c is not self.deciding and c.verdict == verdict]

    @property
    def agreeing(self) -> list[CheckResult]:
        return self.others(self.verdict) if self.verdict in OPPOSITE else []

    @property
    def opposing(self) -> list[CheckResult]:
        return self.others(OPPOSITE.get(self.verdict, ""))

    @property
    def unconfirmed_by(self) -> list[str]:
        """The names of the checks that must agree, and are undecided or were not made."""
        decided = [check.form for check in self.checks if check.verdict in OPPOSITE]
        return [form.name for form in self.form.checks() if form.must_agree and form not in decided]

    @property
    def poor_standing(self) -> Flaw | None:
        """What is wrong with the standing, if the verdict rests on nothing else."""
        if self.deciding is None or self.verdict not in OPPOSITE:
            return None
        return None if any(c.needs_no_standing for c in self.agreeing) else self.deciding.flaw

    @property
    def firm(self) -> bool:
        """Whether it is supported or refuted, and nothing that was checked speaks against that."""
        doubts = self.opposing or self.unconfirmed_by or self.poor_standing
        return self.verdict in OPPOSITE and not doubts


@dataclass(frozen=True)
class Findings:
    """The claims about one game."""

    manifest: Manifest
    quick: bool
    games: int  # in all the variants that were read
    claims: list[ClaimResult]
    notes: list[str]  # what a reader must know about the rules or the bots
