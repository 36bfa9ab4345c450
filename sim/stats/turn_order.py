"""Who moved first, and the wins counted round the table from that seat."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import polars as pl

from sim.engine.contract.result import Result
from sim.stats.first_team import first_team_edge, starts_unevenly
from sim.stats.parts import logs_in_parts
from sim.stats.samples import Sample, Share, share_of_parts
from sim.stats.tally import Outcomes
from sim.stats.teams import part_of
from sim.sweep.manifest import LOGS_KEPT
from sim.sweep.results import RESULT_COLUMNS, count_results
from sim.sweep.schema import WAITS

FROM_LOGS = (
    "An earlier release played these games, and did not store who moved first. That is read from "
    f"the moves of the first {LOGS_KEPT}. Run the sweep again to have it for all."
)
TOGETHER = "In a co-operative game all players win or lose together."
NO_FIRST = (
    "There is no first player in a game for one, or where several make the first move at once."
)
SAME_TEAM_FIRST = (
    "The first player’s edge is left out. Too few games had a winner and were started by another "
    "team than the usual one, so moving first cannot be told from being in that team."
)
TEAM_FOR_TEAM = (
    "The first player is in some teams more often than the others are. Its edge leaves that out: "
    "it compares a team that starts with the same team when it does not."
)


@dataclass(frozen=True)
class TurnOrder:
    """Games by their first mover, from 1, and their result."""

    seats: int
    games: Counter[tuple[int, Result]] = field(default_factory=Counter)
    doubts: list[str] = field(default_factory=list)  # about who moved first

    @property
    def starters(self) -> dict[int, int]:
        """Games by their first mover."""
        counts: Counter[int] = Counter()
        for (first, _), games in self.games.items():
            counts[first] += games
        return dict(sorted(counts.items()))

    @cached_property
    def by_seat(self) -> Outcomes:
        return self._outcomes(turned=False)

    @cached_property
    def by_place(self) -> Outcomes:
        """With the seats of each game numbered round the table from its first mover."""
        return self._outcomes(turned=True)

    def _outcomes(self, turned: bool) -> Outcomes:
        results: Counter[Result] = Counter()
        for (first, result), games in self.games.items():
            by = first - 1 if turned else 0
            winners = tuple(sorted((seat - 1 - by) % self.seats + 1 for seat in result.winners))
            results[Result(winners, result.ending, result.teams[by:] + result.teams[:by])] += games
        return Outcomes(results=results)

    def wins(self, place: int) -> float:
        """Of the seat at this place round the table, where the first mover has 1."""
        return self.by_place.wins(place)

    def share_of_all(self, place: int) -> Share | None:
        return share_of_parts(self.by_place.parts(place), self.games.total())

    def edge(self) -> Sample | None:
        return self._edge

    @property
    def _team_for_team(self) -> bool:
        outcomes = self.by_seat
        return bool(outcomes.lineups) and not (outcomes.fixed_teams and outcomes.equal_teams)

    @cached_property
    def goes_with_team(self) -> bool:
        """Whether the wins of a place in the order are partly those of the team that it is in."""
        return self._team_for_team and starts_unevenly(self.games)

    @cached_property
    def _edge(self) -> Sample | None:
        outcomes = self.by_seat
        if not outcomes.lineups:
            return share_of_parts(self.by_place.parts(1), outcomes.won, -1 / self.seats)
        if outcomes.cooperative:
            return None
        if self._team_for_team:
            return first_team_edge(self.games, self.seats)
        parts: Counter[float] = Counter()
        for (first, result), games in self.games.items():
            if result.winners:
                parts[part_of(result.teams[first - 1], result)] += games
        return share_of_parts(parts, outcomes.won, -1 / outcomes.most_teams)

    @property
    def why_no_edge(self) -> str:
        """A sentence, if it is the kind of game that leaves it without one."""
        if not self.games:
            return NO_FIRST
        if self.by_seat.cooperative:
            return TOGETHER
        return SAME_TEAM_FIRST * bool(self.by_seat.won and self._edge is None)

    @property
    def notes(self) -> list[str]:
        if self.why_no_edge == SAME_TEAM_FIRST:
            return [*self.doubts, SAME_TEAM_FIRST]
        return self.doubts + [TEAM_FOR_TEAM] * self.goes_with_team


def _kinds_of_turn(logged: pl.DataFrame) -> pl.DataFrame:
    """Each game's first turn, then one of each kind: who opens and ends it, and how many move."""
    moves = logged.explode("table_log").unnest("table_log")
    turns = moves.group_by("game", *RESULT_COLUMNS, "turn", maintain_order=True).agg(
        opens=pl.col("seat").first(), ends=pl.col("seat").last(), seats=pl.col("seat").n_unique()
    )
    is_first = pl.col("game").is_first_distinct().alias("is_first")
    return turns.filter(pl.struct("game", is_first, "opens", "ends", "seats").is_first_distinct())


def _from_logs(games: pl.LazyFrame) -> tuple[pl.DataFrame, bool]:
    """The first movers of the logged games, and whether the logs leave no doubt about them.

    A log files the set-up under the first turn. Where each later turn is one seat's, the first
    mover is the seat that ends that turn. Otherwise it is taken to be the one that starts it.
    """
    logged = games.select("game", *RESULT_COLUMNS, "table_log")
    parts = chain([logged.clear().collect()], logs_in_parts(logged, LOGS_KEPT))
    turns = pl.concat(map(_kinds_of_turn, parts))
    is_first = pl.col("game").is_first_distinct()
    first, later = turns.filter(is_first), turns.filter(~is_first)
    if later["seats"].max() == 1:
        return first.with_columns(first_mover="ends"), first["opens"].equals(first["ends"])
    same_opener = (turns.group_by("game").agg(pl.col("opens").n_unique())["opens"] == 1).all()
    return first.with_columns(first_mover="opens"), same_opener or first["seats"].max() == 1


def _moves_at_once(games: pl.LazyFrame) -> bool:
    """If so, the order of a log's entries need not be one in which anybody moved."""
    return bool(games.head(LOGS_KEPT).select(pl.col(WAITS).list.any().any()).collect().item())


def _count(rows: pl.LazyFrame) -> Counter[tuple[int, Result]]:
    counts: Counter[tuple[int, Result]] = Counter()
    for result, row in count_results(rows, "first_mover"):
        counts[row["first_mover"], result] += row["len"]
    return counts


def count_turn_order(
    games: pl.LazyFrame, goes: pl.LazyFrame, outcomes: Outcomes, seats: int
) -> TurnOrder:
    """A game for one has no order, and so no games here."""
    if seats == 1 or not outcomes.results:
        return TurnOrder(seats)
    counts, notes = _count(goes), []
    if counts.total() < min(outcomes.results.total(), LOGS_KEPT) and not _moves_at_once(games):
        logged, sure = _from_logs(games)
        counts = _count(logged.lazy())
        notes = [] if sure and logged["first_mover"].n_unique() <= 1 else [FROM_LOGS]
    firsts = {first for first, _ in counts}
    if len(firsts) == 1:  # then it also holds for any games that lack their goes
        (first,) = firsts
        counts = Counter({(first, result): n for result, n in outcomes.results.items()})
    return TurnOrder(seats, Counter({key: n for key, n in counts.items() if key[0]}), notes)
