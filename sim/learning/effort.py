"""What learning costs, counted in moves of a plain game. Seconds would differ between machines."""

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.learning.practice import Practice
from sim.learning.survey import Survey, survey

BUDGET = 4_000_000  # of a training whose length is not given
MOST_GAMES = 16_384  # of such a training


def _of_a_decision(found: Survey, options: float) -> float:
    return 4 + found.facts / 100 + options / 4


def effort_of(game: Game, found: Survey, moves: int, practice: Practice) -> int:
    options = sum(decision[1] for decision in practice.decisions) / max(len(practice.decisions), 1)
    return moves + round(2 * len(practice.decisions) * _of_a_decision(found, options))


def effort_of_a_move(game: Game, rules: GameRules) -> int:
    """What one decision of a trained bot costs."""
    found = survey(game, rules)
    return round(_of_a_decision(found, found.options))


def most_effort(game: Game, rules: GameRules, games: int | None) -> int:
    """About the most that one training costs."""
    a_game = survey(game, rules).moves * (1 + 2 * effort_of_a_move(game, rules))
    return round(1.1 * (games * a_game if games else min(MOST_GAMES * a_game, BUDGET)))
