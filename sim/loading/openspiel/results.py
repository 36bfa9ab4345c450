"""From OpenSpiel's returns to winners and scores."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sim.loading.openspiel.goals import GOALS, Goal
from sim.loading.openspiel.partners import ROLES, Roles, fixed_teams, is_cooperative

_CRIBBAGE_BOARD = 121

# Three or more can play these, and no two of them ever share the highest return.
ONE_WINNER = (
    *("chinese_checkers", "cribbage", "first_sealed_auction", "kuhn_poker", "maedn", "pig"),
    "quoridor",
)
# Returns from -1 to 1 say only who won, and wider ones are scores. These games are otherwise.
_SCORED = {"chinese_checkers": False, "maedn": False, "skat": True}
SCORED_BY_A_RULE = ("backgammon", "dots_and_boxes")  # though not by default

_NOTES = {
    "blackjack": "A tie with the dealer counts as a loss. In the counter payoff, it is 0.",
    "cribbage": (
        "A score is the points on the board, up to 121. If several sides get there in one count, "
        "OpenSpiel gives the game to the lowest seat, which favours seat 1."
    ),
    "hanabi": "Only a perfect score is a win. A game in which the lives run out scores 0.",
    "hearts": "A score is 26 less the seat's penalty points.",
    "pathfinding": "The score is the mean of the seats' returns.",
    "snake": "The most fruit wins, whoever survives.",
}


@dataclass(frozen=True)
class Scoring:
    """How the end of one game is read, under one set of rules."""

    game: str
    teams: tuple[str, ...]  # by seat, if they are known from the start
    roles: Roles | None
    cooperative: bool
    goal: Goal | None
    scored: bool

    def winners(self, state: Any, returns: list[float], teams: tuple[str, ...]) -> list[int]:
        """The seats that won a game that is over. None did in a draw or a loss."""
        seats = range(len(returns))
        if self.cooperative:
            return [*seats] if self.goal is None or self.goal.reached(state) else []
        best = max(returns)
        if returns.count(best) < len(returns):
            return [seat for seat in seats if returns[seat] == best]
        # In skat, the declarer needs more than half of the points.
        return [seat for seat, team in enumerate(teams) if team == "defenders"]

    def scores(self, state: Any, returns: list[float]) -> list[float]:
        if self.game == "cribbage":  # its returns have a bonus of 1,000 for the winner
            points = str(state).partition("Scores:")[2].partition("\n")[0].split()
            return [min(float(each), _CRIBBAGE_BOARD) for each in points]
        if self.cooperative:  # rounded, as they may be sums of many tenths
            return [round(fmean(returns), 9)] * len(returns)
        return [each + 0.0 for each in returns]  # without a -0

    def notes(self, zero_sum: bool, searched: bool) -> list[str]:
        """What a reader must know about wins and scores here."""
        notes = []
        if self.cooperative and self.goal is None:
            notes.append(
                "This game cannot be lost, so read its score, which is OpenSpiel's return."
            )
        elif self.scored and not self.cooperative and self.game != "cribbage":
            notes.append(
                "A score is OpenSpiel's return, and the highest wins."
                + " What one side gains, the others lose, and the margin counts both." * zero_sum
                + " A search plays to win, not for the largest return." * searched
            )
        return notes + ([_NOTES[self.game]] if self.game in _NOTES else [])


def scoring_of(game: str, seats: int, changes: dict[str, Any], widest: float) -> Scoring:
    """`widest` is the furthest from 0 that a return can be."""
    cooperative = is_cooperative(game, seats)
    own_payoffs = game == "lewis_signaling" and "payoffs" in changes
    goal = None if own_payoffs else GOALS.get(game)
    scored = _SCORED.get(game, widest > 1) or (cooperative and goal is None)
    return Scoring(game, fixed_teams(game, seats), ROLES.get(game), cooperative, goal, scored)
