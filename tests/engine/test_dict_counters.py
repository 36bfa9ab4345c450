"""Counters that are dicts: declaring, copying, storing and reading back."""

import collections
from pathlib import Path

import polars as pl
import pytest

import sim
from sim.engine.plain.copying import copy_of
from sim.engine.plain.stencil import Stencil
from sim.loading.exposure import exposed_fields, hidden_choices
from tests.commands import as_json, rulesweep
from tests.engine.made_games import load

GAME = """
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum
from sim.engine import *

Suit = Enum("Suit", "HEARTS SPADES")
@dataclass(frozen=True)
class Card:
    name: str
    cost: int = 0
class Rules(GameRules):
    kinds: int = variant(3, ge=1, le=2000, doc="Cards.")
class State(GameState):
    bought: {hint} = {declared}
def start(state, rules, rng):
    {start}
def legal_moves(state, rules):
    return [1, 2]
def apply(state, rules, move, rng):
    {step}
    end_turn(state)
    state.mover = 1 - state.mover
    if state.turns == 4:
        finish(state, rng.randrange(2))
"""
BY_SEAT = {"hint": "list[dict[str, int]]", "step": "state.bought[state.mover][str(move)] += 1"}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text(hint="dict[str, int]", step="pass", start="pass", declared='counter("Cards.")'):
    return GAME.format(hint=hint, step=step, start=start, declared=declared)


def play(games=3, sweep=None, options=None, **parts):
    Path("made.py").write_text(text(**parts), "utf-8")
    usual = {"bots": "random", "games": games, "workers": 1, "report": False, "out": "run"}
    return sim.run_sweep("made.py", sweep, **usual | (options or {}))


@pytest.mark.parametrize(
    ("hint", "step", "stored"),
    [
        ("dict[str, int]", "state.bought['a'] += 1 + state.bought['only read']", {"a": 4}),
        ("defaultdict[int, float]", "state.bought[-7] += 0.5 + state.bought[8]", {"-7": 2.0}),
        ("Counter[Suit]", "state.bought.update([Suit.HEARTS] * 2)", {"HEARTS": 8}),
        ("dict", "state.bought[Card('Gold', state.turns)] += 0.25", {"Gold": 1.0}),
        ("list[dict[str, int]]", "state.bought[0]['a'] += 1", [{"a": 4}, {}]),
        ("list[Counter[str]]", "state.bought[1]['\\ud800'] -= 1", [{}, {"\\ud800": -4}]),
    ],
)
def test_each_form_counts_from_nothing_in_every_game(hint, step, stored):
    assert play(hint=hint, step=step).games()["bought"].to_list() == [stored] * 3


@pytest.mark.parametrize("hint", ["list[dict[str, int]]", "list[Counter[str]]"])
def test_a_copy_counts_on_its_own_and_takes_the_quick_way(tmp_path, hint):
    game = load(tmp_path, text(hint))
    state = game.new_state(game.rules())
    state.bought[0]["a"] += 1
    stencil, stamped = Stencil(state), game.new_state(game.rules())
    stencil.assign_to(stamped)
    for twin in copy_of(state), stamped:
        twin.bought[0]["a"] += 1
        twin.bought[1]["b"] += 1
        assert twin.bought == [{"a": 2}, {"b": 1}]
    assert state.bought == [{"a": 1}, {}]
    assert stencil._fits
    assert isinstance(state.bought[0], collections.Counter) == ("Counter" in hint)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"hint": "dict[str, list[int]]"}, "one number for each key"),
        ({"hint": "list[list[dict[str, int]]]"}, "one number for each key"),
        ({"declared": 'tag("Cards.")'}, "the tag bought cannot be a dict"),
        ({"declared": 'counter("Cards.", missing=-1)'}, "remove missing="),
        ({"step": "state.bought[1, 2] += 1"}, r"has the key \(1, 2\), but a key must be text"),
        ({"step": "state.bought['x' * 201] += 1"}, "1 to 200 characters"),
        ({"step": "state.bought['a'] = 0.5"}, r"declared as dict\[str, float\]"),
        ({"step": "state.bought['a'] = float('nan')"}, "a finite number"),
        ({"step": "state.bought = 3"}, "holds 3, but must be a dict"),
        ({**BY_SEAT, "start": "state.bought = [Counter()] * 2"}, "same dict for several seats"),
        ({"start": "state.bought = dict.fromkeys(range(501), 0)"}, "501 different keys"),
    ],
)
def test_a_mistake_is_named(parts, message):
    with pytest.raises(sim.RulesweepError, match=message):
        play(**parts)


