"""What the stored games of a ladder's matches add up to."""

from collections import Counter
from dataclasses import replace
from math import nan

import polars as pl

from sim.engine.contract.result import Result
from sim.stats.samples import share
from sim.stats.tally import sum_columns
from sim.stats.trainings import Split
from sim.studies.ladder.scores import Rung
from sim.studies.ladder.sides import Places, Tally, rung_of
from sim.studies.ladder.together import Record
from sim.sweep.manifest import Variant
from sim.sweep.results import RESULT_COLUMNS, read_result
from sim.sweep.run import Run
from sim.sweep.schema import LOWEST_WINS, SCORES


def _results(games: pl.LazyFrame, by: pl.Expr) -> Counter[tuple[int, Result]]:
    counts = games.group_by(by.alias("by"), *RESULT_COLUMNS).len().collect(engine="streaming")
    tally = Counter[tuple[int, Result]]()
    for row in counts.iter_rows(named=True):
        tally[row["by"], read_result(row)] += row["len"]
    return tally


def count_record(run: Run, match: Variant) -> Record:
    """Of a table at which one bot holds every seat."""

    def record_of(games: pl.LazyFrame) -> Record:
        counts = Counter[str]()
        for (_, result), count in _results(games, pl.col("game") * 0).items():
            end = "wins" if result.winners else "losses" if result.finished else "unfinished"
            counts[end] += count
        columns = {SCORES: pl.col(SCORES).list.first(), LOWEST_WINS: pl.col(LOWEST_WINS)}
        scores, lowest = (c.moments for c in sum_columns(games, match.games, columns).values())
        ends = counts["wins"], counts["losses"], counts["unfinished"]
        return Record(match.bots[0], *ends, scores.mean(), lowest.total > lowest.games / 2)

    records = Split.of(match).tables(run.scan(match)).map(record_of)
    wins = records.sample(lambda each: share(each.wins, each.games))
    score = records.sample(lambda each: each.score)
    return replace(records.whole, score=score, luck=wins.luck if wins else None)


def count_rung(
    run: Run, matches: list[Variant], places: Places, weaker: str, stronger: str
) -> Rung:
    """The `matches` have the same rules and bots, and so the same trainings."""
    first_seat = (pl.col("bots").list.eval(pl.element() == stronger)).list.arg_max() + 1
    firsts = [place[0] for place in places]

    def tally_of(games: pl.LazyFrame) -> Tally:
        results = _results(games, first_seat).items()
        return {(firsts.index(seat), result): count for (seat, result), count in results}

    def share_in(tally: Tally) -> tuple[float, int]:
        if len({place for place, _ in tally}) < len(places):
            return nan, 0
        rung = rung_of(stronger, weaker, places, tally)
        return rung.share, rung.games

    tallies = Split.of(matches[0]).tables(pl.concat(map(run.scan, matches))).map(tally_of)
    return replace(rung_of(stronger, weaker, places, tallies.whole), luck=tallies.luck(share_in))
