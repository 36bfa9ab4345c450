"""The plain contract, kept by passing each call on to OpenSpiel."""

from typing import Any

from sim.engine import NOBODY, UNFINISHED, Choice, GameState, counter, end_turn, finish
from sim.engine.play.dice import Dice
from sim.loading.openspiel.limits import JUDGES
from sim.loading.openspiel.parameters import SpielRules
from sim.loading.openspiel.redrawing import REDRAWS, resampled

DEFAULT_GAMES = 500
_NO_PASS = 0  # as the direction in which cards are passed in hearts


class Ending(Choice):
    WON = "One seat had the highest return, or a lone player's was above 0."
    NO_WINNER = "Several seats shared the highest return, or a lone player's was not above 0."


class Spiel:
    """OpenSpiel's state, which it copies faster itself."""

    def __init__(self, state: Any) -> None:
        self.state = state
        self.in_earnest = False  # whether a real game's moves are made on it, and not a search's

    def __deepcopy__(self, _: Any) -> "Spiel":
        return Spiel(self.state.clone())


class State(GameState):
    spiel: Spiel
    payoff: list[float] = counter("OpenSpiel's return for the seat.")


def _winner(payoff: list[float]) -> int:
    best = max(payoff)
    nobody = payoff.count(best) > 1 or (len(payoff) == 1 and best <= 0)
    return NOBODY if nobody else payoff.index(best)


def _end(state: State, rules: SpielRules) -> None:
    spiel, name = state.spiel.state, rules.kind.short_name
    payoff = state.payoff = spiel.returns()
    if name == "quoridor" and len(payoff) > 2:  # its returns are in the order of play, not by seat
        payoff[1], payoff[2] = payoff[2], payoff[1]
    # A search takes OpenSpiel's word, so that it keeps the moves that it was released with.
    if name in JUDGES and state.spiel.in_earnest and _winner(payoff) == NOBODY:
        if (judged := JUDGES[name](spiel)) is None:
            return finish(state, NOBODY, UNFINISHED)
        payoff = state.payoff = judged
    winner = _winner(payoff)
    return finish(state, winner, Ending.NO_WINNER if winner == NOBODY else Ending.WON)


def _go_on(state: State, rules: SpielRules, rng: Dice) -> None:
    """Let chance move until a seat is to, or the game is over."""
    spiel = state.spiel.state
    while spiel.is_chance_node():
        actions, chances = zip(*spiel.chance_outcomes(), strict=True)
        spiel.apply_action(rng.choices(actions, chances)[0])
    if spiel.is_terminal():
        _end(state, rules)
    elif state.turns == rules.last_turn:
        state.payoff = spiel.returns()
        finish(state, NOBODY, UNFINISHED)
    else:
        state.mover = spiel.current_player()


def start(state: State, rules: SpielRules, rng: Dice) -> None:
    state.spiel = Spiel(rules.spiel.new_initial_state())
    state.spiel.in_earnest = True
    if rules.kind.short_name == "hearts" and "pass_cards" in rules.changes:
        state.spiel.state.apply_action(_NO_PASS)  # OpenSpiel's chances ignore that rule
    _go_on(state, rules, rng)


def legal_moves(state: State, rules: SpielRules) -> list[int]:
    return state.spiel.state.legal_actions()


def apply(state: State, rules: SpielRules, move: int, rng: Dice) -> None:
    state.spiel.state.apply_action(move)
    end_turn(state)
    _go_on(state, rules, rng)


def tally(state: State, rules: SpielRules, move: int) -> None:
    state.spiel.in_earnest = True


def redraw(state: State, rules: SpielRules, seat: int, rng: Dice) -> None:
    if not rules.exposed:  # if it is, `SpielGame` refuses all that would rely on this
        way = REDRAWS.get(rules.kind.short_name, resampled)
        state.spiel = Spiel(way(state.spiel.state, seat, rng))


def secret(state: State, rules: SpielRules, seat: int) -> str:
    if rules.kind.provides_information_state_string:
        return state.spiel.state.information_state_string(seat)
    provided = rules.kind.provides_observation_string
    return state.spiel.state.observation_string(seat) if provided else ""


def describe(state: State, rules: SpielRules, move: int) -> str:
    return f"plays {state.spiel.state.action_to_string(state.mover, move)}"


def draw(state: State, rules: SpielRules) -> str:
    return str(state.spiel.state).rstrip()
