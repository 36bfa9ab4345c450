"""The parts that help `mcts`: it searches to the end of the round, and expects sensible rivals.

`quick_move` plays the rivals and the playouts, `evaluate` scores the round, and `rate_moves`
narrows the search to the moves that `scripted` would consider.
"""

from sim.engine import Floats, Ints, Rng, Search, copy_of, kernel, new_record
from sim.games.bluff.bots.move_values import NO_OUTLOOK, Outlook, hear_bids, weight_of
from sim.games.bluff.bots.odds import larger
from sim.games.bluff.bots.scripted import (
    believing_value,
    choose_call,
    no_raise_value,
    weigh_raising,
)
from sim.games.bluff.bots.style import SCRIPTED
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import DOUBT, NO_GIFT, Phase, State

SEARCH = Search(explore=2.0, horizon_steps=1, model_rivals=True, guess_reuse=4)
CURIOSITY = 1.6  # a raise this much worse than the best is not searched
NO_RAISE_WEIGHT = 0.05  # at the least, so that a challenge is always searched
FIXED_DICE: Rng = new_record(Rng)  # for the pools that are imagined while rating moves


@kernel
def quick_move(state: State, rules: Rules, rng: Rng) -> int:
    """Plays as `scripted` does, without the gifts."""
    return NO_GIFT if state.phase == Phase.GIVE else choose_call(state, rules, SCRIPTED, rng)


@kernel
def evaluate(state: State, rules: Rules, chances: Floats) -> None:
    """The round's result. Unlike the chance of winning the game, it has one scale throughout."""
    for seat in range(rules.seats):
        chances[seat] = 0.5 if rules.eating else 1.0
    chances[state.round_winner], chances[state.round_loser] = 1.0, 0.0


@kernel
def rate_answers(state: State, rules: Rules, view: Outlook, moves: Ints, weights: Floats) -> None:
    """Only a close call is searched: the answer comes so often that small errors add up."""
    doubting = no_raise_value(state, rules, SCRIPTED, view)
    believing = believing_value(state, rules, SCRIPTED, view, copy_of(FIXED_DICE))
    for i in range(len(moves)):
        value = doubting if moves[i] == DOUBT else believing
        weights[i] = weight_of(value, larger(doubting, believing), SCRIPTED.tolerance)


@kernel
def rate_raises(state: State, rules: Rules, view: Outlook, moves: Ints, weights: Floats) -> None:
    weigh_raising(state, rules, SCRIPTED, view, copy_of(FIXED_DICE))
    no_raise = no_raise_value(state, rules, SCRIPTED, view)
    best, highest = larger(view.best, no_raise), 0
    for option in range(view.raises):
        highest = max(highest, view.bids[option])
    for i in range(len(moves)):
        weights[i] = 0.0
        if moves[i] < 0:
            weights[i] = larger(weight_of(no_raise, best, CURIOSITY) ** 2, NO_RAISE_WEIGHT)
        elif moves[i] <= highest:
            for option in range(view.raises):
                listed = view.bids[option] == moves[i]
                weights[i] += listed * weight_of(view.values[option], best, CURIOSITY) ** 2


@kernel
def rate_moves(state: State, rules: Rules, moves: Ints, weights: Floats) -> None:
    """Only the moves that `scripted` would consider are searched. A gift gains nothing."""
    if state.phase == Phase.GIVE:
        for i in range(len(moves)):
            weights[i] = moves[i] == NO_GIFT
        return
    view = copy_of(NO_OUTLOOK)
    hear_bids(state, rules, SCRIPTED, state.mover, state.round_bids, view)
    if state.phase == Phase.ANSWER:
        rate_answers(state, rules, view, moves, weights)
    else:
        rate_raises(state, rules, view, moves, weights)
