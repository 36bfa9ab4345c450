"""Where a claim's games come from."""

from collections.abc import Callable, Sequence

from sim.stats.stored_games import Scan
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.claims.plan import Claim
from sim.sweep.manifest import Manifest, Variant


class Games:
    """Plays variants, and measures each of them once until more are played."""

    def __init__(
        self, manifest: Manifest, scan: Scan, play: Callable[[Sequence[Variant]], None]
    ) -> None:
        self.manifest, self.scan, self._play = manifest, scan, play
        self.read: dict[str, int] = {}  # the most games asked for, by variant
        self._measured: dict[tuple[str, int, int, str], VariantMetrics] = {}

    def play(self, variants: Sequence[Variant]) -> None:
        self._measured.clear()
        self._play(variants)
        for variant in variants:
            self.read[variant.key] = max(variant.games, self.read.get(variant.key, 0))

    def metrics_of(self, claim: Claim, variant: Variant) -> VariantMetrics:
        """At the pace of the claim's own file, whatever else the run holds."""
        key = variant.key, variant.games, variant.twinned, repr((claim.file.pace, claim.paced))
        if key not in self._measured:
            own = {"pace": claim.file.pace, "variants": [claim.paced or variant]}
            self._measured[key] = VariantMetrics(
                self.manifest.model_copy(update=own), self.scan, variant
            )
        return self._measured[key]
