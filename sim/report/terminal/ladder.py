"""A skill ladder in the terminal."""

from rich.console import Console

from sim.report.prose import ladder as words
from sim.report.prose.text import plain, unmarked
from sim.report.terminal.columns import in_columns
from sim.studies.ladder.scores import Ladder


def print_ladder(title: str, ladder: Ladder, console: Console) -> None:
    console.print(f"{plain(title)}: {words.played(ladder)}", style="bold")
    for variant in ladder.variants:
        heading = variant.name if len(ladder.variants) > 1 else words.HEADINGS[0]
        table = in_columns([heading, *words.HEADINGS[1:]], words.rows(variant))
        for column in table.columns[2:]:
            column.justify = "right"
        console.print()
        console.print(table)
    console.print(f"\n{words.meaning(ladder)}", style="dim")
    for sentence in words.findings(ladder) + words.warnings(ladder):
        console.print(f"\n{unmarked(sentence)}")
