"""Who sits where in the games of one variant's ladder, and what those games add up to."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import polars as pl

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.loading.exposure import seat_bias
from sim.stats.tally import sum_columns
from sim.studies.ladder.scores import Rung, VariantRungs
from sim.studies.ladder.sides import Places, rung_of
from sim.studies.ladder.together import Record, VariantRecords
from sim.sweep.manifest import Variant
from sim.sweep.partners import fixed_teams, holding
from sim.sweep.plan import make_variant
from sim.sweep.results import RESULT_COLUMNS, read_result
from sim.sweep.run import Run
from sim.sweep.schema import LOWEST_WINS, SCORES


def _results(games: pl.LazyFrame, by: pl.Expr) -> Counter[tuple[int, Result]]:
    counts = games.group_by(by.alias("by"), *RESULT_COLUMNS).len().collect(engine="streaming")
    tally = Counter[tuple[int, Result]]()
    for row in counts.iter_rows(named=True):
        tally[row["by"], read_result(row)] += row["len"]
    return tally


def _record(run: Run, match: Variant) -> Record:
    games, counts = run.scan(match), Counter[str]()
    for (_, result), count in _results(games, pl.col("game") * 0).items():
        counts["wins" if result.winners else "losses" if result.finished else "unfinished"] += count
    columns = {SCORES: pl.col(SCORES).list.first(), LOWEST_WINS: pl.col(LOWEST_WINS)}
    scores, lowest = (each.moments for each in sum_columns(games, match.games, columns).values())
    ends = counts["wins"], counts["losses"], counts["unfinished"]
    return Record(match.bots[0], *ends, scores.mean(), lowest.total > lowest.games / 2)


@dataclass(frozen=True)
class Matches:
    variant: Variant
    bots: list[str]  # the weakest first
    places: Places  # what the stronger bot holds in turn: whole teams, or else single seats
    lineups: list[list[Variant]]  # those of each rung, or with one side that of each bot

    @property
    def one_sided(self) -> bool:
        return len(self.places) == 1

    @property
    def to_play(self) -> list[Variant]:
        return [match for listed in self.lineups for match in listed]

    @property
    def cautions(self) -> list[str]:
        """What misleads any of the bots."""
        biases = (seat_bias(match.hidden_choices or []) for match in self.to_play)
        return next(filter(None, biases), [])

    def _rung(self, run: Run, weaker: str, stronger: str, matches: list[Variant]) -> Rung:
        first_seat = (pl.col("bots").list.eval(pl.element() == stronger)).list.arg_max() + 1
        firsts = [place[0] for place in self.places]
        results = _results(pl.concat(map(run.scan, matches)), first_seat)
        tally = {(firsts.index(seat), result): games for (seat, result), games in results.items()}
        return rung_of(stronger, weaker, self.places, tally)

    def rungs(self, run: Run) -> VariantRungs:
        each = zip(pairwise(self.bots), self.lineups, strict=True)
        rungs = [self._rung(run, *pair, matches) for pair, matches in each]
        return VariantRungs(
            self.variant.name, self.variant.rules, rungs, self.variant.notes, self.cautions
        )

    def records(self, run: Run) -> VariantRecords:
        records = [_record(run, match) for match in self.to_play]
        return VariantRecords(
            self.variant.name, self.variant.rules, records, self.variant.notes, self.cautions
        )


def plan_matches(game: Game, variant: Variant, bots: list[str], games: int) -> Matches:
    """With games enough for the stronger bot to hold each place equally often."""
    rules, seats = game.rules(variant.rules), variant.seats
    places = fixed_teams(game, rules) or [(seat + 1,) for seat in range(seats)]
    each = ceil(games / len(places))

    def rung(weaker: str, stronger: str) -> list[Variant]:
        if len(places) == seats:
            return [make_variant(game, rules, (stronger, weaker), each * seats)]
        lineups = (holding(team, seats, stronger, weaker) for team in places)
        return [make_variant(game, rules, lineup, each, fixed_seats=True) for lineup in lineups]

    if len(places) == 1:
        return Matches(
            variant, bots, places, [[make_variant(game, rules, [b], games)] for b in bots]
        )
    return Matches(variant, bots, places, [rung(*pair) for pair in pairwise(bots)])
