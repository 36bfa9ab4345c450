"""Who played a study, in the terminal."""

from rich.console import Console

from sim.report.prose import bots as words
from sim.report.prose.text import unmarked
from sim.sweep.manifest import Manifest


def print_bots(manifest: Manifest, console: Console, before: str = "\n") -> None:
    for mark, statements in (("Bots", words.about(manifest)), ("Caution", words.doubts(manifest))):
        for statement in statements:
            console.print(f"{before}{mark}: {unmarked(str(statement))}")
