"""Does each parameter change anything? With the same seed, any effect shows at once."""

import re
import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from sim.check.findings import Findings, code_of
from sim.check.settings import Settings
from sim.engine.contract.breaches import Kind
from sim.engine.contract.sheets import sheets_in
from sim.engine.play.batch import Played
from sim.engine.play.game import Game
from sim.inputs.values import show
from sim.loading.blame import Line
from sim.loading.faults import Problem, Trial

Play = Callable[[Trial, int], Played | None]
ROUNDS = (2, 8, 32, 128, 512, 2048)  # games, with the other rules as in the first setting
ELSEWHERE = 8  # each other setting gets that many times fewer
ENOUGH = 500  # pairs of equal games, before a rule that the code does read is called idle
UNREAD = 50  # the same for a rule that it never mentions


def _record(played: Played) -> tuple[bytes, ...]:
    rows = played.rows  # a list that is kept whole is an object, whose bytes are its address
    kept = (repr(rows[n].tolist()).encode() for n in rows.dtype.names)
    return *kept, played.standings.tobytes(), played.log.tobytes()


class Effects:
    def __init__(self, settings: Settings, play: Play, seed: int, findings: Findings) -> None:
        self.settings, self.play, self.seed, self.findings = settings, play, seed, findings
        self.game: Game = settings.game
        self.code = code_of(self.game)
        self.bots = ["random", *["scripted"] * ("scripted" in self.game.bots)]

    def _comparisons(self, name: str) -> Iterator[tuple[dict[str, Any], Any, str, int, int]]:
        """A rule may matter only beside another change, to a good player, or rarely."""
        settings, values = self.settings, self.settings.others[name]
        changes = [*settings.single_changes(), *settings.mixtures(self.seed)]
        contexts = [{k: v for k, v in each.items() if k != name} for each in changes]
        for first, games in enumerate(ROUNDS):
            for value, bot in product(values, self.bots):
                yield {}, value, bot, first * ROUNDS[-1], games
            for context, value, bot in product(filter(None, contexts), values[:2], self.bots):
                if games >= ELSEWHERE:
                    yield context, value, bot, first * ROUNDS[-1], games // ELSEWHERE

    def _equal_games(self, name: str, seconds: float, most: float) -> int | None:
        """How many pairs of games were the same, or None once a pair differs."""
        equal, began = 0, time.process_time()
        for context, value, bot, first, games in self._comparisons(name):
            pair = [self.settings.rules(context | more) for more in ({}, {name: value})]
            trials = [
                Trial(rules, (bot,) * rules.seats, self.seed, first) for rules in pair if rules
            ]
            if len(trials) == 2:
                one, other = (self.play(trial, games) for trial in trials)
                if one is None or other is None or _record(one) != _record(other):
                    return None
                equal += games
            if equal >= most or time.process_time() - began > seconds * (
                1 if equal >= ENOUGH else 4
            ):
                break
        return equal

    def _declared(self, name: str) -> Line | None:
        for file, text in self.code.items():
            rules = re.search(rf"^class \w*Rules\b.*?^\s+{name}\s*:", text, re.M | re.S)
            if rules:
                return Line(file, text.count("\n", 0, rules.end()) + 1)
        return None

    def check(self, name: str, seconds: float) -> None:
        """A rule that the code never reads is a problem, and so is a variant that does nothing."""
        first, rule = self.settings.first, self.settings.declared(name)
        mention = re.compile(rf"""\.{re.escape(rule.name)}\b|["']{re.escape(rule.name)}["']""")
        read = not self.code or any(map(mention.search, self.code.values()))
        equal = self._equal_games(name, seconds, float("inf") if read else UNREAD)
        if equal is None:
            return
        if equal == 0:
            self.findings.note(f"The game refused each other value of {name} that was tried.")
            return
        tried = [self.settings.first_value(name), *self.settings.others[name]]
        values = ", ".join(map(show, tried[:6]))
        message = f"{name} changed nothing: {equal:,} games went the same way at each of {values}"
        is_content = rule.name in sheets_in(first)  # two sheets may well play the same
        if read and (rule.kind != "variant" or is_content or equal < ENOUGH or not self.code):
            self.findings.note(f"{message}. It may matter only rarely.")
            return
        message += "" if read else f"; no line reads rules.{rule.name}"
        trial = Trial(first, ("random",) * first.seats, self.seed, 0)
        self.findings.add(
            Problem(Kind.NO_EFFECT, message, self._declared(rule.name), trial, alone=False)
        )
