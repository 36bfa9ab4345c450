"""The games most worth watching."""

from typing import Literal, NamedTuple

import polars as pl

from sim.sweep.results import HAS_WINNER, IS_FINISHED, RESULT_COLUMNS, of_winner

TURNS_SEARCHED = 1_000_000  # for the comeback, so that very long games cannot fill the memory


class Notable(NamedTuple):
    kind: Literal["typical", "shortest", "comeback"]
    game: int
    behind: float = 0  # the leader, for the winner of a comeback


def notable_games(games: pl.LazyFrame) -> list[Notable]:
    found = [Notable("typical", typical(games)), Notable("shortest", shortest(games))]
    comeback = greatest_comeback(games)
    return [*found, Notable("comeback", *comeback)] if comeback else found


def _finished_if_any(games: pl.LazyFrame) -> pl.LazyFrame:
    finished = games.filter(IS_FINISHED)
    return games if finished.select("game").head(1).collect().is_empty() else finished


def typical(games: pl.LazyFrame) -> int:
    """The first game with the commonest ending that is nearest to the median length."""
    sample = games.select("game", "turns", "ending").head(20_000).collect()
    usual = sample.filter(pl.col("ending") == sample["ending"].mode().min())
    distance = (pl.col("turns") - sample["turns"].median()).abs()
    return usual.sort(distance, "game")["game"][0]


def shortest(games: pl.LazyFrame) -> int:
    """The first of the shortest finished games."""
    finished = _finished_if_any(games.select("game", "turns", *RESULT_COLUMNS))
    return finished.bottom_k(1, by=["turns", "game"]).collect(engine="streaming")["game"][0]


def greatest_comeback(games: pl.LazyFrame) -> tuple[int, float] | None:
    """The game whose winner was once farthest behind the leader, and by how much."""
    lengths = games.select("turns").head(20_000).collect()["turns"]
    count = max(int((lengths.cum_sum() <= TURNS_SEARCHED).sum()), 1)
    standings = pl.col("standings")
    behind = standings.list.max() - of_winner(standings)
    best = (
        games.select("game", *RESULT_COLUMNS, "standings")
        .head(count)
        .filter(HAS_WINNER, standings.is_not_null())
        .with_columns(standings.list.head(standings.list.len() - 1))  # the last is the result
        .explode("standings")
        .select("game", behind=behind)
        .filter(pl.col("behind") > 0)
        .top_k(1, by=["behind", "game"], reverse=[False, True])
        .collect()
    )
    return None if best.is_empty() else best.row(0)
