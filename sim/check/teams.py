"""Are a game's teams set in every game, and dealt again with whatever decides them?"""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice
from typing import Any

from sim.check.findings import Findings
from sim.check.leaves import ask, leaves
from sim.engine.contract.breaches import Kind
from sim.engine.contract.result import TEAMS, UNFINISHED
from sim.engine.contract.teams import set_teams, spell_teams
from sim.engine.plain.game import PlainGame
from sim.engine.play.batch import Played
from sim.engine.play.game import Game, Table
from sim.loading.blame import Line, defined_at
from sim.loading.calls import calls_of
from sim.loading.exposure import THE_TEAMS
from sim.loading.faults import Problem, Trial
from sim.loading.timeouts import time_limit

DEALS, SECONDS = 300, 3.0  # to learn what decides the teams
MOST_MOVES = 400  # before the teams are set
REDRAWN = 30  # of those deals
BY_CHANCE = 1e-9  # that so many games would agree, below which a value decides a seat's team
ENOUGH = 20  # games that all show the same
Mark = tuple[tuple[Any, ...], str]  # a value, and its place or the place of its list


def _marks(table: Table) -> set[Mark]:
    """A role lies at a place of its own, and a card anywhere in a hand."""
    found = {leaf for leaf in leaves(table) if leaf[0][0] != THE_TEAMS}
    return found | {((*place[:-1], ...), value) for place, value in found if len(place) > 1}


class Teams:
    """Looks at random games as they stand once their teams are set."""

    def __init__(self, game: Game, trial: Trial, findings: Findings) -> None:
        self.game, self.trial, self.findings = game, trial, findings

    def check(self) -> None:
        if not calls_of(self.game.module, set_teams):
            return
        with suppress(Exception), time_limit(SECONDS) as stop:  # play reports a crash
            deals: list[Table] = []
            for index in range(DEALS if self.game.part("redraw") else ENOUGH):
                if stop[0] or (index >= ENOUGH and len({table.teams for table in deals}) < 2):
                    break
                deals += filter(None, [self._deal(index)])
            if deals and all(table.over for table in deals):
                self._note_lateness()
            self._check_redraws([table for table in deals if not table.over])

    def _deal(self, index: int) -> Table | None:
        """Where a game first has several teams, or else one. A traitor may turn up late."""
        together = None
        for table in islice(self.trial._replace(index=index).positions(self.game), MOST_MOVES):
            if len(set(table.teams)) > 1 and not (together and table.over):
                return table
            if table.teams and not together:
                together = table.copy()
        return together

    def _note_lateness(self) -> None:
        """A playout that reaches the end finds the teams there, so only `evaluate` suffers."""
        if self.game.part("evaluate"):
            self.findings.warn(
                "set_teams is called only as the game ends. Where the search stops early and asks "
                "evaluate, it knows of no teams, so partners play against each other. Call "
                "set_teams as soon as the teams are decided."
            )

    def _check_redraws(self, deals: list[Table]) -> None:
        if len({table.teams for table in deals}) < 2 or not self.game.part("redraw"):
            return
        decided = _deciding_marks(deals)
        for part in filter(self.game.part, ("redraw", "guess")):
            pairs = [(deal, _dealt_again(deal, part, n)) for n, deal in enumerate(deals[:REDRAWN])]
            if any(deal.teams != twin.teams for deal, twin in pairs):
                continue
            stale = Counter(
                mark[0][0]
                for _, twin in pairs
                for mark in _marks(twin)
                if any(twin.teams[seat] != team for seat, team in decided.get(mark, ()))
            )
            if stale:
                field = max(sorted(stale), key=stale.__getitem__)
                message = (
                    f"{part} deals state.{field} again, which decides the teams, but leaves the "
                    "teams as they were, so the search knows who is on its side; call set_teams "
                    f"again at the end of {part}"
                )
                line = defined_at(self.game.part(part))
                self.findings.add(Problem(Kind.REDRAW_LEAKS, message, line, self.trial, False))


def _dealt_again(table: Table, part: str, seed: int) -> Table:
    twin, seat = table.copy(), seed % table.rules.seats
    if part == "redraw":
        twin.redraw(seat, seed)
    else:
        ask(twin, part, seat, twin.chance)
    return twin


def _deciding_marks(deals: list[Table]) -> dict[Mark, set[tuple[int, str]]]:
    """The values that always came with the same team for some seat, with those seats and teams."""
    usual = Counter(member for table in deals for member in enumerate(table.teams))
    always: dict[Mark, set[tuple[int, str]]] = {}
    times: Counter[Mark] = Counter()
    for table in deals:
        members = set(enumerate(table.teams))
        for mark in _marks(table):
            always[mark] = always.get(mark, members) & members
            times[mark] += 1
    return {
        mark: {each for each in members if (usual[each] / len(deals)) ** times[mark] < BY_CHANCE}
        for mark, members in always.items()
    }


class Outcomes:
    """Who won the games that a check played, and whether they had teams."""

    def __init__(self, game: Game) -> None:
        self.game = game
        # By rules: how many finished games there were of each number of teams, won or not.
        self.games: dict[str, Counter[tuple[int, bool]]] = defaultdict(Counter)
        self.trials: dict[str, Trial] = {}

    def add(self, trial: Trial, played: Played) -> None:
        key, finished = trial.rules.model_dump_json(), played.rows["ending"] != UNFINISHED
        self.trials.setdefault(key, trial._replace(bots=("random",) * trial.rules.seats))
        for teams, won in zip(played.rows[TEAMS][finished], played.winners[finished], strict=True):
            self.games[key][len(set(spell_teams(int(teams), trial.rules.seats, ()))), won != 0] += 1

    def conclude(self, findings: Findings) -> None:
        every = sum(self.games.values(), Counter())
        if set(every) == {(0, False)} and every.total() >= ENOUGH and len(self.game.endings) > 2:
            plain = isinstance(self.game, PlainGame)
            teams = '["all"] * rules.seats' if plain else "local_ints(MAX_SEATS)"
            findings.note(
                "Nobody won any game, so all count as draws and the search tries for no ending. "
                f"If the players win or lose together, call set_teams(state, {teams}) in start, "
                "finish(state, 0, ...) for a win and finish(state, NOBODY, ...) for a loss."
            )
        for key, games in self.games.items():
            if set(games) == {(1, True), (0, False)}:
                message = (
                    "set_teams is called only in the games that the players win, so their losses "
                    "count as draws; call it in start"
                )
                findings.add(Problem(Kind.CONTRACT, message, self._line(), self.trials[key], False))
                return
        if any(len({teams > 0 for teams, _ in games}) > 1 for games in self.games.values()):
            findings.note(
                "Under the same rules, some games call set_teams and some do not. In those that do "
                "not, each seat plays for itself, and no winner means a draw. If every game has "
                "teams, call set_teams in start."
            )

    def _line(self) -> Line | None:
        return next(iter(calls_of(self.game.module, set_teams)), None)
