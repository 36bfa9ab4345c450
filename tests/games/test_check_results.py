"""`check` on games with teams, scores and moves at once."""

import json

import pytest

from sim.inputs.errors import InputError
from sim.loading import load_game
from sim.loading.exposure import exposed_fields, exposure, probe
from tests.games.files import edited, line_of, play, run, run_json, write
from tests.games.stored_chance import compiled, game

ROLES = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(4, ge=4, le=4, doc="How many play.")

class State(GameState):
    roles: list[str]
    votes: list[int]

def start(state, rules, rng):
    state.roles = rng.sample(["spy", "crew", "crew", "crew"], 4)
    set_teams(state, state.roles)

def legal_moves(state, rules):
    return [0, 1, 2, 3]

def apply(state, rules, move, rng):
    state.votes.append(move)
    end_turn(state)
    state.mover = state.turns % 4
    if state.turns == 4:
        spy = state.roles.index("spy")
        finish(state, (spy + 1) % 4 if state.votes.count(spy) > 1 else spy)

def redraw(state, rules, seat, rng):
    others = [other for other in range(4) if other != seat]
    for other, role in zip(others, rng.sample([state.roles[other] for other in others], 3)):
        state.roles[other] = role
    set_teams(state, list(state.roles))
"""
FIRST, AGAIN = "set_teams(state, state.roles)", "set_teams(state, list(state.roles))"
SECRET = "\ndef secret(state, rules, seat): return state.roles[seat]"
ALL_ROLES = ("[other for other in range(4) if other != seat]", "range(4)", "], 3)", "], 4)")
AT_THE_END = (FIRST, "", AGAIN, "", "spy = state", f"{FIRST}; spy = state")

# Whoever holds card 0 plays alone.
CARD = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(3, ge=3, le=3, doc="How many play.")

class State(GameState):
    hands: list[list[int]]

def sides(state):
    set_teams(state, ["one" if 0 in hand else "two" for hand in state.hands])

def start(state, rules, rng):
    deck = rng.sample(range(12), 12)
    state.hands = [deck[seat::3] for seat in range(3)]
    sides(state)

def legal_moves(state, rules):
    return state.hands[state.mover]

def apply(state, rules, move, rng):
    end_turn(state)
    finish(state, move % 3)

def redraw(state, rules, seat, rng):
    cards = rng.sample([card for card in range(12) if card not in state.hands[seat]], 8)
    state.hands[seat - 1], state.hands[seat - 2] = cards[:4], cards[4:]
    sides(state)  # again
"""

BIDS = """
from sim.engine import *

class Rules(GameRules):
    players: int = variant(3, ge=3, le=3, doc="How many play.")

class State(GameState):
    hands: list[list[int]]
    points: list[int]
    threes: int = counter("Threes played.")

def start(state, rules, rng):
    state.hands, state.points = [rng.choices([1, 2, 3], k=3) for _ in range(3)], [0, 0, 0]
    at_once(state, range(3))

def legal_moves(state, rules):
    return list(dict.fromkeys(state.hands[state.mover]))

def apply(state, rules, move, rng):
    for seat, card in move.items():
        state.hands[seat].remove(card)
        state.points[seat] += card * state.turns + state.mover
    end_turn(state)
    if state.turns == 3:
        finish_by_score(state, state.points)
    else:
        at_once(state, [0, 1, 2])

def tally(state, rules, move):
    state.threes += list(move.values()).count(3)

def handling(before, after, rules, move, hands):
    hands.moved = len(move)

def redraw(state, rules, seat, rng):
    for other in (seat - 1, seat - 2):
        state.hands[other] = rng.choices([1, 2, 3], k=len(state.hands[other]))

def secret(state, rules, seat):
    return state.hands[seat]
"""
NEXT, COUNT = "at_once(state, [0, 1, 2])", "list(move.values()).count(3)"
EACH = BIDS[BIDS.index("for seat, card") : BIDS.index("\n    end_turn")]
UNCOUNTED = ("def tally", "def spare", "def handling", "def unused")

