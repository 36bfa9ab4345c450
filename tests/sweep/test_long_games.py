"""Memory does not follow the length of the games, and what is too large to store is named."""

import json
from functools import partial

import numpy as np
import polars as pl
import pytest
from numba.core import config
from numba.core.errors import TypingError

from sim.engine.compiled.entries import Entry
from sim.engine.play import batch
from sim.report.figures import from_game
from sim.stats import coin_toss, feedback, parts, standings
from sim.stats.turn_order import _from_logs
from sim.sweep import backlog, jobs, resuming
from sim.sweep.run import Run
from sim.workflows import balance, report_replays
from sim.workflows.balance import summary_of
from tests.commands import rulesweep, stored_games

RACE = """
from sim.engine import *
class Rules(GameRules):
    length: int = variant(30, doc="The fewest turns.")
    steps: int = variant(1, doc="Checkpoints to a turn.")
class State(GameState):
    points: list[int]
    n: int = counter("A number.")
    f: float = counter("A fraction.")
    items: list[int] = counter("A list.", by_seat=False)
    d: dict[str, int] = counter("A dict.")
def start(state, rules, rng):
    state.points, state.mover = [0, 0], rng.randrange(2)
def legal_moves(state, rules): return [0, 1]
def standing(state, rules, seat): return state.points[seat]
def apply(state, rules, move, rng):
    state.points[state.mover] += rng.randrange(3)
    state.checkpoints += 1
    state.turns = state.checkpoints // rules.steps
    state.mover = 1 - state.mover
    if state.turns >= rules.length and rng.random() < 0.2:
        {}
        finish(state, int(state.points[1] > state.points[0]))
"""
COMPILED = """
from typing import Annotated
from sim.engine import *
MAX_MOVES = 1
class State(GameState):
    coins: Annotated[int, "i1"] = counter("Coins.")
    bag: Annotated[Ints, "u2", (3,)] = counter("Stones.", by_seat=False)
    f: float = counter("A fraction.")
@kernel
def start(state, rules, rng): state.mover = 0
@kernel
def legal_moves(state, rules, moves):
    moves[0] = 0
    return 1
@kernel
def apply(state, rules, move, rng):
    {}
    end_turn(state)
    if state.turns >= 20:
        finish(state, 0)
"""


@pytest.fixture
def sweep(tmp_path):
    def play(*words, code="pass", text=RACE, out="run", games=60, status=0):
        (game := tmp_path / "race.py").write_text(text.format(code))
        options = ["--bots", "random", "--workers", 1, "--no-report", "--games", games]
        said = rulesweep("sweep", game, *words, *options, "--out", tmp_path / out, status=status)
        return Run.open(tmp_path / out), said.stderr

    return play


def measured(run):
    return json.loads((run.path / "summary.json").read_text())["variants"]


def test_a_batch_keeps_to_its_room_and_the_games_stay_the_same(sweep, monkeypatch):
    roomy, _ = sweep()
    sizes, play_job = [], jobs.play_job

    def watched(*arguments):
        frames, played = play_job(*arguments)
        sizes.append(played.recorded)
        return frames, played

    def little_room(*arguments, make=batch._recording):
        made = make(*arguments)
        return made._replace(standings=made.standings[:1], log=made.log[:1], goes=made.goes[:1])

    monkeypatch.setattr(jobs, "play_job", watched)
    monkeypatch.setattr(batch, "_recording", little_room)
    monkeypatch.setattr(jobs, "BATCH_BYTES", 15_000)
    tight, _ = sweep(out="tight")
    assert max(sizes) < 60_000 < sum(sizes) / 4
    assert stored_games(tight.path).equals(stored_games(roomy.path))
    assert measured(tight) == measured(roomy)

    game = balance.stored_game(roomy)
    assert resuming.files_if_the_same(roomy, game) == []
    monkeypatch.setattr(jobs, "games_frame", partial(one_turn_more, jobs.games_frame, 59))
    assert resuming.files_if_the_same(roomy, game) is None


def one_turn_more(make, game, *arguments):
    return make(*arguments).with_columns(pl.col("turns") + (pl.col("game") == game))


def test_the_next_batch_is_cut_to_what_the_last_took(sweep):
    todo = backlog.Todo(sweep(games=1)[0].manifest.variants[0], [range(1000)])
    waiting = backlog.Backlog([todo])
    waiting.record(todo, 100, 0.001, 20 * backlog.BATCH_BYTES)
    assert waiting.take(1.0, 1) == (todo, range(5))
    waiting.put_back(todo, range(3, 5))
    assert [waiting.take(1.0, 1)[1] for _ in range(2)] == [range(3, 5), range(5, 10)]


def test_reading_in_parts_changes_no_measure(sweep, monkeypatch):
    run, _ = sweep("length=2", "steps=20")
    rows = run.scan(run.manifest.variants[0])
    monkeypatch.setattr(standings, "BLOCK", 500)
    whole, starters = summary_of(run).to_json(), _from_logs(rows)
    monkeypatch.setattr(standings, "READ", 1_000)  # by its turns, the run would be one reading
    monkeypatch.setattr(parts, "MOVES_READ", 300)
    read, split = [], standings._split
    monkeypatch.setattr(standings, "_split", lambda *a: read.append(len(a[0])) or split(*a))
    assert summary_of(run).to_json() == whole
    assert len(read) > 4 and sum(read) == 60
    assert _from_logs(rows)[0].equals(starters[0]) and _from_logs(rows)[1] == starters[1]


