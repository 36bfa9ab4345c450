import numpy as np
import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.stats.minutes import mean_minutes, median_minutes
from sim.stats.pace import Pace, read_pace
from sim.stats.summarise import summarise
from sim.sweep.schema import LOG_ENTRY
from tests.stats.made_up import made_up_run, measured, move, race, table

STEADY = {"person_spread": 0, "decision_spread": 0}
FIXED = STEADY | {
    **{"turn": 2, "choice": 1, "move": 3, "roll": 4},
    **{"reveal": 1, "count": 2, "shake": 5, "gather": 1},
}


def logged(logs, seats=2, pace=FIXED):
    turns = [len({entry["turn"] for entry in log}) for log in logs]
    rows = table(seats, turns=turns, table_log=pl.Series(logs, dtype=pl.List(LOG_ENTRY)))
    return measured(rows, pace=pace)


def test_a_game_that_can_be_timed_by_hand():
    log = [
        move(1, 0, options=8, moved=2),  # thinks 2 + 3, moves 6
        move(1, 0, options=2, rolled=2),  # thinks 1 more, rolls 4 + 2
        # Thinks 2 + 2. The slowest counts for 1 + 6, then the slowest shakes for 5 + 3.
        move(2, 1, options=4, counted=[3, 2, 1], shaken=[3, 2, 0]),
        move(1, 2, options=1, moved=1, out=0b100),  # forced, moves 3; seat 3 waits from here
        move(2, 3, options=16, moved=1, out=0b100),  # thinks 2 + 4, moves 3
    ]
    games = logged([log], seats=3)
    seconds = {"thinking": 16, "moving": 12, "rolling": 6, "counting": 7, "shaking": 8}
    timed = games.minutes.table_time
    assert {name: 60 * spent for name, spent in timed.breakdown.items()} == pytest.approx(seconds)
    assert games.sample("minutes").value == pytest.approx(49 / 60)
    assert games.sample("minutes_median").value == pytest.approx(49 / 60)
    assert games.sample("waiting").value == pytest.approx(12 / 49 / 3)
    assert timed.seconds_a_turn == pytest.approx(49 / 4)


def test_how_a_turn_is_cut_into_moves_changes_nothing():
    whole = [move(1, 0, options=24, moved=2)]
    cut = [move(1, 0, 1), move(1, 0, 4, moved=1), move(1, 0, 6, moved=1)]
    first, second = (logged([log], pace={}).sample("minutes").value for log in (whole, cut))
    assert first == pytest.approx(second)


def test_each_seat_that_chooses_in_a_turn_looks_once():
    log = [move(1, 0, 2), move(2, 0, 2), move(1, 0, 2)]
    assert logged([log]).sample("minutes").value * 60 == pytest.approx(2 * 2 + 3)


def test_games_without_moves_or_logs():
    assert logged([[], [move(1, 0, moved=20)]]).sample("minutes").value == pytest.approx(0.5)
    assert logged([[]]).sample("minutes").value == 0
    assert measured(race(5, logs=False)).sample("minutes") is None


def test_people_vary_around_the_same_mean_and_repeat_with_the_seed():
    games = race(200, steps=20)
    steady = measured(games, pace=STEADY).sample("minutes").value
    varied = measured(games).sample("minutes")
    assert varied.estimate().low < steady < varied.estimate().high
    assert 0.1 < varied.spread / steady < 0.3
    assert measured(games).sample("minutes") == varied
    assert measured(games, seed=2).sample("minutes") != varied


def test_the_lengths_of_all_games_correct_the_sample():
    games = race(5000, steps=(5, 60))
    seconds = 2 + 3 + 3 + 5
    found = measured(games, pace=FIXED)
    assert found.minutes.table_time.games == 200
    assert found.sample("minutes").value == pytest.approx(games["turns"].mean() * seconds / 60)
    assert sum(found.minutes.table_time.breakdown.values()) == pytest.approx(
        found.sample("minutes").value
    )


