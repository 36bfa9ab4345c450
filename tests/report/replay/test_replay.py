import shutil

import pytest

from sim.report.pages.replay import highlights
from sim.report.pages.replay_frames import page_data
from sim.sweep.replay import Replay, stored_game
from sim.sweep.run import Run
from sim.workflows import report_replays
from sim.workflows.balance import summary_of
from tests.commands import GUESSING, as_json, refusal, rulesweep, stored_games
from tests.report.browser import PHONE, browser, visit  # noqa: F401

HOSTILE = "</script><script>alert(1)</script> [red] ../x"
COUNTING = """
from sim.engine import GameState, finish

class State(GameState):
    pass

def start(state, rules, rng):
    pass

def legal_moves(state, rules):
    return ["count"]

def apply(state, rules, move, rng):
    state.turns += 1
    state.mover = 1 - state.mover
    if state.turns == 4:
        finish(state, 0)

def standing(state, rules, seat):
    assert state.turns != 2, "then the latest checkpoint stands in"
    return (state.turns + 1 - seat) // 2
"""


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
    page, tabs = opened.page, opened.page.locator(".replay-tabs button")
    # Barrage's standing does not say who is ahead, so it has no greatest comeback.
    assert tabs.count() == (3 if game == "barrage" else 4)
    tabs.nth(2).click()
    scene = page.locator(".replay:visible .replay-scene svg")
    assert " wins" not in scene.text_content()
    page.click(".replay:visible [data-go=last]")
    assert " wins" in scene.text_content()
    why = stored_game(Run.open(tmp_path)).endings.values()
    assert any(each in page.inner_text(".replay:visible .replay-words") for each in why)
    assert (opened.problems, opened.overflowing()) == ([], [])


def test_the_standings_are_those_after_each_move(tmp_path):
    """Here they are recorded only at the start and at the end."""
    (tmp_path / "count.py").write_text(COUNTING)
    rulesweep("sweep", tmp_path / "count.py", "--games", 1, "--no-report", "--out", tmp_path / "r")
    opened = Run.open(tmp_path / "r")
    replay = Replay(opened, stored_game(opened), opened.manifest.variants[0], 0)
    frames = page_data(replay, 10)["frames"]
    assert [frame["now"] for frame in frames] == [[0, 0], [1, 0], [0, 0], [2, 1], [2, 2]]


def test_a_report_offers_each_variants_games(run, visit):  # noqa: F811
    opened = visit(run / "report.html", PHONE)
    page, longest = opened.page, stored_games(run).filter(variant="Long")["turns"].max()
    page.click(".replay-tabs button:visible >> text=The longest game")
    assert HOSTILE in page.inner_text(".replay:visible")
    page.select_option(".replay-picker select", label="Long")
    about = page.inner_text(".replay:visible .small >> nth=0")
    assert "of Long: " in about and f"after {longest} turns" in about
    assert (opened.problems, opened.overflowing()) == ([], [])


@pytest.mark.parametrize("focus", ["", ".replay:visible [data-go=next]", ".replay:visible input"])
def test_keys_step_only_a_replay_that_is_on_the_screen(run, visit, focus):  # noqa: F811
    page = visit(run / "report.html").page
    words = page.locator(".replay:visible .replay-words")
    words.scroll_into_view_if_needed()
    if focus:
        page.focus(focus)
    page.keyboard.press("ArrowRight")
    assert "Move 1 of" in words.inner_text()
    page.add_style_tag(
        content="* { scroll-behavior: auto !important } main { padding-bottom: 200vh }"
    )
    for top in (0, 10**6):
        page.evaluate("top => scrollTo(0, top)", top)
        for key in ("ArrowRight", "ArrowUp"):
            page.keyboard.press(key)
        assert "Move 1 of" in words.inner_text()


def test_a_report_says_which_games_it_has_no_room_for(tmp_path, monkeypatch):
    monkeypatch.setattr(report_replays, "MOST_VARIANTS", 3)
    monkeypatch.setattr(report_replays, "MOST_REPLAYS", 6)
    sweep = ["sweep", GUESSING, "lives=3..7", "--games", 20, "--workers", 1, "--no-report"]
    rulesweep(*sweep, "--out", tmp_path)
    opened = Run.open(tmp_path)
    offered = report_replays.report_replays(opened, summary_of(opened), stored_game(opened))
    played = [each.variant for each in offered.offered if each.replay]
    assert len(played) == 6 and set(played) == {"lives=3", "lives=4", "lives=5"}
    html = highlights(offered).html
    assert html.count('class="replay"') == 6 and "for 2 more variants" in html
    last = offered.offered[-1].notable.game
    assert f"--variant lives=5 --game {last} --html" in html
    monkeypatch.setattr("sim.report.pages.replay.MOST_BYTES", 1)
    assert highlights(offered).html.count('class="replay"') == 1
