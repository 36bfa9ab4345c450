"""How long one call of a game's or a bot's code may take.

Nothing can tell an endless loop from a slow move. So a long call is named early, and given up late.
"""

import math
import os

from sim.inputs.errors import InputError, shorten

VARIABLE = "RULESWEEP_MOVE_SECONDS"
DEFAULT, LEAST = 300.0, 0.1
WARNING_SECONDS = 20.0


def move_seconds() -> float:
    """After which a call is given up. Infinite if there is to be no limit."""
    typed = os.environ.get(VARIABLE, "").strip()
    try:
        seconds = float(typed or DEFAULT)
    except ValueError:
        seconds = math.nan
    if not (seconds == 0 or seconds >= LEAST):
        raise InputError(
            f"{VARIABLE} must be a number of seconds from {LEAST}, or 0 for no limit, "
            f"not {shorten(typed)}"
        )
    return seconds or math.inf


def warning_seconds(limit: float) -> float:
    """After which a call is named."""
    return min(WARNING_SECONDS, limit / 2) if math.isfinite(limit) else limit


def _seconds(number: float) -> str:
    return f"{number:g} second{'s' * (number != 1)}"


def overdue(limit: float, given_up: bool) -> tuple[str, str]:
    """The message and the advice."""
    question = "is there a loop that never ends, or a wait for something?"
    if given_up:
        advice = f"If it is only slow, set the environment variable {VARIABLE} to more seconds."
        return f"stuck for {_seconds(limit)} in one call; {question}", advice
    return (
        f"one call has run for {_seconds(warning_seconds(limit))} so far; {question}",
        f"It may only be slow, so it gets {_seconds(limit)} ({VARIABLE}). Ctrl-C stops it now.",
    )
