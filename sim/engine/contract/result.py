"""How a game came out: as `finishing` leaves it in a state, and as the rest of the program sees it.

A *side* is a team, or in a game without teams a seat. A set of seats is a number with a bit a seat.
"""

from enum import IntEnum
from typing import NamedTuple

from sim.engine.contract.breaches import Breach
from sim.engine.contract.kernels import kernel
from sim.engine.contract.primitives import bit_count
from sim.engine.contract.state import OVER, GameState
from sim.engine.contract.teams import NO_SUCH_TEAM, team_names_in, team_of

NOBODY = -1  # the winner of a draw or of an unfinished game
UNFINISHED = -1  # the ending of a game that reached its limit
RESULT_FIELDS = ("winner", "ending")  # of a state, and of a finished game's row
# And those that only teams, a shared win or scores fill in.
DETAIL_FIELDS = TEAMS, WINNERS, SCORED, LOWEST_WINS, SCORES = tuple(
    f"__rulesweep_{name}__" for name in ("teams", "winners", "scored", "lowest_wins", "scores")
)


class Result(NamedTuple):
    """Who won a game that is over, and how it ended. Seats are as people count them, from 1."""

    winners: tuple[int, ...]  # a team's win has all its seats; none in a draw, a loss or unfinished
    ending: str  # the name of one of the game's endings, or "unfinished"
    teams: tuple[str, ...] = ()  # by seat; none in a game without teams
    scores: tuple[float, ...] = ()  # by seat; none unless it ended by `finish_by_score`
    lowest_wins: bool = False

    @property
    def finished(self) -> bool:
        return self.ending != "unfinished"

    @property
    def winner(self) -> int | None:
        """The seat that won alone, as a table, a stored game and JSON give it."""
        return self.winners[0] if len(self.winners) == 1 else None

    @property
    def cooperative(self) -> bool:
        return len(set(self.teams)) == 1

    @property
    def lost(self) -> bool:
        """Whether the players lost together."""
        return self.finished and not self.winners and self.cooperative

    @property
    def drawn(self) -> bool:
        return self.finished and not self.winners and not self.cooperative

    @property
    def winning_teams(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.teams[seat - 1] for seat in self.winners if self.teams))

    @property
    def winning_sides(self) -> int:
        """How many share the win."""
        return len(self.winning_teams or self.winners)

    def share(self, seat: int) -> float:
        """A win that k seats hold counts 1/k for each."""
        return 1 / len(self.winners) if seat in self.winners else 0.0


class Flaw(IntEnum):
    """What can be wrong with the result of a game."""

    NONE, WINNER, TEAMS, TEAM_NUMBER, SCORE_COUNT, TEAM_SCORE, NOT_A_NUMBER = range(7)


FINISHING_CALLS = ("finish", "finish_by_score")
_FLAWS = {
    Flaw.WINNER: "the winner is not one of the seats, which count from 0",
    Flaw.TEAMS: "set_teams needs one team for each seat",
    Flaw.TEAM_NUMBER: f"set_teams needs teams that are numbers from 0 to {NO_SUCH_TEAM - 1}",
    Flaw.SCORE_COUNT: "finish_by_score needs one score for each seat, and no more",
    Flaw.TEAM_SCORE: (
        "finish_by_score was given different scores for the seats of one team; "
        "give each seat the score of its whole team"
    ),
    Flaw.NOT_A_NUMBER: "finish_by_score was given a score that is not a finite number",
}
_CALLS = {  # where it is not finish_by_score
    Flaw.WINNER: FINISHING_CALLS,
    Flaw.TEAMS: ("set_teams",),
    Flaw.TEAM_NUMBER: ("set_teams",),
}


def flawed(flaw: Flaw, part: str = "apply", more: str = "") -> Breach:
    """The breach that a flaw is. `more` is added to its message."""
    return Breach(_FLAWS[flaw] + more, part, calls=_CALLS.get(flaw, ("finish_by_score",)))


@kernel(inline=True)
def clear_result(state: GameState) -> None:
    state.winner = NOBODY


@kernel(inline=True)
def has_details(state: GameState) -> bool:
    """Whether there is more to the result than one winner or none."""
    return (state.__rulesweep_teams__ | state.__rulesweep_winners__) != 0 or (
        state.__rulesweep_scored__ != 0
    )


@kernel
def side_of(state: GameState, seats: int, seat: int) -> int:
    """The seats of this one's team, itself included."""
    if state.__rulesweep_teams__ == 0:
        return 1 << seat
    side, team = 0, team_of(state, seat)
    for other in range(seats):
        if team_of(state, other) == team:
            side |= 1 << other
    return side


@kernel
def count_sides(state: GameState, seats: int, among: int) -> int:
    """How many sides these seats make up."""
    if state.__rulesweep_teams__ == 0:
        return bit_count(among)
    teams = 0
    for seat in range(seats):
        if among >> seat & 1:
            teams |= 2 << team_of(state, seat)
    return bit_count(teams)


@kernel
def winning_seats(state: GameState, seats: int) -> int:
    """Those named and their teams. None while the game goes on, or if all of several sides are."""
    if state.mover != OVER or state.winner < 0:
        return 0
    if not has_details(state):
        return 1 << int(state.winner)
    named, winners = int(state.__rulesweep_winners__) | 1 << int(state.winner), 0
    for seat in range(seats):
        if named >> seat & 1:
            winners |= side_of(state, seats, seat)
    everybody = winners == (1 << seats) - 1
    return 0 if everybody and count_sides(state, seats, winners) > 1 else winners


@kernel
def flaw_in_details(state: GameState, seats: int) -> Flaw:
    if state.__rulesweep_winners__ >> seats != 0:
        return Flaw.WINNER
    for seat in range(seats if state.__rulesweep_teams__ != 0 else 0):
        if not 0 <= team_of(state, seat) < NO_SUCH_TEAM:
            return Flaw.TEAMS if team_of(state, seat) < 0 else Flaw.TEAM_NUMBER
    if state.__rulesweep_scored__ == 0:
        return Flaw.NONE
    if state.__rulesweep_scored__ != seats:
        return Flaw.SCORE_COUNT
    scores = state.__rulesweep_scores__
    for seat in range(seats):
        if not abs(scores[seat]) < 1e300:
            return Flaw.NOT_A_NUMBER
        for other in range(seat if state.__rulesweep_teams__ != 0 else 0):
            if team_of(state, other) == team_of(state, seat) and scores[other] != scores[seat]:
                return Flaw.TEAM_SCORE
    return Flaw.NONE


@kernel(inline=True)
def flaw_in(state: GameState, seats: int) -> Flaw:
    """Of a game that is over."""
    if not NOBODY <= state.winner < seats:
        return Flaw.WINNER
    return flaw_in_details(state, seats) if has_details(state) else Flaw.NONE


def seats_in(bits: int) -> tuple[int, ...]:
    """A set of seats, as people count them."""
    return tuple(seat + 1 for seat in range(bits.bit_length()) if bits >> seat & 1)


def result_in(state: GameState, seats: int, endings: list[str], names: tuple[str, ...]) -> Result:
    """The result of a game that is over.

    `endings` has "unfinished" last, at UNFINISHED. `names` are those of a compiled game's teams.
    """
    scored = int(state.__rulesweep_scored__)
    return Result(
        seats_in(int(winning_seats(state, seats))),
        endings[int(state.ending)],
        team_names_in(state, seats, names),
        tuple(map(float, state.__rulesweep_scores__[:scored])),
        bool(scored and state.__rulesweep_lowest_wins__),
    )
