"""The table as an onlooker sees it: a row of dice for each seat, and what each has said."""

from functools import lru_cache
from math import cos, pi, sin

from sim.engine import OVER, SEAT_COLOURS, Picture, Shape
from sim.games.bluff.display.text import bid_in_words, faces_of, recalled_bids, task_in_words
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import NO_BID, POOL, Phase, State, matches_in_play

WIDTH, HEADER, FOOTER = 400, 62, 30
DICE_LEFT, DICE_WIDTH = 84, 220
INK, SOFT, RULE, WHITE, MATCH = "#1f2430", "#626a78", "#e3e6eb", "#ffffff", "#ffd75e"
_CORNERS, _SIDES = [(-1, 1), (1, -1), (-1, -1), (1, 1)], [(-1, 0), (1, 0)]
_PIPS = [[], [(0, 0)], _CORNERS[:2], [*_CORNERS[:2], (0, 0)], _CORNERS, [*_CORNERS, (0, 0)]]
_PIPS += [_CORNERS + _SIDES]


def label(x: float, y: float, text: str, size: float = 14, colour: str = INK) -> Shape:
    return Shape("text", ((x, y),), colour, size, text=text)


def band(top: float, height: float, colour: str) -> Shape:
    bottom = top + height
    return Shape("polygon", ((0, top), (WIDTH, top), (WIDTH, bottom), (0, bottom)), colour)


@lru_cache(maxsize=4096)
def _die(x: float, y: float, side: float, face: int, fill: str, numeral: bool) -> list[Shape]:
    """A rounded square with pips, or with a numeral."""
    radius, outline = side * 0.18, []
    for quarter, (across, down) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        for angle in (pi / 2 * (quarter + step / 3) for step in range(4)):
            dx = across * (side / 2 - radius) + radius * cos(angle)
            dy = down * (side / 2 - radius) + radius * sin(angle)
            outline.append((round(x + dx, 1), round(y + dy, 1)))
    body = Shape("polygon", tuple(outline), fill, stroke=SOFT)
    if numeral and face:
        return [body, label(x, y, str(face), round(side * 0.62))]
    gap, size = round(side * 0.26, 1), round(side * 0.095, 1)
    return [
        body,
        *(Shape("circle", ((x + i * gap, y + j * gap),), INK, size) for i, j in _PIPS[face]),
    ]


def dice_grid(rules: Rules) -> tuple[int, int, float]:
    """Dice to a line, lines to a seat, and their pitch: the same throughout a game."""
    dealt = list(map(int, rules.dealt))
    most = sum(dealt) - 1 if rules.eating or rules.help else max(dealt)
    most = max(most, int(rules.pool_for[rules.seats]))
    across = min(max(most, 6), 10)
    return across, 1 if most <= across else 2, DICE_WIDTH // across


def is_bidding(state: State) -> bool:
    """Whether the dice lie as they were rolled, which between rounds they do not."""
    return bool(state.mover != OVER and state.phase != Phase.GIVE)


def counting_faces(state: State, rules: Rules) -> set[int]:
    """The faces that count toward the standing bid."""
    if not is_bidding(state) or state.bid == NO_BID:
        return set()
    return {int(rules.bid_face[state.bid]), *[1] * rules.wild_ones}


def row_of_dice(rules: Rules, faces: list[int], counting: set[int], middle: float) -> list[Shape]:
    """On as many lines as they need. A face of 0 is blank."""
    across, _, pitch = dice_grid(rules)
    top, shapes = middle - pitch / 2 * ((len(faces) - 1) // across), []
    for i, face in enumerate(faces):
        x, y = DICE_LEFT + (i % across + 0.5) * pitch, top + i // across * pitch
        fill = MATCH if face in counting else WHITE if face else RULE
        shapes += _die(x, y, pitch * 0.86, face, fill, numeral=rules.faces > 6)
    return shapes


def _hand(state: State, rules: Rules, hand: int, middle: float) -> list[Shape]:
    across, lines, pitch = dice_grid(rules)
    faces = faces_of(state, hand) if is_bidding(state) else [0] * state.held[hand]
    shapes, room, counting = [], across * lines, counting_faces(state, rules)
    if len(faces) > room:  # the dice that count come first, and a number stands for the rest
        rest = label(
            DICE_LEFT + (across - 1) * pitch, middle + pitch / 2, f"+{len(faces) - room + 2}"
        )
        faces, shapes = sorted(faces, key=lambda face: face not in counting)[: room - 2], [rest]
    return shapes + row_of_dice(rules, faces, counting, middle)


def _seat(state: State, rules: Rules, seat: int, middle: float) -> list[Shape]:
    shapes = [
        Shape("circle", ((14, middle),), SEAT_COLOURS[seat], 6),
        label(51, middle, f"Seat {seat + 1}", colour=INK if state.held[seat] else SOFT),
    ]
    if state.held[seat] == 0:
        return [*shapes, label(DICE_LEFT + 16, middle, "out", colour=SOFT)]
    if is_bidding(state) and (bid := dict(recalled_bids(state)).get(seat)):
        size, colour = (14, INK) if bid == state.bid else (12, SOFT)
        shapes.append(
            label(352, middle, bid_in_words(rules, bid), size - 2 * (rules.faces > 10), colour)
        )
    return shapes + _hand(state, rules, seat, middle)


def headlines(state: State, rules: Rules) -> tuple[str, str, str]:
    """The two lines above the table, and the one below it."""
    if state.mover == OVER:
        result = f"Seat {state.winner + 1} wins" if state.winner >= 0 else "Unfinished"
        return f"After round {state.rounds}", result, ""
    task = f"Seat {state.mover + 1} is to {task_in_words(state)}"
    if state.phase == Phase.GIVE:
        return f"After round {state.rounds}", "Time for gifts", task
    heading = f"Round {state.rounds + 1} · {state.in_play} dice in play"
    if state.bid == NO_BID:
        return heading, "No bid yet", task
    found = matches_in_play(state, rules, rules.bid_face[state.bid])
    return heading, f"Bid: {bid_in_words(rules, state.bid)} · on the table: {found}", task


def picture(state: State, rules: Rules) -> Picture:
    """Dice that count toward the bid are yellow, and the mover's row is shaded."""
    _, lines, pitch = dice_grid(rules)
    row, rows = lines * pitch + 12, rules.seats + (rules.pool != 0)
    bottom, (heading, headline, task) = HEADER + rows * row, headlines(state, rules)
    shapes = [label(WIDTH / 2, 14, heading, 13, SOFT), label(WIDTH / 2, 39, headline, 19)]
    if state.mover != OVER:
        shapes.append(band(HEADER + state.mover * row, row, "#e9f1f9"))
        shapes.append(label(WIDTH / 2, bottom + FOOTER / 2 + 2, task, colour=SOFT))
    shapes += [band(HEADER + i * row, 1, RULE) for i in range(rows + 1)]
    for seat in range(rules.seats):
        shapes += _seat(state, rules, seat, HEADER + (seat + 0.5) * row)
    if rules.pool != 0:
        shapes.append(label(45, bottom - row / 2, "Pool"))
        if not rules.pool_visible:
            shapes.append(label(352, bottom - row / 2, "face down", 12, SOFT))
        shapes += _hand(state, rules, POOL, bottom - row / 2)
    return Picture(WIDTH, bottom + FOOTER, shapes)
