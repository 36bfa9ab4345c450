"""Which metrics tell the same story, and which of them tells it for a change."""

from collections import defaultdict
from math import isclose
from statistics import fmean

from sim.report.prose.fitting import WIN_RATE, leads, role_of
from sim.report.prose.metric_words import PREFERRED, WATCHED
from sim.report.prose.tag_words import tag_of
from sim.stats.changes import Change, Shift, Side
from sim.stats.summary import MetricInfo
from sim.studies.decided import deal_may_snowball
from sim.studies.diagnosis import (
    has_first_player,
    only_starter,
    other_starters,
    starter_varies,
    starting_team_varies,
)
from sim.studies.kinds import OF_SEATS, has_teams
from sim.sweep.results import UNFINISHED

_TOPICS = {metric: topic for topic, metrics in PREFERRED.items() for metric in metrics}
LEADING = {"first_player_edge", "settled.50", *(metrics[0] for metrics in PREFERRED.values())}
NO_WINNER = ("draws", "losses", UNFINISHED)  # by family, as a measure may be called `losses`
DEAL_MAY_SNOWBALL = (
    "The deal matters here, and a lasting advantage from it looks like a snowball unless a tag "
    "names it."
)


def watched(change: Change) -> tuple[str, ...]:
    """The metrics that a reader wants to hear of, whether they moved or not."""
    infos = [shift.info for shift in change.shifts.values()]
    scores = [each.name for each in infos if each.name in ("score.mean", "score.margin")]
    if first := [info.name for info in infos if leads(info)]:
        return (*first, "turns", *scores)
    if change.seats == 1:
        return ("turns", "seat_wins.1", *scores, "settled.50")
    length, edge, *rest = WATCHED
    fairness = [info.name for info in infos if info.family == "team_wins"][:1]
    if not fairness and not any(map(has_first_player, change.both)):
        fairness = ["seat_wins.1"]
    elif not fairness or any(map(starting_team_varies, change.both)):
        fairness.append(edge)
    return (length, *fairness, *scores, *rest)


def topic_of(info: MetricInfo) -> str:
    if info.family in ("first_player_edge", "seat_wins", "order_wins"):
        return "seats"
    if info.family == "measure":
        return f"measure.{info.name}"
    if info.group == "tags":
        return f"tag.{tag_of(info)}"
    if info.group == "scores":
        return "score"
    if info.dict_counter:
        return f"counter.{info.dict_counter}"
    if info.family == "counter":
        return info.name.rpartition(".")[0] if info.by_seat else info.name
    return _TOPICS.get(info.name, info.family)


def topic_in(change: Change, info: MetricInfo) -> str:
    """As `topic_of`. Where the start goes round, the seats are another story than the order."""
    apart = info.family == "seat_wins" and any(map(starter_varies, change.both))
    return "seat numbers" if apart else topic_of(info)


def rank_of(info: MetricInfo) -> int:
    """0 for a headline metric, 1 for one that mostly follows from those, 2 for a counter."""
    minor = topic_of(info) == "swings" or (info.group == "scores" and info.by_seat)
    return 2 if info.group == "counters" else int(minor)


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
    return sorted(chosen, key=lambda shift: _order(change, shift))


def _order(change: Change, shift: Shift) -> tuple[int, bool, float]:
    return rank_in(change, shift), not leads(shift.info), -shift.size


def what_moved(change: Change) -> list[tuple[Change, Shift]]:
    """As `main_shifts`. Where a rule's average shows nothing, the rule by itself may still."""
    told = [(change, shift) for shift in main_shifts(change)]
    if alone := change.alone:
        spoken = {topic_in(change, s.info) for s in change.shifts.values() if s.significant}
        told += [(alone, s) for s in main_shifts(alone) if topic_in(change, s.info) not in spoken]
    return sorted(told, key=lambda pair: _order(*pair))


