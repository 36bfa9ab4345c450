"""A training is the same however it is cut up, and its file is only numbers."""

import hashlib
import io
import json
import pickle

import numpy as np
import pytest

from sim.inputs.errors import InputError
from sim.learning import Trained, Trainee, teach
from sim.loading import load_game
from tests.commands import ROOT
from tests.learning.games import play, train


@pytest.fixture(scope="module")
def game():
    return load_game(str(ROOT / "benchmarks/games/teams.py"))


@pytest.fixture(scope="module")
def trained(game):
    return train(game, 40)


def test_slices_and_processes_do_not_change_it(game, trained):
    trainee, slices = Trainee(40, 1), 0
    while not trainee.done:
        trainee, slices = (
            pickle.loads(pickle.dumps(teach(game, game.rules(), trainee, 0))),
            slices + 1,
        )
    assert slices > 5
    assert trainee.result().to_bytes() == trained.to_bytes()
    assert train(game, 40, stream=2).to_bytes() != trained.to_bytes()


def test_a_seed_keeps_its_training_and_its_moves(game, trained):
    """On every machine, and in every release. A better learner gets a new name."""
    assert hashlib.sha256(trained.to_bytes()).hexdigest()[:16] == "b53d4d1b54e8a48f"
    again = Trained.from_bytes(trained.to_bytes())
    assert [row[0] for row in play(game, again, 12).rows["tricks"]] == [
        2,
        3,
        2,
        2,
        2,
        1,
        1,
        2,
        3,
        1,
        2,
        4,
    ]


def rewritten(trained, **changes):
    arrays = dict(np.load(io.BytesIO(trained.to_bytes()), allow_pickle=False)) | changes
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def test_a_damaged_file_is_refused(trained):
    assert Trained.from_bytes(rewritten(trained)).to_bytes() == trained.to_bytes()
    for content in (
        b"",
        trained.to_bytes()[:-100],
        rewritten(trained, keys=np.array([{"a": 1}], object)),
        rewritten(trained, keys=trained.keys[:-1]),
        rewritten(trained, weights=trained.weights * np.float32("nan")),
        rewritten(trained, about=np.frombuffer(b"[]", "u1")),
    ):
        with pytest.raises(InputError, match="damaged"):
            Trained.from_bytes(content)
    newer = np.frombuffer(json.dumps({"version": 2}).encode(), "u1")
    with pytest.raises(InputError, match="newer rulesweep"):
        Trained.from_bytes(rewritten(trained, about=newer))
