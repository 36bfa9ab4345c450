"""The kernels against the slow reference, under every combination of readings."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.engine.play.batch import Batch
from sim.games.yama import list_moves
from sim.games.yama.display.positions import drawn_pieces
from sim.games.yama.display.text import board_cells
from sim.games.yama.display.winning import winning_lines
from sim.games.yama.grid import COLUMN, EDGES, END_TURN, ROW, TERRAIN_SIGNS, cells_of
from tests.games.yama import reference
from tests.games.yama.drawn import GAME

VALUES = {
    "lines": ("orthogonal", "all"),
    "carry": ("line", "beside", "off"),
    "must_use_all": (False, True),
    "guard_blocks_own": (False, True),
    "lava_breaks_fall": (False, True),
}
READINGS = [dict(zip(VALUES, values, strict=True)) for values in product(*VALUES.values())]
NAMES = {"I": "imp", "G": "guard", "W": "gargoyle", "S": "succubus"}


def spot(cell):
    return (int(ROW[cell]), int(COLUMN[cell])) if cell else None


def as_reference(move):
    origin, landing, load, drop = map(spot, cells_of(move))
    return origin, None if landing == origin else landing, load, drop


def terrain_of(state):
    signs = {spot(c): TERRAIN_SIGNS[state.terrain[c]] for row in board_cells(state) for c in row}
    return {cell: sign for cell, sign in signs.items() if sign != "#"}


def scatter(dice, rules, rows, columns, crowd):
    """A random position, as a table and as the reference's board."""
    signs = [dice.choices(".^~#", (9, 5, 2, 1), k=columns) for _ in range(rows)]
    spots = dice.sample(list(product(range(rows), range(columns))), crowd)
    pieces = dict(zip(spots, ["S", "s", *dice.choices("IIGWSiigws", k=crowd - 2)], strict=True))
    for (row, column), piece in pieces.items():
        if signs[row][column] not in (".^~" if piece in "Ss" else ".^"):
            signs[row][column] = "."
    terrain, to_move = "\n".join(map("".join, signs)), dice.choice((1, 2))
    own = [cell for cell, piece in pieces.items() if reference.seat(piece) == to_move]
    acted = dice.sample(own, dice.randrange(2))
    board = reference.Board(
        rules.as_json(), reference.cells(terrain, "#"), pieces, to_move, frozenset(acted)
    )
    typed = {"terrain": terrain, "pieces": board.drawn(rows, columns), "to_move": to_move}
    return GAME.position(rules, typed | {"acted": acted}), board


@pytest.mark.parametrize("readings", [r for r in READINGS if not r["must_use_all"]], ids=str)
def test_moves_lists_exactly_what_the_reference_allows(readings):
    dice, rules = random.Random(str(readings)), GAME.rules(readings)
    for rows, columns, crowd in [(4, 5, 11)] * 8 + [(2, 15, 14), (15, 2, 14)]:
        table, board = scatter(dice, rules, rows, columns, crowd)
        afters = map(board.after, board.actions())
        expected = Counter((a.drawn(rows, columns), a.winner, a.ending) for a in afters)
        listed = list_moves(table, False)
        assert Counter((m.after["pieces"], m.winner, m.ending) for m in listed) == expected


def test_winning_lists_each_smallest_set_of_actions_once():
    dice, lengths = random.Random(1), Counter()
    for trial, readings in enumerate(READINGS[::3]):
        rules = GAME.rules(readings)
        table, board = scatter(dice, rules, 4, 4, 10)
        while trial % 4 and not winning_lines(table.state, rules):  # most have no win
            table, board = scatter(dice, rules, 4, 4, 10)
        wins = {
            (frozenset(line), after.drawn(4, 4)) for line, after in board.wins(3 - len(board.acted))
        }
        sets = {actions for actions, _ in wins}
        smallest = {
            (actions, after)
            for actions, after in wins
            if not any(frozenset(c) in sets for n in (1, 2) for c in combinations(actions, n)
                       if n < len(actions))
        }  # fmt: skip
        lines = winning_lines(table.state, table.rules)
        afters = [outcome.after["pieces"] for outcome in list_moves(table, True)]
        found = zip((frozenset(map(as_reference, line)) for line in lines), afters, strict=True)
        assert set(found) == smallest
        assert len(lines) == len(smallest)
        lengths.update(map(len, lines))
    assert set(lengths) == {1, 2, 3}


