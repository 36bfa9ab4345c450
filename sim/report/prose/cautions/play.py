"""Warnings on how games end, and on how early they are decided."""

from collections.abc import Iterator
from pathlib import Path

from sim.report.prose.cautions.scope import NEGATED, also, only_where, where
from sim.report.prose.decided import taken_as_known
from sim.report.prose.numbers import NEVER_VARIED, interval, value, with_interval
from sim.report.prose.text import Statement, counted, listed, plain, quoted
from sim.stats.summary import Summary
from sim.studies import diagnosis
from sim.studies.decided import decided_by_the_deal


def no_contest(summary: Summary) -> Iterator[Statement]:
    for found, result, verdict in (
        (diagnosis.never_won(summary), "won", "too hard for these bots, or cannot be won at all"),
        (
            diagnosis.never_lost(summary),
            "lost",
            "too easy for these bots, or cannot be lost at all",
        ),
    ):
        if found:
            under = where(summary, found)
            yield Statement(
                f"No game was {result}{NEGATED.get(under, under)}.",
                f"That is in {counted(diagnosis.finished_games(found), 'finished game')}. These "
                f"rules are {verdict}.",
            )


def unfinished(summary: Summary) -> Iterator[Statement]:
    found = [each for each in summary.variants if each.at_least]
    if not found:
        return
    worst, *others = sorted(found, key=lambda each: -each.outcomes.unfinished / each.games)
    count, under = worst.outcomes.unfinished, where(summary, [worst])
    if all(each.outcomes.unfinished == each.games for each in found):
        under, others = where(summary, found), []
    claim = (
        f"No game finished{NEGATED.get(under, under)}."
        if count == worst.games
        else f"{count:,} of {worst.games:,} games did not finish{under}."
    )
    yield Statement(
        claim,
        "A game that reaches its limit is stopped, and counts at the length that it reached, so "
        "lengths are “at least”. Either the rules let play stall, or the limit is too low."
        + also(summary, others, "Games were stopped"),
    )


def many_draws(summary: Summary) -> Iterator[Statement]:
    if found := diagnosis.often_drawn(summary):
        draws = found[0].metrics["draws"]
        yield Statement(
            f"{value(draws, 'share')} of games are draws{where(summary, found[:1])}.",
            f"The true share is between {interval(draws, 'share', 'and')}."
            + also(summary, found[1:], "Draws are common")
            + " If the players win or lose together, say so with set_teams."
            * _is_users(summary.manifest.game.source)
            * all(not each.outcomes.won and not each.outcomes.teams for each in summary.variants),
        )


def _is_users(source: str) -> bool:
    """Whether a game is a user's file or folder."""
    return source.lower().endswith(".py") or Path(source).is_absolute()


def missing_endings(summary: Summary) -> Iterator[Statement]:
    meanings = summary.manifest.game.endings
    for absent, endings in diagnosis.missing_endings(summary):
        which = listed([quoted(ending) for ending in endings], 6)
        under = only_where(summary, absent)
        meaning = plain(meanings[endings[0]]).rstrip(".") * (len(endings) == 1)
        games = diagnosis.finished_games(absent)
        yield Statement(
            f"The ending{'s' * (len(endings) > 1)} {which} never happened{under}.",
            f"It means: {meaning[:1].lower()}{meaning[1:]}. "
            * bool(meaning)
            # With no case in n games, the 95% bound on the chance is 3 / n.
            + f"With none in {games:,} finished games, it is rarer than about 1 in {games // 3:,}, "
            "or these rules leave no room for it.",
        )


def decided_by_deal(summary: Summary) -> Iterator[Statement]:
    if found := decided_by_the_deal(summary):
        start = with_interval(found[0].metrics["settled.0"], "share")
        yield Statement(
            f"Games are mostly decided before play starts{where(summary, found[:1])}.",
            f"With these bots, the deal settles {start} of the result."
            + also(summary, found[1:], "It settles most of it")
            + f" {taken_as_known(found)}".rstrip(),
        )


def dead_time(summary: Summary) -> Iterator[Statement]:
    if found := diagnosis.decided_early(summary):
        dead = found[0].metrics["dead_time"]
        spread = interval(dead, "share") if dead and dead.margin else f"it {NEVER_VARIED}"
        yield Statement(
            f"Games are decided long before they end{where(summary, found[:1])}.",
            f"On average {value(dead, 'share')} of a game ({spread}) is played "
            "after the winner’s chance has passed 90% for good."
            + also(summary, found[1:], "Dead time is long"),
        )
