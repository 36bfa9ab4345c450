"""Which metrics tell the same story, and which of them tells it for a change."""

from collections import defaultdict
from math import isclose

from sim.report.prose.metric_words import PREFERRED, WATCHED
from sim.stats.changes import Change, Shift, Side
from sim.stats.summary import MetricInfo
from sim.studies.decided import deal_may_snowball
from sim.studies.diagnosis import only_starter, other_starters, starter_varies
from sim.sweep.results import UNFINISHED

_TOPICS = {metric: topic for topic, metrics in PREFERRED.items() for metric in metrics}
LEADING = {"first_player_edge", "settled.50", *(metrics[0] for metrics in PREFERRED.values())}
NO_WINNER = ("draws", UNFINISHED)
DEAL_MAY_SNOWBALL = (
    "The deal matters here, and a lasting advantage from it looks like a snowball unless a tag "
    "names it."
)


def watched(change: Change) -> tuple[str, ...]:
    """The metrics that a reader wants to hear of, whether they moved or not."""
    return ("turns", "seat_wins.1", "settled.50") if change.seats == 1 else WATCHED


def topic_of(info: MetricInfo) -> str:
    if info.family in ("first_player_edge", "seat_wins", "order_wins"):
        return "seats"
    if info.family == "measure":
        return f"measure.{info.name}"
    if info.family == "counter":
        return info.name.rpartition(".")[0] if info.by_seat else info.name
    return _TOPICS.get(info.name, info.family)


def topic_in(change: Change, info: MetricInfo) -> str:
    """As `topic_of`. Where the start goes round, the seats are another story than the order."""
    apart = info.family == "seat_wins" and any(map(starter_varies, change.both))
    return "seat numbers" if apart else topic_of(info)


def rank_of(info: MetricInfo) -> int:
    """0 for a headline metric, 1 for one that mostly follows from those, 2 for a counter."""
    return 2 if info.group == "counters" else int(topic_of(info) == "swings")


def headline_size(change: Change) -> float:
    """The size of the largest thing that a change does to a headline metric."""
    return max((s.size for s in change.shifts.values() if not rank_of(s.info)), default=0)


def rank_in(change: Change, shift: Shift) -> int:
    """As `rank_of`, but a change in the snowball is no headline if the deal's part changed too."""
    deal = change.shifts.get("settled.0")
    in_doubt = deal and deal.significant and doubt_about(shift.info, change.both)
    return max(rank_of(shift.info), bool(in_doubt))


def doubt_about(info: MetricInfo, side: Side) -> str:
    """A sentence on why a metric says little in these variants, or nothing."""
    if info.name == "snowball" and any(map(deal_may_snowball, side)):
        return DEAL_MAY_SNOWBALL
    return ""


def main_shifts(change: Change) -> list[Shift]:
    """One real difference for each topic that has one: headlines first, then largest first."""
    topics: dict[str, list[Shift]] = defaultdict(list)
    for shift in change.shifts.values():
        if shift.significant and not follows(shift, change):
            topics[topic_in(change, shift.info)].append(shift)
    chosen = [_speaker(topic, shifts) for topic, shifts in topics.items()]
    return sorted(chosen, key=lambda shift: (rank_in(change, shift), -shift.size))


def what_moved(change: Change) -> list[tuple[Change, Shift]]:
    """As `main_shifts`. Where a rule's average shows nothing, the rule by itself may still."""
    told = [(change, shift) for shift in main_shifts(change)]
    if alone := change.alone:
        spoken = {topic_in(change, s.info) for s in change.shifts.values() if s.significant}
        told += [(alone, s) for s in main_shifts(alone) if topic_in(change, s.info) not in spoken]
    return sorted(told, key=lambda pair: (rank_in(*pair), -pair[1].size))


def moved_topics(change: Change) -> set[str]:
    shifts = [*change.shifts.values(), *(change.alone.shifts.values() if change.alone else ())]
    return {topic_in(change, shift.info) for shift in shifts if shift.significant}


def _speaker(topic: str, shifts: list[Shift]) -> Shift:
    if topic in PREFERRED:
        return min(shifts, key=lambda shift: PREFERRED[topic].index(shift.info.name))
    # Of two shares that mirror each other, the one that rises is the easier to read.
    return max(shifts, key=lambda s: (round(s.size, 6), s.difference.value > 0))


def follows(shift: Shift, change: Change) -> bool:
    """Whether a difference only repeats another one that is real too."""
    real = {name: each for name, each in change.shifts.items() if each.significant}
    family, moved = shift.info.family, abs(shift.difference.value)
    no_winner = [real[name].difference.value for name in NO_WINNER if name in real]
    if family in ("seat_wins", "order_wins") and change.seats > 1:
        return _repeats_edge(shift, change, real) or moved <= abs(sum(no_winner)) + 1e-9
    if family == "draws" and change.seats == 1:
        return "seat_wins.1" in real
    if family == "ending":
        wins = [real["seat_wins.1"].difference.value] if "seat_wins.1" in real else []
        gave_way = 0 < -shift.difference.value * sum(no_winner) <= sum(no_winner) ** 2 + 1e-12
        others = no_winner + wins * (change.seats == 1)
        return (
            gave_way
            or _only_cut_off(shift, real)
            or any(isclose(moved, abs(other)) for other in others)
        )
    return False


def _repeats_edge(shift: Shift, change: Change, real: dict[str, Shift]) -> bool:
    """Whether the wins of a seat, or of a place in the order, only repeat another metric."""
    starters = {only_starter(each) for each in change.both}
    same_order = len(starters) == 1 and None not in starters
    if shift.info.family == "order_wins" and same_order:
        return True  # the seats say it
    if shift.info.family == "seat_wins" and other_starters(change.both) and not same_order:
        return False
    edge, moved = real.get("first_player_edge"), abs(shift.difference.value)
    return bool(edge and (change.seats == 2 or moved <= 1.5 * abs(edge.difference.value)))


def _only_cut_off(shift: Shift, real: dict[str, Shift]) -> bool:
    """Whether an ending's share of the finished games may well be what it was."""
    stopped = real.get(UNFINISHED)
    if stopped is None or stopped.old == 1 or shift.difference.margin is None:
        return False
    expected = shift.old * (1 - stopped.new) / (1 - stopped.old)
    return abs(shift.new - expected) <= shift.difference.margin
