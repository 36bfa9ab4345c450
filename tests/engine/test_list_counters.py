"""A counter that is a list is cut to the seats only where that loses nothing."""

import json
from pathlib import Path

import pytest

from sim.engine.play import trials
from sim.engine.play.batch import Batch
from sim.inputs.errors import InputError
from sim.loading import load_game
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.plan import game_info, plan
from sim.sweep.replay import Replay
from sim.sweep.rows import games_frame
from sim.sweep.run import Run
from sim.sweep.spec import Sweep
from sim.workflows.balance import report
from tests.commands import rulesweep
from tests.games.files import edited, write

GAME = """
from typing import Annotated
import numpy as np
from sim.engine import *

class Rules(GameRules):
    players: int = variant(2, ge=2, le=4)
    cards: int = variant(5, ge=2, le=12)
class State(GameState):
    bought: {hint} = {declared}
{compiled}MAX_MOVES = 1

{mark}
def start(state, rules, rng):
    {start}
{mark}
def legal_moves(state, rules{moves}):
    return {listed}
{mark}
def apply(state, rules, move, rng):
    {turn}
    end_turn(state)
    state.mover = (state.mover + 1) % rules.seats
    if state.turns == 12:
        finish(state, 0)
"""
COUNTER = 'counter("Bought.")'
BY_SEAT = "state.bought[state.mover] += 1"
BY_CARD = "state.bought[state.turns % len(state.bought)] += 1"


def plain(folder, start, turn, hint="list[int]", declared=COUNTER):
    form = {"compiled": "# ", "mark": "", "moves": "", "listed": "[0]"}
    text = GAME.format(
        start=f"state.bought = {start}", turn=turn, hint=hint, declared=declared, **form
    )
    return write(folder / "market.py", text)


def compiled(folder, array, turn, start="pass", declared=COUNTER):
    form = {"compiled": "", "mark": "@kernel", "moves": ", moves", "listed": "1"}
    hint = f"Annotated[Ints, {array}]"
    text = GAME.format(start=start, turn=turn, hint=hint, declared=declared, **form)
    return write(folder / "market.py", text)


def played(path, games=3, **given):
    """What is known of the counter, its stored lists, and the fault that ended the batch."""
    game = load_game(path).in_python()
    rules = game.rules(given)
    batch = Batch(rules, ("random",) * rules.seats, end=games, logs_until=games)
    result = game.play(batch)
    lists = games_frame(game, "", batch, result)["bought"].to_list() if len(result.rows) else []
    return game_info(game, [rules]).counters[0], lists, result.fault


def test_a_list_by_card_is_measured_whole(tmp_path):
    path = plain(tmp_path, "[0] * rules.cards", "state.bought[rng.randrange(rules.cards)] += 1")
    game = load_game(path)
    measures = {"all": {"expression": "array_sum(bought)"}, "fifth": {"expression": "bought[5]"}}
    asked = {"sweep": {"cards": [2, 5, 12]}, "bots": [["random"]], "measures": measures}
    manifest = plan(game, Sweep(game=path, games=200, twins=0, **asked))

    def scan(variant, table="games"):
        batch = Batch(game.rules(variant.rules), tuple(variant.bots), end=variant.games)
        return games_frame(game, variant.name, batch, game.play(batch)).lazy()

    two, five, twelve = (VariantMetrics(manifest, scan, each) for each in manifest.variants)
    assert [each.estimate("all").value for each in (two, five, twelve)] == [12] * 3
    assert five.estimate("fifth") == five.estimate("counter.bought.5")
    assert five.estimate("fifth").value == pytest.approx(12 / 5, abs=0.3)
    assert twelve.estimate("counter.bought.12").value == pytest.approx(1, abs=0.2)
    assert five.estimate("counter.bought.6") is None
    first = two.metrics["counter.bought.1"]
    assert (first.label, first.by_seat) == ("Bought, item 1", False)


@pytest.mark.parametrize(
    ("start", "turn", "players", "stored"),
    [
        ("[0] * 3", BY_CARD, 2, [4, 4, 4]),
        ("[0] * 4", "state.bought[state.turns % 5 % 4] += 1", 3, [5, 3, 2, 2]),
        ("[0] * 10", BY_CARD, 2, [2, 2, *[1] * 8]),
        ("[0] * 11", BY_SEAT, 2, [6, 6, *[0] * 9]),
        ("[0] * 2", BY_CARD, 4, [6, 6]),
        ("np.zeros(3, int)", BY_CARD, 2, [4, 4, 4]),
        ("(1, None, 3)", "pass", 2, [1, None, 3]),
        ("[]", "pass", 2, []),
    ],
)
def test_other_lists_are_kept_whole(tmp_path, start, turn, players, stored):
    info, lists, fault = played(plain(tmp_path, start, turn), players=players)
    assert (info.by_seat, info.items, lists, fault) == (False, len(stored), [stored] * 3, None)


