import copy
import os
import subprocess
import sys
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from math import sqrt

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.engine.contract import chance
from sim.engine.contract.records import new_record
from sim.engine.plain.copying import copy_of
from sim.engine.plain.spelling import spell
from sim.engine.play.dice import Dice
from sim.loading import load_game
from tests.games.files import COMPILED, PLAIN, POKER, ROOT, edited, listed, play, run_json, write

EVERYTHING = {"standings_until": 10**6, "logs_until": 10**6, "rotate": True}


@pytest.fixture(scope="module")
def both_ways(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pig")
    return [load_game(write(folder / f"{i}.py", text)) for i, text in enumerate((PLAIN, COMPILED))]


@pytest.mark.parametrize("bots", [("random",) * 2, ("scripted", "random", "scripted")])
def test_one_game_written_both_ways_plays_the_very_same_games(both_ways, bots):
    rules = {"players": len(bots), "head_start": 3, "max_turns": 30}
    plain, compiled = (play(game, bots, 200, rules, **EVERYTHING) for game in both_ways)
    assert listed(plain) == listed(compiled)
    assert np.array_equal(plain.standings, compiled.standings)
    assert plain.log.tobytes() == compiled.log.tobytes()
    assert len(set(plain.rows["winner"])) >= len(bots)


def test_the_search_is_as_strong_both_ways(both_ways):
    wins = [
        (play(game, ("mcts:20", "random"), games, {"target": 15}).rows["winner"] == 0).mean()
        for game, games in zip(both_ways, (300, 20_000), strict=True)
    ]
    chance_alone = play(both_ways[1], ("random",) * 2, 20_000, {"target": 15}).rows["winner"] == 0
    assert wins[0] == pytest.approx(wins[1], abs=3.5 * sqrt(0.25 / 300))
    assert wins[0] > chance_alone.mean() + 0.1


def test_dice_draw_what_a_compiled_stream_draws():
    dice, rng = Dice(-5), new_record(chance.Rng)
    rng.word = -5
    for limit in range(1, 50):
        assert dice.randrange(limit) == chance.below(rng, limit)
        assert dice.random() == chance.uniform(rng)
    assert dice.signed_word == rng.word


def test_every_draw_leaves_a_trail_that_tells_outcomes_apart():
    for draw in (
        lambda dice: dice.randint(1, 3),
        lambda dice: dice.choices("abc", [1, 2, 3])[0],
        lambda dice: tuple(dice.sample("abc", 2)),
        lambda dice: dice.getrandbits(2),
    ):
        seen = {(draw(dice), dice.trail) for dice in map(Dice, range(200))}
        outcomes, trails = map(set, zip(*seen, strict=True))
        assert len(seen) == len(outcomes) == len(trails) > 2
        assert 0 not in trails


def test_large_ranges_are_drawn_evenly():
    dice = Dice(1)
    thirds = Counter(dice.randrange(3 * 2**30) % 3 for _ in range(3000))
    assert all(900 < count < 1100 for count in thirds.values())


Card = namedtuple("Card", "rank marks")


@dataclass(frozen=True)
class Frozen:
    held: object


class Piece:
    def __init__(self, held):
        self.held = held


def containers(inner):
    lists = st.lists(inner, max_size=3)
    return st.one_of(
        lists,
        lists.map(tuple),
        lists.map(deque),
        st.sets(st.text(max_size=2), max_size=3),
        st.dictionaries(st.integers() | st.tuples(st.integers()), inner, max_size=3),
        inner.map(lambda held: defaultdict(list, a=held)),
        inner.map(lambda held: Card(1, held)),
        inner.map(Frozen),
        inner.map(Piece),
    )


def changeable(value):
    """The ids of all that could be changed in place."""
    own = {id(value)} if isinstance(value, list | dict | set | deque | Piece) else set()
    inner = getattr(value, "__dict__", value)
    inner = inner.values() if isinstance(inner, dict) else inner
    return own if isinstance(inner, int | str) else own.union(*map(changeable, inner))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.recursive(st.integers() | st.text(max_size=2), containers, max_leaves=8))
def test_a_copy_equals_a_deep_copy_and_shares_nothing(value):
    twin = copy_of(value)
    assert spell(twin) == spell(copy.deepcopy(value))
    assert not changeable(twin) & changeable(value)


def test_a_copy_keeps_two_names_for_one_thing_and_cycles():
    piece = Piece([])
    piece.held.append(piece)
    twin = copy_of({"all": [piece], "current": piece, "at": {piece: 3}})
    assert twin["current"] is twin["all"][0] is twin["current"].held[0] is not piece
    assert twin["at"][twin["current"]] == 3


def test_a_long_chain_of_linked_objects_is_copied():
    first = None
    for number in range(5000):
        first = Piece([number, first])
    twin = copy_of(first)
    assert twin.held[1].held[1] is not first.held[1].held[1]
    assert spell(twin) == spell(first)
    assert "Piece('held': [0, None])" in spell(twin)


