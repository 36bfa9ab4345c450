"""Moves, undo, hints, rematches and errors, apart from how they are shown."""

import pytest

from sim.playtest.masking import common_text
from sim.playtest.offers import groups_of
from sim.playtest.view import Refused
from tests.playtest.sittings import act, sit, views_of

NIM = """
from sim.engine import *

class Ending(Choice):
    LAST_STICK = "Whoever takes the last stick wins."

class Pile:
    def __init__(self, sticks):
        self.sticks = sticks

class State(GameState):
    piles: list
    roll: int

class Memory:
    moves: int

def start(state, rules, rng):
    state.piles, state.roll = [Pile(12)], rng.randrange(10**6)

def legal_moves(state, rules):
    return [1, 1, 2, 3][: state.piles[0].sticks + 1]

def apply(state, rules, move, rng):
    state.piles[0].sticks -= move
    state.roll = rng.randrange(10**6)
    end_turn(state)
    if not state.piles[0].sticks:
        return finish(state, state.mover)
    state.mover = 1 - state.mover

def counting(memory):
    memory.moves += 1
    return memory.moves

BOTS = {"counting": counting, "best": lambda state: state.piles[0].sticks % 4 or 1}
"""


@pytest.fixture
def nim(tmp_path):
    def seated(more="", **settings):
        (path := tmp_path / "nim.py").write_text(NIM + more, "utf-8")
        return sit(path, **{"players": (None, "best"), "adviser": "best"} | settings)

    return seated


def turn(sitting, move=1):
    view = act(sitting, "move", move)
    return act(sitting, "next") if view.phase == "bots" else view


def test_a_game_with_nothing_added_is_played_to_its_end(nim):
    sitting = nim()
    view = sitting.view()
    assert [move.words for move in view.moves] == ["1", "2", "3"]
    assert view.position.fields[0].lines == ["Pile(sticks: 12)"]
    assert "0x" not in sitting.setting.game.table(sitting.setting.rules).draw()
    for _ in range(3):
        view = turn(sitting)
    assert [(e.seat, e.words) for e in view.events if e.new] == [(1, "chooses 1"), (2, "chooses 3")]
    assert (view.phase, view.prompt) == ("over", "You lose.")
    assert view.ending[1] == "Whoever takes the last stick wins."
    kept = sitting.setting.keeper[0]
    assert kept.status == "over" and [move.choice for move in kept.moves] == [0, 3] * 3


def test_undo_restores_the_position_the_chance_and_the_bots_memory(nim):
    sitting = nim(players=(None, "counting"))
    first, second = turn(sitting), turn(sitting)
    assert act(sitting, "undo").position == first.position
    again = turn(sitting)
    assert (again.position, again.events) == (second.position, second.events)
    assert again.events[-1].words == "chooses 2" and sitting.setting.keeper[0].undos == 1


def test_a_hint_is_the_advisers_move_and_is_counted_once(nim):
    sitting = nim(players=("counting", None))
    act(sitting, "next")
    assert act(sitting, "hint").hint.move == act(sitting, "hint").hint.move == 3
    assert act(sitting, "move", 3).hint is None and sitting.setting.keeper[0].hints == 1


