"""What is worth telling about a tag by seat, out of the verdicts in its tables."""

from dataclasses import dataclass
from math import log, sqrt

from sim.stats.estimate import ALPHA
from sim.stats.samples import z_of
from sim.stats.summary import Summary, VariantSummary
from sim.stats.tags.tables import UNEVEN, Matchup, TagTable, ValueWins

LARGE_EDGE = 0.05  # at the near end of its interval, for a value to get a warning


@dataclass(frozen=True)
class Tagged:
    """One tag in one variant."""

    variant: VariantSummary
    table: TagTable


@dataclass(frozen=True)
class Rivals:
    """A value's match-ups, by what is known of each."""

    beaten: list[Matchup]
    even: list[Matchup]
    better: list[Matchup]  # the rival wins
    unclear: list[Matchup]
    complete: bool  # whether it met every other value


def by_tag(summary: Summary) -> dict[str, list[Tagged]]:
    found: dict[str, list[Tagged]] = {}
    for each in summary.variants:
        for table in each.tags:
            found.setdefault(table.tag, []).append(Tagged(each, table))
    return found


def all_tied(table: TagTable) -> bool:
    return bool(table.values) and all(each.tied_to for each in table.values)


def says_nothing(table: TagTable) -> bool:
    """Whether the values' wins merely repeat those of the teams, or of the whole table."""
    return all(each.tied_to in ("team", "every_game") for each in table.values)


def is_mirrored(each: ValueWins) -> bool:
    """Whether several seats of one game have had the value."""
    return sum(seat.games for seat in each.by_seat) > each.games


def is_uneven(table: TagTable, each: ValueWins) -> bool:
    """Whether a value had better or worse seats, teams or bots than the others, enough to show."""
    least = max(UNEVEN, (each.wins.margin or 1) / 2)
    return table.sides != "together" and abs(each.from_seating or 0) > least


def mark_of(table: TagTable, each: ValueWins) -> float | None:
    """What a value's wins are held against: par, or what its seats, teams and bots win."""
    if each.par is None or not is_uneven(table, each):
        return each.par
    return min(max(each.par + (each.from_seating or 0), 0.0), 1.0)


def edge_of(table: TagTable, each: ValueWins) -> float:
    mark = mark_of(table, each)
    return 0.0 if mark is None else each.wins.value - mark


def imbalance(table: TagTable) -> float:
    """The largest edge that is real; failing that, a little for the largest that may be."""
    sizes = (abs(edge_of(table, each)) / (1 if each.verdict else 1000) for each in table.values)
    return max(sizes, default=0.0)


def with_verdict(table: TagTable, verdict: str) -> list[ValueWins]:
    """The farthest from par first."""
    found = [each for each in table.values if each.verdict == verdict]
    return sorted(found, key=lambda each: -abs(edge_of(table, each)))


def is_far_off(each: ValueWins) -> bool:
    edge = each.adjusted_edge
    return bool(each.verdict and edge and abs(edge.value) - (edge.margin or 1) > LARGE_EDGE)


def rivals_of(table: TagTable, value: str) -> Rivals:
    own = [each for each in table.matchups if value in (each.value, each.rival)]
    return Rivals(
        beaten=[each for each in own if each.lopsided and each.value == value],
        even=[each for each in own if each.even],
        better=[each for each in own if each.lopsided and each.rival == value],
        unclear=[each for each in own if not each.lopsided and not each.even],
        complete=len(own) == len(table.values) - 1,
    )


def telling_matchups(table: TagTable) -> list[Matchup]:
    """The lopsided ones that do not merely repeat that a value is strong or weak; worst first."""
    verdicts = {each.value: each.verdict for each in table.values}
    found = [
        each
        for each in table.matchups
        if each.lopsided
        and (
            (verdicts[each.value] != "strong" and verdicts[each.rival] != "weak")
            or _surprise(table, each) > z_of(1 - ALPHA / len(table.matchups))
        )
    ]
    return sorted(found, key=lambda each: -(each.share.low or 0))


def _surprise(table: TagTable, pair: Matchup) -> float:
    """In standard errors: how far a match-up's odds pass those that their common rivals suggest."""
    odds: dict[str, dict[str, tuple[float, float]]] = {pair.value: {}, pair.rival: {}}
    for each in table.matchups:
        wins, losses = (each.games * p + 0.5 for p in (each.share.value, 1 - each.share.value))
        variance = (1 / wins + 1 / losses) * each.widened**2
        odds.get(each.value, {})[each.rival] = log(wins / losses), variance
        odds.get(each.rival, {})[each.value] = log(losses / wins), variance
    ours, theirs = odds.values()
    gaps = [
        (ours[name][0] - theirs[name][0], 1 / (ours[name][1] + theirs[name][1]))
        for name in ours
        if name in theirs
    ]
    if not gaps:
        return 0.0
    weight, (own, variance) = sum(each for _, each in gaps), ours[pair.rival]
    return (own - sum(gap * each for gap, each in gaps) / weight) / sqrt(variance + 1 / weight)
