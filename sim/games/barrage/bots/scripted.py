"""The four scripted bots. They differ only in their `Style`, and plan afresh at each small move.

A bot takes any win that `wins.py` finds. Otherwise `shortlist` picks its mine and drift, and
`evaluation` its end cell. `search` also calls these choices, to finish a turn and to rate moves.
"""

from sim.engine import Rng, below, kernel, local_floats, local_ints
from sim.games.barrage.board import MAX_CELLS, NO_CELL
from sim.games.barrage.bots.evaluation import (
    FATAL,
    NOISE,
    Style,
    best_end_cell,
    drifted,
    noise,
    safe_end_cells,
    value_after,
)
from sim.games.barrage.bots.shortlist import CHART, fill_chart, weigh_layings
from sim.games.barrage.cells import (
    NOWHERE,
    any_of,
    both,
    count,
    either,
    holds,
    load,
    only,
    random_fraction,
    some,
    take,
)
from sim.games.barrage.chains import chain_order
from sim.games.barrage.drifting import drift, struck_cells
from sim.games.barrage.play import mines_to_order
from sim.games.barrage.rules import DoubleHit, Rules
from sim.games.barrage.sailing import Scene, end_cells_in, scene_of, sites_in
from sim.games.barrage.state import LAY, MAX_MOVES, SAIL, State, lay_move
from sim.games.barrage.wins import winning_end_cells, winning_sites

NO_MOVE = -1
SEEDS = 2**31 - 1  # the largest limit that `below` takes

# Two bots that value their own room above the rival's herd the mines away together, and stall.
BALANCED = Style(fear=1.0, room=0.06, calm=0.02, rival_room=0.06, rival_calm=0.02, shortlist=10)
CAUTIOUS = Style(fear=1.5, room=0.05, calm=0.08, rival_room=0.0, rival_calm=0.0, shortlist=10)
NOVICE = BALANCED._replace(shortlist=0)
BOLD = Style(fear=0.5, room=0.02, calm=0.01, rival_room=0.06, rival_calm=0.05, shortlist=10)


@kernel
def any_laying(state: State, rules: Rules, at_any_cost: bool, seed: int) -> int:
    """One of the mines and drifts that `winning_sites` finds, or NO_MOVE."""
    scene, move, seen = scene_of(state), NO_MOVE, 0
    sites = sites_in(rules, scene)
    for way in range(6):
        if rules.drifts_under[state.wind] >> way & 1:
            found = winning_sites(rules, scene, sites, way, at_any_cost, MAX_CELLS)
            seen += count(found)
            # Reservoir sampling: every win so far is equally likely to be the one kept.
            if some(found) and random_fraction(seed, way) * seen < count(found):
                move = lay_move(any_of(found, seed), way)
    return move


@kernel
def winning_laying(state: State, rules: Rules, seed: int) -> int:
    """A mine and a drift that win, if possible without losing the ship, or NO_MOVE."""
    move = any_laying(state, rules, False, seed)
    if move == NO_MOVE and rules.double_hit == DoubleHit.MOVER_WINS:
        return any_laying(state, rules, True, seed)
    return move


@kernel
def choose_laying(state: State, rules: Rules, style: Style, seed: int) -> int:
    """A win, or else the best mine and drift."""
    move = winning_laying(state, rules, seed)
    if move != NO_MOVE:
        return move
    scene, ways, values = scene_of(state), rules.drifts_under[state.wind], local_floats(MAX_MOVES)
    buffer = local_ints(CHART)
    chart = buffer[: fill_chart(rules, scene, buffer)]
    best, value = weigh_layings(rules, scene, chart, ways, values, style, seed)
    # If every move sinks the ship, sinking both is at least a draw.
    if value < FATAL / 2 and rules.double_hit == DoubleHit.DRAW:
        move = any_laying(state, rules, True, seed)
    return best if move == NO_MOVE else move


@kernel
def choose_end_cell(state: State, rules: Rules, style: Style, seed: int) -> int:
    """A ship that must sink takes the other with it, if it can."""
    scene, mine, way = scene_of(state), state.new_mine, state.drift
    safe = safe_end_cells(rules, scene, mine, way)
    wins = winning_end_cells(rules, scene, mine, way, not some(safe))
    if some(wins):
        return any_of(wins, seed)
    if not some(safe):
        return any_of(end_cells_in(rules, scene, mine), seed)
    return best_end_cell(rules, drifted(rules, scene.mines, mine, way), safe, style, seed)


@kernel
def choose_order(state: State, rules: Rules, style: Style, seed: int) -> int:
    """Make a chain if some order does. Otherwise move a mine early for as long as that helps."""
    mines, ship, rival = scene_of(state)
    mine, way, early = state.new_mine, state.drift, load(state.early)
    fatal, options = struck_cells(rules, mines, mine, rival, way), mines_to_order(state, rules)
    # A hit ends the game whatever the order is.
    if holds(fatal, rival) or holds(fatal, ship):
        return NO_CELL
    chains, order = chain_order(rules, mines, mine, way, early, NOWHERE)
    if rules.chain_win and chains:
        return any_of(both(order, options), seed) if some(both(order, options)) else NO_CELL
    options, best, best_value = either(options, only(NO_CELL)), NO_CELL, FATAL
    while some(options):
        cell, options = take(options)
        after = drift(rules, mines, mine, NOWHERE, way, either(early, only(cell))).mines
        value = value_after(rules, Scene(after, rival, ship), style)[0]
        value += NOISE if cell == NO_CELL else noise(seed, cell)
        if value > best_value:
            best, best_value = cell, value
    return best


@kernel
def follow_through(state: State, rules: Rules, style: Style, seed: int) -> int:
    """The next move of a turn whose mine and drift are settled."""
    if state.stage == SAIL:
        return choose_end_cell(state, rules, style, seed)
    return choose_order(state, rules, style, seed)


@kernel
def choose(state: State, rules: Rules, rng: Rng, style: Style) -> int:
    if state.stage == LAY:
        return choose_laying(state, rules, style, below(rng, SEEDS))
    return follow_through(state, rules, style, below(rng, SEEDS))


@kernel
def scripted(state: State, rules: Rules, rng: Rng) -> int:
    """Takes any win, leaves the rival few winds to win with, and plays for the greater sea room."""
    return choose(state, rules, rng, BALANCED)


@kernel
def cautious(state: State, rules: Rules, rng: Rng) -> int:
    """Takes any win, but otherwise only keeps to open water and never hunts the other ship."""
    return choose(state, rules, rng, CAUTIOUS)


@kernel
def bold(state: State, rules: Rules, rng: Rng) -> int:
    """Takes any win, and gives up its own sea room to hem the other ship in."""
    return choose(state, rules, rng, BOLD)


@kernel
def novice(state: State, rules: Rules, rng: Rng) -> int:
    """Takes any win and keeps clear of mines, but never sees the rival's chain coming."""
    return choose(state, rules, rng, NOVICE)


BOTS = {"scripted": scripted, "cautious": cautious, "bold": bold, "novice": novice}
