"""Passes over all of a variant's games, in memory that does not grow with their number."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum

import numpy as np
import polars as pl

from sim.engine.contract.result import Result
from sim.stats.means import Moments
from sim.stats.samples import FEW, Floats, Sample
from sim.stats.scores import Scores, sum_scores
from sim.stats.teams import Lineup, Team, are_equal, count_teams, first_partners, tie_a_seat
from sim.sweep.manifest import Variant
from sim.sweep.results import RESULT_COLUMNS, SCORE_COLUMNS, count_results
from sim.sweep.schema import LOWEST_WINS

# Sums are taken over batches of this size, so that their last digits do not depend on the files.
BATCH = 100_000


@dataclass
class Outcomes:
    """How many games had each length, result and winning bots, and so what kind of game it is."""

    lengths: Counter[int] = field(default_factory=Counter)
    results: Counter[Result] = field(default_factory=Counter)  # without their scores
    winning_bots: Counter[tuple[str, ...]] = field(default_factory=Counter)  # a bot a winning seat
    scores: Scores = field(default_factory=Scores)

    def _count(self, wanted: Callable[[Result], object]) -> int:
        return sum(games for result, games in self.results.items() if wanted(result))

    def parts(self, seat: int) -> Counter[float]:
        """Games by this seat's part of the win."""
        parts: Counter[float] = Counter()
        for result, games in self.results.items():
            parts[result.share(seat)] += games
        return parts

    def bot_parts(self, bot: str) -> Counter[float]:
        """The games with a winner, by the parts of all this bot's seats together."""
        parts: Counter[float] = Counter()
        for bots, games in self.winning_bots.items():
            parts[bots.count(bot) / len(bots)] += games
        return parts

    def wins(self, seat: int) -> float:
        """A win that k seats hold counts 1/k."""
        return _sum(self.parts(seat))

    @property
    def bots(self) -> Counter[str]:
        """Each bot's wins, which are fractions where seats win together."""
        names = sorted({bot for bots in self.winning_bots for bot in bots})
        return Counter({bot: _sum(self.bot_parts(bot)) for bot in names})

    def bots_win_together(self, seated: Sequence[str]) -> bool:
        """Whether unlike bots were so mixed into teams that none could ever win more than par."""
        pars = {bot: seated.count(bot) / len(seated) for bot in seated}
        mixed = len(pars) > 1 and self.won >= FEW and not self.cooperative
        return mixed and all(self.bot_parts(bot).keys() == {par} for bot, par in pars.items())

    def ended(self, ending: str) -> int:
        return self._count(lambda result: result.ending == ending)

    @cached_property
    def won(self) -> int:
        return self._count(lambda result: result.winners)

    @cached_property
    def draws(self) -> int:
        return self._count(lambda result: result.drawn)

    @cached_property
    def losses(self) -> int:
        return self._count(lambda result: result.lost)

    @cached_property
    def shared(self) -> int:
        """Games that more than one side won."""
        return self._count(lambda result: result.winning_sides > 1)

    @cached_property
    def unfinished(self) -> int:
        return self._count(lambda result: not result.finished)

    @cached_property
    def lost_by(self) -> dict[str, int]:
        """Lost games by their ending, the commonest first. An ending may also have won games."""
        lost: Counter[str] = Counter()
        for result, games in self.results.items():
            if result.lost:
                lost[result.ending] += games
        return dict(sorted(lost.items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def lineups(self) -> Counter[Lineup]:
        """The games that had teams, by each seat's team."""
        lineups: Counter[Lineup] = Counter()
        for result, games in self.results.items():
            if result.teams:
                lineups[result.teams] += games
        return lineups

    @cached_property
    def teams(self) -> dict[str, Team]:
        return count_teams(self.results)

    @property
    def team_names(self) -> tuple[str, ...]:
        return tuple(self.teams)

    @cached_property
    def most_teams(self) -> int:
        """In one game."""
        return max((len(set(lineup)) for lineup in self.lineups), default=0)

    @cached_property
    def _always_teams(self) -> bool:
        """A game without a winner may have ended before its teams were formed."""
        return bool(self.lineups) and not self._count(lambda r: r.winners and not r.teams)

    @property
    def cooperative(self) -> bool:
        return self._always_teams and self.most_teams == 1

    @property
    def fixed_teams(self) -> bool:
        """Whether each seat was always in the same team, as it also is in a co-operative game."""
        return self._always_teams and len(self.lineups) == 1

    @cached_property
    def equal_teams(self) -> bool:
        """Whether there are teams, and each game's were all of one size."""
        return bool(self.lineups) and are_equal(self.lineups)

    @cached_property
    def side_sizes(self) -> frozenset[frozenset[int]]:
        """For each kind of game with a winner or teams: the sizes of its rival sides."""
        games = (Counter(r.teams) for r in self.results if r.teams or r.winners)
        return frozenset(
            frozenset(sizes.values() if len(sizes) > 1 else () if sizes else (1,))
            for sizes in games
        )

    @cached_property
    def seats_have_par(self) -> bool:
        """Whether 1 / players is a seat's fair share: not if one is tied to a team."""
        return not (self.cooperative or (self._always_teams and tie_a_seat(self.lineups)))

    def partners(self, seats: int) -> list[int]:
        """For each seat, the first that was always in its team."""
        return self._partners or list(range(1, seats + 1))

    @cached_property
    def _partners(self) -> list[int]:
        return first_partners(self.lineups) if self._always_teams else []

    @property
    def scored(self) -> bool:
        return self.scores.games > 0

    @property
    def only_scored(self) -> bool:
        """Whether there is one side, which always wins, so that only its score tells anything."""
        one_side = self.cooperative or self.scores.every.total == self.scores.games
        return self.scored and one_side and not self.losses and not self.draws

    def histogram(self) -> tuple[Floats, Floats]:
        """The lengths in rising order, and the games of each."""
        values, counts = np.array(sorted(self.lengths.items()), dtype=float).reshape(-1, 2).T
        return values, counts


def split_alike(outcomes: Sequence[Outcomes]) -> bool:
    """Whether these variants divide a win among partners alike, so that a seat's part compares."""
    sizes = [each.side_sizes for each in outcomes if each.side_sizes]
    one_kind = len({each.cooperative for each in outcomes}) == 1
    return one_kind and (not sizes or bool(frozenset.intersection(*sizes)))


def _sum(parts: Mapping[float, int]) -> float:
    total = fsum(part * games for part, games in parts.items())
    return int(total) if total.is_integer() else total


def count_outcomes(games: pl.LazyFrame, variant: Variant) -> Outcomes:
    mixed = len(set(variant.bots)) > 1
    outcomes, scored = Outcomes(), False
    rows = games.with_columns(_scored=pl.col(LOWEST_WINS).is_not_null())
    for result, row in count_results(
        rows, "turns", "_scored", of_winners="bots" if mixed else None
    ):
        outcomes.lengths[row["turns"]] += row["len"]
        outcomes.results[result] += row["len"]
        scored |= row["_scored"]
        if result.winners:
            bots = sorted(row["bots"]) if mixed else variant.bots[: len(result.winners)]
            outcomes.winning_bots[tuple(bots)] += row["len"]
    if scored:
        rows = games.select(*RESULT_COLUMNS, *SCORE_COLUMNS)
        outcomes.scores = sum_scores(batches(rows, outcomes.results.total()), variant.seats)
    return outcomes


@dataclass
class ColumnSums:
    """The values of one expression, without its nulls."""

    moments: Moments = field(default_factory=Moments)
    boolean: bool = False

    def sample(self) -> Sample | None:
        return self.moments.sample(self.boolean)


def sum_columns(
    games: pl.LazyFrame, count: int, expressions: Mapping[str, pl.Expr]
) -> dict[str, ColumnSums]:
    """One pass for all the expressions. `count` is the number of games."""
    columns = {name: ColumnSums() for name in expressions}
    if not columns:
        return columns
    # The game's index stretches an expression that is a constant to one value a game.
    named = [expression.alias(str(i)) for i, expression in enumerate(expressions.values())]
    for batch in batches(games.select(*named, "game"), count):
        for column, values in zip(columns.values(), batch, strict=False):
            column.boolean = values.dtype == pl.Boolean
            column.moments.add(values.drop_nulls().to_numpy().astype(float))
    return columns


def batches(rows: pl.LazyFrame, count: int) -> Iterator[pl.DataFrame]:
    if count <= BATCH:
        yield rows.collect()
    else:
        yield from rows.collect_batches(chunk_size=BATCH)
