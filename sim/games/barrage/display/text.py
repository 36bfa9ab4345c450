"""Moves and positions as text."""

from sim.engine import OVER
from sim.games.barrage.board import COMPASS, NO_CELL, Axial, axial, hexagon, places_in, written
from sim.games.barrage.rules import Rules
from sim.games.barrage.state import LAY, SAIL, State, mine_and_drift

ARROWS = "↑↗↘↓↙↖"
_KEY = "1 2 ships   X wreck   * mine   @ latest mine   arrows currents"


def describe(state: State, rules: Rules, move: int) -> str:
    if state.stage == LAY:
        mine, way = mine_and_drift(move)
        laying = "has no mine to lay" if mine == NO_CELL else f"mines {written(axial(mine))}"
        return f"rolls {COMPASS[state.wind]}, {laying} and calls the drift {COMPASS[way]}"
    if state.stage == SAIL:
        verb = "ends on the same cell," if move == state.ships[state.mover] else "sails to"
        return f"{verb} {written(axial(move))}"
    if move == NO_CELL:
        return "drifts the remaining mines front first"
    return f"drifts the mine on {written(axial(move))} before the one ahead of it"


def _signs(state: State, rules: Rules) -> dict[Axial, str]:
    signs = dict.fromkeys(hexagon(rules.radius), ".")
    signs |= {place: ARROWS[way] for place, way in rules.flows().items()}
    mines = places_in(state.minefield)
    signs |= dict.fromkeys(mines, "*")
    if state.new_mine != NO_CELL:
        signs[axial(state.new_mine)] = "@"
    for seat, ship in enumerate(map(axial, state.ships)):
        signs[ship] = "X" if ship in mines else str(seat + 1)
    return signs


def draw(state: State, rules: Rules) -> str:
    """North is up. A column is one q, and r falls away to the south-east from its label."""
    radius, flows = rules.radius, rules.flows()
    columns = range(-radius, radius + 1)
    # A line of text is half a cell high, because each column of hexagons is offset by that much.
    rows = [["    "] * (len(columns) + 1) for _ in range(4 * radius + 2)]
    for (q, r), sign in _signs(state, rules).items():
        covered = (q, r) in flows and sign not in ARROWS
        rows[2 * (r + radius) + q + 1][q + radius + 1] = (
            f"  {sign}{ARROWS[flows[q, r]] if covered else ' '}"
        )
    for r in columns:
        q = max(-radius, -radius - r) - 1
        rows[2 * (r + radius) + q + 1][q + radius + 1] = f"r={r}".rjust(4)
    heading = "q = " + "".join(f"{q:3} " for q in columns)
    lines = [heading, *("".join(row) for row in rows), _KEY]
    if state.mover != OVER:
        called = "" if state.stage == LAY else f", drift {COMPASS[state.drift]}"
        lines.append(f"Seat {state.mover + 1} to move, wind {COMPASS[state.wind]}{called}")
    return "\n".join(line.rstrip() for line in lines)
