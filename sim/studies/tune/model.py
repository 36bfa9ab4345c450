"""A Gaussian process: what the variants played so far suggest about one metric everywhere.

It only steers the search. No number that is reported comes from it.
"""

from math import log

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import minimize

from sim.stats.samples import Floats
from sim.studies.tune.space import Points, Space

ANCHORS = 160  # the smooth part is fitted at, and interpolated between, this many variants
REFIT = 1.4  # the growth in variants after which the shape is fitted again


def _matern(squared: Floats) -> tuple[Floats, Floats]:
    """The Matérn 3/2 correlation, and its exponential factor."""
    distance = np.sqrt(3 * squared)
    decay = np.exp(-distance)
    return (1 + distance) * decay, decay


def _fit_shape(gaps: Floats, values: Floats, noise: Floats, start: Floats) -> Floats:
    """The likeliest logs of the smooth variance, the rough variance and each axis's length."""
    usual = np.array([0, log(0.01), *[0] * len(gaps)])
    slack = np.array([2, 3, *[1.5] * len(gaps)]) ** 2

    def misfit(shape: Floats) -> tuple[float, Floats]:
        smooth, rough, weights = np.exp(shape[0]), np.exp(shape[1]), np.exp(-2 * shape[2:])
        near, decay = _matern(np.tensordot(weights, gaps, 1))
        factor = cho_factor(smooth * near + np.diag(noise + rough), check_finite=False)
        inverse = cho_solve(factor, np.eye(len(values)), check_finite=False)
        pull = inverse @ values
        slope = (inverse - np.outer(pull, pull)) / 2
        lengths = 3 * smooth * weights * np.tensordot(gaps, slope * decay, 2)
        gradient = np.array([smooth * (slope * near).sum(), rough * slope.trace(), *lengths])
        prior = (shape - usual) / slack
        total = values @ pull / 2 + np.log(np.diag(factor[0])).sum() + prior @ (shape - usual) / 2
        return total, gradient + prior

    bounds = [(-5, 5), (-12, 1), *[(-3.5, 5)] * len(gaps)]
    options = {"maxiter": 25, "ftol": 1e-4}
    return minimize(misfit, start, jac=True, bounds=bounds, options=options).x


class Model:
    """A metric is a smooth function of the rules, plus a part that is each variant's own."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.shape = np.array([0, log(0.01), *[0] * len(space.axes)])
        self.fitted_on = 0

    def _covariance(self, some: Points, others: Points) -> Floats:
        weights = enumerate(np.exp(-2 * self.shape[2:]))
        squared = sum(weight * self.space.gaps(some, others, axis) for axis, weight in weights)
        return np.exp(self.shape[0]) * _matern(np.asarray(squared))[0]

    def draw(
        self, points: Points, values: Floats, errors: Floats, count: int, rng: np.random.Generator
    ) -> Floats:
        """`count` plausible truths, one a column. Where a point has no value, its error is inf."""
        seen = np.flatnonzero(np.isfinite(errors))
        mean = values[seen].mean()
        scale = max(values[seen].std(), float(np.median(errors[seen]))) or 1.0
        known, noise = (values - mean) / scale, (errors / scale) ** 2
        surest = seen[np.argsort(noise[seen], kind="stable")]
        others = rng.permutation(surest[ANCHORS // 3 :])
        anchors = np.concatenate([surest[: ANCHORS // 3], others])[:ANCHORS]
        at = points[anchors]
        if len(seen) >= REFIT * self.fitted_on:
            gaps = np.array([self.space.gaps(at, at, axis) for axis in range(at.shape[1])])
            self.shape = _fit_shape(gaps, known[anchors], noise[anchors], self.shape)
            self.fitted_on = len(seen)

        smooth, rough = np.exp(self.shape[:2])
        root = cholesky(self._covariance(at, at) + 1e-8 * smooth * np.eye(len(at)), lower=True)
        features = solve_triangular(root, self._covariance(at, points), lower=True).T
        own = np.maximum(smooth - (features**2).sum(axis=1), 0) + rough
        weighted = features[seen].T / (own + noise)[seen]
        precision = cholesky(np.eye(len(at)) + weighted @ features[seen])
        weights = cho_solve((precision, False), weighted @ known[seen])[:, None]
        weights = weights + solve_triangular(precision, rng.normal(size=(len(at), count)))
        trust = (own / (own + noise))[:, None]  # in a variant's own games
        drawn = (1 - trust) * (features @ weights) + trust * known[:, None]
        drawn += np.sqrt(own[:, None] * (1 - trust)) * rng.normal(size=drawn.shape)
        return mean + scale * drawn
