"""How the sheets of a run differ from the first one, cell by cell."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from sim.engine.contract.sheet_cells import place_of
from sim.engine.contract.sheet_content import SheetName
from sim.inputs.errors import fold
from sim.sweep.manifest import Manifest, Variant


@dataclass(frozen=True)
class CellChange:
    row: str
    column: str
    old: Any
    new: Any
    overridden: bool  # the run set this cell, so it had the same values under both sheets


@dataclass(frozen=True)
class Row:
    name: str
    cells: dict[str, Any]


@dataclass(frozen=True)
class SheetDifference:
    """Rows are matched by name. These fields are also its JSON."""

    rule: str
    sheet: str
    against: str
    cells: list[CellChange]
    added: list[Row]
    removed: list[Row]
    reordered: bool  # whether the rows that both have come in another order


class _Side:
    """A sheet, and the variants that play it."""

    def __init__(self, rule: str, variants: list[Variant]) -> None:
        self.name: SheetName = variants[0].rules[rule]
        self.content, self.variants = self.name.stored.content, len(variants)
        self.rows = {fold(name): row for row, name in enumerate(self.content.names)}
        by_rule, self._set = defaultdict(list), defaultdict[tuple[int, str], list[Any]](list)
        for variant in variants:
            for cell, value in variant.rules.items():
                if cell.startswith(f"{rule}."):
                    by_rule[cell].append(value)
        for cell, values in by_rule.items():
            self._set[place_of(cell, self.name)] += values

    def played(self, row: int, column: str) -> set[str]:
        """The values that a cell had in play."""
        values = self._set.get((row, column), [])
        own = [self.content.cells(row).get(column)] * (len(values) < self.variants)
        return set(map(repr, values + own))

    def only(self, other: "_Side") -> list[Row]:
        rows = (row for name, row in self.rows.items() if name not in other.rows)
        return [Row(self.content.names[row], self.content.cells(row)) for row in rows]


def _changes(old: _Side, new: _Side) -> Iterator[CellChange]:
    for name, row in new.rows.items():
        if (before := old.rows.get(name)) is None:
            continue
        shown, then = new.content.names[row], old.content.cells(before)
        if shown != old.content.names[before]:
            column = new.content.name_column or "name"
            yield CellChange(shown, column, old.content.names[before], shown, False)
        for column, value in new.content.cells(row).items():
            if value != then.get(column):
                same = old.played(before, column) == new.played(row, column)
                yield CellChange(shown, column, then.get(column), value, same)


def _difference(rule: str, old: _Side, new: _Side) -> SheetDifference:
    order = [old.rows[name] for name in new.rows if name in old.rows]
    rows = new.only(old), old.only(new), order != sorted(order)
    return SheetDifference(rule, str(new.name), str(old.name), list(_changes(old, new)), *rows)


def sheet_differences(manifest: Manifest) -> list[SheetDifference]:
    """Each further sheet of a rule against the first. For claims and tune, the game's own is."""
    users: dict[str, dict[str, list[Variant]]] = defaultdict(lambda: defaultdict(list))
    for variant in manifest.variants:
        for rule, sheet in variant.stored_sheets.items():
            users[rule][f"{sheet.name} {sheet.content.digest}"].append(variant)
    found = []
    for rule, sheets in users.items():
        if len(sheets) > 1:
            sides = [_Side(rule, variants) for variants in sheets.values()]
            if manifest.kind in ("claims", "tune"):
                sides.sort(key=lambda side: not side.name.stored.is_default)
            first, *others = sides
            found += [_difference(rule, first, other) for other in others]
    return found


def sheets_json(*manifests: Manifest) -> dict[str, Any]:
    """Empty unless a run has two sheets for a rule."""
    found = [asdict(each) for manifest in manifests for each in sheet_differences(manifest)]
    return {"sheet_differences": found} if found else {}
