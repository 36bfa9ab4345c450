"""What the report measures a game by: the costly counters, the standings and the handling."""

from sim.engine import OVER, Handling, kernel
from sim.games.barrage.board import NO_CELL
from sim.games.barrage.cells import NOWHERE, either, holds, load, only
from sim.games.barrage.drifting import struck_cells
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import open_water, scene_of, sea_room, steps_to
from sim.games.barrage.state import LAY, SAIL, State
from sim.games.barrage.wins import winning_drifts

STANDING = "sea room: the cells that a ship could reach in three free steps"


@kernel
def tally(state: State, rules: Rules, move: int) -> None:
    """Count what takes a search of its own. The engine calls this in real games only."""
    scene, ways = scene_of(state), rules.drifts_under[state.wind]
    if state.stage == LAY:
        state.turns_winnable += winning_drifts(rules, scene, ways) != 0
    elif state.stage == SAIL:
        water, fatal = open_water(rules, scene.mines, scene.rival), NOWHERE
        state.cells_sailed += steps_to(rules, water, scene.ship, state.new_mine, move)
        # The turn was perilous if any allowed drift, not only the one called, hits the end cell.
        for way in range(6):
            if ways >> way & 1:
                struck = struck_cells(rules, scene.mines, state.new_mine, scene.rival, way)
                fatal = either(fatal, struck)
        state.turns_perilous += holds(fatal, move)


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    """A sunk ship is measured where it lies, so that the last step is like any other."""
    ship = state.ships[seat]
    water = open_water(rules, load(state.minefield), state.ships[1 - seat])
    return float(sea_room(either(water, only(ship)), ship))


@kernel
def handling(before: State, after: State, rules: Rules, move: int, hands: Handling) -> None:
    """The mine, the ship and each mine that drifts are handled once. Then the wind is rolled."""
    if before.stage == LAY:
        hands.moved = int(after.new_mine != NO_CELL)
    else:
        hands.moved = int(after.ships[before.mover] != before.ships[before.mover])
    if after.turns > before.turns:
        hands.moved += before.mines - (after.mines_held - before.mines_held)
        hands.rolled = int(after.mover != OVER)
