"""A game that people played, made again from its deal and its moves."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from sim.engine.contract.joint_moves import picks_in
from sim.engine.play.batch import new_stop
from sim.engine.play.recording import seats_out
from sim.inputs.errors import RulesweepError, shorten
from sim.sweep.played_files import KeptGame
from sim.sweep.played_run import PlayedRun
from sim.sweep.replay import Replay, Step


class PlayedReplay(Replay):
    """Unless it is `faithful`, it has no steps, and `obstacle` says why. `kept` has the words."""

    def __init__(self, played: PlayedRun, kept: KeptGame) -> None:
        self.kept, self.variant, self.index = kept, played.variant(kept), kept.number
        self.moves, self.old_faults = len(kept.moves), []
        self.standings, self.file_change, self.obstacle = [], None, ""
        self._checkpoints = [0]  # by step
        try:
            self.game = played.load([])
            self.file_change = played.change(kept, self.game)
            self._rules = self.game.rules(self.variant.rules)
            self.obstacle = self._try()
        except Exception as error:  # the game's own code, which may be gone or half written
            cause = error if isinstance(error, RulesweepError) else repr(error)
            self.obstacle = f"it cannot be played today ({shorten(str(cause), 300)})"
        self.faithful, self.code_changed = not self.obstacle, self.file_change is not None
        self.standings = self.standings if self.faithful else []
        self.row = self.stored = played.row(kept) | {"standings": self.standings or None}

    def _try(self) -> str:
        """Take the standings, and say where the game departs from the stored one, if it does."""
        kept, rules = self.kept, self._rules
        if rules.seats != len(kept.players):
            return "it has another number of seats today"
        seated: Any = self.game.seat_bots(rules, ("random",) * rules.seats, new_stop(), {})
        table, taken, out = self.game.table(rules, kept.stream, kept.deal), None, 0
        for number in range(self.moves + 1):
            if number and not kept.moves[number - 1].make_again(table, bool(self.file_change)):
                return f"move {number} does not come out the same today"
            state, backend = table.state, seated.backend
            moment = int(state.checkpoints), table.over
            if self.game.standing and not state.setting_up and moment != taken:
                # As in a sweep, a seat has one last standing after it has gone out.
                taken, was_out, out = moment, out, seats_out(backend, state, seated.rules)
                now = [backend.standing(state, seated.rules, s) for s in range(rules.seats)]
                gone = [(was_out & out) >> s & 1 or not isfinite(v) for s, v in enumerate(now)]
                self.standings.append(
                    [None if g else float(v) for g, v in zip(gone, now, strict=True)]
                )
            self._checkpoints[number:] = [max(len(self.standings) - 1, 0)]
        same = kept.status == "failed" or table.result == kept.result
        return "" if same else "it does not end the same today"

    def steps(self) -> Iterator[Step]:
        table = self.game.table(self._rules, self.kept.stream, self.kept.deal)
        yield Step(None, 0, "The start", 0, table)
        for number, move in enumerate(self.kept.moves, 1):
            made, at_once = table.legal_moves()[move.choice], len(table.choosers) > 1
            table.apply(made)
            waits = bool(picks_in(table.state)) and number < self.moves
            words, at = f"{move.words} ({move.seconds:.1f} s)", self._checkpoints[number]
            yield Step(move.seat, move.turn, words, at, table, at_once, waits, made)
