"""Sentences on the game's standing: what it is, and where it cannot be trusted."""

from collections.abc import Iterator

from sim.report.prose.numbers import number
from sim.report.prose.text import UNNAMED, Statement, listed, named, plain
from sim.report.prose.topics import moved_topics
from sim.stats.changes import Change, Side
from sim.stats.summary import Summary
from sim.studies.trust_in_leads import OTHER_ODDS, Fault, odds_gained, seats_in, standing_fault

FAULTS: dict[Fault, str] = {
    "upside down": "is upside down",
    "weak": "barely predicts the winner",
    "unproven": "has not been shown to predict the winner",
}


def standing_words(standing: str | None) -> str:
    """What the standing is, for the middle of a sentence. Empty if the game does not say."""
    words = "" if standing in (None, UNNAMED) else plain(standing).strip().rstrip(".")
    return words[0].lower() + words[1:] if words[1:2].islower() else words


def side_word(variants: Side) -> str:
    """What it is that leads in these variants."""
    teams = {each.snowballing.teams for each in variants}
    return "side" if len(teams) > 1 else "team" if True in teams else "seat"


def by_fault(variants: Side) -> dict[Fault, Side]:
    """The variants whose standing has each fault, the gravest first."""
    found = {fault: [v for v in variants if standing_fault(v) == fault] for fault in FAULTS}
    return {fault: side for fault, side in found.items() if side}


def what_to_do(summary: Summary, fault: Fault) -> str:
    """What a fault means, and how to mend it."""
    words = standing_words(summary.manifest.game.standing)
    meaning = f"The standing is {words}. " * bool(words)
    left_out = "snowballing, the leader’s wins, comebacks, swings or dead time"
    at_fault = by_fault(summary.variants).get(fault, [])
    tests = [test for each in at_fault if (test := each.snowballing.prediction)]
    low_score = any(test.lowest_wins and test.skill.value < 0 for test in tests)
    minus = "put a minus sign before what the function standing returns, and run the sweep again."
    if fault == "upside down":
        why = (
            "The lowest score wins this game, so"
            if low_score
            else "If lower is better in this game,"
        )
        return (
            f"{meaning}The lower a {side_word(at_fault)}’s standing, the more often it wins, but a "
            f"higher one must mean better. {why} {minus} Until then nothing is said of {left_out}."
        )
    if low_score:
        meaning += (
            "The lowest score wins this game, but a higher standing must mean better: if the "
            f"standing is the score, {minus} "
        )
    if any(each.snowballing.own_standings for each in at_fault):
        meaning += (
            "A team’s standing is taken to be the mean of its seats’. If that is not what wins, "
            "let the function standing return the whole team’s for each of them. "
        )
    mend = "More games with a winner would test it."
    if fault == "weak":
        mend = "Either the standing misses what wins, or being ahead counts for little."
    return f"{meaning}{mend} So nothing is said of {left_out}, which all rest on it."


def not_compared(change: Change) -> Iterator[Statement]:
    """Why a change has no finding on leads, if they could not be compared."""
    if change.same_games:
        return
    for fault, side in by_fault(change.both).items():
        names = listed([named(each.name) for each in side], 2)
        where = f" with {names}" * (len(side) < len(change.both))
        yield Statement(f"Leads are not compared, as the standing {FAULTS[fault]}{where}.")
        return
    has_leads = all(each.snowballing.prediction for each in change.both)
    if not has_leads or "leader" in moved_topics(change):
        return
    if abs(odds_gained(change.new, change.old)) >= OTHER_ODDS:
        new, old = (number(seats_in(side)).removesuffix(".0") for side in (change.new, change.old))
        many = f"{side_word(change.both)}s"
        yield Statement(
            "The leader’s wins and comebacks are not compared.",
            f"At halfway {new} {many} are in against {old}, and among fewer {many} any one of them "
            "wins more often.",
        )
