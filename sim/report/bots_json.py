"""What the JSON of a study says of `auto` and of the bots that learn. Without them, nothing."""

from typing import Any

from sim.report.prose.bots import about, doubts
from sim.report.prose.text import unmarked
from sim.studies.auto.strength import pick_of
from sim.sweep.manifest import Manifest


def bots_json(manifest: Manifest) -> dict[str, Any]:
    pick, notes = pick_of(manifest), doubts(manifest) + about(manifest)
    found = {"auto": pick and pick.model_dump(), "bot_notes": [unmarked(str(n)) for n in notes]}
    return {name: value for name, value in found.items() if value}
