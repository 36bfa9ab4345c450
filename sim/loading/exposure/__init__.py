"""What a game seems to hide from its players, and so must hide from its bots.

No program can know what lies face up. But a few random games show where the state keeps chance
that comes into play only later, which is what a deck, a hand and a face-down tile have in common.
They also show where a move waits, hidden by `redraw`, while another seat chooses.
"""

from sim.loading.exposure.fields import THE_TEAMS, changed_fields
from sim.loading.exposure.probe import seemingly_hidden
from sim.loading.exposure.warning import (
    exposed_fields,
    exposure,
    grounds,
    hidden_choices,
    in_words,
    seat_bias,
)

__all__ = [
    "THE_TEAMS",
    "changed_fields",
    "exposed_fields",
    "exposure",
    "grounds",
    "hidden_choices",
    "in_words",
    "seat_bias",
    "seemingly_hidden",
]
