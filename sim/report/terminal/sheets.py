"""How the sheets of a study differ, in the terminal."""

from rich.console import Console
from rich.text import Text

from sim.report.prose.sheets import in_brief
from sim.sweep.manifest import Manifest
from sim.sweep.sheet_differences import sheet_differences


def print_sheets(manifest: Manifest, console: Console, before: str = "\n") -> None:
    for found in sheet_differences(manifest):
        console.print(Text(f"{before}Sheets: {in_brief(found)}"))
