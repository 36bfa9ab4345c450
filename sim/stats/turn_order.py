"""Who moved first, and the wins counted round the table from that seat."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from sim.engine.contract.result import Result
from sim.stats.samples import Share, share
from sim.stats.tally import Outcomes
from sim.sweep.manifest import LOGS_KEPT
from sim.sweep.results import RESULT_COLUMNS, read_result

FROM_LOGS = (
    "An earlier release played these games, and did not store who moved first. That is read from "
    f"the moves of the first {LOGS_KEPT}. Run the sweep again to have it for all."
)


@dataclass(frozen=True)
class TurnOrder:
    """Games by their first mover, from 1, and their result."""

    seats: int
    games: Counter[tuple[int, Result]] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @property
    def starters(self) -> dict[int, int]:
        """Games by their first mover."""
        counts: Counter[int] = Counter()
        for (first, _), games in self.games.items():
            counts[first] += games
        return dict(sorted(counts.items()))

    def wins(self, place: int) -> int:
        """Of the seat at this place round the table, where the first mover has 1."""
        return sum(
            games
            for (first, result), games in self.games.items()
            if (first + place - 2) % self.seats + 1 in result.winners
        )

    def share_of_all(self, place: int) -> Share | None:
        return share(self.wins(place), self.games.total())

    def edge(self) -> Share | None:
        won = sum(games for (_, result), games in self.games.items() if result.winners)
        return share(self.wins(1), won, shift=-1 / self.seats)


def _from_logs(games: pl.LazyFrame) -> tuple[pl.DataFrame, bool]:
    """The first movers of the logged games, and whether the logs leave no doubt about them.

    A log files the set-up under the first turn. Where each later turn is one seat's, the first
    mover is the seat that ends that turn. Otherwise it is taken to be the one that starts it.
    """
    logged = games.head(LOGS_KEPT).select("game", *RESULT_COLUMNS, "table_log").collect()
    moves = logged.drop_nulls("table_log").explode("table_log").unnest("table_log")
    turns = moves.group_by("game", *RESULT_COLUMNS, "turn", maintain_order=True).agg(
        opens=pl.col("seat").first(), ends=pl.col("seat").last(), seats=pl.col("seat").n_unique()
    )
    is_first = pl.col("game").is_first_distinct()
    first, later = turns.filter(is_first), turns.filter(~is_first)
    if later["seats"].max() == 1:
        return first.with_columns(first_mover="ends"), first["opens"].equals(first["ends"])
    same_opener = (turns.group_by("game").agg(pl.col("opens").n_unique())["opens"] == 1).all()
    return first.with_columns(first_mover="opens"), same_opener or first["seats"].max() == 1


def _count(rows: pl.LazyFrame) -> Counter[tuple[int, Result]]:
    counts = rows.group_by("first_mover", *RESULT_COLUMNS).len().collect(engine="streaming")
    return Counter(
        {(row["first_mover"], read_result(row)): row["len"] for row in counts.iter_rows(named=True)}
    )


def count_turn_order(
    games: pl.LazyFrame, goes: pl.LazyFrame, outcomes: Outcomes, seats: int
) -> TurnOrder:
    """A game for one has no order, and so no games here."""
    if seats == 1 or not outcomes.results:
        return TurnOrder(seats)
    counts, notes = _count(goes), []
    if counts.total() < min(outcomes.results.total(), LOGS_KEPT):
        logged, sure = _from_logs(games)
        counts = _count(logged.lazy())
        notes = [] if sure and logged["first_mover"].n_unique() <= 1 else [FROM_LOGS]
    firsts = {first for first, _ in counts}
    if len(firsts) == 1:  # then it also holds for any games that lack their goes
        (first,) = firsts
        counts = Counter({(first, result): n for result, n in outcomes.results.items()})
    return TurnOrder(seats, Counter({key: n for key, n in counts.items() if key[0]}), notes)
