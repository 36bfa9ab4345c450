"""Settling `auto` by a run of its own, inside the run that it serves."""

import shutil

import pytest

from sim.inputs.errors import InputError
from sim.loading import load_game
from sim.sweep.manifest import Pick
from sim.sweep.plan import make_variant, new_manifest
from sim.sweep.run import read_manifest
from sim.sweep.session import Options, open_session
from tests.commands import ROOT, batch_files, stored_games


@pytest.fixture(autouse=True)
def pig(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests" / "released" / "games" / "pig.py", tmp_path)


def play(run, games=4, seed=1, fresh=False, pick="random", kind="sweep"):
    """The games that the trial played, or None if there was none."""
    game, played = load_game("pig.py"), [None]
    rules = game.rules({"target": 10})

    def settle(session, variants):
        with session.trial() as trial:
            trial.play([make_variant(game, rules, ["random", "mcts:2"], 6)])
            played[0] = trial.games_played
        session.run.manifest.auto = Pick(bot=pick)
        for variant in variants:
            variant.stand_ins = {"auto": pick}

    variants = [make_variant(game, rules, ["auto"], games)]
    listed = variants if kind == "sweep" else []
    manifest = new_manifest(game, "", seed, "", variants=listed, kind=kind)
    with open_session(game, manifest, "", Options(run, 1, fresh=fresh), settle) as session:
        session.play(variants)
    assert variants[0].players == read_manifest(run).variants[0].players
    return played[0]


@pytest.mark.parametrize("kind", ["sweep", "claims"])
def test_a_resumed_run_keeps_its_pick(tmp_path, kind):
    run = tmp_path / "run"
    assert play(run, kind=kind) == 6
    assert play(run, games=8, pick="mcts:2", kind=kind) is None
    stored = read_manifest(run)
    assert stored.auto.bot == "random" and stored.variants[0].players == ("random", "random")
    assert len(stored_games(run)) == 8 and len(stored_games(run / "auto")) == 6


def test_a_run_without_games_picks_anew_from_the_trial_that_it_has(tmp_path):
    run = tmp_path / "run"
    play(run, games=0)
    assert play(run, pick="mcts:2") == 0
    assert read_manifest(run).variants[0].players == ("mcts:2", "mcts:2")


@pytest.mark.parametrize("change", ["fresh", "seed", "code"])
def test_a_trial_does_not_outlive_what_it_was_played_under(tmp_path, change):
    run = tmp_path / "run"
    play(run, games=0)
    (run / "auto" / "mine.txt").touch()
    if change == "code":
        (tmp_path / "pig.py").write_text((tmp_path / "pig.py").read_text() + "# edited\n")
    assert play(run, fresh=change == "fresh", seed=1 + (change == "seed")) == 6
    assert (run / "auto" / "mine.txt").exists()


def test_another_run_in_the_trials_place_is_left_alone(tmp_path):
    play(tmp_path / "run" / "auto")
    before = batch_files(tmp_path / "run" / "auto")
    with pytest.raises(InputError, match="in the way of auto's trial"):
        play(tmp_path / "run", fresh=True)
    assert batch_files(tmp_path / "run" / "auto") == before


def test_a_wrong_seeds_trial_does_not_bar_the_recovery_of_a_run(tmp_path):
    run = tmp_path / "run"
    play(run, games=8)
    before = batch_files(run)
    for path in [*run.rglob("*run.json")]:
        path.unlink()
    with pytest.raises(InputError, match="does not play the same way"):
        play(run, games=8, seed=2)
    assert play(run, games=8) == 6 and batch_files(run) == before
