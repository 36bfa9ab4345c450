"""A game from the first tile to the last turn.

1. The board is dealt (`start`).
2. Seat 1 takes an edge, and seat 2 gets the opposite one (`take_edge`). The move is the edge.
3. The sides take turns to place their pieces in their homes (`place`). The move is a cell.
4. The sides take turns of several actions (`play`). The move is an action, or END_TURN.

`actions.py` has the actions themselves, and explains the branch-free way in which lists are built.
Opposite edges differ in their last bit, so `edge ^ seat` is a seat's own edge.
"""

from sim.engine import (
    NOBODY,
    OVER,
    UNFINISHED,
    Ints,
    Rng,
    below,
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
    PILLAR,
    SUCCUBUS,
    colour,
)
from sim.games.yama.layouts import (
    MOST_HOME_CELLS,
    board_hash,
    can_take_edge,
    deal_board,
    extent,
    list_home,
)
from sim.games.yama.rules import Deployment, EdgeChoice, Rules
from sim.games.yama.state import State, put


@kernel
def list_edges(state: State, rules: Rules, edges: Ints) -> int:
    """Step 2: the edges that leave both sides a home for their armies."""
    count = 0
    for edge in range(4):
        edges[count] = edge
        count += can_take_edge(state.terrain, edge, rules)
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
    # The home is written into `places`, and then thinned out where it lies.
    for i in range(list_home(state.terrain, state.edge ^ state.mover, rules.home_depth, places)):
        places[count] = places[i]
        count += is_open(state, places[i], kind)
    return count


@kernel
def place(state: State, rules: Rules, cell: int) -> None:
    """Step 3: the mover places its next piece. The set-up ends with seat 2's last."""
    put(state, cell, colour(state.mover) | kind_to_place(state, rules))
    state.mover = 1 - state.mover
    state.setting_up = state.pieces[1] < rules.army


@kernel
def take_edge(state: State, rules: Rules, edge: int, rng: Rng) -> None:
    """Step 2: seat 1 takes this edge."""
    state.edge, state.choosing_edge = edge, False
    cells = local_ints(MOST_HOME_CELLS)
    # Count the terrain of the two homes, for the report.
    for seat in range(2):
        for i in range(list_home(state.terrain, edge ^ seat, rules.home_depth, cells)):
            state.home_pillars[seat] += state.terrain[cells[i]] == PILLAR
            state.home_lava[seat] += state.terrain[cells[i]] == LAVA
    # With a random deployment, step 3 needs no moves and happens here.
    while rules.deployment == Deployment.RANDOM and state.setting_up:
        place(state, rules, cells[below(rng, list_places(state, rules, cells))])


@kernel
def start(state: State, rules: Rules, rng: Rng) -> None:
    # Step 1: the variant's own board, or a new deal.
    if rules.has_fixed_board:
        for cell in range(CELLS):
            state.terrain[cell] = rules.fixed_board[cell]
    else:
        deal_board(state.terrain, rules, rng)
    _, bottom, _, right = extent(state.terrain)
    state.rows, state.columns = bottom + 1, right + 1
    state.board_id = board_hash(state.terrain)
    state.setting_up = state.choosing_edge = True
    state.actions_left = rules.opening_actions
    # Step 2 is a move only if seat 1 has the choice.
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
    # END_TURN is a forced pass if there is no action, and otherwise a choice after the first one.
    moves[count] = END_TURN
    return count + (count == 0 or (state.has_acted and not rules.must_use_all))


@kernel
def play(state: State, rules: Rules, move: int) -> None:
    """Step 4: make an action or END_TURN, and close the turn if that was its last."""
    if move != END_TURN:
        act(state, rules, move)
    # The turn in which a succubus dies still counts towards the game's length.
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
