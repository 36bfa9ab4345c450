"""Any metric of one variant, by its name."""

from functools import cached_property

from sim.inputs.errors import fold, pick
from sim.stats.catalogue import Shown, as_played, list_metrics
from sim.stats.estimate import Estimate
from sim.stats.metrics import FAMILIES
from sim.stats.relevance import why_idle
from sim.stats.samples import Sample
from sim.stats.stored_games import StoredGames
from sim.stats.summary import MetricInfo
from sim.stats.unseen import with_metric
from sim.sweep.manifest import GameInfo, Measure


class VariantMetrics(StoredGames):
    """Hands the stored games to a built-in metric's estimator, or to a user's measure."""

    @property
    def shown(self) -> Shown:
        return Shown(self.outcomes.team_names, self.outcomes.scored, tuple(self.tags.keys))

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        game = as_played(self.manifest.game, self.shown)
        return self._foreseen if game is self.manifest.game else self._listed(game)

    @cached_property
    def _foreseen(self) -> dict[str, MetricInfo]:
        """Those that can be named without a pass over the games."""
        return self._listed(self.manifest.game)

    def _listed(self, game: GameInfo) -> dict[str, MetricInfo]:
        return list_metrics(game, self.variant.seats, self.variant.bots, self.manifest.measures)

    def why_idle(self, metric: str) -> str:
        """A sentence, if in this kind of game a metric is null, cannot vary or repeats another."""
        info = self._info(metric)
        no_order = info.family == "order_wins" and not self.turn_order.games
        if self.games and (no_order or info.family == "first_player_edge"):
            return self.turn_order.why_no_edge
        return why_idle(info, self.outcomes)

    def _info(self, typed: str) -> MetricInfo:
        """A team, a score or a numbered tag value that these games lack is a metric too."""
        if info := self._foreseen.get(typed) or self.metrics.get(typed):
            return info
        known, game = self.metrics, self.manifest.game
        if fold(typed) not in map(fold, known):
            known = known | self._listed(with_metric(game, typed))
        return known[pick(typed, known, f"a metric of {game.name}")]

    def sample(self, metric: str | Measure) -> Sample | None:
        """A metric by name, or any measure. None if it cannot be had from these games."""
        if isinstance(metric, Measure):
            return self.jackknife.sample(lambda games: games.measure(metric).sample())
        name = self._info(metric).name
        if name in self.manifest.measures:
            return self.sample(self.manifest.measures[name])
        family, dot, member = name.partition(".")
        estimator, keys = FAMILIES[family].estimator, [member] if dot else []
        return self.jackknife.sample(lambda games: estimator(games, *keys))

    def estimate(self, metric: str | Measure) -> Estimate | None:
        sample = self.sample(metric)
        return sample.estimate() if sample else None
