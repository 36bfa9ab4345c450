"""Whole games in the page, against the real server, in Chromium and in Firefox."""

import json
from contextlib import ExitStack

import pytest

from tests.playtest import page_games
from tests.playtest.firefox import firefox
from tests.playtest.page_games import HOSTILE
from tests.playtest.person import ChromiumTab, Person
from tests.playtest.serving import serving, sit
from tests.playtest.sittings import act
from tests.report.browser import chromium

SPOT, MOVE = ".spot.next", "#moves .move"
SMALL = {
    "barrage": {"board_side": 3},
    "bluff": {"players": 2, "dice": 2},
    "yama": {"board": "..../..../..../....", "imps": 2, "guards": 0, "gargoyles": 0, "succubi": 1},
}
HANDS = {  # each browser has every hand, and no game has the same one in both
    "chromium": {"barrage": "touch", "bluff": "keyboard", "yama": "mouse", "plain": "touch"},
    "firefox": {"barrage": "keyboard", "bluff": "mouse", "yama": "touch", "plain": "keyboard"},
}
in_chromium = pytest.mark.parametrize("browser_name", ["chromium"], indirect=True, scope="module")


@pytest.fixture(scope="module", params=HANDS)
def browser_name(request):
    return request.param


@pytest.fixture(scope="module")
def tab(browser_name, tmp_path_factory):
    if browser_name == "firefox":
        with firefox(tmp_path_factory.mktemp("firefox")) as opened:
            yield opened
    else:
        with chromium() as browser:
            yield ChromiumTab(browser.new_context(has_touch=True))


