"""A tuning run in the terminal."""

from rich.console import Console

from sim.report.prose import tune as words
from sim.report.prose.text import plain
from sim.report.terminal.bots import print_bots
from sim.report.terminal.columns import in_columns
from sim.report.terminal.sheets import print_sheets
from sim.studies.tune.study import Tuned
from sim.sweep.sheets import notes_in

HEADINGS = ("Metric", "Target", "Measured (95% interval)", "Verdict")


def print_tuned(tuned: Tuned, console: Console) -> None:
    console.print(plain(words.effort(tuned)), style="bold")
    for place, best in enumerate(tuned.best, 1):
        console.print(f"\n{place}. {plain(words.heading(best))}", style="bold")
        console.print(in_columns(HEADINGS, words.rows(tuned, best)))
        if caution := words.caution(tuned, best):
            console.print(f"Caution: {plain(caution)}")
        for sentence in (
            words.absences(best) if place > 1 else ()
        ):  # the first's are in the conclusion
            console.print(plain(sentence))
    console.print(f"\n{words.key(tuned)}", style="dim")
    print_sheets(tuned.tried, console)
    on_sheets = notes_in(tuned.tried)
    for note in (note for note in tuned.best[0].notes if note not in on_sheets):
        console.print(f"\nNote: {plain(note)}")
    print_bots(tuned.manifest, console)
    console.print(f"\n{plain(words.conclusion(tuned))}")
