"""The table of variants by headline metrics, and the line that says what was played."""

from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from sim.report.prose import numbers
from sim.report.prose.fitting import leads
from sim.report.prose.metric_words import words_for
from sim.report.prose.text import counted, plain
from sim.report.prose.together import bots_of
from sim.stats.pace import Pace
from sim.stats.settled import DEAL_MATTERS
from sim.stats.summary import MetricInfo, Summary, VariantSummary
from sim.studies.decided import settling
from sim.studies.diagnosis import first_team_verdict, other_starters
from sim.studies.kinds import has_teams, kind_of, of_kind, one_side, partners_alike
from sim.studies.trust_in_leads import misled, standing_fault, trusted
from sim.sweep.results import UNFINISHED

ALWAYS = "always"  # in place of the ± of a value that never varied
MOST_TEAMS = 6  # in the main table


@dataclass(frozen=True)
class Cell:
    value: str
    interval: str = ""
    plus_minus: str = ""
    at_least: bool = False
    differs: bool = False  # from the baseline, after Holm's method


@dataclass(frozen=True)
class Column:
    info: MetricInfo
    cells: list[Cell]  # one a variant

    @property
    def heading(self) -> str:
        return words_for(self.info).heading or plain(self.info.label)


def columns(summary: Summary, metrics: list[str], misleading_too: bool = False) -> list[Column]:
    """Those of the metrics that any variant has, without what rests on a standing at fault."""
    real = {(c.variant, c.metric) for c in trusted(summary).comparisons if c.significant}
    infos = [summary.metrics[name] for name in metrics]
    found = [Column(info, _cells(summary, info, real, misleading_too)) for info in infos]
    return [column for column in found if column.cells]


def _has_cell(summary: Summary, info: MetricInfo, each: VariantSummary) -> bool:
    """That no win was shared is worth a 0 beside a variant in which some were."""
    if info.family == "shared_wins" and not one_side(each):
        return any(other.applies(info.name) for other in summary.variants)
    return each.applies(info.name)


def _cells(
    summary: Summary, info: MetricInfo, real: set[tuple[str, str]], misleading_too: bool
) -> list[Cell]:
    unit = info.unit
    estimates = [
        each.metrics.get(info.name)
        if _has_cell(summary, info, each) and (misleading_too or not misled(info, [each]))
        else None
        for each in summary.variants
    ]
    wanted = [numbers.decimals(estimate, unit) for estimate in estimates if estimate]
    if not wanted:
        return []
    # A column reads best with one number of decimals, unless its scale is anybody's guess.
    places = None if unit in ("number", "standing") else median_high(wanted)
    cells = []
    for each, estimate in zip(summary.variants, estimates, strict=True):
        at_least = each.at_least and unit in ("turns", "minutes")
        spread = numbers.interval(estimate, unit, places=places)
        plus_minus = numbers.plus_minus(estimate, unit, places) if estimate else ""
        if info.name in each.never_varied:
            spread, plus_minus = numbers.NEVER_VARIED, ALWAYS
        cells.append(
            Cell(
                "≥" * at_least + numbers.value(estimate, unit, places),
                spread,
                plus_minus,
                at_least,
                differs=(each.name, info.name) in real,
            )
            if estimate
            else Cell(numbers.MISSING)
        )
    return cells


