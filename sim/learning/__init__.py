"""The `learned` bot: it learns a game by playing against itself. See docs/learned.md."""

from sim.learning.effort import effort_of_a_move, most_effort
from sim.learning.trained import Trained
from sim.learning.training import Trainee, prepare, teach

__all__ = ["Trained", "Trainee", "effort_of_a_move", "most_effort", "prepare", "teach"]
