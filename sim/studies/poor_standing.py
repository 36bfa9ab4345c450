"""Whether a metric rests on the game's standing, and whether that standing can bear it."""

from typing import Literal

from sim.stats.snowballing import WEAK
from sim.stats.sql_measures import measure_expression
from sim.stats.stored_games import StoredGames
from sim.sweep.manifest import GameInfo, Measure

# The worst first. An unproven standing looks weak, in too few games to be sure.
Flaw = Literal["upside_down", "weak", "unproven"]


def reads_standing(source: str | Measure, group: str, game: GameInfo) -> bool:
    """`source` is the name of a metric in this `group`, or a user's measure."""
    if isinstance(source, Measure):
        return "standings" in measure_expression(source, game).meta.root_names()
    return group == "snowballing"


def flaw_of(games: StoredGames) -> Flaw | None:
    prediction = games.snowballing.prediction
    if prediction is None:  # where nobody leads, a standing has no winner to predict
        return None if games.snowballing.one_side else "unproven"
    if not prediction.sound:
        return "upside_down" if prediction.upside_down else "weak"
    return "unproven" if prediction.skill.value < WEAK else None


def is_in_doubt(games: StoredGames) -> bool:
    """Whether more games could change what `flaw_of` says."""
    prediction = games.snowballing.prediction
    if prediction is None or prediction.skill.bounds is None:
        return not games.snowballing.one_side
    low, high = prediction.skill.bounds
    return low < WEAK <= high or (prediction.weak and high < 0)
