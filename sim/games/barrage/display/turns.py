"""The whole turns that can be played from a position, for `rulesweep moves`.

The engine would list only the first small move of a turn. Here each mine, drift, end cell and order
of drifting is played out, and turns with the same result are listed once.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from sim.engine import OVER, UNFINISHED, InputError, Outcome, Table, copy_of, entry
from sim.games.barrage.board import COMPASS, NO_CELL, STEPS, axial, cell_at, places_in, written
from sim.games.barrage.cells import NOWHERE, Cells, either, holds, load, only, store, without
from sim.games.barrage.chains import chain_order
from sim.games.barrage.drifting import early_by_rule, struck_cells
from sim.games.barrage.play import close_turn, mines_to_order
from sim.games.barrage.rules import Rules
from sim.games.barrage.sailing import end_cells_in, scene_of, sites_in
from sim.games.barrage.state import Ending, State

MAX_TURNS_LISTED = 200_000
_GOES_ON = UNFINISHED - 1  # in place of an ending
_ENDING_NAMES = {UNFINISHED: "unfinished"} | {end.value: end.name.lower() for end in Ending}


class Turn(NamedTuple):
    mine: int
    way: int
    end_cell: int


class Result(NamedTuple):
    early: Cells
    mines: Cells
    winner: int
    ending: int


@entry
def _try_turn(
    state: State, rules: Rules, turn: tuple[int, int, int], early: Cells, late: Cells
) -> tuple[Cells, int, int, Cells, bool]:
    """The mines, winner and ending; the mines still to order; whether some order makes a chain."""
    trial, mines = copy_of(state), load(state.minefield)
    trial.new_mine, trial.drift, trial.ships[state.mover] = turn
    store(trial.early, early)
    unsettled = without(mines_to_order(trial, rules), late)
    close_turn(trial, rules)
    early = either(early, early_by_rule(rules, mines))
    chains = chain_order(rules, mines, turn[0], turn[1], early, late)[0]
    ending = trial.ending if trial.mover == OVER else _GOES_ON
    return load(trial.minefield), trial.winner, ending, unsettled, chains


def _cells(cells: Cells) -> list[int]:
    return [cell_at(*place) for place in places_in(cells)]


def _foremost(cells: Cells, way: int) -> Cells:
    """The one of these cells that lies farthest along the drift."""
    dq, dr = STEPS[way]
    place = max(places_in(cells), key=lambda at: at[0] * dq + at[1] * dr)
    return only(cell_at(*place))


def _results(table: Table, turn: Turn, winning: bool) -> Iterator[Result]:
    """One result for each order that matters. Deciding from the front gives none twice."""
    pending = [(NOWHERE, NOWHERE)]
    while pending:
        early, late = pending.pop()
        mines, winner, ending, unsettled, chains = _try_turn(
            table.state, table.rules.record, (turn.mine, turn.way, turn.end_cell), early, late
        )
        won = ending != _GOES_ON and winner == table.state.mover
        afloat = ending in (_GOES_ON, UNFINISHED)
        if winning and not (won or (afloat and chains and table.rules.chain_win)):
            continue
        # Branch on a mine whose place in the order still matters: early, or late.
        if any(unsettled):
            pick = _foremost(unsettled, turn.way)
            pending += [(either(early, pick), late), (early, either(late, pick))]
        elif won or not winning:
            yield Result(early, mines, winner, ending)


def _alike_turns(table: Table) -> Iterator[list[Turn]]:
    """Every turn, in groups that differ only in the cell on which the ship ends unharmed."""
    rules, scene = table.rules.record, scene_of(table.state)
    ways = [way for way in range(6) if rules.drifts_under[table.state.wind] >> way & 1]
    for mine in _cells(sites_in(rules, scene)):
        cells = _cells(end_cells_in(rules, scene, mine))
        for way in ways:
            fatal = struck_cells(rules, scene.mines, mine, scene.rival, way)
            if safe := [Turn(mine, way, cell) for cell in cells if not holds(fatal, cell)]:
                yield safe
            yield from ([Turn(mine, way, cell)] for cell in cells if holds(fatal, cell))


def _played_turns(table: Table, winning: bool) -> list[tuple[Turn, Result]]:
    every = (
        (turn, result)
        for alike in _alike_turns(table)
        for result in _results(table, alike[0], winning)
        for turn in alike
    )
    played = list(islice(every, MAX_TURNS_LISTED + 1))
    if len(played) > MAX_TURNS_LISTED:
        turns, mend = ("winning turns", "") if winning else ("turns", "--winning, or ")
        raise InputError(
            f"this position has more than {MAX_TURNS_LISTED:,} {turns}, the most that are listed; "
            f'try {mend}drift_order = "front_first"'
        )
    return played


def _in_words(turn: Turn, early: Cells, ship: int) -> str:
    laying = "no mine" if turn.mine == NO_CELL else f"mine {written(axial(turn.mine))}"
    verb = "stay on" if turn.end_cell == ship else "sail to"
    words = f"{laying}, {verb} {written(axial(turn.end_cell))}, drift {COMPASS[turn.way]}"
    if any(early):
        words += f", with {' '.join(map(written, places_in(early)))} before the mine ahead"
    return words


def list_moves(table: Table, winning: bool) -> list[Outcome]:
    mover, ships = int(table.state.mover), table.state.ships.tolist()
    listed = lru_cache(maxsize=None)(lambda mines: [list(at) for at in places_in(mines)])
    outcomes: dict[tuple[int, Cells], Outcome] = {}
    for turn, (early, mines, winner, ending) in _played_turns(table, winning):
        if (turn.end_cell, mines) not in outcomes:
            after = [
                list(axial(turn.end_cell if seat == mover else ships[seat])) for seat in (0, 1)
            ]
            over = ending != _GOES_ON
            outcomes[turn.end_cell, mines] = Outcome(
                _in_words(turn, early, ships[mover]),
                {"ships": after, "mines": listed(mines)},
                winner + 1 if over and winner >= 0 else None,
                _ENDING_NAMES[ending] if over else None,
            )
    return list(outcomes.values())
