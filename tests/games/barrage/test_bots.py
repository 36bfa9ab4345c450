"""How well the bots play, and that they favour no direction."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

from sim.engine import UNFINISHED
from sim.engine.play.batch import Batch
from tests.games.barrage.tables import GAME, play_turn, table_at


def rows(bots, games, **rules):
    played = GAME.play(Batch(GAME.rules(rules), bots, end=games, rotate=True))
    assert played.fault is None
    return played.rows


def score(bot, rival, games, **rules):
    return np.mean(rows((bot, rival), games, **rules)["winner"] == np.arange(games) % 2)


@pytest.mark.parametrize("bot", GAME.bots)
def test_every_bot_beats_random(bot):
    assert score(bot, "random", 300) >= 0.95


@pytest.mark.parametrize("rules", [{}, {"ship_path": "straight"}, {"drift_order": "chosen"}])
def test_watching_for_chains_pays(rules):
    assert score("scripted", "novice", 200, **rules) > 0.6


def test_scripted_finishes_its_games():
    assert np.mean(rows(("scripted",) * 2, 1000)["ending"] == UNFINISHED) < 0.01


@pytest.mark.parametrize("rules", [{"chain_win": False}, {"currents": False}, {"wind_choices": 6}])
def test_scripted_presses_on_under_the_designers_other_rules(rules):
    assert np.mean(rows(("scripted",) * 2, 300, **rules)["ending"] == UNFINISHED) < 0.06


def test_a_small_search_beats_scripted():
    assert score("mcts:32", "scripted", 200) > 0.57


@pytest.mark.parametrize("rule", ["draw", "mover_wins"])
def test_a_doomed_ship_takes_the_other_with_it(rule):
    mines = [(0, 1), (1, 0), (-1, 1), (1, 2)]  # each drift sinks seat 1, and N seat 2 as well
    for seed in range(10):
        table = table_at("N", mines, [(0, 0), (1, 1)], ship_range=0, double_hit=rule)
        assert play_turn(table, "scripted", seed)[3] == "both_sunk"


def turned(cell):
    return -cell[0], -cell[1]


@pytest.mark.parametrize("bot", [*GAME.bots, "mcts:4"])
@pytest.mark.parametrize("mines", [[], [(0, -3)], [(0, 0), (1, 1), (-1, 2)]], ids=len)
def test_ties_are_broken_alike_in_every_direction_and_seat(bot, mines):
    """These positions are their own mirror images, and seat 2's is seat 1's turned round."""
    south = table_at("N", mines, currents=False)
    north = table_at("S", map(turned, mines), to_move=2, currents=False)
    seen = {0: Counter(), 1: Counter()}
    for seed in range(120):
        for seat, table, view in (0, south, tuple), (1, north, turned):
            ships, after, _, _ = play_turn(table.copy(), bot, 2 * seed + seat)
            seen[seat][np.sign(view(ships[seat])[0]), "ship"] += 1
            seen[seat][np.sign(sum(view(mine)[0] for mine in after)), "mines"] += 1
    for what in ("ship", "mines"):
        pairs = [(seen[0][1, what], seen[1][1, what]), (seen[0][0, what], seen[1][0, what])]
        pairs += [(seen[seat][1, what], seen[seat][-1, what]) for seat in (0, 1)]
        assert all(binomtest(a, a + b).pvalue > 1e-4 for a, b in pairs if a + b)