def test_a_list_may_vary_in_length_and_hold_names(tmp_path):
    turn = 'state.bought += ["inn"] * (rng.random() < 0.15)'
    path = plain(tmp_path, "[]", turn, "list[str]", 'tag("Bought.", names=("hut", "inn"))')
    info, lists, _ = played(path, 100)
    assert not info.by_seat
    assert {(), ("inn",), ("inn",) * 2, ("inn",) * 4} <= set(map(tuple, lists))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("start", "first"),
    [("[0] * rules.seats", 0), ("[0] * 10", 0), ("[0] * 6", 0), ("[7] * 10", 7), ("[7] * 4", 7)],
)
def test_padding_is_left_out(tmp_path, start, first, players):
    info, lists, fault = played(plain(tmp_path, start, BY_SEAT), players=players)
    assert (info.by_seat, info.items, fault) == (True, None, None)
    assert lists == [[first + 12 // players] * players] * 3


def test_padding_may_get_what_every_seat_gets(tmp_path):
    turn = "state.bought = [n + 1 for n in state.bought]; state.bought[rng.randrange(2)] += 1"
    info, lists, _ = played(plain(tmp_path, "[0] * 10", turn))
    assert (info.by_seat, [sum(items) for items in lists]) == (True, [36] * 3)


@pytest.mark.parametrize(
    ("length", "start", "turn", "stored"),
    [
        (10, "pass", BY_SEAT, [4, 4, 4]),
        (10, "state.bought[:] = 7", BY_SEAT, [11, 11, 11]),
        (4, "state.bought[:] = 7", BY_SEAT, [11, 11, 11]),
        (5, "pass", BY_CARD, [3, 3, 2, 2, 2]),
        (12, "pass", BY_CARD, [1] * 12),
        (2, "pass", BY_CARD, [6, 6]),
    ],
)
def test_a_compiled_games_arrays(tmp_path, length, start, turn, stored):
    path = compiled(tmp_path, f'"i2", ({length},)', turn, start)
    info, lists, fault = played(path, players=3)
    assert (info.by_seat, lists, fault) == (turn == BY_SEAT, [stored] * 3, None)


def test_a_rare_use_of_a_spare_item_is_refused_by_sweep_and_check(tmp_path):
    rare = "state.bought[4] += state.turns == 0 and rng.random() < 0.01"
    path = plain(tmp_path, "[0] * 5", rare)
    options = ["--bots", "random", "--workers", 1, "--out", tmp_path / "run"]
    for words in (["sweep", path, *options], ["check", path]):
        said = " ".join(rulesweep(*words, status=1).output.split())
        assert "the counter bought was taken to have one item for each of the" in said
    path = plain(tmp_path / "2", "[0] * 5", rare, declared='counter("Bought.", by_seat=False)')
    _, lists, fault = played(path, 500)
    assert (set(map(tuple, lists)), fault) == ({(0, 0, 0, 0, 0), (0, 0, 0, 0, 1)}, None)


def test_a_compiled_array_of_ten_has_to_say_that_it_is_not_by_seat(tmp_path):
    array, turn = '"i8", (10,)', "state.bought[9] += below(rng, 200) == 0"
    _, kept, fault = played(compiled(tmp_path, array, turn), 100)
    assert "by_seat=False" in str(fault)
    path = compiled(tmp_path / "2", array, turn, declared='counter("Bought.", by_seat=False)')
    _, whole, fault = played(path, 100)
    assert (fault, [items[9] > 0 for items in whole].index(True)) == (None, len(kept))
    assert kept


def test_a_list_that_says_it_is_by_seat_is_cut(tmp_path):
    path = plain(tmp_path, "[0] * 12", BY_CARD, declared='counter("Bought.", by_seat=True)')
    assert played(path)[1] == [[1, 1]] * 3


def test_what_cannot_be_stored_is_refused(tmp_path):
    for path in (
        plain(tmp_path / "1", "[[0]]", "pass", "list[list[int]]"),
        compiled(tmp_path / "2", '"i8", (2, 3)', "pass"),
    ):
        with pytest.raises(InputError, match="bought has more than one dimension"):
            load_game(path)
    for path, cause in (
        (compiled(tmp_path / "3", '"u8", (2,)', "state.bought[1] = 2**63"), "below 2**63"),
        (plain(tmp_path / "4", "[0, 1, 0.5]", "pass"), "whole unless"),
        (plain(tmp_path / "5", "{'hut': 1, 'inn': 2}", "pass"), "must be a list"),
    ):
        assert cause in str(played(path)[2])


def test_check_finds_an_idle_rule_beside_a_whole_list(tmp_path):
    said = rulesweep("check", plain(tmp_path, "[0] * 5", BY_CARD), status=1).output
    assert "cards changed nothing" in said


def rewritten(path, *changes):
    return write(Path(path), edited(Path(path).read_text(), *changes))


def test_a_list_that_starts_by_seat_needs_no_trial_and_may_grow(tmp_path, monkeypatch):
    moves = []
    monkeypatch.setattr(trials, "random_move", lambda *_: moves.pop())
    monkeypatch.setattr(trials, "Dice", moves.append)
    _, lists, fault = played(plain(tmp_path, "[0, 0]", "state.bought.append(1)"))
    assert (lists, fault, moves) == ([[0, 0, *[1] * 12]] * 3, None, [])


def test_trials_leave_no_mark_on_the_games_module(tmp_path):
    path = plain(tmp_path, "[0] * 3; STARTS.append(1)", "state.bought[2] = len(STARTS)")
    path = rewritten(path, "class Rules", "STARTS = []\nclass Rules")
    assert played(path)[1] == [[0, 0, 1], [0, 0, 2], [0, 0, 3]]


@pytest.mark.parametrize("then", ["state.turns = 0", "while state.turns == 7: pass"])
def test_a_trial_that_never_ends_still_tells(tmp_path, monkeypatch, then):
    monkeypatch.setattr(trials, "LINES_A_MOVE", 10_000)
    path = plain(tmp_path, "[0] * 5", f"state.bought[4] += 1\n    {then}")
    assert game_info(load_game(path)).counters[0].items == 5


@pytest.mark.parametrize("form", ["plain", "compiled"])
@pytest.mark.parametrize("length", [4, 10])
def test_spare_items_that_play_never_changes_are_padding(tmp_path, form, length):
    money = f"np.arange(5, 5 + {length})"
    if form == "plain":
        path = plain(tmp_path, money, BY_SEAT)
    else:
        path = compiled(tmp_path, f'"i2", ({length},)', BY_SEAT, f"state.bought[:] = {money}")
    info, lists, fault = played(path)
    assert (info.by_seat, lists, fault) == (True, [[11, 12]] * 3, None)


@pytest.mark.parametrize(
    ("start", "turn"),
    [
        ("pass", "state.bought[below(rng, 10)] += 1"),
        ("pass", "state.bought[state.turns % 10] = 1"),
        ("pass", "state.bought[state.turns % 10] += 1"),
        ("pass", "state.bought[:] += below(rng, 3)"),
        ("state.bought[:] = np.arange(10)", "pass"),
    ],
)
def test_ten_cards_are_not_cut_without_a_word(tmp_path, start, turn):
    _, lists, fault = played(compiled(tmp_path, '"i8", (10,)', turn, start))
    assert not lists
    assert "by_seat=False" in str(fault)


def test_a_list_that_the_first_release_cut_gives_no_number(tmp_path):
    cut = 'counter("Bought.", by_seat=True)'
    path, folder = plain(tmp_path, "[0] * 5", BY_CARD, declared=cut), tmp_path / "run"
    words = ["sweep", path, "--bots", "random", "--games", 10, "--workers", 1, "--out", folder]
    rulesweep(*words, "--no-report")
    game = load_game(rewritten(path, cut, COUNTER))
    stored = json.loads((folder / "run.json").read_text())
    del stored["data_files"], stored["rulesweep_code"], stored["variants"][0]["twins"]
    stored["game"]["code"] = game.code
    (folder / "run.json").write_text(json.dumps(stored))

    measures = {"all": "array_sum(bought)", "long": "turns"}
    [summary] = report(folder, {}, measures, pages=False)[1].variants
    assert (summary.metrics["all"], summary.metrics["long"].value) == (None, 12)
    assert "cut the list bought" in summary.notes[0]
    run = Run.open(folder)
    replay = Replay(run, game, run.manifest.variants[0], 0)
    assert (replay.faithful, replay.code_changed) == (True, False)
    assert "cut the list bought" in " ".join(rulesweep(*words, status=2).output.split())
