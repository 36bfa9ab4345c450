"""The buttons under a player's table. A bid is a face and then a count."""

from functools import lru_cache

from sim.engine import Shape, move_clicks
from sim.games.bluff.display.picture import WIDTH
from sim.games.bluff.display.rows import table_height
from sim.games.bluff.display.text import dice_in_words
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    GIFT,
    NO_GIFT,
    PASS,
    State,
    answers_last,
    raises_blind,
)

ACROSS, PITCH, GAP = 5, 54, 3  # buttons to a row, from row to row, and around each button
PLAIN, RISKY = "#dcebf7", "#fbdcd0"
_CALLS = {CHALLENGE: "Challenge", DOUBT: "Doubt", PASS: "Pass", NO_GIFT: "Give nothing"}


def _rows(rules: Rules) -> int:
    """Enough for the faces or the gifts, and one more for the call that is no bid."""
    most = max(rules.bids_a_count, rules.seats * rules.help)
    many_dice = sum(map(int, rules.dealt)) > 20
    return max(-(-most // ACROSS) + 1, 3 if many_dice else 2)


def room_for_buttons(rules: Rules) -> float:
    return PITCH * _rows(rules)


@lru_cache(maxsize=8192)
def _button(top: float, place: int, text: str, span: int = 1, fill: str = PLAIN) -> Shape:
    row, column = divmod(place, ACROSS)
    left, right = WIDTH / ACROSS * column + GAP, WIDTH / ACROSS * (column + span) - GAP
    upper, lower = top + PITCH * row + GAP, top + PITCH * (row + 1) - GAP
    corners = (left, upper), (right, upper), (right, lower), (left, lower)
    return Shape("polygon", corners, fill, text=text)


@lru_cache(maxsize=4096)
def _bid(top: float, places: int, slot: int, face: int, least: int, count: int) -> list[Shape]:
    """The counts start at the `least` that is a raise. The last place leads on to higher ones."""
    in_words = face <= 10  # longer names do not fit
    name = dice_in_words(2, face).removeprefix("2 ") if in_words else f"{face}s"
    page, place = divmod(count - least, places - 1)
    onward = (f"{least + (places - 1) * (n + 1)} and up" for n in range(page))
    return [
        _button(top, slot, name),
        *(_button(top, places - 1, text) for text in onward),
        _button(top, place, dice_in_words(count, face) if in_words else f"{count} × {face}"),
    ]


@move_clicks
def buttons_for(state: State, rules: Rules, move: int) -> list[Shape]:
    """Where the pool is rolled before a raise is named, all raises are one decision."""
    top, rows = table_height(state, rules), _rows(rules)
    if move == BELIEVE:
        return [_button(top, 0, "Believe", ACROSS)]
    if move > 0 and raises_blind(state, rules):
        return [_button(top, 0, "Raise: roll the pool first", ACROSS)]
    if move > 0:
        count, face = int(rules.bid_count[move]), int(rules.bid_face[move])
        least = int(rules.bid_count[state.bid]) + (face <= int(rules.bid_face[state.bid]))
        return [*_bid(top, rows * ACROSS, face - rules.lowest_face, face, least, count)]
    if move not in _CALLS:
        return [_button(top, int(move) - GIFT, f"To seat {move - GIFT + 1}")]
    last_pass = move == PASS and answers_last(state, rules)
    fill = RISKY if last_pass or move in (CHALLENGE, DOUBT) else PLAIN
    text = _CALLS[move] + ", and so challenge" * bool(last_pass)
    return [_button(top, (rows - 1) * ACROSS, text, ACROSS, fill)]
