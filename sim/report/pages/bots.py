"""The part of any page that tells who played: the pick of `auto`, its trial, and the trainings."""

from sim.report.pages.grids import Entry, Grid
from sim.report.prose import bots as words
from sim.report.prose.text import named
from sim.studies.auto.strength import pick_of
from sim.sweep.manifest import Manifest

TITLE = "The bots"


def trial_table(manifest: Manifest) -> Grid | None:
    if not ((pick := pick_of(manifest)) and pick.bouts):
        return None
    rows = [
        [Entry(bout.rival), Entry(*words.result(pick, bout)), Entry(f"{bout.games:,}")]
        for bout in pick.bouts
    ]
    headings = ["Against", "Score" if pick.measure == "head_to_head" else "Lead", "Games"]
    return Grid(f"{named(pick.bot)} in the trial", headings, rows, words.key(pick), folded=False)


def page_values(manifest: Manifest) -> dict[str, object]:
    """What templates/bots.html and bots.md show."""
    told = {"about": words.about(manifest), "doubts": words.doubts(manifest)}
    return {"bots": told | {"title": TITLE, "trial": trial_table(manifest)}}
