"""Mistakes with `at_once` on which a game does not crash."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.check.findings import Findings, Found
from sim.check.leaves import ask, snapshot
from sim.engine.contract.breaches import Kind
from sim.engine.contract.joint_moves import close_choice, joint_move, picks_in
from sim.engine.contract.records import new_record
from sim.engine.play.dice import Dice
from sim.engine.play.game import Table
from sim.engine.play.workspace import LogEntry
from sim.loading.blame import Line
from sim.loading.hints import JOINT_PARTS, gets_a_dict

EXAMINED = 60  # choices, at the most
ENOUGH = 10  # choices, or games, that all show the same


class _Moves(dict[int, Any]):
    """The choosers' moves. It notes where it is compared with one of them, and if it is read."""

    compared: Line | None = None
    read = False

    def __eq__(self, other: object) -> bool:
        return self._equals(other)

    def __ne__(self, other: object) -> bool:
        return not self._equals(other)

    def _equals(self, other: object) -> bool:
        if other in dict.values(self):
            caller = sys._getframe(2)
            self.compared = self.compared or Line(Path(caller.f_code.co_filename), caller.f_lineno)
        return dict.__eq__(self, other) is True

    def __getattribute__(self, name: str) -> Any:
        if name in vars(dict) and not name.startswith("_"):
            self.read = True
        return super().__getattribute__(name)

    def __getitem__(self, seat: int) -> Any:
        self.read = True
        return super().__getitem__(seat)


def _outcome(closed: Table, part: str, moves: dict[int, Any]) -> Any:
    """All that one of the parts that get the moves makes of them."""
    twin = closed.copy()
    if part != "handling":
        ask(twin, part, moves, *[twin.chance] * (part == "apply"))
        return snapshot(twin)
    ask(twin, "apply", dict(dict.items(moves)), twin.chance)
    hands = new_record(LogEntry)
    twin.game.part(part)(closed.state, twin.state, twin.rules, moves, hands)
    return hands.tobytes()


class Choosing:
    """Gathers evidence from the games that a check passes through."""

    def __init__(self) -> None:
        self.examined = self.idle = 0
        self.moves_matter = False
        self.stuck_games = 0  # in which one seat made all the moves after a choice at the start
        self.others_move = False
        self._later: list[int] | None = None

    def observe(self, table: Table, step: int, seed: int) -> None:
        """Take in each position of a game, in their order."""
        choosers = table.choosers
        if step == 0:
            self._later = [] if len(choosers) > 1 else None
        elif self._later is not None:
            self._follow(table, self._later)
        last = choosers and len(picks_in(table.state)) == len(choosers) - 1
        if last and self.examined < EXAMINED and (step < 12 or seed % 4 == 0):
            self.examined += 1
            self._examine(table, Dice(seed))

    def _follow(self, table: Table, later: list[int]) -> None:
        if table.over:
            self.stuck_games += len(later) > 1
        elif not table.choosers:
            later.append(int(table.state.mover))
        again = table.choosers and not picks_in(table.state)
        self.others_move |= bool(again or any(later))

    def _examine(self, table: Table, rng: Dice) -> None:
        closed, options = table.copy(), {}
        for seat in table.choosers:
            closed.state.mover = seat
            options[seat] = closed.legal_moves()
        if not all(options.values()):
            return
        close_choice(closed.state)
        moves = joint_move(table.state, rng.choice(options[table.state.mover])) or {}
        for part in filter(table.game.part, JOINT_PARTS):
            spy, same = _Moves(moves), False
            with suppress(Exception):  # a crash shows in play, with its line
                same = _outcome(closed, part, spy) == _outcome(closed, part, dict(moves))
            if same and spy.compared and not spy.read:
                message = f"this compares all the moves with one move: {gets_a_dict(part, moves)}"
                raise Found(Kind.CONTRACT, message, spy.compared)
        others = {
            seat: rng.choice([move for move in legal if move != moves[seat]] or legal)
            for seat, legal in options.items()
        }
        with suppress(Exception):
            tries = [moves | {seat: move} for seat, move in others.items()]
            outcomes = {_outcome(closed, "apply", dict(each)) for each in [moves, others, *tries]}
            self.moves_matter |= len(outcomes) > 1
            self.idle += others != moves

    def conclude(self, findings: Findings) -> None:
        if self.idle >= ENOUGH and not self.moves_matter:
            findings.warn(
                "What the seats chose at once never made a difference. After at_once, apply gets "
                "a dict from seat to move; go through it with move.items()."
            )
        if self.stuck_games >= ENOUGH and not self.others_move:
            findings.warn(
                "After the choice that start asks for with at_once, seat 1 makes every move. "
                "at_once holds for one choice only, so call it again in apply for the next."
            )
