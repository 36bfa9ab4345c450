"""The figures on the keys of dict counters in docs/metrics.md.

python -m tests.stats.keys_study
"""

import numpy as np

from sim.stats.contrast import holm
from sim.stats.estimate import ALPHA
from tests.stats.keyed import buying, summary_with_keys
from tests.stats.made_up import race

SWEEPS, GAMES = 400, 500


def findings(seed, keys, longer=0, more=None):
    """The metrics that are findings: without the counter, with it, and if keys had full weight."""
    new = race(GAMES, steps=(15 + longer, 30 + longer), seed=2 * seed + 1, logs=False)
    old = race(GAMES, steps=(15, 30), seed=2 * seed, logs=False)
    summary = summary_with_keys(
        old=buying(old, keys, 2 * seed), new=buying(new, keys, 2 * seed + 1, more)
    )

    def unweighted(tests):
        adjusted = holm([each.p for each in tests])
        return {each.metric for each, p in zip(tests, adjusted, strict=True) if p < ALPHA}

    tests = summary.comparisons
    others = [each for each in tests if not summary.metrics[each.metric].dict_counter]
    return unweighted(others), {t.metric for t in tests if t.significant}, unweighted(tests)


def main():
    print("Shares of sweeps: without the counter, with it, and with keys at full weight.")
    for keys in 15, 200:
        idle = [findings(seed, keys) for seed in range(SWEEPS)]
        planted = [findings(seed, keys, 1, {"Card 3": 1.4}) for seed in range(SWEEPS // 2)]
        print(keys, "keys")
        print("  any finding on an idle rule", np.mean([[*map(bool, f)] for f in idle], axis=0))
        for metric in "turns", "counter.bought.Card 3":
            print(f"  {metric} found", np.mean([[metric in f for f in s] for s in planted], axis=0))


if __name__ == "__main__":
    main()
