"""The [pace] table: how long people take over each thing that they do at a table."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from sim.inputs.errors import pick
from sim.inputs.forms import Form, about

# What each preset multiplies the normal thinking and handling times by. These are assumptions.
PRESETS = {"brisk": (0.5, 0.75), "normal": (1.0, 1.0), "slow": (2.0, 1.5)}
THINKING = ("turn", "choice")
HANDLING = ("move", "roll", "reveal", "count", "shake", "gather")


def _seconds(normal: float, doc: str) -> Any:
    return Field(normal, ge=0, le=3600, description=doc)


class Pace(Form):
    """Mean durations in seconds, and how much they vary. The defaults are the normal preset."""

    key_noun: ClassVar[str] = "a setting of the pace"

    preset: str = "normal"
    turn: float = _seconds(2.0, "To take in the position, once a turn.")
    choice: float = _seconds(1.5, "To think, for each doubling of the options.")
    move: float = _seconds(2.0, "To move one piece.")
    roll: float = _seconds(3.0, "To throw dice and read them.")
    reveal: float = _seconds(2.0, "To show one's dice.")
    count: float = _seconds(0.5, "To count one die.")
    shake: float = _seconds(4.0, "To shake a cup and look under it.")
    gather: float = _seconds(0.4, "To pick up one die, before a throw or a shake.")
    person_spread: float = Field(0.3, ge=0, le=2, description="How much people differ.")
    decision_spread: float = Field(0.6, ge=0, le=2, description="How much decisions differ.")
    median_minutes: float | None = Field(
        None, gt=0, le=100_000, description="The median of real games under the baseline's rules."
    )
    timed_moves: int | None = Field(None, ge=1, description="The moves that thinking is fitted to.")
    timed_games: int | None = Field(None, ge=1, description="The games that those are from.")


def read_pace(table: Mapping[str, Any]) -> Pace:
    """A [pace] table as typed: a preset, and any single values that replace the preset's."""
    with about("[pace]"):
        given = Pace.read(table)
        preset = pick(given.preset, PRESETS, "a preset")
    durations = {
        key: round(Pace.model_fields[key].default * factor, 6)
        for keys, factor in zip((THINKING, HANDLING), PRESETS[preset], strict=True)
        for key in keys
    }
    return Pace.read(durations | given.model_dump(exclude_unset=True) | {"preset": preset})
