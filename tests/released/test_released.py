"""A released game, bot and seed keep their moves, and a released run goes on."""

import json
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import sim.engine
from tests.commands import batch_files, stored_games
from tests.released.cases import FOLDER, HERE, STUDIES, SWEEPS, copy_run, moves_in, play

RELEASES = sorted(path.name for path in HERE.glob("release-*"))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return shutil.copytree(HERE / "games", tmp_path_factory.mktemp("released") / "games")


@pytest.fixture(params=RELEASES)
def old(request, name, games, monkeypatch):
    """The recorded run of this name, beside the user's files."""
    monkeypatch.chdir(games)
    run = Path(f"{request.node.originalname}-{request.param}-{name}")
    copy_run(HERE / request.param / name, run, FOLDER, games)
    return run


VERSIONS = {"rulesweep", "code", "run", "seconds"}
CORRECTED = {"snowball"}
ADJUSTED = {"p_adjusted"}  # over all the metrics that there are now


def assert_holds(new, then, path=()):
    """All that was in a JSON document is still there, but for what was wrong."""
    if isinstance(then, dict):
        assert new.keys() >= then.keys(), path
        if new.keys() == {"value", "low", "high"} and new["low"] == new["value"] == new["high"]:
            then = {"value": then["value"]}  # it never varied
        for key in then.keys() - VERSIONS - CORRECTED - ADJUSTED:
            assert_holds(new[key], then[key], (*path, key))
    elif isinstance(then, list):
        if path[-1] == "notes":  # there may be more to say now
            new = [note for note in new if note in then]
        if path[-1] == "comparisons":
            compared = {each["metric"] for each in then} - CORRECTED
            new, then = ([c for c in each if c["metric"] in compared] for each in (new, then))
        assert len(new) == len(then), path
        for place, pair in enumerate(zip(new, then, strict=True)):
            assert_holds(*pair, (*path, place))
    else:
        assert new == (pytest.approx(then) if isinstance(then, float) else then), path


@pytest.mark.parametrize("name", SWEEPS)
def test_a_replay_has_the_same_moves(old, name):
    assert moves_in(old) == (old / "moves.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("name", SWEEPS | STUDIES)
def test_the_same_command_gives_the_same_games_and_numbers(old, name):
    printed, then = play(name), stored_games(old)
    assert_frame_equal(stored_games(Path(name)).select(then.columns), then)
    document = old / ("summary.json" if name in SWEEPS else "printed.json")
    assert_holds(printed, json.loads(document.read_text("utf-8")))


@pytest.mark.parametrize("name", SWEEPS | STUDIES)
def test_an_interrupted_run_goes_on(old, name):
    whole, (lost, *kept) = stored_games(old), batch_files(old)
    lost.unlink()
    written = {file: file.stat().st_mtime_ns for file in kept}
    play(name, "--out", old)
    assert {file: file.stat().st_mtime_ns for file in kept} == written
    assert_frame_equal(stored_games(old).select(whole.columns), whole)


def test_a_game_can_import_all_that_it_could():
    released = """MAX_SEATS NOBODY OVER SEAT_COLOURS UNFINISHED Bot Bounds Caption Choice Floats
        Form GameRules GameState Handling InputError Ints Outcome Picture Rng Search Shape Table
        VariantGames assign below bit_count copy_of counter derived end_turn entry finish kernel
        limit local_floats local_ints lowest_bit mix reading setup tag uniform variant"""
    assert set(released.split()) <= set(sim.engine.__all__)
