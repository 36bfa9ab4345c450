"""Where the search cannot tell its moves apart by wins, it goes by the margin."""

from collections import namedtuple

import numpy as np
import pytest

from sim.engine import finish_by_score
from sim.engine.compiled.reach import may_call
from tests.engine.made_games import choices, load, tree
from tests.games.files import play


def score(*scores, more=""):
    return f"finish_by_score(state, [{', '.join(map(str, scores))}]{more})"


def lottery(chance, won, lost):
    return score(f"{won} if rng.random() < {chance} else {lost}", 0)


ROLL = "rng.randint(1, 3)"
SURE = {  # the seats, their teams, the best move and the others
    "wins": (2, "", score(5, 0), score(9, 5), score(1, 0)),
    "losses": (2, "", score(0, 4), score(9, 14), score(0, 50)),
    "a proven win": (2, "", score(f"5 + {ROLL}", 0), score(1, 0)),
    "a proven loss": (2, "", score(0, 1), score(0, f"5 + {ROLL}")),
    "the best rival": (3, "", score(9, 6, 6), score(9, 7, 0)),
    "not the partner": (3, "aab", score(9, 9, 6), score(20, 20, 18)),
    "lowest": (2, "", *(score(mine, 9, more=", lowest_wins=True") for mine in (2, 3, 8))),
    "alone": (1, "", score(7), score(6), score(-3)),
    "together": (2, "aa", score(7, 7), score(6, 6)),
    "lost together": (2, "aa", *(score(s, s, more=", winners=NOBODY") for s in (7, 6))),
    "the reply": (2, "", (1, {"a": score(4, 0), "b": score(5, 0)}),
                  (1, {"a": score(1, 0), "b": score(12, 0)})),
    "the next move": (2, "", (0, {"a": score(9, 0), "b": score(0, 9)}), score(4, 0)),
    "never a draw": (2, "", score(0, 0, more=", winners=0"), score(99, 0, more=", winners=NOBODY")),
}  # fmt: skip


@pytest.mark.parametrize("case", SURE)
def test_sure_results_are_told_apart_by_their_margins(tmp_path, case):
    seats, teams, *positions = SURE[case]
    game = tree(tmp_path, seats, teams, (0, dict(reversed(list(enumerate(positions))))))
    assert choices(game, "mcts:200" if case == "the next move" else "mcts:50", 5) == {0: 1}


@pytest.mark.parametrize(
    ("best", "other", "bot", "least"),
    [
        ((0.5, 10, -1), (0.5, 1, -10), "mcts:50", 0.7),
        ((0.02, 1, -2), (0.02, 1, -10), "mcts:50", 0.8),
        ((1, 1, 0), (0.8, 100, -1), "mcts:50", 0.95),
        ((0.25, 1, -50), (0, 0, -1), "mcts:50", 0.85),
        ((0.65, 1, -1), (0.35, 1000, -1), "mcts:200", 0.95),
    ],
    ids=["noisy", "rare", "a sure win", "a long shot", "a better chance"],
)
def test_the_margin_decides_only_between_like_chances(tmp_path, best, other, bot, least):
    game = tree(tmp_path, 2, "", (0, {"other": lottery(*other), "best": lottery(*best)}))
    assert choices(game, bot, 20)["best"] >= least


def test_a_cooperative_game_is_not_given_up_for_a_better_losing_score(tmp_path):
    give_up = score(-1, -1, more=", winners=NOBODY")
    go_on = score(-9, -9, more=", winners=0 if rng.random() < 0.001 else NOBODY")
    game = tree(tmp_path, 2, "aa", (0, {"give up": give_up, "go on": go_on}))
    assert choices(game, "mcts:50", 5) == {"go on": 1}


# Partners bank a sure point or roll for more. Only `legal_moves` and the way to
# draw a number differ between the two forms.
PAIRS = """

from sim.engine import *

MAX_MOVES = 3

class Rules(GameRules):
    players: int = variant(4, doc="How many play.")
    scale: float = variant(1.0, doc="What a point is worth.")
class Team(Choice):
    RED = "Seats 1 and 3."
    BLUE = "Seats 2 and 4."
class State(GameState):
    red: int = counter("Red's points.")
    blue: int = counter("Blue's points.")

@kernel
def start(state, rules, rng):
    set_teams(state, (Team.RED, Team.BLUE, Team.RED, Team.BLUE))
@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1], moves[2] = 0, 1, 2
    return 3
@kernel
def apply(state, rules, move, rng):
    points = move if move < 2 else below(rng, 6) - 1
    state.red += points * (1 - state.mover % 2)
    state.blue += points * (state.mover % 2)
    end_turn(state)
    state.mover = state.turns % 4
    if state.turns == 6:
        red, blue = state.red * rules.scale, state.blue * rules.scale
        finish_by_score(state, (red, blue, red, blue))
"""
PLAIN_PAIRS = (
    PAIRS.replace("@kernel\n", "")
    .replace("MAX_MOVES = 3", "")
    .replace(
        ", moves):\n    moves[0], moves[1], moves[2] = 0, 1, 2\n    return 3", "): return 0, 1, 2"
    )
    .replace("below(rng, 6)", "rng.randrange(6)")
)


def points(game, scale=1.0):
    rows = play(game, ("mcts:40",) * 4, 10, {"scale": scale}).rows
    return np.column_stack([rows["red"], rows["blue"]]).tolist()


def test_the_scale_of_the_scores_does_not_matter(tmp_path):
    game = load(tmp_path, PLAIN_PAIRS)
    assert points(game, 0.001) == points(game) == points(game, 1e6)


def test_a_compiled_game_of_teams_and_scores_plays_as_its_plain_twin(tmp_path):
    assert points(load(tmp_path, PAIRS)) == points(load(tmp_path, PLAIN_PAIRS, "plain"))


@pytest.mark.parametrize(
    ("imports", "call", "found"),
    [
        ("", "finish(state, Pair(0, 1))", False),
        ("from sim.engine import finish_by_score as end", "end(state, (1, 2))", True),
        ("import sim.engine", "sim.engine.finish_by_score(state, (1, 2))", True),
        ("@kernel\ndef end(state): finish_by_score(state, (1, 2))", "end(state)", True),
        ("def unknown(state): pass", "unknown(state)", True),
    ],
)
def test_a_compiled_game_leaves_out_scores_only_if_it_cannot_have_any(imports, call, found):
    space = {"__name__": "made", "Pair": namedtuple("Pair", "a b")}
    exec(f"from sim.engine import *\n{imports}\n@kernel\ndef apply(state): {call}", space)
    assert may_call([space["apply"]], finish_by_score) == found
