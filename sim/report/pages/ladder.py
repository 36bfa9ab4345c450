"""The ladder's report, as one HTML file and as Markdown with a figure."""

from sim.report.figures.ladder import MOST_DRAWN, draw_ladder
from sim.report.pages.bots import page_values
from sim.report.pages.templating import write_pages
from sim.report.prose.any_ladder import words_for
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder
from sim.sweep.run import Run

FIGURE = "figures/ladder.png"


def write_report(run: Run, ladder: Ladder | OneSidedLadder) -> None:
    words = words_for(ladder)
    cut = f" The figure shows the first {MOST_DRAWN} variants."
    values: dict[str, object] = {
        "title": f"{run.manifest.title}: how much does skill count?",
        "caption": words.meaning(ladder) + cut * (len(ladder.variants) > MOST_DRAWN),
        "headings": words.headings(ladder),
        "figure_path": FIGURE,
        "notes": list(dict.fromkeys(note for v in ladder.variants for note in v.notes)),
    }
    values |= page_values(run.manifest)
    write_pages(run, "ladder", {FIGURE: draw_ladder(ladder)}, ladder=ladder, words=words, **values)
