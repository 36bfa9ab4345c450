"""Which metrics say something about a variant's games, by what kind of games they are."""

from collections.abc import Sequence

from sim.inputs.errors import shorten
from sim.stats.scores import MARGIN, MEAN, WINNER
from sim.stats.summary import MetricInfo, VariantSummary
from sim.stats.tags.tables import is_comparable
from sim.stats.tally import Outcomes, split_alike
from sim.stats.turn_order import TOGETHER
from sim.sweep.results import UNFINISHED

# Where these cannot happen they are 0, which is still worth comparing with a variant where they do.
_EVENTS = ("draws", "losses", "shared_wins", f"score.{MEAN}")


def why_idle(info: MetricInfo, outcomes: Outcomes) -> str:
    """A sentence on why a metric of results cannot vary or repeats another. Otherwise nothing."""
    key = info.name.partition(".")[2]
    match info.family:
        case "draws" if outcomes.cooperative and not outcomes.draws:
            return "A co-operative game has no draws: a game without a winner is a loss."
        case "losses" if not any(len(set(lineup)) == 1 for lineup in outcomes.lineups):
            return "Only a co-operative game is lost by all of its players."
        case "shared_wins" if not outcomes.shared:
            return "No win was shared."
        case "seat_wins" | "order_wins" | "bot_wins" if outcomes.cooperative:
            return TOGETHER
        case "seat_wins" | "order_wins" if outcomes.fixed_teams:
            return "The teams are the same in every game, so a seat wins when its team does."
        case "team_wins" if key not in outcomes.teams:
            return _no_team(key, outcomes)
        case "score":
            return _idle_score(key, outcomes)
    return ""


def _no_team(name: str, outcomes: Outcomes) -> str:
    if not outcomes.teams:
        return "None of these games had teams."
    teams = shorten(", ".join(outcomes.teams), 200)
    return f"None of these games had the team {shorten(name)}. Their teams were: {teams}."


def _idle_score(key: str, outcomes: Outcomes) -> str:
    scores = outcomes.scores
    if not scores.games:
        return "None of these games was finished by score."
    seats = scores.every.total // scores.games
    alone = outcomes.cooperative or seats == 1
    if key == MEAN:
        return "The scores of each game add up to 0." * scores.zero_sum
    if key == MARGIN:
        return "There is only one side, so it has no margin." * alone
    if key == WINNER and not scores.winning.total:
        return "None of the games with scores had a winner."
    if alone and (key != WINNER or scores.winning.total == scores.games):
        return "There is only one side, so this is the mean score."
    if key != WINNER and int(key) <= seats and outcomes.partners(seats)[int(key) - 1] != int(key):
        return "This seat always has the score of its partner."
    return ""


def _bots_compete(each: VariantSummary) -> bool:
    bots = each.variant.bots
    return len(set(bots)) > 1 and not each.outcomes.bots_win_together(bots)


def comparable(info: MetricInfo, sides: Sequence[VariantSummary]) -> bool:
    """False where a difference would be mere arithmetic, or would repeat another metric's."""
    idle = [info.name in each.idle for each in sides]
    if all(idle) if info.name in _EVENTS else any(idle):
        return False
    if info.by_seat and len({each.variant.seats for each in sides}) > 1:
        return False
    outcomes = [each.outcomes for each in sides]
    match info.family:
        case "bot_wins":
            partners = {tuple(each.outcomes.partners(each.variant.seats)) for each in sides}
            return all(map(_bots_compete, sides)) and len(partners) == 1 and split_alike(outcomes)
        case "tag_wins":  # it moves with the draws, which its edge does not
            return False
        case "tag_edge":
            key = info.name.partition(".")[2]
            alike = (
                len({each.variant.seats == 1 or each.outcomes.cooperative for each in sides}) == 1
            )
            own = all(is_comparable(key, each.tags) for each in sides)
            return own and alike and split_alike(outcomes)
        case "team_wins":
            always_won = all(each.only_scored and not each.unfinished for each in outcomes)
            # More rivals of one size only divide the wins. A traitor who joins is a real change.
            peers = all(each.equal_teams and not each.cooperative for each in outcomes)
            return not always_won and not (peers and len({o.most_teams for o in outcomes}) > 1)
        case "seat_wins":
            seat = int(info.name.partition(".")[2])
            return any(seat in each.outcomes.partners(each.variant.seats) for each in sides)
        case "losses":  # it may be just what is left of the win rate
            one_team = len({each.team_names for each in outcomes}) == 1
            return not (one_team and all(o.cooperative and not o.unfinished for o in outcomes))
    return info.name != f"ending.{UNFINISHED}"


def kind_of(each: VariantSummary) -> object:
    """All that `comparable` looks at, in variants of one line-up."""
    outcomes = each.outcomes
    return (
        *(each.variant.seats, frozenset(each.idle), outcomes.team_names, outcomes.most_teams),
        *(outcomes.cooperative, outcomes.only_scored, outcomes.unfinished > 0),
        *(outcomes.equal_teams, outcomes.side_sizes, _bots_compete(each)),
        tuple(outcomes.partners(each.variant.seats)),
        *((table.origin, v.value, v.tied_to) for table in each.tags for v in table.values),
    )
