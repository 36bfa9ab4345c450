import pytest

from sim.engine.play.batch import Batch
from sim.inputs.errors import InputError
from sim.loading import explain_fault, game_files, load_game
from tests.games.files import COMPILED, PLAIN, POKER, ROOT, listed, play, run_json, write

BOTS = '''
def careful(table, moves, memory, state):
    """Plays as the scripted bot does, going by the moves' descriptions."""
    assert memory.setdefault("turns", 0) <= state.turns
    memory["turns"] = state.turns
    wanted = "holds" if state.at_stake >= 20 else "rolls"
    return next(move for move in moves if table.describe(move).startswith(wanted))

def dicey(moves, rng):
    return rng.choice(moves)

def seer(table, moves, state):
    """Rolls only if the roll goes well on a copy."""
    trial = table.copy()
    trial.apply(moves[0])
    state.scores[state.mover] = 999
    return moves[0] if trial.state.at_stake else moves[-1]

def unruly(state):
    return "jump"

def broken(state):
    return state.nothing

def greedy(position):
    pass
'''


@pytest.fixture(params=[PLAIN, COMPILED], ids=["plain", "compiled"])
def folder(request, tmp_path):
    write(tmp_path / "pig.py", request.param)
    write(tmp_path / "bots.py", BOTS)
    return tmp_path


@pytest.mark.parametrize(
    ("own", "twin"), [("bots.py:careful", "scripted"), ("bots.py:dicey", "random")]
)
def test_a_bot_that_plays_like_one_of_the_games_gives_the_same_games(folder, own, twin):
    game = load_game("pig.py", folder, [own, "mcts:5"])
    kept = {"standings_until": 99, "logs_until": 99, "rotate": True}
    ours, theirs = (
        play(game, (bot, "mcts:5", "random"), 9, {"players": 3, "target": 30}, **kept)
        for bot in (own, twin)
    )
    assert listed(ours) == listed(theirs)
    assert ours.log.tobytes() == theirs.log.tobytes()
    assert ours.standings.tobytes() == theirs.standings.tobytes()
    table = game.table(game.rules())
    table.state.at_stake = 25
    assert [table.choose(own, s) for s in range(9)] == [table.choose(twin, s) for s in range(9)]
    assert game.holds_gil((own, "random"))


def test_a_bot_neither_foresees_the_dice_nor_changes_the_game(folder):
    game = load_game("pig.py", folder, ["bots.py:seer"])
    played = play(game, ("bots.py:seer",) * 2, 30, standings_until=99, logs_until=99)
    assert played.standings.max() < 60
    assert played.rows["busts"].sum() / len(played.log) > 0.1  # a seer would bust in under 0.05


def test_a_bot_sees_only_a_redrawn_copy(tmp_path):
    spy = "def spy(state, seat): return 'bet' if state.cards[1 - seat] == 0 else 'pass'"
    write(tmp_path / "poker.py", POKER)
    write(tmp_path / "spy.py", spy)
    write(tmp_path / "cheat.py", "def cheat(state, seat): return int(state.card[1 - seat])")
    game = load_game("poker.py", tmp_path, ["spy.py:spy"])
    table = game.table(game.rules())
    table.state.cards = [1, 0, 2]
    assert {table.choose("spy.py:spy", seed) for seed in range(20)} == {"bet", "pass"}
    game = load_game(str(ROOT / "tests/engine/guessing.py"), tmp_path, ["cheat.py:cheat"])
    rows = play(game, ("cheat.py:cheat",) * 2, 30).rows
    assert rows["hits"].sum() / rows["turns"].sum() == pytest.approx(0.25, abs=0.08)


def test_a_bot_has_a_code_of_its_own_and_loads_again_from_its_source(folder):
    alone, game = load_game("pig.py", folder), load_game("pig.py", folder, [" bots.py:Careful"])
    name = game.bot_name("bots.py:Careful ")
    assert game.bot_sources == {name: f"{folder / 'bots.py'}:careful"}
    assert (game.code, alone.bot_sources) == (alone.code, {})
    assert game_files(game) == [folder / "pig.py", folder / "bots.py"]
    assert load_game(game.source, bots=game.bot_sources).bot_code == game.bot_code
    write(folder / "bots.py", BOTS.replace(">= 20", ">= 21"))
    assert load_game(game.source, bots=game.bot_sources).bot_code != game.bot_code


def test_a_bot_that_imports_its_game_gets_the_same_classes(tmp_path):
    write(tmp_path / "poker.py", POKER)
    bot = "import poker\ndef bot(state): return 'bet' if isinstance(state, poker.State) else ''"
    write(tmp_path / "bot.py", bot)
    game = load_game("poker.py", tmp_path, ["bot.py:bot"])
    assert play(game, ("bot.py:bot",) * 2, 1).rows["turns"] == [2]


@pytest.mark.parametrize(
    ("bot", "said"),
    [
        ("unruly", "line 19: the bot bots.py:unruly in seat 2 chose the illegal move 'jump'"),
        ("broken", "line 23: crashed with AttributeError"),
    ],
)
def test_a_bots_fault_names_its_line(folder, bot, said):
    game = load_game("pig.py", folder, [f"bots.py:{bot}"])
    batch = Batch(game.rules(), ("random", f"bots.py:{bot}"), end=3)
    assert explain_fault(game, batch, game.play(batch)).startswith(f"bots.py, {said}")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("bots.py", "as in bots.py:careful"),
        ("bots.py:carefull", "did you mean careful"),
        ("bot.py:careful", "did you mean bots.py"),
        ("bots.py:greedy", "greedy takes position"),
    ],
)
def test_a_bot_that_cannot_be_had_is_bad_input(tmp_path, typed, said):
    write(tmp_path / "bots.py", BOTS)
    with pytest.raises(InputError, match=said):
        load_game(write(tmp_path / "pig.py", PLAIN), tmp_path, [typed])


def test_processes_play_the_same_games_as_one_worker(tmp_path):
    game, bot = ROOT / "configs/games/tic_tac_toe.py", f"{ROOT}/configs/games/own_bot.py:greedy"
    sweep = ("sweep", game, "--bots", f"{bot},random", "--games", 200, "--no-report")
    one, two = (run_json(*sweep, "--workers", n, "--out", tmp_path / str(n)) for n in (1, 2))
    assert one["variants"] == two["variants"]
    assert run_json("replay", tmp_path / "2", "--game", 7)["matches_stored"]


def test_all_that_is_slow_to_compile_is_compiled_before_a_users_bot_plays(tmp_path, caplog):
    write(tmp_path / "pig.py", COMPILED.replace(">= 20", ">= 21"))
    write(tmp_path / "bots.py", BOTS)
    game, bots = load_game("pig.py", tmp_path, ["bots.py:careful"]), ("bots.py:careful", "scripted")
    caplog.set_level("INFO", "rulesweep")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESWEEP_CACHE", str(tmp_path / "cache"))
        game.prepare(game.rules(), bots)
        compiled = set((tmp_path / "cache" / "code").iterdir())
        play(game, bots, 2)
    assert set((tmp_path / "cache" / "code").iterdir()) == compiled
    assert len(caplog.messages) == 1
