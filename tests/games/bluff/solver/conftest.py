import pytest

from sim.games.bluff.solver import saved


@pytest.fixture(autouse=True)
def rounds_folder(tmp_path, monkeypatch):
    """Each test solves its rounds afresh."""
    monkeypatch.setattr(saved, "cache_dir", lambda: tmp_path)
    return tmp_path / "bluff"
