"""A compiled game whose faults are explained: Numba's errors, and arrays that are too small."""

import time
from collections.abc import Callable
from itertools import islice
from types import ModuleType
from typing import Any

import numpy as np

from sim.engine.compiled.game import CompiledGame
from sim.engine.contract.breaches import Breach, Kind
from sim.engine.contract.rules import GameRules
from sim.inputs.errors import InputError
from sim.loading.blame import compile_error, is_compile_error
from sim.loading.faults import Trial, is_out_of_range, problem_from
from sim.loading.hints import NUMBERED_TEAMS, compiled_teams

SPOT_CHECK_MOVES = 200  # of one random game under each set of rules
SPOT_CHECK_SECONDS = 2.0  # for all the sets together


class ExplainedGame(CompiledGame):
    def __init__(self, module: ModuleType, name: str, source: str) -> None:
        super().__init__(module, name, source)
        self._spot_checks: dict[str, float] = {}  # the CPU seconds that each set of rules took

    def compiled(self, kernel: Any, *arguments: Any, slow: bool = False) -> Callable[..., Any]:
        try:
            return super().compiled(kernel, *arguments, slow=slow)
        except Exception as error:
            if is_compile_error(error):
                raise self._refusal(error) from None
            raise

    def _refusal(self, error: Exception) -> InputError:
        refusal = compile_error(error, self.source)
        for line in compiled_teams(self) if "unicode_type" in str(error) else ():
            if str(refusal).startswith(f"{line}: "):
                return InputError(f"{line}: {NUMBERED_TEAMS}")
        return refusal

    def prepare(self, rules: GameRules, bots: tuple[str, ...]) -> None:
        key, done = rules.model_dump_json(), self._spot_checks
        users = self.source != self.name
        if users and key not in done and sum(done.values()) < SPOT_CHECK_SECONDS:
            began = time.thread_time()
            self._spot_check(rules)
            done[key] = time.thread_time() - began
        super().prepare(rules, bots)

    def _spot_check(self, rules: GameRules) -> None:
        """An array too small for these rules would give wrong numbers without a word."""
        trial = Trial(rules, ("random",) * rules.seats, 1, 0)
        try:
            with np.errstate(all="ignore"):
                list(islice(trial.positions(self.in_python()), SPOT_CHECK_MOVES + 1))
        except Exception as error:  # any other kind shows in play
            if is_out_of_range(error):
                lines = problem_from(self, error, trial).lines(self)
                raise Breach("\n".join(lines), kind=Kind.CRASH) from None
