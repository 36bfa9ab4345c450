"""The course of a check."""

import time
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from sim.check.choosing import Choosing
from sim.check.effects import Effects
from sim.check.findings import Findings, Found
from sim.check.hiding import Hiding
from sim.check.ordering import check_ordering
from sim.check.settings import Settings
from sim.check.teams import Outcomes, Teams
from sim.check.walk import PROBED, Walk
from sim.engine.contract.breaches import Kind
from sim.engine.contract.result import UNFINISHED
from sim.engine.contract.rules import GameRules
from sim.engine.plain.game import PlainGame
from sim.engine.play.batch import Played
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.loading.blame import defined_at
from sim.loading.exposure import (
    exposed_fields,
    exposure,
    hidden_choices,
    seat_bias,
    seemingly_hidden,
)
from sim.loading.faults import Problem, Trial, fault_in, problem_from
from sim.loading.timeouts import Stuck, time_limit

WALKS = 200  # games looked into, at the most
GAMES = 256  # games just played, at the most for each setting
LONGEST = 20.0  # CPU seconds for one game, after which it is taken to have no end
SEARCH = "mcts:8"
_UNREPEATABLE = (Kind.RANDOMNESS, Kind.SHARED_STATE)
RECORDED = 8_000_000  # bytes of a batch, past which the next is no larger


