"""Positions drawn in one picture: a cell is its terrain, its piece, or both, as in `^I`."""

from sim.games.yama.display.positions import drawn_pieces
from sim.games.yama.grid import END_TURN, NOWHERE, action, cell_at
from sim.loading import load_game

GAME = load_game("yama")


def _layers(picture):
    rows = [line.split() for line in picture.strip().splitlines()]
    terrain = ("".join(c[0] if c[0] in "~^#" else "." for c in row) for row in rows)
    pieces = ("".join(c[-1] if c[-1].isalpha() else "." for c in row) for row in rows)
    return "\n".join(terrain), "\n".join(pieces)


def position(picture, to_move=1, acted=(), **rules):
    terrain, pieces = _layers(picture)
    given = {"terrain": terrain, "pieces": pieces, "to_move": to_move, "acted": list(acted)}
    return GAME.position(GAME.rules(rules), given)


def shows(table, picture):
    return drawn_pieces(table.state) == _layers(picture)[1]


def go(origin, landing):
    """A step, or a flight with no load."""
    return action(cell_at(*origin), cell_at(*landing), NOWHERE, NOWHERE)


def push(imp, load):
    return carry(imp, imp, load, (2 * load[0] - imp[0], 2 * load[1] - imp[1]))


def carry(origin, landing, load, drop):
    return action(*(cell_at(*cell) for cell in (origin, landing, load, drop)))


def play(table, *moves):
    for move in moves:
        table.apply(move)
    return table


def actions_of(table, cell):
    return [m for m in table.legal_moves() if m != END_TURN and m & 511 == cell_at(*cell)]


def finish_turn(table, bot, seed):
    """Let a bot play to the end of the turn."""
    turn = table.state.turns
    while table.state.turns == turn:
        table.apply(table.choose(bot, seed * 100 + int(table.state.actions_left)))
    return table