def test_the_snowball_says_which_games_are_too_long_for_it(sweep, monkeypatch):
    run, _ = sweep(games=8)
    assert not any("so long" in note for note in summary_of(run).variants[0].notes)
    for module in (standings, feedback):
        monkeypatch.setattr(module, "BLOCK", 50)
    assert feedback.TOO_LONG.format(8) in summary_of(run).variants[0].notes


def test_a_report_takes_no_more_of_long_games_than_it_has_room_for(sweep, monkeypatch):
    run, _ = sweep()
    summary, game = summary_of(run), balance.stored_game(run)
    rows, seen = run.scan(run.manifest.variants[0]), []

    def fair(at, _):
        seen.append(at)
        return [0.5, 0.5]

    (variant,), fewer = from_game._variant_games(run, summary, game)
    assert (len(variant.games), fewer) == (60, "")
    monkeypatch.setattr(from_game, "MOVES", 350)
    (variant,), fewer = from_game._variant_games(run, summary, game)
    assert len(variant.games) == 10 and "the first 10." in fewer

    monkeypatch.setattr(coin_toss, "MOST_CHECKPOINTS", 1)
    ((chance, won),) = coin_toss.against_coin(rows, fair, None)
    assert seen == [[0, 0]] and chance == won.value == 0.5

    monkeypatch.setattr(report_replays, "MOST_MOVES", 31)
    offered = report_replays.report_replays(run, summary, game).offered
    shown = {each.notable.kind: each.replay is not None for each in offered}
    assert shown["shortest"] and not shown["longest"]


@pytest.mark.parametrize(
    ("limit", "most", "words"),
    [
        ("MOST_STANDINGS", 82, "41 checkpoints or goes with 2 seats"),
        ("MOST_LOGGED", 40, "40 moves"),
    ],
)
def test_a_game_past_the_limit_is_refused_but_a_stored_one_replays(
    sweep, monkeypatch, limit, most, words
):
    run, _ = sweep()
    first = stored_games(run.path).filter(pl.col("turns") > 40)["game"][0]
    monkeypatch.setattr(batch, limit, most)
    cut, said = sweep(out="cut", status=1)
    assert f"game {first} is too long to store: the limit is {words};" in said
    assert cut.stored_games == first
    replay = rulesweep("replay", run.path, "--game", first, "--json").stdout
    assert json.loads(replay)["matches_stored"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("state.n = 2**63", "the counter n is 9223372036854775808, but"),
        ("state.n = 10**5000", "the counter n is a number of 16,610 bits"),
        ("state.d['a'] = 10**5000", "the counter d has a number of 16,610 bits"),
        (
            "state.f = float('inf')",
            "the counter f is inf, but must be a number or None, and finite",
        ),
        ("state.items = range(10**7)", "the counter items has 10,000,000 items"),
        ("state.points[0] = 10**400", "standing returned a number of 1,329 bits, which is too"),
        ("finish_by_score(state, [10**5000, 1])", "a number of 16,610 bits, too large to store"),
        ("state.turns = 2**31", "state.turns is too large to store in game 0"),
        ("state.checkpoints = 10**15", "game 0 is too long to store"),
        ("raise MemoryError", "line 22: memory ran out"),
    ],
)
def test_what_is_too_large_to_store_is_named_with_its_game(sweep, code, words):
    _, said = sweep("length=1", code=code, status=1)
    assert words in said and "--game 0" in said


def test_a_standing_too_large_to_measure_is_named_once(sweep):
    assert "standing" not in sweep(games=5, out="plain")[1]
    _, said = sweep(code="state.points[0] = 1e200", games=5)
    assert said.count("A standing is 1e+200 in game 0 of default") == 1


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("state.coins += 15", 1, 'coins is 300, but its type "i1" holds only -128 to 127'),
        ("state.coins += 5 + below(rng, 3)", 1, "the counter coins is 130, but"),
        ("state.bag[2] -= 1", 1, 'bag is -20, but its type "u2" holds only 0 to 65,535'),
        ("state.coins -= 6", 0, ""),
        ("state.f = np.inf", 0, "The counter f is inf in game 0"),
        ("state.f = np.nan", 0, "The counter f is nan in game 0"),
    ],
)
def test_a_compiled_games_counter_that_cannot_be_stored_is_named(
    sweep, monkeypatch, code, status, words
):
    monkeypatch.setattr(config, "DISABLE_JIT", True)
    _, said = sweep("--twins", 0, code=code, text="import numpy as np" + COMPILED, status=status)
    assert words in said and ("counter" in said) == bool(words)


def test_code_that_insists_on_a_counters_declared_type_gets_it(sweep, monkeypatch):
    def fixed(entry, *examples):
        states = [each for each in examples if isinstance(each, np.record)]
        if any("bag" in each.dtype.names and each.bag.dtype != np.uint16 for each in states):
            raise TypingError("cannot unify")
        return entry.py_func

    monkeypatch.setattr(Entry, "fixed", fixed)
    run, said = sweep("--twins", 0, code="state.bag[1] += 2", text=COMPILED, games=2)
    assert stored_games(run.path)["bag"].to_list() == [[0, 40, 0]] * 2
    assert said.count("would go unnoticed") == 1


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        RuntimeError("can't start new thread"),
        ImportError("libz.so: failed to map segment from shared object"),
        pl.exceptions.PanicException("could not spawn threads"),
    ],
)
def test_memory_that_runs_out_in_a_worker_gets_a_message(sweep, monkeypatch, error):
    def refused(*_):
        raise error

    monkeypatch.setattr(jobs, "games_frame", refused)
    _, said = sweep(status=1)
    assert "rulesweep: memory ran out" in said and "Any finished games are kept" in said
