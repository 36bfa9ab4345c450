"""A skill ladder in the terminal."""

from rich.console import Console

from sim.report.prose.any_ladder import words_for
from sim.report.prose.text import plain, unmarked
from sim.report.prose.vocabulary import terms_in
from sim.report.terminal.bots import print_bots
from sim.report.terminal.columns import in_columns
from sim.report.terminal.sheets import print_sheets
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder
from sim.sweep.manifest import Manifest

EXPLAINED = ("rung", "mcts:N")  # the page has the other terms


def print_ladder(manifest: Manifest, ladder: Ladder | OneSidedLadder, console: Console) -> None:
    words = words_for(ladder)
    first, *others = words.headings(ladder)
    console.print(f"{plain(manifest.title)}: {words.played(ladder)}", style="bold")
    for variant in ladder.variants:
        heading = variant.name if len(ladder.variants) > 1 else first
        table = in_columns([heading, *others], words.rows(ladder, variant))
        for column in table.columns[2:]:
            column.justify = "right"
        console.print()
        console.print(table)
    console.print(f"\n{words.meaning(ladder)}", style="dim")
    bots = " ".join(row[0] for row in words.rows(ladder, ladder.variants[0]))
    for term in terms_in(f"{first} {bots}"):
        if term.name in EXPLAINED:
            console.print(f"{term.name}: {term.meaning}", style="dim")
    for sentence in words.findings(ladder) + words.warnings(ladder):
        console.print(f"\n{unmarked(sentence)}")
    print_sheets(manifest, console)
    print_bots(manifest, console)
