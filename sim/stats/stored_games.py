"""One variant's games, read only as far as the metrics that are asked for need."""

from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from sim.inputs.errors import InputError, shorten
from sim.stats.counters import counter_expressions
from sim.stats.dict_counters import Keys, KeySums, count_keys, dict_counters
from sim.stats.feedback import Feedback
from sim.stats.minutes import Minutes, measure_minutes
from sim.stats.pace import read_pace
from sim.stats.samples import Floats
from sim.stats.settled import Settled, measure_settled
from sim.stats.snowballing import Snowballing, measure_snowballing
from sim.stats.sql.columns import Context, context_of
from sim.stats.sql.values import MeasureError
from sim.stats.sql_measures import read_measure
from sim.stats.standings import read_blocks
from sim.stats.tags.measuring import SeatTags
from sim.stats.tally import ColumnSums, Outcomes, count_outcomes, sum_columns
from sim.stats.trainings import Jackknife, Split
from sim.stats.turn_order import TurnOrder, count_turn_order
from sim.sweep.manifest import Manifest, Measure, Variant
from sim.sweep.tables import GAMES, GOES, TWINS


class Scan(Protocol):
    """Gives one of a variant's tables."""

    def __call__(self, variant: Variant, table: str = GAMES) -> pl.LazyFrame: ...


class StoredGames:
    """Each pass over the games is made once, so make a new one after more games are played.

    `pace_scale` saves calibrating again, if the caller has it from `calibration`. Likewise
    `context`, from `context_of`, saves looking at a sweep's other variants again.
    """

    def __init__(
        self,
        manifest: Manifest,
        scan: Scan,
        variant: Variant,
        pace_scale: float | None = None,
        context: Context | None = None,
    ) -> None:
        self.manifest, self.variant = manifest, variant
        self._scan, self._pace_scale, self._context = scan, pace_scale, context
        self._measures: dict[tuple[str, str | None], ColumnSums] = {}
        self.split = Split.of(variant)

    @cached_property
    def jackknife(self) -> "Jackknife[StoredGames]":
        """Its `sample` gives any estimator's result with the luck of training."""
        return self.split.jackknife(self, lambda training: _Rest(self, training))

    def measure(self, measure: Measure) -> ColumnSums:
        """A MeasureError if it fails on these games, or if we refuse one that a run has stored."""
        key = measure.expression, measure.where
        if key not in self._measures:
            # A file has the name that its variant had when it was played.
            rows = self.rows.with_columns(variant=pl.lit(self.variant.name))
            try:
                formula = read_measure(measure, self.manifest.game, self._measure_context)
                sums = sum_columns(rows, self.games, {"value": formula.numbers()})["value"]
            except InputError as error:
                raise MeasureError(str(error)) from None
            except MeasureError as error:
                cause = str(error).partition("\n")[0]  # Polars adds where it happened
                raise MeasureError(f"{shorten(key[0])} cannot be computed: {cause}") from None
            self._measures[key] = replace(sums, boolean=formula.is_true_or_false)
        return self._measures[key]

    @cached_property
    def _measure_context(self) -> Context:
        """A study judges each line-up alone, and may yet add variants with more seats."""
        context = self._context or context_of(self.manifest, self._scan)
        if self.manifest.kind == "sweep":
            return context
        names = [*context.variants, self.variant.name]
        return replace(context, bots=self.variant.bots, variants=names)

    @cached_property
    def games(self) -> int:
        return self.outcomes.results.total()

    @cached_property
    def outcomes(self) -> Outcomes:
        return count_outcomes(self.rows, self.variant)

    @cached_property
    def lengths(self) -> tuple[Floats, Floats]:
        return self.outcomes.histogram()

    @cached_property
    def counters(self) -> dict[str, ColumnSums]:
        expressions = counter_expressions(self.manifest.game, self.variant.seats)
        return sum_columns(self.rows, self.games, expressions)

    @cached_property
    def keys(self) -> Keys:
        """Those that these games have in their dict counters."""
        game = self.manifest.game
        return count_keys(game, self.rows) if dict_counters(game) else {}

    @cached_property
    def dict_counters(self) -> dict[str, KeySums]:
        """For the keys that the manifest lists."""
        return {
            c.name: KeySums(c, self.rows, self.games) for c in dict_counters(self.manifest.game)
        }

    @cached_property
    def tags(self) -> SeatTags:
        variant, together = self.variant, self.outcomes.cooperative
        goes, tried = self._scan(variant, GOES), variant.tag_origins
        return SeatTags(self.manifest, variant, self.rows, goes, self.games, together, tried)

    @cached_property
    def snowballing(self) -> Snowballing:
        if self.manifest.game.standing is None or not self.games:
            return Snowballing()
        turns = float(np.average(self.lengths[0], weights=self.lengths[1]))
        seats = self.variant.seats
        tags = [counter.name for counter in self.manifest.game.counters if counter.tag]
        feedback = Feedback(self.rows, self._scan(self.variant, GOES), tags, self.split)
        blocks = read_blocks(self.rows, self.games, seats, turns)
        return measure_snowballing(blocks, feedback, self.split)

    @cached_property
    def settled(self) -> Settled:
        twins = self._scan(self.variant, TWINS)
        return measure_settled(self.rows, twins, self.variant.rotate, self.split)

    @cached_property
    def turn_order(self) -> TurnOrder:
        goes = self._scan(self.variant, GOES)
        return count_turn_order(self.rows, goes, self.outcomes, self.variant.seats)

    @cached_property
    def minutes(self) -> Minutes:
        return measure_minutes(
            self.rows,
            self.jackknife.map(lambda games: games.lengths),
            self.split,
            self.variant.seats,
            read_pace(self.manifest.pace),
            seed=f"{self.manifest.seed} {self.variant.key}",
            scale=self._pace_scale or calibration(self.manifest, self._scan) or 1.0,
        )

    @cached_property
    def rows(self) -> pl.LazyFrame:
        return self._scan(self.variant)


class _Rest(StoredGames):
    """A variant's games without those of one training."""

    def __init__(self, whole: StoredGames, training: int) -> None:
        def scan(variant: Variant, table: str = GAMES) -> pl.LazyFrame:
            return whole.split.without(training, whole._scan(variant, table))

        super().__init__(whole.manifest, scan, whole.variant)
        self._whole = whole

    @cached_property
    def _measure_context(self) -> Context:
        return self._whole._measure_context


def calibration(manifest: Manifest, scan: Scan) -> float | None:
    """What durations are multiplied by, for the first variant's median to be the designer's.

    None if the designer gave no median, or that variant has no table time to match it with.
    """
    wanted = read_pace(manifest.pace).median_minutes
    if wanted is None:
        return None
    median = StoredGames(manifest, scan, manifest.variants[0], pace_scale=1.0).minutes.median
    return wanted / median.value if median and median.value > 0 else None
