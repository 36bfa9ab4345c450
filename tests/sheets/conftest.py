import pytest

from tests.sheets.shop import set_up


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    set_up()
