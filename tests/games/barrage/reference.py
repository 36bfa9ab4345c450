"""The rules of Drifting Barrage, the slow and obvious way: every route, every mine, one by one."""

from dataclasses import dataclass
from itertools import permutations, product

WAYS = {"N": (0, -1), "NE": (1, -1), "SE": (1, 0), "S": (0, 1), "SW": (-1, 1), "NW": (-1, 0)}
NAMES = list(WAYS)


def step(cell, way):
    return cell[0] + WAYS[way][0], cell[1] + WAYS[way][1]


def neighbours(cell):
    return [step(cell, way) for way in WAYS]


def board_of(side):
    span = range(1 - side, side)
    return [(q, r) for q in span for r in span if abs(q + r) < side]


@dataclass(frozen=True)
class Turn:
    mine: tuple | None
    way: str
    ships: tuple
    mines: frozenset
    winner: int | None  # from 1
    ending: str | None
    sailed: int
    drifted: int
    held: int

    @property
    def result(self):
        return self.ships, self.mines, self.winner, self.ending


class Reference:
    """`rules` has every parameter as JSON, and `position` is a position file's table."""

    def __init__(self, rules, position):
        self.rules, self.radius = rules, rules["board_side"] - 1
        self.board = set(board_of(rules["board_side"]))
        self.mover, self.wind = position["to_move"] - 1, position["wind"]
        self.ships = [tuple(cell) for cell in position["ships"]]
        self.mines = {tuple(cell) for cell in position["mines"]}
        self.water = self.board - self.mines - {self.ships[1 - self.mover]}

    def current(self, cell):
        if not self.rules["currents"]:
            return None
        if self.rules["current_cells"] is not None:
            return {(q, r): way for q, r, way in self.rules["current_cells"]}.get(cell)
        return {-(self.radius // 2): "N", self.radius // 2: "S"}.get(cell[0])

    def ways(self):
        wind, choices = NAMES.index(self.wind), self.rules["wind_choices"]
        return [NAMES[(wind + turn) % 6] for turn in (0, 1, -1, 2, -2, 3)[:choices]]

    def voyages(self):
        """The fewest steps for each pair of a mine and a last cell."""
        start, straight = self.ships[self.mover], self.rules["ship_path"] == "straight"
        supplied = len(self.mines) < self.rules["mine_supply"]
        lays = supplied and any(cell in self.water for cell in neighbours(start))
        found, now = {}, {(start, None, None)}
        for steps in range(self.rules["ship_range"] + 1):
            now |= {
                (cell, site, heading)
                for cell, mine, heading in now
                for site in neighbours(cell)
                if lays and mine is None and site in self.water
            }
            for cell, mine, _ in now:
                if mine is not None or not lays:
                    found.setdefault((mine, cell), steps)
            now = {
                (step(cell, way), mine, way if straight else None)
                for cell, mine, heading in now
                for way in ([heading] if heading else WAYS)
                if step(cell, way) in self.water and step(cell, way) != mine
            }
        return found

    def move_mines(self, order, new, ships, way):
        """Where each of these mines ends, and how far it went."""
        taken, ends = self.mines | {new}, []
        for cell in order:
            current, gone = self.current(cell), 0
            against = current == NAMES[NAMES.index(way) - 3]
            taken.remove(cell)
            for _ in range(2 if current == way else 0 if against else 1):
                if step(cell, way) not in self.board or step(cell, way) in taken:
                    break
                cell, gone = step(cell, way), gone + 1
                if cell in ships:
                    break
            taken.add(cell)
            ends.append((cell, gone))
        return frozenset(ends)

    def drifts(self, new, ships, way):
        dq, dr = WAYS[way]
        back_first = sorted(self.mines, key=lambda c: c[0] * (2 * dq + dr) + c[1] * (dq + 2 * dr))
        if self.rules["drift_order"] != "chosen":
            order = back_first if self.rules["drift_order"] == "back_first" else back_first[::-1]
            return [self.move_mines(order, new, ships, way)]
        lines = {}
        for q, r in back_first:
            lines.setdefault(q * dr - r * dq, []).append((q, r))
        by_line = [
            {self.move_mines(order, new, ships, way) for order in permutations(line)}
            for line in lines.values()
        ]
        return [frozenset().union(*parts) for parts in product(*by_line)]

    def has_chain(self, mines):
        for height in (lambda c: c[0], lambda c: c[1], sum):
            joined = [cell for cell in mines if height(cell) == -self.radius]
            for cell in joined:
                joined += [n for n in neighbours(cell) if n in mines and n not in joined]
            if any(height(cell) == self.radius for cell in joined):
                return True
        return False

    def verdict(self, ships, mines):
        mover, other = self.mover + 1, 2 - self.mover
        own, theirs = ships[mover - 1] in mines, ships[other - 1] in mines
        if own and theirs:
            winners = {"mover_loses": other, "mover_wins": mover, "draw": None}
            return winners[self.rules["double_hit"]], "both_sunk"
        if own:
            return other, "own_mine"
        if theirs:
            return mover, "sunk"
        if self.rules["chain_win"] and self.has_chain(mines):
            return mover, "chain"
        return None, "unfinished" if self.rules["max_turns"] == 1 else None

    def turns(self):
        found = []
        for ((mine, cell), sailed), way in product(self.voyages().items(), self.ways()):
            ships = tuple(cell if seat == self.mover else self.ships[seat] for seat in (0, 1))
            for ends in self.drifts(mine, ships, way):
                mines = frozenset({cell for cell, _ in ends} | {mine}) - {None}
                gone = [gone for _, gone in ends]
                counts = sailed, sum(gone), gone.count(0)
                found.append(Turn(mine, way, ships, mines, *self.verdict(ships, mines), *counts))
        return found

    def sea_room(self, ships, mines, seat):
        reached, water = {ships[seat]}, self.board - mines - {ships[1 - seat]}
        for _ in range(3):
            reached |= {near for cell in reached for near in neighbours(cell) if near in water}
        return len(reached) - 1
