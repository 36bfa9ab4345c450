"""Reading the long lists of stored games a few games at a time, so that memory stays flat."""

from collections.abc import Iterator

import polars as pl

MOVES_READ = 200_000  # from the logs at once, about


def sizes_of(games: pl.LazyFrame, column: str) -> pl.DataFrame:
    """The `game` and the `size` of each list in a column, without the games that have none."""
    sizes = games.select("game", size=pl.col(column).list.len().cast(pl.Int64))
    return sizes.collect(engine="streaming").drop_nulls()


def in_parts(
    games: pl.LazyFrame, sizes: pl.DataFrame, most: int
) -> Iterator[tuple[int, pl.DataFrame]]:
    """The games in `sizes`, in parts of about `most` entries, each with the number before it."""
    before = pl.col("size").cum_sum() - pl.col("size")
    sizes = sizes.with_columns(before=before, part=before // most)
    for part in sizes.partition_by("part"):
        numbers = part["game"]
        read = games.filter(pl.col("game").is_between(numbers[0], numbers[-1])).collect()
        yield part["before"][0], read.filter(pl.col("game").is_in(numbers.implode()))


def logs_in_parts(games: pl.LazyFrame, count: int) -> Iterator[pl.DataFrame]:
    """Those of the first `count` games that have a `table_log`."""
    for _, part in in_parts(games, sizes_of(games.head(count), "table_log"), MOVES_READ):
        yield part