def test_too_many_keys_over_several_games_are_refused_before_any_is_stored():
    with pytest.raises(sim.InputError, match="the limit is 500; count by kind"):
        play(step="for _ in range(9): state.bought[rng.random().hex()] += 1")
    assert not list(Path().rglob("*.parquet"))


def test_a_compiled_game_is_told_what_to_use_instead(tmp_path):
    compiled = text().replace("\ndef ", "\n@kernel\ndef ")
    compiled = compiled.replace("legal_moves(state, rules)", "legal_moves(state, rules, moves)")
    with pytest.raises(sim.InputError, match="bought is a dict, which only a plain game can have"):
        load(tmp_path, compiled + "MAX_MOVES = 2\n")


def test_batches_with_other_keys_resume_read_as_one_table_and_replay():
    parts = {"hint": "list[dict[int, int]]"}
    parts["step"] = "state.bought[state.mover][rng.randrange(rules.kinds)] += 1"
    play(4, {"kinds": [1, 400]}, **parts)
    resumed = play(12, {"kinds": [1, 400]}, **parts)
    assert resumed.games().equals(play(12, {"kinds": [1, 400]}, {"out": "once"}, **parts).games())
    assert len(pl.read_parquet("run/games/*.parquet")) == 24
    replayed = rulesweep("replay", "run", "--variant", "kinds=400", "--game", 9).stdout
    assert "reaches the stored result" in replayed

    table, metrics = resumed.counter("bought"), resumed.metrics()
    assert table.columns == ["variant", "game", "seat", "key", "value"]
    means = table.group_by("variant", "key").agg(pl.col("value").sum() / 12)
    means = means.with_columns(metric="counter.bought." + pl.col("key"))
    both = means.join(metrics, on=("variant", "metric"))
    assert len(both) == len(means) > 100
    assert both["value"].to_list() == pytest.approx(both["value_right"].to_list())
    assert both.filter(pl.col("value") > 0, variant="kinds=1")["key"].to_list() == ["0"]


def test_check_passes_it_and_games_lists_its_keys_in_one_row():
    Path("made.py").write_text(text(**BY_SEAT).replace("kinds: int =", "pass #"), "utf-8")
    assert as_json("check", "made.py", "--seconds", 0.1)["passed"]
    details = as_json("games", "made.py")
    assert details["counters"] == [{"name": "bought", "doc": "Cards.", "keys": ["1", "2"]}]
    assert "counter.bought.2" in [each["name"] for each in details["metrics"]]
    assert rulesweep("games", "made.py").stdout.count("counter.bought") == 1


SEALED = """
from sim.engine import *
class State(GameState):
    bid: int | None = None
    bids: dict[str, int] = counter("Bids.")
def start(state, rules, rng):
    state.bids.update(a=0, b=0, c=0)
def legal_moves(state, rules):
    return ["a", "b", "c"]
def apply(state, rules, move, rng):
    state.bids[move] += 1
    if state.mover == 0:
        state.bid, state.mover = move, 1
    else:
        finish(state, int(move == state.bid))
def redraw(state, rules, seat, rng):
    if seat == 1 and state.bid:
        state.bid = rng.choice("abc")
"""


def test_a_count_of_sealed_bids_does_not_pass_for_showing_them(tmp_path):
    game = load(tmp_path, SEALED)
    assert hidden_choices(game, game.rules(), ["mcts:50"] * 2) == ["bid"]


@pytest.mark.parametrize("key", ["rng.randint(1, 6)", "rng.choice('abc')"])
def test_a_count_of_past_rolls_is_no_hidden_field(tmp_path, key):
    made = text("list[dict[str, int]]", f"state.bought[state.mover][{key}] += 1")
    game = load(tmp_path, made.replace("turns == 4", "turns == 20"))
    assert exposed_fields(game, game.rules()) == []
