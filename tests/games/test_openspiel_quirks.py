"""Where OpenSpiel's defaults, returns and resampling cannot be taken at their word."""

import json
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from sim.engine import NOBODY, UNFINISHED
from sim.inputs.errors import InputError
from sim.loading import load_game
from sim.loading.openspiel.limits import JUDGES, played_out, surrounded_queens
from sim.loading.openspiel.quirks import WORKED_OUT
from sim.loading.openspiel.redrawing import REDRAWS
from sim.loading.openspiel.released import as_played
from sim.sweep.plan import has_todays_key, make_variant
from tests.games.files import play, run, run_json

pyspiel = pytest.importorskip("pyspiel")
loaded = cache(pyspiel.load_game)


def rows_of(name, games, **rules):
    game = load_game(f"openspiel:{name}")
    return play(game, ("random",) * game.rules(rules).seats, games, rules).rows


def swept(folder, name, *arguments):
    options = ("--bots", "random", "--workers", 1, "--no-report", "--out", folder)
    return run_json("sweep", f"openspiel:{name}", *arguments, *options)["variants"][0]


def positions(name, rng):
    """Of one random game: each in which a seat is to move, and the last."""
    state = loaded(name).new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        else:
            yield state.clone()
            state.apply_action(rng.choice(state.legal_actions()))
    yield state


# Rules


@pytest.mark.parametrize(
    ("name", "given", "changes", "shown", "in_force"),
    [
        ("quoridor", {}, {}, "auto", {"wall_count": 10}),
        ("quoridor", {"wall_count": "auto"}, {}, "auto", {"wall_count": 10}),
        ("quoridor", {"wall_count": 0}, {"wall_count": 0}, 0, {"wall_count": 0}),
        ("quoridor", {"wall_count": 10}, {"wall_count": 10}, 10, {"wall_count": 10}),
        ("hex", {"num_rows": 11}, {}, 11, {"num_rows": 11}),
        ("hex", {"board_size": 3}, {"board_size": 3}, "auto", {"num_rows": 3}),
        (
            "hex",
            {"board_size": 3, "num_rows": 11},
            {"board_size": 3, "num_rows": 11},
            11,
            {"num_rows": 11, "num_cols": 3},
        ),
    ],
)
def test_a_rule_is_as_given_or_else_the_games_own(name, given, changes, shown, in_force):
    game = load_game(f"openspiel:{name}")
    rules = game.rules(given)
    variant = make_variant(game, rules, ["random"], 1)
    assert game.changes(rules) == changes
    assert variant.rules[next(iter(in_force))] == shown
    assert game.rules(variant.rules).spiel.get_parameters().items() >= in_force.items()
    assert has_todays_key(game, variant)
    if shown == "auto":
        assert "{}={}".format(*next(iter(in_force.items()))) in variant.notes[0]


def test_a_zero_reaches_a_game_that_reports_no_defaults():
    game = load_game("openspiel:hanabi")
    rules = game.rules({"max_information_tokens": 0, "seed": 0, "random_start_player": False})
    assert game.changes(rules) == {"max_information_tokens": 0}
    assert "Info tokens: 0" in game.table(rules).draw()
    assert rules.as_json()["players"] == "auto"
    with pytest.raises(InputError, match="its own random numbers"):
        game.rules({"random_start_player": True})


def test_the_listed_defaults_are_openspiels():
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    for name, listed in WORKED_OUT.items():
        assert kinds[name].parameter_specification.items() >= listed.items()


def test_rules_that_the_release_stored_are_read_as_it_played_them():
    stored = {"board_size": 3, "num_cols": 11, "num_rows": 11, "swap": False}
    game = load_game("openspiel:hex")
    rules, notes = as_played(game.source, stored, ["random"] * 2)
    assert game.changes(game.rules(rules)) == {"board_size": 3}
    assert "num_rows=11" in notes[0]
    usual = stored | {"board_size": 11}
    assert as_played(game.source, usual, ["random"] * 2) == (usual, [])


def test_a_run_with_the_rules_as_the_release_stored_them_replays_and_resumes(tmp_path):
    swept(tmp_path, "hex", "board_size=3", "--games", 4)
    stored = json.loads((tmp_path / "run.json").read_text())
    (variant,) = stored["variants"]
    variant["rules"] |= {"num_cols": 11, "num_rows": 11}
    del stored["rulesweep_code"], variant["twins"]
    (tmp_path / "run.json").write_text(json.dumps(stored))
    assert "own default, even where" in " ".join(run("replay", tmp_path).stdout.split())
    assert swept(tmp_path, "hex", "board_size=3", "--games", 6)["rules"]["num_rows"] == "auto"


def test_no_cards_are_passed_in_hearts_if_the_rules_say_so():
    assert set(rows_of("hearts", 8, pass_cards=False)["turns"]) == {52}


# Limits


@pytest.mark.parametrize(
    ("name", "limit", "rules"),
    [("pig", "horizon", {"winscore": 20}), ("lines_of_action", "max_game_length", {})],
)
def test_a_game_is_won_on_its_last_move_and_unfinished_before_it(name, limit, rules):
    free = rows_of(name, 12, **rules)
    last = int(sorted(free["turns"][free["winner"] != NOBODY])[3])
    cut, in_time = rows_of(name, 12, **rules, **{limit: last}), free["turns"] <= last
    assert all(cut[in_time][n].tolist() == free[in_time][n].tolist() for n in cut.dtype.names)
    assert set(cut["ending"][~in_time]) == {UNFINISHED}


