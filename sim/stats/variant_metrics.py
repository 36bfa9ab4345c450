"""Any metric of one variant, by its name."""

from collections.abc import Sequence
from functools import cached_property

from sim.inputs.errors import fold, pick
from sim.stats.catalogue import Shown, as_played, list_metrics
from sim.stats.dict_counters import Keys, counter_of, never_seen, pooled, with_keys
from sim.stats.estimate import Estimate
from sim.stats.metrics import FAMILIES
from sim.stats.relevance import why_idle
from sim.stats.samples import Sample
from sim.stats.stored_games import StoredGames
from sim.stats.summary import MetricInfo
from sim.stats.unseen import check_key, with_metric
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

    def knowing(self, keys: Keys) -> "VariantMetrics":
        """These games, in which each of those keys has a metric too."""
        if (game := with_keys(self.manifest.game, keys)) is self.manifest.game:
            return self
        manifest = self.manifest.model_copy(update={"game": game})
        return VariantMetrics(manifest, self._scan, self.variant, self._pace_scale, self._context)

    def why_idle(self, metric: str) -> str:
        """A sentence, if in this kind of game a metric is null, cannot vary or repeats another."""
        info = self._info(metric)
        if counter := counter_of(self.manifest.game, info.dict_counter):
            if info.key in (keys := counter.keys or []):
                return ""
            why = never_seen(info.key, counter.name, keys)
            return f"{why[0].upper()}{why[1:]}."
        no_order = info.family == "order_wins" and not self.turn_order.games
        if self.games and (no_order or info.family == "first_player_edge"):
            return self.turn_order.why_no_edge
        return why_idle(info, self.outcomes)

    def _info(self, typed: str) -> MetricInfo:
        """A team, a score, a key or a numbered tag value that these games lack is a metric too."""
        if info := self._foreseen.get(typed) or self.metrics.get(typed):
            return info
        known, game = self.metrics, self.manifest.game
        check_key(game, typed, before_play=False)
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


def sharing_keys(sides: Sequence[VariantMetrics]) -> list[VariantMetrics]:
    """So that they compare: a key that any of them has counts 0 in the others."""
    keys = pooled(each.keys for each in sides)
    return [each.knowing(keys) for each in sides]
