"""Games as a hobbyist writes them: what is public can be followed, and the rest stays secret."""

import pytest

from sim.playtest.masking import common_sentence, common_text
from tests.playtest.sittings import act, sit, views_of
from tests.playtest.test_secrets import CLOAK, HEAD, fields, heard, written

SHIP = """
class State(GameState):
    ship: int

def start(state, rules, rng):
    state.ship = rng.randrange(60)

def legal_moves(state, rules):
    return list(range(60))

def apply(state, rules, move, rng):
    finish(state, 0)

def redraw(state, rules, seat, rng):
    start(state, rules, rng)

def describe(state, rules, move):
    return f"fires at {move} and {'hits' if move == state.ship else 'misses'}"

def draw(state, rules):
    return "".join("S" if cell == state.ship else "." for cell in range(60))

def picture(state, rules):
    fills = ["black" if cell == state.ship else "blue" for cell in range(60)]
    return Picture(60, 1, [Shape("circle", [(x, 0)], fill, 1) for x, fill in enumerate(fills)])
"""


def test_one_number_that_is_drawn_on_any_of_many_cells_is_not_narrowed_down(tmp_path):
    path = written(tmp_path, HEAD + SHIP)
    view = sit(path, pictures=False).view()
    assert view.position.text == "?" * 60
    assert [move.words for move in view.moves] == [f"fires at {cell}" for cell in range(60)]
    assert {shape[2] for shape in sit(path).view().position.picture.shapes} == {"#c9cfd6"}


def test_a_redraw_for_the_mover_shows_no_bots_hand(tmp_path):
    code = CLOAK.replace("rival = 1 - seat", "rival = int(state.mover == 0)")
    views = list(views_of(sit(written(tmp_path, code), (None, "first"))))
    assert views[-1].phase == "over"
    for view in views:
        own, rivals = (line.partition(": ")[2] for line in fields(view)["hands"])
        assert "?" not in own and " of " not in rivals


GUARDS = """
NAMES = ["Guard", "Priest", "Baron", "Maid", "Prince", "King", "Countess", "Princess"]

class State(GameState):
    hand: list
    deck: list
    played: list
    named: str

def start(state, rules, rng):
    state.hand, state.deck, state.mover = ["Guard"], NAMES[1:], 1

def legal_moves(state, rules):
    return [(card, name) for card in state.hand for name in NAMES] or ["wait"]

def apply(state, rules, move, rng):
    state.played.append(state.hand.pop())
    state.mover = 0
    KEEP

def redraw(state, rules, seat, rng):
    pool = rng.sample(sorted(state.hand + state.deck), len(state.hand + state.deck))
    state.hand, state.deck = pool[: len(state.hand)], pool[len(state.hand) :]

def describe(state, rules, move):
    return "waits" if move == "wait" else f"plays {move[0]} and names {move[1]}"

BOTS = {"king": lambda moves: ("Guard", "King")}
"""


@pytest.mark.parametrize("keep, named", [("", "?"), ("state.named = move[1]", "King")])
def test_a_face_up_card_is_named_and_what_was_said_if_the_state_keeps_it(tmp_path, keep, named):
    sitting = sit(written(tmp_path, HEAD + GUARDS.replace("KEEP", keep)), (None, "king"))
    assert heard(act(sitting, "next")) == [f"plays Guard and names {named}"]


def test_public_words_between_two_secrets_are_kept():
    bids = ["bids 0 for the Monet (a favourite)", "bids 12 for the Monet", "bids 3 for the Monet"]
    assert common_sentence(bids) == "bids ? for the Monet ?"
    assert common_sentence([*bids, "passes"]) == "?"


@pytest.mark.parametrize(
    "texts, shown",
    [
        (["ABECD", "DCEAB"], "??E??"),
        (["oXoSoS", "oXo.o."], "oXo?o?"),
        (["Prince", "Priest"], "?"),
        (["1,200", "1,300"], "?"),
    ],
)
def test_a_row_of_cells_keeps_those_that_are_seen(texts, shown):
    assert common_text(texts) == shown


PLAYERS = """
class Player:
    def __init__(self):
        self.coins, self.hand, self.bought = 3, ["copper"] * 4, ["village", "smithy"]

class State(GameState):
    players: list

def start(state, rules, rng):
    state.players = [Player(), Player()]

def legal_moves(state, rules):
    return ["wait"]

def apply(state, rules, move, rng):
    finish(state, 0)
"""


def test_a_seats_object_has_a_line_for_each_field(tmp_path):
    own = ["  coins: 3", "  hand: copper, copper, copper, copper", "  bought: village, smithy"]
    lines = fields(sit(written(tmp_path, HEAD + PLAYERS)).view())["players"]
    assert lines == ["seat 1 (you):", *own, "seat 2:", *own]


def test_working_ahead_for_those_who_wait_changes_no_view(tmp_path):
    path = written(tmp_path, f"{CLOAK}\ndescribe = in_words\n")
    eager, seen, chores = sit(path, (None, None)), [], 0
    for view in views_of(eager, most=7):
        seen.append(view)
        while eager.work_ahead():
            chores += 1
    assert chores >= 3 and seen == list(views_of(sit(path, (None, None)), most=7))


ANGLER = """
class Rules(GameRules):
    die: int = 0

class State(GameState):
    die: int
    fish: str
    called: int = -1

def start(state, rules, rng):
    state.die, state.fish, state.mover = rules.die, "pike", 1

def legal_moves(state, rules):
    return ["call"]

def apply(state, rules, move, rng):
    state.called, state.mover = state.die, 0

def redraw(state, rules, seat, rng):
    state.die, state.fish = rng.randrange(16), rng.choice(["pike", "tuna"])

def describe(state, rules, move):
    return f"calls {state.die} and takes a {state.fish}"
"""


def test_a_hidden_card_stays_hidden_where_few_guesses_bear_out_the_move(tmp_path):
    path = written(tmp_path, HEAD + ANGLER)
    told = {heard(act(sit(path, die=die), "next"))[0] for die in range(16)}
    assert {words.split()[-1] for words in told} == {"?"}


def test_the_first_blank_in_a_rivals_move_comes_with_advice(tmp_path):
    sitting = sit(written(tmp_path, HEAD + GUARDS.replace("KEEP", "")), (None, "king"))
    assert sitting.view().notes == [] and "said aloud" in act(sitting, "next").notes[0]
    kept = written(tmp_path, HEAD + GUARDS.replace("KEEP", "state.named = move[1]"))
    assert act(sit(kept, (None, "king")), "next").notes == []