def test_random_play_at_poker_gives_the_first_player_nine_wins_in_sixteen(tmp_path):
    winners = play(load_game(write(tmp_path / "poker.py", POKER)), ("random",) * 2, 8000)
    assert (winners.rows["winner"] == 0).mean() == pytest.approx(9 / 16, abs=0.02)


def test_a_search_does_not_see_the_other_hand(tmp_path):
    game = load_game(write(tmp_path / "poker.py", POKER))
    choices = []
    for cards in ([1, 0, 2], [1, 2, 0]):
        table = game.table(game.rules())
        table.state.cards = cards
        choices.append([table.choose("mcts:6", seed) for seed in range(40)])
    assert choices[0] == choices[1]
    assert len(set(choices[0])) == 2


WORDS = edited(POKER, '["pass", "bet"]\n', '{"pass", "bet"}\n')


def test_games_depend_neither_on_the_batch_nor_on_the_hash_seed(tmp_path):
    path = write(tmp_path / "words.py", WORDS)
    game, bots = load_game(path), ("mcts:10", "random")
    whole = listed(play(game, bots, 40))
    assert [listed(play(game, bots, 1, first=i))[0] for i in range(40)] == whole
    script = (
        "from sim.loading import load_game; from tests.games.files import listed, play; "
        f"print(listed(play(load_game({path!r}), {bots}, 40)), list({{'pass', 'bet'}}))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        ).decode()
        for seed in ("1", "4")
    }
    assert all(output.startswith(str(whole)) for output in outputs)
    assert len(outputs) == 2, "the two processes were meant to order the set differently"


PICK = """
from typing import NamedTuple
from sim.engine import *

class Buy(NamedTuple):
    card: int
class Sell(NamedTuple):
    card: int
class Rules(GameRules):
    players: int = variant(1, ge=1, le=10)
class State(GameState):
    picked: list[int | None] = counter("The turn in which a seat picked.")
    half: float = counter("A half.")
    mood: str = tag("A mood.", names=("calm", "wild"))

def start(state, rules, rng):
    state.half, state.mood = 0.5, "wild"
def legal_moves(state, rules):
    return [Buy(1), Sell(1), -1, -2, ("pass",)]
def apply(state, rules, move, rng):
    end_turn(state)
    state.picked[state.mover] = state.turns
    finish(state, state.mover if type(move) is Sell else None)
"""


@pytest.mark.parametrize("players", [1, 10])
def test_the_search_tells_equal_moves_of_two_classes_apart(tmp_path, players):
    game = load_game(write(tmp_path / "pick.py", PICK))
    assert set(play(game, ("mcts:20",) * players, 5, {"players": players}).rows["winner"]) == {0}
    assert set(play(game, ("random",) * players, 40, {"players": players}).rows["winner"]) == {
        -1,
        0,
    }


def test_counters_of_each_kind_reach_the_run(tmp_path):
    path = write(tmp_path / "pick.py", PICK)
    options = ("--games", 20, "--workers", 1, "--no-report", "--out", tmp_path / "run")
    run_json("sweep", path, "players=3", *options)
    row = pl.read_parquet(tmp_path / "run/games/*.parquet").row(0, named=True)
    assert (row["picked"], row["half"], row["mood"]) == ([1, None, None], 0.5, "wild")
    assert (row["bots"], row["standings"]) == (["mcts:50"] * 3, None)


HOOKS = """
from sim.engine import Search
SEARCH = Search(playout_steps=0, horizon_steps=1)
def evaluate(state, rules):
    return [0.0, 1.0] if state.scores[0] else [1.0, 0.0]
"""


def test_the_search_heeds_evaluate_and_rate_moves(tmp_path):
    rated = "def rate_moves(state, rules, moves): return [float(m == 'hold') for m in moves]"
    for name, hooks, expected in (("a.py", HOOKS, "roll"), ("b.py", HOOKS + rated, "hold")):
        game = load_game(write(tmp_path / name, PLAIN + hooks))
        table = game.table(game.rules({"target": 200}))
        table.state.at_stake = 60
        assert table.choose("mcts:50") == expected


def test_a_bots_memory_is_its_seats_own_and_new_in_each_game(tmp_path):
    bot = """
class Memory:
    seats: list[int]
def keeper(state, memory, seat):
    memory.seats.append(seat)
    assert memory.seats == [seat] * (1 + state.turns // 2)
    return "pass" if state.turns == 0 else "bet"
BOTS = {"keeper": keeper}
"""
    game = load_game(write(tmp_path / "poker.py", POKER + bot))
    assert set(play(game, ("keeper",) * 2, 5).rows["turns"]) == {3}


def test_the_example_game_has_the_known_odds_of_random_play():
    game = load_game("configs/games/tic_tac_toe.py", ROOT)
    shares = np.bincount(play(game, ("random",) * 2, 4000).rows["winner"] + 1) / 4000
    assert shares == pytest.approx([8 / 63, 737 / 1260, 121 / 420], abs=0.025)
