"""Measuring a whole run."""

import re
from collections.abc import Mapping, Sequence

from sim.engine.contract.state import MOST_KEYS
from sim.inputs.errors import fold
from sim.stats.catalogue import run_metrics
from sim.stats.comparisons import compare, flips
from sim.stats.dict_counters import count_keys, dict_counters, keys_left_out, pooled, with_keys
from sim.stats.edges import bot_edges, first_team_edges, seat_edges, team_edges
from sim.stats.effects import grid_effects
from sim.stats.metrics import first_player_edge
from sim.stats.pace import read_pace
from sim.stats.samples import Sample
from sim.stats.sql.columns import context_of
from sim.stats.sql.values import MeasureError
from sim.stats.stored_games import Scan, calibration
from sim.stats.summary import Summary, VariantSummary
from sim.stats.variant_metrics import VariantMetrics
from sim.stats.widening import clearly_differing, widening
from sim.sweep.manifest import Manifest

CUT_LIST = (
    "An earlier release played these games, and cut the list {} to one item a seat. No metric or "
    "measure that reads it has a value; play the sweep again with --fresh to get them."
)
FIXED_ORDER = (
    "An earlier release played these games, and each bot always followed the same other one. That "
    "alone can decide which bot wins, so play the sweep again with --fresh before you compare them."
)
BOTS_TOGETHER = (
    "Every winning team had the same mix of bots, so these games cannot show which bot is "
    "stronger. Order the line-up so that partners have the same bot."
)


def summarise(
    manifest: Manifest, scan: Scan, cut: Mapping[str, Sequence[str]] | None = None
) -> Summary:
    """Every metric of every variant, and their comparisons. `scan` gives a variant's games.

    `cut` has, by the variant's name, the lists that were not stored whole.
    """
    if dict_counters(manifest.game):
        keys = pooled(count_keys(manifest.game, scan(variant)) for variant in manifest.variants)
        manifest = manifest.model_copy(update={"game": with_keys(manifest.game, keys, MOST_KEYS)})
    scale, context = calibration(manifest, scan), context_of(manifest, scan)
    variants, samples, by_order, by_team, shown = [], {}, {}, {}, []
    for variant in manifest.variants:
        games = VariantMetrics(manifest, scan, variant, scale or 1.0, context)
        summary, samples[variant.name] = _summarise(games, (cut or {}).get(variant.name, ()))
        variants.append(summary)
        shown.append(games.shown)
        has_par = games.outcomes.seats_have_par and not games.turn_order.goes_with_team
        if summary.starters.keys() - {1} and has_par:
            by_order[variant.name] = games.jackknife.map(lambda each: each.turn_order.by_place)
        elif _start_is_a_teams(summary) and (edge := games.jackknife.sample(first_player_edge)):
            by_team[variant.name] = edge
    metrics = run_metrics(manifest, shown)
    # While seat 1 always moves first, the order's wins only repeat the seats'.
    tested = {n: info for n, info in metrics.items() if by_order or info.family != "order_wins"}
    comparisons = compare(variants, tested, samples)
    effects, interactions = grid_effects(manifest, variants, tested, samples, comparisons)
    return Summary(
        manifest=manifest,
        metrics=metrics,
        variants=variants,
        comparisons=comparisons,
        seat_edges=seat_edges(manifest.variants, {each.name: each.jackknife for each in variants}),
        order_edges=seat_edges(manifest.variants, by_order),
        team_edges=team_edges(variants),
        bot_edges=bot_edges(variants),
        first_team_edges=first_team_edges(manifest.variants, by_team),
        effects=effects,
        interactions=interactions,
        flips=flips(manifest.variants, comparisons),
        pace=read_pace(manifest.pace),
        pace_scale=scale,
    )


def _start_is_a_teams(each: VariantSummary) -> bool:
    """Whether the start goes from team to team, and no seat's own edge shows what it is worth."""
    by_seat = each.outcomes.seats_have_par and len(each.starters) == 1
    return each.outcomes.most_teams > 1 and len(each.starting_teams) > 1 and not by_seat


def _left_out(name: str, games: VariantMetrics) -> list[str]:
    """What a reader must know about the games in which a user's measure has no value."""
    measure = games.manifest.measures[name]
    moments = games.measure(measure).moments
    if moments.undefined:
        return [
            f"The measure {name} leaves out {moments.undefined:,} of the games, where it has no "
            "finite value, as after a division by zero or an index of 0."
        ]
    if moments.games or not games.games:
        return []
    cause = "No game meets its where, or it is" if measure.where else "It is"
    return [
        f"The measure {name} has no value in any game. {cause} always null, as with an index past "
        "the end of a list, or a counter of something that never happened."
    ]


def _on_results(games: VariantMetrics) -> list[str]:
    outcomes = games.outcomes
    notes = outcomes.scores.notes(games.games)
    with_teams = outcomes.lineups.total()
    if rare := [team.name for team in outcomes.teams.values() if team.games < with_teams]:
        names = ", ".join(rare[:5]) + ", …" * (len(rare) > 5)
        notes.append(
            f"Not every game has every team ({names}). A team’s wins are a share of all games, "
            "those without it included."
        )
    if len({name for lineup in outcomes.lineups for name in lineup}) > len(outcomes.teams):
        notes.append(f"Only the {len(outcomes.teams)} commonest teams have their wins counted.")
    return notes + [BOTS_TOGETHER] * outcomes.bots_win_together(games.variant.bots)


def _reads(name: str, games: VariantMetrics, lists: Sequence[str]) -> bool:
    """Whether a metric is made from one of these lists."""
    if measure := games.manifest.measures.get(name):
        text = re.sub("'[^']*'", " ", f"{measure.expression} {measure.where or ''}")
        words = {fold(word) for word in re.findall(r"\w+", text) + re.findall('"([^"]*)"', text)}
        return any(fold(each) in words for each in lists)
    return any(name.startswith(f"counter.{each}.") for each in lists)


def _summarise(
    games: VariantMetrics, cut: Sequence[str]
) -> tuple[VariantSummary, dict[str, Sample | None]]:
    samples: dict[str, Sample | None] = {}
    notes = [CUT_LIST.format(name) for name in cut]
    for name in games.metrics:
        if _reads(name, games, cut):
            samples[name] = None
            continue
        try:
            samples[name] = games.sample(name)
        except MeasureError as error:
            samples[name] = None
            notes.append(f"The measure {name} is missing: {error}" + "." * (str(error)[-1] != "?"))
            continue
        if name in games.manifest.measures:
            notes += _left_out(name, games)
    notes += _on_results(games) + keys_left_out(games.manifest.game, games.keys)
    notes += [*games.turn_order.notes, *games.settled.notes, *games.snowballing.notes]
    notes += [FIXED_ORDER] * games.variant.lacks_reordering
    widened = widening(samples)
    summary = VariantSummary(
        variant=games.variant,
        games=games.games,
        metrics={name: sample.estimate() if sample else None for name, sample in samples.items()},
        used={name: sample.games if sample else 0 for name, sample in samples.items()},
        outcomes=games.outcomes,
        snowballing=games.snowballing,
        table_time=games.minutes.table_time,
        notes=notes,
        tags=games.tags.tables,
        starters=games.turn_order.starters,
        never_varied=[name for name, each in samples.items() if each and each.never_varied],
        idle={name: why for name in samples if (why := games.why_idle(name))},
        widened=widened,
        trainings_differ=clearly_differing(samples, widened, games.metrics),
        rests=[each.outcomes for each in games.jackknife.rests],
    )
    return summary, samples
