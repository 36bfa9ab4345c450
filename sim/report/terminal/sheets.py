"""What there is to say of a study's sheets, in the terminal."""

from rich.console import Console

from sim.report.prose.sheets import in_brief
from sim.report.prose.text import plain
from sim.sweep.manifest import Manifest
from sim.sweep.sheet_differences import sheet_differences
from sim.sweep.sheets import notes_in


def print_differences(manifest: Manifest, console: Console, before: str = "\n") -> None:
    for found in sheet_differences(manifest):
        console.print(f"{before}Sheets: {in_brief(found)}")


def print_sheets(manifest: Manifest, console: Console) -> None:
    """With the reader's notes, for a command that does not print those of its variants."""
    print_differences(manifest, console)
    for note in notes_in(manifest):
        console.print(f"\nNote: {plain(note)}")
