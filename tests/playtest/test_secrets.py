"""A person is sent only what their seat sees."""

import json
from dataclasses import asdict
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from sim.playtest.telling import UNSEEN
from tests.playtest.serving import serving
from tests.playtest.sittings import act, sit, views_of

CLOAK = (Path(__file__).parent / "cloak.py").read_text("utf-8")
SHOWING = {
    "fields": "",
    "text": "describe, draw = in_words, as_text",
    "picture": "describe, picture = in_words, as_picture",
}
HEAD = "from sim.engine import *\n"


def written(folder, code):
    (path := folder / "game.py").write_text(code, "utf-8")
    return path


def cloak(folder, showing, stream, **rules):
    return sit(written(folder, f"{CLOAK}\n{SHOWING[showing]}\n"), (None, "first"), stream, **rules)


def fields(view):
    return {field.name: field.lines for field in view.position.fields}


def heard(view, seat=2):
    return [event.words for event in view.events if event.seat == seat]


def bytes_sent(sitting):
    """All that the server answers in a whole game, with an undo."""
    with serving(sitting) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        sent, undone = [urlopen(f"{address}/view").read()], False
        while (view := json.loads(sent[-1]))["phase"] != "over":
            asked = {"action": "move", "move": 1} if view["moves"] else {"action": "next"}
            if view["can_undo"] and view["moves"] and not undone:
                asked, undone = {"action": "undo"}, True
            body = json.dumps(asked | {"version": view["version"]}).encode()
            headers = {"Content-Type": "application/json", "Origin": address}
            sent.append(urlopen(Request(f"{address}/act", body, headers)).read())
    return sent


@pytest.mark.parametrize("showing", SHOWING)
@pytest.mark.parametrize("flips", [False, True])
def test_games_that_differ_in_a_rivals_cards_send_the_same_bytes(tmp_path, showing, flips):
    one, other = (cloak(tmp_path, showing, stream, flips=flips) for stream in (1, 2))
    assert bytes_sent(one) == bytes_sent(other)
    moves = [[move.words for move in each.setting.keeper[0].moves] for each in (one, other)]
    assert moves[0] != moves[1]


def test_without_redraw_they_would_not(tmp_path):
    path = written(tmp_path, f"{CLOAK}\ndel redraw\n")
    assert asdict(sit(path, stream=1).view()) != asdict(sit(path, stream=2).view())


def test_what_the_seat_does_see_is_shown(tmp_path):
    view = cloak(tmp_path, "fields", 1).view()
    own = "seat 1 (you): 2 of cups, 2 of old swords, 2 of coins, 3 of cups"
    assert fields(view)["hands"] == [own, "seat 2: ?, ?, ?, ?"]
    assert fields(view)["stock"] == ["28 × ?"] and fields(view)["points"] == ["0, 0"]
    assert "high_cards" not in fields(view) and "high_cards" in view.position.legend
    assert [seat.standing for seat in view.seats] == ["9", "?"]
    text = cloak(tmp_path, "text", 1).view().position.text
    assert text.splitlines()[1:] == ["Seat 2: ?, ?, ?, ?", "Next: ? | points [0, 0]"]


def test_a_picture_keeps_the_backs_of_hidden_cards(tmp_path):
    shapes = cloak(tmp_path, "picture", 1).view().position.picture.shapes
    assert [shape[5] for shape in shapes if shape[0] == "text"] == [*"2223????"]
    assert [shape[2] for shape in shapes if shape[3] == 15][3:5] == ["red", "#c9cfd6"]
    assert [shape[3] for shape in shapes if shape[2] == "white"] == [2, 2, 2, 3]


def test_words_lose_only_their_secrets(tmp_path):
    views = list(views_of(cloak(tmp_path, "text", 1)))
    assert views[0].moves[0].words == "discards the 2 of cups"
    assert views[0].moves[-1].words == "boasts, holding the 3 of cups"
    assert heard(views[-1])[:2] == [
        "boasts, holding the ?",
        "discards the ?, and the stock's top is a ?",
    ]


TRICKS = """
class State(GameState):
    hands: list
    deck: list
    table: list

def deal(state, rng):
    state.deck, state.table = rng.sample(range(1, 21), 20), []
    state.hands = [[state.deck.pop() for _ in range(2)] for _ in range(2)]

def start(state, rules, rng):
    deal(state, rng)

def legal_moves(state, rules):
    return MOVES

def apply(state, rules, move, rng):
    state.table.append(CARD)
    state.hands[state.mover].remove(state.table[-1])
    end_turn(state)
    state.mover = 1 - state.mover
    if not state.hands[state.mover]:
        deal(state, rng)
    if state.turns == 8:
        finish(state, 0)

def redraw(state, rules, seat, rng):
    state.deck += state.hands[1 - seat]
    rng.shuffle(state.deck)
    state.hands[1 - seat] = [state.deck.pop() for _ in state.hands[1 - seat]]

def describe(state, rules, move):
    return f"plays {CARD}"
"""
BY_CARD = TRICKS.replace("MOVES", "state.hands[state.mover]").replace("CARD", "move")
BY_PLACE = TRICKS.replace("MOVES", "list(range(len(state.hands[state.mover])))").replace(
    "CARD", "state.hands[state.mover][move]"
)