def test_fewer_long_games_are_replayed():
    assert measured(race(100, steps=400)).minutes.table_time.games == 50


LENGTHS = {
    "skewed": lambda rng, games: rng.geometric(0.05, games),
    "a few stall": lambda rng, games: rng.poisson(25, games) + 500 * (rng.random(games) < 0.01),
}


@pytest.mark.parametrize("kind", LENGTHS)
@pytest.mark.parametrize("replayed", [60, 200])
def test_intervals_hold_when_later_turns_are_slower(kind, replayed):
    rng = np.random.default_rng(1)

    def timed(turns):
        return turns**1.2 * rng.lognormal(0, 0.2, len(turns))

    everything = timed(LENGTHS[kind](rng, 10**6))
    truths, covered = (everything.mean(), np.median(everything)), []
    for _ in range(400):
        turns = LENGTHS[kind](rng, 3000).astype(float)
        lengths = tuple(part.astype(float) for part in np.unique(turns, return_counts=True))
        sample = timed(turns[:replayed]), turns[:replayed], lengths
        found = mean_minutes(*sample).estimate(), median_minutes(*sample).estimate()
        covered.append([e.low <= truth <= e.high for e, truth in zip(found, truths, strict=True)])
    assert np.mean(covered, axis=0).min() >= 0.92


def test_calibration_matches_the_baseline_and_scales_the_rest():
    tables = {"base": race(300), "long": race(300, steps=(30, 60))}
    plain, timed = (
        summarise(run.manifest, run.scan)
        for run in (made_up_run(tables), made_up_run(tables, pace={"Median-Minutes": 12}))
    )
    assert plain.pace_scale is None
    assert timed.variant("base").metrics["minutes_median"].value == pytest.approx(12)
    before, after = (summary.variant("long").metrics["minutes"].value for summary in (plain, timed))
    assert after == pytest.approx(before * timed.pace_scale)
    alone = measured(tables["base"], pace={"median_minutes": 12})
    assert alone.sample("minutes_median").value == pytest.approx(12)


def test_presets_and_single_values():
    assert read_pace({}).model_dump() == Pace().model_dump()
    brisk = read_pace({"Preset": "Brisk", "move": 9})
    assert (brisk.preset, brisk.turn, brisk.shake, brisk.move) == ("brisk", 1, 3, 9)
    assert read_pace(brisk.model_dump()).model_dump() == brisk.model_dump()
    assert read_pace({"preset": "slow"}).choice == 3


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"shaek": 3}, "did you mean shake?"),
        ({"preset": "brsk"}, "did you mean brisk?"),
        ({"move": -1}, "move"),
        ({"move": True}, "move"),
        ({"move": float("nan")}, "move"),
        ({"move": "fast"}, "move"),
        ({"median_minutes": 0}, "median_minutes"),
        ({"move": 1, "Move": 2}, "twice"),
        ("brisk", "not a table"),
    ],
)
def test_a_bad_pace_is_refused(typed, message):
    with pytest.raises(InputError, match=r"^\[pace\]") as raised:
        read_pace(typed)
    assert message in str(raised.value)


def test_of_seats_that_choose_at_once_only_the_slowest_counts():
    log = [
        *(move(1, 0, options=2), move(2, 0, options=16), move(3, 0, options=4, moved=1)),  # 2 + 4
        move(3, 0, options=2, moved=1),  # alone, and in the same turn: 1
        *(move(1, 1, options=8), move(3, 1, options=1, moved=1)),  # 2 + 3
    ]
    waits = [True, True, False, False, True, False]
    logs = pl.Series([log], dtype=pl.List(LOG_ENTRY))
    rows = table(3, turns=[2], table_log=logs, **{"table_log.waits": [waits]})
    spent = measured(rows, pace=FIXED).minutes.table_time.breakdown
    assert (60 * spent["thinking"], 60 * spent["moving"]) == pytest.approx((6 + 1 + 5, 9))