COOP = """
from sim.engine import *

class Ending(Choice):
    SAVED = "All win."
    LOST = "All lose."

def start(state, rules, rng):
    set_teams(state, ["all", "all"])

def legal_moves(state, rules):
    return [2, 3]

def apply(state, rules, move, rng):
    end_turn(state)
    if rng.randrange(move):
        finish(state, NOBODY, Ending.LOST)
    else:
        finish(state, 0, Ending.SAVED)
"""
ALL, SAVED = 'set_teams(state, ["all", "all"])', "finish(state, 0, Ending.SAVED)"


def with_rule(text, *changes):
    rule = 'bonus: bool = variant(False, doc="Changes no move.")\n    players:'
    return edited(text, "players:", rule, *changes)


CORRECT = {
    "hidden roles": ROLES,
    "hidden roles, with secret": ROLES + SECRET,
    "teams that are set at the end": edited(ROLES, *AT_THE_END),
    "teams by a card": CARD,
    "open partners beside hidden hands": edited(
        CARD,
        "    sides(state)\n",
        "    set_teams(state, rng.sample('abc', 3))\n",
        "sides(state)  #",
        "#",
    ),
    "at once": BIDS,
    "a dict or a single move": edited(BIDS, COUNT, f"0 if move == 3 else {COUNT}"),
    "co-op": COOP,
    "a rule of the scores": with_rule(
        BIDS, "state, state.points)", "state, [p + rules.bonus for p in state.points])"
    ),
    "a rule of the teams": with_rule(
        BIDS,
        "finish_by_score(state, state.points)",
        "set_teams(state, list('abb' if rules.bonus else 'aab')); finish(state, NOBODY)",
    ),
}

# By name: the kind of problem, a piece of the line at fault, words of the message, and the game.
FAULTS = {
    "roles without teams": (
        *("redraw_leaks", "def redraw", "state.roles again, which decides the teams"),
        edited(ROLES, AGAIN, ""),
    ),
    "cards without teams": (
        *("redraw_leaks", "def redraw", "call set_teams again"),
        edited(CARD, "sides(state)  #", "#"),
    ),
    "a guess without teams": (
        *("redraw_leaks", "def guess", "at the end of guess"),
        ROLES + edited(ROLES[ROLES.index("def redraw") :], "redraw", "guess", AGAIN, ""),
    ),
    "the seat's own team": (
        *("redraw_changes_seen", AGAIN, "its own team"),
        edited(ROLES, *ALL_ROLES),
    ),
    "the seat's own team, against its secret": (
        *("redraw_changes_seen", "set_teams(state, state.roles[::-1])", "its own team"),
        edited(ROLES + SECRET, AGAIN, "set_teams(state, state.roles[::-1])"),
    ),
    "teams only in a win": (
        *("contract", ALL, "losses count as draws"),
        edited(COOP, ALL, "pass", SAVED, f"{ALL}; {SAVED}"),
    ),
    "words for a compiled game's teams": (
        *("crash", "set_teams", "@team_names"),
        compiled("set_teams(s, ('a', 'b'))", "pass"),
    ),
    "a tally that compares the dict": (
        *("contract", "move == 3", "tally gets a dict from seat to move"),
        edited(BIDS, COUNT, "move == 3"),
    ),
    "an apply that compares the dict": (
        *("contract", "move in (1, 2)", "apply gets a dict from seat to move"),
        edited(BIDS, EACH, "state.points[0] += move in (1, 2)"),
    ),
}
# The same, for those that also stop a sweep.
STOPS = {
    "at_once is not called again": (
        *("crash", "move.values()", "call at_once again"),
        edited(BIDS, NEXT, "pass"),
    ),
    "apply takes one move": (
        *("crash", "remove(move)", "apply gets a dict from seat to move, here {0: "),
        edited(BIDS, EACH, "state.hands[state.mover].remove(move)"),
    ),
    "tally takes one move": (
        *("crash", "move > 2", "tally gets a dict"),
        edited(BIDS, COUNT, "move > 2"),
    ),
    "handling takes one move": (
        *("crash", "move + 1", "handling gets a dict"),
        edited(BIDS, "len(move)", "move + 1"),
    ),
    "a chooser without a move": (
        *("no_legal_move", "def legal_moves", "leave the seat out of at_once"),
        edited(BIDS, "    at_once(state, range", "    state.hands[1] = []; at_once(state, range"),
    ),
    "no such chooser": (
        *("contract", "at_once(state, [0, 3])", "the seats are 0 to 2"),
        edited(BIDS, NEXT, "at_once(state, [0, 3])"),
    ),
    "no choosers": (
        *("contract", "at_once(state, [])", "no seats"),
        edited(BIDS, NEXT, "at_once(state, [])"),
    ),
    "a mover as well": (
        *("contract", NEXT, "do one or the other"),
        edited(BIDS, NEXT, f"{NEXT}\n        state.mover = 1"),
    ),
    "too few teams": (
        *("contract", "roles[:3]", "one team for each seat"),
        edited(ROLES, FIRST, "set_teams(state, state.roles[:3])"),
    ),
    "too few scores": (
        *("contract", "points[1:]", "one score for each seat"),
        edited(BIDS, "state, state.points)", "state, state.points[1:])"),
    ),
    "no such winner": (
        *("contract", "[0, 2]", "not one of the seats"),
        edited(COOP, "state, 0,", "state, [0, 2],"),
    ),
}

