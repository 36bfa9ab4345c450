"""What learning costs, counted in moves of a plain game. Seconds would differ between machines."""

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.learning.practice import Practice
from sim.learning.survey import Survey, survey

BUDGET = 2_600_000  # of a training whose length is not given: about half a minute
MOST_GAMES = 16_384  # of such a training
# These are rounded from timings of a dozen games.
DECISION, COMPILED_DECISION, FACTS_A_MOVE, OPTIONS_A_MOVE = 1.5, 10, 100, 5
LEARNING = 1.5  # times the cost of a decision, if it is also learned from
MATCHES = 1.1  # times the cost of the practice, with the matches that measure it


def _of_a_decision(game: Game, found: Survey, options: float) -> float:
    fixed = COMPILED_DECISION if game.runs_compiled else DECISION
    return fixed + found.facts / FACTS_A_MOVE + options / OPTIONS_A_MOVE


def effort_of(game: Game, found: Survey, moves: int, practice: Practice) -> int:
    """What a step has cost, in which so many moves were made."""
    decisions = len(practice.decisions)
    each = _of_a_decision(game, found, practice.options / max(decisions, 1))
    return moves + round(LEARNING * decisions * each)


def effort_of_a_move(game: Game, rules: GameRules) -> int:
    """What one decision of a trained bot costs."""
    found = survey(game, rules)
    tried = found.options * (found.layout.tactical and not game.runs_compiled)
    return round(_of_a_decision(game, found, found.options) + tried)


def most_effort(game: Game, rules: GameRules, games: int | None) -> int:
    """About the most that one training costs."""
    found = survey(game, rules)
    a_game = found.moves * (1 + LEARNING * _of_a_decision(game, found, found.options))
    return round(MATCHES * (games * a_game if games else min(MOST_GAMES * a_game, BUDGET)))