class Inspector:
    """Checks one game. `given` holds values of its rules, and `lineup` more bots to try."""

    def __init__(
        self,
        game: Game,
        given: Mapping[str, list[Any]] | None = None,
        lineup: Sequence[str] = (),
        seed: int = 1,
    ) -> None:
        self.game, self.slow, self.findings = game, game.in_python(), Findings()
        self.seed = (seed + 2**63) % 2**64 - 2**63
        self.settings = Settings(game, given or {}, self.findings)
        self.lineup = [game.bot_name(name) for name in lineup]
        if made := next(filter(game.may_learn, self.lineup), None):
            raise InputError(
                f"{made} is made for a run, so check cannot seat it. A sweep with --bots {made} "
                "stops at any fault of the game, and says how to see it again."
            )
        if len(self.lineup) > self.settings.first.seats:
            raise InputError(f"--bots has more bots than the {self.settings.first.seats} seats")
        self.hiding, self.choosing, self.outcomes = Hiding(self.slow), Choosing(), Outcomes(game)
        self.turns = self.endings = 0

    def _trial(self, rules: GameRules, lineup: Sequence[str], index: int = 0) -> Trial:
        seats = [*lineup, *[lineup[-1]] * rules.seats][: rules.seats]
        return Trial(rules, tuple(seats), self.seed, index)

    def _walk(self, trial: Trial, seconds: float) -> None:
        self.findings.games += 1
        try:
            with time_limit(seconds) as stop, warnings.catch_warnings():
                warnings.filterwarnings("error", "overflow encountered", RuntimeWarning)
                Walk(self.slow, trial, self.hiding, self.choosing, self.findings).examine(stop)
        except Found as found:
            self.findings.add(Problem(found.kind, found.message, found.line, trial))
        except (Exception, SystemExit) as error:
            self.findings.add(problem_from(self.game, error, trial))

    def _play(self, trial: Trial, games: int) -> Played | None:
        """Play at full speed. None if that found a problem."""
        try:
            self.game.prepare(trial.rules, trial.bots)
            with time_limit(LONGEST) as stop:
                batch = trial.batch(games, stop)
                played = self.game.play(batch)
        except Exception as error:
            self.findings.add(problem_from(self.game, error, trial))
            return None
        done = len(played.rows)
        self.findings.games += done
        self.turns += int(played.rows["turns"].sum())
        self.endings += int((played.rows["ending"] != UNFINISHED).sum())
        self.outcomes.add(trial, played)
        if played.fault:
            self.findings.add(fault_in(self.game, batch, played))
        elif done == games:
            return played
        elif done:
            self._play(trial._replace(index=trial.index + done), 1)
        elif set(trial.bots) == {"random"}:
            message = f"the game has not ended after {LONGEST:.0f} seconds; give the game a limit"
            self.findings.add(Problem(Kind.NEVER_ENDS, message, self._apply, trial))
        return None

    def _play_for(self, trial: Trial, seconds: float, most: int) -> None:
        deadline, done = time.process_time() + seconds, 0
        size = 1
        while done < most and (played := self._play(trial._replace(index=done), size)):
            done += size
            size = done if played.recorded < RECORDED else size
            if time.process_time() > deadline:
                return

    def _play_as_python(self, trial: Trial, seconds: float) -> bool:
        """Play for a while, with every index checked. Returns whether all went well."""
        with time_limit(seconds) as stop:
            batch = trial.batch(1, stop)
            played = self.slow.play(batch)
        only_slow = played.fault and isinstance(played.fault.__cause__, Stuck)
        if played.fault and not (only_slow and self.slow is not self.game):
            self.findings.add(fault_in(self.slow, batch, played))
            return False
        return True

    @property
    def _apply(self) -> Any:
        return defined_at(self.game.part("apply"))

    def one_game(self, index: int) -> Findings:
        """Check the one game that a problem's command names."""
        trial = self._trial(self.settings.first, self.lineup or ["random"], index)
        self.findings.settings = 1
        if set(trial.bots) == {"random"}:
            self.hiding.to_sample = len(PROBED)
            self._walk(trial, LONGEST / 4)
        elif self.slow is not self.game:
            self._play_as_python(trial, LONGEST / 2)
        if not self.findings.problems:
            self._play(trial, 1)
        self.findings.games = 1
        return self.findings

    def all_games(self, seconds: float = 10.0) -> Findings:
        """Check the game over the range of each parameter, for about this many CPU seconds."""
        findings, settings = self.findings, self.settings.all(self.seed)
        first = self._trial(self.settings.first, ["random"])
        findings.settings = len(settings)
        self._look_into(settings, seconds / 2)
        if not findings.problems:
            Teams(self.slow, first, findings).check()
        self._check_hiding(first, settings)
        self.choosing.conclude(findings)
        plain = isinstance(self.game, PlainGame)
        if plain and not findings.problems and (problem := check_ordering(self.game, first)):
            findings.add(problem)
        unsafe = self.slow is not self.game and findings.has(Kind.CRASH, Kind.TOO_MANY_MOVES)
        if not (unsafe or findings.has(Kind.NEVER_ENDS, *_UNREPEATABLE)):
            self._just_play(settings, 0 if findings.problems else seconds / 4)
        if findings.problems:
            findings.note("The bots and the parameters' effects are checked once these are mended.")
            return findings
        self._check_bots(settings, seconds / 4)
        self._check_endings(first)
        self.outcomes.conclude(findings)
        if not findings.problems:
            self._check_effects(seconds / 2)
        return findings

    def _look_into(self, settings: list[GameRules], seconds: float) -> None:
        deadline = time.process_time() + seconds
        for index in range(max(WALKS // len(settings), 3)):
            for rules in settings:
                share = seconds / (4 if rules is settings[0] else len(settings))
                self._walk(self._trial(rules, ["random"], index), share)
                late = index > 0 and (time.process_time() > deadline or self.findings.problems)
                if late or self.findings.has(Kind.NEVER_ENDS, *_UNREPEATABLE):
                    return

    def _check_hiding(self, first: Trial, settings: list[GameRules]) -> None:
        game, findings = self.game, self.findings
        hiding = [name for name in ("redraw", "secret", "guess") if game.part(name)]
        # A move that never ends has been waited for once already.
        may_probe = not findings.has(Kind.NEVER_ENDS)
        if hiding and game.hides_nothing:
            message = (
                f"State is marked @hides_nothing, but the game has {hiding[0]}, which is only "
            )
            message += "for hidden information; remove one of the two"
            line = defined_at(game.part(hiding[0]))
            findings.add(Problem(Kind.CONTRACT, message, line, first, alone=False))
        elif game.part("redraw"):
            hidden = seemingly_hidden(game, first.rules) if may_probe else []
            choices = (hidden_choices(game, rules, [SEARCH]) for rules in settings if may_probe)
            for warning in seat_bias(sorted({field for each in choices for field in each})):
                findings.warn(warning)
            self.hiding.conclude(findings, first, hidden)
        elif hiding:
            message = "the game has hidden information but no redraw, so the bots see all of it"
            line = defined_at(game.part(hiding[0]))
            findings.add(Problem(Kind.REDRAW_LEAKS, message, line, first, alone=False))
        elif may_probe:
            fields = {field for rules in settings for field in exposed_fields(game, rules)}
            if note := exposure(game, sorted(fields)):
                findings.note(note)

    def _just_play(self, settings: list[GameRules], seconds: float) -> None:
        for rules in settings:
            self._play_for(self._trial(rules, ["random"]), seconds / len(settings), GAMES)
            if self.findings.has(Kind.NEVER_ENDS):
                return

    def _check_bots(self, settings: list[GameRules], seconds: float) -> None:
        game = self.game
        main = self.lineup or (["scripted"] if "scripted" in game.bots else [])
        others = [[name] for name, bot in game.bots.items() if not bot.book and [name] != main]
        for name, bot in game.bots.items():
            if bot.book and name not in main:
                self.findings.note(f"The bot {name} has a book, and is checked only by --bots.")
        try:
            others.append([game.bot_name(SEARCH)])
        except InputError as refusal:
            self.findings.note(f"{refusal}.")
        share = seconds / 2 / (len(others) + 1)
        for lineup in filter(None, [main, *others]):
            trial = self._trial(self.settings.first, lineup)
            if self._play_as_python(trial, share) and (self.slow is not game or lineup != [SEARCH]):
                self._play_for(trial, share, GAMES // 8)
        for rules in settings[1:] if main and not self.findings.problems else ():
            self._play_for(self._trial(rules, main), seconds / 2 / len(settings), GAMES // 8)

    def _check_endings(self, first: Trial) -> None:
        if not self.endings:
            message = "no game came to an end: each one was stopped as UNFINISHED at its limit"
            self.findings.add(Problem(Kind.NEVER_ENDS, message, self._apply, first, alone=False))
        if not self.turns:
            message = "every game lasted 0 turns; call end_turn(state) when a turn is over"
            self.findings.add(Problem(Kind.CONTRACT, message, self._apply, first, alone=False))

    def _check_effects(self, seconds: float) -> None:
        effects = Effects(self.settings, self._play, self.seed, self.findings)
        for name, values in self.settings.others.items():
            if values:
                effects.check(name, seconds)
        fixed = [
            n for n, v in self.settings.others.items() if not v and n not in self.settings.base
        ]
        if fixed:
            self.findings.note(f"Not varied: {', '.join(fixed)}. Give values as RULE=VALUES.")
