"""How the people did against each bot."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

from sim.engine.contract.result import Result
from sim.stats.estimate import ALPHA, Estimate
from sim.stats.few_games import Wins, games_to_see, lead
from sim.stats.json_data import NOT_IN_JSON
from sim.stats.pace_fit import Timing, time_people
from sim.sweep.played_files import KeptGame
from sim.sweep.played_folder import RULES
from sim.sweep.played_run import PlayedRun

GAP = 0.1  # between two shares, for which we say how many games it takes to see it
ENOUGH = 200  # games of a bot in the people's seats, for its share to count as known
Status = Literal["unaided", "aided", "left", "failed"]
# `seems`: the unaided games say so, but the others could undo it. `no_par`: no bot could stand in.
Verdict = Literal["better", "worse", "seems_better", "seems_worse", "unclear", "no_par", "no_games"]
StandIn = Callable[[KeptGame, str], Sequence[Result]]


@dataclass(frozen=True)
class Tally:
    """Games, by how they came out for the people."""

    won: int = 0
    shared: int = 0  # a draw, a win that a bot's side shares, or the game's limit
    lost: int = 0

    @property
    def games(self) -> int:
        return self.won + self.shared + self.lost


@dataclass(frozen=True)
class Meeting:
    """The games of one bot with people, under one set of rules and one version of the code."""

    bot: str
    rules: str
    version: int
    together: bool  # whether they were all on one side
    mixed: bool  # whether other bots were at some of these tables
    unaided: Tally
    aided: Tally  # with an undo or a hint, or of a deal that had been played before
    left: int
    failed: int
    score: Estimate | None  # the people's, in the unaided games
    par: Estimate | None  # the bot's, in their seats
    par_games: int
    lead: Estimate | None
    games_needed: int  # to see a GAP
    points: tuple[float, float] | None  # on one side: the people's mean score, and the bot's
    verdict: Verdict = "no_games"
    # The people's wins and the bot's: in the unaided games, and in all, with the others as lost.
    tests: list[tuple[Wins, Wins]] = field(default_factory=list, metadata=NOT_IN_JSON)

    @property
    def others(self) -> int:
        return self.aided.games + self.left + self.failed


@dataclass(frozen=True)
class AmongPeople:
    """The games without a bot, under one set of rules and one version of the code."""

    rules: str
    version: int
    games: int
    finished: int
    wins: list[int]  # by seat, shared ones included
    together: bool


@dataclass(frozen=True)
class Playtest:
    statuses: dict[int, Status]  # by the game's number
    meetings: list[Meeting]
    among_people: list[AmongPeople]
    timing: Timing
    failures: list[str]  # why a bot could not stand in


def score(result: Result, people: Collection[int], seats: int) -> float:
    """The people's part of a win. Sides that share a win split it, and a draw is shared by all."""
    if result.cooperative:
        return float(bool(result.winners))
    sides: Sequence[object] = result.teams or range(seats)
    winning = {sides[seat - 1] for seat in result.winners} or set(sides)
    return len(winning & {sides[seat - 1] for seat in people}) / len(winning)


def _scores(games: Sequence[KeptGame]) -> list[float]:
    return [score(each.result, each.people, len(each.players)) for each in games if each.result]


def _tally(games: Sequence[KeptGame]) -> Tally:
    scores = _scores(games)
    won, lost = scores.count(1), scores.count(0)
    return Tally(won, len(scores) - won - lost, lost)


def _statuses(played: PlayedRun) -> dict[int, Status]:
    statuses: dict[int, Status] = {}
    seen = set()
    for game in played.games:
        deal = game.stream, game.deal, played.variant(game).training_key
        aided = game.undos or game.hints or deal in seen
        seen.add(deal)
        over: Status = "aided" if aided else "unaided"
        ended: dict[str, Status] = {"over": over, "open": "left", "failed": "failed"}
        statuses[game.number] = ended[game.status]
    return statuses


def _par(games: Sequence[KeptGame], bot: str, stand_in: StandIn) -> Wins | None:
    """The bot's share at these games' tables, and the number of games that it is as good as."""
    tables = {game.variant: game for game in games}
    share, variance = 0.0, defaultdict[int, float](float)
    for name, count in Counter(game.variant for game in games).items():
        game, weight = tables[name], count / len(games)
        if not (results := stand_in(game, bot)):
            return None
        share += weight * fmean(score(each, game.people, len(game.players)) for each in results)
        variance[len(results)] += weight  # tables may share the same games, so errors may add up
    worth = 1 / sum(weight / size**0.5 for size, weight in variance.items()) ** 2
    return Wins(min(share, 1) * worth, worth)


