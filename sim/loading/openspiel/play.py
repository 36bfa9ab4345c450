"""The plain contract, kept by passing each call on to OpenSpiel."""

from typing import Any

from sim.engine import NOBODY, Choice, GameState, counter, end_turn, finish
from sim.engine.play.dice import Dice
from sim.loading.openspiel.parameters import SpielRules

DEFAULT_GAMES = 500


class Ending(Choice):
    WON = "One seat had the highest return, or a lone player's was above 0."
    NO_WINNER = "Several seats shared the highest return, or a lone player's was not above 0."


class Spiel:
    """OpenSpiel's state, which it copies faster itself."""

    def __init__(self, state: Any) -> None:
        self.state = state

    def __deepcopy__(self, _: Any) -> "Spiel":
        return Spiel(self.state.clone())


class State(GameState):
    spiel: Spiel
    payoff: list[float] = counter("OpenSpiel's return for the seat.")


def _go_on(state: State, rng: Dice) -> None:
    """Let chance move until a seat is to, or the game is over."""
    spiel = state.spiel.state
    while spiel.is_chance_node():
        actions, chances = zip(*spiel.chance_outcomes(), strict=True)
        spiel.apply_action(rng.choices(actions, chances)[0])
    if not spiel.is_terminal():
        state.mover = spiel.current_player()
        return
    payoff = state.payoff = spiel.returns()
    best = max(payoff)
    if payoff.count(best) > 1 or (len(payoff) == 1 and best <= 0):
        finish(state, NOBODY, Ending.NO_WINNER)
    else:
        finish(state, payoff.index(best), Ending.WON)


def start(state: State, rules: SpielRules, rng: Dice) -> None:
    state.spiel = Spiel(rules.spiel.new_initial_state())
    _go_on(state, rng)


def legal_moves(state: State, rules: SpielRules) -> list[int]:
    return state.spiel.state.legal_actions()


def apply(state: State, rules: SpielRules, move: int, rng: Dice) -> None:
    state.spiel.state.apply_action(move)
    end_turn(state)
    _go_on(state, rng)


def redraw(state: State, rules: SpielRules, seat: int, rng: Dice) -> None:
    state.spiel = Spiel(state.spiel.state.resample_from_infostate(seat, rng.random))


def secret(state: State, rules: SpielRules, seat: int) -> str:
    if rules.kind.provides_information_state_string:
        return state.spiel.state.information_state_string(seat)
    provided = rules.kind.provides_observation_string
    return state.spiel.state.observation_string(seat) if provided else ""


def describe(state: State, rules: SpielRules, move: int) -> str:
    return f"plays {state.spiel.state.action_to_string(state.mover, move)}"


def draw(state: State, rules: SpielRules) -> str:
    return str(state.spiel.state).rstrip()
