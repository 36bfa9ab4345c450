"""What each action seems to gain, before any looking ahead.

`estimate_gains` is the bots' first impression: `planning` sketches turns by it, and `search`
decides by it what to try. It counts the pieces that an action kills or sets up for a partner, and
how much better and safer the cells are on which the moved pieces end.
"""

from typing import NamedTuple

from sim.engine import OVER, Floats, Ints, copy_of, kernel, local_ints
from sim.games.yama.actions import act, is_open
from sim.games.yama.bots.evaluation import VALUE, WIN, Style, hurry, list_prey, material, post_value
from sim.games.yama.bots.reach import KIND_BITS, is_exposed, map_reach, map_walks
from sim.games.yama.grid import (
    CELLS,
    EMPTY,
    MOST_PIECES,
    NOWHERE,
    ORTHOGONAL,
    alike,
    cells_of,
    colour,
    kind_of,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import State, piece_on

HALF_DONE = 0.6  # the share of a capture that is credited to the first of its two actions


@kernel(inline=True)
def pincer(state: State, reach: Ints, origin: int, cell: int) -> tuple[float, float]:
    """What the piece on `origin` captures by coming to `cell`, and what a partner then could."""
    piece, now, later = piece_on(state, origin), 0.0, 0.0
    beside = 0
    for i in range(4):
        beside |= piece_on(state, cell + ORTHOGONAL[i])
    # Most cells have no enemy beside them, and then the loop is skipped.
    for i in range(4 if beside & colour(1 - state.mover) else 0):
        victim, far = piece_on(state, cell + ORTHOGONAL[i]), cell + 2 * ORTHOGONAL[i]
        if victim & colour(1 - state.mover):
            if far != origin and alike(piece_on(state, far), piece):
                now += VALUE[kind_of(victim)]
            elif state.actions_left > 1 and is_open(state, far, kind_of(piece)):
                partners = reach[far] & KIND_BITS[kind_of(piece)]
                # The partner must be another piece: one that cannot be on `origin`, or one of two.
                if partners & ~reach[origin] or partners & (partners - 1):
                    later += HALF_DONE * VALUE[kind_of(victim)]
    return now, later


class Outlook(NamedTuple):
    """What holds for all of the mover's actions."""

    style: Style
    haste: float
    prey: Ints
    threats: Ints  # the enemy's reach


@kernel(inline=True)
def stay_value(state: State, outlook: Outlook, origin: int, cell: int) -> float:
    """What it is worth to end the turn with the piece from `origin` on `cell`."""
    style, haste, prey, threats = outlook
    kind = kind_of(piece_on(state, origin))
    exposed = is_exposed(state, threats, 1 - state.mover, cell, kind, origin)
    risk = 0.5 * VALUE[kind] * style.caution / (1 + haste)
    return post_value(state, style, haste, prey, cell, kind) - risk * exposed


@kernel
def material_gain(state: State, after: State) -> float:
    """The material that the mover wins by an action."""
    seat, gain = state.mover, 0.0
    if after.mover == OVER:
        return WIN if after.winner == seat else -WIN
    for side in range(2):
        if after.pieces[side] != state.pieces[side]:
            lost = material(state, side) - material(after, side)
            gain += -lost if side == seat else lost
    return gain


@kernel
def estimate_gains(state: State, rules: Rules, style: Style, moves: Ints, gains: Floats) -> None:
    """Write what each action gains in material, posts and safety."""
    seat, found = state.mover, local_ints(MOST_PIECES)
    prey = found[: list_prey(state, style, 1 - seat, found)]
    reach, threats = local_ints(CELLS), local_ints(CELLS)
    if state.actions_left > 1:  # only then can a partner follow
        map_walks(state, rules, seat, reach)
    map_reach(state, rules, 1 - seat, threats)
    outlook = Outlook(style, hurry(state, style), prey, threats)
    actor, staying = NOWHERE, 0.0
    for i in range(len(moves)):
        origin, landing, load, drop = cells_of(moves[i])
        gain = now = 0.0
        if landing != origin:
            # A piece's actions often come together, so its value where it stands is kept.
            if origin != actor:
                actor, staying = origin, stay_value(state, outlook, origin, origin)
            now, later = pincer(state, reach, origin, landing)
            gain = stay_value(state, outlook, origin, landing) - staying + later
        if load != NOWHERE:
            # A push or a carry can kill in several ways, so it is tried on a copy.
            after = copy_of(state)
            act(after, rules, moves[i])
            now = material_gain(state, after)
            if piece_on(state, load) & colour(seat) and after.piece[drop] != EMPTY:
                gain += stay_value(state, outlook, load, drop)
                gain -= stay_value(state, outlook, load, load)
                gain += pincer(state, reach, load, drop)[1]
        gains[i] = gain + now
