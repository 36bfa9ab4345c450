"""How often a tournament finds what is there, and what is not, over many seeds.

python -m tests.studies.tournament.seeds_study [SEEDS]
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import sim

HANDS = Path(__file__).with_name("hands.py")
SAME, CYCLE = "rock,stone,flint", "rock,paper,scissors"
CASES = {
    "identical bots": (SAME, {}),
    "identical bots, 4 seats": (SAME, {"players": [4]}),
    "identical bots, 3 variants": (SAME, {"skill": [0.2, 0.5, 0.8]}),
    "a cycle with links of 60%": (CYCLE, {"skill": [0.2]}),
    "a cycle with links of 70%": (CYCLE, {"skill": [0.4]}),
}


def found_in(summary):
    """In every case, equal shares are a best mix."""
    variants = summary["variants"]
    tests = summary["comparisons"] + [pair for each in variants for pair in each["pairs"]]
    ranges = [share for each in variants for share in each["mix_ranges"].values()]
    return {
        "any finding": any(test["significant"] for test in tests),
        "a cycle": any(each["cycles"] for each in variants),
        "a dominant bot": any(each["dominant"] for each in variants),
        "ranges hold the mix": all(share["low"] <= 1 / 3 <= share["high"] for share in ranges),
    }


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 200
    for name, (bots, sweep) in CASES.items():
        counts = Counter()
        for seed in range(seeds):
            with TemporaryDirectory() as out:
                how = {"seed": seed, "out": out, "workers": 1, "report": False}
                found = found_in(sim.run_tournament(HANDS, sweep, bots=bots, **how).summary)
            counts.update({what: int(seen) for what, seen in found.items()})
        print(f"{name}, of {seeds} seeds:", dict(counts), flush=True)
