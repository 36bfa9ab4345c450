"""The figures on the luck of training in docs/metrics.md.

python -m tests.stats.luck_study nothing|grid|real|power|odd [SWEEPS]
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np

from sim import run_sweep
from sim.stats.contrast import difference, p_value
from sim.stats.estimate import ALPHA
from sim.stats.means import Moments
from sim.stats.samples import by_games, share
from sim.stats.summarise import summarise
from sim.stats.trainings import Split
from sim.sweep.manifest import Variant
from sim.sweep.run import Run
from tests.stats.made_up import made_up_grid, made_up_run
from tests.stats.quirks import TRAININGS, races, tosses, trained

GAMES = 2000
TESTS = 30  # about as many as a sweep of two variants makes


def holds(estimate, truth):
    return estimate.bounds is None or estimate.low <= truth <= estimate.high


def findings(summary):
    tests = [*summary.comparisons, *summary.effects, *summary.interactions]
    return {
        "finding": any(each.significant for each in tests),
        "seat edge": any(each.significant for each in summary.seat_edges),
        "trainings differ": bool(summary.variants[0].trainings_differ),
    }


def _measure(runs):
    """Sweeps of rules that do nothing, with and without regard to the trainings."""
    found, estimates = defaultdict(Counter), defaultdict(lambda: defaultdict(list))
    for run in runs:
        for count in (1, TRAININGS):
            summary = summarise(trained(run, count).manifest, run.scan)
            found[count].update(["sweeps", *(k for k, had in findings(summary).items() if had)])
            for each in summary.variants:
                for name, estimate in each.metrics.items():
                    estimates[count][name] += [estimate] if estimate else []
    for count, by_metric in estimates.items():
        print(f"as {count} trainings: {dict(found[count])}\n  ", _coverage(by_metric), flush=True)


def _repeat(make, sweeps):
    for quirk in (0.0, 0.05):
        print("quirk", quirk)
        rng = np.random.default_rng(1)
        _measure(make(rng, quirk) for _ in range(sweeps))


def real(sweeps):
    """The learner itself. Each pair of one long sweep's variants is measured as a sweep."""
    game, colours = Path(__file__).with_name("short_pig.py"), list(range(2 * sweeps))
    with TemporaryDirectory() as folder:
        options = {"bots": "learned:16", "twins": 0, "workers": 1, "report": False}
        run = Run.open(
            run_sweep(game, {"colour": colours}, out=Path(folder, "run"), **options).path
        )
        variants = run.manifest.variants

        def pair(a, b):
            both = [v.model_copy(update={"baseline": to}) for v, to in ((a, None), (b, a.name))]
            return SimpleNamespace(
                manifest=run.manifest.model_copy(update={"variants": both}), scan=run.scan
            )

        _measure(map(pair, variants[::2], variants[1::2]))


def _coverage(by_metric):
    """Of the mean of all estimates. That of a quantile is no value that it could have."""
    held = {}
    for name, estimates in by_metric.items():
        values = [each.value for each in estimates]
        if len(set(values)) > 1:
            truth = np.median(values) if name.startswith("turns_") else fmean(values)
            held[name] = round(fmean(holds(each, truth) for each in estimates), 3)
    return held


def nothing(sweeps):
    _repeat(lambda rng, quirk: made_up_run({n: races(rng, 800, quirk) for n in "ab"}), sweeps)


def grid(sweeps):
    axes = {"a": "12", "b": "12"}
    _repeat(lambda rng, q: made_up_grid(axes, lambda *_, **__: tosses(rng, GAMES, q)), sweeps)


def drawn(rng, rates, kind="share", games=GAMES, key="a"):
    """A share or a mean count of so many games, from a rate for each training."""
    about = {"name": key, "key": key, "rules": {}, "bots": ["learned"] * 2, "rotate": False}
    split, numbers = Split.of(Variant(**about, games=games, trainings=len(rates))), np.arange(games)
    own = np.asarray(rates)[split.training(numbers)]
    if kind == "share":
        return split.sample(lambda x: share(x.sum(), len(x)), numbers, rng.random(games) < own)
    return split.sample(lambda x: Moments().add(x).mean(0), numbers, rng.poisson(own) * 1.0)


def power(sweeps):
    """How often a change in a share of wins is a finding among TESTS comparisons."""
    rng = np.random.default_rng(1)
    for quirk, count in ((0, 1), (0, 8), (0, 16), (0.03, 8), (0.03, 16)):
        found = {}
        for effect in (0.05, 0.075, 0.1, 0.15):
            pairs = (
                [drawn(rng, rng.normal(0.45 + e, quirk, count), key=str(e)) for e in (0, effect)]
                for _ in range(sweeps)
            )
            found[effect] = fmean(p_value(a, b) < ALPHA / TESTS for a, b in pairs)
        alone = (drawn(rng, rng.normal(0.45, quirk, count)) for _ in range(sweeps))
        print(quirk, count, found, "margin", round(fmean(a.estimate().margin for a in alone), 4))


ODD = {  # the rates of the trainings, their mean, the kind of metric, and the games
    "a share of 0.2%": (lambda rng: np.full(8, 0.002), 0.002, "share", GAMES),
    "a rare, uneven share": (lambda rng: rng.exponential(0.01, 8), 0.01, "share", GAMES),
    "all or nothing": (lambda rng: rng.random(8) < 0.5, 0.5, "share", GAMES),
    "a habit of one in three": (lambda rng: 0.5 * (rng.random(8) < 1 / 3), 0.5 / 3, "share", GAMES),
    "a habit of one in ten": (lambda rng: 0.5 * (rng.random(8) < 0.1), 0.05, "share", GAMES),
    "two lengths": (lambda rng: rng.choice([20, 30], 8), 25, "mean", GAMES),
    "a skewed count": (lambda rng: rng.exponential(1, 8), 1, "mean", GAMES),
    "6 games": (lambda rng: rng.normal(20, 4, 8), 20, "mean", 6),
    "2 trainings": (lambda rng: rng.normal(20, 1, 2), 20, "mean", GAMES),
    "3 trainings": (lambda rng: rng.normal(20, 1, 3), 20, "mean", GAMES),
}


def odd(sweeps):
    """Where trainings are far from normal: what intervals hold, and how often p is small."""
    rng = np.random.default_rng(1)
    for name, (rates, truth, kind, games) in ODD.items():
        pairs = [[drawn(rng, rates(rng), kind, games, key) for key in "ab"] for _ in range(sweeps)]
        found = {
            "held by games": fmean(holds(by_games(a).estimate(), truth) for a, _ in pairs),
            "held": fmean(holds(a.estimate(), truth) for a, _ in pairs),
            "difference held": fmean(holds(difference(a, b), 0) for a, b in pairs),
            "finding": fmean(p_value(a, b) < ALPHA / TESTS for a, b in pairs),
        }
        print(name, found, flush=True)


if __name__ == "__main__":
    study = {each.__name__: each for each in (nothing, grid, real, power, odd)}[sys.argv[1]]
    study(int(sys.argv[2]) if sys.argv[2:] else 100)
