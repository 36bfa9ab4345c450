"""How large a sheet may be. docs/sheet-files.md states the same numbers."""

from sim.inputs.errors import InputError

MAX_TEXT_BYTES = 5_000_000
MAX_WORKBOOK_BYTES = 100_000_000  # with its pictures, which are never unpacked
MAX_UNPACKED_BYTES = 20_000_000
MAX_PARTS = 10_000
MAX_ROWS = 10_000
MAX_COLUMNS = 500
MAX_CELLS = 1_000_000  # from A1 to the last filled row and column, over all tabs that are read
MAX_CHARACTERS = 20_000_000  # a workbook can store one text and show it in many cells
MAX_CELL_LENGTH = 10_000
MAX_NAME_LENGTH = 200
MAX_COPIES = 10_000
MAX_ALL_COPIES = 100_000
HEADER_ROWS = 50  # the header is among this many filled rows


class TooLarge(InputError):
    """A file or a tab is past a limit."""


def at_most(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise TooLarge(f"it is past the limit of {limit:,} {what}")
