"""The games most worth watching."""

import polars as pl

TURNS_SEARCHED = 1_000_000  # for the comeback, so that very long games cannot fill the memory


def _finished_if_any(games: pl.LazyFrame) -> pl.LazyFrame:
    finished = games.filter(pl.col("ending") != "unfinished")
    return games if finished.select("game").head(1).collect().is_empty() else finished


def typical(games: pl.LazyFrame) -> int:
    """The first game with the commonest ending that is nearest to the median length."""
    sample = games.select("game", "turns", "ending").head(20_000).collect()
    usual = sample.filter(pl.col("ending") == sample["ending"].mode().min())
    distance = (pl.col("turns") - sample["turns"].median()).abs()
    return usual.sort(distance, "game")["game"][0]


def shortest(games: pl.LazyFrame) -> int:
    """The first of the shortest finished games."""
    finished = _finished_if_any(games.select("game", "turns", "ending"))
    return finished.bottom_k(1, by=["turns", "game"]).collect(engine="streaming")["game"][0]


def greatest_comeback(games: pl.LazyFrame) -> tuple[int, float] | None:
    """The game whose winner was once farthest behind the leader, and by how much."""
    lengths = games.select("turns").head(20_000).collect()["turns"]
    count = max(int((lengths.cum_sum() <= TURNS_SEARCHED).sum()), 1)
    standings = pl.col("standings")
    behind = standings.list.max() - standings.list.get(pl.col("winner") - 1, null_on_oob=True)
    best = (
        games.select("game", "winner", "standings")
        .head(count)
        .drop_nulls()
        .with_columns(standings.list.head(standings.list.len() - 1))  # the last is the result
        .explode("standings")
        .select("game", behind=behind)
        .filter(pl.col("behind") > 0)
        .top_k(1, by=["behind", "game"], reverse=[False, True])
        .collect()
    )
    return None if best.is_empty() else best.row(0)
