"""Where each hand lies in a scene. A row grows until it holds all of its dice."""

from sim.games.bluff.display.picture import HEADER, dice_grid
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import POOL, State

FOOTER = 50  # two lines


def row_heights(state: State, rules: Rules) -> dict[int, float]:
    """For each seat, and then for the POOL if there is one."""
    (across, lines, pitch), held = dice_grid(rules), state.held.tolist()
    hands = [*range(rules.seats), *[POOL] * (rules.pool != 0)]
    return {hand: max(max(lines, -(-held[hand] // across)) * pitch + 12, 42) for hand in hands}


def table_height(state: State, rules: Rules) -> float:
    return HEADER + sum(row_heights(state, rules).values()) + FOOTER
