"""Sentences on a co-operative game: how often it is won, and how it is lost."""

from sim.report.prose.bots import players
from sim.report.prose.numbers import number, true_range, value
from sim.report.prose.text import Statement, counted, listed, named, plain, quoted
from sim.stats.changes import Side
from sim.stats.summary import Summary, VariantSummary
from sim.studies.diagnosis import ENOUGH
from sim.studies.kinds import win_rate

THESE_BOTS = "That is how these bots fare; people may do better or worse."
AT_RANDOM = "These bots move at random, so people will probably do better."
ALL_OR_NONE = (
    "Everyone is on one side, so what counts is how often that side wins. Every rate here is that "
    "of the bots that played. People may win more or less often, so trust the differences between "
    "rules more than the rates themselves."
)


def bots_of(variants: Side) -> str:
    """As in "sensible and random bots"."""
    return f"{listed(players([each.variant for each in variants]), 4)} bots"


def at_random(each: VariantSummary) -> bool:
    return set(each.variant.players) == {"random"}


def whose_result(each: VariantSummary) -> str:
    return AT_RANDOM if at_random(each) else THESE_BOTS


def how_often_won(each: VariantSummary) -> Statement:
    rate, won = win_rate(each), each.outcomes.won
    bots = f"Played by {bots_of([each])}, "
    if won in (0, each.games):
        games = "the one game was" if each.games == 1 else f"all {each.games:,} games were"
        claim = f"{games} won" if won else f"no game of {each.games:,} was won"
    elif each.games < ENOUGH:
        claim = f"{won} of {each.games} games {'was' if won == 1 else 'were'} won"
    else:
        claim = f"the game is won {value(rate, 'share')} of the time"
    stopped = " An unfinished game counts as not won." * each.at_least
    evidence = f"{true_range(rate, 'share', 'The true win rate')}{stopped} {whose_result(each)}"
    return Statement(f"{bots}{claim}.", evidence.strip())


def range_of_rates(variants: Side) -> str:
    """A sentence on the ends of the range, which says nothing of whether they really differ."""
    hardest, *_, easiest = sorted(variants, key=lambda each: win_rate(each).value)
    low, high = (
        f"{value(win_rate(each), 'share', 0)} with {named(each.name)}"
        for each in (hardest, easiest)
    )
    return f"The variants range from {low} to {high}."


def how_lost(summary: Summary, each: VariantSummary) -> Statement | None:
    """Nothing if the game has no endings of its own to tell losses apart by."""
    lost, meanings = each.outcomes.losses, summary.manifest.game.endings
    if not lost or len(meanings) <= 2:
        return None
    (ending, most), *rest = each.outcomes.lost_by.items()
    if not rest:
        return Statement(
            f"Every loss came by the ending {quoted(ending)}.",
            f"There {'was' if lost == 1 else 'were'} {lost:,}. {plain(meanings[ending])}".strip(),
        )

    def part(games: int) -> str:
        return number(games / lost, "share", 0) if lost >= ENOUGH else f"{games}"

    others = listed([f"{quoted(name)} with {part(games)}" for name, games in rest], 4)
    return Statement(
        f"The ending {quoted(ending)} accounts for {part(most)} of the "
        f"{counted(lost, 'lost game')}.",
        f"Then {'comes' if len(rest) == 1 else 'come'} {others}.",
    )
