"""Rows below the header that are not part of the list: headings, remarks and totals."""

import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

from sim.inputs.errors import InputError
from sim.inputs.sheets.grid import Grid
from sim.inputs.sheets.headers import COPIES, NAME, Header
from sim.inputs.sheets.numbers import read_decimal

_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|sum|summe|gesamt|suma|totale|average|avg|итого|всего)\b", re.I
)
_REMARK = re.compile(r"# |##|//|--|==|\*\*|[—–] |(notes?|source|todo):", re.I)
_RULE = re.compile(r":?[-=_]{2,}:?|```")


def _number(value: Any) -> Decimal | None:
    with suppress(InputError):
        return read_decimal(value, ".")
    return None


class _Sums:
    """Each column's sum over some rows, plain and with each row as often as it has copies."""

    def __init__(self, copies_at: int) -> None:
        self.rows, self.copies_at = 0, copies_at
        self.plain: Counter[int] = Counter()
        self.weighted: Counter[int] = Counter()

    def add(self, numbers: dict[int, Any]) -> None:
        copies = numbers.get(self.copies_at, 1)
        self.rows += 1
        self.plain.update(numbers)
        self.weighted.update({at: n * copies for at, n in (numbers | {self.copies_at: 1}).items()})

    def give(self, numbers: dict[int, Any]) -> bool:
        def fits(at: int, number: Any) -> bool:
            mean = Decimal(self.plain[at]) / self.rows
            is_mean = number % 1 != 0 and abs(number - mean) <= Decimal("0.05")
            return is_mean or number in (self.plain[at], self.weighted[at])

        small = {at: number for at, number in numbers.items() if abs(number) < 10**15}
        return self.rows > 1 and any(small.values()) and all(fits(*pair) for pair in small.items())


class Asides:
    """Asked about each filled row below the header, in order."""

    def __init__(self, grid: Grid, header: Header) -> None:
        self.grid, self.places = grid, header.places
        self.used = set(self.places.values())
        self.doubtful: list[int] = []  # rows that are kept, but may be totals
        self.whole, self.section = (_Sums(self.places.get(COPIES, -1)) for _ in range(2))
        self.last_full = max((row for row, cells in grid.rows.items() if len(cells) > 1), default=0)
        self.wide = self.last_full > header.row and len(self.used) > 1
        self.last_listed = max(
            row for row in grid.rows if row <= header.row or self._is_named_and_full(row)
        )
        self.foot = next(
            (row for row in grid.rows if row > self.last_full and row - 1 not in grid.rows), None
        )

    def _name(self, row: int) -> Any:
        return self.grid.shown(row, self.places[NAME]) if NAME in self.places else None

    def _is_named_and_full(self, row: int) -> bool:
        name = self._name(row)
        named = NAME not in self.places or (name is not None and not self._says_total(name))
        return named and len(self.grid.rows[row]) > 1

    @staticmethod
    def _says_total(value: Any) -> bool:
        return isinstance(value, str) and bool(_TOTAL.fullmatch(value.strip(" :*=")))

    def kind(self, row: int) -> str | None:
        """What to call the row if it is left out, "" to leave it out in silence, or else None."""
        cells, name = self.grid.rows[row], self._name(row)
        own = {at: value for at, value in cells.items() if at in self.used}
        if not own or all(isinstance(v, str) and _RULE.fullmatch(v) for v in cells.values()):
            return ""
        if self._is_remark(row):
            return "a heading or a remark"
        numbers = {at: n for at, value in own.items() if (n := _number(value)) is not None}
        nameless = NAME in self.places and name is None
        if nameless and all(numbers.get(at) == 0 or v in (False, "FALSE") for at, v in own.items()):
            return ""  # formulas and check boxes that were filled down past the list
        adds_up = self.whole.give(numbers) or self.section.give(numbers)
        if self._is_totals(row, [v for at, v in own.items() if at not in numbers], adds_up):
            self.section = _Sums(self.section.copies_at)
            return "totals"
        # One number may add up by chance, as the 9 copies of a card that follows nine single ones.
        words = [v for v in cells.values() if isinstance(v, str) and _number(v) is None]
        like_a_sum = adds_up and self.whole.rows > 3 and (len(numbers) > 1 or len(words) < 2)
        if row >= self.last_listed and (like_a_sum or _TOTAL.match(str(name))):
            self.doubtful.append(row)
        for sums in (self.whole, self.section):
            sums.add(numbers)
        return None

    def _is_remark(self, row: int) -> bool:
        (column, text), *others = self.grid.rows[row].items()
        if others or not isinstance(text, str) or not self.wide:
            return False
        if any(self.grid.merged.get((row, at), (row,))[0] != row for at in self.used):
            return False  # it shares cells with the row above
        spans = any((row, at) in self.grid.merged for at in self.used - {column})
        return spans or bool(_REMARK.match(text)) or (self.foot is not None and row >= self.foot)

    def _is_totals(self, row: int, others: list[Any], adds_up: bool) -> bool:
        """`others` are its cells that are not numbers. "Total War" is a fair name for a card."""
        name = self._name(row)
        words = [value for value in others if isinstance(value, str)]
        only_labels = all(_TOTAL.match(word) for word in words)
        if self._says_total(next(iter(self.grid.rows[row].values())) if name is None else name):
            return adds_up or (only_labels and row > self.last_listed)
        return adds_up and only_labels and (bool(words) or (NAME in self.places and name is None))
