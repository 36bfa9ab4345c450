"""Play thousands of bot games under each rule variant, and see what changed.

The names here, and those that `sim.engine` exports for games, are the public API.
"""

from sim.version import __version__

# Nothing of Python's is imported here: `python -m sim` still has the working folder first.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from sim.api import Run, Study, open_run, run_impact, run_sweep, run_tournament
    from sim.inputs.errors import InputError, RulesweepError

__all__ = [
    "InputError",
    "RulesweepError",
    "Run",
    "Study",
    "__version__",
    "open_run",
    "run_impact",
    "run_sweep",
    "run_tournament",
]


def __getattr__(name: str) -> "Any":
    """Imports on first use, so that the command line starts quickly."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module("sim.inputs.errors" if "Error" in name else "sim.api"), name)
