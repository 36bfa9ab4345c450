"""Which bots enter the trial: those that can play the run's rules, and that it can afford."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean

import polars as pl

from sim.engine.contract.bots import LEARNED, training_games
from sim.engine.contract.breaches import GameError
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import SMALL_SEARCH
from sim.inputs.errors import InputError, RulesweepError
from sim.learning import most_effort
from sim.loading import explain_error
from sim.studies.auto.effort import BOOK, Demand, Length, effort_of_a_game
from sim.sweep.forecast import spread
from sim.sweep.manifest import MOST_EFFORT, MOST_TRIAL_EFFORT, LeftOut, Variant
from sim.sweep.plan import make_variant, rules_name
from sim.sweep.session import Session

SEARCHES = tuple(f"mcts:{n}" for n in (1600, 800, 400, 200, 100, 50, 25, 10))
LEARNERS = (LEARNED, *(f"{LEARNED}:{500 * 2**n}" for n in range(7, -1, -1)))
MOST_SCREENED = 24  # sets of rules under which a bot has to get through some games by itself
SCREENING = 48  # games in all, for the game's own bots and `random`
FEWEST_SCREENING = 4  # under one set of rules, and all that a search or a learner gets
FEWEST_GAMES = 200  # that the trial must be able to afford of a bot
QUICK = 20  # as a game's default, `auto` may cost so many times what random play would,
LEAST_EFFORT = 1_000_000  # or this
OVERRUN = 2  # times the allowance, at which a bot whose games prove long is left out after all


def first_failure(trial: Session, variants: list[Variant]) -> tuple[Variant, RulesweepError] | None:
    """Play them, with one training each. Which fails first does not depend on the workers."""
    for variant in variants:
        variant.trainings = 1
    try:
        trial.play(variants)
    except (GameError, InputError) as error:
        for variant in variants if len(variants) > 1 else ():
            if failure := first_failure(trial, [variant]):
                return failure
        return variants[0], error
    return None


class Entrants:
    """Admits bots to the trial, and notes why any other is left out."""

    def __init__(self, trial: Session, demand: Demand, tried: list[Variant]) -> None:
        self.trial, self.game, self.demand, self.tried = trial, trial.game, demand, tried
        self.lengths: dict[str, Length] = {}  # of the games of each admitted bot
        self.left_out: list[LeftOut] = []
        self.failures: list[RulesweepError] = []
        self.spent = 0.0
        self._anyway: str | None = None  # enters whatever it costs
        self._rules = [self._rules_of(variant) for variant in tried]
        self._screened = spread(demand.variants, MOST_SCREENED)
        self.allowance = self.for_trial = float(MOST_EFFORT)

    def _rules_of(self, variant: Variant) -> GameRules:
        return self.game.rules(variant.rules)

    def name_of(self, variant: Variant) -> str:
        """The rules of one of the trial's variants, by the name that the run gives them."""
        same = (each for each in self.demand.variants if each.rules == variant.rules)
        return rules_name(self.game, next(same, variant))

    def admit_all(self) -> None:
        """The cheap bots come first, as their games tell what the others would cost."""
        if not self._screen("random"):
            raise self.failures[0]
        if self.demand.quick:
            wanted = max(QUICK * self.demand.games * self.per_game("random"), LEAST_EFFORT)
            self.allowance = min(wanted, MOST_EFFORT)
        self.for_trial = min(self.allowance / 2, MOST_TRIAL_EFFORT)
        for bot in self.game.bots:
            if self._has_book(bot) and self._times(bot) > 1:
                self.left_out.append(self._too_dear(bot))
            elif bot not in self.game.bot_sources:
                self._screen(bot)
        learners = [bot for bot in LEARNERS if self.game.learns(bot)]
        families = {
            usual: family
            for usual, family in ((SMALL_SEARCH, SEARCHES), (LEARNED, learners))
            if self._can_play(usual if usual in family else family[0])
        }
        if families and len(self.lengths) == 1:  # a slow run is better than one of random play
            self._anyway = min((family[-1] for family in families.values()), key=self._times)
        for usual, family in families.items():
            if self._strongest(family, usual) in SEARCHES[: SEARCHES.index(SMALL_SEARCH)]:
                self._screen(SMALL_SEARCH)  # which may do as well, for less

    @property
    def is_cut(self) -> bool:
        """Whether naming `auto` would give it more to spend."""
        return self.allowance < MOST_EFFORT

    @property
    def by_cost(self) -> list[str]:
        """The admitted bots, the cheapest first. The game's own keep its order."""
        return sorted(self.lengths, key=lambda b: 0 if b in self.game.bots else self._for_run(b))

    def per_game(self, bot: str) -> float:
        """Until a bot has played, its games are taken to be as long as those of the others."""
        length = self.lengths.get(bot) or Length.mean(self.lengths.values())
        return effort_of_a_game(self.game, self._rules, bot, length, self.lengths["random"])

    def _has_book(self, bot: str) -> bool:
        return bot in self.game.bots and self.game.bots[bot].book is not None

    def _for_run(self, bot: str) -> float:
        before: float = BOOK * self._has_book(bot)
        if self.game.learns(bot):
            each = (most_effort(self.game, rules, training_games(bot)) for rules in self._rules)
            before = self.demand.trainings * fmean(each)
        return self.demand.games * self.per_game(bot) + self.demand.rule_sets * before

    def _times(self, bot: str) -> float:
        """What it would cost, as a multiple of what there is."""
        in_trial = FEWEST_GAMES * self.per_game(bot) / self.for_trial
        return max(self._for_run(bot) / self.allowance, in_trial)

    def _too_dear(self, bot: str) -> LeftOut:
        of_run = self._for_run(bot) / self.allowance
        times = of_run if of_run > 1 else self._times(bot)
        return LeftOut(bot=bot, reason="too_dear", times=round(times, 2), in_trial=of_run <= 1)

    def _strongest(self, family: Sequence[str], usual: str) -> str | None:
        """Admit the first that is affordable. Of those before it, name the usual or the last."""
        dear: dict[str, LeftOut] = {}
        found = None
        for bot in family:
            if bot == self._anyway or self._times(bot) <= 1:
                if not self._screen(bot):
                    break
                if bot == self._anyway or self._times(bot) <= OVERRUN:
                    found = bot
                    break
            dear[bot] = self._too_dear(bot)
            self.lengths.pop(bot, None)
        self.left_out += [dear.get(usual) or list(dear.values())[-1]] if dear else []
        return found

    def _can_play(self, bot: str) -> bool:
        """The game may refuse it. To price a learner is to run the game's code, which may fail."""
        try:
            self._times(self.game.bot_name(bot))
        except RulesweepError as error:
            self.leave_out(bot, error)
        except Exception as error:
            if (explained := explain_error(error)) is None:
                raise
            self.leave_out(bot, GameError(explained))
        else:
            return True
        return False

    def _screen(self, bot: str) -> bool:
        """Whether it gets through some games by itself. Each set of rules costs a training."""
        cheap = bot == "random" or bot in self.game.bots
        variants = self.tried if self.game.learns(bot) else self._screened
        games = max(ceil(SCREENING * cheap / len(variants)), FEWEST_SCREENING)
        alone = [make_variant(self.game, self._rules_of(v), [bot], games) for v in variants]
        if failure := first_failure(self.trial, alone):
            self.leave_out(bot, failure[1], failure[0])
            return False
        self.lengths[bot] = Length.of(pl.concat(map(self.trial.run.scan, alone)))
        self.spent += games * len(alone) * self.per_game(bot)
        return True

    def leave_out(self, bot: str, error: RulesweepError, variant: Variant | None = None) -> None:
        refused = isinstance(error, InputError)
        self.lengths.pop(bot, None)
        self.failures += [error] * (not refused or bot == "random")
        self.left_out.append(
            LeftOut(
                bot=bot,
                reason="refused" if refused else "failed",
                under=self.name_of(variant) if variant else "",
                message=str(error).partition("\n")[0],
            )
        )
