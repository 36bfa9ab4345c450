import os
import shutil
import sys

import pytest

from sim.inputs.errors import InputError
from sim.loading import game_files, load_game
from tests.games.files import COMPILED, PLAIN, POKER, edited, line_of, play, run, run_json, write

GAME = """
from sim.engine import *
{top}
def start(state, rules, rng): pass
def legal_moves(state, rules): return [0]
def apply(state, rules, move, rng):
    {inside}
    state.turns = int({turns})
    finish(state, 0)
"""
WAYS = {
    "import": ("import helper", "pass", "helper.N", "helper.py"),
    "lazy": ("", "from helper import N", "N", "helper.py"),
    "package": ("import kit.deep", "pass", "kit.deep.N", "kit/deep.py"),
    "relative": ("from kit import inner", "pass", "inner.N", "kit/deep.py"),
    "importlib": (
        "import importlib; h = importlib.import_module('helper')",
        "",
        "h.N",
        "helper.py",
    ),
    "sys.path": ("import sys; sys.path.insert(0, 'lib'); import far", "", "far.N", "lib/far.py"),
    "data": ("text = open('n.txt').read()", "pass", "text[4:]", "n.txt"),
}


def turns(game):
    return int(play(game, ("random",) * 2, 1).rows["turns"][0])


def lay_out(folder, way, number):
    top, inside, expression, file = WAYS[way]
    write(folder / file, f"N = {number}")
    write(folder / "kit/inner.py", "from .deep import N")
    return write(folder / "game.py", GAME.format(top=top, inside=inside, turns=expression))


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_beside_the_game_takes_effect_and_changes_its_code(tmp_path, way):
    path, file = lay_out(tmp_path, way, 3), tmp_path / WAYS[way][3]
    search_path, old = sys.path[:], load_game(path)
    assert load_game(path) is old
    stamp = file.stat()
    file.write_text("N = 4")
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))  # the same size and time
    new = load_game(path)
    assert (turns(old), turns(new)) == (3, 4)
    assert new.code != old.code
    assert file in game_files(new)
    assert sys.path == search_path
    assert not list(tmp_path.rglob("*.pyc"))


@pytest.mark.parametrize("way", WAYS)
def test_its_files_work_elsewhere_and_beside_a_namesake(tmp_path, way):
    one, other = (load_game(lay_out(tmp_path / str(n), way, n)) for n in (3, 4))
    for file in game_files(one):
        shipped = tmp_path / "far away" / file.relative_to(tmp_path / "3")
        shipped.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, shipped)
    moved = load_game("game.py", tmp_path / "far away")
    assert (turns(one), turns(other), turns(moved)) == (3, 4, 3)
    assert moved.code == one.code


def test_other_files_do_not_count_and_do_not_hide_libraries(tmp_path):
    top = "import random, json; open('log.txt', 'a').write('x'); print('loading')"
    text = GAME.format(top=top, inside="pass", turns="json.loads('1') + len(random.__name__)")
    for decoy in ("sim.py", "json/notes.txt", "unused.py"):
        write(tmp_path / decoy, "raise SystemExit")
    game = load_game(write(tmp_path / "random.py", text))
    assert turns(game) == 7
    assert game_files(game) == [tmp_path / "random.py"]


def test_a_compiled_game_is_compiled_again_after_a_constant_beside_it_changes(tmp_path):
    text = edited(
        COMPILED, "ROLL, HOLD =", "from die import BUST\nROLL, HOLD =", "die == 1", "BUST"
    )
    path, busts = write(tmp_path / "pig.py", text), []
    for bust in (0, 1):
        write(tmp_path / "die.py", f"BUST = {bust}")
        game = load_game(path)
        table = game.table(game.rules())
        table.apply(0)
        busts.append(table.state.busts)
    assert busts == [0, 1]


