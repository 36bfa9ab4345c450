"""A game's rules, bots and metrics in the terminal, from what `games --json` prints."""

from typing import Any

from rich.console import Console
from rich.padding import Padding

from sim.inputs.errors import fold
from sim.inputs.values import show
from sim.report.prose.text import UNNAMED, listed, plain
from sim.report.terminal.columns import in_columns

NARROW = 72  # columns
MOST_NAMES = 60  # of a sheet's rows
MOST_KEYS = 20
SECTIONS = ("bots", "endings", "counters", "metrics")


def _print_stacked(details: dict[str, Any], console: Console) -> None:
    """Each meaning under its name, where columns would break words apart."""
    for section in ("parameters", *SECTIONS):
        heading = "Rules" if section == "parameters" else f"\n{section.capitalize()}"
        if details[section]:
            console.print(heading, style="bold")
        for row in details[section]:
            default = f"={show(row['default'])}" if "default" in row else ""
            values = f" Values: {row['values']}." if row.get("values") else ""
            console.print(plain(row["name"] + default))
            console.print(Padding.indent(plain(row["doc"] + values), 2))


def _rule(rule: dict[str, Any]) -> tuple[str, ...]:
    kind = "" if rule["kind"] == "variant" else f" ({rule['kind']})"
    return rule["name"], show(rule["default"]), rule["values"], rule["doc"] + kind


def _one_metric_a_dict(details: dict[str, Any]) -> dict[str, Any]:
    """A counter's keys are listed in a single row, and not each in its own."""
    metrics = details["metrics"]
    for counter in (each for each in details["counters"] if "keys" in each):
        stem, keys = f"counter.{counter['name']}.", listed(counter["keys"], MOST_KEYS)
        doc = f"{counter['doc']} Trial games had {f'the keys {keys}' if keys else 'no keys'}."
        metrics = [row for row in metrics if not row["name"].startswith(stem)]
        metrics.append({"name": f"{stem}KEY", "doc": doc})
    return details | {"metrics": metrics}


def print_game(details: dict[str, Any], console: Console) -> None:
    details = _one_metric_a_dict(details)
    console.print(plain(details["title"]), style="bold")
    console.print(plain(details["about"]))
    standing = details["standing"] or "none, so no snowball metrics"
    if standing == UNNAMED:
        standing = "yes, but no STANDING says what it is"
    console.print(f"Standing: {plain(standing)}\n")
    if console.width < NARROW:
        _print_stacked(details, console)
    else:
        _print_tables(details, console)
    for sheet in details.get("sheets", ()):
        _print_sheet(sheet, console)


def _print_sheet(sheet: dict[str, Any], console: Console) -> None:
    rule, rows, columns = sheet["rule"], sheet["rows"], list(sheet["rows"][0]["cells"])
    names = listed([plain(row["name"]) for row in rows], MOST_NAMES)
    console.print(f"\n{rule}: {plain(sheet['sheet'])}", style="bold")
    console.print(f"Rows: {names}\nColumns: {', '.join(columns)}")
    example = plain(f"{rule}.{fold(rows[0]['name'])}.{columns[0]}")
    console.print(f"Each cell is a rule, such as {example}.")
    for note in sheet["notes"]:
        console.print(f"Note: {plain(note)}")


def _print_tables(details: dict[str, Any], console: Console) -> None:
    table = in_columns(("Rule", "Default", "Values", "Meaning"), map(_rule, details["parameters"]))
    table.columns[0].no_wrap, table.columns[1].max_width, table.columns[2].max_width = True, 14, 14
    console.print(table)
    for section in SECTIONS:
        rows = [(row["name"], row["doc"]) for row in details[section]]
        table = in_columns((section.capitalize(), ""), rows)
        table.columns[0].no_wrap = True
        if table.rows:
            console.print("", table)
