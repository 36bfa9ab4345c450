"""Setting a table, and keeping and replaying what people play at it."""

from pathlib import Path

import pytest

import sim
from sim.inputs.errors import InputError
from sim.sweep.played_run import PlayedRun
from sim.workflows.play import set_table
from tests.commands import as_json, refusal, rulesweep
from tests.played.people import GAME, begin, make_move, sit, write_game


def setting(*rules, game="uneven.py", seats=(), bots=None, seed=None, out=None):
    with set_table(game, list(rules), list(seats), bots, seed, out) as (found, _):
        return found


@pytest.mark.parametrize(
    ("seats", "bots", "players"),
    [
        ([], None, (None, "scripted", "scripted")),
        (["1,3"], "mcts:5", (None, "mcts:5", None)),
        (["2"], "loser,random", ("loser", None, "random")),
        (["2"], "loser,scripted,random", ("loser", None, "random")),
        (["1", "2..3"], None, (None, None, None)),
    ],
)
def test_people_get_their_seats_and_bots_the_rest(seats, bots, players):
    assert setting("players=3", seats=seats, bots=bots).players == players


@pytest.mark.parametrize(
    ("rule", "more", "message"),
    [
        ("length=4..6", {}, "length has 3 values"),
        ("players=2", {"seats": ["3"]}, "there is no seat 3"),
        ("players=4", {"bots": "loser,random"}, "names 2 bots, and people leave 3"),
        ("players=2", {"seats": ["1,2"], "bots": "loser,random"}, "people have every seat"),
        ("players=2", {"bots": "looser"}, "did you mean loser"),
    ],
)
def test_a_table_that_cannot_be_set_is_refused_and_leaves_no_folder(rule, more, message):
    with pytest.raises(InputError, match=message):
        setting(rule, **more)
    assert not Path("runs").exists()


def test_a_bot_without_a_seat_gives_the_hints():
    found = setting(seats=["1,2"], bots="loser")
    assert (found.players, found.adviser) == ((None, None), "loser")


def test_only_a_seed_gives_the_same_deals():
    assert setting(seed="7").stream == setting(seed="7").stream
    assert setting().stream != setting().stream


def test_a_default_bot_that_needs_preparing_gives_way_to_one_that_does_not():
    marked = GAME.replace("@hides_nothing", '@default_bot("auto")\n@hides_nothing')
    write_game(text=marked.replace("end_turn,", "default_bot, end_turn,", 1))
    found = setting()
    assert (found.players[1], found.adviser) == ("scripted", "scripted")
    assert "--bots auto" in found.notes[0]


def test_two_sittings_share_a_folder_and_it_can_be_read_meanwhile():
    first, second = setting(), setting("length=4", bots="loser")
    games = [(each, *begin(each, 0)) for each in (first, second)]
    assert [make_move(*game, 1) for game in games * 2] == [0, 1, 0, 1]
    shown = as_json("replay", "runs/uneven-played", "--game", 1)
    assert (shown["status"], shown["bots"]) == ("open", ["a person", "loser"])
    assert [move["seconds"] for move in shown["moves"]] == [1, 1]


def test_options_are_stored_as_handling_counts_them_also_after_an_undo():
    found = setting()
    played, table = begin(found, 0)
    make_move(found, played, table, 1)
    earlier = table.copy()
    for _ in range(3):
        make_move(found, played, table, 1)
    del played.moves[1:]
    make_move(found, played, earlier, 2)
    (kept,) = PlayedRun(Path("runs/uneven-played")).games
    assert ([move.choice for move in kept.moves], kept.weighed) == ([1, 2], [4, 8])


def test_a_game_in_which_only_a_bot_has_moved_is_not_stored():
    assert PlayedRun(sit(1, seats=["2"], moves=1)).games == []
    assert "Nobody has made a move" in rulesweep("report", "runs/uneven-played").stdout


def test_an_edit_keeps_earlier_games_apart_and_their_words():
    folder = sit(2)
    write_game(text=GAME.replace("picks <b>", "takes "))
    assert sit(1, seed="2") == folder
    report = as_json("report", folder, "--no-report")
    assert [(m["version"], m["verdict"]) for m in report["bots"]] == [(1, "no_par"), (2, "unclear")]
    old = rulesweep("replay", folder, "--game", 0).stdout
    assert "Seat 1 picks <b>1 (" in old and "move 1 does not come out the same" in old
    assert as_json("replay", folder, "--game", 2)["matches_stored"]
    Path("uneven.py").unlink()
    page = Path(as_json("replay", folder, "--html")["page"]).read_text()
    assert "picks &lt;b&gt;1" in page and "no such game file" in page


def test_a_report_keeps_what_an_equal_player_gets_through_an_edit():
    folder = sit(2)
    before = as_json("report", folder, "--no-report")["bots"]
    write_game(text=GAME.replace("0.8", "0.2"))
    assert as_json("report", folder, "--no-report")["bots"] == before


def test_an_edited_data_file_is_another_version():
    write_game(text=GAME.replace("0.8", "LUCK") + "LUCK = float(open('luck.txt').read())\n")
    for seed, luck in enumerate(["0.8", "0.25", "0.8"]):
        Path("luck.txt").write_text(luck)
        folder = sit(1, seed=str(seed))
    assert PlayedRun(folder).versions == {0: 1, 1: 2, 2: 1}


def test_a_damaged_file_loses_no_other_game():
    folder = sit(3)
    (folder / "played" / "000001.json").write_text('{"stream": 1')
    sit(1, seed="2")
    assert sim.open_run(folder).games()["game"].to_list() == [0, 2, 3]
    assert sim.open_run(folder).summary["damaged"] == [1]
    assert "damaged" in refusal("replay", folder, "--game", 1)


def test_no_run_takes_the_folder_of_another():
    folder, sweep = sit(1), ("sweep", "uneven.py", "--games", 2, "--workers", 1, "--no-report")
    assert "people played" in refusal(*sweep, "--out", folder, "--fresh")
    rulesweep(*sweep, "--out", "bots")
    Path("mine").mkdir()
    Path("mine/report.md").write_text("my notes")
    for out, message in (("bots", "a sweep run"), ("mine", "not written by rulesweep")):
        with pytest.raises(InputError, match=message):
            setting(out=Path(out))
    namesake = write_game(Path("mine"), GAME + "# another game\n")
    with pytest.raises(InputError, match="holds games of"):
        setting(game=namesake, out=folder)
    assert sit(1, game=namesake).name == "uneven-played-2"
    assert len(PlayedRun(folder).games) == 1
