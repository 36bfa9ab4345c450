"""What `learned` learns, in games where the answer is known."""

import numpy as np
import pytest

from sim.engine import InputError, learner_input
from sim.engine.contract.breaches import GameError
from sim.loading import load_game
from tests.commands import ROOT
from tests.engine.made_games import TREE, load
from tests.learning.games import (
    CARDS,
    COIN,
    HANDS,
    LOOKUP,
    PICKS,
    RIDDLE,
    STICKS,
    play,
    train,
    wins,
)


def test_it_uses_what_its_seat_sees_and_nothing_else(tmp_path):
    assert wins(tmp_path, COIN, 400, {"shown": True}) > 0.97
    assert 0.42 < wins(tmp_path, COIN, 400) < 0.58


def test_its_lesson_tells_skill_from_luck(tmp_path):
    game = load(tmp_path, COIN)
    skill, luck = train(game, 2000, {"shown": True}), train(game, 2000)
    assert skill.against_random > skill.par + 0.3
    assert abs(luck.against_random - luck.par) < 0.2
    assert not (skill.improving or luck.improving)


@pytest.mark.parametrize(
    ("seats", "teams", "end", "best"),
    [
        (2, "", "finish_by_score(state, sums)", 6),
        (3, "", "finish_by_score(state, sums, lowest_wins=True)", 0),
        (1, "", "finish_by_score(state, sums)", 6),
        (2, "aa", "finish(state, 0 if luck < sum(sums) / 12 else NOBODY)", 6),
        # Only seats 1 and 2 are ever named, so 3 and 4 have to play for their partners.
        (4, "abab", "finish(state, int(sum(sums[1::2]) + luck - 0.5 < sum(sums[::2])))", 0),
    ],
)
def test_each_seat_plays_for_its_own_side(tmp_path, seats, teams, end, best):
    game = load(tmp_path, PICKS.format(seats=seats, teams=teams, end=end))
    sums = np.array([*play(game, train(game, 1200), 50).rows["sums"]])
    assert abs(sums.mean(axis=0) - best).max() < 1


def test_moves_at_once_are_mixed(tmp_path):
    game = load(tmp_path, HANDS)
    shown = np.array([*play(game, train(game, 6000), 600).rows["shown"]])
    for seat in range(2):  # the second has not seen the first one's hand
        assert np.bincount(shown[:, seat]) / 600 == pytest.approx([0.25, 0.5, 0.25], abs=0.13)
    assert abs(np.corrcoef(shown.T)[0, 1]) < 0.12


@pytest.mark.parametrize("text", [CARDS, LOOKUP], ids=["by columns", "by what it names"])
def test_it_judges_moves_that_it_has_never_seen(tmp_path, text):
    assert wins(tmp_path, text, 500) > 0.85


@pytest.mark.parametrize(
    "offer",
    [
        "def hint(state): return answer(state)",
        "def hint(move, state): return {'right': move == answer(state)}",
    ],
)
def test_a_game_may_offer_inputs(tmp_path, offer):
    assert wins(tmp_path, f"{RIDDLE}\n@learner_input\n{offer}", 300) > 0.95
    (unmarked := tmp_path / "unmarked").mkdir()
    assert wins(unmarked, f"{RIDDLE}\n{offer}", 300) < 0.6


def test_a_wrong_offer_is_refused():
    with pytest.raises(InputError, match="without brackets"):
        learner_input()
    with pytest.raises(InputError, match=r"takes rng, but .* state, rules, seat, move"):
        learner_input(lambda state, rng: 0)


def test_a_compiled_game(tmp_path):
    assert wins(tmp_path, STICKS, 600, rival="random") > 0.97


def test_a_game_of_openspiel():
    pytest.importorskip("pyspiel")
    game = load_game("openspiel:kuhn_poker")
    trained, rules = train(game, 1500), game.rules()
    chooser, calls = trained.chooser(game, rules), {}
    for index in range(60):
        table = game.table(rules, 1, index)
        table.apply(1)  # a bet
        card = table.state.spiel.state.history()[1]
        table.redraw(1, index)
        calls.setdefault(card, []).append(chooser(table.state, [0, 1], table.chance))
    assert np.mean(calls[0]) < 0.1 and np.mean(calls[2]) > 0.9  # the lowest card, and the highest


def test_even_untrained_it_takes_a_win_and_gives_none_away():
    game = load_game(str(ROOT / "configs/games/tic_tac_toe.py"))
    chooser = train(game, 1).chooser(game, game.rules())
    for made, right in (
        ([(0, 0), (1, 1), (0, 1)], (0, 2)),
        ([(0, 0), (1, 1), (0, 1), (1, 0)], (0, 2)),
    ):
        table = game.table(game.rules())
        for move in made:
            table.apply(move)
        moves = table.legal_moves()
        assert {chooser(table.state, moves, table.chance) for _ in range(20)} == {right}


def test_it_does_not_take_a_gamble_for_a_sure_win(tmp_path):
    ends = {
        "gamble": "finish(state, int(rng.random() > 0.95) ^ 1)",
        "again": "finish(state, int(rng.random() < 0.95))",
        "other": "finish(state, int(rng.random() > 0.05))",
        "draw": "finish(state, NOBODY)",
    }
    game = load(tmp_path, TREE.format(seats=2, teams="", tree=(0, ends)))
    assert np.mean(play(game, train(game, 400), 100).winners == 0) > 0.9


def test_without_a_number_it_stops_when_it_has_learned_all(tmp_path):
    trained = train(load(tmp_path, COIN), None, {"shown": True})
    assert trained.games < 8000 and trained.against_random > 0.97 and not trained.improving


def test_a_fault_in_training_names_its_line(tmp_path):
    game = load(tmp_path, COIN.replace("finish(state, 0", "1 / 0; finish(state, 0"))
    with pytest.raises(GameError, match=r"made\.py.*ZeroDivisionError(.|\n)*trained"):
        train(game, 10)
