"""A run's trainings: made once, stored whole, and never kept past what they were learned under."""

import json
import shlex

import pytest

from sim.sweep import course, trainings
from sim.sweep.run import read_manifest
from tests.commands import as_json, batch_files, refusal, rulesweep, stored_games

GAME = """
from pathlib import Path

from sim.engine import GameRules, GameState, end_turn, finish, variant


class Rules(GameRules):
    length: int = variant(4, ge=2, le=9)


class State(GameState):
    total: int = 0


def start(state, rules, rng):
    state.total = int((Path(__file__).parent / "start.txt").read_text())


def legal_moves(state, rules):
    return [0, 1, 2]


def apply(state, rules, move, rng):
    state.total += move * rng.randint(1, 2)
    end_turn(state)
    if state.turns >= rules.length:
        finish(state, state.total % 2)
"""
BOT = ("--bots", "learned:8", "--trainings", 2)
SWEEP = ("sweep", "game.py", *BOT, "--workers", 1, "--no-report", "--out", "run")


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sim.sweep.session.usable_cores", lambda: 1)
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "start.txt").write_text("0")
    return tmp_path / "run"


@pytest.fixture
def taught(monkeypatch):
    """The streams of the trainings that a run has begun."""
    begun, teach = [], course.teach

    def counting(game, rules, trainee, **more):
        begun.extend([trainee.stream] * (not trainee.played))
        return teach(game, rules, trainee, **more)

    monkeypatch.setattr(course, "teach", counting)
    return begun


def files(run):
    return sorted((run / "learned").glob("*.npz"))


def names(run):
    return [file.name for file in files(run)]


def change_the_learner(monkeypatch, run):
    """As after an upgrade that trains otherwise, and plays a stored training as ever."""
    trainee = trainings.Trainee
    monkeypatch.setattr(trainings, "Trainee", lambda games, stream: trainee(games, stream + 1))
    manifest = json.loads((run / "run.json").read_text()) | {"rulesweep_code": "older"}
    (run / "run.json").write_text(json.dumps(manifest))


def test_only_what_the_games_need_is_trained_and_only_once(run, taught):
    rulesweep(*SWEEP, "--games", 2)
    assert len(taught) == len(files(run)) == 1
    rulesweep(*SWEEP, "--games", 12)
    rulesweep(*SWEEP, "--games", 12, "--bots", "learned:8,random")
    assert len(taught) == len(set(taught)) == len(files(run)) == 2
    for variant in read_manifest(run).variants:
        lessons = variant.lessons["learned:8"]
        assert [lesson.games for lesson in lessons] == [8, 8]
        assert [f"{lesson.digest}.npz" for lesson in lessons] == [n[-16:] for n in names(run)]


def test_the_games_are_the_same_in_one_go_and_resumed_on_more_workers(run, tmp_path):
    rulesweep(*SWEEP, "length=4,5", "--games", 20, "--out", "whole")
    rulesweep(*SWEEP, "--games", 1)
    rulesweep(*SWEEP, "length=4,5", "--games", 20, "--workers", 2)
    assert names(run) == names(tmp_path / "whole") and len(names(run)) == 4
    assert stored_games(run).equals(stored_games(tmp_path / "whole"))
    for game in (0, 3, 19):
        assert as_json("replay", run, "--variant", "length=5", "--game", game)["matches_stored"]


@pytest.mark.parametrize("change", [None, "seed", "code", "data", "ours", "fresh"])
def test_a_training_without_games_does_not_outlive_a_change(run, taught, monkeypatch, change):
    rulesweep(*SWEEP, "--games", 2)
    (old,) = files(run)
    (mine := run / "learned" / "mine.npz").touch()
    for file in batch_files(run):
        file.unlink()
    if change == "ours":
        change_the_learner(monkeypatch, run)
    (run.parent / "game.py").write_text(GAME + "# edited" * (change == "code"))
    (run.parent / "start.txt").write_text("1" if change == "data" else "0")
    more = {"seed": ["--seed", 2], "fresh": ["--fresh"]}.get(change, [])
    rulesweep(*SWEEP, "--games", 2, *more)
    assert len(taught) == (2 if change else 1)
    assert len(files(run)) == 2 and mine.exists()
    assert old.exists() == (change in (None, "code", "fresh"))
    assert [file.path[-9:] for file in read_manifest(run).data_files] == ["start.txt"]


def test_a_damaged_or_missing_training_is_made_again(run):
    rulesweep(*SWEEP, "--games", 4)
    before = {file: file.read_bytes() for file in files(run)}
    damaged, missing = before
    damaged.write_bytes(before[damaged][:-1])
    missing.unlink()
    assert as_json("replay", run, "--game", 2)["matches_stored"] and not missing.exists()
    assert f"{damaged.name} is damaged" in rulesweep(*SWEEP, "--games", 8).stderr
    assert {file: file.read_bytes() for file in files(run)} == before


def test_stored_trainings_outlast_a_change_of_the_learner(run, taught, monkeypatch):
    rulesweep(*SWEEP, "--games", 4)
    before = names(run)
    change_the_learner(monkeypatch, run)
    assert "came out the same" in rulesweep(*SWEEP, "--games", 8).stderr
    assert names(run) == before and len(taught) == 2 and len(stored_games(run)) == 8


@pytest.mark.parametrize("resumed_since", [False, True])
def test_games_are_never_mixed_with_those_of_another_training(run, monkeypatch, resumed_since):
    rulesweep(*SWEEP, "--games", 4)
    change_the_learner(monkeypatch, run)
    if resumed_since:
        rulesweep(*SWEEP, "--games", 4)
    (lost := files(run)[0]).unlink()
    for words in [(*SWEEP, "--games", 8), ("replay", run)]:
        said = refusal(*words)
        assert lost.name in said and "comes out otherwise" in said
    assert len(stored_games(run)) == 4 and len(files(run)) == 1


def shown_again(said):
    """What the command in a fault's message says."""
    command = said.partition("To see it again:")[2].strip().splitlines()[0]
    return rulesweep(*shlex.split(command)[1:], status=1).stderr


def test_a_fault_in_training_names_its_line_and_a_command_that_shows_it(run):
    line = "assert (state.turns, state.total) != (3, 4)"
    (run.parent / "game.py").write_text(GAME.replace("end_turn(state)", f"end_turn(state); {line}"))
    said = rulesweep(*SWEEP, "--games", 4, status=1).stderr
    assert line in said and "trained" in said and line in shown_again(said)


def test_a_fault_in_a_learned_bots_game_is_shown_again_by_replay(run):
    line = "return 0 // (state.total % 3 + 3 - state.turns)"
    bot = f"def crashing(state):\n    {line}\nBOTS = {{'crashing': crashing}}"
    (run.parent / "game.py").write_text(GAME + bot)
    words = ("sweep", "game.py", "--bots", "learned:8,crashing", "--trainings", 2, "--workers", 1)
    said = rulesweep(*words, "--games", 40, "--no-report", status=1).stderr
    assert line in said and "rulesweep replay" in said and line in shown_again(said)


@pytest.mark.parametrize("bot", ["learned", "learned:8", "auto"])
def test_check_refuses_a_bot_that_only_a_run_has(bot):
    assert f"{bot} is made for a run" in refusal("check", "game.py", "--bots", bot)
