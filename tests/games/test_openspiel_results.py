"""Partners, goals, scores and moves at once, as they are read from OpenSpiel's games."""

import json
from collections import Counter
from itertools import permutations, product
from random import Random

import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.loading import load_game
from sim.loading.openspiel.goals import GOALS
from sim.loading.openspiel.limits import JUDGES
from sim.loading.openspiel.released import as_played, misreading
from sim.loading.openspiel.results import scoring_of
from sim.sweep.batch_files import BatchFile, encode
from sim.sweep.schema import DETAILS
from tests.games.files import play, run

pyspiel = pytest.importorskip("pyspiel")
QUICK = ("--bots", "random", "--workers", 1, "--twins", 0, "--no-report")


def table_of(name, index=0, **rules):
    game = load_game(f"openspiel:{name}")
    return game.table(game.rules(rules), 1, index)


def ended(name, games, **rules):
    """The tables of some random games."""
    for index in range(games):
        table, rng = table_of(name, index, **rules), Random(index)
        while not table.over:
            table.apply(rng.choice(table.legal_moves()))
        yield table


def after(name, moves, **rules):
    table = table_of(name, **rules)
    for move in moves:
        table.apply(move)
    return table.result


def random_end(game, rng):
    """By OpenSpiel alone."""
    state, seats = game.new_initial_state(), range(game.num_players())
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        elif state.is_simultaneous_node():
            state.apply_actions([rng.choice(state.legal_actions(seat)) for seat in seats])
        else:
            state.apply_action(rng.choice(state.legal_actions()))
    return state


# The tables, against all that OpenSpiel has

_SLOW = {"bridge": {"use_double_dummy_result": False}, "chinese_checkers": {"max_moves": 9}}
_SLOW |= {"capture_the_flag": {"horizon": 99}, "laser_tag": {"horizon": 99}}


def _line_ups():
    """Each game that is more than two rivals, at its usual count of players and at four."""
    for kind in pyspiel.registered_games():
        name, words = kind.short_name, {kind.dynamics.name, kind.chance_mode.name}
        refused = words & {"MEAN_FIELD", "SAMPLED_STOCHASTIC"} or not kind.default_loadable
        if refused or name.startswith(("python_", "chat_")) or name in ("crossword", "yacht"):
            continue
        if kind.max_num_players != 2 or kind.utility.name != "ZERO_SUM":
            yield name, _SLOW.get(name, {})
        if name in ("blotto", "coin_game", "cribbage", "go_fish", "kuhn_poker", "maedn"):
            yield name, {"players": 4}


def test_random_play_bears_out_the_teams_and_scores_of_every_game():
    for name, rules in _line_ups():
        game, rng = pyspiel.load_game(name, rules), Random(1)
        seats, widest = game.num_players(), max(game.max_utility(), -game.min_utility())
        scoring = scoring_of(name, seats, rules, widest)
        assert scoring.cooperative or game.get_type().utility.name != "IDENTICAL", name
        at_once = game.get_type().dynamics.name == "SIMULTANEOUS"
        ends = [random_end(game, rng) for _ in range(12)]
        all_returns, by_winners = [end.returns() for end in ends], {}
        for end, returns in zip(ends, all_returns, strict=True):
            teams = scoring.roles(end) if scoring.roles else scoring.teams
            winners = scoring.winners(end, returns, teams)
            assert len(set(zip(teams, returns, strict=False))) == len(set(teams)), name
            assert len(winners) < 2 or at_once or misreading(name, seats)
            by_winners.setdefault(tuple(winners), set()).add(tuple(returns))
        if not (scoring.scored or scoring.roles or scoring.cooperative):
            assert all(len(returns) == 1 for returns in by_winners.values()), name
        # Two seats whose returns move together are partners.
        varied = [seat for seat in zip(*all_returns, strict=True) if len(set(seat)) > 2]
        assert scoring.teams or scoring.roles or len(set(varied)) == len(varied), name


# Partners and shared wins


def test_partners_win_together_at_euchre_and_score_as_its_rules_say():
    results = [table.result for table in ended("euchre", 40)]
    assert {result.teams for result in results} == {("north_south", "east_west") * 2}
    assert {(r.winners, r.ending) for r in results} == {((1, 3), "won"), ((2, 4), "won")}
    assert {r.scores[r.winners[0] - 1] for r in results} - {4} == {1, 2}


def test_the_last_bidder_is_the_landlord_and_a_deal_that_all_pass_is_a_draw():
    winners = Counter()
    for table in ended("dou_dizhu", 20):
        spiel, result = table.state.spiel.state, table.result
        moves = [move for move in spiel.full_history() if move.player >= 0]
        bids = [m.player for m in moves if "Bid" in spiel.action_to_string(m.player, m.action)]
        if bids:
            assert result.teams.index("landlord") == bids[-1]
            assert result.winning_teams == (result.teams[moves[-1].player],)  # who went out
            winners[len(result.winners)] += 1
    assert winners.keys() == {1, 2}
    passed = after("dou_dizhu", [table_of("dou_dizhu").legal_moves()[0]] * 3)
    assert (passed.drawn, passed.teams, passed.ending) == (True, (), "no_winner")


