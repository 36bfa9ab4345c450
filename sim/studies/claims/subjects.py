"""What a claim measures: a metric, a measure of the user's, or how many values a column takes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import polars as pl

from sim.inputs.errors import InputError, fold, pick
from sim.inputs.forms import about
from sim.stats.catalogue import MEASURE
from sim.stats.samples import Sample
from sim.stats.sql.columns import Context
from sim.stats.sql_measures import is_true_or_false, measure_expression
from sim.stats.summary import MetricInfo, Unit
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.claims.form import Measuring
from sim.studies.members import is_family, members_of, pick_metrics
from sim.studies.poor_standing import reads_standing
from sim.sweep.manifest import GameInfo, Measure, Variant
from sim.sweep.results import count_results
from sim.sweep.schema import games_schema

FIRST_BOT = "bot_wins"  # without a bot's name: the wins of the line-up's first bot
DISTINCT = "distinct"


@dataclass(frozen=True)
class Subject:
    source: str | Measure  # a metric's name, or a measure
    label: str  # a metric's or the user's; empty where the report has to describe it
    unit: Unit
    family: str
    group: str = "measures"
    on_standing: bool = False
    every: bool = False  # whether `source` ends in `.*`, and stands for all of a family

    def members(self, known: Mapping[str, MetricInfo]) -> list["Subject"]:
        if not self.every:
            return [self]
        infos = members_of(str(self.source), known)
        return [replace(self, source=info.name, label=info.label, every=False) for info in infos]

    def sample(self, games: VariantMetrics) -> Sample | None:
        """None also where these games lack the metric, as they may a team or a seat."""
        if isinstance(self.source, Measure):
            return games.sample(self.source)
        with suppress(InputError):
            return None if self.every else games.sample(self.source)
        return None

    def why_null(self, games: VariantMetrics) -> str:
        """A sentence, if this kind of game has no such value, however many more are played."""
        if self.every or isinstance(self.source, Measure) or games.sample(self.source):
            return ""
        # A game for one has always been inconclusive on these.
        solo = games.variant.seats == 1 and self.family in ("first_player_edge", "order_wins")
        return "" if solo else games.why_idle(self.source)

    @property
    def needs_twins(self) -> bool:
        return self.group == "settled"

    def distinct_values(self, games: pl.LazyFrame, info: GameInfo) -> int:
        assert isinstance(self.source, Measure)
        selected = measure_expression(Measure(expression=self.source.where or "true"), info)
        if self.source.expression == "winner":
            return _winning_sides(games.filter(selected))
        values = games.filter(selected).select(self.source.expression).drop_nulls()
        return int(values.unique().select(pl.len()).collect().item())


def _winning_sides(games: pl.LazyFrame) -> int:
    """The column `winner` has only the seats that won alone."""
    results = (result for result, _ in count_results(games))
    return len({side for each in results for side in each.winning_teams or each.winners})


def of_metric(
    typed: str, info: GameInfo, variant: Variant, measures: Mapping[str, Measure]
) -> Subject:
    first_bot = fold(typed) == FIRST_BOT
    typed = f"{FIRST_BOT}.{variant.bots[0]}" if first_bot else typed
    metric = pick_metrics(typed, info, variant.seats, variant.bots, measures)
    if metric.group == "snowballing" and info.standing is None:
        raise InputError(f"{metric.name} needs a standing, and {info.name} defines none")
    if metric.family == FIRST_BOT and len(set(variant.bots)) == 1:
        raise InputError(f'{FIRST_BOT} needs different bots, as in bots = "mcts:100,scripted"')
    source, label = measures.get(metric.name, metric.name), "" if first_bot else metric.label
    on_standing = reads_standing(source, metric.group, info)
    kind = metric.unit, metric.family, metric.group
    return Subject(source, label, *kind, on_standing, is_family(metric))


def read_subject(
    form: Measuring, info: GameInfo, variant: Variant, measures: Mapping[str, Measure]
) -> Subject:
    """What `form` measures in this variant's games. An InputError if they cannot tell it."""
    if form.metric is not None:
        with about("metric"):
            return of_metric(form.metric, info, variant, measures)
    if form.measure is not None:
        with about("measure"):
            measure = Measure(expression=form.measure, where=form.where)
            is_share = is_true_or_false(measure, info, Context(variant.bots))
            unit: Unit = "share" if is_share else "number"
            on_standing = reads_standing(measure, "measures", info)
            return Subject(measure, "", unit, MEASURE, on_standing=on_standing)
    with about(DISTINCT):
        columns = set(games_schema(info)) - {"variant", "standings", "table_log"}
        column = pick(form.distinct or "", sorted(columns), "a column of the games")
        measure_expression(
            Measure(expression="true", where=form.where), info, Context(variant.bots)
        )
    return Subject(Measure(expression=column, where=form.where), "", "number", DISTINCT)
