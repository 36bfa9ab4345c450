"""From a path to rows: open the file, find the table in it, and word what is wrong."""

from dataclasses import replace
from pathlib import Path

from sim.inputs.errors import InputError, MissingFile
from sim.inputs.sheets.columns import columns_of
from sim.inputs.sheets.grid import Grid, listed, quoted
from sim.inputs.sheets.headers import Header, Wanted
from sim.inputs.sheets.limits import HEADER_ROWS, MAX_TEXT_BYTES
from sim.inputs.sheets.rows import RowReader, SheetRows
from sim.inputs.sheets.text_files import text_grids
from sim.inputs.sheets.workbooks import workbook_grids

_PROBLEMS_SHOWN = 10
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(
    path: Path,
    row_type: type,
    *,
    tab: str | None = None,
    name: str | None = None,
    copies: str | None = None,
) -> SheetRows:
    """The rows of a file. `name` and `copies` are headers. A text file ignores `tab`."""
    wanted = Wanted(columns_of(row_type), name, copies)
    try:
        grid, header = _table_among(_grids(path, tab), wanted)
    except FileNotFoundError:
        raise MissingFile(f"{path}: there is no such file") from None
    except OSError as error:
        raise InputError(f"{path}: it cannot be read ({error.strerror})") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    tab_part = "" if grid.tab is None else f", tab {quoted(grid.tab)}"
    if not (problems := _table_problems(grid, header, wanted)):
        reader = RowReader(grid, header, wanted)
        rows = reader.read()
        if not (problems := reader.problems):
            return replace(rows, notes=tuple(f"{path.name}{tab_part}: {n}" for n in rows.notes))
    if len(problems) == 1:
        raise InputError(f"{path}{tab_part}: {problems[0]}")
    lines = [f"{path}{tab_part} has {len(problems):,} problems:", *problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        lines.append(f"and {len(problems) - _PROBLEMS_SHOWN:,} more")
    raise InputError("\n  ".join(lines))


def _grids(path: Path, tab: str | None) -> list[Grid]:
    """The first bytes say what kind of file it is, since an extension can be wrong."""
    if path.exists() and not path.is_file():
        raise InputError("it is a folder" if path.is_dir() else "it is not an ordinary file")
    with path.open("rb") as file:
        start = file.read(4)
        file.seek(0)
        if start == _ZIP:
            return workbook_grids(file, tab)
        if start == _OLD_OFFICE:
            raise InputError(
                "it has a password, or is in the old .xls format; "
                "save it as .xlsx or .ods, without a password"
            )
        return text_grids(file.read(MAX_TEXT_BYTES + 1))


def _table_among(grids: list[Grid], wanted: Wanted) -> tuple[Grid, Header]:
    """The tab, or the separator, that gives the columns that are wanted."""
    tables = [(grid, wanted.header_in(grid)) for grid in grids]

    def merit(table: tuple[Grid, Header]) -> tuple[int, ...]:
        grid, header = table
        fits = header.score > 0 and not header.missing
        strong = fits and header.score > 1
        return strong, fits, fits and not grid.hidden, header.score, len(header.texts)

    best = grid, header = max(tables, key=merit)
    if grid.tab is None or len(tables) == 1:
        return best
    unread = [f"tab {quoted(other.tab)}: {other.fault}" for other in grids if other.fault]
    if header.missing or not header.score:
        if unread:
            raise InputError(unread[0])
        if header.score:
            return best
        raise InputError(
            f"none of its tabs ({listed([quoted(other.tab) for other in grids])}) has a header "
            f"with {listed([quoted(column.header) for column in wanted.columns.values()])}"
        )
    rivals = [quoted(table[0].tab) for table in tables if merit(table)[:3] == merit(best)[:3]]
    if len(rivals) > 1:
        raise InputError(
            f"the tabs {listed(rivals)} each have the columns; choose one, as in tab={rivals[0]} "
            "in the game, or FILE:TAB as a rule's value"
        )
    grid.notes += [f"not looked at was {reason}" for reason in unread]
    return best


def _table_problems(grid: Grid, header: Header, wanted: Wanted) -> list[str]:
    if grid.fault:
        return [grid.fault]
    if not grid.rows:
        return ["it is empty"]
    if not header.score:
        sought = listed([quoted(column.header) for column in wanted.columns.values()])
        row, cells = max(list(grid.rows.items())[:HEADER_ROWS], key=lambda item: len(item[1]))
        return [
            f"none of its first {HEADER_ROWS} filled rows is a header with {sought}; "
            f"row {row + 1} has {listed([quoted(value) for value in cells.values()])}"
        ]
    return wanted.problems(header)
