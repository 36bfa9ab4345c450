"""OpenSpiel's side. Each call stays in its C++ for thousands of moves."""

from typing import Any

import pyspiel

from benchmarks.ours import SIMULATIONS
from benchmarks.timing import Work

ROLLOUTS = 2_000


def _bot(game: Any, rollouts: int, simulations: int) -> Any:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    return pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1000, True, 1, False)


def playouts(name: str) -> Work:
    """Random playouts, as the rollouts of a search that has only two simulations.

    Its dice are rolled once, before the clock starts, while ours are rolled for every game. Half
    of its playouts start after the first move. Both favour OpenSpiel.
    """
    game = pyspiel.load_game(name)
    state, bot = game.new_initial_state(), _bot(game, ROLLOUTS, 2)
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[len(state.history()) % 6][0])

    def play() -> float:
        bot.mcts_search(state)
        return 2 * ROLLOUTS

    return play


def searches() -> Work:
    game = pyspiel.load_game("connect_four")
    state, bot = game.new_initial_state(), _bot(game, 1, SIMULATIONS)

    def search() -> float:
        bot.step(state)
        return 1

    return search
