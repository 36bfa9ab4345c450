import shutil

import pytest

from sim.report.pages.replay_frames import page_data
from sim.sweep.replay import Replay, stored_game
from sim.sweep.run import Run
from tests.commands import GUESSING, as_json, refusal, rulesweep, stored_games
from tests.report.browser import PHONE, browser, visit  # noqa: F401

HOSTILE = "</script><script>alert(1)</script> [red] ../x"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replayed")
    lines = [f'game = "{GUESSING}"', f'title = "{HOSTILE}"', 'bots = "mcts:20,scripted"']
    lines += ["[rules]", "players = 3", f'[variants."{HOSTILE}"]', "[variants.Long]", "lives = 20"]
    (folder / "sweep.toml").write_text("\n".join(lines))
    rulesweep("sweep", folder / "sweep.toml", "--games", 250, "--out", folder / "run")
    return folder / "run"


@pytest.mark.parametrize("index", [0, 1, 249])
def test_any_stored_game_is_told_move_by_move(run, index):
    row = stored_games(run).filter(variant="Long", game=index).row(0, named=True)
    told = as_json("replay", run, "--variant", "long", "--game", index)
    assert (told["matches_stored"], told["code_changed"]) == (True, False)
    assert [move["turn"] for move in told["moves"]] == list(range(1, row["turns"] + 1))
    assert (told["winner"], told["bots"]) == (row["winner"], row["bots"])


def test_the_terminal_shows_names_as_typed_and_the_result(run):
    shown = rulesweep("replay", run, "--variant", HOSTILE).stdout
    assert HOSTILE in shown and "Standings: 3, 3, 3" in shown
    assert shown.endswith("This replay reaches the stored result.\n")


def test_a_game_or_variant_that_is_not_there_is_named(run):
    assert "from 0 to 249" in refusal("replay", run, "--game", 250)
    assert "did you mean Long" in refusal("replay", run, "--variant", "lung")


def test_changed_code_is_noticed_whether_or_not_the_result_changes(tmp_path):
    game = shutil.copy(GUESSING, tmp_path / "mine.py")
    rulesweep("sweep", game, "--games", 2, "--no-report", "--out", tmp_path / "run")
    game.write_text(game.read_text() + "# a comment\n")
    shown = rulesweep("replay", tmp_path / "run").stdout
    assert "code has changed" in shown and "reaches the stored result" in shown
    game.write_text(game.read_text().replace('"sun", "rain"', '"fog", "snow"'))
    assert "NOT the stored game" in rulesweep("replay", tmp_path / "run", status=1).stdout


def test_a_long_game_is_shown_without_its_middle_and_says_so(run):
    opened = Run.open(run)
    replay = Replay(opened, stored_game(opened), opened.manifest.variants[1], 0)
    frames = page_data(replay, 10)["frames"]
    assert [frame["move"] for frame in frames] == [
        *range(5),
        *range(replay.moves - 4, replay.moves + 1),
    ]
    assert f"{replay.moves - 9} moves are left out" in frames[5]["words"]


def test_the_page_steps_with_buttons_and_keys(run, visit):  # noqa: F811
    told = as_json("replay", run, "--html")
    opened = visit(run / "replays" / told["page"].rpartition("/")[2], PHONE)
    page, moves = opened.page, len(told["moves"])
    words = page.locator(".replay-words")
    assert page.inner_text("h1") == HOSTILE
    assert "Move 0 of" in words.inner_text() and "lives" in page.inner_text(".replay-scene pre")
    page.keyboard.press("ArrowRight")
    page.click("[data-go=next]")
    assert "Move 2 of" in words.inner_text()
    page.keyboard.press("ArrowLeft")
    assert "Move 1 of" in words.inner_text()
    page.click("[data-go=last]")
    assert f"Move {moves} of {moves}" in words.inner_text()
    assert f"Seat {told['winner']} wins" in words.inner_text()
    assert (opened.problems, opened.overflowing()) == ([], [])


@pytest.mark.parametrize("game", ["barrage", "bluff", "yama"])
def test_a_report_has_replays_with_pictures(game, tmp_path, visit):  # noqa: F811
    rulesweep("sweep", game, "--games", 30, "--out", tmp_path)
    opened = visit(tmp_path / "report.html", PHONE)
    replays = opened.page.locator(".replay")
    # Barrage's standing does not say who is ahead, so it has no greatest comeback.
    assert replays.count() == (2 if game == "barrage" else 3)
    scenes = [replays.nth(i).locator(".replay-scene svg") for i in (0, 1)]
    before = [scene.inner_html() for scene in scenes]
    replays.nth(1).locator("[data-go=last]").click()
    assert [s.inner_html() == b for s, b in zip(scenes, before, strict=True)] == [True, False]
    assert (opened.problems, opened.overflowing()) == ([], [])
