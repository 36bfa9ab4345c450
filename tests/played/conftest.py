import pytest

from sim.studies.played import stand_ins
from tests.played.people import write_game


@pytest.fixture(autouse=True)
def beside_the_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(stand_ins, "GAMES", 300)
    write_game()
