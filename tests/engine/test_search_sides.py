"""The search plays for its side: with partners, for a share of a win, and in co-operative games."""

import numpy as np
import pytest

from tests.engine.made_games import choices, load, tree
from tests.games.files import play


def win(*seats):
    return f"finish(state, {list(seats)})"


def gamble(chance, seat, otherwise):
    return f"finish(state, {seat} if rng.random() < {chance} else {otherwise})"


@pytest.mark.parametrize(
    ("seats", "teams", "sure", "chance", "best"),
    [
        (3, "", win(0, 1), 0.35, "sure"),
        (3, "", win(0, 1), 0.65, "gamble"),
        (5, "abcaa", win(0, 1), 0.35, "sure"),  # half, though four seats win
        (5, "abcaa", win(0, 1), 0.65, "gamble"),
        (6, "abbaab", win(), 0.35, "sure"),  # a draw between two sides is half, too
        (6, "abbaab", win(), 0.65, "gamble"),
    ],
)
def test_a_shared_win_or_a_draw_is_worth_its_share(tmp_path, seats, teams, sure, chance, best):
    game = tree(tmp_path, seats, teams, (0, {"sure": sure, "gamble": gamble(chance, 0, 2)}))
    assert choices(game, "mcts:400", 5) == {best: 1}


def test_a_cooperative_loss_is_worth_nothing(tmp_path):
    game = tree(tmp_path, 2, "aa", (0, {"give up": win(), "try": gamble(0.1, 1, "NOBODY")}))
    assert choices(game, "mcts:100", 5) == {"try": 1}


def test_a_partners_forced_win_is_proven(tmp_path):
    partner = (2, {"right": "WINS.append(1); " + win(2), **dict.fromkeys("ab", win(1))})
    position = (0, {"pass": partner, "gamble": gamble(0.7, 0, 1)})
    game = tree(tmp_path, 3, "aba", position, "WINS = []")
    assert choices(game, "mcts:1000", 5) == {"pass": 1}
    assert len(game.module.WINS) == 5  # each search had seen enough after one


def test_a_partner_who_can_change_sides_proves_nothing(tmp_path):
    partner = (2, {"stay": win(2), "defect": "set_teams(state, list('abb')); " + win(2)})
    game = tree(tmp_path, 3, "aba", (0, {"pass": partner, "gamble": gamble(0.9, 0, 1)}))
    assert choices(game, "mcts:200", 10) == {"gamble": 1}


@pytest.mark.parametrize("teams", ["aaaa", "abab"])
@pytest.mark.parametrize(("chance", "best"), [(0.3, "go on"), (0.7, "gamble")])
def test_a_game_that_is_cut_off_is_half_won(tmp_path, teams, chance, best):
    loss = "NOBODY" if teams == "aaaa" else 1
    position = (0, {"go on": (1, {"end": win()}), "gamble": gamble(chance, 0, loss)})
    game = tree(tmp_path, 4, teams, position, "SEARCH = Search(horizon_steps=1)")
    assert choices(game, "mcts:200", 5) == {best: 1}


def test_partners_pool_what_evaluate_gives_them(tmp_path):
    more = """
SEARCH = Search(horizon_steps=1)
def evaluate(state, rules):
    return [0.4, 0.6, 0.0] if state.path == ["selfish"] else [0.3, 0.2, 0.5]
"""
    position = (0, dict.fromkeys(["selfish", "loyal"], (1, {"end": win()})))
    assert choices(tree(tmp_path, 3, "aba", position, more), "mcts:50", 5) == {"loyal": 1}


def test_hidden_teams_are_those_that_redraw_deals(tmp_path):
    """Seat 1 is the partner. For all that seat 0 knows, seat 2 is, three times in four."""
    more = """
def redraw(state, rules, seat, rng):
    set_teams(state, list("aba" if rng.random() < 0.75 else "aab"))
"""
    game = tree(tmp_path, 3, "aab", (0, {"help 1": win(1), "help 2": win(2)}), more)
    assert choices(game, "mcts:100", 10) == {"help 2": 1}


