"""Everything that a game's file imports. docs/contract.md says how it fits together."""

from sim.engine.bots import Bot
from sim.engine.chance import Rng, below, mix, uniform
from sim.engine.compiler import entry, kernel
from sim.engine.errors import InputError
from sim.engine.extras import (
    SEAT_COLOURS,
    Bounds,
    Caption,
    Outcome,
    Picture,
    Shape,
    VariantGames,
)
from sim.engine.forms import Form
from sim.engine.game import Table
from sim.engine.parts import Search
from sim.engine.primitives import (
    Floats,
    Ints,
    assign,
    bit_count,
    copy_of,
    local_floats,
    local_ints,
    lowest_bit,
)
from sim.engine.rules import GameRules, derived, limit, reading, setup, variant
from sim.engine.state import (
    MAX_SEATS,
    NOBODY,
    OVER,
    UNFINISHED,
    GameState,
    Handling,
    counter,
    end_turn,
    finish,
    tag,
)
from sim.engine.values import Choice

__all__ = [
    "MAX_SEATS",
    "NOBODY",
    "OVER",
    "SEAT_COLOURS",
    "UNFINISHED",
    "Bot",
    "Bounds",
    "Caption",
    "Choice",
    "Floats",
    "Form",
    "GameRules",
    "GameState",
    "Handling",
    "InputError",
    "Ints",
    "Outcome",
    "Picture",
    "Rng",
    "Search",
    "Shape",
    "Table",
    "VariantGames",
    "assign",
    "below",
    "bit_count",
    "copy_of",
    "counter",
    "derived",
    "end_turn",
    "entry",
    "finish",
    "kernel",
    "limit",
    "local_floats",
    "local_ints",
    "lowest_bit",
    "mix",
    "reading",
    "setup",
    "tag",
    "uniform",
    "variant",
]
