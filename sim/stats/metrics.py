"""Every built-in metric, defined once: its name, label, unit, meaning and estimator.

A function with `@metric` is all that a new one needs. `report/prose/metric_words.py` can give it
sentences of its own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sim.stats.counters import counter_entries, key_entries
from sim.stats.dict_counters import counter_of
from sim.stats.lead_curves import PHASES
from sim.stats.means import Moments
from sim.stats.samples import Sample, quantile, share, share_of_parts
from sim.stats.scores import MARGIN, MEAN, WINNER
from sim.stats.stored_games import StoredGames
from sim.stats.summary import Group, MetricInfo, Unit
from sim.stats.tags.measuring import named_keys
from sim.sweep.manifest import GameInfo
from sim.sweep.tables import TWIN_PHASES

Estimator = Callable[..., Sample | None]


@dataclass(frozen=True)
class Member:
    """One metric of a family: what follows the dot, and the words that fill in its label."""

    key: str
    words: str = ""
    meaning: str = ""
    by_seat: bool = False
    dict_counter: str = ""


Members = Callable[[GameInfo, int, Sequence[str]], list[Member]]


@dataclass(frozen=True)
class Family:
    """A metric, or with `members` a family of them, whose estimator also takes a member's key."""

    info: MetricInfo  # a family's label has {} for a member's words
    estimator: Estimator
    members: Members | None

    def infos(self, game: GameInfo, seats: int, bots: Sequence[str]) -> list[MetricInfo]:
        if self.members is None:
            return [self.info]
        return [
            replace(
                self.info,
                name=f"{self.info.name}.{member.key}",
                label=self.info.label.format(member.words or member.key),
                meaning=member.meaning or self.info.meaning,
                by_seat=member.by_seat,
                dict_counter=member.dict_counter,
            )
            for member in self.members(game, seats, bots)
        ]


FAMILIES: dict[str, Family] = {}


def metric(
    label: str, unit: Unit, group: Group, meaning: str, members: Members | None = None
) -> Callable[[Estimator], Estimator]:
    """Registers an estimator under its own name."""

    def register(estimator: Estimator) -> Estimator:
        name = estimator.__name__
        FAMILIES[name] = Family(
            MetricInfo(name, label, unit, meaning, group, name), estimator, members
        )
        return estimator

    return register


def _seats(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(str(seat), by_seat=True) for seat in range(1, seats + 1)]


def _bots(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(bot, by_seat=True) for bot in dict.fromkeys(bots)]


def _teams(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(name) for name in game.teams]


