"""How long people would take over logged games, simulated with SimPy."""

from collections.abc import Generator
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise

import numpy as np
import polars as pl
import simpy
from numpy.typing import NDArray

from sim.stats.pace import Pace
from sim.stats.samples import Floats
from sim.sweep.schema import WAITS

ACTIVITIES = ("thinking", "moving", "rolling", "counting", "shaking")


@dataclass(frozen=True)
class TimeSpent:
    """One game at the table, in seconds."""

    spent: list[float]  # on each of ACTIVITIES
    waited: float  # out of the game, averaged over the players


def simulate_time(games: pl.DataFrame, seats: int, pace: Pace, seed: str) -> list[TimeSpent]:
    """Plays the `table_log` of each game, with people drawn from `seed` and the game's index."""
    stints = _stints(games, seats)
    work = _mean_seconds(stints, seats, pace)
    seat = stints["seat"].to_numpy().astype(np.int64) - 1
    out = (stints["out"].to_numpy().astype(np.int64)[:, None] >> np.arange(seats) & 1).mean(axis=1)
    waits = stints["waits"].to_numpy() > 0
    bounds = np.searchsorted(stints["log"].to_numpy(), np.arange(len(games) + 1))
    stream = int.from_bytes(sha256(seed.encode()).digest()[:16])
    simulated = []
    for game, (first, end) in zip(games["game"], pairwise(bounds), strict=True):
        rng = np.random.default_rng([stream, game])
        minds, hands = _factors(rng, pace.person_spread, 2 * seats).reshape(2, seats)
        mover = seat[first:end]
        seconds = work[first:end].copy()
        seconds[:, 0] *= minds[mover] * _factors(rng, pace.decision_spread, len(mover))
        seconds[:, 0] = _slowest_choosers(seconds[:, 0], waits[first:end])
        seconds[:, 1:3] *= hands[mover, None]
        seconds[:, 3:] *= np.concatenate([hands, hands])
        simulated.append(_simulate(seconds, out[first:end], seats))
    return simulated


def _slowest_choosers(thinking: Floats, waits: NDArray[np.bool_]) -> Floats:
    """Seats that choose at once think side by side. The last one's stint gets the longest time."""
    lasts, slowest = np.flatnonzero(~waits), np.zeros_like(thinking)
    if len(lasts):
        slowest[lasts] = np.maximum.reduceat(thinking, np.append(0, lasts[:-1] + 1))
    return slowest


def _stints(games: pl.DataFrame, seats: int) -> pl.DataFrame:
    """One row for each run of moves by one seat in one turn that nobody else's hands interrupt.

    A move that is chosen at the same time as another is a stint of its own.
    """
    none_waits = pl.col("table_log").list.eval(pl.element().is_null())
    moves = (
        games.lazy()
        .select(move="table_log", waits=pl.coalesce(WAITS, none_waits))
        .with_row_index("log")
        .explode("move", "waits")
        .unnest("move")
        .filter(pl.col("seat").is_not_null())
    )
    shared = [
        pl.col(name).list.get(seat, null_on_oob=True).fill_null(0).alias(f"{name} {seat}")
        for name in ("counted", "shaken")
        for seat in range(seats)
    ]
    moves_table = moves.with_columns(shared).drop("counted", "shaken").collect()
    column = {name: moves_table[name].to_numpy().astype(np.int64) for name in moves_table.columns}
    dice = np.array([column[expression.meta.output_name()] for expression in shared])
    who = np.array([column[name] for name in ("log", "turn", "seat", "out")])
    opens = np.ones(len(moves_table), dtype=bool)
    opens[1:] = (who[:, 1:] != who[:, :-1]).any(axis=0) | dice[:, :-1].any(axis=0)
    at_once = (column["waits"] | np.roll(column["waits"], 1)) > 0
    starts = np.flatnonzero(opens | at_once | np.roll(at_once, 1))
    sums = {
        "first_choices": _first_choices(column, seats),
        "doublings": np.log2(np.maximum(column["options"], 1)),
        "throws": (column["rolled"] > 0).astype(float),
    } | {name: column[name] for name in ("moved", "rolled", *moves_table.columns[-2 * seats :])}
    return pl.DataFrame(
        {name: column[name][starts] for name in ("log", "seat", "out", "waits")}
        | {name: np.add.reduceat(values, starts) for name, values in sums.items()}
    )


def _first_choices(column: dict[str, np.ndarray], seats: int) -> Floats:
    """1 at each seat's first real choice in a turn. A turn of forced moves has none."""
    choices = np.flatnonzero(column["options"] > 1)
    turns = ((column["log"] << 32) + column["turn"]) * (seats + 1) + column["seat"]
    first_choices = np.zeros(len(turns))
    first_choices[choices[np.unique(turns[choices], return_index=True)[1]]] = 1
    return first_choices


def _mean_seconds(stints: pl.DataFrame, seats: int, pace: Pace) -> Floats:
    """A row a stint: to think, to move, to roll, then each seat's to count and to shake."""
    amount = {name: stints[name].to_numpy() for name in stints.columns}
    columns = [
        pace.turn * amount["first_choices"] + pace.choice * amount["doublings"],
        pace.move * amount["moved"],
        pace.roll * amount["throws"] + pace.gather * amount["rolled"],
    ]
    for name, once, a_die in (
        ("counted", pace.reveal, pace.count),
        ("shaken", pace.shake, pace.gather),
    ):
        dice = [amount[f"{name} {seat}"] for seat in range(seats)]
        columns += [once * (held > 0) + a_die * held for held in dice]
    return np.column_stack(columns).astype(float)


def _factors(rng: np.random.Generator, spread: float, count: int) -> Floats:
    """Log-normal with a mean of 1, so that varying a duration leaves its mean alone."""
    return rng.lognormal(-(spread**2) / 2, spread, count)


def _simulate(seconds: Floats, out: Floats, seats: int) -> TimeSpent:
    simulation = simpy.Environment()
    spent = [*seconds[:, :3].sum(axis=0).tolist(), 0.0, 0.0]
    alone = seconds[:, :3].sum(axis=1).tolist()
    together = set(np.flatnonzero(seconds[:, 3:].any(axis=1)).tolist())
    clock = [0.0]

    def all_at_once(activity: int, durations: list[float]) -> Generator[simpy.Event]:
        began = simulation.now
        if busy := [simulation.timeout(duration) for duration in durations if duration]:
            yield simulation.all_of(busy)
        spent[activity] += simulation.now - began

    def game() -> Generator[simpy.Event]:
        for stint, duration in enumerate(alone):
            yield simulation.timeout(duration)
            if stint in together:
                durations = seconds[stint, 3:].tolist()
                yield from all_at_once(3, durations[:seats])
                yield from all_at_once(4, durations[seats:])
            clock.append(simulation.now)

    simulation.run(simulation.process(game()))
    return TimeSpent(spent, waited=float((np.diff(clock) * out).sum()))