@pytest.fixture
def seat_at(tab):
    """Serves a sitting and opens its page, which must cause no error or outside request."""
    with ExitStack() as servers:

        def seated(sitting, hand="mouse"):
            person = Person(tab, servers.enter_context(serving(sitting)).address, hand)
            person.hurry()
            person.phase()
            return person

        yield seated
        problems = list(tab.problems)
        tab.close()
    assert problems == []


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Makes a sitting of one of `page_games`."""
    folder = tmp_path_factory.mktemp("games")
    for name in ("BARE", "MANY", "BROKEN", "CLICKED"):
        (folder / f"{name.lower()}.py").write_text(getattr(page_games, name), "utf-8")
    return lambda name, *seats, **rules: sit(folder / f"{name}.py", *seats, **rules)


def made(sitting):
    return [event.words for event in sitting.view().events]


def assert_the_end_is_told(person, sitting):
    view = sitting.view()
    assert view.phase == "over" and view.ending
    assert (person.text("#prompt"), person.texts("#ending p")) == (view.prompt, view.ending)
    assert view.prompt in person.text("#spoken")
    assert person.texts("#moves .move, .spot") == person.overflowing() == []


@pytest.mark.parametrize("game", SMALL)
def test_a_built_in_game_is_played_to_its_end_on_the_picture(game, browser_name, seat_at):
    sitting = sit(game, (None, "scripted"), **SMALL[game])
    person = seat_at(sitting, HANDS[browser_name][game])
    if person.hand == "keyboard":
        person.use(SPOT)
    phases = list(person.play_on(SPOT))
    assert phases.count("choose") >= 3 and ("reveal" in phases) == (game == "bluff")
    assert_the_end_is_told(person, sitting)


def test_a_plain_game_is_played_to_its_end_with_nothing_added(browser_name, seat_at, plain):
    sitting = plain("bare", stones=9)
    person = seat_at(sitting, HANDS[browser_name]["plain"])
    assert "9" in person.text("#stage dd") and "heap" in person.text("#stage dt")
    person.use(MOVE)
    person.phase()
    assert [line[:6] for line in person.texts("#recent li")] == ["Seat 1", "Seat 2"]
    assert list(person.play_on(MOVE))[-1] == "over"
    assert_the_end_is_told(person, sitting)
    person.use("#again")
    assert person.phase() == "choose" and person.text("#game").startswith("Game 2")


def test_reload_hint_undo_and_rematch(seat_at, plain):
    sitting = plain("bare")
    person = seat_at(sitting)
    start = person.text("#stage")
    person.use(MOVE, 2)
    person.phase()
    shown = person.text("main")
    person.tab.reload()
    person.phase()
    assert person.text("main") == shown and person.text("#stage") != start

    person.use("#hint")
    person.phase()
    view = sitting.view()
    assert person.texts(".move.hinted") == [view.moves[view.hint.move - 1].words] * 2

    person.use("#rematch")
    person.use("#stay")
    person.use("#undo")
    person.phase()
    assert (person.text("#stage"), made(sitting), sitting.view().game) == (start, [], 1)

    person.use("#rematch")
    person.use("#leave")
    person.phase()
    assert person.text("#game") == "Game 2"


def test_people_at_one_screen_see_nothing_until_they_are_ready(seat_at):
    sitting = sit("bluff", (None, None), players=2, dice=1)
    person, handed_to = seat_at(sitting, "touch"), set()
    for phase in person.play_on(SPOT):
        if phase == "handover":
            handed_to.add(person.text("#ready"))
            assert person.tab.run('document.querySelectorAll("svg, .move, .events li").length') == 0
    assert handed_to == {"I am seat 1", "I am seat 2"}
    assert "challenges" in person.text(".reveal figcaption") and person.texts(".reveal svg")
    assert_the_end_is_told(person, sitting)


def test_clicks_narrow_the_moves_and_hostile_text_stays_text(seat_at, plain):
    sitting = plain("clicked", (None, None), most=4, stones=9, notes=(HOSTILE,))
    person = seat_at(sitting)

    def offered():
        person.phase()
        spots, moves = person.texts(SPOT), person.texts(MOVE)
        return "".join(name[0] for name in spots), "".join(words[6] for words in moves)

    assert offered() == ("AC", "1234") and person.texts("#notes li") == [HOSTILE]
    person.use(SPOT)  # a whole move, but others go on from it
    assert offered() == ("B", "123") and person.texts(".spot.picked") == [f"A{HOSTILE}"]
    person.use(SPOT)  # two moves have these clicks
    assert offered() == ("", "23")
    person.use("#back")
    assert offered() == ("B", "123")
    person.tab.press("Escape")
    assert offered() == ("AC", "1234")
    person.use(SPOT)
    person.use(".spot.other")  # C instead of A
    assert offered() == ("B", "4") and made(sitting) == []
    person.use(SPOT)
    assert offered() == ("AC", "1234") and made(sitting) == [f"takes 4 {HOSTILE}"]
    assert person.texts("#notes li") == []  # they have made room

    person.use("#hint")
    person.phase()
    first = "AAAC"[sitting.view().hint.move - 1]
    assert person.texts(".spot.hinted") == [f"{first}{HOSTILE} (hint)"]
    for move in (3, 0):
        person.use(MOVE, move)
        person.phase()
    for place in ("#stage svg text", "#recent li", "#ending"):
        assert HOSTILE in person.text(place)
    assert person.tab.run('document.querySelectorAll("body :is(img, b, script)").length') == 0


@in_chromium  # Firefox tells a double click by the time between its halves
def test_a_double_click_makes_one_move(seat_at, plain):
    sitting = plain("bare", (None, None))
    person = seat_at(sitting)
    point = person.aim(MOVE)
    person.tab.click(*point)
    person.phase()
    assert person.aim(MOVE) == point
    person.tab.click(*point, nth=2)
    person.phase()
    assert len(made(sitting)) == 1


@in_chromium
def test_of_5000_moves_few_are_built_and_any_can_be_found(seat_at, plain):
    sitting = plain("many", (None, None), most=5000, stones=9000)
    person = seat_at(sitting, "touch")
    assert person.text("#stage pre") == "9000 stones" and person.overflowing() == []
    assert len(person.texts("#moves summary")) == 20
    person.use("#moves summary")
    person.until('document.querySelector("#moves .more")')
    assert len(person.texts(MOVE)) == 100
    person.use("#moves .more")
    assert len(person.texts(MOVE)) == 200
    person.type("/321 stones")
    assert person.text("#count") == "15 of 5,000 legal moves"  # 321, 1321 to 4321, 3210 to 3219
    person.tab.press("Enter")
    person.tab.press("Enter")
    person.phase()
    assert made(sitting) == ["takes from row1: 321 stones"]


@in_chromium
def test_a_note_that_comes_during_the_game_is_open(seat_at, plain, monkeypatch):
    def keep(*_):
        raise OSError("the disk is full")

    sitting = plain("bare", notes=("Mind the heap.",))
    monkeypatch.setattr(sitting.setting.keeper, "keep", keep)
    person = seat_at(sitting)
    person.use(MOVE)
    person.phase()
    assert "the disk is full" in person.text("#notes li")


@in_chromium
def test_the_games_error_is_shown_with_its_line_and_can_be_undone(seat_at, plain):
    person = seat_at(plain("broken"), "touch")
    person.use(MOVE, 1)
    assert person.phase() == "error" and person.overflowing() == []
    assert "broken.py" in person.text("#error") and "0 // (move - 2)" in person.text("#error")
    person.use("#undo")
    assert person.phase() == "choose"


@in_chromium
def test_the_bots_wait_so_that_people_can_follow_unless_they_skip(seat_at, plain):
    sitting = plain("bare", (None, "random", "random"), players=3)
    person = seat_at(sitting)
    person.use("#pause")
    # No pause ever ends, so that the test does not depend on the time.
    never = "wait => { window.setTimeout = (f, ms) => ms > 50 || wait(f, ms) }"
    person.tab.run(f"({never})(setTimeout.bind(window))")
    person.use(MOVE)
    person.until('main.dataset.phase === "bots"')
    assert len(made(sitting)) == 1
    person.use("#skip")
    assert person.phase() == "choose" and len(made(sitting)) == 3


@in_chromium
def test_a_tab_that_is_behind_catches_up_and_a_lost_server_is_told(tab, plain):
    sitting = plain("bare", (None, None))
    with serving(sitting) as server:
        person = Person(tab, server.address, "mouse")
        person.phase()
        act(sitting, "move", 3)  # as another tab would
        person.use(MOVE)
        person.phase()
        assert len(made(sitting)) == 1 and "9" in person.text("#stage dd")
        assert "moved on" in person.text("#refused")
    person.use(MOVE)
    person.phase()
    assert "does not answer" in person.text("#trouble")
    with serving(sitting, server.server_port):
        person.use("#retry")
        person.phase()
        assert person.texts("#trouble") == [] and len(made(sitting)) == 1
        tab.close()


def test_the_page_of_another_site_can_neither_move_nor_read(tab, plain):
    """That site is a second server of the test's own."""
    sitting = plain("bare")
    order = json.dumps({"action": "move", "version": sitting.view().version, "move": 1})
    with serving(sitting) as server, serving(sitting) as other:
        asked, ours = [], server.get_app()
        server.set_app(lambda env, start: asked.append(env["REQUEST_METHOD"]) or ours(env, start))
        other.set_app(lambda _, start: [start("200 OK", [("Content-Type", "text/html")]) and b"."])
        tab.open(other.address, 800, 600)
        post = f'"{server.address}act", {{method: "POST", body: {order!r}'
        results = tab.run(f"""Promise.allSettled([
            fetch("{server.address}view"),
            fetch({post}, headers: {{"Content-Type": "application/json"}}}}),
            fetch({post}, mode: "no-cors"}}),
        ]).then(all => all.map(one => one.status))""")
        tab.close()
    assert results[:2] == ["rejected", "rejected"] and sorted(asked) == ["GET", "OPTIONS", "POST"]
    assert made(sitting) == []
