"""What each action seems to be worth, before any looking ahead."""

from sim.engine import OVER, Floats, Ints, copy_of, kernel, local_ints
from sim.games.yama.actions import act, is_open
from sim.games.yama.grid import (
    CELLS,
    EMPTY,
    NOWHERE,
    ORTHOGONAL,
    alike,
    cells_of,
    colour,
    kind_of,
)
from sim.games.yama.judge import (
    KIND_BITS,
    SUCCUBI_ROOM,
    VALUE,
    WIN,
    Style,
    hurry,
    is_exposed,
    list_succubi,
    material,
    post_worth,
    survey,
)
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

HALF_DONE = 0.6  # the share of a capture that is credited to the first of its two actions


@kernel
def pincer(state: State, reach: Ints, origin: int, cell: int) -> tuple[float, float]:
    """What the piece on `origin` captures by coming to `cell`, and what a partner then could."""
    piece, now, later = state.piece[origin], 0.0, 0.0
    for i in range(4):
        victim, far = state.piece[cell + ORTHOGONAL[i]], cell + 2 * ORTHOGONAL[i]
        if victim & colour(1 - state.mover):
            if far != origin and alike(state.piece[far], piece):
                now += VALUE[kind_of(victim)]
            elif state.actions_left > 1 and is_open(state, far, kind_of(piece)):
                partners = reach[far] & KIND_BITS[kind_of(piece)]
                if partners & ~reach[origin] or partners & (partners - 1):
                    later += HALF_DONE * VALUE[kind_of(victim)]
    return now, later


@kernel
def stay_worth(
    state: State, style: Style, threats: Ints, prey: Ints, origin: int, cell: int
) -> float:
    """What it is worth to end the turn with the piece from `origin` on `cell`."""
    kind = kind_of(state.piece[origin])
    worth = post_worth(state, style, prey, cell, kind)
    if is_exposed(state, threats, 1 - state.mover, cell, kind, origin):
        worth -= 0.5 * VALUE[kind] * style.caution / (1 + hurry(state, style))
    return worth


@kernel
def spoils(state: State, after: State) -> float:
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
def glance(state: State, rules: Rules, style: Style, moves: Ints, gains: Floats) -> None:
    """Write what each action gains in material, posts and safety."""
    seat, found = state.mover, local_ints(SUCCUBI_ROOM)
    prey = found[: list_succubi(state, 1 - seat, found)]
    reach, threats = local_ints(CELLS), local_ints(CELLS)
    survey(state, rules, seat, reach)
    survey(state, rules, 1 - seat, threats)
    actor, staying = NOWHERE, 0.0
    for i in range(len(moves)):
        origin, landing, load, drop = cells_of(moves[i])
        gain = now = 0.0
        if landing != origin:
            if origin != actor:
                actor, staying = origin, stay_worth(state, style, threats, prey, origin, origin)
            now, later = pincer(state, reach, origin, landing)
            gain = stay_worth(state, style, threats, prey, origin, landing) - staying + later
        if load != NOWHERE:
            after = copy_of(state)
            act(after, rules, moves[i])
            now = spoils(state, after)
            if state.piece[load] & colour(seat) and after.piece[drop] != EMPTY:
                gain += stay_worth(state, style, threats, prey, load, drop)
                gain -= stay_worth(state, style, threats, prey, load, load)
                gain += pincer(state, reach, load, drop)[1]
        gains[i] = gain + now
