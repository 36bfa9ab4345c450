import shlex

import polars as pl
import pytest

from sim.loading import built_in_names, explain_error, load_game, timeouts
from tests.games.files import COMPILED, PLAIN, POKER, ROOT, edited, line_of, run, run_json, write

ROLL, SCORES = "die = rng.randint(1, 6)", "state.scores = [0] +"
TOP, MOVES = "DEFAULT_GAMES = 2000", 'return ["roll", "hold"] if state.at_stake else ["roll"]'
UNSEEN = "unseen = [card for card in range(3) if card != state.cards[seat]]"
DEALT = "state.cards[1 - seat], state.cards[2] = rng.sample(unseen, 2)"
SHARED = "class Pot:\n    n = 0\n    def __deepcopy__(self, memo): return self"

# By name: the kind of problem, a piece of the line at fault, and the game.
FAULTS = {
    "a crash at one end of a range": (
        "crash",
        "1 // (rules.players",
        edited(PLAIN, ROLL, f"{ROLL} + 0 * (1 // (rules.players - 6))"),
    ),
    "a crash in describe": (
        "crash",
        "state.steak",
        edited(PLAIN, "{state.at_stake}", "{state.steak}"),
    ),
    "a crash in a bot": (
        "crash",
        "state.steak",
        edited(PLAIN, "state.at_stake >= 20", "state.steak"),
    ),
    "an exit": ("crash", "raise SystemExit", edited(PLAIN, ROLL, "raise SystemExit")),
    "no legal move": (
        "no_legal_move",
        "def legal_moves",
        edited(PLAIN, MOVES, 'return ["roll"] if state.at_stake < 18 else []'),
    ),
    "a game without an end": (
        "never_ends",
        "def apply",
        edited(POKER, "state.said.append(move)", "state.said = []"),
    ),
    "only a limit ends it": (
        "never_ends",
        "def apply",
        edited(PLAIN, ">= rules.target", "< -rules.target", "limit(1000", "limit(9"),
    ),
    "a loop without an end": (
        "never_ends",
        "while True",
        edited(PLAIN, ROLL, "while True: die = abs(1)"),
    ),
    "random": (
        "randomness",
        "random.randint",
        edited(PLAIN, TOP, "import random", ROLL, "die = random.randint(1, 6)"),
    ),
    "numpy.random": (
        "randomness",
        "np.random",
        edited(PLAIN, TOP, "import numpy as np", ROLL, "die = int(np.random.randint(1, 7))"),
    ),
    "a generator of its own": (
        "randomness",
        "OWN.randint",
        edited(
            PLAIN, TOP, "import random; OWN = random.Random(1)", ROLL, "die = OWN.randint(1, 6)"
        ),
    ),
    "the order of a set": (
        "randomness",
        '{"pass"',
        edited(POKER, '["pass", "bet"]\n', 'list({"pass", "bet"})\n'),
    ),
    "a list outside the state": (
        "shared_state",
        "rng.shuffle(FACES)",
        edited(
            PLAIN, TOP, "FACES = [1, 2, 3, 4, 5, 6]", ROLL, "rng.shuffle(FACES); die = FACES[0]"
        ),
    ),
    "a global that start resets": (
        "shared_state",
        "POT[0] = 0",
        edited(
            PLAIN,
            *(TOP, "POT = [0]", SCORES, f"POT[0] = 0; {SCORES}"),
            *(ROLL, f"POT[0] += 1; {ROLL} + POT[0] % 2"),
        ),
    ),
    "an object that is not copied": (
        "shared_state",
        "state.pot.n += 1",
        edited(
            PLAIN,
            *(TOP, SHARED, SCORES, f"state.pot = Pot(); {SCORES}"),
            *(ROLL, f"state.pot.n += 1; {ROLL}"),
        ),
    ),
    "a redraw of the seat's own card": (
        "redraw_changes_seen",
        "rng.shuffle",
        edited(POKER, DEALT, "rng.shuffle(state.cards)"),
    ),
    "a redraw that does nothing": ("redraw_leaks", "def redraw", edited(POKER, DEALT, "pass")),
    "a redraw that never deals the true card": (
        "redraw_leaks",
        "def redraw",
        edited(
            POKER, UNSEEN, "pass", "rng.sample(unseen, 2)", "state.cards[2], state.cards[1-seat]"
        ),
    ),
    "a redraw that mostly keeps the true card": (
        "redraw_leaks",
        "def redraw",
        edited(POKER, DEALT, f"if rng.random() < 0.2: {DEALT}"),
    ),
    "a secret but no redraw": ("redraw_leaks", "def secret", edited(POKER, "def redraw", "def x")),
    "a rule that is never read": (
        "no_effect",
        "head_start: int",
        edited(PLAIN, "[rules.head_start]", "[0]"),
    ),
    "a rule that is read in vain": (
        "no_effect",
        "head_start: int",
        edited(PLAIN, "[rules.head_start]", "[0 * rules.head_start]", "variant(50", "variant(10"),
    ),
    "an illegal move": ("illegal_move", "def scripted", edited(PLAIN, ">= 20", ">= 0")),
    "a move that can change": ("contract", "def legal_moves", edited(PLAIN, MOVES, "return [[1]]")),
    "legal_moves that changes the state": (
        "contract",
        "state.busts += 2",
        edited(PLAIN, MOVES, f"state.busts += 2; {MOVES}"),
    ),
    "a mover who is not there": ("contract", "def apply", edited(PLAIN, ") % rules.players", ")")),
    "a winner counted from 1": (
        "contract",
        "def apply",
        edited(PLAIN, "finish(state, state.mover,", "finish(state, state.mover + 1,"),
    ),
    "a fraction in a whole counter": (
        "contract",
        "class State",
        edited(PLAIN, "busts += 1", "busts += 0.5"),
    ),
    "no turns": ("contract", "def apply", edited(POKER, "    end_turn(state)\n", "")),
    "an index out of range": (
        "crash",
        "state.scores[seat] = rules",
        edited(COMPILED, "(MAX_SEATS,)", "(5,)"),
    ),
    "an overflow": (
        "crash",
        "state.scores[state.mover] +=",
        edited(COMPILED, '"i8"', '"i1"'),
    ),
    "too many moves": (
        "too_many_moves",
        "def legal_moves",
        edited(COMPILED, "MOVES = 2", "MOVES = 1"),
    ),
}
# Seconds for the faults that show only after the stages which take time.
BRIEF = dict.fromkeys(("a crash in a bot", "an illegal move", "only a limit ends it"), 0.1)
BRIEF |= {"a rule that is never read": 0.1, "a fraction in a whole counter": 0.1}
BRIEF |= {"a loop without an end": 0.1, "a game without an end": 0.1, "the order of a set": 0.1}
BRIEF |= {"a rule that is read in vain": 1}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_at_its_line_and_its_command_shows_it_again(tmp_path, monkeypatch, name):
    monkeypatch.setattr(timeouts, "GRACE", 0.2 if "loop" in name else timeouts.GRACE)
    monkeypatch.setattr("sim.check.inspector.LONGEST", 1.0 if "loop" in name else 20.0)
    monkeypatch.setattr("sim.engine.plain.game.MOVE_LIMIT", 5000)
    kind, piece, text = FAULTS[name]
    path = write(tmp_path / "my game.py", text)
    found = run_json("check", path, "--seconds", BRIEF.get(name, 10), status=1)["problems"][0]
    assert (found["kind"], found["file"], found["line"]) == (kind, path, line_of(text, piece)), (
        found
    )
    if found["game"] is not None:
        write(tmp_path / "my game.py", text + "\n")  # so that it is loaded afresh
        again = run_json(*shlex.split(found["command"])[1:], status=1)["problems"][0]
        assert (again["kind"], again["line"]) == (kind, found["line"])


