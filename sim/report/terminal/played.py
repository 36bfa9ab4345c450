"""The report on people's games, in the terminal."""

from rich.console import Console

from sim.report.prose import played as words
from sim.report.prose.text import plain
from sim.report.terminal.printer import Printer
from sim.studies.played.judging import Playtest
from sim.sweep.played_run import PlayedRun


def print_playtest(played: PlayedRun, found: Playtest, console: Console) -> None:
    printer = Printer(console)
    printer.line(f"{plain(played.manifest.title)}: {words.overview(found)}", "bold")
    printer.statements("Findings", words.findings(found), "•", "green")
    printer.statements("Cautions", list(words.warnings(played, found)), "!", "yellow")
    if fit := found.timing.fit:
        console.print("\nTo use this pace:", style="bold")
        console.print(plain(words.pace_command(played, str(played.path))), soft_wrap=True)
        console.print("\nOr in a sweep file:", style="bold")
        console.print("\n".join(words.pace_table(fit)))
