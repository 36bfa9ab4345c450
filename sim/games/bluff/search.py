"""What helps `mcts`: it searches to the end of the round, and expects sensible rivals."""

from sim.engine import Floats, Ints, Rng, Search, blank, copy_of, kernel
from sim.games.bluff.bots import believing_worth, speak, staying_worth, weigh_raising
from sim.games.bluff.odds import larger
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import DOUBT, NO_GIFT, POOL, Phase, State
from sim.games.bluff.style import SCRIPTED
from sim.games.bluff.worth import NO_OUTLOOK, Outlook, appeal, listen

SEARCH = Search(explore=2.0, horizon_steps=1, model_rivals=True, guess_reuse=4)
CURIOSITY = 1.6  # a raise this much worse than the best is not searched
STAYING_WEIGHT = 0.05  # at the least, so that a challenge is always searched
FIXED_DICE: Rng = blank(Rng)  # for the pools that are imagined while rating moves


@kernel
def quick_move(state: State, rules: Rules, rng: Rng) -> int:
    """Plays as `scripted` does, without the gifts."""
    return NO_GIFT if state.phase == Phase.GIVE else speak(state, rules, SCRIPTED, rng)


@kernel
def evaluate(state: State, rules: Rules, chances: Floats) -> None:
    """The round's result. Unlike the chance of winning the game, it has one scale throughout."""
    for seat in range(rules.seats):
        chances[seat] = 0.5 if rules.eating else 1.0
    chances[state.round_winner], chances[state.round_loser] = 1.0, 0.0


@kernel
def secret(state: State, rules: Rules, seat: int) -> int:
    """The seat's hand, with a face-up pool, which may change during a round."""
    key = 0
    for face in range(1, rules.faces + 1):
        shown = int(state.showing[POOL, face]) if rules.pool_visible else 0
        key = (key * 4099 + int(state.showing[seat, face]) * 32 + shown) % 1_000_000_000_039
    return key


@kernel
def rate_answers(state: State, rules: Rules, view: Outlook, moves: Ints, weights: Floats) -> None:
    """Only a close call is searched: the answer comes so often that small errors add up."""
    doubting = staying_worth(state, rules, SCRIPTED, view)
    believing = believing_worth(state, rules, SCRIPTED, view, copy_of(FIXED_DICE))
    for i in range(len(moves)):
        worth = doubting if moves[i] == DOUBT else believing
        weights[i] = appeal(worth, larger(doubting, believing), SCRIPTED.whim)


@kernel
def rate_raises(state: State, rules: Rules, view: Outlook, moves: Ints, weights: Floats) -> None:
    weigh_raising(state, rules, SCRIPTED, view, copy_of(FIXED_DICE))
    staying = staying_worth(state, rules, SCRIPTED, view)
    best, highest = larger(view.best, staying), 0
    for option in range(view.raises):
        highest = max(highest, view.bids[option])
    for i in range(len(moves)):
        weights[i] = 0.0
        if moves[i] < 0:
            weights[i] = larger(appeal(staying, best, CURIOSITY) ** 2, STAYING_WEIGHT)
        elif moves[i] <= highest:
            for option in range(view.raises):
                listed = view.bids[option] == moves[i]
                weights[i] += listed * appeal(view.worths[option], best, CURIOSITY) ** 2


@kernel
def rate_moves(state: State, rules: Rules, moves: Ints, weights: Floats) -> None:
    """Only the moves that `scripted` would consider are searched. A gift gains nothing."""
    if state.phase == Phase.GIVE:
        for i in range(len(moves)):
            weights[i] = moves[i] == NO_GIFT
        return
    view = copy_of(NO_OUTLOOK)
    listen(state, rules, SCRIPTED, state.mover, state.round_bids, view)
    if state.phase == Phase.ANSWER:
        rate_answers(state, rules, view, moves, weights)
    else:
        rate_raises(state, rules, view, moves, weights)
