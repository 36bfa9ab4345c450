"""The teams of a variant's games: who was in them, and what they won."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from sim.engine.contract.result import Result

MOST_TEAMS = 100  # that are metrics
Lineup = tuple[str, ...]  # each seat's team


@dataclass
class Team:
    """One team, over the games that had it."""

    name: str
    games: int = 0
    seats: set[int] = field(default_factory=set)  # from 1: all that were ever in it
    sizes: Counter[int] = field(default_factory=Counter)  # games by its number of seats
    wins: Counter[float] = field(default_factory=Counter)  # games by its part of the win
    # The same for the games that had a winner and another team; and those by their number of teams.
    contested_wins: Counter[float] = field(default_factory=Counter)
    contests: Counter[int] = field(default_factory=Counter)

    @property
    def par(self) -> float:
        """Its share of its `contests`, if all teams were equally strong."""
        return sum(games / teams for teams, games in self.contests.items()) / self.contests.total()


def part_of(team: str, result: Result) -> float:
    """A win that k teams share counts 1/k for each."""
    return 1 / result.winning_sides if team in result.winning_teams else 0.0


def count_teams(results: Mapping[Result, int]) -> dict[str, Team]:
    """By the first seat that each ever held, and then by name."""
    teams: dict[str, Team] = {}
    for result, games in results.items():
        seats = defaultdict(list)
        for seat, name in enumerate(result.teams, start=1):
            seats[name].append(seat)
        for name, held in seats.items():
            team, part = (
                teams.get(name) or teams.setdefault(name, Team(name)),
                part_of(name, result),
            )
            team.games += games
            team.seats.update(held)
            team.sizes[len(held)] += games
            team.wins[part] += games
            if result.winners and len(seats) > 1:
                team.contested_wins[part] += games
                team.contests[len(seats)] += games
    kept = sorted(teams.values(), key=lambda team: (-team.games, team.name))[:MOST_TEAMS]
    return {team.name: team for team in sorted(kept, key=lambda t: (min(t.seats), t.name))}


def are_equal(lineups: Iterable[Lineup]) -> bool:
    """Whether each game's teams were all of one size."""
    return all(len(set(Counter(lineup).values())) == 1 for lineup in lineups)


def tie_a_seat(lineups: Iterable[Lineup]) -> bool:
    """Whether some seat was always in the same team, so that its wins are that team's."""
    return any(len(set(teams)) == 1 for teams in zip(*lineups, strict=True))


def first_partners(lineups: Iterable[Lineup]) -> list[int]:
    """For each seat, the first that was in its team in every game: often itself. All from 1."""
    histories = list(zip(*lineups, strict=True))
    return [histories.index(history) + 1 for history in histories]
