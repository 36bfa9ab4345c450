"""Which metrics tell the same story, and which of them tells it for a change."""

from collections import defaultdict
from math import isclose

from sim.report.prose.metric_words import PREFERRED, WATCHED
from sim.stats.changes import Change, Shift, Side
from sim.stats.summary import MetricInfo
from sim.sweep.results import UNFINISHED

_TOPICS = {metric: topic for topic, metrics in PREFERRED.items() for metric in metrics}
LEADING = {"first_player_edge", *(metrics[0] for metrics in PREFERRED.values())}
NO_WINNER = ("draws", UNFINISHED)


def watched(change: Change) -> tuple[str, ...]:
    """The metrics that a reader wants to hear of, whether they moved or not."""
    return ("turns", "seat_wins.1") if change.seats == 1 else WATCHED


def topic_of(info: MetricInfo) -> str:
    if info.family in ("first_player_edge", "seat_wins"):
        return "seats"
    if info.family == "measure":
        return f"measure.{info.name}"
    if info.family == "counter":
        return info.name.rpartition(".")[0] if info.by_seat else info.name
    return _TOPICS.get(info.name, info.family)


def rank_of(info: MetricInfo) -> int:
    """0 for a headline metric, 1 for one that mostly follows from those, 2 for a counter."""
    return 2 if info.group == "counters" else int(topic_of(info) == "swings")


def headline_size(change: Change) -> float:
    """The size of the largest thing that a change does to a headline metric."""
    return max((s.size for s in change.shifts.values() if not rank_of(s.info)), default=0)


def rank_in(change: Change, shift: Shift) -> int:
    """As `rank_of`, but a metric that is in doubt is no headline."""
    return max(rank_of(shift.info), bool(doubt_about(shift.info, change.both)))


def doubt_about(info: MetricInfo, side: Side) -> str:
    """A sentence on why a metric says little in these variants, or nothing."""
    return ""


def main_shifts(change: Change) -> list[Shift]:
    """One real difference for each topic that has one: headlines first, then largest first."""
    topics: dict[str, list[Shift]] = defaultdict(list)
    for shift in change.shifts.values():
        if shift.significant and not follows(shift, change):
            topics[topic_of(shift.info)].append(shift)
    chosen = [_speaker(topic, shifts) for topic, shifts in topics.items()]
    return sorted(chosen, key=lambda shift: (rank_in(change, shift), -shift.size))


def what_moved(change: Change) -> list[tuple[Change, Shift]]:
    """As `main_shifts`. Where a rule's average shows nothing, the rule by itself may still."""
    told = [(change, shift) for shift in main_shifts(change)]
    if alone := change.alone:
        spoken = {topic_of(shift.info) for shift in change.shifts.values() if shift.significant}
        told += [(alone, each) for each in main_shifts(alone) if topic_of(each.info) not in spoken]
    return sorted(told, key=lambda pair: (rank_in(*pair), -pair[1].size))


def moved_topics(change: Change) -> set[str]:
    shifts = [*change.shifts.values(), *(change.alone.shifts.values() if change.alone else ())]
    return {topic_of(shift.info) for shift in shifts if shift.significant}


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
    if family == "seat_wins" and change.seats > 1:
        edge = real.get("first_player_edge")
        same_news = edge and (change.seats == 2 or moved <= 1.5 * abs(edge.difference.value))
        return bool(same_news) or moved <= abs(sum(no_winner)) + 1e-9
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


def _only_cut_off(shift: Shift, real: dict[str, Shift]) -> bool:
    """Whether an ending's share of the finished games may well be what it was."""
    stopped = real.get(UNFINISHED)
    if stopped is None or stopped.old == 1 or shift.difference.margin is None:
        return False
    expected = shift.old * (1 - stopped.new) / (1 - stopped.old)
    return abs(shift.new - expected) <= shift.difference.margin