def _scores(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    members = [
        Member(MEAN, "Mean score", "The mean score of all seats."),
        Member(WINNER, "Winning score", "The winner's mean score."),
        Member(MARGIN, "Winning margin", "How far the winner is ahead of the next side."),
        *(Member(str(n), f"Score of seat {n}", by_seat=True) for n in range(1, seats + 1)),
    ]
    return members if game.scored else []


def _tag_values(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(key, key.replace(".", " ", 1)) for key in named_keys(game)]


def _endings(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(name, name.replace("_", " "), doc) for name, doc in game.endings.items()]


def _phases(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(str(phase)) for phase in PHASES]


def _twin_phases(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    return [Member(str(p), f"at {p}%" if p else "by the deal") for p in TWIN_PHASES]


def _counters(game: GameInfo, seats: int, bots: Sequence[str]) -> list[Member]:
    keys = [Member(*entry, dict_counter=name) for name, entry in key_entries(game)]
    return [Member(*entry) for entry in counter_entries(game, seats)] + keys


@metric("Turns", "turns", "length", "The mean length of a game.")
def turns(games: StoredGames) -> Sample | None:
    return Moments().add(*games.lengths).mean(floor=0)


@metric("Median turns", "turns", "length", "Half of the games are no longer than this.")
def turns_median(games: StoredGames) -> Sample | None:
    return quantile(*games.lengths, 0.5)


@metric("Turns in a short game", "turns", "length", "One game in ten is no longer than this.")
def turns_p10(games: StoredGames) -> Sample | None:
    return quantile(*games.lengths, 0.1)


@metric("Turns in a long game", "turns", "length", "One game in ten is at least this long.")
def turns_p90(games: StoredGames) -> Sample | None:
    return quantile(*games.lengths, 0.9)


@metric("Turns in a very long game", "turns", "length", "One game in twenty is at least this long.")
def turns_p95(games: StoredGames) -> Sample | None:
    return quantile(*games.lengths, 0.95)


@metric("Minutes", "minutes", "length", "The estimated mean time at a real table.")
def minutes(games: StoredGames) -> Sample | None:
    return games.minutes.mean


@metric("Median minutes", "minutes", "length", "The estimated median time at a real table.")
def minutes_median(games: StoredGames) -> Sample | None:
    return games.minutes.median


@metric("Waiting", "share", "length", "The share of the time for which a player is out.")
def waiting(games: StoredGames) -> Sample | None:
    return games.minutes.waiting


@metric("Seat {} wins", "share", "fairness", "The share of all games that this seat won.", _seats)
def seat_wins(games: StoredGames, seat: str) -> Sample | None:
    return share_of_parts(games.outcomes.parts(int(seat)), games.games)


@metric("Team {} wins", "share", "fairness", "The share of all games that this team won.", _teams)
def team_wins(games: StoredGames, name: str) -> Sample | None:
    team = games.outcomes.teams.get(name)
    return share_of_parts(team.wins, games.games) if team else None


@metric("Shared wins", "share", "fairness", "The share of all games that several sides won.")
def shared_wins(games: StoredGames) -> Sample | None:
    return share(games.outcomes.shared, games.games)


@metric("Losses", "share", "fairness", "The share of all games that the players lost together.")
def losses(games: StoredGames) -> Sample | None:
    return share(games.outcomes.losses, games.games)


@metric("Draws", "share", "fairness", "The share of all games that finished with no winner.")
def draws(games: StoredGames) -> Sample | None:
    return share(games.outcomes.draws, games.games)


@metric("Unfinished", "share", "fairness", "The share of all games stopped at the game's limit.")
def unfinished(games: StoredGames) -> Sample | None:
    return share(games.outcomes.unfinished, games.games)


@metric(
    "First player's edge",
    "points",
    "fairness",
    "The share of the games with a winner that the first mover won, minus its fair share.",
)
def first_player_edge(games: StoredGames) -> Sample | None:
    return games.turn_order.edge()


@metric(
    "Player {} in order wins",
    "share",
    "fairness",
    "The share of all games won from this place round the table, counted from the first mover.",
    _seats,
)
def order_wins(games: StoredGames, place: str) -> Sample | None:
    return games.turn_order.share_of_all(int(place))


@metric("Wins by {}", "share", "fairness", "The share of all games that this bot won.", _bots)
def bot_wins(games: StoredGames, bot: str) -> Sample | None:
    return share_of_parts(games.outcomes.bot_parts(bot), games.games)


@metric("Ending: {}", "share", "fairness", "The share of all games that ended so.", _endings)
def ending(games: StoredGames, name: str) -> Sample | None:
    return share(games.outcomes.ended(name), games.games)


@metric("{}", "number", "scores", "This seat's mean score.", _scores)
def score(games: StoredGames, key: str) -> Sample | None:
    return games.outcomes.scores.sample(key)


@metric("Wins with {}", "share", "tags", "The share of wins of the seats with it.", _tag_values)
def tag_wins(games: StoredGames, key: str) -> Sample | None:
    return games.tags.wins(key)


@metric(
    "Edge of {}",
    "points",
    "tags",
    "This value's wins above par; in a co-operative game, above the games without it.",
    _tag_values,
)
def tag_edge(games: StoredGames, key: str) -> Sample | None:
    return games.tags.edge(key)


@metric(
    "Settled {}",
    "share",
    "settled",
    "How far the position decides the result: from not at all, 0, to wholly, 1.",
    _twin_phases,
)
def settled(games: StoredGames, phase: str) -> Sample | None:
    return games.settled.by_phase.get(int(phase))


@metric(
    "Snowball",
    "slope",
    "snowballing",
    "How much a lead grows in a step, as a share of itself: 0 in a fair race.",
)
def snowball(games: StoredGames) -> Sample | None:
    return games.snowballing.snowball


@metric(
    "Leader at {}% wins",
    "share",
    "snowballing",
    "How often the seat that leads this far into a game wins it.",
    _phases,
)
def leader_wins(games: StoredGames, phase: str) -> Sample | None:
    return games.snowballing.leader_wins.get(int(phase))


@metric("Comebacks", "share", "snowballing", "How often the seat that is last at halfway wins.")
def comebacks(games: StoredGames) -> Sample | None:
    return games.snowballing.comebacks


@metric("Lead changes", "number", "snowballing", "Times in a game that another seat takes over.")
def lead_changes(games: StoredGames) -> Sample | None:
    return games.snowballing.lead_changes


@metric("Volatility", "standing", "snowballing", "How far a seat's lead moves in a step.")
def volatility(games: StoredGames) -> Sample | None:
    return games.snowballing.volatility


@metric(
    "Dead time",
    "share",
    "snowballing",
    "The share of a game played after the winner's chance passed 90% for good.",
)
def dead_time(games: StoredGames) -> Sample | None:
    return games.snowballing.dead_time


@metric("{}", "number", "counters", "The mean of one of the game's counters.", _counters)
def counter(games: StoredGames, key: str) -> Sample | None:
    name, _, entry = key.partition(".")
    if counter_of(games.manifest.game, name):
        return games.dict_counters[name].sample(entry)
    return games.counters[key].sample()
