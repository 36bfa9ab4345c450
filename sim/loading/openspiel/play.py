"""The plain contract, kept by passing each call on to OpenSpiel."""

import re
from typing import Any

import numpy as np

from sim.engine import (
    NOBODY,
    UNFINISHED,
    Choice,
    GameState,
    at_once,
    counter,
    end_turn,
    finish,
    finish_by_score,
    learner_input,
    set_teams,
)
from sim.engine.play.dice import Dice
from sim.loading.openspiel.limits import JUDGES
from sim.loading.openspiel.parameters import SpielRules
from sim.loading.openspiel.redrawing import REDRAWS, resampled

DEFAULT_GAMES = 500
_NO_PASS = 0  # as the direction in which cards are passed in hearts
_ALL_AT_ONCE = -2  # as the player who is to move
_NO_ACTION = 0  # of a seat that has none while the others choose


class Ending(Choice):
    WON = "One seat won, or several did."
    NO_WINNER = "All sides had the same return."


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


def _end(state: State, rules: SpielRules) -> None:
    spiel, scoring, in_earnest = state.spiel.state, rules.scoring, state.spiel.in_earnest
    name, teams = scoring.game, scoring.teams
    payoff = state.payoff = spiel.returns()
    if name == "quoridor" and len(payoff) > 2:  # its returns are in the order of play, not by seat
        payoff[1], payoff[2] = payoff[2], payoff[1]
    if scoring.roles and (teams := scoring.roles(spiel)):
        set_teams(state, teams)
    winners = scoring.winners(spiel, payoff, teams)
    # A search takes OpenSpiel's word, so that it keeps the moves that it was released with.
    if name in JUDGES and in_earnest and not winners:
        if (judged := JUDGES[name](spiel)) is None:
            return finish(state, NOBODY, UNFINISHED)
        payoff = state.payoff = judged
        winners = scoring.winners(spiel, payoff, teams)
    ending = Ending.WON if winners else Ending.NO_WINNER
    won = winners if len(winners) > 1 else winners[0] if winners else NOBODY
    if scoring.scored and (in_earnest or rules.search_sees_scores):
        return finish_by_score(state, scoring.scores(spiel, payoff), ending, winners=won)
    return finish(state, won, ending)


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
    elif (player := spiel.current_player()) != _ALL_AT_ONCE:
        state.mover = player
    else:
        at_once(state, [seat for seat in range(rules.seats) if spiel.legal_actions(seat)])


def start(state: State, rules: SpielRules, rng: Dice) -> None:
    state.spiel = Spiel(rules.spiel.new_initial_state())
    state.spiel.in_earnest = True
    if rules.scoring.teams:
        set_teams(state, rules.scoring.teams)
    if rules.kind.short_name == "hearts" and "pass_cards" in rules.changes:
        state.spiel.state.apply_action(_NO_PASS)  # OpenSpiel's chances ignore that rule
    _go_on(state, rules, rng)


def legal_moves(state: State, rules: SpielRules) -> list[int]:
    spiel = state.spiel.state
    return spiel.legal_actions(state.mover) if rules.simultaneous else spiel.legal_actions()


def apply(state: State, rules: SpielRules, move: int | dict[int, int], rng: Dice) -> None:
    if isinstance(move, dict):
        state.spiel.state.apply_actions([move.get(seat, _NO_ACTION) for seat in range(rules.seats)])
    else:
        state.spiel.state.apply_action(move)
    end_turn(state)
    _go_on(state, rules, rng)


def tally(state: State, rules: SpielRules, move: int | dict[int, int]) -> None:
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


@learner_input
def observed(state: State, rules: SpielRules, seat: int) -> Any:
    """All that the seat remembers if something is hidden, and otherwise what it sees now."""
    spiel, kind = state.spiel.state, rules.kind
    only_way = not kind.provides_observation_tensor
    if kind.provides_information_state_tensor and (rules.hidden or only_way):
        return np.array(spiel.information_state_tensor(seat))
    if not only_way:
        return np.array(spiel.observation_tensor(seat))
    return dict(enumerate(secret(state, rules, seat) if rules.hidden else str(spiel)))


def describe(state: State, rules: SpielRules, move: int) -> str:
    words = state.spiel.state.action_to_string(state.mover, move)
    return "plays " + re.sub(r"^\[P\d+\]", "", words)  # there, the seats count from 0


def draw(state: State, rules: SpielRules) -> str:
    return str(state.spiel.state).rstrip()
