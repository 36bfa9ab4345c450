"""Sentences on what a change was not seen to do, and how much the games could have missed."""

from collections.abc import Sequence

from sim.report.prose.differences import averaged, subject
from sim.report.prose.metric_words import noun
from sim.report.prose.numbers import at_most
from sim.report.prose.text import Statement, listed, named
from sim.report.prose.topics import moved_topics, topic_in, watched
from sim.stats.changes import Change, Side
from sim.stats.summary import MetricInfo, Summary
from sim.studies.diagnosis import ENOUGH
from sim.studies.kinds import Kind, kind_of

_KINDS: dict[Kind, str] = {
    "score": "played for its score",
    "together": "co-operative",
    "teams": "played in teams",
    "seats": "played without teams",
}


def no_difference(changes: Sequence[Change]) -> Statement | None:
    """On the watched metrics that none of the changes moved: how much may have been missed."""
    subjects = listed([subject(change) for change in changes], 3)
    against = named(changes[0].against) if len(changes) == 1 else "their baselines"
    if all(change.same_games for change in changes):
        return Statement(f"The rules of {subjects} are those of {against}, so the games are too.")
    bounded, open_, constant = [], [], []
    for info, reach in _unmoved(changes):
        if reach is None:
            open_.append(noun(info))
        elif all(info.name in each.never_varied for change in changes for each in change.both):
            constant.append(noun(info))
        else:
            bounded.append((noun(info), at_most(reach, info.unit)))
    untold = f"Too few games finished to compare {listed(open_, last='or')}." if open_ else ""
    limits = listed([f"{reach} in {name}" for name, reach in bounded])
    average = averaged(changes[0]) * (len(changes) == 1)
    allowed = f"The data still allow up to {limits}{average}. " * bool(bounded)
    allowed += f"In all their games, {listed(constant)} never varied. " * bool(constant) + untold
    compared = constant + [name for name, _ in bounded]
    moved = any(map(moved_topics, changes))
    most_games = max(min(_games(each.new), _games(each.old)) for each in changes)
    if not moved and (not compared or most_games < ENOUGH):
        return Statement(f"It is too early to tell {subjects} from {against}.", allowed.strip())
    if not compared:
        return None
    where = listed(compared, last="or")
    on_average = ", on average" * bool(changes[0].averaged_over)
    claim = f"No difference found in {where} between {subjects} and {against}{on_average}."
    return Statement(claim, allowed.strip())


def other_kinds(summary: Summary, change: Change) -> list[Statement]:
    """Why a change has no finding on who wins, if it makes another kind of game."""
    sides = [side for side in (change.new, change.old) if all(each.games for each in side)]
    kinds = [{kind_of(summary, each) for each in side} for side in sides]
    by_seat = any(shift.info.family == "seat_wins" for shift in change.shifts.values())
    if len(kinds) < 2 or kinds[0] == kinds[1] or by_seat:
        return []
    new, old = (
        listed([words for kind, words in _KINDS.items() if kind in k], last="or") for k in kinds
    )
    return [Statement(f"Wins are not compared, as this game is {new}, and the other {old}.")]


def _games(side: Side) -> int:
    return sum(each.games for each in side)


def _never_compared(change: Change, metric: str) -> bool:
    """Whether it is the kind of game, and no lack of games, that leaves a metric out."""
    if metric in change.shifts:
        return False
    lacking = any(not each.applies(metric) for each in change.both)
    return lacking or all(each.metrics[metric] for each in change.both)


def _unmoved(changes: Sequence[Change]) -> list[tuple[MetricInfo, float | None]]:
    shifts = [(change, shift) for change in changes for shift in change.shifts.values()]
    moved = {topic for change in changes for topic in moved_topics(change)}
    infos = {
        shift.info.name: shift.info
        for _, shift in shifts
        if shift.info.name in watched(changes[0]) or shift.info.group == "measures"
    }
    found = []
    for name, info in infos.items():
        # Leads and twins may be missing for other reasons than too few games, which are told.
        optional = info.group in ("snowballing", "settled")
        if optional and not all(name in change.shifts for change in changes):
            continue
        if any(_never_compared(change, name) for change in changes):
            continue
        if info.group == "settled" and any((change.reach(name) or 0) >= 1 for change in changes):
            continue  # any difference at all is still allowed
        if not any(topic_in(change, info) in moved for change in changes):
            reaches = [change.reach(name) for change in changes]
            known = [reach for reach in reaches if reach is not None]
            found.append((info, max(known) if len(known) == len(reaches) else None))
    return found