def main_columns(summary: Summary) -> list[Column]:
    """The most wanted first, so that a narrow table can leave out the last."""
    seats = {each.variant.seats for each in summary.variants}
    mixed = [each.variant.bots for each in summary.variants if len(set(each.variant.bots)) > 1]
    with_par = [each for each in summary.variants if each.outcomes.seats_have_par]
    by_order = len(seats) > 1 or other_starters(with_par)
    teams = [each for each in summary.variants if has_teams(each)]
    rivals = not all(map(one_side, summary.variants))
    settlings = [found for each in summary.variants if (found := settling(summary, each))]
    settled = ["settled.50"] * bool(settlings)

    def happen(metric: str, above: float) -> list[str]:
        return [metric] * any(each.value(metric) > above for each in summary.variants)

    def family(name: str) -> list[str]:
        return [info.name for info in summary.metrics.values() if info.family == name]

    first = [name for name, info in summary.metrics.items() if leads(info)]
    of_teams = [f"team_wins.{team}" for each in teams for team in each.outcomes.teams]
    scores = [
        name
        for name in family("score")
        if name in ("score.mean", "score.margin") and not _always_the_same(summary, name)
    ]
    # A co-operative game whose team has several names has no one metric for its win rate.
    unnamed = not first and any(kind_of(summary, each) == "together" for each in summary.variants)
    # Nor has a game for one without a team, beside its co-operative variants.
    alone = any(each.variant.seats == 1 for each in of_kind(summary, "seats"))
    metrics = [
        *first,
        *family("losses") * unnamed,
        *["seat_wins.1"] * (alone and bool(first)),
        "turns",
        *list(dict.fromkeys(of_teams))[:MOST_TEAMS],
        *["first_player_edge" if by_order else "seat_wins.1"] * bool(with_par),
        *[f"bot_wins.{bot}" for bots in mixed for bot in bots],
        *["first_player_edge"] * any(first_team_verdict(summary, each) for each in teams),
        *scores,
        *settled * bool(standing_fault(summary.variants[0])),
        *happen(UNFINISHED, 0.01),
        "minutes",
        *family("shared_wins"),
        *family("losses") * any(each.outcomes.losses for each in teams),
        *["snowball"] * rivals,
        *settled,
        *["settled.0"] * any(each.surely_above(0, DEAL_MATTERS) for each in settlings),
        *["seat_wins.1"] * (by_order and len(seats) == 1 and bool(with_par)),
        *happen("draws", 0) * rivals,
        *["leader_wins.50", "dead_time"] * rivals,
    ]
    return columns(summary, [name for name in dict.fromkeys(metrics) if name in summary.metrics])


def _always_the_same(summary: Summary, metric: str) -> bool:
    """As the mean score is where a fixed number of tricks is shared out."""
    having = [each for each in summary.variants if each.metrics.get(metric)]
    values = {each.value(metric) for each in having}
    return len(values) == 1 and all(metric in each.never_varied for each in having)


def in_order(summary: Summary, chosen: list[Column]) -> list[Column]:
    order = list(summary.metrics)
    return sorted(chosen, key=lambda column: order.index(column.info.name))


def what_was_played(summary: Summary) -> str:
    """As in "2 variants, 4,000 games each, played by scripted bots"."""
    variants = summary.variants
    counts = sorted({each.games for each in variants}) or [0]
    games = f"{counts[0]:,} to " * (len(counts) > 1) + counted(counts[-1], "game")
    if len(variants) > 1:
        games = f"{counted(len(variants), 'variant')}, {games} each"
    return f"{games}, played by {bots_of(variants)}"


def bots_key(summary: Summary) -> str:
    """What a reader needs to compare the columns of the bots' wins, or nothing."""
    mixed = [each for each in summary.variants if len(set(each.variant.bots)) > 1]
    unequal = any(len(set(Counter(each.variant.bots).values())) > 1 for each in mixed)
    notes = {
        "A bot’s wins are those of all its seats, and some bots have more seats.": unequal,
        "A team’s win is divided among its bots.": any(
            has_teams(each) and not partners_alike(each) for each in mixed
        ),
    }
    return " ".join(note for note, wanted in notes.items() if wanted)


def timed_words(pace: Pace) -> str:
    """As in "80 moves of 3 played games"."""
    games = f" of {counted(pace.timed_games, 'played game')}" if pace.timed_games else ""
    return counted(pace.timed_moves or 0, "move") + games


def pace_words(summary: Summary) -> str:
    """As in "at the normal pace"."""
    if summary.pace_scale:
        return f"at a pace that fits your median of {summary.pace.median_minutes:g} minutes"
    if summary.pace.timed_moves:
        return f"with thinking timed over {timed_words(summary.pace)}"
    changed = set(summary.manifest.pace) - {"preset", "median_minutes"}
    return f"at the {summary.pace.preset} pace" + " with your changes" * bool(changed)
