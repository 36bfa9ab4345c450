"""A game from the first tile to the last turn.

A move is an edge while seat 1 chooses one, a cell during deployment, then an action or END_TURN.
"""

from sim.engine import (
    NOBODY,
    OVER,
    UNFINISHED,
    Handling,
    Ints,
    Rng,
    below,
    copy_of,
    end_turn,
    finish,
    kernel,
    local_ints,
)
from sim.games.yama.actions import act, hand_over, is_open, list_actions
from sim.games.yama.grid import (
    BOTTOM,
    CELLS,
    END_TURN,
    GARGOYLE,
    GUARD,
    IMP,
    LAVA,
    NOWHERE,
    PILLAR,
    SUCCUBUS,
    cells_of,
    colour,
    kind_of,
)
from sim.games.yama.layouts import (
    MOST_HOME_CELLS,
    can_have,
    deal_board,
    extent,
    identify,
    list_home,
)
from sim.games.yama.rules import Deployment, EdgeChoice, Rules
from sim.games.yama.state import State, put

STANDING = "pieces on the board"


@kernel
def list_edges(state: State, rules: Rules, edges: Ints) -> int:
    count = 0
    for edge in range(4):
        edges[count] = edge
        count += can_have(state.terrain, edge, rules)
    return count


@kernel
def kind_to_place(state: State, rules: Rules) -> int:
    """Imps go first, then guards, gargoyles and succubi."""
    placed = state.pieces[state.mover]
    if placed < rules.imps + rules.guards:
        return IMP if placed < rules.imps else GUARD
    return GARGOYLE if placed < rules.army - rules.succubi else SUCCUBUS


@kernel
def list_places(state: State, rules: Rules, places: Ints) -> int:
    """The cells of the mover's home that its next piece may be placed on."""
    kind, count = kind_to_place(state, rules), 0
    for i in range(list_home(state.terrain, state.edge ^ state.mover, rules.home_depth, places)):
        places[count] = places[i]
        count += is_open(state, places[i], kind)
    return count


@kernel
def place(state: State, rules: Rules, cell: int) -> None:
    put(state, cell, colour(state.mover) | kind_to_place(state, rules))
    state.mover = 1 - state.mover
    state.setting_up = state.pieces[1] < rules.army


@kernel
def take_edge(state: State, rules: Rules, edge: int, rng: Rng) -> None:
    state.edge, state.choosing_edge = edge, False
    cells = local_ints(MOST_HOME_CELLS)
    for seat in range(2):
        for i in range(list_home(state.terrain, edge ^ seat, rules.home_depth, cells)):
            state.home_pillars[seat] += state.terrain[cells[i]] == PILLAR
            state.home_lava[seat] += state.terrain[cells[i]] == LAVA
    while rules.deployment == Deployment.RANDOM and state.setting_up:
        place(state, rules, cells[below(rng, list_places(state, rules, cells))])


@kernel
def start(state: State, rules: Rules, rng: Rng) -> None:
    if rules.has_fixed_board:
        for cell in range(CELLS):
            state.terrain[cell] = rules.fixed_board[cell]
    else:
        deal_board(state.terrain, rules, rng)
    _, bottom, _, right = extent(state.terrain)
    state.rows, state.columns = bottom + 1, right + 1
    state.board_id = identify(state.terrain)
    state.setting_up = state.choosing_edge = True
    state.actions_left = rules.opening_actions
    if rules.edge_choice == EdgeChoice.FIXED:
        take_edge(state, rules, BOTTOM, rng)
    elif rules.edge_choice == EdgeChoice.RANDOM:
        edges = local_ints(4)
        take_edge(state, rules, edges[below(rng, list_edges(state, rules, edges))], rng)


@kernel
def legal_moves(state: State, rules: Rules, moves: Ints) -> int:
    if state.choosing_edge:
        return list_edges(state, rules, moves)
    if state.setting_up:
        return list_places(state, rules, moves)
    count = list_actions(state, rules, moves)
    moves[count] = END_TURN
    return count + (count == 0 or (state.has_acted and not rules.must_use_all))


@kernel
def play(state: State, rules: Rules, move: int) -> None:
    """Make an action or END_TURN, and close the turn if that was its last."""
    if move != END_TURN:
        act(state, rules, move)
    if state.mover == OVER:
        end_turn(state)
    elif move == END_TURN or state.actions_left == 0:
        end_turn(state)
        hand_over(state, rules)
        if state.turns >= rules.max_turns:
            finish(state, NOBODY, UNFINISHED)


@kernel
def apply(state: State, rules: Rules, move: int, rng: Rng) -> None:
    if state.choosing_edge:
        take_edge(state, rules, move, rng)
    elif state.setting_up:
        place(state, rules, move)
    else:
        play(state, rules, move)


@kernel
def tally(state: State, rules: Rules, move: int) -> None:
    if state.setting_up or move == END_TURN:
        return
    seat, kind, after = state.mover, kind_of(state.piece[cells_of(move)[0]]), copy_of(state)
    act(after, rules, move)
    kills = state.pieces[1 - seat] - after.pieces[1 - seat]
    state.own_kills += state.pieces[seat] - after.pieces[seat]
    if kind == IMP:
        state.imp_actions += 1
        state.imp_kills += kills
    elif kind == GUARD:
        state.guard_actions += 1
        state.guard_kills += kills
    elif kind == GARGOYLE:
        state.gargoyle_actions += 1
        state.gargoyle_kills += kills
    else:
        state.succubus_actions += 1
        state.succubus_kills += kills


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    return float(state.pieces[seat])


@kernel
def handling(before: State, after: State, rules: Rules, move: int, hands: Handling) -> None:
    """Each piece that is placed, moved or taken off is handled once."""
    change = after.pieces[0] + after.pieces[1] - before.pieces[0] - before.pieces[1]
    origin, landing, load, _ = cells_of(move)
    moved = 0 if before.setting_up else int(landing != origin) + int(load != NOWHERE)
    hands.moved = moved + abs(change)
