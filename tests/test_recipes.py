"""The games of docs/recipes.md and of `new --kind`, against odds that are counted out here."""

from fractions import Fraction
from itertools import product
from pathlib import Path
from statistics import mean

import pytest

import sim
from sim.engine.play.batch import Batch
from sim.loading import load_game
from sim.report.pages.replay_frames import page_data
from sim.report.prose.replay import result_words
from sim.sweep.run import Run
from sim.workflows.replay import find_replay
from tests.commands import as_json, refusal, rulesweep
from tests.pages import blocks, examples, run_commands

DIE = range(1, 7)


@pytest.fixture(autouse=True)
def recipes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in examples("recipes.md", "python") + examples("compiled.md", "python"):
        if text.startswith("# "):
            Path(text.split()[1]).write_text(text, "utf-8")


def sweep(game, games=2000, bots="random", **rules):
    settings = {"workers": 1, "report": False, "twins": 0}
    return sim.run_sweep(game, rules=rules, bots=bots, games=games, **settings)


def assert_near(run, exact):
    """Within 1.7 times the 95% interval, which a right figure leaves once in a thousand runs."""
    for name, value in exact.items():
        found = run.summary["variants"][0]["metrics"][name]
        assert found["value"] == pytest.approx(value, abs=0.85 * (found["high"] - found["low"]))


def test_every_command_on_the_page_works():
    for language, text in blocks("recipes.md"):
        if language == "sh":
            assert run_commands(text)


@pytest.mark.parametrize("name", ["tug", "spy", "climb", "throw", "hands", "clans"])
def test_every_recipe_passes_its_check(name):
    assert as_json("check", f"{name}.py", "--seconds", 0.1)["problems"] == []


def test_teams():
    north = mean(a + b > c + d for a, b, c, d in product(DIE, repeat=4))
    exact = {"team_wins.north": north, "seat_wins.1": north / 2, "draws": 1 - 2 * north}
    assert_near(sweep("tug.py"), exact)


def test_the_search_does_not_know_hidden_teams():
    assert_near(sweep("spy.py", 400, "mcts:10"), {"team_wins.loyal": 1 / 3})


def test_playing_together():
    won = mean(sum(dice) >= 8 for dice in product(DIE, repeat=3))
    assert_near(sweep("climb.py", players=3), {"team_wins.all": won, "losses": 1 - won})


def test_scores_ties_and_shared_wins():
    throws = [(a + b, max(a, b)) for a, b in product(DIE, repeat=2)]
    games = [sorted(game, reverse=True) for game in product(throws, repeat=3)]
    exact = {
        "score.mean": 7,
        "score.winner": mean(first[0] for first, _, _ in games),
        "shared_wins": mean(first == second != third for first, second, third in games),
        "draws": mean(first == third for first, _, third in games),
    }
    assert_near(sweep("throw.py"), exact)


def test_factions():
    dwarves = Fraction(sum(a > b for a, b in product(range(1, 9), DIE)), 48)
    assert_near(sweep("clans.py"), {"tag_wins.clan.Dwarves": float(dwarves)})


def test_the_compiled_recipe_scores_by_team():
    game = load_game("relay.py").in_python()
    table = game.table(game.rules())
    while not table.over:
        table.apply(0)
    result = table.result
    assert result.teams == ("north", "east", "north", "east")
    assert result.scores[:2] == result.scores[2:]
    assert not game.play(Batch(game.rules(), ("random",) * 4, end=20)).fault


def test_a_replay_shows_moves_at_once_together():
    run = sweep("hands.py", 2)
    told = as_json("replay", run.path)
    assert [move["seat"] for move in told["moves"]] == [1, 2] * told["turns"]
    assert all(move["at_once"] for move in told["moves"]) and told["matches_stored"]
    assert rulesweep("replay", run.path).stdout.count("(at once)") == 2 * told["turns"]
    first, second = (move["move"] for move in told["moves"][:2])
    frames = page_data(find_replay(Run.open(run.path), None, "0"), 1000)["frames"]
    assert len(frames) == 1 + told["turns"]
    assert frames[1]["words"] == f"At once: Seat 1 {first}; Seat 2 {second}"


def test_a_replay_gives_the_teams_and_all_winners():
    run = sweep("spy.py", 2)
    told = as_json("replay", run.path)
    team = told["teams"][told["winners"][0] - 1]
    assert told["winners"] == [seat for seat, t in enumerate(told["teams"], 1) if t == team]
    assert f"Result: team {team} (seat" in rulesweep("replay", run.path).stdout


@pytest.mark.parametrize(
    ("winners", "teams", "scores", "words"),
    [
        ([1, 3], None, None, "seats 1 and 3 share the win after 4 turns (end)"),
        ([], ["all"] * 2, None, "the players lose after 4 turns (end)"),
        ([1], ["all"], [2048.0], "the player wins after 4 turns (end), with a score of 2,048"),
        (
            [2, 4],
            list("abab"),
            [1.0, 2.5, 1.0, 2.5],
            "team b (seats 2 and 4) wins after 4 turns (end), with scores of 1 for a and 2.5 for b",
        ),
    ],
)
def test_a_result_in_words(winners, teams, scores, words):
    row = {"result.winners": winners, "result.teams": teams, "result.scores": scores}
    assert result_words(row | {"winner": None, "ending": "end", "turns": 4}) == words


@pytest.mark.parametrize("kind", ["Co-op", "teams", "drafting", "factions"])
def test_each_kind_passes_its_check_and_the_sweep_that_it_suggests(kind):
    said = rulesweep("new", "mine.py", "--kind", kind).stdout
    _, sweep_line = (line.strip() for line in said.splitlines()[1:])
    assert f"#     {sweep_line}\n" in Path("mine.py").read_text("utf-8")
    assert as_json("check", "mine.py", "--seconds", 0.2)["problems"] == []
    assert run_commands(f"{sweep_line} --bots scripted")


def test_a_kind_that_there_is_not_is_refused_and_nothing_is_written():
    assert "factions" in refusal("new", "mine.py", "--kind", "fractions")
    assert "leave out --compiled" in refusal("new", "mine.py", "--kind", "coop", "--compiled")
    assert not Path("mine.py").exists()


def test_a_compiled_games_seats_may_be_a_plain_property():
    Path("other.py").write_text(Path("relay.py").read_text().replace("@derived()", "@property"))
    assert load_game("other.py").rules().record.seats == 4
