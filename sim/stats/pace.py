"""The [pace] table: how long people take over each thing that they do at a table."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sim.engine.errors import InputError, pick, shorten

# What each preset multiplies the normal thinking and handling times by. These are assumptions.
PRESETS = {"brisk": (0.5, 0.75), "normal": (1.0, 1.0), "slow": (2.0, 1.5)}
THINKING = ("turn", "choice")
HANDLING = ("move", "roll", "reveal", "count", "shake", "gather")


def _seconds(normal: float, doc: str) -> Any:
    return Field(normal, ge=0, le=3600, description=doc)


class Pace(BaseModel):
    """Mean durations in seconds, and how much they vary. The defaults are the normal preset."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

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


def read_pace(table: Mapping[str, Any]) -> Pace:
    """A [pace] table as typed: a preset, and any single values that replace the preset's."""
    if not isinstance(table, Mapping):
        raise InputError('pace must be a table, such as [pace] with preset = "brisk" under it')
    given: dict[str, Any] = {}
    for typed, value in table.items():
        key = pick(str(typed), Pace.model_fields, "a setting of [pace]")
        if key in given:
            raise InputError(f"[pace] sets {key} twice; keep one")
        if isinstance(value, bool):
            raise InputError(f"[pace] {key} cannot be {str(value).lower()}; {_wanted(key)}")
        given[key] = value
    preset = pick(str(given.pop("preset", "normal")), PRESETS, "a preset of [pace]")
    durations = {
        key: round(Pace.model_fields[key].default * factor, 6)
        for keys, factor in zip((THINKING, HANDLING), PRESETS[preset], strict=True)
        for key in keys
    }
    try:
        return Pace(preset=preset, **(durations | given))
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        typed = shorten(repr(given[key]))
        raise InputError(f"[pace] {key} cannot be {typed}; {_wanted(key)}") from None


def _wanted(key: str) -> str:
    if key == "preset":
        return "choose from " + ", ".join(PRESETS)
    if key == "median_minutes":
        return "give minutes above 0 and up to 100000, such as 12.5"
    if key.endswith("spread"):
        return "give a number from 0 to 2, such as 0.3"
    return "give seconds from 0 to 3600, such as 2.5"
