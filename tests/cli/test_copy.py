"""`new FOLDER --from GAME`, and games in folders. Nothing here compiles: copies run as Python."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest

from sim.engine.play.batch import Batch, new_stop
from sim.inputs.errors import InputError, MissingFile
from sim.loading import built_in_names, game_files, load_game
from sim.loading.blame import Line
from sim.loading.copying import copy_game
from sim.studies.claims import request as claims
from sim.sweep import parcels
from sim.sweep.request import game_for
from tests.commands import COIN, ROOT, as_json, refusal, rulesweep


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def copy(folder="mine", game="bluff"):
    return rulesweep("new", "--from", game, "--", folder).stdout


def small_game(folder):
    """A game in a folder, which is quicker to load than a copy."""
    Path(folder).mkdir(parents=True)
    shutil.copy(COIN, Path(folder, "game.py"))


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def moves_of(game):
    table, said = game.in_python().table(game.rules(), 5, 0), []
    while not table.over and len(said) < 12:
        move = table.legal_moves()[len(said) * 7 % len(table.legal_moves())]
        said.append(table.describe(move))
        table.apply(move)
    return said, table.state.tobytes()


@pytest.mark.parametrize("name", built_in_names())
def test_a_copy_stands_alone_and_plays_as_the_original(name):
    said = copy(game=name)
    named = [word.rstrip(":") for word in said.split() if ".py" in word]
    assert len(named) == 3 and all(Path(file).is_file() for file in named)
    texts = {file.resolve(): file.read_text("utf-8") for file in Path().rglob("*.py")}
    assert [file for file, text in texts.items() if "sim.games" in text] == []
    assert [file for file, text in texts.items() if f'DiskCache("{name}' in text] == []
    mine, original = load_game("mine"), load_game(name)
    assert set(game_files(mine)) == set(texts)  # so an edit to any makes a new version
    assert (mine.name, mine.title, [*mine.bots]) == ("mine", "mine", [*original.bots])
    assert moves_of(mine) == moves_of(original)
    about = [game.source for _, _, game, _ in claims._files(["mine/claims.toml", "mine"])]
    assert about == [mine.source] * 2


def test_two_copies_keep_apart_and_may_be_renamed():
    def rows(game):
        rules = game.rules({"players": 2, "dice": 2})
        batch = Batch(rules, ("scripted",) * 2, 0, 8, 1, False, 0, 0, new_stop())
        return game.in_python().play(batch).rows[["turns", "winner"]].tolist()

    copy("a")
    copy("b")
    play = Path("b/play.py")
    play.write_text(play.read_text("utf-8").replace("turns += 1", "turns += 2"), "utf-8")
    a, b, original = load_game("a"), load_game("b"), rows(load_game("bluff"))
    assert rows(a) == original and a.code != b.code
    assert rows(b) == [(2 * turns, winner) for turns, winner in original]
    Path("far").mkdir()
    moved = load_game(str(Path("a").rename("far/away")))
    assert (moved.name, moved.code, rows(moved)) == ("away", a.code, original)
    with pytest.raises(MissingFile, match="no such game folder"):
        load_game(a.source)


def test_a_copy_travels_to_a_worker():
    copy()
    there, _ = parcels._unpack(parcels.pack(mine := load_game("mine")))
    assert there.source != mine.source and (there.name, there.code) == ("mine", mine.code)


NAMES = ["my-bluff", "My Bluff", "bluff", "Yama", "openspiel", "sim", "random", "mine/", "."]
NAMES += ["блеф", "v1.2", "deep/er/bluff", "-x", "~x", "it's"]


@pytest.mark.parametrize("name", NAMES)
def test_the_next_command_loads_the_copy_under_any_name(name):
    command = next(line for line in copy(name).splitlines() if "rulesweep games" in line)
    shutil.copy(COIN, Path(name, "game.py"))
    found = as_json(*shlex.split(command)[1:])
    assert found["name"] == Path(name).resolve().name
    assert found["about"] == load_game(str(COIN)).about
    assert not Path(name, "__init__.py").exists()  # with which `random` would hide Python's own


def test_a_built_in_name_stays_the_built_in_game_and_says_so():
    assert "Always write ./bluff" in copy("bluff")
    result = rulesweep("games", "bluff", "--json")
    assert '"title": "Bluff"' in result.stdout and "write ./bluff" in result.stderr
    assert load_game("bluff/").source == str(Path("bluff").resolve())


def test_json_names_the_folder_as_a_command_needs_it():
    assert as_json("new", "yama", "--from", "YAMA", "--compiled") == {
        **{"file": "yama/game.py", "compiled": True, "kind": None},
        **{"folder": "./yama", "from": "yama"},
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("x --from bluf", "bluf is not a built-in game; did you mean bluff?"),
        ("x --from full", "choose from barrage, bluff, yama"),
        ("x --from ''", "an empty name is not a built-in game"),
        ("x --from bluff --kind race", "give one of them"),
        ("x.py --from bluff", "leave out .py"),
        ("x.toml --from bluff", "leave out .toml"),
        ("x", "add --from GAME"),
        ("full --from bluff", "full is not empty"),
        (". --from bluff", ". is not empty"),
        ("full/notes --from bluff", "exists already"),
        ("full/notes/x --from bluff", "cannot write there"),
        (f"new/{'x' * 300} --from bluff", "cannot write there"),
        (f"{shlex.quote(str(ROOT))}/sim/games/x --from bluff", "among installed code"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_refusal_leaves_all_as_it_was(words, message):
    Path("full").mkdir()
    Path("full/notes").write_text("mine")
    before = everything()
    assert message in refusal("new", *shlex.split(words))
    assert everything() == before


@pytest.mark.parametrize("folder", ["empty", "empty/a/b"])
@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_half_way_leaves_nothing_behind(folder, error, monkeypatch):
    def failing(path, mode="r", *arguments, **named):
        if mode == "x" and path.name == "play.py":
            assert Path(folder, "bots/search.py").exists() and not Path(folder, "game.py").exists()
            raise error
        return usual(path, mode, *arguments, **named)

    Path("empty").mkdir()
    usual = Path.open
    monkeypatch.setattr(Path, "open", failing)
    with pytest.raises(InputError if isinstance(error, OSError) else KeyboardInterrupt):
        copy_game("bluff", Path(folder))
    assert everything() == {Path("empty"): False}


def test_a_mistake_is_named_by_its_place_in_the_folder():
    copy()
    Path("mine/bots/solver/search.py").write_text("\nUNIT = oops\nProven = Solution = UNIT\n")
    place = Path("bots/solver/search.py")
    assert f"{place}, line 2: NameError" in refusal("games", "mine")
    assert str(Line(Path(sys.modules["json"].__file__), 1)) == "__init__.py, line 1"


def test_a_folder_is_sought_from_the_file_that_names_it():
    small_game("studies/coin")
    game = game_for("coin", Path("studies"), [], Path())
    assert game.source == str(Path("studies/coin").resolve())


def test_a_wrong_folder_is_explained():
    small_game("my-coin")
    Path("other").mkdir()
    assert "did you mean my-coin?" in refusal("games", "my-con")
    assert "a folder without a game.py" in refusal("games", "other")


def test_a_game_file_keeps_its_own_name():
    small_game("coin")
    assert [load_game(each).name for each in ("coin", "coin/game.py")] == ["coin", "game"]