NOTES = {
    "co-op without teams": (
        'call set_teams(state, ["all"] * rules.seats) in start',
        edited(COOP, ALL, "pass", "state, 0,", "state, NOBODY,"),
    ),
    "teams in some games": (
        "some games call set_teams and some do not",
        edited(COOP, ALL, f"rng.randrange(2) and {ALL}"),
    ),
    "late teams and evaluate": (
        "only as the game ends",
        edited(ROLES, *AT_THE_END) + "\ndef evaluate(state, rules): return [0.25] * 4",
    ),
    "a team that its seat does not know": (
        "only if the player does not know either",
        edited(ROLES, *ALL_ROLES) + "\ndef secret(state, rules, seat): return None",
    ),
    "roles that redraw leaves alone": (
        "the teams, which redraw never changed",
        ROLES[: ROLES.index("    others =")] + "    pass",
    ),
    "at_once only in start": (
        "seat 1 makes every move",
        edited(BIDS, NEXT, "pass", EACH, "state.last = move", *UNCOUNTED),
    ),
    "seats in place of moves": (
        "never made a difference",
        edited(BIDS, EACH, "state.points[0] += max(move)"),
    ),
}
USUAL_NOTES = ("redraw replaces only", "Without secret", "Not varied")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a busy machine changes no answer."""
    monkeypatch.setattr(probe, "SECONDS", 60)
    monkeypatch.setattr(probe, "MOVES", 200)
    monkeypatch.setattr("sim.check.inspector.WALKS", 12)
    monkeypatch.setattr("sim.check.inspector.GAMES", 32)
    monkeypatch.setattr("sim.check.hiding.SAMPLES", 20)
    monkeypatch.setattr("sim.check.teams.DEALS", 100)
    monkeypatch.setattr("sim.check.teams.SECONDS", 60)
    monkeypatch.setattr("sim.check.inspector.SEARCH", "mcts:2")
    monkeypatch.setattr("sim.check.hiding.SAMPLED_POSITIONS", 1)


def check(tmp_path, text, status):
    found = run_json("check", write(tmp_path / "game.py", text), "--seconds", 60, status=status)
    assert "__rulesweep" not in json.dumps(found)
    return found


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_game_raises_no_alarm(tmp_path, name):
    notes = check(tmp_path, CORRECT[name], 0)["notes"]
    assert [note for note in notes if not note.startswith(USUAL_NOTES)] == []


@pytest.mark.parametrize("name", FAULTS | STOPS)
def test_a_mistake_is_found_at_its_line(tmp_path, name):
    kind, piece, words, text = (FAULTS | STOPS)[name]
    (problem,) = check(tmp_path, text, 1)["problems"]
    assert (problem["kind"], problem["line"]) == (kind, line_of(text, piece))
    assert words in problem["message"]


@pytest.mark.parametrize("name", ["apply takes one move", "no such chooser", "too few teams"])
def test_a_sweep_tells_the_same(tmp_path, name):
    _, piece, words, text = STOPS[name]
    options = ("--games", 20, "--bots", "random", "--workers", 1, "--out", tmp_path / "run")
    said = " ".join(
        run("sweep", write(tmp_path / "game.py", text), *options, status=1).output.split()
    )
    assert f"game.py, line {line_of(text, piece)}: " in said and words in said


@pytest.mark.parametrize("name", NOTES)
def test_what_may_be_meant_gets_a_note(tmp_path, name):
    words, text = NOTES[name]
    assert words in " ".join(check(tmp_path, text, 0)["notes"])


def at_once_game(start, each, moves="[1, 2]", then=""):
    apply = f"for me, move in move.items(): {each}\n{then}"
    text = game(f"{start}; at_once(s, range(n))", apply, moves, players=3, turns=5)
    return edited(text, "s.mover = (me + 1) % n", "at_once(s, range(n))")


DEAL = "cards = rng.sample(range(30), 15); s.hands = [cards[seat::n] for seat in range(n)]"
PLAY, HAND = "s.hands[me].remove(move); s.score[me] += move * s.turns", "s.hands[me]"
ROLL = "s.die = rng.randint(1, 6)"
EXPOSED = {
    "picks": ([], at_once_game("pass", "s.score[me] += move")),
    "a die for all": ([], at_once_game(ROLL, "s.score[me] += move * s.die", then=ROLL)),
    "hands": (["hands"], at_once_game(DEAL, PLAY, HAND)),
    "a draft": (["hands"], at_once_game(DEAL, PLAY, HAND, "s.hands.append(s.hands.pop(0))")),
    "a deck": (
        ["deck"],
        at_once_game("s.deck = rng.sample(range(30), 30)", "s.score[me] += move * s.deck.pop()"),
    ),
    "a traitor": (["the teams"], game("set_teams(s, rng.sample('abb', 3))", "pass", players=3)),
    "partners by lot": ([], game("set_teams(s, rng.sample('aabb', 4))", "pass", players=4)),
    "one against two": ([], game("set_teams(s, list('abb'))", "pass", players=3)),
}


@pytest.mark.parametrize("name", EXPOSED)
def test_what_seems_hidden_in_a_game_without_redraw(tmp_path, monkeypatch, name):
    monkeypatch.setattr(probe, "MOVES", 3000)
    fields, text = EXPOSED[name]
    loaded = load_game(write(tmp_path / "game.py", text))
    assert exposed_fields(loaded, loaded.rules()) == fields
    assert len(play(loaded, ("random",) * loaded.rules().seats, 1).rows) == 1
    if "the teams" in fields:
        assert "seems to hide the teams but" in exposure(loaded, fields)


@pytest.mark.parametrize("call", ["at_once(s, (0, 1))", "sim.engine.at_once(s, (0, 1))"])
def test_a_compiled_game_cannot_use_at_once(tmp_path, call):
    text = f"import sim.engine{compiled('pass', call)}"
    words = f"^game.py, line {line_of(text, call)}: at_once works only in a plain game"
    with pytest.raises(InputError, match=words):
        load_game(write(tmp_path / "game.py", text))


OWN = "".join(
    f"\n@kernel\ndef {name}(s): return {2**place}\n"
    for place, name in enumerate(("at_once", "set_teams", "team_names", "finish_by_score"))
)
USE = "s.score[me] = at_once(s) + set_teams(s) + team_names(s) + finish_by_score(s)"
STAR = "from sim.engine import *"


@pytest.mark.parametrize("frame", [game, compiled])
@pytest.mark.parametrize(
    "top",
    [
        f"{STAR}{OWN}",
        f"from sim.engine import kernel{OWN}{STAR}",
        f"from own import *\n{STAR}",
        "from own import *\nfrom common import *",
    ],
    ids=["after", "before", "from a module", "passed on"],
)
def test_a_game_keeps_its_own_functions_with_our_names(tmp_path, frame, top):
    write(tmp_path / "own.py", f"from sim.engine import kernel{OWN}")
    write(tmp_path / "common.py", STAR)
    loaded = load_game(write(tmp_path / "game.py", edited(frame("pass", USE), STAR, top)))
    table = loaded.in_python().table(loaded.rules())
    table.apply(1)
    assert table.state.score[0] == 15
