"""Goes and twins are stored and resumed like the games."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import sim
from sim.inputs.errors import InputError
from tests.commands import GUESSING


def sweep(out, **more):
    given = {"bots": "random", "games": 200, "workers": 1, "report": False} | more
    return sim.run_sweep(GUESSING, out=out, **given)


def stored(run, table):
    return pl.read_parquet(run.path / table / "*.parquet").sort(
        "variant", "game", maintain_order=True
    )


def files(run, table):
    return {path: path.stat().st_mtime_ns for path in (run.path / table).glob("*.parquet")}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("whole"))


def test_a_fifth_of_the_games_get_four_twins_and_are_no_more_games(whole):
    twins = stored(whole, "twins")
    assert twins.select("game", "percent").rows() == [
        (game, percent) for game in range(40) for percent in (0, 25, 50, 75)
    ]
    assert len(whole.games()) == len(stored(whole, "goes")) == 200
    assert whole.summary["variants"][0]["games_used"]["settled.50"] == 40


def test_twins_change_no_game_and_none_leaves_settled_null(whole, tmp_path):
    none = sweep(tmp_path, twins=0)
    assert none.games().equals(whole.games())
    assert not (tmp_path / "twins").exists()
    assert none.summary["variants"][0]["metrics"]["settled.0"] is None
    assert "--twins 0" in (tmp_path / "run.json").read_text()


def test_more_twins_are_added_to_a_run_and_fewer_leave_the_rest(whole, tmp_path):
    kept = files(sweep(tmp_path, twins=7, workers=2), "games")
    more = sweep(tmp_path)
    assert files(more, "games") == kept
    assert stored(more, "twins").equals(stored(whole, "twins"))
    assert more.summary == whole.summary
    kept = files(more, "twins")
    assert sweep(tmp_path, twins=20).summary["variants"][0]["games_used"]["settled.0"] == 20
    assert files(more, "twins") == kept


@pytest.mark.parametrize("table", ["games", "goes", "twins"])
def test_a_damaged_file_of_any_table_is_played_again(whole, tmp_path, table):
    folder = Path(shutil.copytree(whole.path, tmp_path / "run"))
    min((folder / table).iterdir()).write_bytes(b"torn")
    again = sweep(folder)
    assert again.summary == whole.summary
    assert stored(again, table).equals(stored(whole, table))


@pytest.mark.parametrize("fresh", [False, True])
def test_twins_do_not_outlive_their_games(whole, tmp_path, fresh):
    folder = Path(shutil.copytree(whole.path, tmp_path / "run"))
    if not fresh:
        shutil.rmtree(folder / "games")
    other = sweep(folder, seed=2, fresh=fresh)
    assert other.summary == sweep(tmp_path / "new", seed=2).summary != whole.summary


def test_a_run_without_goes_says_so_and_has_them_played_again(whole, tmp_path):
    folder = Path(shutil.copytree(whole.path, tmp_path / "run"))
    shutil.rmtree(folder / "goes")
    (old,) = sim.open_run(folder).summary["variants"]
    assert old["metrics"]["snowball"] is None
    assert any("no snowball figure" in note for note in old["notes"])
    edge = whole.summary["variants"][0]["metrics"]["first_player_edge"]
    assert old["metrics"]["first_player_edge"] == edge
    assert sweep(folder).summary == whole.summary


@pytest.mark.parametrize("twins", [-1, "many", "1.5"])
def test_a_bad_number_of_twins_is_named(tmp_path, twins):
    with pytest.raises(InputError, match="twins"):
        sweep(tmp_path, twins=twins)


@pytest.mark.parametrize("name", ["settled", "settled.0", "Turns_P95", "order_wins.1"])
def test_a_measure_keeps_a_name_that_a_later_metric_has(whole, tmp_path, name):
    folder = Path(shutil.copytree(whole.path, tmp_path / "run"))
    metrics = sweep(folder, measures={name: "7"}).summary["variants"][0]["metrics"]
    assert metrics[name]["value"] == 7
    assert [each for each in metrics if each.lower() == name.lower()] == [name]
