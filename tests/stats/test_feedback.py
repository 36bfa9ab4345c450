"""`snowball`, on real games whose feedback is known."""

import pytest

from sim.loading import load_game
from sim.stats.feedback import NEAR_THE_LINE, STREAKS
from sim.stats.snowballing import NO_CHECKPOINTS
from sim.stats.standings import read_blocks
from tests.stats.played import holds, played, races, written

WITHOUT_FEEDBACK = [
    {},
    {"players": 6},
    {"players": 3, "random_start": True},
    {"each_turn": True},
    {"players": 4, "each_turn": True, "random_start": True},
    {"twist": "growing", "players": 3},
    {"twist": "sixes"},
    {"twist": "sixes", "each_turn": True},
    {"twist": "strong_seat"},
    {"bots": ["strong", "scripted"]},
    {"bots": ["strong", "scripted", "random"], "players": 4},
    {"twist": "factions"},
    {"twist": "factions", "players": 6},
    {"twist": "late_factions", "players": 3},
    {"twist": "lots", "players": 4},
    {"twist": "capped"},
    {"twist": "stakes", "players": 3},
    {"twist": "one_mover"},
    {"twist": "sixes_at_once"},
    {"twist": "last_first", "rounds": 10},
    {"twist": "armour", "players": 6, "rounds": 8},
]


@pytest.mark.parametrize("race", WITHOUT_FEEDBACK, ids=str)
def test_a_race_without_feedback_has_no_snowball(race):
    snowball = played(races(), 6000, **race).sample("snowball")
    assert holds(snowball, 0)
    assert snowball.error < 0.01


def test_the_interval_covers_0_about_95_times_in_100():
    runs = [(race, seed) for race in WITHOUT_FEEDBACK for seed in range(10)]
    samples = (played(races(), 150, seed=seed, **race).sample("snowball") for race, seed in runs)
    covered = sum(holds(sample, 0, 0.95) for sample in samples)
    assert 0.91 < covered / len(runs) < 0.985


@pytest.mark.parametrize("each_turn", [False, True])
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(
    ("twist", "sign"),
    [("leader_bonus", 1), ("leader_turn", 1), ("interest", 1), ("straggler", -1)],
)
def test_feedback_is_found_with_its_sign(twist, sign, players, each_turn):
    snowball = played(races(), twist=twist, players=players, each_turn=each_turn).sample("snowball")
    assert sign * snowball.value > 5 * snowball.error


@pytest.mark.parametrize("players", [2, 5])
def test_interest_of_a_tenth_a_round_is_a_snowball_of_a_tenth_a_round(players):
    snowball = played(races(), 4000, twist="interest", players=players, rounds=8).sample("snowball")
    assert holds(snowball, 0.1)
    assert snowball.error < 0.003


def test_bluff_has_the_slope_of_its_whole_rounds_however_few_the_games():
    """Its standings change only as a round ends, so there the slope over rounds is sound."""
    runs = [played(load_game("bluff"), 250, seed=seed) for seed in range(16)]
    blocks = [block for run in runs for block in read_blocks(run.rows, 250, 4, 20)]
    by_rounds = sum((b.leads * b.changes).sum() for b in blocks) / sum(
        (b.leads**2).sum() for b in blocks
    )
    by_goes = sum(run.sample("snowball").value for run in runs) / len(runs)
    assert by_goes == pytest.approx(by_rounds, rel=0.1)


def test_luck_that_runs_in_streaks_is_no_snowball():
    found = played(races(), 6000, twist="missed_turn", rounds=10).snowballing
    assert holds(found.snowball, 0)
    assert (found.notes, found.change_curve) == ([STREAKS], [])


def test_it_is_said_if_the_finish_line_is_never_far():
    assert played(races(), twist="sixes", goal=24).snowballing.notes == [NEAR_THE_LINE]
    assert played(races()).snowballing.notes == []


def test_the_curve_is_flat_without_feedback_and_climbs_with_it():
    flat = played(races(), 4000, twist="strong_seat", each_turn=True).snowballing.change_curve
    assert len(flat) > 8
    assert all(abs(point.change.value) < 1.7 * point.change.margin for point in flat)
    steep = played(races(), 4000, twist="interest", rounds=8).snowballing.change_curve
    assert all(abs(p.change.value - p.lead / 10) < 1.7 * p.change.margin + 1e-9 for p in steep)
    assert steep[0].change.high < 0 < steep[-1].change.low


RACE = """
    class State(GameState):
        at: list[int]
        faction: list[str] = tag("Who is who.", names=("slow", "quick"))
    def start(state, rules, rng):
        state.at, state.faction = [0, 0], rng.sample(["slow", "quick"], 2)
    def legal_moves(state, rules): return ["roll"]
    def apply(state, rules, move, rng):
        state.at[state.mover] += rng.randint(1, 6) + 2 * (state.faction[state.mover] == "quick")
        state.mover = 1 - state.mover
        if state.mover == 0:
            end_turn(state)
            if state.turns == 6:
                finish(state, int(state.at[1] > state.at[0]))
"""


def test_a_plain_game_has_its_tags_allowed_for(tmp_path):
    game = written(tmp_path, RACE + "    def standing(state, rules, seat): return state.at[seat]")
    snowball = played(game, 600, ["random"]).sample("snowball")
    assert holds(snowball, 0)
    assert snowball.error < 0.015


def test_a_standing_that_works_only_at_checkpoints_costs_only_the_snowball(tmp_path):
    fussy = "    def standing(state, rules, seat): return state.at[seat] / (state.mover != 1)"
    games = played(written(tmp_path, RACE + fussy), 60, ["random"])
    assert games.sample("snowball") is None
    assert "ZeroDivisionError" in games.snowballing.notes[0]
    assert games.sample("leader_wins.50").games > 40
    assert games.sample("first_player_edge").games == 60


def test_a_game_that_counts_neither_turns_nor_checkpoints_is_told_so(tmp_path):
    text = RACE.replace("end_turn(state)", "pass").replace("state.turns == 6", "max(state.at) > 30")
    text += "    def standing(state, rules, seat): return state.at[seat]"
    games = played(written(tmp_path, text), 60, ["random"], twins=True)
    assert (games.snowballing.prediction, games.snowballing.notes) == (None, [NO_CHECKPOINTS])
    assert games.sample("settled.0") and not games.sample("settled.50")
    assert "never counts a turn" in games.settled.notes[0]


def test_a_game_for_one_has_no_snowball_and_no_note():
    alone = played(races(), 50, players=1).snowballing
    assert (alone.snowball, alone.notes) == (None, [])