# Whist with 20 cards. The last seat deals and names trumps, and the first leads.
WHIST = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(4, doc="Always four.")
class State(GameState):
    hands: list[list[str]]
    trick: list[tuple]
    trumps: str = ""
    tricks: list[int] = counter("Tricks taken by each team.")

def start(state, rules, rng):
    deck = [suit + rank for suit in "CDHS" for rank in "12345"]
    rng.shuffle(deck)
    state.hands, state.mover = [deck[seat::4] for seat in range(4)], 3
    set_teams(state, ["defenders", "dealers"] * 2)
def legal_moves(state, rules):
    if not state.trumps:
        return list("CDHS")
    hand = sorted(state.hands[state.mover])
    return [card for card in hand if state.trick and card[0] == state.trick[0][0][0]] or hand
def apply(state, rules, move, rng):
    if not state.trumps:
        state.trumps, state.mover = move, 0
        return
    state.hands[state.mover].remove(move)
    state.trick.append((move, state.mover))
    state.mover = (state.mover + 1) % 4
    if len(state.trick) == 4:
        led = state.trick[0][0][0]
        ranked = [(c[0] == state.trumps, c[0] == led, c[1], seat) for c, seat in state.trick]
        state.mover, state.trick = max(ranked)[-1], []
        state.tricks[state.mover % 2] += 1
        end_turn(state)
        if not state.hands[0]:
            finish(state, int(state.tricks[1] > state.tricks[0]))
def redraw(state, rules, seat, rng):
    others = [other for other in range(4) if other != seat]
    pool = sorted(card for other in others for card in state.hands[other])
    rng.shuffle(pool)
    for other in others:
        state.hands[other] = [pool.pop() for _ in state.hands[other]]
def secret(state, rules, seat):
    return sorted(state.hands[seat])
"""


@pytest.mark.parametrize("seat", [2, 3])
def test_a_partner_is_left_its_trick(tmp_path, seat):
    """The team needs both tricks. The top trump would take this one, but lose the last."""
    game = load(tmp_path, WHIST)
    table = game.table(game.rules())
    order = [(seat + 1 + i) % 4 for i in range(3)]
    hands = dict(zip(order, (["S1"], ["C1"], ["S2"]), strict=True)) | {seat: ["S5", "D1"]}
    vars(table.state).update(
        hands=[hands[each] for each in range(4)],
        trick=list(zip(("H1", "H5", "H2"), order, strict=True)),
        tricks=[1, 2] if seat == 2 else [2, 1],
        trumps="S",
        mover=seat,
    )
    assert {table.choose("mcts:50", seed) for seed in range(10)} == {"D1"}


def test_the_dealers_win_well_over_half_at_whist(tmp_path):
    assert np.mean(play(load(tmp_path, WHIST), ("mcts:20",) * 4, 40).rows["winner"]) > 0.62


# Keep four districts dry for twelve turns.
FLOOD = """
from sim.engine import *

class State(GameState):
    water: list[int]
    deck: list[tuple]
    at: list[int]

def start(state, rules, rng):
    state.water, state.at = [1, 1, 1, 1], [0, 1]
    state.deck = [(i % 4, 2) for i in range(20)]
    rng.shuffle(state.deck)
    set_teams(state, ["all"] * 2)
def legal_moves(state, rules):
    return [(state.at[state.mover] + step) % 4 for step in (0, 1, -1)]
def apply(state, rules, district, rng):
    bail = 3 if district == state.at[state.mover] else 2
    state.at[state.mover], state.water[district] = district, max(0, state.water[district] - bail)
    where, rain = state.deck.pop()
    state.water[where] += rain
    end_turn(state)
    state.mover = 1 - state.mover
    if max(state.water) >= 6 or state.turns == 12:
        finish(state, NOBODY if max(state.water) >= 6 else 0)
def redraw(state, rules, seat, rng):
    rng.shuffle(state.deck)
"""


def test_the_search_tries_to_win_a_cooperative_game(tmp_path):
    game = load(tmp_path, FLOOD)
    assert np.mean(play(game, ("random",) * 2, 300).rows["winner"] == 0) < 0.3
    assert np.mean(play(game, ("mcts:50",) * 2, 12).rows["winner"] == 0) > 0.65
