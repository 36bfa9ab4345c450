"""Teams, shared wins, scores and moves at once, from a game's call to its stored row."""

from textwrap import dedent
from types import SimpleNamespace

import pytest

from sim.engine import OVER, finish
from sim.engine.contract.result import Result
from sim.engine.play.batch import Batch
from sim.loading import load_game
from sim.loading.faults import fault_in
from sim.sweep.results import read_result
from sim.sweep.rows import games_frame

PLAIN = """
from enum import IntFlag
from sim.engine import *

class Rules(GameRules):
    players: int = variant({seats}, doc="How many play.")

class Team(Choice):
    A = "One."
    B = "The other."

def start(state, rules, rng): pass
def legal_moves(state, rules): return [0]
def apply(state, rules, move, rng): {call}
"""


def written(tmp_path, text):
    (tmp_path / "made.py").write_text(dedent(text))
    return load_game(str(tmp_path / "made.py"))


def play(game, rules=None, bots=None, games=1):
    rules = game.rules(rules)
    batch = Batch(rules, bots or ("random",) * rules.seats, end=games, logs_until=games)
    played = game.play(batch)
    if played.fault:
        raise played.fault
    return games_frame(game, "", batch, played)


def both_results(game, rules=None):
    table = game.table(game.rules(rules))
    table.apply(table.legal_moves()[0])
    return [table.result, read_result(play(game, rules).row(0, named=True))]


PAIRS = ("a", "b", "a", "b")
CASES = [
    ("finish(state, 2)", Result((3,), "finished")),
    ("finish(state, IntFlag('Seat', 'SECOND THIRD').THIRD)", Result((3,), "finished")),
    ("finish(state, [2, 0])", Result((1, 3), "finished")),
    ("finish(state, {1})", Result((2,), "finished")),
    ("finish(state, (s for s in ()))", Result((), "finished")),
    ("finish(state, range(4))", Result((), "finished")),
    ("set_teams(state, list('abab')); finish(state, 3)", Result((2, 4), "finished", PAIRS)),
    ("finish(state, 0); set_teams(state, list('abab'))", Result((1, 3), "finished", PAIRS)),
    ("set_teams(state, list('abab')); finish(state, [0, 1])", Result((), "finished", PAIRS)),
    (
        "set_teams(state, list('abcc')); finish(state, [0, 3])",
        Result((1, 3, 4), "finished", ("a", "b", "c", "c")),
    ),
    ("set_teams(state, [7] * 4); finish(state, 1)", Result((1, 2, 3, 4), "finished", ("7",) * 4)),
    ("finish_by_score(state, [31, 28, 31, 0])", Result((1, 3), "finished", (), (31, 28, 31, 0))),
    ("finish_by_score(state, [2] * 4)", Result((), "finished", (), (2, 2, 2, 2))),
    (
        "finish_by_score(state, [(31, 2), (28, 9), (31, 5), (0, 0)])",
        Result((3,), "finished", (), (31, 28, 31, 0)),
    ),
    (
        "finish_by_score(state, {0: 3, 1: -1.5, 2: 0, 3: 8}, lowest_wins=True)",
        Result((2,), "finished", (), (3, -1.5, 0, 8), True),
    ),
    (
        "finish_by_score(state, [1, 2, 3, 4], winners=0)",
        Result((1,), "finished", (), (1, 2, 3, 4)),
    ),
    (
        "finish_by_score(state, [1, 2, 3, 4], UNFINISHED)",
        Result((), "unfinished", (), (1, 2, 3, 4)),
    ),
    ("finish_by_score(state, [1, 1, 0, 0]); finish(state, 3)", Result((4,), "finished")),
]


@pytest.mark.parametrize(("call", "result"), CASES)
def test_a_result_is_the_same_at_a_table_and_in_a_row(tmp_path, call, result):
    assert both_results(written(tmp_path, PLAIN.format(seats=4, call=call))) == [result] * 2