def follow_set_up(table, choices, rules):
    """Check the edge and each placement, and return the reference's board."""
    terrain, pieces = terrain_of(table.state), {}
    usable = reference.edges(terrain, rules)
    if rules["edge_choice"] == "first_player":
        assert {EDGES[edge] for edge in table.legal_moves()} == usable
        table.apply(table.legal_moves()[next(choices)])
    edge = EDGES[table.state.edge]
    assert edge in usable and (edge == "bottom" or rules["edge_choice"] != "fixed")
    sides = (edge, reference.OPPOSITE[edge])
    homes = [reference.home(terrain, side, rules["home_depth"]) for side in sides]
    army = "I" * rules["imps"] + "G" * rules["guards"] + "W" * rules["gargoyles"]
    army += "S" * rules["succubi"]
    for kind, seat in product(army, (0, 1)) if rules["deployment"] == "chosen" else ():
        free = {c for c in homes[seat] - set(pieces) if kind == "S" or terrain[c] != "~"}
        assert table.state.mover == seat and set(map(spot, table.legal_moves())) == free
        move = table.legal_moves()[next(choices)]
        table.apply(move)
        pieces[spot(move)] = kind.lower() if seat else kind
    placed = reference.cells(drawn_pieces(table.state), ".")
    assert placed == pieces or rules["deployment"] == "random"
    assert sorted(placed.values()) == sorted(army + army.lower())
    for cell, piece in placed.items():
        assert cell in homes[piece.islower()] and (piece in "Ss" or terrain[cell] != "~")
    for name, sign in (("home_lava", "~"), ("home_pillars", "^")):
        assert list(table.state[name][:2]) == [sum(terrain[c] == sign for c in h) for h in homes]
    return reference.Board(rules, terrain, placed)


def count(counters, board):
    counters[f"{NAMES[board.actor.upper()]}_actions"] += 1
    for piece, cause in board.deaths:
        own = reference.seat(piece) == board.to_move
        counters.update(
            [f"{cause}_deaths", f"{'own' if own else NAMES[board.actor.upper()]}_kills"]
        )


def sizes(board):
    return [sum(reference.seat(p) == seat for p in board.pieces.values()) for seat in (1, 2)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    readings=st.sampled_from(READINGS),
    shape=st.sampled_from(
        [
            {"layout": layout, "edge_choice": choice, "home_depth": depth}
            for layout, depth in (("square", 2), ("square", 4), ("ring", 3), ("shifted", 3))
            for choice in ("first_player", "random", "fixed")
            if (layout, choice) != ("shifted", "fixed")
        ]
    ),
    numbers=st.fixed_dictionaries(
        {
            "actions_per_turn": st.integers(1, 6),
            "first_turn_actions": st.none() | st.integers(1, 6),
            "imps": st.integers(0, 6),
            "guards": st.integers(0, 3),
            "gargoyles": st.integers(0, 3),
            "succubi": st.integers(1, 4),
            "deployment": st.sampled_from(["chosen", "random"]),
        }
    ),
    bot=st.sampled_from(["random", "bold"]),
    stream=st.integers(1, 1000),
)
def test_whole_games_follow_the_reference(readings, shape, numbers, bot, stream):
    rules = GAME.rules(readings | shape | numbers | {"max_turns": 16})
    played = GAME.play(Batch(rules, (bot, bot), stream=stream, standings_until=1, logs_until=1))
    assert played.fault is None
    table, log = GAME.table(rules, stream), list(played.log)
    board = follow_set_up(table, (log.pop(0)["choice"] for _ in range(len(log))), rules.as_json())
    left, made = rules.first_turn_actions or rules.actions_per_turn, 0
    standings, counters = [sizes(board)], Counter()
    for entry in log:
        moves, actions = table.legal_moves(), set(board.actions())
        assert {as_reference(move) for move in moves if move != END_TURN} == actions
        assert (END_TURN in moves) == (not actions or (made > 0 and not rules.must_use_all))
        move, handled = moves[entry["choice"]], 0
        table.apply(move)
        if move != END_TURN:
            action = as_reference(move)
            board, made = board.after(action), made + 1
            handled = bool(action[1]) + bool(action[2]) + len(board.deaths)
            count(counters, board)
        assert entry["moved"] == handled
        assert reference.cells(drawn_pieces(table.state), ".") == board.pieces
        if move == END_TURN or made == left or board.winner:
            standings.append(sizes(board))
            board = replace(board, to_move=3 - board.to_move, acted=frozenset())
            left, made = rules.actions_per_turn, 0
    row = played.rows[0]
    assert (table.winner, table.ending) == (board.winner, board.ending or "unfinished")
    assert played.standings.tolist() == standings and row["turns"] == len(standings) - 1
    assert board.winner or row["turns"] == 16
    for name in GAME.counters:
        if name.endswith(("_actions", "_kills", "_deaths")):
            assert row[name] == counters[name]
