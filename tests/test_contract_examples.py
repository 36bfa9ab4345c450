"""The examples of the pages on games and bots, built into games: each one has to take effect."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

import sim
from tests.commands import as_json, refusal, rulesweep
from tests.pages import blocks, examples, run_commands, words

ASIDE = "# Not for lowroll.py"


def file_of(text, game):
    """A block that is a file of its own names it in its first line."""
    named = re.match(r"# ([\w-]+\.(?:py|toml))\n", text)
    return named[1] if named else game


def add(text, game):
    if not text.startswith(ASIDE):
        with Path(file_of(text, game)).open("a", encoding="utf-8") as file:
            file.write(f"{text}\n\n")


def build(game, *pages):
    for page in pages:
        for language, text in blocks(page):
            if language in ("python", "toml"):
                add(text, game)


def aside(page, about=""):
    asides = (text for text in examples(page, "python") if text.startswith(ASIDE))
    (text,) = (text for text in asides if about in text)
    return text


def without(part):
    """A copy of lowroll.py that lacks this part."""
    copy = Path(f"without_{part.lower().replace(', ', '_')}.py")
    copy.write_text(f"{Path('lowroll.py').read_text('utf-8')}del {part}\n", "utf-8")
    return str(copy)


def play(game="lowroll.py", bots="random", games=30, report=False, **rules):
    return sim.run_sweep(game, rules=rules, bots=bots, games=games, workers=1, report=report)


def metric(run, name):
    return run.summary["variants"][0]["metrics"][name]["value"]


def moves_of(run, game):
    """Each move of a stored game, as its seat from 1, whether it rerolls, and its die."""
    moves = as_json("replay", run.path, "--game", game)["moves"]
    return [(m["seat"], m["move"].startswith("rerolls"), int(m["move"][-1])) for m in moves]


def dice_rerolled_and_kept(run):
    moves = [move for game in range(len(run.games())) for move in moves_of(run, game)]
    return tuple({die for _, rerolls, die in moves if rerolls == did} for did in (True, False))


def assert_never_rerolls_twice_in_a_row(run):
    low_dice_kept = 0
    for game in range(len(run.games())):
        for seat in (1, 2):
            own = [(rerolls, die) for mover, rerolls, die in moves_of(run, game) if mover == seat]
            for (did, _), (rerolls, die) in pairwise([(False, 0), *own]):
                assert rerolls == (die < 4 and not did)
                low_dice_kept += die < 4 and not rerolls
    assert low_dice_kept


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_command_works_at_its_place_on_the_page_and_the_game_passes_its_check():
    printed = ""
    for language, text in blocks("contract.md") + blocks("bots.md"):
        if language == "sh":
            printed = run_commands(text)
        elif language == "text":
            assert words(text) in words(printed)
        else:
            add(text, "lowroll.py")
    assert as_json("check", "lowroll.py", "max_turns=200", "--seconds", 0.2)["passed"]


def test_derived_seats_set_the_number_of_players():
    Path("three.py").write_text(
        examples("contract.md", "python")[0] + aside("contract.md", "derived"), "utf-8"
    )
    assert set(play("three.py").games()["winner"].drop_nulls()) == {1, 2, 3}


def test_a_game_is_warned_of_its_dice_until_it_hides_nothing():
    first = examples("contract.md", "python")[0]
    Path("cups.py").write_text(first, "utf-8")
    Path("open.py").write_text(first + aside("contract.md", "hides_nothing"), "utf-8")
    warning = words(examples("check.md", "text")[-1])
    assert warning in words(rulesweep("check", "cups.py", "--seconds", 0.1).stdout)
    assert "redraw" not in rulesweep("check", "open.py", "--seconds", 0.1).stdout
    assert play("cups.py", "mcts:5", 10).games().equals(play("open.py", "mcts:5", 10).games())


class TestPlainGame:
    @pytest.fixture(autouse=True)
    def game(self, folder):
        build("lowroll.py", "contract.md", "bots.md")

    def test_rules_have_their_kinds_and_a_choice_changes_the_games(self):
        kinds = {p["name"]: p["kind"] for p in as_json("games", "lowroll.py")["parameters"]}
        assert list(kinds.values()) == ["variant", "set-up", "reading", "limit"]
        assert metric(play(lives=1, tie="all"), "ending.all_out") > 0
        assert metric(play(lives=1, tie="nobody"), "ending.last_standing") == 1

    def test_a_validator_refuses_rules_and_notes_reach_the_findings(self):
        assert "max_turns is too low" in refusal("sweep", "lowroll.py", "max_turns=5")
        assert "luck decides most games" in words(
            run_commands("rulesweep sweep lowroll.py lives=1")
        )

    def test_the_limit_leaves_games_unfinished(self):
        assert 0 < metric(play(max_turns=6), "unfinished") < 1

    def test_counters_and_tags_are_stored(self):
        games = play(lives=1, tie="nobody").games()
        assert set(games["lives_lost"]) == {1}
        assert set(games["last_loss"]) == {"kept", "rerolled"}
        for winner, turns, out_in in games.select("winner", "turns", "out_in").iter_rows():
            assert (out_in[winner - 1], out_in[2 - winner]) == (None, turns // 2)

    def test_redraw_keeps_a_bot_from_seeing_its_rivals_die(self):
        Path("cheat.py").write_text(
            "def peek(state, seat):\n"
            "    return 'keep' if state.dice[seat] > state.dice[1 - seat] else 'reroll'\n"
        )

        def kept_and_lost_in_seat_2(game):
            games = play(game, "cheat.py:peek", 60, lives=1).games()
            return len(games.filter(winner=1, last_loss="kept"))

        assert kept_and_lost_in_seat_2("lowroll.py") > 0
        assert kept_and_lost_in_seat_2(without("redraw")) == 0

    def test_secret_lets_check_catch_a_redraw_that_changes_the_seats_own_die(self):
        add("def redraw(state, rules, seat, rng):\n    state.dice[seat] = 1", "lowroll.py")
        assert "its secret" in rulesweep("check", "lowroll.py", "--seconds", 0.1, status=1).stdout

    def test_standings_are_lives_and_end_once_a_seat_is_out(self):
        def standings(game):
            return play(game, players=3, lives=2).games()["standings"].to_list()

        kept, all_seats = standings("lowroll.py"), standings(without("is_out"))
        assert all(game[0] == [2, 2, 2] for game in kept)
        assert any(None in game[-1] for game in kept)
        assert not any(None in game[-1] for game in all_seats)
        assert as_json("games", "lowroll.py")["standing"] == "lives"

    def test_a_solved_game_is_kept_on_disk(self, monkeypatch, tmp_path):
        monkeypatch.setenv("RULESWEEP_CACHE", str(tmp_path))
        first = as_json("solve", "lowroll.py")
        assert as_json("solve", without("solve_afresh")) == first
        assert len(list((tmp_path / "lowroll").iterdir())) == 1

    def test_fair_chances_and_solve_serve_a_claim(self):
        Path("claims.toml").write_text(
            '[[claim]]\nid = "a"\nsays = "Seat 1 has no big edge."\nmetric = "seat_wins.1"\n'
            "at_most = 0.6\nbest_play = true\ncoin_toss = [1, 3]\nstronger_bots = false\n"
        )
        found = as_json("claims", "lowroll.py", "--budget", 4, "--workers", 1, "--no-report")
        (claim,) = found["claims"]
        assert (claim["verdict"], claim["checks"][claim["decided_by"]]["kind"]) == (
            "supported",
            "proof",
        )
        assert "1 against 3 would win 12.5" in " ".join(claim["notes"])

    def test_tally_counts_in_real_games(self):
        assert metric(play(), "counter.needless") > 0
        assert metric(play(without("tally")), "counter.needless") == 0

    def test_handling_says_where_the_minutes_go(self):
        def activities(game):
            minutes = play(game).summary["variants"][0]["table_time"]["breakdown"]
            return {name for name in minutes if minutes[name]}

        assert activities("lowroll.py") == {"thinking", "rolling", "counting", "shaking"}
        assert activities(without("handling")) == {"thinking", "moving"}

    def test_title_and_defaults(self):
        about = as_json("games", "lowroll.py")
        assert about["title"] == "Low Roll" and "keep your hidden die" in about["about"]
        assert len(play(games=None, lives=1).games()) == 500
        ladder = as_json("ladder", "lowroll.py", "--games", 2, "--workers", 1, "--no-report")
        rungs = [(rung["weaker"], rung["stronger"]) for rung in ladder["variants"][0]["rungs"]]
        assert rungs == [("random", "mcts:5"), ("mcts:5", "mcts:20")]

    def test_a_replay_has_words_a_drawing_and_a_picture(self):
        run = play(games=1)
        printed = rulesweep("replay", run.path).stdout
        assert re.search(r"Seat 1 (keeps|rerolls) a \d", printed)
        assert re.search(r"Seat 2: die \d, lives 3", printed)
        pages = []
        for game in ("lowroll.py", without("cups"), without("cups, picture")):
            rulesweep("replay", play(game, games=1).path, "--html", f"{len(pages)}.html")
            pages.append(Path(f"{len(pages)}.html").read_text("utf-8"))
        assert pages[1].count("circle") > pages[2].count("circle")
        assert ['"?"' in page for page in pages] == [True, False, False]  # only the scene has it

    def test_the_report_has_the_games_own_figure_and_the_coin_toss(self):
        run = play(games=60, report=True)
        assert {"game-1.png", "coin-toss.png"} <= {f.name for f in (run.path / "figures").iterdir()}
        assert "more lives were lost" in (run.path / "report.md").read_text("utf-8")

    def test_a_position_file_is_set_up_and_its_moves_are_listed(self):
        keep, _ = as_json("moves", "last-life.toml")["moves"]
        assert (keep["move"], keep["after"], keep["winner"]) == ("keeps a 5", {"lives": [0, 2]}, 2)
        position = Path("last-life.toml").read_text("utf-8")
        Path("early.toml").write_text(position.replace("to_move = 2", "to_move = 1"), "utf-8")
        assert as_json("moves", "early.toml", "--winning")["moves"] == []

    def test_a_position_ignores_the_rules_of_the_set_up(self):
        position = Path("last-life.toml").read_text("utf-8") + "[rules]\nlives = 99\n"
        Path("many.toml").write_text(position, "utf-8")
        assert as_json("moves", "many.toml") == as_json("moves", "last-life.toml")
        strict = position.replace("lowroll.py", without("NOT_IN_POSITIONS"))
        Path("many.toml").write_text(strict, "utf-8")
        assert "99 is too large" in refusal("moves", "many.toml")

    @pytest.mark.parametrize("part", ["quick_move", "evaluate", "SEARCH", "guess"])
    def test_a_help_changes_what_the_search_plays(self, part):
        def games(game):
            return play(game, "mcts:10", 10).games()["standings"].to_list()

        # Leaving out TITLE shows that an edit by itself changes no game.
        assert games("lowroll.py") == games(without("TITLE")) != games(without(part))

    def test_the_search_never_plays_a_move_of_weight_zero(self):
        rerolled, kept = dice_rerolled_and_kept(play(bots="mcts:1", games=6))
        assert 6 not in rerolled and 1 not in kept
        rerolled, kept = dice_rerolled_and_kept(play(without("rate_moves"), "mcts:1", 6))
        assert 6 in rerolled and 1 in kept

    def test_the_scripted_bot_plays_by_default(self):
        assert dice_rerolled_and_kept(play(bots=None, games=6)) == ({1, 2, 3}, {4, 5, 6})

    def test_a_bot_remembers_within_a_game_and_for_its_seat_alone(self):
        assert_never_rerolls_twice_in_a_row(play(bots="superstitious", games=4))

    @pytest.mark.parametrize(("players", "rerolled"), [(2, {1, 2, 3}), (4, {1, 2})])
    def test_a_book_is_made_for_the_rules(self, players, rerolled):
        run = play(bots="counting", games=4, players=players)
        assert dice_rerolled_and_kept(run) == (rerolled, {1, 2, 3, 4, 5, 6} - rerolled)

    def test_a_bot_in_its_own_file_finds_good_moves_on_a_table(self):
        rerolled, kept = dice_rerolled_and_kept(play(bots="mybot.py:careful", games=10, lives=1))
        assert 1 in rerolled - kept and 6 in kept - rerolled

    def test_check_prints_what_its_page_shows(self):
        problem, note, _ = examples("check.md", "text")
        commands = examples("check.md", "sh")[0].splitlines()
        assert words(note) in words(run_commands(commands[1]))
        add(aside("check.md").partition("\n")[2], "lowroll.py")
        printed = rulesweep("check", "lowroll.py", "--seconds", 0.1, status=1).stdout
        unnumbered = [words(re.sub(r"line \d+", "line", text)) for text in (problem, printed)]
        assert unnumbered[0] in unnumbered[1]


class TestCompiledGame:
    """All of these share one compilation."""

    @pytest.fixture(autouse=True)
    def game(self, folder):
        build("fastroll.py", "compiled.md")

    def test_the_command_sweeps_over_a_list(self):
        assert "faces=[1,1,1,6,6,6]" in run_commands(*examples("compiled.md", "sh"))

    def test_a_derived_table_reaches_the_kernels_and_an_entry(self):
        run = play("fastroll.py", faces=[4] * 6)
        assert (metric(run, "draws"), metric(run, "turns")) == (1, 6)
        assert metric(run, "counter.rerolls.2") > 0
        assert "Dice [4, 4], out of 1 different faces" in rulesweep("replay", run.path).stdout

    def test_a_bot_has_its_memory_and_its_book(self):
        assert_never_rerolls_twice_in_a_row(play("fastroll.py", None, 4))

    def test_the_search_obeys_the_weights_and_gains_from_the_evaluation(self):
        rerolled, _ = dice_rerolled_and_kept(play("fastroll.py", "mcts:1", 8))
        assert rerolled == {1, 2, 3, 4, 5}
        # With five lives, nearly every simulation ends in `evaluate`.
        run = play("fastroll.py", "mcts:100,random", 400, lives=5)
        assert metric(run, "bot_wins.mcts:100") > 0.7

    def test_it_passes_its_check_and_redraw_hides_the_rivals_secret(self):
        notes = as_json("check", "fastroll.py", "--seconds", 0.1)["notes"]
        assert [note for note in notes if "redraw" in note] == [
            "redraw replaces only dice. The bots see every other field."
        ]