@pytest.mark.parametrize("seats", [1, 3])
def test_one_team_that_does_not_win_has_lost(tmp_path, seats):
    call = "set_teams(state, ['all'] * rules.seats); finish(state, NOBODY)"
    for result in both_results(written(tmp_path, PLAIN.format(seats=seats, call=call))):
        assert (result.lost, result.drawn) == (True, False)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("finish(state, [0, 4])", "not one of the seats"),
        ("finish(state, [True, False, True, False])", "needs a list of seats"),
        ("finish(state, {0: 5, 1: 3})", "needs a list of seats"),
        ("set_teams(state, 'abab')", "a name for each seat"),
        ("set_teams(state, [[0, 2], [1, 3]])", "a team's name"),
        ("set_teams(state, ['a', 'b']); finish(state, 0)", "one team for each seat"),
        ("set_teams(state, list('ababa')); finish(state, 0)", "one team for each seat"),
        ("set_teams(state, ['Red', 'red', 'b', 'b'])", "too alike"),
        ("finish_by_score(state, [1, 2])", "one score for each seat"),
        ("finish_by_score(state, [1, 2, None, 3])", "a number for each seat"),
        ("finish_by_score(state, [1, 2, float('nan'), 3])", "a number for each seat"),
        ("finish_by_score(state, [(1, 2), 2, 3, 4])", "as many numbers"),
        ("set_teams(state, list('abab')); finish_by_score(state, [1, 2, 3, 2])", "whole team"),
        ("finish_by_score(state, [1, 2, 3, 4], True)", "as lowest_wins=True"),
        ("finish_by_score(state, [1, 2, 3, 10**400])", "too large to store"),
        ("finish_by_score([1, 2, 3, 4], 0)", "takes the state first"),
        ("set_teams(rules, list('abab'))", "takes the state first"),
        ("at_once(rules, [0, 1])", "takes the state first"),
        (
            "set_teams(state, [Team.A, Team.A, Team.B, Team.B]); finish(state, Team.B)",
            "the team b, but needs one of its seats, such as 2",
        ),
        ("at_once(state, [])", "no seats"),
        ("at_once(state, 2)", "a list of seats"),
        ("at_once(state, [1, 4])", "the seats are 0 to 3"),
        ("at_once(state, [0, 1]); state.mover = 2", "do one or the other"),
    ],
)
def test_a_wrong_call_is_refused_with_its_cause(tmp_path, call, words):
    with pytest.raises(Exception, match=words):
        play(written(tmp_path, PLAIN.format(seats=4, call=call)))


@pytest.mark.parametrize("call", ["finish(state, 7)", "finish(state, 0, 'set_teams')"])
def test_a_wrong_finish_is_found_at_its_own_line(tmp_path, call):
    body = f"\n    set_teams(state, list('abab'))\n    {call}"
    game = written(tmp_path, PLAIN.format(seats=4, call=body))
    batch = Batch(game.rules(), ("random",) * 4)
    assert fault_in(game, batch, game.play(batch)).line.text == call


def test_a_plain_game_may_name_its_numbered_teams(tmp_path):
    text = PLAIN.format(seats=4, call="set_teams(state, [0, 1, 0, 1]); finish(state, 1)")
    game = written(tmp_path, text + "@team_names('a', 'b')\nclass State(GameState): pass")
    assert both_results(game) == [Result((2, 4), "finished", PAIRS)] * 2


def test_finish_takes_an_object_that_stands_in_for_a_state():
    finish(state := SimpleNamespace(), 1)
    assert vars(state) == {"mover": OVER, "winner": 1, "ending": 0}


def test_a_states_own_getattr_is_not_asked_for_the_engines_fields(tmp_path):
    state = "class State(GameState):\n    def __getattr__(self, name): return {}[name]"
    game = written(tmp_path, PLAIN.format(seats=4, call="finish(state, 2)") + state)
    assert both_results(game) == [Result((3,), "finished")] * 2


COPIES_ITSELF = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(3, doc="How many play.")

class State(GameState):
    def __deepcopy__(self, memo):
        twin = State()
        for name in ("mover", "winner", "ending", "turns", "checkpoints", "setting_up"):
            setattr(twin, name, getattr(self, name))
        return twin

def start(state, rules, rng):
    set_teams(state, ["a", "b", "a"])
    at_once(state, [0, 1])

def legal_moves(state, rules): return [1, 2]
def apply(state, rules, moves, rng): finish(state, moves[0])
"""


def test_a_state_that_copies_itself_keeps_its_teams_and_choosers(tmp_path):
    game = written(tmp_path, COPIES_ITSELF)
    twin = game.table(game.rules()).copy()
    assert (twin.teams, twin.choosers) == (("a", "b", "a"), (0, 1))
    assert play(game, bots=("mcts:20",) * 3, games=5)["result.winners"].to_list() == [[1, 3]] * 5


COMPILED = """
from typing import Annotated
from sim.engine import *

MAX_MOVES = 1

