import pytest

from sim.games.bluff.bots.solver import saved


@pytest.fixture(autouse=True)
def rounds_folder(tmp_path, monkeypatch):
    """Each test solves its rounds afresh."""
    monkeypatch.setattr(saved.SOLVED, "folder", str(tmp_path / "bluff"))
    return tmp_path / "bluff"
