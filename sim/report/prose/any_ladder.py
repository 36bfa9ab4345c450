"""Which words fit a ladder."""

from types import ModuleType

from sim.report.prose import ladder as against
from sim.report.prose import ladder_together as together
from sim.studies.ladder.scores import Ladder
from sim.studies.ladder.together import OneSidedLadder


def words_for(ladder: Ladder | OneSidedLadder) -> ModuleType:
    return together if isinstance(ladder, OneSidedLadder) else against
