"""What kind of game each variant of a sweep turned out to be, and so what is worth telling."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Literal

import numpy as np

from sim.engine.play.seating import seatings
from sim.loading.exposure import seat_bias
from sim.loading.openspiel.quirks import ONLY_RANDOM
from sim.loading.openspiel.released import EARLIER
from sim.stats.changes import Side, at_level
from sim.stats.estimate import Estimate
from sim.stats.summary import Comparison, Effect, Interaction, MetricInfo, Summary, VariantSummary
from sim.sweep.manifest import BOTS_AXIS, NAMED_AXIS

# Only about its score; won or lost together; team against team; or each seat for itself.
Kind = Literal["score", "together", "teams", "seats"]

OF_RESULTS = ("seat_wins", "order_wins", "team_wins", "bot_wins", "draws", "losses")
OF_SEATS = ("seat_wins", "order_wins", "team_wins", "first_player_edge")
MOST_SEATINGS = 5040  # that are looked through: all of those for seven seats
NEVER_LOST = "No game is lost, so only the score tells one game from another."
ONE_BOT = "This bot has every seat."


def one_side(each: VariantSummary) -> bool:
    return each.outcomes.cooperative or each.variant.seats == 1


def has_teams(each: VariantSummary) -> bool:
    """Whether teams played against each other."""
    return each.outcomes.most_teams > 1


def kind_of(summary: Summary, each: VariantSummary) -> Kind:
    """A variant that is never lost still has a win rate if a harder one with scores is lost."""
    if each.outcomes.only_scored and not any(
        (other.outcomes.losses or other.outcomes.draws)
        and other.outcomes.scored
        and one_side(other)
        for other in summary.variants
    ):
        return "score"
    if each.outcomes.cooperative:
        return "together"
    return "teams" if has_teams(each) else "seats"


def of_kind(summary: Summary, *kinds: Kind) -> Side:
    """Of the variants that have games."""
    return [each for each in summary.variants if each.games and kind_of(summary, each) in kinds]


def win_rate(each: VariantSummary) -> Estimate:
    """Of a co-operative variant, whatever its one team is called in each game."""
    return each.share_of(lambda outcomes: outcomes.won)


def players_axis(summary: Summary, variants: Side) -> str | None:
    """The swept rule whose values are the numbers of seats, if there is one."""
    counts = {each.variant.seats for each in variants}
    for axis in summary.manifest.axes if len(counts) > 1 else ():
        pairs = {(each.variant.levels.get(axis), each.variant.seats) for each in variants}
        one_each = len(pairs) == len(counts) == len({level for level, _ in pairs})
        if one_each and axis not in (BOTS_AXIS, NAMED_AXIS):
            return axis
    return None


def partners_alike(each: VariantSummary) -> bool:
    """Whether all the seats of a team had the same bot, in every game."""
    variant = each.variant
    games = np.arange(min(each.games, MOST_SEATINGS))
    seated = np.array(variant.bots)[seatings(games, variant.seats, variant.rotate, variant.reorder)]
    return all(
        (seated[:, seat] == seated[:, lineup.index(team)]).all()
        for lineup in each.outcomes.lineups
        for seat, team in enumerate(lineup)
    )


def search_takes_sides(each: VariantSummary) -> bool:
    """Whether a search met a choice that only `redraw` hides, which lets it favour a seat."""
    return bool(each.variant.hidden_choices) and not one_side(each)


def notes_on_search(variants: Side) -> list[str]:
    """The note that such variants carry, or none."""
    fields = dict.fromkeys(name for v in variants for name in v.variant.hidden_choices or ())
    return seat_bias(list(fields))


def notes_on_old_faults(each: VariantSummary) -> list[str]:
    """How the release that played these games got them wrong, which colours every other result."""
    return [note for note in each.variant.notes if note.startswith(EARLIER)]


def only_random_can_play(each: VariantSummary) -> bool:
    return ONLY_RANDOM in each.variant.notes


def worth_telling(summary: Summary) -> Summary:
    """The summary without differences that come from the kind of game, or from the search."""
    summary = replace(summary, variants=[_with_idle(summary, each) for each in summary.variants])
    return _keeping(summary, _is_news)


def _with_idle(summary: Summary, each: VariantSummary) -> VariantSummary:
    families = {name: summary.metrics[name].family for name in each.metrics}
    idle = {}
    if kind_of(summary, each) == "score":
        idle = {name: NEVER_LOST for name, family in families.items() if family in OF_RESULTS}
    elif len(set(each.variant.bots)) == 1:
        idle = {name: ONE_BOT for name, family in families.items() if family == "bot_wins"}
    return replace(each, idle=idle | each.idle)


def _is_news(info: MetricInfo, variants: Side) -> bool:
    if info.family in OF_RESULTS and any(info.name in each.idle for each in variants):
        return False
    if info.family == "shared_wins" and any(map(one_side, variants)):
        return False
    by_seat = info.family in OF_SEATS or (info.group == "scores" and info.by_seat)
    return not (by_seat and any(map(search_takes_sides, variants)))


def _keeping(summary: Summary, keep: Callable[[MetricInfo, Side], bool]) -> Summary:
    """With only the differences that `keep` accepts, from the variants that each rests on."""
    named = {each.name: each for each in summary.variants}

    @cache
    def at(bots: str | None, rule: str, *levels: str) -> Side:
        sides = (at_level(summary, {BOTS_AXIS: bots, rule: level}) for level in levels)
        return [each for side in sides for each in side]

    def kept(test: Comparison | Effect | Interaction) -> bool:
        if isinstance(test, Comparison):
            variants: Side = [named[test.variant], named[test.baseline]]
        else:
            variants = at(test.bots, test.rule, summary.manifest.axes[test.rule][0], test.level)
        return keep(summary.metrics[test.metric], variants)

    return replace(
        summary,
        comparisons=list(filter(kept, summary.comparisons)),
        effects=list(filter(kept, summary.effects)),
        interactions=list(filter(kept, summary.interactions)),
        flips=[flip for flip in summary.flips if kept(flip.up) and kept(flip.down)],
    )