def test_the_declarer_needs_61_points_at_skat():
    game, rng, scoring = pyspiel.load_game("skat"), Random(1), scoring_of("skat", 3, {}, 1)
    end = next(e for e in iter(lambda: random_end(game, rng), None) if "(60 / 60)" in str(e))
    teams = scoring.roles(end)
    assert [teams[seat] for seat in scoring.winners(end, end.returns(), teams)] == ["defenders"] * 2


def test_cribbage_is_scored_in_points_without_the_bonus():
    for table in ended("cribbage", 3, players=4):
        result = table.result
        assert result.winning_teams in (("seats_1_3",), ("seats_2_4",))
        assert result.scores[result.winners[0] - 1] == 121 >= min(result.scores) > 30


def test_dominoes_are_played_in_teams():
    winners = {table.result.winners for table in ended("python_team_dominoes", 8)}
    assert winners - {()} == {(1, 3), (2, 4)}


def test_seats_that_tie_share_the_win_and_are_no_team():
    """Seat 1 wants to match seat 2, seat 2 to match seat 3, and seat 3 to differ from seat 1."""
    for a, b, c in product((0, 1), repeat=3):
        result = after("matching_pennies_3p", (a, b, c))
        pleased = tuple(seat for seat, won in enumerate((a == b, b == c, c != a), 1) if won)
        assert (result.winners, result.teams, result.scores) == (pleased, (), ())


# Playing together, or alone


def test_only_a_perfect_score_wins_hanabi():
    results = [table.result for table in ended("hanabi", 90, colors=1, ranks=2, hand_size=2)]
    assert {(r.scores[0], r.lost) for r in results} == {(0, True), (1, True), (2, False)}


def test_2048_is_won_by_its_tile_and_scored_either_way():
    assert all(t.result.lost and t.result.scores[0] > 100 for t in ended("2048", 3))
    assert all(t.result.winners == (1,) for t in ended("2048", 3, max_tile=16))


def test_a_walk_along_the_cliff_is_won_though_its_return_is_below_0():
    right, up, down = 0, 1, 3
    safe = after("cliff_walking", [up, *[right] * 7, down])
    assert (safe.winners, safe.scores) == ((1,), (-9,))
    assert after("cliff_walking", [right]).lost
    assert not after("cliff_walking", [up] * 100).finished


def test_one_of_all_the_ways_down_finds_the_treasure_of_the_deep_sea():
    assert sum(not after("deep_sea", moves).lost for moves in product((0, 1), repeat=5)) == 1


def test_the_big_box_wins():
    game, goal = pyspiel.load_game("coop_box_pushing"), GOALS["coop_box_pushing"]
    state, (left, right, ahead) = game.new_initial_state(), range(3)
    for moves in [(ahead, ahead)] * 2 + [(left, right)] + [(ahead, ahead)] * 5:
        assert not goal.reached(state)
        state.apply_actions(list(moves))
        while state.is_chance_node():  # every move succeeds
            state.apply_action(state.legal_actions()[0])
    assert state.is_terminal()
    assert goal.reached(state)


def test_two_who_find_their_paths_win_together():
    stay, left, right = 0, 1, 3
    rules = {"grid": "aA\nBb", "horizon": 2}
    result = after("pathfinding", [right, stay, stay, left], **rules)
    assert (result.winners, result.scores) == ((1, 2), (199.995, 199.995))
    assert not after("pathfinding", [right, stay, stay, stay], **rules).finished


def test_a_game_without_a_goal_is_about_its_score():
    results = [table.result for table in ended("tiny_hanabi", 30)]
    assert {(result.winners, result.cooperative) for result in results} == {((1, 2), True)}
    assert {result.scores[0] for result in results} == {0, 4, 8, 10}


# Moves at once


def test_paper_beats_rock():
    for first, second in product(range(3), repeat=2):
        result = after("matrix_rps", (first, second))
        assert (result.winners, result.scores) == (((), (1,), (2,))[(first - second) % 3], ())


def test_every_game_of_goofspiel_with_three_cards_has_the_right_scores():
    rules = {"num_cards": 3, "points_order": "ascending", "returns_type": "total_points"}
    for one, other in product(permutations(range(3)), repeat=2):
        result = after("goofspiel", (one[0], other[0], one[1], other[1]), **rules)
        bids = list(enumerate(zip(one, other, strict=True), 1))
        points = sum(n for n, (a, b) in bids if a > b), sum(n for n, (a, b) in bids if a < b)
        assert (result.scores, result.drawn) == (points, points[0] == points[1])


