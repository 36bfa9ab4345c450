"""The kernels against the slow reference, under every combination of rules."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings

from sim.games.barrage.board import COMPASS, NO_CELL, axial, places_in, words_of
from sim.games.barrage.chains import has_chain, missing_links
from tests.games.barrage.reference import Reference, board_of
from tests.games.barrage.tables import GAME, broken_chain, cases, listed, play_turn, random_case


def check_list(table, reference, turns):
    results, moves = {turn.result for turn in turns}, listed(table)
    assert set(moves) == results
    assert len(moves) == len(results)
    wins = {result for result in results if result[2] == reference.mover + 1}
    assert Counter(listed(table, winning=True)) == Counter(wins)


def check_counters(table, reference, turns, seed):
    result, state, mover = play_turn(table, "random", seed), table.state, reference.mover
    mine = None if state.new_mine == NO_CELL else axial(state.new_mine)
    alike = [turn for turn in turns if (turn.mine, turn.ships) == (mine, result[0])]
    (turn,) = [t for t in alike if (t.way, t.result) == (COMPASS[state.drift], result)]
    assert state.mines == len(turn.mines)
    assert state.cells_sailed == turn.sailed
    assert state.cells_drifted == turn.drifted
    assert state.mines_held == turn.held
    assert state.turns_winnable == any(turn.winner == mover + 1 for turn in turns)
    assert state.turns_perilous == any(turn.ships[mover] in turn.mines for turn in alike)
    assert tuple(zip(state.ship_q, state.ship_r, strict=True)) == turn.ships
    for seat in (0, 1):
        room = GAME.call(GAME.module.standing, state, table.rules.record, seat)
        assert room == reference.sea_room(turn.ships, turn.mines, seat)


def check_bot(table, reference, turns, bot, seed):
    """Returns what was at stake."""
    mover, results = reference.mover, {turn.result for turn in turns}
    afloat = {result for result in results if result[0][mover] not in result[1]}
    wins = {result for result in results if result[2] == mover + 1}
    draws = {result for result in results if result[2:] == (None, "both_sunk")}
    choices = {"win": wins & afloat, "costly win": wins, "afloat": afloat, "draw": draws}
    stake = next((name for name, choice in choices.items() if choice), "lost")
    result = play_turn(table, bot, seed)
    assert result in choices.get(stake, results)
    return stake if stake != "win" else result[3]


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(cases)
def test_listed_and_played_turns_counters_and_standings_are_those_of_the_reference(case):
    table, reference = case
    turns = reference.turns()
    check_list(table, reference, turns)
    for seed in range(6):
        check_counters(table.copy(), reference, turns, seed)


def test_no_bot_misses_a_win_or_sinks_itself_when_it_has_a_choice():
    random, met = Random(1), Counter()
    for seed in range(600):
        table, reference = random_case(random)
        turns = reference.turns()
        check_counters(table.copy(), reference, turns, seed)
        for bot in [*GAME.bots, "mcts:4"]:
            stake = check_bot(table.copy(), reference, turns, bot, seed)
        met.update([stake, (stake, reference.rules["drift_order"])])
    assert met.keys() >= {"sunk", "chain", "costly win", "afloat", "lost"}
    assert min(met["chain", order] for order in ("front_first", "back_first", "chosen")) >= 15


@pytest.mark.parametrize("side", range(3, 9))
def test_chains_and_their_missing_links_are_those_of_the_reference(side):
    random, rules, board = Random(side), GAME.rules({"board_side": side}), board_of(side)
    empty = {"to_move": 1, "wind": "N", "ships": board[:2], "mines": []}
    reference, links_seen = Reference(rules.as_json(), empty), 0
    for _ in range(25):
        mines = set(random.sample(board, len(board) // 8))
        mines |= broken_chain(random, side, random.choice(COMPASS))
        links = set(places_in(missing_links(rules.record, words_of(mines)))) & set(board)
        assert has_chain(rules.record, words_of(mines)) == reference.has_chain(mines)
        if not reference.has_chain(mines):
            assert links == {cell for cell in board if reference.has_chain(mines | {cell})}
            assert all(has_chain(rules.record, words_of(mines | {cell})) for cell in links)
            links_seen += len(links)
    assert links_seen
