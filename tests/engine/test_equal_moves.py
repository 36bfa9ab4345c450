"""A move that is listed several times is one move to the search and at the table."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sim.engine.compiled.backend import distinct
from sim.engine.contract.bots import Search
from sim.engine.plain.backend import PlainBackend
from sim.engine.play.tree import new_tree
from sim.loading import load_game
from sim.report.prose.replay import faithfulness
from sim.sweep.plan import plan
from sim.sweep.replay import Replay
from sim.sweep.run import Run
from sim.sweep.session import Options, open_session
from sim.sweep.spec import Sweep
from tests.games.files import edited, listed, play, write

# Each seat plays three cards. An ace scores more often than a blank. The last card is a blank.
PLAIN = """
from sim.engine import *

class Rules(GameRules):
    copies: int = variant(1, ge=1, le=9)
class State(GameState):
    lead: int
    aces: int = counter("Aces played.")

def start(state, rules, rng):
    pass
def legal_moves(state, rules):
    return [0, *[1] * (state.turns < 4), *[0] * (rules.copies - 1)]
def apply(state, rules, card, rng):
    state.aces += card
    state.lead += (rng.random() < 0.4 + 0.3 * card) * (1 - 2 * state.mover)
    end_turn(state)
    state.mover = 1 - state.mover
    if state.turns == 6:
        finish(state, int(state.lead < 0))
def quick_move(state):
    return 0
"""
COMPILED = "\n@kernel\ndef ".join(
    edited(
        PLAIN,
        *("class Rules", "MAX_MOVES = 10\nclass Rules", "rng.random()", "uniform(rng)"),
        "rules):\n    return [0, *[1] * (state.turns < 4), *[0] * (rules.copies - 1)]",
        "rules, moves):\n    moves[:10] = 0\n    moves[1] = state.turns < 4\n"
        "    return rules.copies + (state.turns < 4)",
    ).split("\ndef ")
)
RATED = {
    PLAIN: "def rate_moves(state, rules, moves):\n    return [1 + move for move in moves]",
    COMPILED: "@kernel\ndef rate_moves(state, rules, moves, weights):\n    weights[:] = 1 + moves",
}
LOGGED = {"logs_until": 10**6}
either_way = pytest.mark.parametrize("text", [PLAIN, COMPILED], ids=["plain", "compiled"])


def load(folder, text):
    return load_game(write(folder / "cards.py", text)).in_python()


@either_way
@pytest.mark.parametrize("rated", [False, True])
def test_copies_change_none_of_the_searchs_games(tmp_path, text, rated):
    game = load(tmp_path, text + RATED[text] * rated)
    one, many = (play(game, ("mcts:15",) * 2, 5, {"copies": n}, **LOGGED) for n in (1, 9))
    assert listed(one) == listed(many)
    assert one.log.tobytes() == many.log.tobytes()
    assert many.log["options"].tolist() == [2, 2, 2, 2, 1, 1] * 5


def test_rate_moves_gets_every_copy(tmp_path):
    rated = (
        "def rate_moves(state, rules, moves):\n"
        "    assert sorted(moves) == sorted(legal_moves(state, rules))\n"
        "    return moves"
    )
    games = play(load(tmp_path, PLAIN + rated), ("mcts:5",) * 2, 5, {"copies": 3})
    assert games.rows["aces"].tolist() == [4] * 5


@either_way
def test_random_keeps_its_odds(tmp_path, text):
    games = play(load(tmp_path, text), ("random",) * 2, 200, {"copies": 7})
    assert games.rows["aces"].mean() == pytest.approx(4 / 8, abs=0.15)


@either_way
def test_a_users_bot_gets_the_list_as_it_is(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "bot.py", "def bot(moves):\n    return int(moves == [0, 1, 0, 0])")
    game = load_game(write(tmp_path / "cards.py", text), bots=["bot.py:bot"]).in_python()
    games = play(game, ("bot.py:bot",) * 2, 1, {"copies": 3}, **LOGGED)
    assert (games.rows["aces"][0], games.log["options"].tolist()) == (4, [2, 2, 2, 2, 1, 1])


def test_a_list_of_equal_moves_is_not_searched(tmp_path):
    forced = edited(PLAIN, "state.turns < 4", "False")
    game = load(tmp_path, forced + "def redraw(state, rules, seat, rng):\n    raise ValueError")
    assert len(play(game, ("mcts:15",) * 2, 1, {"copies": 3}).rows) == 1


def test_equal_values_of_two_types_are_two_moves(tmp_path):
    game = load(tmp_path, edited(PLAIN, "[0, *[1] * (state.turns < 4),", "[1, True, 1, True,"))
    assert set(play(game, ("mcts:5",) * 2, 1, **LOGGED).log["options"]) == {2}


@settings(max_examples=60, derandomize=True, deadline=None)
@example([1, 2, 3, 1])
@example([1, 2, 3, 2])
@example([1, 2, 3, 3])
@example([1, 1])
@given(st.lists(st.integers(-4, 20) | st.sampled_from([-(2**63), 2**63 - 1]), max_size=32))
def test_a_compiled_game_keeps_the_first_of_each_move(moves):
    listed = np.array(moves, np.int64)
    count = distinct(listed, len(moves), new_tree(0, len(moves), Search()).places)
    assert listed[:count].tolist() == list(dict.fromkeys(moves))


def test_the_replay_of_a_game_searched_with_its_copies_says_that_it_differs(tmp_path, monkeypatch):
    game, run = load(tmp_path, PLAIN), tmp_path / "run"
    sweep = Sweep(game=game.source, rules={"copies": 9}, bots=[["mcts:9"]], games=3, twins=0)
    manifest = plan(game, sweep).model_copy(update={"rulesweep_code": "older"})
    with (
        monkeypatch.context() as then,
        open_session(game, manifest, "", Options(run, 1)) as session,
    ):
        then.setattr(PlainBackend, "distinct", lambda self, moves, count, places: count)
        session.play(manifest.variants)
    replays = [Replay(Run.open(run), game, manifest.variants[0], index) for index in range(3)]
    other = [replay for replay in replays if replay.row["aces"] != replay.stored["aces"]]
    assert other
    assert all("NOT the stored game" in faithfulness(replay) for replay in other)
