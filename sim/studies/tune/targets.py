"""What a designer wants of a metric, and whether some games show that it is so."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from sim.inputs.errors import InputError, shorten
from sim.inputs.forms import about
from sim.inputs.numbers import infinity, read_number
from sim.stats.estimate import LEVEL
from sim.stats.samples import Sample
from sim.stats.summary import MetricInfo, Unit
from sim.studies.members import Members, joint_level

MOST_TARGETS = 10
UNANIMOUS = 100  # games that must all agree, for a value on the very end of a target to meet it
Verdict = Literal["met", "likely", "doubtful", "missed", "unmeasured"]
VERDICTS: tuple[Verdict, ...] = ("met", "likely", "doubtful", "missed", "unmeasured")
Samples = Sequence[Sample | Members | None]  # for each target: its metric's, or its family's
_TARGET = re.compile(r"([^<>=]+)(<=?|>=?|=)(.*)", re.DOTALL)
# A counter's key may hold those signs too, so its own sign is the last.
_KEY_TARGET = re.compile(r"(?is)(\s*counter\..+?)(=(?=.*\.\.)|[<>]=?(?!.*\.\.))([^<>=]*)")
_LIMITS = {"share": (0, 1), "points": (-1, 1), "turns": (0, inf), "minutes": (0, inf)}


class Judged(NamedTuple):
    """One metric against a target."""

    metric: str
    sample: Sample | None
    level: float
    verdict: Verdict


@dataclass(frozen=True)
class Target:
    """A metric is to lie from `low` to `high`, both included. An open end is infinite."""

    metric: str
    low: float = -inf
    high: float = inf
    unit: Unit = "number"

    def miss(self, value: float) -> float:
        """How far a value lies outside."""
        return max(self.low - value, value - self.high, 0)

    def verdict(self, sample: Sample | None, level: float = LEVEL) -> Verdict:
        """Met or missed if the whole interval says so; else likely or doubtful, by the value."""
        if sample is None:
            return "unmeasured"
        low, high = sample.estimate(level).bounds or (-inf, inf)
        on_an_end = sample.value in (self.low, self.high)
        if sample.never_varied and on_an_end and sample.games < UNANIMOUS:
            return "likely"
        if not sample.spread and sample.games >= UNANIMOUS:
            # No number of games would pull the interval back from the end that its value is on.
            low = sample.value if sample.value == self.low else low
            high = sample.value if sample.value == self.high else high
        if self.low <= low and high <= self.high:
            return "met"
        if high < self.low or low > self.high:
            return "missed"
        return "doubtful" if self.miss(sample.value) else "likely"

    def each(self, found: Sample | Members | None, level: float = LEVEL) -> list[Judged]:
        """Its metric, or those of its family's members that the games have, the worst first."""
        members = found if isinstance(found, Mapping) else {self.metric: found}
        if not (had := {name: each for name, each in members.items() if each is not None}):
            return [Judged(self.metric, None, level, "unmeasured")]
        level = joint_level(level, len(had))
        verdicts = {name: self.verdict(sample, level) for name, sample in had.items()}

        def badness(name: str) -> tuple[int, float]:
            value = had[name].value
            return VERDICTS.index(verdicts[name]), max(self.low - value, value - self.high)

        names = sorted(had, key=badness, reverse=True)
        return [Judged(name, had[name], level, verdicts[name]) for name in names]

    def to_json(self) -> dict[str, str | float | None]:
        low, high = (None if abs(end) == inf else end for end in (self.low, self.high))
        return {"metric": self.metric, "low": low, "high": high}


def verdict(targets: Sequence[Target], samples: Samples, level: float = LEVEL) -> Verdict:
    """The worst of the targets' verdicts."""
    pairs = zip(targets, samples, strict=True)
    return max(
        (target.each(found, level)[0].verdict for target, found in pairs), key=VERDICTS.index
    )


def _ends(sign: str, text: str) -> list[str]:
    if sign != "=":
        return ["", text] if "<" in sign else [text, ""]
    ends = [end.strip() for end in text.split("..")]
    if len(ends) != 2 or "..." in text or not any(ends):
        raise InputError("give a range with two dots, such as 20..30, 20.. or ..5%")
    return ends


def _read_range(metric: MetricInfo, sign: str, text: str) -> Target:
    ends, percent = _ends(sign, text.strip()), "%" in text
    if percent and metric.unit in ("turns", "minutes"):
        raise InputError(f"{metric.name} is in {metric.unit}, not in percent")
    if not any(ends):
        raise InputError(f"no number follows the {sign}")
    low, high = (
        open_end
        if not end or infinity(end) == open_end
        else float(read_number(end.removesuffix("%")) / (100 if percent else 1))
        for end, open_end in zip(ends, (-inf, inf), strict=True)
    )
    if (low, high) == (-inf, inf):
        raise InputError("it has no end, so every variant would meet it")
    if low > high:
        raise InputError("its low end is above its high end; swap them")
    least, most = _LIMITS.get(metric.unit, (-inf, inf))
    if most == 1 and any(1 < abs(end) < inf for end in (low, high)):
        raise InputError(f"{metric.name} runs from {least} to 1; write 5% as 5% or as 0.05")
    if high < least:
        raise InputError(f"{metric.name} is never below {least}")
    return Target(metric.name, low, high, metric.unit)


def read_targets(typed: Iterable[str], pick_metric: Callable[[str], MetricInfo]) -> list[Target]:
    """Each METRIC=LOW..HIGH, METRIC<=HIGH or METRIC>=LOW."""
    targets: dict[str, Target] = {}
    for text in typed:
        with about(f"--target {shorten(text)}"):
            if (match := _KEY_TARGET.fullmatch(text) or _TARGET.fullmatch(text)) is None:
                raise InputError("write it as METRIC=LOW..HIGH, such as turns=20..30")
            metric = pick_metric(match[1].strip())
            if metric.name in targets:
                raise InputError(f"{metric.name} has a target already; give one, as LOW..HIGH")
            targets[metric.name] = _read_range(metric, match[2], match[3])
    if not 1 <= len(targets) <= MOST_TARGETS:
        raise InputError(f"give 1 to {MOST_TARGETS} targets, such as --target turns=20..30")
    return list(targets.values())
