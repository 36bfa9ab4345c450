"""How often `impact` is right: python -m tests.studies.impact.seeds_study [N]"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import sim

STALL = Path(__file__).with_name("stall.py")
NOTHING = dict.fromkeys("ABC", (0, 0))
# The rules, the bot, and the true change by a ban and by a forced move.
CASES = {
    "No card does anything": ({}, "random", NOTHING),
    "The same, four seats": ({"players": 4, "sides": "teams"}, "random", NOTHING),
    "The same, with `learned:60`": ({}, "learned:60", NOTHING),
    "A card whose ban costs 9 points": (
        {"stall": "planted", "gem": 3},
        "greedy",
        {"Gem": (-0.09, 0)},
    ),
    "One whose ban costs 18": ({"stall": "planted", "gem": 6}, "greedy", {"Gem": (-0.18, 0)}),
    "Two identical cards": (
        {"stall": "twins"},
        "random",
        {"Left": (-0.06, 0.04), "Right": (-0.06, 0.04)},
    ),
}


def one_run(rules, bot, truths, seed):
    with tempfile.TemporaryDirectory() as out:
        options = {"bots": bot, "games": 800, "seed": seed, "out": out, "moves": [*truths]}
        study = sim.run_impact(STALL, rules=rules, workers=1, report=False, **options)
    moves = study.summary["variants"][0]["moves"]
    verdicts = {move["verdict"] for move in moves}
    return {
        "An interval misses": any(
            not move[side]["low"] <= truth <= move[side]["high"]
            for move in moves
            for side, truth in zip(("banned", "forced"), truths[move["name"]], strict=True)
        ),
        "Must take or trap": bool(verdicts & {"must_take", "trap"}),
        "Unclear": "unclear" in verdicts,
        "Verdicts differ": len(verdicts - {"unused"}) > 1,
    }


if __name__ == "__main__":
    for name, case in CASES.items():
        counts = Counter()
        for seed in range(int(sys.argv[1]) if sys.argv[1:] else 40):
            counts.update(one_run(*case, seed))
        print(name, dict(counts), flush=True)
