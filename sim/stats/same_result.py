"""What it means for a game and its twin to end alike, in each kind of game."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import polars as pl

from sim.engine.contract.result import Result
from sim.sweep.results import (
    HAS_WINNER,
    RESULT_COLUMNS,
    SAME_RESULT,
    WINNER_BITS,
    WINNING_SEATS,
    read_result,
)
from sim.sweep.schema import SCORES, TEAMS, WINNERS

# What is open as a game starts: which seats win, which of the changing teams does, whether all win
# together, or only their score.
Question = Literal["seats", "team", "together", "score"]
SCORE = pl.col(SCORES).list.first()  # of a game with one side


class Sameness(NamedTuple):
    """Two games end alike if their `result` is equal, and are compared only if their `cast` is."""

    result: pl.Expr = SAME_RESULT
    cast: pl.Expr = pl.lit("")


def question_of(results: Collection[Result], seats: int, scored: bool) -> Question:
    finished = [each for each in results if each.finished]
    together = bool(finished) and all(each.cooperative for each in finished)
    if scored and (together or seats == 1) and all(each.winners for each in finished):
        return "score"
    if together:
        return "together"
    partners = {tuple(map(r.teams.index, r.teams)) for r in finished if r.teams or r.winners}
    return "team" if len(partners) > 1 else "seats"


def read_question(games: pl.LazyFrame) -> Question:
    detailed, scored = games.select(pl.col(WINNERS, SCORES).count()).collect().row(0)
    if not detailed:
        return "seats"
    rows = games.select(RESULT_COLUMNS).unique().collect(engine="streaming")
    results = [read_result(row) for row in rows.iter_rows(named=True)]
    return question_of(results, _seats(games), scored > 0)


def sameness(games: pl.LazyFrame, twins: pl.LazyFrame) -> Sameness:
    question = read_question(games)
    if question == "score":
        return Sameness(pl.coalesce(2 + (_middle_score(games) < SCORE), SAME_RESULT))
    if question != "team":
        return Sameness()
    # Partners stay partners in a twin, so the same seats would win far more often than by chance.
    seats = _seats(games)
    seat = pl.col("game") // seats % seats  # the one that keeps its secrets in a twin of the deal
    if _is_dealt(pl.col(TEAMS).list.get(seat, null_on_oob=True), games, twins):
        winning = _names(pl.col(TEAMS).list.gather(WINNING_SEATS - 1))
        named = pl.when(HAS_WINNER).then("team " + winning)
        cast = _names(pl.col(TEAMS)).fill_null("")  # a team that is not there cannot win
        return Sameness(pl.coalesce(named, SAME_RESULT.cast(pl.String)), cast)
    # Who is to be the declarer is still open, so "the declarer wins" is not yet anybody's result.
    own = 1 + WINNER_BITS // pl.lit(2, pl.Int64).pow(seat) % 2
    return Sameness(pl.when(HAS_WINNER).then(own).otherwise(SAME_RESULT), seat.cast(pl.String))


def _seats(games: pl.LazyFrame) -> int:
    return int(games.select(pl.col("bots").list.len()).head(1).collect().item())


def _names(teams: pl.Expr) -> pl.Expr:
    return teams.list.unique().list.sort().list.join("\n")


def _is_dealt(own_team: pl.Expr, games: pl.LazyFrame, twins: pl.LazyFrame) -> bool:
    """Whether a seat knows its team from the start."""
    of_the_deal = twins.filter(pl.col("percent") == 0).select("game", twin=own_team)
    pairs = of_the_deal.join(games.select("game", own=own_team), "game")
    return bool(pairs.select(pl.col("twin").eq_missing(pl.col("own")).all()).collect().item())


def _middle_score(games: pl.LazyFrame) -> float:
    """The score that is beaten in as nearly half of the games as can be."""
    counts = games.group_by(score=SCORE).len().drop_nulls().sort("score").collect()
    uneven = (counts["len"].cum_sum() / counts["len"].sum() - 0.5).abs()
    return float(counts["score"][uneven.arg_min() or 0])
