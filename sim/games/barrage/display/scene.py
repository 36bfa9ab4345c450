"""The board with its coordinates, the latest lay, sail and drift, and how the game ended."""

from collections.abc import Iterator
from math import dist

from sim.engine import OVER, SEAT_COLOURS, UNFINISHED, Picture, Shape, copy_of, scene
from sim.games.barrage.board import COMPASS, NO_CELL, STEPS, Axial, axial, hexagon, places_in
from sim.games.barrage.cells import either, load, only, store
from sim.games.barrage.display.clicks import BUTTONS, WORDS
from sim.games.barrage.display.picture import CELL, INK, SOFT, box_of, pieces, point_of, sea
from sim.games.barrage.play import planned_drift
from sim.games.barrage.rules import Rules
from sim.games.barrage.state import LAY, ORDER, SAIL, Ending, State

DRIFT, CHAIN, SIDE = "#8e3fb5", "#4cc38a", "#c6ecd7"
SIDES = ("east", "south-west", "south-east", "west", "north-east", "north-west")  # of rules.sides
_TASKS = {
    LAY: "lay a mine and call the drift",
    SAIL: "sail; then the mines drift {way}",
    ORDER: "pick mines that drift {way} early",
}


def shortest_chain(state: State, rules: Rules) -> tuple[int, list[Axial]]:
    """The first of the two sides that mines join, and the fewest mines that do it."""
    mines, chains = set(places_in(state.minefield)), []
    for side in range(3):
        far = places_in(rules.sides[side + 3])
        paths = [[place] for place in places_in(rules.sides[side]) if place in mines]
        unseen = mines - {path[0] for path in paths}
        for path in paths:  # breadth first: the list grows while it is read
            if path[-1] in far:
                chains.append((side, path))
                break
            near = sorted(unseen & {(path[-1][0] + dq, path[-1][1] + dr) for dq, dr in STEPS})
            unseen -= set(near)
            paths += [[*path, place] for place in near]
    return min(chains, key=lambda chain: len(chain[1]))


def _arrow(rules: Rules, start: Axial, end: Axial, colour: str, width: float) -> Shape:
    """It stops short of both cells' middles, where pieces may be."""
    (x1, y1), (x2, y2) = tail, head = point_of(rules, start), point_of(rules, end)
    margin = 0.42 * CELL / dist(tail, head)
    ends = ((x1 + (x2 - x1) * part, y1 + (y2 - y1) * part) for part in (margin, 1 - margin))
    return Shape("arrow", tuple((round(x, 1), round(y, 1)) for x, y in ends), colour, width)


def _drift(state: State, rules: Rules, before: State | None, move: int) -> list[Shape]:
    """The drift that the move has carried out, or else the one that is called."""
    if state.stage != LAY:
        plan = copy_of(state)
        if state.stage == SAIL:  # the ship may yet sail away, so it stops no mine
            plan.ships[state.mover] = NO_CELL
    elif before is None:
        return []
    else:
        plan = copy_of(before)
        plan.ships[:] = state.ships
        if before.stage == ORDER:
            store(plan.early, either(load(plan.early), only(move)))
    done, (dq, dr), arrows = planned_drift(plan, rules), STEPS[plan.drift], []
    twice = places_in(done.moved_twice)
    for q, r in places_in(done.moved):
        cells = 2 if (q, r) in twice else 1
        arrows.append(_arrow(rules, (q, r), (q + cells * dq, r + cells * dr), DRIFT, 2.4))
    return arrows


def _course(state: State, rules: Rules, before: State | None) -> Iterator[Shape]:
    """From where the ship that has just sailed was, to where it is."""
    if before is not None and before.stage == SAIL:
        seat = int(before.mover)
        start, end = axial(before.ships[seat]), axial(state.ships[seat])
        if start != end:
            yield Shape("circle", (point_of(rules, start),), SEAT_COLOURS[seat], 0.2 * CELL)
            yield _arrow(rules, start, end, SEAT_COLOURS[seat], 3)


def _coordinates(rules: Rules) -> Iterator[Shape]:
    for q, r in hexagon(rules.radius):
        x, y = point_of(rules, (q, r))
        yield Shape("text", ((x, round(y + 0.64 * CELL, 1)),), SOFT, 0.38 * CELL, text=f"{q},{r}")


def _ending(state: State, rules: Rules) -> tuple[tuple[str, str], dict[Axial, str]]:
    """Two lines on how the game ended, and the cells to tint."""
    if state.ending == UNFINISHED:
        return ("The game is stopped at its limit of turns.", ""), {}
    wins, loser = f"Seat {state.winner + 1} wins", f"seat {2 - state.winner}"
    if state.ending == Ending.CHAIN:
        side, chain = shortest_chain(state, rules)
        ends = places_in(rules.sides[side]) + places_in(rules.sides[side + 3])
        joins = f"It joins the {SIDES[side]} side to the {SIDES[side + 3]} side."
        tinted = dict.fromkeys(ends, SIDE) | dict.fromkeys(chain, CHAIN)
        return (f"{wins} with the green chain of mines.", joins), tinted
    if state.ending == Ending.BOTH_SUNK:
        outcome = wins if state.winner >= 0 else "Nobody wins"
        return ("One drift has sunk both ships.", f"{outcome}, by the rule double_hit."), {}
    whose = "its own" if state.ending == Ending.OWN_MINE else "the"
    return (f"{wins}: {loser} is sunk by {whose} drift.", ""), {}


@scene
def sea_scene(
    state: State, rules: Rules, seat: int | None, before: State | None, move: int
) -> Picture:
    """Two lines of words lie under the board, and under those a seat has room for its buttons."""
    (width, height), arrows = box_of(rules), _drift(state, rules, before, move)
    tense = "drifted" if state.stage == LAY else "will drift"
    key = f"Purple: how mines {tense}." if arrows else "Blue arrows: currents."
    key += " Yellow: the latest mine." * bool(state.new_mine != NO_CELL)
    if state.mover == OVER:
        (first, second), tinted = _ending(state, rules)
        lines = first, second or key
    else:
        task = _TASKS[int(state.stage)].format(way=COMPASS[state.drift])
        lines = f"Seat {state.mover + 1} is to {task}.", key
        tinted = dict.fromkeys(places_in(state.early), "#d9bfe8")
    shapes = [*sea(rules, tinted), *_course(state, rules, before)]
    shapes += [*pieces(state, rules), *_coordinates(rules), *arrows]
    for text, down, size, colour in zip(lines, (0.015, 0.072), (25, 28), (INK, SOFT), strict=True):
        middle = width / 2, round(height + down * width, 1)
        shapes.append(Shape("text", (middle,), colour, round(width / size, 1), text=text))
    has_buttons = seat is not None and state.mover != OVER
    return Picture(width, round(height + width * (WORDS + BUTTONS * has_buttons), 1), shapes)
