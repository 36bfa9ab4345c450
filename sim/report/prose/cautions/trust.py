"""Warnings on what limits the trust that a run deserves."""

from collections.abc import Iterator

from sim.report.prose import bots, together
from sim.report.prose.cautions.scope import only_where, where
from sim.report.prose.metric_words import noun
from sim.report.prose.numbers import amount, at_most, decimals
from sim.report.prose.standing import FAULTS, by_fault, what_to_do
from sim.report.prose.text import Statement, counted, named
from sim.report.prose.topics import LEADING, follows, topic_of
from sim.stats.changes import variant_changes
from sim.stats.summary import Flip, Summary
from sim.studies import diagnosis
from sim.studies.decided import deal_may_snowball
from sim.studies.diagnosis import ENOUGH
from sim.studies.kinds import has_teams, kind_of, of_kind, only_random_can_play
from sim.studies.precision import out_of_reach
from sim.studies.trust_in_leads import trusted
from sim.sweep.manifest import Variant

GAMES_FOR_2_POINTS = 2400


def partial_run(summary: Summary) -> str | None:
    if not summary.partial:
        return None
    played = sum(min(each.games, each.variant.games) for each in summary.variants)
    asked = sum(each.variant.games for each in summary.variants)
    return (
        f"This run is partial: it has {played:,} of the {counted(asked, 'game')} asked for. "
        "Run the same sweep again to play the rest."
    )


def random_bots(summary: Summary) -> Iterator[Statement]:
    """Beside other line-ups, random play is a floor that the user has asked for."""
    found = of_kind(summary, "together", "score")
    if found and all(map(together.at_random, found)):
        what = "win rate" if of_kind(summary, "together") else "score"
        yield Statement(
            f"The bots move at random, so the {what} says little about how hard the game is"
            f"{only_where(summary, found)}.",
            "Run the sweep again with --bots auto, or with a bot of your own."
            * (not any(only_random_can_play(each) or each.variant.stand_ins for each in found)),
        )


def weak_bots(summary: Summary) -> list[Statement]:
    def among(variants: list[Variant]) -> str:
        return where(summary, [summary.variant(each.name) for each in variants])

    return bots.doubts(summary.manifest, among)


def too_few(summary: Summary) -> Iterator[Statement]:
    if found := diagnosis.too_few_games(summary):
        worst = max(found, key=diagnosis.seat_margin)
        found_with = max(each.games for each in found)
        fewest = [each for each in summary.variants if each.games <= found_with]
        under = only_where(summary, fewest)
        much = "small differences" if worst.games >= ENOUGH else "much"
        claim, kind = f"There are too few games{under} to tell {much}.", kind_of(summary, worst)
        if kind == "score":
            yield Statement(claim, f"A mean score needs at least {ENOUGH}.")
            return
        share = f"a {'team' if has_teams(worst) else 'seat'}’s share of wins"
        share = "the win rate" if kind == "together" else share
        known = (
            f"After {counted(worst.games, 'game')}, {share} can be off by "
            f"{at_most(diagnosis.seat_margin(worst), 'points')}."
            if worst.games
            else f"No game has been played{where(summary, [worst])}."
        )
        unless = ", if the bot’s trainings agree" * (worst.variant.trainings > 1)
        advice = f"With --games {GAMES_FOR_2_POINTS} it would be known to 2 points{unless}."
        if worst.partial:
            advice = "Run the same sweep again to play the rest."
        yield Statement(claim, f"{known} {advice}")


def too_few_trainings(summary: Summary) -> Iterator[Statement]:
    if short := out_of_reach(summary):
        found = [each.variant for each in short]
        yield Statement(
            f"The precision that was asked for was not reached{where(summary, found)}.",
            "The bot’s trainings differ by so much that a share of wins can be off by "
            f"{at_most(max(each.margin for each in short), 'points')}, and more games would hardly "
            f"help. About --trainings {max(each.trainings for each in short)} would reach it.",
        )
    elif found := list(diagnosis.too_few_trainings(summary)):
        margin = at_most(max(map(diagnosis.seat_margin, found)), "points")
        yield Statement(
            f"There are too few trainings{only_where(summary, found)} to tell small differences.",
            f"They differ by so much that a share of wins can be off by {margin}. Four times the "
            "--trainings, with four times the games, would about halve that.",
        )


def flips(summary: Summary) -> Iterator[Statement]:
    """The largest flip of each headline topic."""
    summary = trusted(summary)
    changes = {each.new[0].name: each for each in variant_changes(summary) if summary.flips}
    largest: dict[str, Flip] = {}
    for flip in sorted(summary.flips, key=lambda each: (each.metric in LEADING, each.up.size)):
        info, sides = summary.metrics[flip.metric], (flip.up.variant, flip.down.variant)
        echo = any(follows(changes[side].shifts[flip.metric], changes[side]) for side in sides)
        if info.group != "counters" and not echo:
            largest[topic_of(info)] = flip
    for flip in sorted(largest.values(), key=lambda each: -min(each.up.size, each.down.size))[:3]:
        info = summary.metrics[flip.metric]
        up, down = changes[flip.up.variant], changes[flip.down.variant]
        rise, fall = (
            amount(each.difference.value, info.unit, decimals(each.difference, info.unit))
            for each in (flip.up, flip.down)
        )
        yield Statement(
            f"What {named(up.name)} does to {noun(info)} flips with who plays.",
            f"It goes up by {rise} with {named(up.bots)} and down by {fall} with "
            f"{named(down.bots)}, so try this one with people before you trust either.",
        )


def poor_standing(summary: Summary) -> Iterator[Statement]:
    for fault, found in by_fault(summary.variants).items():
        # That a handful of games prove nothing has a warning of its own.
        if fault != "unproven" or any(each.games >= ENOUGH for each in found):
            claim = f"The standing {FAULTS[fault]}{where(summary, found)}."
            instead = " With --twins 1000 the sweep shows when games are decided all the same."
            lacking = all(each.variant.twins == 0 for each in found)
            yield Statement(claim, what_to_do(summary, fault) + instead * lacking)


def deal_or_snowball(summary: Summary) -> Iterator[Statement]:
    found = [v for v in summary.variants if diagnosis.snowball_verdict(v) == "grows"]
    if found := [each for each in found if deal_may_snowball(each)]:
        yield Statement(
            f"The snowball may come from the deal{where(summary, found)}.",
            "The deal decides a good part of the result, and a lasting advantage from it that no "
            "tag names looks like a snowball: the lucky seat is ahead, and keeps gaining. If the "
            "deal gives one, such as a faction, make it a tag and run the sweep again.",
        )