def test_a_search_does_not_see_the_other_penny():
    choices = []
    for first in (0, 1):
        table = table_of("matrix_mp")
        table.apply(first)
        assert table.describe(1) == "plays Tails"
        choices.append([table.choose("mcts:10", seed) for seed in range(30)])
    assert choices[0] == choices[1]
    assert set(choices[0]) == {0, 1}


def test_a_rule_that_hides_the_bids_bars_the_search():
    game = load_game("openspiel:goofspiel")
    with pytest.raises(InputError, match="cannot redraw"):
        game.prepare(game.rules({"imp_info": True}), ("mcts:5", "random"))


def test_a_seat_without_an_action_sits_out():
    class SecondSeatIsStuck:
        def __init__(self, state):
            self.state = state

        def __getattr__(self, name):
            return getattr(self.state, name)

        def legal_actions(self, seat):
            return [] if seat == 1 and self.state.history() else self.state.legal_actions(seat)

    table = table_of("oshi_zumo")
    table.state.spiel.state = spiel = SecondSeatIsStuck(table.state.spiel.state)
    for bid in (1, 2, 3):
        table.apply(bid)
    assert (spiel.history(), table.state.turns) == ([1, 2, 3, 0], 2)


def test_a_goal_with_the_last_move_counts():
    game = pyspiel.load_game("markov_soccer")
    for seed in range(4):
        end = random_end(game, Random(seed))
        steps = sum(move.player < 0 for move in end.full_history())
        for horizon, returns in ((steps, end.returns()), (steps - 1, None)):
            cut = random_end(pyspiel.load_game("markov_soccer", {"horizon": horizon}), Random(seed))
            assert (cut.returns(), JUDGES["markov_soccer"](cut)) == ([0, 0], returns)


# What the release played


def test_a_search_sees_scores_only_where_the_release_had_the_winners_wrong():
    for name, seen in (("kuhn_poker", False), ("euchre", True)):
        table = table_of(name)
        while not table.over:
            move, last = table.legal_moves()[-1], table.copy()
            table.apply(move)
        table.game.module.apply(last.state, last.rules, move, last.chance)  # as a search does
        assert table.result.scores
        assert (last.result.winners, bool(last.result.scores)) == (table.result.winners, seen)


def test_a_simple_game_is_stored_without_the_new_columns(tmp_path):
    run("sweep", "openspiel:tic_tac_toe", "--games", 2, *QUICK, "--out", tmp_path)
    assert DETAILS.keys().isdisjoint(pl.read_parquet(tmp_path / "games/*.parquet").columns)


def test_a_run_with_wrong_results_says_so_and_is_not_added_to(tmp_path):
    """Its games are as the release stored them, and hold no shared win for a sample to find."""
    sweep = ("sweep", "openspiel:go_fish", "players=3", *QUICK, "--out", tmp_path)
    run(*sweep, "--games", 2)
    assert pl.read_parquet(tmp_path / "games/*.parquet")["winner"].count() == 2
    stored = json.loads((tmp_path / "run.json").read_text())
    del stored["rulesweep_code"], stored["variants"][0]["twins"]
    (tmp_path / "run.json").write_text(json.dumps(stored))
    for file in BatchFile.all_in(tmp_path):
        content = encode(pl.read_parquet(tmp_path / file.name).drop(*DETAILS))
        (tmp_path / file.name).unlink()
        older = BatchFile.holding(file.slot, file.first, file.end, content, file.table)
        (tmp_path / older.name).write_bytes(content)
    assert "some seats shared as a draw" in " ".join(run("replay", tmp_path).stdout.split())
    assert "which counted a win" in " ".join(run(*sweep, "--games", 3, status=2).stderr.split())


@pytest.mark.parametrize(
    ("name", "bots", "said"),
    [
        ("bridge", ["mcts:50"] * 4, "a win by partners as a draw, which also misled the search."),
        ("tiny_hanabi", ["random"] * 2, "though the players play together."),
        ("catch", ["mcts:50"], "and otherwise drawn."),
        ("kuhn_poker", ["mcts:50"] * 3, None),
        ("cribbage", ["random"] * 3, None),
    ],
)
def test_what_the_release_misread_is_noted(name, bots, said):
    _, notes = as_played(f"openspiel:{name}", {}, bots)
    assert [note[-len(said or "") :] for note in notes] == ([said] if said else [])


# The search


def test_a_search_walks_to_the_goal_and_does_not_jump_for_the_best_losing_score():
    game = load_game("openspiel:cliff_walking")
    assert set(play(game, ("mcts:30",), 3, {"height": 3, "width": 4}).winners) == {1}