class Rules(GameRules):
    players: int = variant(4, doc="How many play.")
    case: int = variant(0, doc="Which call ends the game.")

class Team(Choice):
    A = "One."
    B = "The other."

@team_names(Team)
class State(GameState):
    points: Annotated[Ints, "i2", (MAX_SEATS,)]
    ranks: Annotated[Ints, "i2", (4, 2)]

@kernel
def start(state, rules, rng):
    for seat in range(4):
        state.points[seat] = state.ranks[seat, 0] = (31, 28, 31, 2)[seat]
        state.ranks[seat, 1] = seat

@kernel
def legal_moves(state, rules, moves):
    moves[0] = 0
    return 1

@kernel
def apply(state, rules, move, rng):
    if rules.case == 0: finish(state, 2)
    if rules.case == 1: finish(state, (2, 0))
    if rules.case == 2: finish(state, state.ranks[3, 1:])
    if rules.case == 3: finish_by_score(state, state.points[: rules.seats])
    if rules.case == 4: finish_by_score(state, state.ranks)
    if rules.case == 5: finish_by_score(state, state.points[:4], lowest_wins=True)
    if rules.case == 6: finish_by_score(state, state.points[:4], winners=NOBODY)
    if rules.case == 7: finish_by_score(state, state.points)
    if rules.case == 8: finish(state, (0, 4))
    if rules.case >= 9: set_teams(state, (Team.A, Team.B, state.ranks[0, 1], 1))
    if rules.case == 9: finish(state, 3)
    if rules.case == 10: finish_by_score(state, state.points[:4])
    if rules.case == 11: finish(state, (move == 0, move == 1))
    if rules.case == 12: set_teams(state, (0, 1, 0, -1)); finish(state, 0)
    if rules.case == -1: finish(state, (state.ranks[2, 1], 0))
    if rules.case == -2: finish_by_score(state, ((state.points[0], 1), (31, 2.5), (0, 0), (1, 0)))
"""


def test_a_compiled_game_has_the_same_results_compiled_and_as_python(tmp_path):
    game, points = written(tmp_path, COMPILED), (31, 28, 31, 2)
    results = {
        -2: Result((2,), "finished", (), (31, 31, 0, 1)),
        -1: Result((1, 3), "finished"),
        0: Result((3,), "finished"),
        1: Result((1, 3), "finished"),
        2: Result((4,), "finished"),
        3: Result((1, 3), "finished", (), points),
        4: Result((3,), "finished", (), points),
        5: Result((4,), "finished", (), points, True),
        6: Result((), "finished", (), points),
        9: Result((2, 4), "finished", PAIRS),
    }
    refused = {7: "and no more", 8: "one of the seats", 10: "whole team"}
    refused |= {11: "one of the seats", 12: "numbers from 0 to 13"}
    for each in (game, game.in_python()):
        for case, result in results.items():
            assert both_results(each, {"case": case}) == [result] * 2
        for case, words in refused.items():
            with pytest.raises(Exception, match=words):
                play(each, {"case": case})


AT_ONCE = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(3, doc="How many play.")

class State(GameState):
    total: int = counter("All bids.")
    tallied: int = counter("All bids, as tally saw them.")
    host: int = counter("The mover when the bids came in.")

def start(state, rules, rng):
    state.mover = 1
    at_once(state, [2, 0])

def legal_moves(state, rules):
    return [10 * state.mover + 1, 10 * state.mover + 2]

def tally(state, rules, move):
    state.tallied += sum(move.values())

def apply(state, rules, move, rng):
    assert list(move) == [0, 2]
    state.total, state.host = sum(move.values()), state.mover
    end_turn(state)
    finish(state, 0)

SEEN = []

def peek(state, moves, table):
    SEEN.append(repr(vars(state) | {"mover": None}))
    table.apply(moves[0])
    assert not table.over and table.state.mover == 2 - moves[0] // 10
    return moves[-1]

BOTS = {"peek": peek}
"""


def test_seats_that_choose_at_once_get_the_same_position(tmp_path):
    game = written(tmp_path, AT_ONCE)
    row = play(game, bots=("peek",) * 3).row(0, named=True)
    assert (row["total"], row["tallied"], row["host"]) == (2 + 22, 2 + 22, 1)
    first, second = game.module.SEEN
    assert first == second
    assert [move["seat"] for move in row["table_log"]] == [1, 3]
    assert row["table_log.waits"] == [True, False]
