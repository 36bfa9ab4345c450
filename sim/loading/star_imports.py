"""`from sim.engine import *` never replaces a game's own name with one that we added later."""

from types import ModuleType
from typing import Any

import sim.engine

# What the first release gave. Games rely on these being replaced, so never change the list.
_FIRST_NAMES = """
    Bot Bounds Caption Choice Floats Form GameRules GameState Handling InputError Ints MAX_SEATS
    NOBODY OVER Outcome Picture Rng SEAT_COLOURS Search Shape Table UNFINISHED VariantGames assign
    below bit_count copy_of counter derived end_turn entry finish kernel limit local_floats
    local_ints lowest_bit mix reading setup tag uniform variant
"""
_LATER = {name: vars(sim.engine)[name] for name in {*sim.engine.__all__} - {*_FIRST_NAMES.split()}}


def sparing(module: ModuleType, own: dict[str, Any]) -> ModuleType:
    """What to import all from, into these globals. A user's module may pass our names on."""
    offered = vars(module)
    taken = {name for name, ours in _LATER.items() if name in own and offered.get(name) is ours}
    if not taken:
        return module
    names = offered.get("__all__", [name for name in offered if not name.startswith("_")])
    rest = ModuleType(module.__name__)
    vars(rest).update(offered, __all__=[name for name in names if name not in taken])
    return rest
