"""Sentences on teams: who is in them, and what they win."""

from sim.report.prose.fitting import team_words
from sim.report.prose.numbers import amount, at_most, decimals, number, true_range, value
from sim.report.prose.text import Statement, counted, listed, named
from sim.stats.summary import Edge, Summary, VariantSummary
from sim.stats.teams import Team
from sim.studies.diagnosis import ENOUGH, first_team_verdict, only_starter, real_edges
from sim.studies.kinds import has_teams, search_takes_sides

MOST_NAMED = 5
MAY_BE_THE_SEARCH = ", but that may be the search’s doing"
SEARCH_HIDES_IT = "That says nothing about the game, as the search may favour a seat."


def team(name: str, capital: bool = False) -> str:
    words = team_words(name)
    return (words.capitalize() if capital else words) + named(name)


def divided(each: VariantSummary) -> str:
    """What to add to a seat's or a bot's share, where several seats can hold one win."""
    if has_teams(each):
        return " A team’s win is divided among its seats."
    return " A shared win is divided among its winners." * bool(each.outcomes.shared)


def games_of(each: VariantSummary, edge: Edge) -> str:
    """The games that a team's share is of."""
    return f"{counted(edge.games, 'game')} with a winner{_contested(each, edge)}"


def _contested(each: VariantSummary, edge: Edge) -> str:
    """Some games may lack this team, or have no other."""
    return " and in which it faced another team" * (edge.games < each.outcomes.won)


def even_share(edge: Edge) -> str:
    return number(edge.par, "share", int(abs(100 * edge.par - round(100 * edge.par)) > 1e-9))


def about_the_teams(each: VariantSummary) -> str:
    """What to add to a team's edge: what may cause it, or excuse it."""
    outcomes, first = each.outcomes, only_starter(each)
    starters = {lineup[first - 1] for lineup in outcomes.lineups} if first else set()
    starts = f" {team(min(starters), True)} always moves first." if len(starters) == 1 else ""
    return starts + " The teams differ in size." * (not outcomes.equal_teams)


def wins_by_team(summary: Summary, each: VariantSummary) -> Statement:
    edges = [edge for edge in summary.team_edges if edge.variant == each.name]
    if not edges:
        return Statement("No game had a winner, so nothing can be said about the teams.")
    real = real_edges(edges)
    first = real[0] if real else max(edges, key=lambda edge: edge.edge.value)
    rest = sorted((edge for edge in edges if edge is not first), key=lambda e: -e.share.value)
    others = [f"{named(edge.name)} {value(edge.share, 'share')}" for edge in rest]
    true = true_range(first.share, "share", "Its true share")
    if first.games < ENOUGH:
        return Statement(
            f"{team(first.name, True)} won {value(first.share, 'share')} of "
            f"{games_of(each, first)}, which is too few to measure an edge.",
            true,
        )
    if real:
        hedge = MAY_BE_THE_SEARCH * search_takes_sides(each)
        hedge = hedge or ", but that may be its bots’ doing" * first.confounded
        return Statement(
            f"{team(first.name, True)} wins {value(first.share, 'share')} of the games that have "
            f"a winner{_contested(each, first)}, "
            f"against {listed(_against(rest), MOST_NAMED)}{hedge}.",
            f"{true} An even match would give it {even_share(first)}.{about_the_teams(each)}",
        )
    shares = listed(
        [f"{named(first.name)} wins {value(first.share, 'share')}", *others], MOST_NAMED
    )
    allowed = at_most(max(edge.edge.farthest or 1 for edge in edges), "points")
    evidence = f"The data still allow a team to be up to {allowed} from an even share."
    return Statement(
        f"No team was found to have an edge: of the games with a winner, {shares}.",
        (SEARCH_HIDES_IT if search_takes_sides(each) else evidence) + about_the_teams(each),
    )


def _against(edges: list[Edge]) -> list[str]:
    return [f"{value(edge.share, 'share')} for {named(edge.name)}" for edge in edges] or ["others"]


def moving_first(summary: Summary, each: VariantSummary) -> Statement | None:
    """For teams whose places in the order of play have no fair share to be compared with."""
    edge, verdict = each.metrics.get("first_player_edge"), first_team_verdict(summary, each)
    if edge is None or verdict is None:
        return None
    if verdict == "unclear":
        allowed = f"The data still allow up to {at_most(edge.farthest or 1, 'points')}."
        evidence = SEARCH_HIDES_IT if search_takes_sides(each) else allowed
        return Statement("Moving first was not found to give a team an edge.", evidence)
    size = amount(edge.value, "points", decimals(edge, "points"))
    what = "an edge" if verdict == "helps" else "a handicap"
    hedge = MAY_BE_THE_SEARCH * search_takes_sides(each)
    return Statement(
        f"Moving first gives a team {what} of {size}{hedge}.",
        true_range(edge, "points", "The true edge")
        + " That is against what the team wins if the start is drawn by lot, so the gap between "
        "starting and not starting is wider.",
    )


def who_plays_together(each: VariantSummary) -> str:
    """A sentence on the teams of one variant."""
    teams = list(each.outcomes.teams.values())
    if each.outcomes.fixed_teams:
        held = [f"{named(one.name)} has {_seats(sorted(one.seats))}" for one in teams]
        return f"The teams are the same in every game: {_one_by_one(held)}."
    sizes = _one_by_one([f"{named(one.name)} has {_size(one)}" for one in teams])
    return f"The teams differ from game to game: {sizes}."


def _one_by_one(teams: list[str]) -> str:
    more = len(teams) - MOST_NAMED
    return "; ".join(teams if more < 2 else [*teams[:MOST_NAMED], f"and there are {more} more"])


def _seats(seats: list[int]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {listed([str(seat) for seat in seats])}"


def _size(one: Team) -> str:
    least, most = min(one.sizes), max(one.sizes)
    return f"{least} to " * (least < most) + counted(most, "player")


def shared_wins(each: VariantSummary) -> Statement | None:
    if not (count := each.outcomes.shared):
        return None
    shared = each.share_of(lambda outcomes: outcomes.shared)
    claim = f"The win is shared in {value(shared, 'share')} of games."
    if each.games < ENOUGH:
        claim = f"The win was shared in {count} of {counted(each.games, 'game')}."
    return Statement(
        claim,
        f"{true_range(shared, 'share', 'The true share')} A win that two "
        f"{'teams' if has_teams(each) else 'seats'} share counts as half a win for each.",
    )
