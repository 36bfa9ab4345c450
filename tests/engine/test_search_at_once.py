"""The search, where several seats choose at the same time."""

import numpy as np
import pytest

from tests.engine.made_games import choices, load
from tests.games.files import play

ONE_CHOICE = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant({seats}, doc="How many play.")

def start(state, rules, rng):
    {start}
    at_once(state, {choosers})
def legal_moves(state, rules):
    return list(range({moves}))
def apply(state, rules, move, rng):
    {end}
"""
HIDDEN = "def redraw(state, rules, seat, rng): pass\n"
RATED = "def rate_moves(state, rules, moves): return [1 + move for move in moves]\n"
MODELLED = "SEARCH = Search(model_rivals=True)\n"


def one_choice(tmp_path, moves, end, seats=2, choosers="range(rules.seats)", start="", more=""):
    return load(tmp_path, ONE_CHOICE.format(**locals()) + more)


def test_weighted_rock_paper_scissors_comes_near_its_equilibrium(tmp_path):
    """Rock's win over scissors counts double. Against 1 : 2 : 1, every move makes one half."""
    chances = [[0.5, 0.25, 1], [0.75, 0.5, 0.25], [0, 0.75, 0.5]]
    assert np.array(chances) @ [0.25, 0.5, 0.25] == pytest.approx([0.5] * 3)
    end = f"state.chance = {chances}[move[0]][move[1]]; end_turn(state)"
    more = "SEARCH = Search(horizon_steps=1)\n"
    more += "def evaluate(state, rules): return [state.chance, 1 - state.chance]"
    shares = choices(one_choice(tmp_path, 3, end, more=more), "mcts:50", 150)
    assert shares == pytest.approx({0: 0.25, 1: 0.5, 2: 0.25}, abs=0.11)


@pytest.mark.parametrize("more", ["", HIDDEN, RATED, MODELLED])
@pytest.mark.parametrize("before", [(), (2,)], ids=["first", "second"])
def test_a_dominant_move_is_played(tmp_path, more, before):
    end = "finish(state, [seat for seat in move if move[seat] == min(move.values())])"
    assert choices(one_choice(tmp_path, 3, end, more=more), "mcts:50", 6, before) == {0: 1}


def test_a_move_that_only_ties_at_best_is_left_out(tmp_path):
    end = "finish(state, [[0, 0, NOBODY], [0, NOBODY, NOBODY], [0, 1, NOBODY]][move[0]][move[1]])"
    assert choices(one_choice(tmp_path, 3, end), "mcts:50", 20)[0] >= 0.9


def test_some_of_ten_seats_choose(tmp_path):
    end = "finish(state, [seat for seat in move if move[seat] == 1] or 0)"
    game = one_choice(tmp_path, 2, end, seats=10, choosers=[1, 2, 3, 5, 6, 8, 9])
    for before in (), (0,) * 6:
        assert choices(game, "mcts:50", 3, before) == {1: 1}


def test_the_margin_counts_in_a_choice_at_once(tmp_path):
    end = "finish_by_score(state, [1e-3 * (9 - move[0]), 1e-3 * move[1]])"
    game = one_choice(tmp_path, 3, end)
    assert (choices(game, "mcts:50", 5), choices(game, "mcts:50", 5, (1,))) == ({0: 1}, {2: 1})


@pytest.mark.parametrize(
    "chances",
    [[[0.5, 0.5, 0.5], [0.5, 0.5, 0.5], [0, 0, 1]], [[0, 1, 1], [1, 0, 1], [1, 1, 0]]],
    ids=["a risk that pays if both take it", "any two different moves"],
)
def test_partners_find_their_best_combination(tmp_path, chances):
    end = f"finish(state, 0 if rng.random() < {chances}[move[0]][move[1]] else NOBODY)"
    game = one_choice(tmp_path, 3, end, start="set_teams(state, [1, 1])")
    assert np.mean(play(game, ("mcts:120",) * 2, 10).rows["winner"] == 0) >= 0.9


# One seat may take a gamble, or go into matching pennies against the other. That is worth a half,
# but would be worth nothing or everything if either could see the other's coin.
PENNIES = """
from sim.engine import *

class Rules(GameRules):
    chooser: int = variant(0, doc="The seat that may gamble.")
    chance: float = variant(0.5, doc="That the gamble wins.")

def start(state, rules, rng):
    state.mover = rules.chooser
def legal_moves(state, rules):
    assert not vars(state).get("__rulesweep_picks__")
    return ["heads", "tails"] if state.turns else ["gamble", "pennies"]
def apply(state, rules, move, rng):
    end_turn(state)
    if move == "pennies":
        at_once(state, [0, 1])
    else:
        won = rng.random() < rules.chance if move == "gamble" else move[0] == move[1]
        finish(state, rules.chooser if won else 1 - rules.chooser)
def quick_move(state, moves, rng):
    return rng.choice(moves)
"""


@pytest.mark.parametrize("more", ["", HIDDEN, MODELLED])
@pytest.mark.parametrize("chooser", [0, 1])
def test_nobody_sees_a_pick_in_a_later_choice(tmp_path, more, chooser):
    game = load(tmp_path, PENNIES + more)
    for chance, best in (0.25, "pennies"), (0.75, "gamble"):
        assert choices(game, "mcts:200", 2, (), {"chooser": chooser, "chance": chance}) == {best: 1}


# Prizes of 3, 2 and 1 go to the higher of two sealed bids.
BIDS = """
from sim.engine import *

class State(GameState):
    hands: list[list[int]]
    score: list[int] = counter("Prizes won.")

def start(state, rules, rng):
    state.hands = [[1, 2, 3, 4], [1, 2, 3, 4]]
    at_once(state, [0, 1])
def legal_moves(state, rules):
    return state.hands[state.mover]
def apply(state, rules, bids, rng):
    if bids[0] != bids[1]:
        state.score[bids[1] > bids[0]] += 3 - state.turns
    for seat, bid in bids.items():
        state.hands[seat].remove(bid)
    end_turn(state)
    if state.turns < 3:
        at_once(state, [0, 1])
    else:
        finish_by_score(state, state.score)

def peeking(state, moves, rng):
    "Would outbid any pick that it could find."
    picks = [bid for _, bid in vars(state).get("__rulesweep_picks__", ())]
    return min((move for move in moves if picks and move > picks[0]), default=rng.choice(moves))

BOTS = {"peeking": peeking}
"""


def lead(game, bots, games):
    """Of the first seat: 1 for a win, 0 for a draw and -1 for a loss."""
    return np.sign([first - second for first, second in play(game, bots, games).rows["score"]])


@pytest.mark.parametrize(("bot", "games"), [("random", 1000), ("peeking", 600), ("mcts:20", 40)])
def test_sealed_bids_favour_no_seat(tmp_path, bot, games):
    leads = lead(load(tmp_path, BIDS), (bot, bot), games)
    assert abs(leads.mean()) < 2.5 * leads.std() / games**0.5


def test_the_search_outbids_random_play(tmp_path):
    assert lead(load(tmp_path, BIDS), ("random", "mcts:50"), 20).mean() < -0.3
