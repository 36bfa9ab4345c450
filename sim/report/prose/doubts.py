"""Why a metric that a claim or a target rests on may not mean what it seems to."""

from sim.studies.sense import Doubt

DOUBTS: dict[Doubt, str] = {
    "search_favours_a_seat": "The search may favour a seat in this game, so this may be the bots' "
    "doing and not the rules'.",
    "seat_shares_with_team": "A team's win is divided among its seats, so a seat in a team of two "
    "gets half of it. team_wins has the whole.",
    "tag_shares_with_team": "Partners split a win. In teams of two, tag_wins is half of how often "
    "the team wins, and 5 points of tag_edge are about 10 points of that.",
    "score_is_the_teams": "A seat's score is that of its whole team.",
    "first_is_one_team": "The same team always moves first, so this is that team's edge, whether "
    "or not moving first is the cause.",
    "larger_team_weighs_more": "A team's score counts once for each of its seats, so a larger "
    "team counts for more.",
    "always_won": "Every finished game was won, so the game may be only about its score. "
    "score.mean then says more.",
    "zero_sum": "The scores of each game add up to 0, so their mean says nothing.",
    "tag_chosen": "The players choose this tag, so its figures also show who chose a value, and "
    "not only what that value does.",
    "tag_from_play": "Play decides this tag, so it may go with winning and not cause it.",
    "tag_fixed": "Each seat always has the same value of this tag, so its figures cannot be told "
    "from the seat's.",
}
