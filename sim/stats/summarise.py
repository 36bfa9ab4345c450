"""Measuring a whole run."""

from sim.stats.catalogue import run_metrics
from sim.stats.comparisons import compare, flips, seat_edges
from sim.stats.effects import grid_effects
from sim.stats.pace import read_pace
from sim.stats.samples import Sample
from sim.stats.seat_bias import MADE_BY_SEATS
from sim.stats.stored_games import MeasureError, Scan, calibration
from sim.stats.summary import Summary, VariantSummary
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.manifest import Manifest


def summarise(manifest: Manifest, scan: Scan) -> Summary:
    """Every metric of every variant, and their comparisons. `scan` gives a variant's games."""
    scale = calibration(manifest, scan)
    variants, samples = [], {}
    for variant in manifest.variants:
        summary, samples[variant.name] = _summarise(
            VariantMetrics(manifest, scan, variant, scale or 1.0)
        )
        variants.append(summary)
    metrics = run_metrics(manifest)
    comparisons = compare(manifest.variants, metrics, samples)
    effects, interactions = grid_effects(manifest, metrics, samples, comparisons)
    return Summary(
        manifest=manifest,
        metrics=metrics,
        variants=variants,
        comparisons=comparisons,
        seat_edges=seat_edges(manifest.variants, samples),
        effects=effects,
        interactions=interactions,
        flips=flips(manifest.variants, comparisons),
        pace=read_pace(manifest.pace),
        pace_scale=scale,
    )


def _summarise(games: VariantMetrics) -> tuple[VariantSummary, dict[str, Sample | None]]:
    samples: dict[str, Sample | None] = {}
    notes = []
    for name in games.metrics:
        try:
            samples[name] = games.sample(name)
        except MeasureError as error:
            samples[name] = None
            notes.append(f"The measure {name} is missing: {error}.")
            continue
        measure = games.manifest.measures.get(name)
        if measure and (count := games.measure(measure).moments.undefined):
            notes.append(
                f"The measure {name} leaves out {count:,} of the games, where it is not a finite "
                "number, as after a division by zero."
            )
    notes += [MADE_BY_SEATS] * (games.snowballing.beyond_seats is not None)
    summary = VariantSummary(
        variant=games.variant,
        games=games.games,
        metrics={name: sample.estimate() if sample else None for name, sample in samples.items()},
        used={name: sample.games if sample else 0 for name, sample in samples.items()},
        outcomes=games.outcomes,
        snowballing=games.snowballing,
        table_time=games.minutes.table_time,
        notes=notes,
    )
    return summary, samples
