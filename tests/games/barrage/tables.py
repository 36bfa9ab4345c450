"""Setting up and reading Barrage tables in tests."""

from operator import mul

from hypothesis import strategies as st

from sim.games.barrage.board import axial, places_in
from sim.loading import load_game
from tests.games.barrage.reference import NAMES, Reference, board_of, neighbours, step

GAME = load_game("barrage")
# By direction, the q and r of a height that rises by one both that way and the way before it.
HEIGHTS = [(-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)]


def table_at(wind="N", mines=(), ships=((0, 4), (0, -4)), to_move=1, **rules):
    position = {"wind": wind, "mines": list(mines), "ships": list(ships), "to_move": to_move}
    return GAME.position(GAME.rules(rules), position)


def pieces(table):
    return tuple(map(axial, table.state.ships)), frozenset(places_in(table.state.minefield))


def listed(table, winning=False):
    """What `rulesweep moves` lists, in the form of the reference's results."""
    return [
        (tuple(map(tuple, after["ships"])), frozenset(map(tuple, after["mines"])), winner, ending)
        for _, after, winner, ending in GAME.module.list_moves(table, winning)
    ]


def play_turn(table, bot, seed=1):
    """Play one whole turn, and return its result."""
    turns = table.state.turns
    while table.state.turns == turns:
        table.apply(table.choose(bot, seed))
    return (*pieces(table), table.winner, table.ending)


def broken_chain(random, side, wind):
    """Mines that a drift with the wind would nearly turn into a chain."""
    board, onward = board_of(side), random.randrange(6)
    ways = [NAMES[onward - 1], NAMES[onward]]
    height = {cell: sum(map(mul, cell, HEIGHTS[onward])) for cell in board}
    chain = [random.choice([cell for cell in board if height[cell] == 1 - side])]
    while ahead := [step(chain[-1], way) for way in ways if step(chain[-1], way) in height]:
        chain.append(random.choice(ahead))
    back = NAMES[NAMES.index(wind) - 3]
    kept = random.sample(chain, len(chain) - 1)
    return {step(cell, back) if step(cell, back) in height else cell for cell in kept}


def random_case(random):
    """A position under any rules, with a reference for it."""
    order, wind = random.choice(["front_first", "back_first", "chosen"]), random.choice(NAMES)
    side = random.choice([3, 3, 4] if order == "chosen" else [3, 3, 4, 5, 5, 6, 7, 8])
    board = board_of(side)
    ships = random.sample(board, 2)
    most = 13 if side == 3 else 8 if order == "chosen" else len(board) // 3
    mines = set(random.sample(board, random.randint(0, most)))
    if random.random() < 0.6:
        mines = set(sorted(mines)[::2]) | broken_chain(random, side, wind)
        mines -= set(neighbours(ships[1]))  # or sinking the rival would be the easier win
    mines = sorted(mines - set(ships))
    flows = [[*cell, random.choice(NAMES)] for cell in random.sample(board, len(board) // 2)]
    rules = {
        "board_side": side,
        "drift_order": order,
        "ship_range": random.randint(0, 6 if side < 5 and order != "chosen" else 2 + (side < 6)),
        "wind_choices": random.choice([1, 3, 3, 6]),
        "currents": random.random() < 0.85,
        "chain_win": random.random() < 0.85,
        "mine_supply": random.choice([max(len(mines), 1), len(mines) + 1, 169, 169]),
        "current_cells": random.choice([None, flows]),
        "ship_path": random.choice(["free", "straight"]),
        "double_hit": random.choice(["mover_loses", "mover_wins", "draw"]),
        "max_turns": random.choice([1, 400, 400, 400]),
    }
    mover = random.randint(1, 2)
    position = {
        "to_move": mover,
        "wind": wind,
        "ships": ships if mover == 1 else ships[::-1],
        "mines": mines,
    }
    rules = GAME.rules(rules)
    return GAME.position(rules, position), Reference(rules.as_json(), position)


cases = st.randoms(use_true_random=True).map(random_case)
