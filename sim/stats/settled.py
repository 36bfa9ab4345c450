"""How early a game is decided: how much more often it ends like its twin than like a stranger."""

from dataclasses import dataclass, field
from functools import cache
from math import asin, pi, sqrt

import numpy as np
import polars as pl
from scipy.special import ndtri, owens_t

from sim.stats.means import normal
from sim.stats.same_result import sameness
from sim.stats.samples import Mean
from sim.stats.trainings import Split

DEAL_MATTERS = (
    0.1  # with a `settled.0` above this, an advantage from the deal may pass for feedback
)
NO_TURNS = (
    "The game never counts a turn, so its length is 0, and only what the deal decides can be told. "
    "Call end_turn(state) at the end of each turn."
)
UNSEEN = 2  # twins that are added to the error, so that it is not 0 while all of them agree


@dataclass(frozen=True)
class Settled:
    by_phase: dict[int, Mean | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@cache
def fair_race(percent: float, seats: int = 2) -> float:
    """`settled` in a fair race with a fixed number of many small steps.

    A seat's totals in a game and in its twin are normal, and correlated by the share that they
    have in common. For more than two seats there is no formula, so that is summed over a grid.
    """
    shared = percent / 100
    if seats <= 2 or shared == 1:
        return 2 / pi * asin(shared)
    game, twin = np.meshgrid(*[np.linspace(-5, 5, 301)] * 2)
    chance = np.exp((2 * shared * game * twin - game**2 - twin**2) / (2 - 2 * shared**2))
    chance /= chance.sum()
    below_in_game = chance.cumsum(axis=0) - chance / 2
    below_in_both = below_in_game.cumsum(axis=1) - below_in_game / 2
    same = seats * float((chance * below_in_both ** (seats - 1)).sum())
    return max((seats * same - 1) / (seats - 1), 0.0)


def race_to_target(percent: float, won: float) -> float:
    """As `fair_race`, for one side whose total passes its target in this share of games."""
    shared = percent / 100
    return float(1 - 2 * owens_t(ndtri(won), sqrt((1 - shared) / (1 + shared))) / (won * (1 - won)))


def _kinds(games: pl.LazyFrame) -> pl.DataFrame:
    """For each seating and result: the share of that seating's other games that ended so."""
    count, seated = pl.col("count"), pl.col("count").sum().over("seating")
    alike = (count - 1) / (seated - 1)
    return (
        games.group_by("seating", "result")
        .agg(count=pl.len().cast(pl.Float64))
        .collect(engine="streaming")
        .filter(seated > 1)
        .sort("seating", "result")
        .with_columns(alike=alike, seated=seated)
        .with_columns(usual=(count * pl.col("alike")).sum().over("seating") / pl.col("seated"))
    )


def _estimate(pairs: pl.DataFrame, kinds: pl.DataFrame) -> Mean | None:
    """(A − B) / (1 − B), with an error from each game's part in both A and B."""
    same, alike = pairs["same"].to_numpy(), pairs["alike"].to_numpy()
    if (room := float((1 - alike).sum())) <= 0 or len(pairs) < 2:
        return None
    value = float((same - alike).sum()) / room
    # A game counts as a twin's partner, and also as a stranger to all the others.
    as_partner = same - alike - value * (1 - alike)
    twinned = pairs.group_by("seating").len("twinned")
    share = pl.col("twinned") / pl.col("seated")
    as_stranger = (value - 1) * share * (pl.col("alike") - pl.col("usual"))
    own, strangers = (
        each.join(twinned, "seating", maintain_order="left").with_columns(part=as_stranger)
        for each in (pairs, kinds)
    )
    squares = (as_partner * (as_partner + 2 * own["part"].to_numpy())).sum()
    squares += (strangers["count"] * strangers["part"] ** 2).sum()
    error = sqrt(max(squares, 0) + UNSEEN) / room
    return normal(max(value, -1), error, len(pairs), len(pairs) - 1, floor=-1, ceiling=1)


def measure_settled(games: pl.LazyFrame, twins: pl.LazyFrame, mixed: bool, split: Split) -> Settled:
    """`mixed` says whether the seating of the bots differs from game to game."""
    asked = twins.select("failure").collect()
    if asked.is_empty():
        return Settled()
    if len(failures := asked["failure"].drop_nulls()):
        cause = failures[0].rstrip(".")
        return Settled(
            notes=[f"How early the game is decided is unknown, as a twin failed: {cause}."]
        )
    seating = pl.col("bots").list.join(",") if mixed else pl.lit("")
    if split.count > 1:  # a twin has its game's training, and what that decides is not the deal's
        seating = split.training(pl.col("game")).cast(pl.String) + ":" + seating
    result, cast = sameness(games, twins)
    played = twins.select("game", "percent", twin=result, cast=cast).collect()
    games = games.select("game", "turns", seating=seating + cast, result=result, cast=cast)
    kinds, twinned = _kinds(games), games.filter(pl.col("game") <= played["game"].max()).collect()
    pairs = (
        played.join(twinned, ["game", "cast"], maintain_order="left")
        .join(kinds, ["seating", "result"], maintain_order="left")
        .with_columns(same=(pl.col("twin") == pl.col("result")).cast(pl.Float64))
    )
    counted = bool((twinned["turns"] > 0).any())  # otherwise every twin parts at the start
    by_phase = pairs.filter(counted | (pl.col("percent") == 0)).partition_by(
        "percent", as_dict=True
    )
    found = {int(key[0]): _estimate(each, kinds) for key, each in by_phase.items()}
    return Settled(found, [] if counted else [NO_TURNS])