@pytest.mark.parametrize("code, public", [(BY_CARD, [0, 1, 2, 3]), (BY_PLACE, [0, 2])])
def test_a_card_that_is_played_face_up_is_named(tmp_path, code, public):
    sitting = sit(written(tmp_path, HEAD + code))
    *_, last = views_of(sitting)
    truth = [move.words for move in sitting.setting.keeper[0].moves if move.seat == 2]
    assert [heard(last)[n] for n in public] == [truth[n] for n in public]


BALLOT = """
class State(GameState):
    spy: int
    noes: list

def start(state, rules, rng):
    state.spy = rng.randint(1, 3)
    set_teams(state, ["spy" if seat == state.spy else "crew" for seat in range(4)])
    at_once(state, range(4))

class Rules(GameRules):
    players: int = variant(4, doc="")

def legal_moves(state, rules):
    return ["yes", "no"]

def apply(state, rules, votes, rng):
    state.noes.append(list(votes.values()).count("no"))
    end_turn(state)
    finish(state, 0) if state.turns == 3 else at_once(state, range(4))

def describe(state, rules, move):
    return f"votes {move}"

def spy(state):
    return "no" if state.mover == state.spy else "yes"

BOTS = {"spy": spy}
"""
SPIES = """
def redraw(state, rules, seat, rng):
    if seat != state.spy:
        state.spy = rng.choice([other for other in (1, 2, 3) if other != seat])
    set_teams(state, ["spy" if other == state.spy else "crew" for other in range(4)])
"""


def test_a_secret_ballot_and_hidden_teams_stay_secret(tmp_path):
    sitting = sit(written(tmp_path, HEAD + BALLOT + SPIES), (None, "spy", "spy", "spy"))
    *_, view = views_of(sitting, most=5)
    assert [event.words for event in view.events][1:] == ["votes ?"] * 3
    assert [seat.team for seat in view.seats] == ["crew", "", "", ""]


def test_a_move_chosen_at_once_is_told_only_when_all_have_chosen(tmp_path):
    sitting = sit(written(tmp_path, HEAD + BALLOT), ("spy", "spy", "spy", None))
    *_, view = views_of(sitting, most=4)
    assert [event.words for event in view.events] == ["has chosen"] * 3
    assert {event.words for event in act(sitting, "move", 1).events} <= {"votes yes", "votes no"}


MINE = """
class State(GameState):
    board: list

def start(state, rules, rng):
    state.board = [[0] * 12 for _ in range(12)]
    state.board[rng.randrange(12)][rng.randrange(12)] = 1

def legal_moves(state, rules):
    return ["dig"]

def apply(state, rules, move, rng):
    finish(state, 0)
"""


@pytest.mark.parametrize("redraw", ["start(state, rules, rng)", "state.board = [[0] * 12] * 12"])
def test_one_mine_on_a_large_board_is_not_pointed_out(tmp_path, redraw):
    path = written(tmp_path, f"{HEAD}{MINE}\ndef redraw(state, rules, seat, rng):\n    {redraw}\n")
    assert set("".join(fields(sit(path).view())["board"])) <= set("? ")


SORTED = """
class State(GameState):
    hand: list
    pick: str

def start(state, rules, rng):
    state.hand, state.mover = ["bun", "pie", "bun", "tart"], 1

def legal_moves(state, rules):
    return ["bun", "pie", "tart"]

def apply(state, rules, move, rng):
    if state.mover == 0:
        return finish(state, 0)
    state.hand.remove(move)
    state.pick, state.mover = move, 0

def redraw(state, rules, seat, rng):
    assert state.mover != OVER
    if state.pick and seat == 0:
        state.hand = sorted([*state.hand, state.pick])
        state.pick = state.hand.pop(rng.randrange(4))

BOTS = {name: (lambda name: lambda moves: name)(name) for name in ("bun", "pie", "tart")}
"""


@pytest.mark.parametrize("draw", ["", "def draw(state, rules):\n    return ' '.join(state.hand)"])
def test_a_redraw_that_sorts_or_cannot_run_at_the_end_gives_nothing_away(tmp_path, draw):
    path = written(tmp_path, HEAD + SORTED + draw)
    games = [list(views_of(sit(path, (None, bot)))) for bot in ("bun", "pie", "tart")]
    seen = [[(view.position, view.events, view.phase) for view in views] for views in games]
    assert seen[0] == seen[1] == seen[2]
    assert heard(games[0][-1]) == [UNSEEN] and games[0][-1].phase == "over"


def test_people_at_one_screen_see_nothing_until_they_are_ready(tmp_path):
    sitting = sit(written(tmp_path, CLOAK), (None, None))
    assert act(sitting, "ready").seat == 1
    waiting = act(sitting, "move", 1)
    assert (waiting.phase, waiting.seat) == ("handover", 2)
    assert " of " not in json.dumps(asdict(waiting) | {"about": ""})
    assert fields(act(sitting, "ready"))["hands"][0] == "seat 1: ?, ?, ?"
    assert (act(sitting, "undo").phase, sitting.view().seat) == ("handover", 1)


def test_openspiels_secrets_stay_secret_also_where_it_cannot_redraw():
    pytest.importorskip("pyspiel")
    *_, view = views_of(sit("openspiel:phantom_ttt"), most=3)
    assert heard(view) == [UNSEEN] and "o" not in view.position.text
    sitting = sit("openspiel:liars_dice")
    assert len(sitting.view().position.text.split()) == 1
    *_, view = views_of(sitting)
    assert heard(view)[0] == sitting.setting.keeper[0].moves[1].words
