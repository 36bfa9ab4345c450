"""Any metric of one variant, by its name."""

from functools import cached_property

from sim.inputs.errors import pick
from sim.stats.catalogue import as_played, list_metrics
from sim.stats.estimate import Estimate
from sim.stats.metrics import FAMILIES
from sim.stats.relevance import why_idle
from sim.stats.samples import Sample
from sim.stats.stored_games import StoredGames
from sim.stats.summary import MetricInfo
from sim.sweep.manifest import Measure


class VariantMetrics(StoredGames):
    """Hands the stored games to a built-in metric's estimator, or to a user's measure."""

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        manifest, variant = self.manifest, self.variant
        game = as_played(manifest.game, [self.outcomes])
        return list_metrics(game, variant.seats, variant.bots, manifest.measures)

    def why_idle(self, metric: str) -> str:
        """A sentence, if in this kind of game a metric is null, cannot vary or repeats another."""
        info = self._info(metric)
        if info.family == "first_player_edge":
            return self.turn_order.why_no_edge
        if info.family == "order_wins" and not self.turn_order.games:
            return self.turn_order.why_no_edge
        return why_idle(info, self.outcomes)

    def _info(self, typed: str) -> MetricInfo:
        return self.metrics[pick(typed, self.metrics, f"a metric of {self.manifest.game.name}")]

    def sample(self, metric: str | Measure) -> Sample | None:
        """A metric by name, or any measure. None if it cannot be had from these games."""
        if isinstance(metric, Measure):
            return self.measure(metric).sample()
        name = self._info(metric).name
        if name in self.manifest.measures:
            return self.sample(self.manifest.measures[name])
        family, dot, member = name.partition(".")
        estimator = FAMILIES[family].estimator
        return estimator(self, member) if dot else estimator(self)

    def estimate(self, metric: str | Measure) -> Estimate | None:
        sample = self.sample(metric)
        return sample.estimate() if sample else None
