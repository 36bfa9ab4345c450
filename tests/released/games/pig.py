"""Pig: roll as often as you dare, and hold before a 1 takes the turn's points away."""

from sim.engine import (
    NOBODY,
    UNFINISHED,
    Choice,
    GameRules,
    GameState,
    counter,
    end_turn,
    finish,
    limit,
    variant,
)

DEFAULT_GAMES = 2000  # for each variant, unless --games says otherwise


class Rules(GameRules):
    """The parameters that a sweep can vary. `ge` and `le` are the least and the most."""

    players: int = variant(2, ge=2, le=6, doc="How many play.")
    target: int = variant(50, ge=10, le=200, doc="Points that win the game.")
    head_start: int = variant(0, ge=0, le=9, doc="Points given to all but the first player.")
    max_turns: int = limit(1000, ge=1, doc="Turns after which the game is left unfinished.")


class Ending(Choice):
    """The ways in which the game can end."""

    TARGET = "A player reached the target."


class State(GameState):
    """One position. Keep all that changes in here: numbers, lists, dicts or your own classes.

    GameState adds `mover`, the seat to move, and `turns`. Seats count from 0.
    """

    scores: list[int]
    at_stake: int = 0
    busts: int = counter("Turns that ended in a 1.")  # its mean goes into the report


def start(state, rules, rng):
    """Set up the table."""
    state.scores = [0] + [rules.head_start] * (rules.players - 1)


def legal_moves(state, rules):
    """What the mover may do. A move is a number, a word, or a tuple such as ("play", 7)."""
    return ["roll", "hold"] if state.at_stake else ["roll"]


def apply(state, rules, move, rng):
    """Make the move. Take all chance from `rng`: randint, choice, shuffle, sample and so on."""
    if move == "hold":
        state.scores[state.mover] += state.at_stake
        pass_the_die(state, rules)
        return
    die = rng.randint(1, 6)
    if die == 1:
        state.busts += 1
        pass_the_die(state, rules)
        return
    state.at_stake += die
    if state.scores[state.mover] + state.at_stake >= rules.target:
        state.scores[state.mover] += state.at_stake
        end_turn(state)
        finish(state, state.mover, Ending.TARGET)  # in a draw, the winner is NOBODY


def pass_the_die(state, rules):
    state.at_stake = 0
    state.mover = (state.mover + 1) % rules.players
    # end_turn(state) would also take the standings, and whoever has just moved would look ahead.
    state.turns += 1
    if state.mover == 0:
        state.checkpoints += 1  # take them now that all have had as many turns
    if state.turns >= rules.max_turns:
        finish(state, NOBODY, UNFINISHED)


STANDING = "points"


def standing(state, rules, seat):
    """How well a seat is doing. With it, the report tells whether an early lead snowballs."""
    return state.scores[seat]


def describe(state, rules, move):
    """A move in a replay, to follow "Seat 1"."""
    return f"{move}s with {state.at_stake} at stake"


def scripted(state):
    """Holds once 20 points are at stake."""
    return "hold" if state.at_stake >= 20 else "roll"


BOTS = {"scripted": scripted}  # every game also has random and mcts:N
