"""Games whose true figures are known."""

from pathlib import Path

import numpy as np
import pytest

import sim
from sim.stats.paired import paired_change
from sim.stats.trainings import Split
from sim.studies.impact.records import Records
from sim.sweep.run import Run
from tests.studies.impact.small_games import BLANK, DOOM, GOALS, HAND, KEYS, LAST, RARE, written

STALL = Path(__file__).with_name("stall.py")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def impact(game=STALL, bots="greedy", games=400, sweep=None, moves=(), trainings=None, **rules):
    options = {"bots": bots, "games": games, "moves": moves, "trainings": trainings}
    found = sim.run_impact(game, sweep, rules=rules, workers=1, report=False, **options).summary
    first = found["variants"][0]
    return {move["name"]: move for move in first["moves"]}, first, found


def holds(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def verdicts(moves):
    return {name: move["verdict"] for name, move in moves.items()}


def test_planted_cards_are_found_and_games_go_where_the_verdict_is_open():
    moves, variant, found = impact(stall="planted", gem=8, games=1600)
    assert (moves["Gem"]["verdict"], moves["Curse"]["verdict"]) == ("must_take", "trap")
    assert {moves[name]["verdict"] for name in ("Axe", "Bow", "Cap")} <= {"unused", "unclear"}
    assert holds(moves["Gem"]["banned"], -0.24) and holds(moves["Curse"]["forced"], -0.33)
    assert holds(moves["Dud"]["forced"], -0.09) and holds(moves["Gem"]["worth"], 0.24)
    assert moves["Dud"]["games"] == {"banned": 200, "forced": 1600}
    assert moves["Dud"]["verdict"] == "unclear" and moves["Curse"]["games"]["forced"] == 200
    assert (moves["Gem"]["price"], moves["Curse"]["price"]) == ("cheap", "dear")
    assert (moves["Gem"]["taken"]["value"], moves["Dud"]["offered"]["value"]) == (1, 1)
    assert all(holds(slip, -0.6 / 6 - 0.01) for slip in variant["slips"].values())
    assert found["findings"][0].startswith("Gem is a must, and stands out for its “cost” of 1.")


def test_where_no_card_does_anything_none_is_found_to():
    moves, variant, found = impact(bots="random")
    assert set(verdicts(moves).values()) == {"fair"}
    assert all(holds(move[side], 0) for move in moves.values() for side in ("banned", "forced"))
    assert all(holds(slip, 0) for slip in variant["slips"].values())
    assert "A single slip is not shown to cost anything." in found["findings"][-1]


@pytest.mark.parametrize("bot", ["greedy", "random"])
def test_two_identical_cards_get_one_verdict_and_do_not_hide_each_other(bot):
    moves, variant, found = impact(stall="twins", bots=bot, games=800)
    assert moves["Left"]["verdict"] == moves["Right"]["verdict"] == "fair"
    assert moves["Right"]["stands_in_for"] == ("Left" if bot == "greedy" else None)
    assert holds(variant["joint_bans"][0]["banned"], -0.36 if bot == "greedy" else -0.24)
    assert found["findings"][0].startswith("A seat must take one of Left and Right")


def test_a_card_is_no_must_just_because_the_bot_has_not_heard_of_its_twin():
    moves, _, _ = impact(stall="twins", bots="priority:Left+Other")
    assert moves["Left"]["verdict"] == moves["Right"]["verdict"] == "fair"
    assert holds(moves["Left"]["banned_unadapted"], -0.36)


def test_strong_twins_without_columns_are_banned_together_too(tmp_path):
    game = written(
        tmp_path,
        STALL.read_text()
        .replace("cost: int", "cost: str")
        .replace("return STALLS[rules.stall]", "return [card.name for card in STALLS[rules.stall]]")
        .replace('rules.gem if card.name == "Gem" else card.points', '12 * (card != "Other")'),
    )
    moves, variant, found = impact(game, stall="twins")
    assert moves["Left"]["columns"] == {} and variant["joint_bans"][0]["moves"] == ["Left", "Right"]
    assert [each for each in found["findings"] if "Left" in each] == found["findings"][:1]


def test_a_rare_card_is_judged_by_the_seats_that_get_it(tmp_path):
    moves, _, found = impact(written(tmp_path, RARE), "eager", 2000, moves="Doom")
    doom = moves["Doom"]
    assert doom["verdict"] == "must_take" and doom["banned"]["value"] > -0.1
    assert holds(doom["worth"], 0.5) and "of the seats get the choice" in found["findings"][0]


def test_a_hand_that_is_played_out_is_not_said_to_hold_harmless_cards(tmp_path):
    moves, _, found = impact(written(tmp_path, HAND), "first", 200)
    assert moves["Dragon"]["only_delayed"] and "measures timing" in found["findings"][0]
    as_tuples = written(tmp_path, HAND.replace("(card)", '("play", card)'))
    assert (
        "play stands for Dragon and Rat together"
        in impact(as_tuples, "first", 20)[2]["warnings"][-1]
    )


def test_the_endgame_of_a_long_game_is_late_and_that_of_a_short_one_too(tmp_path):
    _, variant, _ = impact(written(tmp_path, LAST), "first", 800, moves="good")
    early, middle, late = variant["slips"].values()
    assert early["value"] == middle["value"] == 0 and late["high"] < 0


def test_a_blank_card_that_turns_up_in_won_games_is_found_to_do_nothing(tmp_path):
    moves, _, found = impact(written(tmp_path, BLANK), "eager")
    blank = moves["Blank"]
    assert holds(blank["offered"], 0.5) and blank["verdict"] == "fair"
    assert blank["banned"]["value"] == blank["forced"]["value"] == 0
    assert blank["banned"]["low"] < 0 < blank["banned"]["high"]
    assert "little or no difference" in found["findings"][0]


def test_the_card_by_which_the_game_is_won_is_not_called_too_cheap(tmp_path):
    moves, _, found = impact(written(tmp_path, GOALS), "keen", 200)
    goal = moves["Goal"]
    assert (goal["verdict"], goal["lost_ending"], goal["price"]) == ("must_take", "finished", None)
    assert goal["beats_dearer"] == ["Jog", "Rest"]
    assert found["findings"][0].startswith("Goal is needed to win the game")


def test_a_card_that_the_bot_misjudges_is_called_neither_fair_nor_unused():
    moves, _, found = impact(stall="odd", bots="last", games=200)
    assert set(verdicts(moves).values()) == {"unclear"}
    assert "is better than this bot thinks" in found["findings"][0]


def test_slips_cost_only_where_choices_count():
    _, variant, found = impact(stall="planted", counts_from=2, moves="Gem")
    early, middle, late = variant["slips"].values()
    assert early["value"] == middle["value"] == 0 and late["high"] < 0 and holds(late, -0.86 / 6)
    assert "costs something only late" in found["findings"][-1]


def test_a_slip_is_not_credited_with_the_bad_luck_that_it_happens_to_avoid(tmp_path):
    _, variant, _ = impact(written(tmp_path, DOOM), "calm", 2000, moves="wait")
    assert all(holds(slip, 0) and slip["high"] < 0.1 for slip in variant["slips"].values())


def test_a_learner_finds_the_other_way_before_a_move_is_called_a_must(tmp_path):
    game = written(tmp_path, KEYS.replace("0.6", "0.99"))
    moves, _, _ = impact(game, "learned:1200", 200, moves="door,window", trainings=4)
    door = moves["door"]
    assert door["banned_unadapted"]["value"] < -0.3 and door["verdict"] != "must_take"
    assert door["banned"]["value"] > -0.1


def test_a_learner_that_adapts_keeps_what_it_knew_and_a_real_loss_stays():
    moves, _, _ = impact(
        stall="planted", bots="learned:1200", games=200, moves="Gem", trainings=4, gem=16
    )
    assert moves["Gem"]["banned_unadapted"] and moves["Gem"]["verdict"] == "must_take"
    run = Run.open(next(Path("runs").iterdir()))
    control = next(v for v in run.manifest.variants if v.name.endswith("free, adapted"))
    assert Records(run, control).taken("Gem", 0.95).value > 0.9


def test_a_search_that_stands_in_for_a_stubborn_bot_is_not_taken_for_the_ban():
    moves, _, found = impact(stall="twins", bots="stubborn", games=40, moves="Left")
    assert abs(moves["Left"]["banned"]["value"]) < 0.15
    assert "The bot would not keep to the ban on Left." in found["warnings"][0]


@pytest.mark.parametrize(
    "rules, measure, truth",
    [
        ({"sides": "teams", "players": 4}, "wins", -0.36),
        ({"sides": "together"}, "wins", -0.36),
        ({"sides": "score", "players": 1}, "score", -36),
    ],
)
def test_a_seat_gets_what_its_side_gets(rules, measure, truth):
    moves, variant, _ = impact(stall="planted", moves="Gem", games=200, **rules)
    assert variant["measure"] == measure and moves["Gem"]["verdict"] == "must_take"
    assert holds(moves["Gem"]["banned"], truth)


def test_where_nobody_ever_wins_no_move_is_called_fair():
    moves, _, found = impact(sides="none", games=100)
    assert set(verdicts(moves).values()) == {"unclear"} and "Nobody won" in found["warnings"][0]


def test_a_change_of_a_card_shows_in_its_worth_and_an_idle_rule_does_not():
    sweep = {"gem": [12, 0], "sides": ["seats", "idle"]}
    _, _, found = impact(stall="planted", sweep=sweep, moves="Gem", games=200)
    shifts = {each["variant"]: each for each in found["comparisons"]}
    assert [each["significant"] for each in shifts.values()] == [False, True, True]
    assert holds(shifts["gem=0 sides=seats"]["difference"], -0.36)


@pytest.mark.parametrize("par, bites, games", [(0.5, 1, 60), (0.5, 0.3, 250), (0.2, 0.06, 250)])
def test_the_interval_of_a_change_covers_its_truth(par, bites, games):
    """A seat that is 10 points above or below par drops to 5% where the restraint bites."""
    rng, index, covered = np.random.default_rng(5), np.arange(games), 0
    for _ in range(300):
        free = (rng.random(games) < par + np.where(index % 2, 0.1, -0.1)) * 1.0
        treated = np.where(rng.random(games) < bites, rng.random(games) < 0.05, free)
        change = paired_change(index, treated - free, free - par, 1, (-par, 1 - par), Split(), "")
        low, high = change.estimate(0.95).bounds
        covered += low <= (0.05 - par) * bites <= high
    assert covered >= 277
