"""Checks by a game's solver, whose bounds hold for best play and need no games."""

import logging
from collections.abc import Callable

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.loading.guards.watchdog import at_leisure
from sim.stats.estimate import Estimate, between
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.claims.comparing import Evidence, compare_bounds
from sim.studies.claims.plan import PROVABLE, Check, Claim
from sim.studies.claims.results import CheckResult, Note
from sim.sweep.manifest import Variant

_log = logging.getLogger("rulesweep")
Played = list[VariantMetrics]  # the games of a claim's main check


class Solver:
    """Solves each set of rules once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._known: dict[str, tuple[float, float]] = {}

    def bounds(self, variant: Variant, metric: str) -> Estimate:
        if variant.seats != 2:
            raise InputError("only games for two are solved")
        rules = repr((variant.rules, variant.sheets))
        if rules not in self._known:
            solve: Callable[..., tuple[float, float]] = self.game.part("solve")
            self._known[rules] = at_leisure(lambda: solve(self.game.rules(variant.rules)))
        low, high = self._known[rules]
        ends = ((low, high), (1 - high, 1 - low), (low - 0.5, high - 0.5))[PROVABLE.index(metric)]
        return between(sum(ends) / 2, *ends)

    def _check(self, claim: Claim, check: Check, name: str, played: Played) -> CheckResult:
        metric, threshold = str(check.subject.source), claim.threshold
        assert threshold is not None
        if metric != PROVABLE[0] and any(each.outcomes.draws for each in played):
            raise InputError("the solver bounds seat 1's wins, and this game has draws")
        if metric == PROVABLE[2] and any(each.turn_order.starters.keys() != {1} for each in played):
            raise InputError("the solver bounds seat 1's wins, and seat 1 does not always start")
        sides = [self.bounds(variant, metric) for variant in check.variants]
        if len(sides) == 1:
            evidence, sides = Evidence("value", threshold.target, sides[0]), []
        else:
            evidence = compare_bounds(sides[0], sides[1], threshold)
        return CheckResult("proof", name, [], check.reading, *evidence, 1.0, 0, list(sides))

    def prove(self, claim: Claim, played: Played) -> tuple[list[CheckResult], list[Note]]:
        """A check for each set of the claim's rules that can be solved, and why the rest cannot."""
        _log.info("Proving bounds for %s.", claim.form.id)
        results, refusals = [], []
        for check in claim.checks:
            if check.subject.source in PROVABLE and (check.kind == "main" or check.reading):
                name = "best play" + f", {check.name}" * (check.kind != "main")
                try:
                    results.append(self._check(claim, check, name, played))
                except InputError as error:
                    refusals.append(Note("proof_refused", [name], str(error)))
        return results, refusals
