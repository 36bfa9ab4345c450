"""Everything that a game's file imports. docs/contract.md says how it fits together."""

# ruff: noqa: F401
from sys import modules as _modules

from sim.engine.compiled.entries import entry
from sim.engine.contract.bots import Bot, Search
from sim.engine.contract.chance import Rng, below, mix, uniform
from sim.engine.contract.default_bot import default_bot
from sim.engine.contract.disk_cache import DiskCache
from sim.engine.contract.finishing import finish, finish_by_score
from sim.engine.contract.joint_moves import at_once
from sim.engine.contract.kernels import kernel
from sim.engine.contract.learner_inputs import learner_input
from sim.engine.contract.move_groups import move_group
from sim.engine.contract.openness import hides_nothing
from sim.engine.contract.presentation import (
    SEAT_COLOURS,
    Bounds,
    Caption,
    Outcome,
    Picture,
    Shape,
    VariantGames,
)
from sim.engine.contract.primitives import (
    Floats,
    Ints,
    assign,
    bit_count,
    copy_of,
    local_floats,
    local_ints,
    lowest_bit,
    unset_floats,
    unset_ints,
)
from sim.engine.contract.records import new_record
from sim.engine.contract.result import NOBODY, UNFINISHED
from sim.engine.contract.rules import GameRules, derived, limit, reading, setup, variant
from sim.engine.contract.scenes import move_clicks, reveals_all, scene
from sim.engine.contract.sheets import Sheet, sheet
from sim.engine.contract.state import MAX_SEATS, OVER, GameState, Handling, counter, end_turn, tag
from sim.engine.contract.teams import set_teams, team_names
from sim.engine.play.game import Table
from sim.inputs.errors import InputError
from sim.inputs.forms import Form
from sim.inputs.values import Choice

# All that is imported above, without the subpackages, which Python lists here too.
__all__ = [name for name in dir() if name[0] != "_" and f"{__name__}.{name}" not in _modules]
