"""What the search has seen, and how deep inside the targets each variant may be."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from sim.stats.estimate import LEVEL
from sim.stats.samples import Floats, Mean, Sample, Share, z_of
from sim.studies.members import joint_level
from sim.studies.tune.model import Model
from sim.studies.tune.space import Point, Space
from sim.studies.tune.targets import Samples, Target, Verdict, verdict

SURE = 0.999  # the level at which a variant's own games settle it; it is looked at many times
UNMEASURED = -100.0  # the depth of a variant that lacks a metric
MOST_MODELLED = 24  # of a family's members; the verdicts go by all of them


@dataclass(frozen=True)
class Seen:
    """A variant's games in the search."""

    games: int
    samples: Sequence[dict[str, Sample]]  # for each target, by metric, the worst first
    verdict: Verdict


def _error(sample: Sample | None) -> float:
    """For steering, games that all agree are nearly exact."""
    if sample is None:
        return inf
    return sample.error / 10 if isinstance(sample, Mean) and not sample.spread else sample.error


def _limits(sample: Sample) -> tuple[float, float]:
    if isinstance(sample, Share):
        return sample.shift, 1 + sample.shift
    return (sample.floor, sample.ceiling) if isinstance(sample, Mean) else (0, inf)


def _margin(target: Target, samples: list[Sample], values: Floats) -> Floats:
    """How far inside. An end that the metric cannot pass, as 0 is for a share, does not count."""
    floors, ceilings = zip(*map(_limits, samples), strict=True)
    low = target.low if target.low > min(floors) else -inf
    high = target.high if target.high < max(ceilings) else inf
    return np.minimum(values - low, high - values)


class Beliefs:
    def __init__(self, space: Space, targets: Sequence[Target], rng: np.random.Generator) -> None:
        self.space, self.targets, self.rng = space, targets, rng
        self.seen: dict[Point, Seen] = {}
        self._models = defaultdict[tuple[int, str], Model](lambda: Model(space))
        self._measurable = Model(space)

    def record(self, point: Point, games: int, samples: Samples) -> None:
        judged = (target.each(found) for target, found in zip(self.targets, samples, strict=True))
        had = [{one.metric: one.sample for one in each if one.sample} for each in judged]
        self.seen[point] = Seen(games, had, verdict(self.targets, samples, SURE))

    def depths(self, unseen: Sequence[Point], count: int, own_units: bool = False) -> Floats:
        """`count` plausible depths for each point that was seen, and then for each of `unseen`.

        Inside all targets, a depth is the least margin; outside, it is minus the sum of the misses.
        Its unit is the standard error of a single game, so n games can show a depth of about 2/√n.
        That error is the usual one, or with `own_units` each variant's own.
        """
        points = np.array([*self.seen, *unseen])
        margins = np.array(
            [self._least(index, points, count, own_units) for index in range(len(self.targets))]
        )
        misses = np.minimum(margins, 0).sum(axis=0)
        depths = np.where(misses < 0, misses, margins.min(axis=0))
        lacking = np.array([seen.verdict == "unmeasured" for seen in self.seen.values()])
        if lacking.any():
            values, errors = self._padded(lacking.astype(float), np.full(len(lacking), 0.1), points)
            lacks = self._measurable.draw(points, values, errors, count, self.rng) > 0.5
            lacks[: len(lacking)] = lacking[:, None]
            depths += UNMEASURED * lacks
        return depths

    @staticmethod
    def _padded(values: Floats, errors: Floats, points: np.ndarray) -> tuple[Floats, Floats]:
        more = (0, len(points) - len(values))
        return np.pad(values, more), np.pad(errors, more, constant_values=inf)

    def _least(self, index: int, points: np.ndarray, count: int, own_units: bool) -> Floats:
        """The margin of a target's worst metric.

        Each member of a family has a model of its own, as the worst of noisy values is biased.
        """
        found = [seen.samples[index] for seen in self.seen.values()]
        trouble = Counter[str]()
        for samples in found:
            trouble.update({name: 1 / rank for rank, name in enumerate(samples, 1)})
        names = sorted(name for name, _ in trouble.most_common(MOST_MODELLED))
        if len(names) < 2:
            return self._margins(index, "".join(names), points, count, own_units)
        # A variant that has not been played is taken to have the members of the nearest that has.
        axes, played = range(points.shape[1]), points[: len(found)]
        nearest = np.argmin(sum(self.space.gaps(points, played, axis) for axis in axes), axis=1)
        nearest[: len(found)] = range(len(found))
        least = np.full((len(points), count), inf)
        for name in names:
            has = np.array([name in samples for samples in found])[nearest]
            margins = self._margins(index, name, points, count, own_units)
            least[has] = np.minimum(least, margins)[has]
        wider = [z_of(joint_level(LEVEL, len(samples))) / z_of(LEVEL) for samples in found]
        return np.where(least < inf, least, 0) / np.array(wider)[nearest, None]

    def _margins(
        self, index: int, metric: str, points: np.ndarray, count: int, own_units: bool
    ) -> Floats:
        target, played = self.targets[index], self.seen.values()
        samples = [seen.samples[index].get(metric) for seen in played]
        values = np.array([sample.value if sample else 0.0 for sample in samples])
        errors = np.array([_error(sample) for sample in samples])
        if not (usable := np.isfinite(errors)).any():
            return self.rng.normal(-1, 0.1, (len(points), count))
        spreads = errors * [sqrt(seen.games) for seen in played]
        # Far from the target the scale is logarithmic, so that a wild variant bends nothing.
        centre = np.mean([end for end in (target.low, target.high) if abs(end) < inf])
        usual = float(np.median(spreads[usable]))
        reach = max(float(np.median(abs(values[usable] - centre))), usual / 2) or 1.0
        warped = np.arcsinh((values - centre) / reach), errors / np.hypot(reach, values - centre)
        model = self._models[index, metric]
        drawn = model.draw(points, *self._padded(*warped, points), count, self.rng)
        truths = centre + reach * np.sinh(np.clip(drawn, -30, 30))
        units = np.full(len(points), usual)
        if own_units:
            units[: len(spreads)] = np.where(usable, spreads, usual)
        margins = _margin(target, [sample for sample in samples if sample], truths)
        return np.minimum(margins / np.maximum(units, reach / 20)[:, None], 100)