def test_a_pawn_that_arrives_on_the_last_move_of_quoridor_wins():
    game = pyspiel.load_game("quoridor(board_size=3)")

    def judged(words):
        state = game.new_initial_state()
        for word in words:
            state.apply_action(state.string_to_action(word))
        assert state.is_terminal()
        assert state.returns() == [0, 0]
        return JUDGES["quoridor"](state)

    dawdling = ["a3", "c1", "b3", "b1"] * 8
    assert judged([*dawdling, "a3", "b2", "a2", "b3"]) == [-1, 1]
    assert judged([*dawdling, "a3", "b2", "a2", "b1"]) is None


def test_the_seat_that_arrives_wins_quoridor_for_three():
    game = load_game("openspiel:quoridor")
    rules, winners = game.rules({"players": 3, "board_size": 5, "wall_count": 0}), set()
    for index in range(30):
        table, rng = game.table(rules), Random(index)
        while not table.over:
            mover = table.state.mover
            table.apply(rng.choice(table.legal_moves()))
        assert table.winner in (mover + 1, None)
        winners.add(table.winner)
    assert winners >= {1, 2, 3}


def test_hive_is_drawn_only_by_two_surrounded_queens():
    ends = [[*positions("hive(board_size=5)", Random(seed))][-1] for seed in range(12)]
    assert [surrounded_queens(end) for end in ends] == [abs(end.returns()[0]) for end in ends]
    assert {JUDGES["hive"](end) for end in ends if not end.returns()[0]} == {None}
    assert any(end.returns()[0] for end in ends)


def test_a_game_that_openspiel_cannot_take_further_is_unfinished():
    rows = rows_of("oware", 6, num_houses_per_player=14, num_seeds_per_house=14)
    assert set(rows["turns"][rows["ending"] == UNFINISHED]) == {1000}


# What a seat cannot see


@pytest.mark.parametrize(
    "name",
    [
        "hearts(can_lead_hearts_instead_of_qs=true)",
        "euchre",
        "oh_hell(players=4,num_tricks_fixed=7)",
        "bridge(use_double_dummy_result=false)",
        "leduc_poker(suit_isomorphism=true,players=3)",
        "bargaining(prob_end=0.1)",
        "colored_trails",
    ],
)
def test_a_redrawn_position_is_legal_and_looks_the_same_to_its_seat(name):
    rng, redraw = Random(1), REDRAWS[name.partition("(")[0]]
    for state in [state for _ in range(2) for state in [*positions(name, rng)][:-1]]:
        for seat in range(state.num_players()):
            world, again = redraw(state, seat, rng), state.get_game().new_initial_state()
            assert world.information_state_string(seat) == state.information_state_string(seat)
            assert world.current_player() == state.current_player()
            for action in world.history():
                assert action in again.legal_actions()
                again.apply_action(action)


def test_every_deal_that_fits_the_play_is_equally_likely():
    game = pyspiel.load_game("oh_hell(num_suits=2,num_cards_per_suit=6,num_tricks_fixed=3)")
    hands = ((0, 1, 2), (3, 5, 7), (4, 6, 9))  # even and odd cards are the two suits
    deal = [card for cards in zip(*hands, strict=True) for card in cards]
    state = played_out(game, [3, 2, *deal, 11, 12, 12, 12, 0, 3, 4])  # seat 1 cannot follow the 0
    unseen, rng = {5, 6, 7, 8, 9, 10}, Random(1)
    worlds = (REDRAWS["oh_hell"](state, 0, rng).history() for _ in range(1800))
    seen = Counter(
        (frozenset(each[3:11:3]) - {3}, frozenset(each[4:11:3]) - {4}) for each in worlds
    )
    assert seen.keys() == {
        (frozenset(second), frozenset(third))
        for second in combinations((5, 7, 9), 2)
        for third in combinations(unseen - set(second), 2)
    }
    assert 65 < min(seen.values()) < max(seen.values()) < 135


def test_secret_moves_and_ranks_are_redrawn_too():
    rng = Random(1)
    proposed = [*positions("colored_trails", rng)][1]
    assert len({REDRAWS["colored_trails"](proposed, 1, rng).history()[1] for _ in range(20)}) > 1
    dealt = played_out(pyspiel.load_game("leduc_poker(suit_isomorphism=true)"), [0, 1])
    assert {REDRAWS["leduc_poker"](dealt, 0, rng).history()[1] for _ in range(40)} == {0, 1, 2}


def test_the_default_bot_plays_hearts():
    game = load_game("openspiel:hearts")
    assert play(game, (game.default_bot, *("random",) * 3), 1).rows["turns"][0] >= 52


# Twins and the first player


def test_the_deal_settles_kuhn_poker_as_much_as_one_card_does(tmp_path):
    """Seat 1 wins 1/4 + 5/8 h, where h is 0, 1/2 or 1 by the one card that a twin keeps."""
    exact = (5 / 8) ** 2 / 6 / (9 / 16 * 7 / 16)
    with_both_cards = exact * 6 / 4
    found = swept(tmp_path, "kuhn_poker", "--games", 1000, "--twins", 1000)["metrics"]["settled.0"]
    assert found["low"] < exact < found["high"] < with_both_cards


def test_a_game_that_cannot_be_redrawn_is_not_called_settled(tmp_path):
    variant = swept(tmp_path, "liars_dice", "--games", 50)
    assert variant["metrics"]["settled.0"] is None
    assert any("unknown" in note and "cannot redraw" in note for note in variant["notes"])


@pytest.mark.parametrize(("name", "games"), [("chess", 30), ("einstein_wurfelt_nicht", 101)])
def test_the_first_player_may_be_seat_2(tmp_path, name, games):
    metrics = swept(tmp_path, name, "--games", games, "--twins", 0)["metrics"]
    second, first = (metrics[f"seat_wins.{seat}"]["value"] for seat in (1, 2))
    assert first != second
    assert metrics["first_player_edge"]["value"] == pytest.approx(first / (first + second) - 0.5)