def test_only_a_move_that_was_thought_about_unaided_is_timed(nim, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("sim.playtest.sitting.perf_counter", lambda: now[0])
    sitting = nim(players=(None, None))
    for seconds, hint in ((4, False), (0.01, False), (5, True), (6, False)):
        sitting.view()
        now[0] += seconds
        if hint:
            act(sitting, "hint")
        act(sitting, "move", 1)
    moves = [(move.seconds, move.timed) for move in sitting.setting.keeper[0].moves]
    assert moves == [(4, True), (0.01, False), (5, False), (6, True)]


@pytest.mark.parametrize(
    "action, version, move",
    [
        ("move", 1, 1),
        ("move", 0, 0),
        ("move", 0, 4),
        ("move", 0, True),
        ("next", 0, None),
        ("undo", 0, None),
    ],
)
def test_an_action_that_does_not_fit_changes_nothing(nim, action, version, move):
    sitting = nim()
    before = sitting.view()
    with pytest.raises(Refused):
        sitting.act(action, version, move)
    assert sitting.view() == before


def test_a_rematch_is_a_new_deal(nim):
    sitting = nim()
    first = sitting.view()
    turn(sitting)
    second = act(sitting, "rematch")
    assert (second.game, second.events, second.can_undo) == (2, [], False)
    assert second.position != first.position and len(sitting.setting.keeper[0].moves) == 2


FAULTS = {
    "apply": "old = apply\ndef apply(state, rules, move, rng):\n    old(state, rules, move, rng)\n"
    "    1 / (state.piles[0].sticks != 10)",
    "draw": "def draw(state, rules):\n    return 1 / (state.piles[0].sticks != 10)",
    "exit": "def draw(state, rules):\n    state.piles[0].sticks != 10 or exit(1 / 1)",
    "bot": "def best(state):\n    return 1 / (state.piles[0].sticks != 10) and 3\n"
    "BOTS['best'] = best",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_error_shows_its_line_and_loses_nothing(nim, fault):
    sitting = nim(FAULTS[fault])
    start = sitting.view()
    view = turn(sitting, 2)
    assert view.phase == "error" and "nim.py" in view.error and "1 / " in view.error
    assert act(sitting, "undo").position == start.position
    assert turn(sitting, 1).phase == "choose"
    assert act(sitting, "rematch").phase == "choose" and len(sitting.setting.keeper[0].moves) == 2


def test_a_game_that_cannot_start_says_why(nim):
    view = nim("def start(state, rules, rng):\n    [][0]").view()
    assert view.phase == "error" and "[][0]" in view.error and not view.can_undo


def test_a_disk_that_fails_does_not_end_the_game(nim, monkeypatch):
    sitting = nim()
    monkeypatch.setattr(type(sitting.setting.keeper), "keep", lambda *_: open("/"))  # noqa: SIM115, PTH123
    view = turn(sitting)
    assert view.phase == "choose" and "could not be stored" in view.notes[-1]


def test_moves_with_the_same_words_are_merged_only_if_they_do_the_same(nim):
    sitting = nim("def describe(state, rules, move):\n    return 'takes some'")
    assert sitting.view().moves[2].words == "takes some (3 of 3)"
    *_, raising = (v for v in views_of(sit("bluff", pool=2, pool_reroll="bid"), most=3))
    assert len(raising.moves) == len({move.words for move in raising.moves}) <= 2


@pytest.mark.parametrize(
    "texts, shared",
    [
        (["keeps a 5", "keeps a 12"], "keeps a ?"),
        (["hand [1, 2], 7 points", "hand [3], 7 points"], "hand [?], 7 points"),
        (["die=3 lives=2", "die=4 lives=2"], "die=? lives=2"),
        (["..#.x", "#...x"], "?.?.x"),
        (["gold 1,200", "gold 1,900"], "gold ?"),
        (["a: 1\nb: 2\nc: 3", "a: 1\nc: 4"], "a: 1\nc: ?\n?"),
    ],
)
def test_what_texts_share(texts, shared):
    assert common_text(texts) == common_text(texts[::-1]) == shared


def test_many_moves_are_grouped_by_their_first_words():
    bids = [
        f"bids {count} {face}"
        for count in range(1, 5)
        for face in ("ones", "twos", "sixes", "tens")
    ]
    assert groups_of([*bids, "challenges"])[3:5] == ["bids 1", "bids 2"]
    sails = [f"{verb} [{q}, {r}]" for verb in ("sails", "mines") for q in "12" for r in range(9)]
    assert set(groups_of(sails)) == {"sails", "mines"}
    assert set(groups_of(bids[:8])) == set(groups_of(list(map(str, range(50))))) == {""}