SOUND = {
    "hidden cards": POKER,
    "a redraw that shuffles what it found": edited(
        POKER, UNSEEN, "unseen = [state.cards[1 - seat], state.cards[2]]"
    ),
    "a cache outside the state": edited(
        PLAIN, TOP, "SEEN = {}", ROLL, f"{ROLL}; die = SEEN.setdefault(die, die)"
    ),
    "a rule that matters only beside another": edited(
        PLAIN, "[rules.head_start]", "[rules.head_start * (rules.players == 5)]"
    ),
    "a rule that only a bot heeds": edited(
        PLAIN,
        *("[rules.head_start]", "[0]", "scripted(state)", "scripted(state, rules)"),
        *(">= 20", ">= 20 - rules.head_start"),
    ),
    "a limit that is never reached": edited(PLAIN, "limit(1000, ge=1", "limit(10**6, ge=10**5"),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_raises_no_alarm(tmp_path, name):
    found = run_json("check", write(tmp_path / "game.py", SOUND[name]), "--seconds", 0.3)
    assert found["passed"]


@pytest.mark.parametrize(
    "name",
    [
        *built_in_names(),
        ROOT / "configs/games/connect_four.py",
        ROOT / "configs/games/tic_tac_toe.py",
    ],
)
def test_the_games_that_ship_pass(name):
    found = run_json("check", name, "--seconds", 2)
    assert found["problems"] == []
    assert found["settings"] > 3


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (PLAIN, ROLL, "assert state.at_stake < 45; " + ROLL),
        (COMPILED, "die = 1 +", "assert state.at_stake < 45; die = 1 +"),
    ],
    ids=["plain", "compiled"],
)
def test_an_error_in_a_sweep_is_told_in_the_same_way_and_loses_no_game(tmp_path, text, old, new):
    text = edited(text, old, new, ">= 20", ">= 46 - 9 * (state.turns < 12)")
    path, out = write(tmp_path / "pig.py", text), tmp_path / "run"
    said = run("sweep", path, "target=60", "--workers", 1, "--out", out, status=1).stderr
    assert f"pig.py, line {line_of(text, 'assert')}: crashed with AssertionError" in said
    assert "Traceback" not in said
    command = shlex.split(said.partition("To see it again: ")[2].splitlines()[0])
    again = run_json(*command[1:], status=1)["problems"][0]
    assert again["line"] == line_of(text, "assert")
    kept = pl.read_parquet(out / "games/*.parquet")["game"]
    assert set(kept) >= set(range(again["game"])) != set()


def test_a_sweep_refuses_an_array_that_is_too_small_for_a_variant(tmp_path):
    _, piece, text = FAULTS["an index out of range"]
    sweep = ("sweep", write(tmp_path / "pig.py", text), "players=6", "--out", tmp_path / "run")
    said = run(*sweep, status=1).stderr
    assert f"pig.py, line {line_of(text, piece)}: an index is out of range" in said
    assert "players=6 --seed 1 --game 0" in said


def test_an_error_outside_play_names_its_line(tmp_path):
    _, piece, text = FAULTS["a crash in describe"]
    game = load_game(write(tmp_path / "pig.py", text))
    with pytest.raises(AttributeError) as caught:
        game.table(game.rules()).describe("roll")
    assert explain_error(caught.value).startswith(f"pig.py, line {line_of(text, piece)}: crashed")
    assert explain_error(ValueError()) is None


@pytest.mark.parametrize(
    "arguments", [("targt=3",), ("target=3",), ("--seed", "x"), ("--game", "-1"), ("--bots", "x")]
)
def test_bad_arguments_are_bad_input(tmp_path, arguments):
    run("check", write(tmp_path / "pig.py", PLAIN), *arguments, status=2)
