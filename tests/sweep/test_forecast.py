"""The forecast of a sweep's time. The clock is one that only the game moves."""

import re
from types import SimpleNamespace

import pytest

from sim.loading import load_game
from sim.sweep import timing
from sim.sweep.backlog import Backlog, Todo, todos_in
from sim.sweep.course import Course
from sim.sweep.forecast import Paces
from sim.sweep.herald import Herald
from sim.sweep.outlook import Outlook
from sim.sweep.plan import make_variant, plan
from sim.sweep.run import Run
from sim.sweep.spec import Sweep
from sim.sweep.tables import GAMES, TWINS
from sim.sweep.timing import Pace, Probe, Timing
from sim.sweep.training_files import TRIAL
from sim.sweep.trainings import TrainingStore, needed
from sim.sweep.workers import Threads
from tests.commands import ROOT, rulesweep

PIG = str(ROOT / "tests" / "released" / "games" / "pig.py")
TICKING = """
from sim.engine import GameRules, GameState, end_turn, finish

class Rules(GameRules): ...
class State(GameState): ...

def start(state, rules, rng): ...
def legal_moves(state, rules): return [0, 1]
def tick(seconds): ...

def apply(state, rules, move, rng):
    tick(0.001)
    end_turn(state)
    if state.turns == 60:
        finish(state, rng.randint(0, 1))

def pondering(moves):
    tick(1.0)
    return moves[0]

BOTS = {"pondering": pondering}
"""


@pytest.mark.parametrize(
    ("bots", "seconds"),
    [(["pondering"], 60), (["pondering", "random"], 30), (["mcts:100"], 60 * 100 * 30 * 0.001)],
)
def test_a_game_of_a_minute_is_timed_in_seconds(tmp_path, monkeypatch, bots, seconds):
    (tmp_path / "game.py").write_text(TICKING)
    game, now, timers = load_game(str(tmp_path / "game.py")), [0.0], {}

    def tick(step):
        now[0] += step
        for stop, due in list(timers.values()):
            stop(int(now[0] >= due))

    def timer(after, stop, _):
        timers[stop] = stop, now[0] + after
        return SimpleNamespace(start=lambda: None, cancel=lambda: timers.pop(stop))

    monkeypatch.setattr(game.module, "tick", tick)
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    monkeypatch.setattr(timing, "threading", SimpleNamespace(Timer=timer))
    pace, _ = Probe(make_variant(game, game.rules(), bots, 100), 1, 100).do(game, [0])
    assert pace.each == pytest.approx(seconds, rel=0.2) and now[0] < 4


def outlook(folder, each=1.0, training=None, workers=2, **asked):
    """Of a sweep of Pig on two cores, in which a game takes `each` seconds."""
    game = load_game(PIG)
    manifest = plan(game, Sweep.read({"game": PIG, "games": 4000, **asked}))
    run, paces, variants = Run(folder, manifest), Paces(), manifest.variants
    paces.add_probe(variants[0], Timing(Pace(each, 1.0)))
    lacking = {t: v for v in variants for t in needed(game, v, range(v.games))}
    course = Course(TrainingStore(run), lacking)
    if training:
        tenth = SimpleNamespace(share=0.1, played=400)
        course.record(course.take(1.0).training, tenth, training / 10)
    backlog = Backlog(todos_in(run, variants))
    return Outlook(game, run, variants, paces, course, backlog, Threads(game, workers))


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("sim.sweep.outlook.usable_cores", lambda: 2)


def advice(lines):
    return dict(re.findall(r"^  (\S.*?)  +saves (.*?),", "\n".join(lines), re.MULTILINE))


def test_a_long_sweep_is_told_what_each_change_would_save(tmp_path):
    lines = outlook(tmp_path, sweep={"target": "20,30"}, bots=["mcts:200"]).lines()
    assert lines[0] == (
        "This sweep will take about 2 h on 2 workers: 67 min for 8,000 games, "
        "53 min for 6,400 twins."
    )
    assert advice(lines) == {
        "--bots auto": "110 min",
        "--games 1000": "90 min",
        "--bots mcts:50": "90 min",
        "--scheduler ADDRESS": "60 min",
        "--twins 0": "53 min",
    }


def test_advice_that_does_not_apply_is_left_out(tmp_path):
    grid = {"target": "20,30,40", "head_start": "0,1,2"}
    lines = outlook(tmp_path, 0.02, workers=1, sweep=grid, twins=0).lines()
    assert advice(lines) == {
        "--games 1000": "9 min",
        "--workers 2": "6 min",
        "--one-at-a-time": "5.3 min",
    }
    assert len(outlook(tmp_path, 0.16).lines()) == 1  # just under ten minutes


