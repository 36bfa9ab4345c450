"""How strong `learned` and `auto` are, measured by the ladder on games of their own."""

import json
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.coop_optimum import best_chance
from sim.studies.ladder.plan import plan_ladder
from sim.sweep.session import Options
from sim.workflows.auto import default_pick
from sim.workflows.ladder import run_ladder, to_json

GAMES = Path(__file__).parent / "games"
TIC_TAC_TOE = GAMES.parent.parent / "configs/games/tic_tac_toe.py"
SEARCH = "mcts:50"


@dataclass(frozen=True)
class Case:
    source: str | Path
    rivals: Mapping[str, int]  # and the games against each, which are fewer where they are slow
    rules: Mapping[str, int] = field(default_factory=dict)
    auto: bool = True  # whether the pick of `auto` is measured too
    trainings: int = 4
    counters: tuple[str, ...] = ()  # by seat; the learner's mean is reported

    @property
    def name(self) -> str:
        return " ".join([Path(self.source).stem, *(f"{k}={v}" for k, v in self.rules.items())])


CASES = [
    Case(
        GAMES / "deckbuilder.py",
        {"hoarder": 8000, "money": 400, "engine": 400, "rush": 400, SEARCH: 48},
        trainings=8,
        counters=("rusty_spoon",),
    ),
    Case(GAMES / "coop.py", {"sensible": 8000, SEARCH: 1000}),
    Case(GAMES / "coop.py", {"sensible": 8000, SEARCH: 1000}, {"difficulty": 2}, auto=False),
    Case(GAMES / "pig.py", {"hold_at_20": 8000, SEARCH: 120}, auto=False),
    Case(GAMES / "draft.py", {"greedy": 6000, SEARCH: 600}),
    Case(GAMES / "factions.py", {SEARCH: 800}),
    Case(GAMES / "sealed.py", {SEARCH: 1600}),
    Case(GAMES / "spoton.py", {"scripted": 1600, SEARCH: 32}),
    Case(GAMES / "teams.py", {"sensible": 8000, SEARCH: 800}),
    Case(TIC_TAC_TOE, {SEARCH: 1600}),
    Case("barrage", {"random": 200, "scripted": 200}, auto=False, trainings=2),
    Case("bluff", {"random": 400, "scripted": 800}, auto=False, trainings=2),
    Case("yama", {"random": 48, "scripted": 48}, auto=False, trainings=2),
    Case("bluff", {"solved": 4000}, {"players": 2, "dice": 2}, auto=False),
]


def _match(case: Case, bot: str, rival: str, folder: Path) -> dict[str, Any]:
    """A rung's score. In a co-operative game, each bot's share of wins."""
    given = {"sweep": {rule: [value] for rule, value in case.rules.items()}}
    sizes = {"games": case.rivals[rival], "trainings": case.trainings}
    plan = plan_ladder(str(case.source), given | sizes, f"{rival},{bot}")
    run, result = run_ladder(plan, Options(folder))
    (variant,) = to_json(run, result)["variants"]
    row = {"game": case.name, "bot": bot, "rival": rival, "games": case.rivals[rival]}
    if "bots" in variant:
        theirs, ours = (each["win_rate"] for each in variant["bots"])
        return row | {"wins": ours, "rival_wins": theirs}
    seats = pl.concat(map(run.scan, plan.matches[0].to_play)).select("bots", *case.counters)
    own = (
        seats.explode("bots", *case.counters)
        .filter(pl.col("bots") == bot)
        .drop("bots")
        .mean()
        .collect()
    )
    means = own.row(0, named=True) if case.counters else {}
    return row | {"score": variant["rungs"][0]["score"]} | means


def _measure(case: Case, folder: Path) -> Iterator[dict[str, Any]]:
    pick = default_pick(str(case.source), Options(folder / "auto")).bot if case.auto else None
    if pick:
        yield {"game": case.name, "auto": pick}
    if case.source == GAMES / "coop.py":
        yield {"game": case.name, "perfect_play": best_chance(case.rules.get("difficulty", 4))}
    for bot in dict.fromkeys(("learned", pick or "learned")):
        for rival in (rival for rival in case.rivals if rival != bot):
            yield _match(case, bot, rival, folder / "ladder")


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "{value:.1%} ({low:.1%} to {high:.1%})".format(**value)
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def main(as_json: bool) -> None:
    rows = []
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            for row in _measure(case, Path(folder)):
                rows.append(row)
                line = ", ".join(f"{name} {_shown(value)}" for name, value in row.items())
                print(line, file=sys.stderr if as_json else sys.stdout, flush=True)
    if as_json:
        print(json.dumps({"bots": rows}, indent=1))
