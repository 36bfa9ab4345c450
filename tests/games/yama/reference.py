"""Yama's rules, slowly and plainly, sharing nothing with the kernels."""

from dataclasses import dataclass, field, replace

AROUND = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]


def go(cell, line, times=1):
    return cell[0] + times * line[0], cell[1] + times * line[1]


def cells(text, blank):
    rows = ["".join(row.split()) for row in text.strip().splitlines()]
    return {(r, c): s for r, row in enumerate(rows) for c, s in enumerate(row) if s != blank}


def seat(piece):
    return 1 if piece.isupper() else 2


@dataclass(frozen=True)
class Board:
    rules: dict
    terrain: dict
    pieces: dict
    to_move: int = 1
    acted: frozenset = frozenset()
    winner: int | None = None
    ending: str | None = None
    actor: str = ""  # these two tell of the last action
    deaths: list = field(default_factory=list)

    def free(self, cell):
        return cell in self.terrain and cell not in self.pieces

    def blocked(self, cell):
        piece = self.pieces[cell]
        for near in (go(cell, line) for line in AROUND):
            other = self.pieces.get(near, "")
            if other.upper() == "G" and self.terrain[near] == self.terrain[cell]:
                hostile = seat(other) != seat(piece) or self.rules["guard_blocks_own"]
                if piece in "Gg" or (piece in "IiSs" and hostile):
                    return True
        return False

    def loads(self, cell, line, length):
        if self.rules["carry"] == "line":
            for lift in range(1, length):
                for down in [*range(lift + 1, length), length + 1]:
                    yield go(cell, line, lift), go(cell, line, down)
        if self.rules["carry"] == "beside":
            for side in AROUND:
                yield go(cell, side), go(go(cell, side), line, length)

    def actions(self):
        """Each is (actor, where it goes or None, load or None, where that goes)."""
        lines = [d for d in AROUND if self.rules["lines"] == "all" or 0 in d]
        for cell, piece in self.pieces.items():
            if seat(piece) != self.to_move or cell in self.acted:
                continue
            for near in (go(cell, line) for line in AROUND if not self.blocked(cell)):
                if self.free(near) and (self.terrain[near] != "~" or piece in "Ss"):
                    yield cell, near, None, None
            for line in lines if piece in "Ii" else ():
                load, drop = go(cell, line), go(cell, line, 2)
                level = load in self.pieces and self.terrain[load] == self.terrain[cell]
                if level and self.free(drop) and self.terrain[load] + self.terrain[drop] != ".^":
                    yield cell, None, load, drop
            for line in lines if piece in "Ww" else ():
                for length in (2, 3):
                    landing = go(cell, line, length)
                    if self.free(landing) and self.terrain[landing] != "~":
                        yield cell, landing, None, None
                        for load, drop in self.loads(cell, line, length):
                            room = drop != landing and (self.free(drop) or drop == cell)
                            if load in self.pieces and room:
                                yield cell, landing, load, drop

    def fate(self, piece, load, drop, carried):
        gentle = carried and seat(piece) == self.to_move
        falls = self.terrain[load] == "^" and self.terrain[drop] != "^" and not gentle
        lava = self.terrain[drop] == "~"
        if falls and piece in "IiGg":
            return "fall"
        if falls and piece in "Ss" and not (lava and self.rules["lava_breaks_fall"]):
            return "fall"
        return "lava" if lava and piece not in "Ss" else None

    def after(self, action):
        actor, landing, load, drop = action
        moved = {old: new for old, new in ((actor, landing), (load, drop)) if new}
        pieces = {moved.get(cell, cell): piece for cell, piece in self.pieces.items()}
        deaths = []
        if load and (cause := self.fate(pieces[drop], load, drop, landing is not None)):
            deaths.append((pieces.pop(drop), cause))
        caught = []
        for cell, piece in pieces.items():
            for line in ((0, 1), (1, 0)):
                one, other = go(cell, line), go(cell, line, -1)
                if one in pieces and pieces[one] == pieces.get(other):
                    stirred = cell == drop or {one, other} & set(moved.values())
                    if seat(pieces[one]) != seat(piece) and stirred and cell != landing:
                        caught.append(cell)
        deaths += [(pieces.pop(cell), "capture") for cell in set(caught)]
        acted = frozenset(moved.get(cell, cell) for cell in {*self.acted, actor}) & set(pieces)
        own = [cause for p, cause in deaths if p in "Ss" and seat(p) == self.to_move]
        theirs = [cause for p, cause in deaths if p in "Ss" and seat(p) != self.to_move]
        winner = ending = None
        if own:
            winner, ending = 3 - self.to_move, "own_loss"
        elif theirs:
            winner, ending = self.to_move, "fall" if "fall" in theirs else "capture"
        last = {"actor": self.pieces[actor], "deaths": deaths}
        return replace(self, pieces=pieces, acted=acted, winner=winner, ending=ending, **last)

    def drawn(self, rows, columns):
        lines = ("".join(self.pieces.get((r, c), ".") for c in range(columns)) for r in range(rows))
        return "\n".join(lines)

    def wins(self, left, made=()):
        """Every winning sequence of up to `left` actions, with the board that it leaves."""
        for action in self.actions() if left else ():
            after = self.after(action)
            if after.winner == self.to_move:
                yield (*made, action), after
            elif not after.winner:
                yield from after.wins(left - 1, (*made, action))


def home(terrain, edge, depth):
    across = 1 if edge in ("top", "bottom") else 0
    files = {}
    for cell in sorted(terrain, reverse=edge in ("bottom", "right")):
        files.setdefault(cell[across], []).append(cell)
    return {cell for file in files.values() for cell in file[:depth]}


OPPOSITE = {"bottom": "top", "top": "bottom", "left": "right", "right": "left"}


def edges(terrain, rules):
    walkers = rules["imps"] + rules["guards"] + rules["gargoyles"]

    def roomy(cells):
        dry = sum(terrain[cell] != "~" for cell in cells)
        return dry >= walkers and len(cells) >= walkers + rules["succubi"]

    homes = {edge: home(terrain, edge, rules["home_depth"]) for edge in OPPOSITE}
    return {
        edge
        for edge, other in OPPOSITE.items()
        if not homes[edge] & homes[other] and roomy(homes[edge]) and roomy(homes[other])
    }
