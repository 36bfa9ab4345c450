"""The table as one seat or an onlooker sees it, and with the cups lifted after a challenge."""

from typing import NamedTuple

from sim.engine import OVER, SEAT_COLOURS, Picture, Shape, reveals_all, scene
from sim.games.bluff.display.clicks import room_for_buttons
from sim.games.bluff.display.picture import (
    DICE_LEFT,
    HEADER,
    INK,
    RULE,
    SOFT,
    WIDTH,
    band,
    counting_faces,
    headlines,
    is_bidding,
    label,
    row_of_dice,
)
from sim.games.bluff.display.rows import FOOTER, row_heights, table_height
from sim.games.bluff.display.text import bid_in_words, faces_of, recalled_bids
from sim.games.bluff.play import challenges
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import GIFT, NO_BID, NO_GIFT, POOL, Phase, State, matches, next_live

TO_MOVE, LOST, RED = "#e9f1f9", "#fde7df", "#b3261e"
NOTES = 352  # the middle of the column on the right


class Note(NamedTuple):
    text: str
    colour: str = SOFT


Notes = dict[int, list[Note]]  # at most two for each hand


def _row(
    state: State, rules: Rules, hand: int, middle: float, seat: int | None, face_up: bool
) -> list[Shape]:
    held, own = int(state.held[hand]), bool(hand == seat)
    if hand == POOL:
        shapes = [label(45, middle, "Pool")]
    else:
        shapes = [Shape("circle", ((14, middle),), SEAT_COLOURS[hand], 6)]
        shapes.append(label(51, middle - 7 * own, f"Seat {hand + 1}", colour=INK if held else SOFT))
        shapes += [label(51, middle + 9, "you", 12, SOFT)] * own
    if not held:
        return [*shapes, label(DICE_LEFT + 16, middle, "out", colour=SOFT)]
    faces = faces_of(state, hand) if face_up and is_bidding(state) else [0] * held
    return shapes + row_of_dice(rules, faces, counting_faces(state, rules), middle)


def _rows(
    state: State,
    rules: Rules,
    seat: int | None,
    lifted: bool,
    notes: Notes,
    shaded: dict[int, str],
) -> list[Shape]:
    shapes, top = [], float(HEADER)
    for hand, height in row_heights(state, rules).items():
        shapes += [band(top, height, shaded[hand])] if hand in shaded else []
        face_up = lifted or seat in (None, hand) or (hand == POOL and rules.pool_visible)
        shapes += [band(top, 1, RULE), *_row(state, rules, hand, top + height / 2, seat, face_up)]
        lines = notes.get(hand, [])
        for line, (text, colour) in enumerate(lines):
            middle = top + height / 2 + 16 * line - 8 * (len(lines) - 1)
            shapes.append(label(NOTES, middle, text, 13 if len(text) < 13 else 11, colour))
        top += height
    return [*shapes, band(top, 1, RULE)]


def _framed(
    state: State, rules: Rules, rows: list[Shape], lines: tuple[str, str, str, str]
) -> Picture:
    """With two lines above the rows, and two below."""
    height = table_height(state, rules)
    places = (14, 13, SOFT), (39, 19, INK), (height - FOOTER + 17, 14, INK), (height - 13, 13, SOFT)
    words = (
        label(WIDTH / 2, y, text, size, colour)
        for text, (y, size, colour) in zip(lines, places, strict=True)
        if text
    )
    return Picture(WIDTH, height, [*rows, *words])


def _key(state: State, rules: Rules) -> str:
    if not counting_faces(state, rules):
        return "Ones are wild." * (rules.wild_ones and is_bidding(state))
    return "Yellow dice count toward the bid." + " Ones are wild." * rules.wild_ones


def _why_over(state: State) -> str:
    if state.winner < 0:
        return "The game is stopped at its limit of rounds."
    return f"Only seat {state.winner + 1} has dice left, and wins."


def _showdown(state: State, rules: Rules, seat: int | None, before: State) -> Picture:
    """All dice come from `before`, as `state` has those of the next round."""
    winner, loser, bidder = int(state.round_winner), int(state.round_loser), int(before.bidder)
    face, notes = int(rules.bid_face[before.bid]), Notes()
    for hand in row_heights(before, rules):
        if before.held[hand]:
            found = matches(before, rules, hand, face)
            notes[hand] = [Note(f"{found} {'match' if found == 1 else 'matches'}")] * (found > 0)
    notes[loser].append(Note("loses a die", RED))
    notes[winner] += [Note("takes the die", INK)] * rules.eating
    heading = f"Round {state.rounds} · seat {before.mover + 1} challenges seat {bidder + 1}"
    verdict = f"The bid {'is false' if loser == bidder else 'holds'}, so seat {loser + 1} loses"
    verdict += " a die." if state.held[loser] else " its last die."
    last = _why_over(state) if state.mover == OVER else _key(before, rules)
    rows = _rows(before, rules, seat, True, notes, {loser: LOST})
    return _framed(before, rules, rows, (heading, headlines(before, rules)[1], verdict, last))


def _said(state: State, rules: Rules) -> Notes:
    """Each seat's latest bid in this round, and its answer to the standing one."""
    notes: Notes = {POOL: [Note("face down")] * (not rules.pool_visible)}
    if not is_bidding(state) or state.bid == NO_BID:
        return notes
    for seat, bid in recalled_bids(state):
        notes[seat] = [Note(bid_in_words(rules, bid), INK if bid == state.bid else SOFT)]
    notes[int(state.bidder)].append(Note("bid to beat", INK))
    seat, has_spoken = next_live(state, rules, int(state.bidder)), True
    while rules.believe_round and seat != state.bidder:
        has_spoken = has_spoken and seat != state.mover
        if state.phase != Phase.ANSWER or has_spoken:
            passed = state.phase != Phase.ANSWER and has_spoken
            notes.setdefault(seat, []).append(Note("passes" if passed else "believes"))
        seat = next_live(state, rules, seat)
    if state.phase == Phase.NAME:
        notes[POOL] = [Note("rolled again", INK)]
    return notes


def _gift(giver: int, move: int) -> Notes:
    if move == NO_GIFT:
        return {giver: [Note("gives nothing", INK)]}
    return {giver: [Note("gives a die", INK)], int(move) - GIFT: [Note("gets a die", INK)]}


@reveals_all
def lifts_the_cups(state: State, rules: Rules, move: int) -> bool:
    return bool(challenges(state, rules, move))


@scene
def table_scene(
    state: State, rules: Rules, seat: int | None, before: State | None, move: int
) -> Picture:
    """A seat sees its own dice and a face-up pool, and has room for its buttons below."""
    if before is not None and lifts_the_cups(before, rules, move):
        return _showdown(state, rules, seat, before)
    notes, (heading, headline, task) = _said(state, rules), headlines(state, rules)
    if before is not None and before.phase == Phase.GIVE:
        notes |= _gift(int(before.mover), move)
    if seat is not None and counting_faces(state, rules):  # only an onlooker can count them
        headline = f"Seat {state.bidder + 1} bids {bid_in_words(rules, state.bid)}"
    over = state.mover == OVER
    rows = _rows(state, rules, seat, False, notes, {} if over else {int(state.mover): TO_MOVE})
    lines = heading, headline, _why_over(state) if over else task, _key(state, rules)
    table = _framed(state, rules, rows, lines)
    if seat is None or over or not state.held[seat]:
        return table
    return table._replace(height=table.height + room_for_buttons(rules))
