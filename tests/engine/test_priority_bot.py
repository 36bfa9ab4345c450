from pathlib import Path

import polars as pl
import pytest

import sim
from sim.engine.play.batch import Batch
from sim.loading import load_game
from sim.sweep.parcels import _unpack, pack
from tests.commands import GUESSING, ROOT, as_json, refusal, rulesweep
from tests.pages import words

MARKET = Path(__file__).with_name("market.py")
QUICK = ("--games", 4, "--workers", 1, "--no-report")
LISTS = """
rich = ["Castle", "Dragon Hoard"]
modest = ["Gold, +1:1", "hut"]
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lists.toml").write_text(LISTS)


def points(bot, **rules):
    """Every score that a seat ends with."""
    game = load_game(str(MARKET), bots=[bot])
    played = game.play(Batch(game.rules(rules), (game.bot_name(bot),) * 2, end=20))
    assert not played.fault
    return {int(score) for game in played.rows["points"] for score in game[:2]}


@pytest.mark.parametrize(
    ("bot", "scored"),
    [
        ("priority:Castle+Dragon Hoard", 5 + 5 + 8),
        ("PRIORITY: castle > DRAGON_hoard", 5 + 5 + 8),
        ("priority:dragon-hoard+castle", 5 + 5 + 5),
        ("priority:dragon_hoard:2+hut", 5 + 5 + 1),
        ("priority:hut:1+dragon_hoard:1+hut:2", 1 + 5 + 1),
        ("priority:hut:1+dragon_hoard:1+hut:1", 1 + 5),
        ("priority:gold%2C_%2B1:2", 3 + 3),
        ("priority:castle", 0),
        ("priority:pass+hut", 0),
        ("lists.toml:modest", 3 + 1 + 1),
        ("priority", 1 + 1 + 1),  # the game's own
    ],
)
def test_it_makes_the_first_move_on_its_list_that_is_not_used_up_and_else_passes(bot, scored):
    assert points(bot) == {scored}


def test_where_it_cannot_pass_it_picks_at_random_but_keeps_to_its_caps():
    assert points("priority:dragon_hoard:1", may_pass=False) == {5 + 2, 5 + 4, 5 + 6}
    assert points("priority:hut:0+dragon_hoard:0", may_pass=False) == {9}


def test_an_entry_names_any_part_of_a_tuple_or_several():
    assert points("priority:buy.hut:2", form="tuple") == {2}
    assert points("priority:hut", form="tuple") == {0, 1, 2, 3}
    assert points("priority:burn", form="tuple") == {0}


def test_a_twin_keeps_to_the_caps_too():
    run = sim.run_sweep(MARKET, bots="priority:hut:1", games=20, workers=1, report=False)
    twins = pl.read_parquet(run.path / "twins" / "*.parquet")
    assert len(twins) > 10 and set(twins["result.scores"].explode()) == {1}


def test_it_does_so_beside_a_bot_that_has_to_forget():
    options = {"rules": {"players": 3}, "games": 20, "workers": 1, "report": False}
    run = sim.run_sweep(MARKET, bots="priority:hut:1,priority:hut:0,random", **options)
    twins = pl.read_parquet(run.path / "twins" / "*.parquet")
    assert len(twins) > 10 and all({0, 1} <= set(scores) for scores in twins["result.scores"])


def test_it_plays_a_benchmark_as_the_list_written_in_python_does():
    game = load_game(
        str(ROOT / "benchmarks/games/deckbuilder.py"), bots=["priority:castle+gold+silver"]
    )
    table, made = game.table(game.rules()), set()
    while not table.over:
        move = table.choose("priority:castle+gold+silver")
        assert move == table.choose("money")
        made.add(move and move.name)
        table.apply(move)
    assert made == {"Castle", "Gold", "Silver", None}


@pytest.mark.parametrize(
    "typed",
    [
        ("sweep", "--bots", "mine=priority:Castel+hut"),
        ("ladder", "--rungs", "random,mine=priority:Castel+hut"),
        ("tournament", "--bots", "random,mine=priority:Castel+hut"),
    ],
)
def test_a_name_that_is_never_offered_is_told_before_play_and_with_the_findings(typed):
    done = rulesweep(typed[0], MARKET, *typed[1:], *QUICK)
    told = "never offered: castel, on the list mine. Did you mean castle?"
    assert done.stderr.count(told) == 1 and told in words(done.stdout)


def test_a_move_that_one_variant_lacks_is_told_of_that_variant_alone():
    found = as_json("tournament", MARKET, "castles=yes,no", "--bots", "lists.toml", *QUICK)
    assert found["bots"] == ["rich", "modest"]
    with_castles, without = (" ".join(each["notes"]) for each in found["variants"])
    assert "never offered" not in with_castles and "never offered: castle" in without
    assert "The moves were called dragon_hoard, gold,_+1, hut, none, pass." in without


def test_a_run_resumes_under_any_spelling_and_never_mixes_two_lists_of_one_name():
    rulesweep("sweep", MARKET, "--bots", "lists.toml:rich,random", "--out", "run", *QUICK)
    Path("lists.toml").unlink()
    assert as_json("replay", "run")["matches_stored"]
    same = ("sweep", MARKET, "--bots", "rich=priority:CASTLE+dragon_hoard,random", "--out", "run")
    assert "holds 4 games already" in rulesweep(*same, *QUICK).stderr
    other = ("sweep", MARKET, "--bots", "rich=priority:hut,random", "--out", "run")
    assert "choose another --out" in refusal(*other, *QUICK)


def test_a_worker_needs_no_file_of_lists():
    parcel = pack(load_game(str(MARKET), bots=["lists.toml:modest"]))
    Path("lists.toml").unlink()
    game, _ = _unpack(parcel)
    assert game.table(game.rules()).choose("modest").name == "Gold, +1"


def test_sweep_and_claim_files_find_their_lists_beside_them():
    Path("sub").mkdir()
    Path("lists.toml").rename("sub/lists.toml")
    head = f'game = "{MARKET.as_posix()}"\nbots = "lists.toml:rich,poor=priority:hut"\n'
    Path("sub/sweep.toml").write_text(head)
    metrics = as_json("sweep", "sub/sweep.toml", *QUICK)["variants"][0]["metrics"]
    assert metrics["bot_wins.rich"]["value"] == 1
    claim = (
        '[[claim]]\nid = "rich"\nsays = "Rich wins."\nmetric = "bot_wins.rich"\nat_least = 0.6\n'
    )
    Path("sub/claims.toml").write_text(head + claim)
    assert "rich: supported" in rulesweep("claims", "sub/claims.toml", "--quick", *QUICK[2:]).stdout


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        ("priority:", "give priority its moves"),
        ("priority:hut++castle", "an entry of the list is empty"),
        ("priority:hut:-1", "needs a whole number"),
        ("priority:hut,castle", "+ between the moves of a list"),
        ("random=priority:hut", "random is the name of another bot"),
        ("a=priority:hut,A=priority:castle", "A is the name of another bot"),
        ("<b>=priority:hut", "cannot name a list"),
        ("priority:" + "+".join("a" * 201), "past the limit of 200 entries"),
        ("lists.toml", "name one of its lists too, as in lists.toml:rich"),
        ("lists.toml:ritch", "did you mean rich?"),
        ("gone.toml:rich", "there is no such file"),
    ],
)
def test_a_bad_list_is_refused(bots, message):
    assert message in refusal("sweep", MARKET, "--bots", bots)


def test_without_a_bot_of_that_name_priority_asks_for_its_list():
    assert "give priority its moves" in refusal("sweep", GUESSING, "--bots", "priority")
