"""The warning that the search favours a seat, where seats choose in turn and `redraw` hides it."""

import json

import pytest

from sim.engine.play.batch import new_stop
from sim.loading import load_game
from sim.loading.exposure import hidden_choices, probe, seat_bias
from sim.loading.exposure.choices import Choices
from sim.loading.exposure.courses import Dealer
from sim.sweep.hidden_choices import note_hidden_choices
from sim.sweep.plan import make_variant
from sim.sweep.request import read_request
from sim.sweep.run import Run, read_manifest
from tests.games.files import edited, play, run, run_json, write
from tests.games.hidden_choices import HIDDEN, PUBLIC, SEALED

GAMES = HIDDEN | {name: ("", text) for name, text in PUBLIC.items()}


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a busy machine changes no answer."""
    monkeypatch.setattr(probe, "SECONDS", 60)


@pytest.fixture
def load(tmp_path):
    return lambda text: load_game(write(tmp_path / "game.py", text))


@pytest.mark.parametrize("name", GAMES)
def test_the_fields_in_which_a_move_waits_unseen(load, name):
    fields, text = GAMES[name]
    game = load(text)
    rules = game.rules()
    assert hidden_choices(game, rules, ["mcts:2"]) == fields.split()
    if not fields:  # a game that crashed would be quiet too
        assert len(play(game, ("mcts:2",) * rules.seats, 1).rows) == 1


def test_open_bids_on_hidden_dice_are_no_hidden_choice():
    bluff = load_game("bluff").in_python()
    choices = Choices(Dealer(bluff, bluff.rules(), 600, new_stop()))
    choices.gather()
    assert choices.hidden() == []


@pytest.mark.parametrize(
    ("bots", "fields"),
    [(["mcts:2"], ["picks"]), (["random", "mcts:2"], ["picks"]), (["random"], [])],
)
def test_only_a_search_is_warned_of(load, bots, fields):
    game = load(SEALED)
    variant = make_variant(game, game.rules(), bots, 1)
    assert (variant.hidden_choices, variant.notes) == (fields, seat_bias(fields))
    assert all("(state.picks)" in note and "at_once" in note for note in variant.notes)


def test_only_the_variants_with_sealed_bids_are_warned_of(tmp_path):
    switches = "".join(f'{name}: bool = variant(True, doc=""); ' for name in ("sealed", "a", "b"))
    text = edited(SEALED, "players:", f"{switches}players:", "is not None", "and rules.sealed")
    sweep = {name: [False, True] for name in ("sealed", "a", "b")}
    variants = read_request(write(tmp_path / "game.py", text), {"sweep": sweep}).manifest.variants
    assert [v.hidden_choices for v in variants] == [[]] * 4 + [["picks"]] * 4


def test_check_warns_and_passes(tmp_path):
    found = run_json("check", write(tmp_path / "game.py", SEALED), "players=2", "--seconds", 0.1)
    assert found["passed"] and found["notes"][:1] == seat_bias(["picks"])


@pytest.mark.parametrize("edit", ["", "# changed since"])
def test_a_run_that_never_looked_is_warned_if_its_game_is_unchanged(tmp_path, edit):
    path, out = write(tmp_path / "game.py", SEALED), tmp_path / "run"
    options = ("--bots", "mcts:2", "--games", 2, "--workers", 1, "--no-report", "--out", out)
    run("sweep", path, *options)
    stored = json.loads((out / "run.json").read_text())
    stored["variants"][0]["notes"] = []
    del stored["variants"][0]["hidden_choices"]
    (out / "run.json").write_text(json.dumps(stored))
    write(tmp_path / "game.py", SEALED + edit)
    earlier = Run(out, read_manifest(out))
    for _ in range(2):
        note_hidden_choices(earlier)
    assert earlier.manifest.variants[0].notes == ([] if edit else seat_bias(["picks"]))