def test_a_long_sweep_that_nothing_would_shorten_gets_no_advice(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.sweep.outlook.usable_cores", lambda: 16)
    (line,) = outlook(tmp_path, 900.0, workers=15, games=30, twins=0).lines()
    assert "about 30 min on 15 workers" in line


@pytest.mark.parametrize(
    ("kind", "precision", "ending"),
    [("sweep", None, ""), ("sweep", 0.02, " in this round"), (TRIAL, None, " in this round")],
)
def test_the_time_left_of_a_round_is_told_as_that(tmp_path, caplog, kind, precision, ending):
    herald = Herald(kind)
    herald.begin(outlook(tmp_path, games=None, precision=precision))
    meter = herald.meter(10, "games")
    meter.next_line = 0
    with caplog.at_level("INFO", "rulesweep"):
        meter.show(1, "about 9 s")
    assert caplog.messages[-1].endswith(f"1 of 10 games, about 9 s left{ending}")


def test_training_counts_at_its_longest(tmp_path):
    lines = outlook(tmp_path, 0.01, training=300.0, bots=["learned"]).lines()
    assert "up to 20 min on 2 workers: 20 min for 8 trainings (which may stop early)" in lines[0]
    assert set(advice(lines)) == {
        *("--bots learned:1000", "--trainings 4", "--bots auto", "--scheduler ADDRESS")
    }
    assert advice(lines)["--trainings 4"] == "10 min"


def test_with_precision_the_most_is_told_too(tmp_path):
    sweep = outlook(tmp_path, twins=0, games=None, precision=0.02)
    sweep.variants[0].games = 600
    lines = sweep.lines()
    assert "about 5 min" in lines[0] and "2,400 a variant" in lines[1] and "20 min" in lines[1]
    assert advice(lines)["--precision 0.04"] == "15 min"


def test_a_forecast_is_made_once_unless_it_proves_far_off(tmp_path, monkeypatch):
    sweep, said, now = outlook(tmp_path), [], [1.0]
    monkeypatch.setattr("sim.sweep.herald.time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr("sim.sweep.herald.is_shown", lambda: True)
    herald, meter = Herald("sweep"), SimpleNamespace(say=said.append, show=lambda *_: None)
    herald.begin(sweep)
    while order := herald.probe():
        order[1](SimpleNamespace(value=Timing()))
    for now[0], each, forecasts in [(2, 0, 0), (3, 0, 1), (9, 1.5, 1), (99, 9, 2), (199, 9, 2)]:
        sweep.paces.add_batch(sweep.variants[0], 10 * bool(each), 10 * each, 10 * each)
        herald.show_games(meter)
        assert len(said) == forecasts
    assert said[1][0].startswith("The rest will take")


def test_the_time_left_goes_by_each_line_ups_own_pace():
    game, paces = load_game(PIG), Paces()
    quick, slow, like_it = (
        make_variant(game, game.rules({"target": target}), [bot], 100)
        for target, bot in [(10, "random"), (10, "mcts:9"), (20, "mcts:9")]
    )
    todos = [Todo(each, [range(100)]) for each in (quick, slow)]
    todos.append(Todo(like_it, [range(100)], (GAMES, TWINS)))
    paces.add_batch(quick, 1, 0.5, 0.5)  # mostly fixed costs, which the next batch outgrows
    paces.add_batch(quick, 50, 0.5, 0.9)
    assert paces.cost(todos) is None
    paces.add_batch(slow, 1, 2.0, 2.5)
    assert paces.cost(todos) == pytest.approx((0, 1 + 200 + 200, 800))


def test_storing_a_batch_counts_only_once_it_is_large():
    game, paces = load_game(PIG), Paces()
    variant = make_variant(game, game.rules(), ["random"], 100)
    paces.add_batch(variant, 10, 0.0001, 0.3)
    assert paces.reckoner()(variant) == pytest.approx(1e-5)
    paces.add_batch(variant, 20_000, 0.2, 0.4)
    assert paces.reckoner()(variant) == pytest.approx(2e-5)


def test_a_real_sweep_makes_its_forecast(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.sweep.herald.FIRST_WORD", 0)
    monkeypatch.setattr("sim.sweep.herald.SHORT", -1)
    monkeypatch.setattr("sim.sweep.dispatch.SHOWN_APART", 0)
    words = ("sweep", PIG, "--games", 50, "--workers", 1, "--no-report", "--out", tmp_path)
    assert rulesweep(*words).stderr.count("This sweep will take about") == 1
    assert "will take" not in rulesweep(*words).stderr
