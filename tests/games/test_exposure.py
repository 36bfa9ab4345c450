"""The warning that bots see what players cannot, and the probe behind it."""

import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pytest

from sim.inputs.errors import InputError
from sim.loading import built_in_names, load_game, timeouts
from sim.loading.exposure import in_words, probe, seemingly_hidden
from sim.sweep.plan import make_variant
from sim.sweep.request import read_request
from tests.games.files import POKER, edited, line_of, play, run_json, write
from tests.games.stored_chance import HIDDEN, MISJUDGED, OPEN, POP, SHUFFLE, game

DECK = game(SHUFFLE, POP)
GAMES = HIDDEN | {name: ("", text) for name, text in OPEN.items()} | MISJUDGED


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a busy machine changes no answer."""
    monkeypatch.setattr(probe, "SECONDS", 60)


@pytest.fixture
def load(tmp_path):
    return lambda text, name="game.py": load_game(write(tmp_path / name, text))


def variant_of(loaded, bot="mcts:2"):
    return make_variant(loaded, loaded.rules(), [bot], 1)


def warnings_of(variant):
    return [note for note in variant.notes if "redraw" in note]


def declared_open(text):
    return edited(text, "class State", "from sim.engine import *\n@hides_nothing\nclass State")


@pytest.mark.parametrize("name", GAMES)
def test_the_fields_that_seem_hidden(load, name):
    fields, text = GAMES[name]
    loaded = load(text)
    assert seemingly_hidden(loaded, loaded.rules()) == fields.split()
    if not fields:  # a game that crashed would be quiet too
        assert len(play(loaded.in_python(), ("random",) * loaded.rules().seats, 2).rows) == 2


def test_the_warning_names_the_field_and_both_ways_out(load):
    variant = variant_of(load(HIDDEN["a deck for each player"][1]))
    (warning,) = warnings_of(variant)
    assert variant.exposed == ["players[].deck"]
    assert warning.startswith("The game seems to hide state.players[].deck but has no redraw")
    assert "a guess" in warning and "write redraw(" in warning and "@hides_nothing" in warning


def test_random_bots_get_no_warning_but_their_twins_keep_the_field(load):
    variant = variant_of(load(DECK), "random")
    assert (variant.exposed, warnings_of(variant)) == (["deck"], [])


def test_many_fields_are_cut_short():
    assert in_words("ab") == "state.a and state.b"
    assert in_words("abcdefg") == "state.a, state.b, state.c, state.d and 3 more fields"


@pytest.mark.parametrize("part", ["secret(s, rules, seat)", "guess(s, rules, seat, rng)"])
def test_secrets_without_redraw_are_warned_of_whatever_the_probe_finds(load, part):
    variant = variant_of(load(f"{OPEN['no chance']}\ndef {part}: pass"))
    assert variant.exposed == [] and "has secrets but has no redraw" in warnings_of(variant)[0]


@pytest.mark.parametrize(
    "text",
    [
        f"{DECK}\ndef redraw(s, rules, seat, rng): rng.shuffle(s.deck)",
        declared_open(DECK),
        declared_open(HIDDEN["compiled: a deck in an array"][1]),
    ],
    ids=["redraw", "plain", "compiled"],
)
def test_a_game_that_redraws_or_hides_nothing_gets_no_warning(load, text):
    loaded = load(text)
    variant = variant_of(loaded)
    assert (variant.exposed, warnings_of(variant)) == ([], [])
    assert len(play(loaded.in_python(), ("random", "random"), 1).rows) == 1


def test_a_bare_name_declares_nothing(load):
    assert variant_of(load(f"{DECK}\nhides_nothing = HIDES_NOTHING = True")).exposed == ["deck"]


@pytest.mark.parametrize(
    "misuse", ["hides_nothing()", "hides_nothing(start)", "hides_nothing(GameState)"]
)
def test_a_misplaced_declaration_is_refused(load, misuse):
    with pytest.raises(InputError, match="above class State"):
        load(f"{DECK}\n{misuse}")


@pytest.mark.parametrize("name", built_in_names())
def test_the_built_in_games_are_not_probed(monkeypatch, name):
    monkeypatch.delattr(probe, "_probe")
    variant = variant_of(load_game(name))
    assert (variant.exposed, warnings_of(variant)) == ([], [])


def test_a_large_sweep_is_probed_once_for_each_kind_of_rules(tmp_path, monkeypatch):
    rules = 'cards: bool = variant(True, doc=""); n: int = variant(1, doc=""); players:'
    text = edited(game(SHUFFLE, f"if rules.cards: {POP}"), "players:", rules)
    probed, once = [], probe._probe
    monkeypatch.setattr(probe, "_probe", lambda *given: probed.append(1) or once(*given))
    sweep = {"cards": [True, False], "n": range(1, 50)}
    variants = read_request(write(tmp_path / "game.py", text), {"sweep": sweep}).manifest.variants
    assert {(v.rules["cards"], *v.exposed) for v in variants} == {(True, "deck"), (False,)}
    assert len(probed) == 2
    monkeypatch.setattr(probe, "MOST_PROBES", 2)
    variants = read_request(
        str(tmp_path / "game.py"), {"sweep": sweep | {"n": [0]}}
    ).manifest.variants
    assert ([v.exposed for v in variants], len(probed)) == ([["deck"], []], 2)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (game("1 / 0", POP), []),
        (game(SHUFFLE, "raise SystemExit"), []),
        (game(SHUFFLE, POP, "[]"), []),
        (game(SHUFFLE, "while True: abs(1)"), []),
        (game(SHUFFLE, f"{POP}; assert s.turns < 9"), ["deck"]),
        (game(SHUFFLE, "s.score[me] += s.deck[s.turns % 30]", turns=-1), ["deck"]),
    ],
    ids=["a crash", "an exit", "no move", "an endless move", "a late crash", "an endless game"],
)
def test_a_faulty_game_does_not_stop_the_plan(load, monkeypatch, text, fields):
    if "while True" in text:
        monkeypatch.setattr(probe, "SECONDS", 0.05)
        monkeypatch.setattr(timeouts, "GRACE", 0.05)
    assert variant_of(load(text)).exposed == fields


def test_the_probe_leaves_no_trace(load, capsys):
    start = f"{SHUFFLE}; STARTS.append(random.random() + np.random.rand()); print('dealt')"
    loaded = load(game(start, POP, top="import random\nSTARTS = []"))
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    assert variant_of(loaded).exposed == ["deck"]
    assert (
        random.getstate(),
        np.random.get_state()[1].tolist(),
        np.random.get_state()[2],
    ) == before
    assert (loaded.module.STARTS, *capsys.readouterr()) == ([], "", "")
    assert pickle.loads(pickle.dumps(loaded.module.State)) is loaded.module.State


def test_a_module_that_the_probe_imported_is_imported_again_in_play(load, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(write(tmp_path / "far" / "far_cards.py", "SIZE = 30")).parent)
    start = "import far_cards; s.deck = rng.sample(range(far_cards.SIZE), 30)"
    assert variant_of(load(game(start, POP))).exposed == ["deck"]
    assert "far_cards" not in sys.modules


@pytest.mark.parametrize(
    ("changes", "part"), [((), "def redraw"), (("def redraw", "def spare"), "def secret")]
)
def test_check_objects_to_secrets_in_a_game_that_hides_nothing(tmp_path, changes, part):
    text = declared_open(edited(POKER, *changes))
    found = run_json("check", write(tmp_path / "poker.py", text), "--seconds", 0.1, status=1)
    (problem,) = found["problems"]
    assert (problem["kind"], problem["line"]) == ("contract", line_of(text, part))
    assert "@hides_nothing" in problem["message"]


@pytest.mark.parametrize("forgotten", [True, False])
def test_check_notes_a_deck_that_redraw_leaves_alone(tmp_path, forgotten):
    redraw = "p.gold = rng.randint(1, 6)" + "; rng.shuffle(p.deck)" * (not forgotten)
    text = HIDDEN["a deck for each player"][1]
    text += f"\ndef redraw(s, rules, seat, rng):\n    for p in s.players: {redraw}"
    path = write(tmp_path / "game.py", text)
    notes = " ".join(run_json("check", path, "players=2", "--seconds", 0.1)["notes"])
    assert ("state.players[].deck, which redraw never changed" in notes) == forgotten