def _points(games: Sequence[KeptGame], bot: str, stand_in: StandIn) -> tuple[float, float] | None:
    own, bots = [], []
    for game in games:
        theirs = [each.scores[0] for each in stand_in(game, bot) if each.scores]
        if game.result and game.result.scores and theirs:
            own.append(game.result.scores[0])
            bots.append(fmean(theirs))
    return (fmean(own), fmean(bots)) if own else None


def _meeting(
    key: tuple[str, str, int], games: list[KeptGame], status: dict[int, Status], stand_in: StandIn
) -> Meeting:
    bot, counts = key[0], Counter(status[game.number] for game in games)
    unaided = [game for game in games if status[game.number] == "unaided"]
    own = Wins(sum(_scores(unaided)), len(unaided))
    overall = _par(games, bot, stand_in)
    par = _par(unaided, bot, stand_in) if unaided else overall
    results = [game.result for game in games if game.result]
    together = bool(results) and all(result.cooperative for result in results)
    compared = par if unaided else None
    return Meeting(
        *key,
        together=together,
        mixed=any(set(game.players) - {None, bot} for game in games),
        unaided=_tally(unaided),
        aided=_tally([game for game in games if status[game.number] == "aided"]),
        left=counts["left"],
        failed=counts["failed"],
        score=own.estimate() if unaided else None,
        par=par.estimate() if par else None,
        par_games=round(par.games) if par else 0,
        lead=lead(own, compared) if compared else None,
        games_needed=games_to_see(
            GAP, par.wins / par.games if par and par.games >= ENOUGH else 0.5
        ),
        points=_points(unaided, bot, stand_in) if together else None,
        verdict="no_par" if unaided else "no_games",
        tests=[(own, compared), (Wins(own.wins, len(games)), overall or compared)]
        if compared
        else [],
    )


def _verdict(meeting: Meeting, level: float) -> Verdict:
    """People leave or undo the games that go badly, so a verdict must hold however those went."""
    (own, par), (at_worst, overall) = meeting.tests
    at_best = Wins(at_worst.wins + meeting.others, at_worst.games)
    if (lead(own, par, level).low or 0) > 0:
        return "better" if (lead(at_worst, overall, level).low or 0) > 0 else "seems_better"
    if (lead(own, par, level).high or 0) < 0:
        return "worse" if (lead(at_best, overall, level).high or 0) < 0 else "seems_worse"
    return "unclear"


def _among(rules: str, version: int, games: list[KeptGame]) -> AmongPeople:
    results = [game.result for game in games if game.result]
    seats = range(1, len(games[0].players) + 1)
    wins = [sum(seat in result.winners for result in results) for seat in seats]
    together = len(seats) == 1 or (bool(results) and all(each.cooperative for each in results))
    return AmongPeople(rules, version, len(games), len(results), wins, together)


def judge(played: PlayedRun, stand_in: StandIn, failures: Sequence[str] = ()) -> Playtest:
    """A game with several kinds of bot counts for each. `stand_in` may add to the `failures`."""
    statuses = _statuses(played)
    groups: dict[tuple[str, int, str], list[KeptGame]] = defaultdict(list)
    for game in played.games:
        for bot in dict.fromkeys(filter(None, game.players)) or [""]:
            rules = played.variant(game).training_key
            groups[bot, played.versions[game.number], rules].append(game)
    meetings, among = [], []
    for (bot, version, _), games in groups.items():
        rules = played.variant(games[0]).levels.get(RULES, "")
        if bot:
            meetings.append(_meeting((bot, rules, version), games, statuses, stand_in))
        else:
            among.append(_among(rules, version, games))
    level = 1 - ALPHA / max(sum(bool(each.tests) for each in meetings), 1)
    meetings = [replace(m, verdict=_verdict(m, level)) if m.tests else m for m in meetings]
    return Playtest(
        statuses, meetings, among, time_people(played.games), [*dict.fromkeys(failures)]
    )