def test_old_games_are_not_mixed_with_new_ones(tmp_path):
    path = lay_out(tmp_path, "lazy", 3)
    sweep = ("sweep", path, "--games", 10, "--workers", 1, "--no-report", "--out", tmp_path / "run")
    assert run_json(*sweep)["variants"][0]["metrics"]["turns"]["value"] == 3
    write(tmp_path / "helper.py", "N = 4")
    assert "--fresh" in run(*sweep, status=2).stderr
    assert run_json(*sweep, "--fresh")["variants"][0]["metrics"]["turns"]["value"] == 4


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def start(state, rules, rng):", "def start(state, rules, rng)", "line {line}: expected"),
        ("DEFAULT_GAMES = 2000", "import nothing_here", "line {line}: ModuleNotFoundError"),
        ("DEFAULT_GAMES = 2000", "x = 1 / 0", "line {line}: ZeroDivisionError"),
        ("DEFAULT_GAMES = 2000", "raise SystemExit", "line {line}: the file called exit as it"),
        ("DEFAULT_GAMES = 2000", "DEFAULT_GAMES = 0", "at least 1"),
        ("DEFAULT_GAMES = 2000", "def draw(state, seat): pass", "such as draw_card"),
        ("def apply(", "def play(", "needs the function apply(state, rules, move, rng)"),
        ("legal_moves(state, rules)", "legal_moves(state)", "must be a function of (state, rules)"),
        ("class State(GameState)", "class State", "class State(GameState)"),
        ("class Rules(GameRules)", "class Rules", "class Rules(GameRules)"),
        ("busts: int", "winner: int", "a counter cannot be called winner"),
        ("busts: int", "Game: int", "a counter cannot be called Game"),
        ("busts: int", "busts: str", "the counter busts must be"),
        ("variant(50,", "variant(5,", "target: 5 is too small"),
        ("scripted(state)", "scripted(position)", "scripted takes position"),
        ('"scripted": scripted', '"random": scripted', "cannot be called random"),
    ],
)
def test_a_faulty_file_is_bad_input(tmp_path, old, new, said):
    with pytest.raises(InputError) as caught:
        load_game(write(tmp_path / "pig.py", edited(PLAIN, old, new)))
    assert str(caught.value).startswith("pig.py")
    assert said.format(line=line_of(PLAIN, old)) in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_fault_in_a_module_beside_the_game_names_that_module(tmp_path):
    path = lay_out(tmp_path, "lazy", "(")
    with pytest.raises(InputError, match=r"helper\.py, line 1"):
        load_game(path)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("pokr.py", "did you mean poker.py"),
        ("poker", "did you mean poker.py"),
        ("x/y.py", "no such"),
    ],
)
def test_a_missing_file_is_named(tmp_path, typed, said):
    write(tmp_path / "poker.py", POKER)
    with pytest.raises(InputError, match=said):
        load_game(typed, tmp_path)


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ("state.score[seat] = 1", "score is not a field of State"),
        ("state.scores[seat] = describe(state, rules, 0)", "describe is called from a kernel"),
        ("state.scores[seat] = len([1, seat])", "cannot create"),
        ("state.scores[seat] = seat + 'a'", "Numba cannot compile"),
    ],
)
def test_what_numba_cannot_compile_takes_one_line(tmp_path, new, said):
    old = "state.scores[seat] = rules.head_start"
    game = load_game(write(tmp_path / "pig.py", edited(COMPILED, old, new)))
    with pytest.raises(InputError) as caught:
        game.prepare(game.rules(), ("random",) * 2)
    assert str(caught.value).startswith(f"pig.py, line {line_of(COMPILED, old)}: ")
    assert said in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("options", [(), ("--compiled",)])
def test_new_writes_a_game_that_passes_the_check_and_never_overwrites(tmp_path, options):
    path = tmp_path / "my games" / "pig.py"
    run("new", path, *options)
    assert ("@kernel" in path.read_text()) == bool(options)
    assert run_json("check", path, "--seconds", 0.5)["problems"] == []
    path.write_text("mine")
    assert "exists already" in run("new", path, status=2).stderr
    assert path.read_text() == "mine"
    assert ".py" in run("new", tmp_path / "pig", status=2).stderr
    assert "cannot write" in run("new", path / "pig.py", status=2).stderr


@pytest.mark.parametrize(
    ("changes", "bot", "warned"),
    [
        ((), "mcts:2", False),
        (("def redraw", "def unused"), "mcts:2", True),
        (("def redraw", "def unused", "def secret", "def spare"), "mcts:2", True),
        (("def redraw", "def unused"), "random", False),
    ],
)
def test_a_sweep_says_when_bots_may_see_hidden_cards(tmp_path, changes, bot, warned):
    path = write(tmp_path / "poker.py", edited(POKER, *changes))
    quick = ("--games", 2, "--workers", 1, "--no-report", "--out", tmp_path / "run")
    notes = run_json("sweep", path, "--bots", bot, *quick)["variants"][0]["notes"]
    assert any("bots see every hand" in note for note in notes) == warned


@pytest.mark.parametrize("text", [PLAIN, COMPILED], ids=["plain", "compiled"])
def test_a_game_without_a_drawing_shows_its_own_fields(tmp_path, text):
    game = load_game(write(tmp_path / "pig.py", text))
    lines = game.table(game.rules()).draw().splitlines()
    assert {line.partition(":")[0] for line in lines} == {"scores", "at_stake", "busts"}


def test_the_starter_game_is_a_fair_race_and_shows_no_snowball(tmp_path):
    path = write(tmp_path / "pig.py", COMPILED)
    (variant,) = run_json("sweep", path, "--no-report", "--out", tmp_path / "run")["variants"]
    assert abs(variant["metrics"]["snowball"]["value"]) < 0.02 and not variant["notes"]