def moved_topics(change: Change) -> set[str]:
    shifts = [*change.shifts.values(), *(change.alone.shifts.values() if change.alone else ())]
    return {topic_in(change, shift.info) for shift in shifts if shift.significant}


def _speaker(topic: str, shifts: list[Shift]) -> Shift:
    by_name = {shift.info.name: shift for shift in shifts}
    if preferred := [name for name in PREFERRED.get(topic, ()) if name in by_name]:
        return by_name[preferred[0]]
    if shifts[0].info.dict_counter:  # its keys have one unit
        return max(shifts, key=lambda shift: abs(shift.difference.value))
    if gains := [s for s in shifts if s.info.family == "team_wins" and s.difference.value > 0]:
        shifts = gains
    # Of two shares that mirror each other, the one that rises is the easier to read.
    return max(shifts, key=lambda s: (round(s.size, 6), s.difference.value > 0))


def follows(shift: Shift, change: Change) -> bool:
    """Whether a difference only repeats another one that is real too."""
    real = {name: each for name, each in change.shifts.items() if each.significant}
    family, moved = shift.info.family, abs(shift.difference.value)
    no_winner = [each.difference.value for each in real.values() if each.info.family in NO_WINNER]
    of_teams = [each for each in real.values() if each.info.family == "team_wins"]
    if family == "team_wins":
        return role_of(shift.info) != WIN_RATE and moved <= abs(sum(no_winner)) + 1e-9
    if family == "first_player_edge":
        return bool(of_teams) and not any(map(starting_team_varies, change.both))
    if family == "losses":
        return any(role_of(each.info) == WIN_RATE for each in of_teams)
    if family == "score" and shift.info.by_seat:
        return any(each.info.family in OF_SEATS for each in real.values())
    if family in ("seat_wins", "order_wins") and of_teams and _tied_to_teams(change):
        return True
    if family in ("seat_wins", "order_wins") and change.seats > 1:
        return _repeats_edge(shift, change, real) or moved <= abs(sum(no_winner)) + 1e-9
    if family == "draws" and change.seats == 1:
        return "seat_wins.1" in real
    if family == "ending":
        wins = [real["seat_wins.1"].difference.value] if "seat_wins.1" in real else []
        gave_way = 0 < -shift.difference.value * sum(no_winner) <= sum(no_winner) ** 2 + 1e-12
        others = no_winner + wins * (change.seats == 1) + [s.difference.value for s in of_teams]
        return (
            gave_way
            or _only_cut_off(shift, real)
            or (bool(of_teams) and _goes_with_the_rate(shift, change))
            or any(isclose(moved, abs(other)) for other in others)
        )
    return False


def _tied_to_teams(change: Change) -> bool:
    return any(has_teams(each) and not each.outcomes.seats_have_par for each in change.both)


def among_its_kind(shift: Shift, change: Change) -> tuple[str, float, float] | None:
    """In co-op: what an ending is, "losses" or "wins", and their shares, new and old."""
    if shift.info.family != "ending" or not all(v.outcomes.cooperative for v in change.both):
        return None
    ending = shift.info.name.partition(".")[2]
    lost = {r.lost for v in change.both for r in v.outcomes.results if r.ending == ending}
    if len(lost) != 1:
        return None
    new, old = (
        fmean((v.outcomes.losses if True in lost else v.outcomes.won) / v.games for v in side)
        for side in (change.new, change.old)
    )
    return "losses" if True in lost else "wins", new, old


def _goes_with_the_rate(shift: Shift, change: Change) -> bool:
    """Whether a way to lose, or to win, may have moved no more than all losses, or wins, did."""
    if not (found := among_its_kind(shift, change)) or shift.difference.margin is None:
        return False
    _, new, old = found
    if not new or not old:
        return True
    # On the scale of the side that has fewer such games, where the margin of error is enough.
    beyond = (shift.new / new - shift.old / old) * min(new, old)
    return beyond * shift.difference.value < 0 or abs(beyond) <= shift.difference.margin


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
