"""Where a metric can bear no claim or target, and where it may not mean what it seems to."""

from collections.abc import Collection, Iterable
from typing import Literal

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.engine.play.tag_origins import tag_origins
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.manifest import Variant

Doubt = Literal[
    "search_favours_a_seat",
    "seat_shares_with_team",
    "tag_shares_with_team",
    "score_is_the_teams",
    "first_is_one_team",
    "larger_team_weighs_more",
    "always_won",
    "zero_sum",
    "tag_chosen",
    "tag_from_play",
    "tag_fixed",
]

_WIN_RATE = "; their win rate is team_wins.*"
_IN_COOP = {
    "seat_wins": f"no seat wins more than another{_WIN_RATE}",
    "order_wins": f"no seat wins more than another{_WIN_RATE}",
    "bot_wins": f"no bot wins more than another{_WIN_RATE}",
    "first_player_edge": "the first player has no edge over the others",
    "draws": "no game is a draw; one without a winner counts in losses",
    "shared_wins": "there is no other side to share a win with",
    "score.margin": "there is no other side to be ahead of",
}
_BY_SEAT = ("seat_wins", "order_wins", "first_player_edge", "team_wins")
_TAG_DOUBTS: dict[str, Doubt] = {
    "chosen": "tag_chosen",
    "play": "tag_from_play",
    "fixed": "tag_fixed",
}


def is_cooperative(results: Iterable[Result]) -> bool:
    """A game without a winner may have ended before its teams were formed."""
    return {result.cooperative for result in results if result.teams or result.winners} == {True}


def why_senseless(metric: str, group: str, seats: int, results: Collection[Result]) -> str | None:
    """Half a sentence, if a built-in metric says nothing about a game that has such results."""
    family = "" if group == "measures" else metric.partition(".")[0]
    if not is_cooperative(results):
        rivals = "the game is not co-operative, so a game without a winner counts in draws"
        return rivals if family == "losses" and not any(r.cooperative for r in results) else None
    if not family or (seats == 1 and family in ("seat_wins", "bot_wins")):  # these are the win rate
        return None
    why = "nobody leads" if group == "snowballing" else _IN_COOP.get(metric, _IN_COOP.get(family))
    return why and f"the players win or lose together, so {why}"


def with_tag_origins(game: Game, variant: Variant) -> Variant:
    """As `doubts` needs it for a metric of a tag."""
    origins = tag_origins(game, game.rules(variant.rules))
    return variant.model_copy(update={"tag_origins": {**origins}})


def _one_team_starts(games: VariantMetrics) -> bool:
    order = games.turn_order
    starting = {result.teams[first - 1] for first, result in order.games if result.teams}
    return len(starting) == 1 and order.edge() is not None


def doubts(metric: str, games: VariantMetrics) -> list[Doubt]:
    """Why a metric, or a family of them, may not mean here what a reader would take it to."""
    if metric in games.manifest.measures:
        return []
    (family, _, key), outcomes = metric.partition("."), games.outcomes
    partners = any(len(set(teams)) < len(teams) for teams in outcomes.lineups)
    rivals, of_tag = outcomes.most_teams > 1, family in ("tag_wins", "tag_edge")
    of_wins = family in ("team_wins", "losses", "seat_wins") or of_tag
    found: dict[Doubt, object] = {
        "search_favours_a_seat": family in _BY_SEAT and games.variant.hidden_choices,
        "seat_shares_with_team": family in ("seat_wins", "order_wins") and partners,
        "tag_shares_with_team": of_tag and partners and rivals,
        "score_is_the_teams": family == "score" and key.isdigit() and partners and rivals,
        "first_is_one_team": family == "first_player_edge" and rivals and _one_team_starts(games),
        "larger_team_weighs_more": metric == "score.mean" and rivals and not outcomes.equal_teams,
        "always_won": of_wins and outcomes.only_scored,
        "zero_sum": metric == "score.mean" and outcomes.scored and outcomes.scores.zero_sum,
    }
    for tag, origin in games.variant.tag_origins.items():
        meant = of_tag and key.partition(".")[0] in (tag, "*")
        if meant and origin in _TAG_DOUBTS:
            found[_TAG_DOUBTS[origin]] = True
    return [doubt for doubt, holds in found.items() if holds]
