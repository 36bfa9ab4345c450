import sys
from math import sqrt

import numpy as np
import pytest

from sim.inputs.errors import InputError
from sim.loading import load_game
from tests.games.files import listed, play, run, run_json, write

pyspiel = pytest.importorskip("pyspiel")


def test_random_play_at_tic_tac_toe_has_the_known_odds():
    games = 20_000
    winners = play(load_game("openspiel:tic_tac_toe"), ("random",) * 2, games).rows["winner"]
    known = (8 / 63, 737 / 1260, 121 / 420)
    for share, exact in zip(np.bincount(winners + 1) / games, known, strict=True):
        assert share == pytest.approx(exact, abs=3 * sqrt(exact * (1 - exact) / games))


def test_a_long_search_draws_tic_tac_toe_against_itself():
    winners = play(load_game("openspiel:tic_tac_toe"), ("mcts:5000",) * 2, 1).rows["winner"]
    assert winners.tolist() == [-1]


def test_random_play_at_kuhn_poker_is_worth_an_eighth_to_the_first_player():
    game = load_game("openspiel:kuhn_poker")
    played = play(game, ("random",) * 2, 10_000)
    rows = played.rows
    assert sum(payoff[0] for payoff in rows["payoff"]) / 10_000 == pytest.approx(1 / 8, abs=0.045)
    assert listed(played)[50:60] == listed(play(game, ("random",) * 2, 10, first=50))


def test_parameters_are_rules(tmp_path):
    options = ("--bots", "random", "--games", 300, "--workers", 1, "--no-report", "--out", tmp_path)
    found = run_json("sweep", "OpenSpiel:Connect-Four", "rows=2,6", *options)
    low, high = (variant["metrics"]["turns"]["value"] for variant in found["variants"])
    assert low <= 14 < 19 < high
    assert run_json("replay", tmp_path, "--variant", "rows=2")["matches_stored"]
    assert load_game("openspiel:kuhn_poker").rules({"players": 3}).seats == 3


def test_a_search_at_poker_does_not_see_the_other_card():
    game, choices = load_game("openspiel:kuhn_poker"), []
    for cards in ((1, 0), (1, 2)):
        table = game.table(game.rules())
        table.state.spiel.state = table.rules.spiel.new_initial_state()
        for card in cards:
            table.state.spiel.state.apply_action(card)
        choices.append([table.choose("mcts:6", seed) for seed in range(40)])
    assert choices[0] == choices[1]
    assert len(set(choices[0])) == 2


def test_no_bot_may_look_where_openspiel_cannot_redraw(tmp_path):
    bot = write(tmp_path / "bot.py", "def first(moves): return moves[0]") + ":first"
    game = load_game("openspiel:liars_dice", bots=[bot])
    assert game.default_bot == "random"
    assert "only random bots" in game.rules().notes()[0]
    for name in ("mcts:10", bot):
        with pytest.raises(InputError, match="cannot redraw"):
            game.bot_name(name)
        with pytest.raises(InputError, match="cannot redraw"):
            game.prepare(game.rules(), (name, "random"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["openspiel:turn_based_simultaneous_game"], "name the simultaneous game"),
        (["openspiel:mfg_garnet"], "mean-field"),
        (["openspiel:negotiation"], "its own random numbers"),
        (["openspiel:misere"], "not a game by itself"),
        (["openspiel:tic_tac_to"], "did you mean tic_tac_toe"),
        (["openspiel"], "openspiel:tic_tac_toe"),
        (["openspiel:connect_four(rows=5)"], "openspiel:connect_four rows=5"),
        (["openspiel:connect_four", "row=5"], "did you mean rows"),
        (["openspiel:connect_four", "rows=-3"], "cannot play connect_four with rows=-3"),
        (["openspiel:backgammon", "hyper_backgammon=true"], "scores every game"),
        (["openspiel:kuhn_poker", "players=1"], "cannot play kuhn_poker with players=1"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(tmp_path, arguments, said):
    assert said in run("sweep", *arguments, "--out", tmp_path / "run", status=2).stderr


def test_a_missing_openspiel_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match="pip install"):
        load_game("openspiel:othello")
