"""What can be told about a game's file before any game is played."""

import inspect
from types import ModuleType
from typing import Any

from sim.engine.contract.bots import Bot
from sim.engine.contract.joint_moves import at_once
from sim.engine.contract.kernels import Kernel
from sim.engine.contract.parts import CLASSES, FUNCTIONS, VALUES
from sim.engine.contract.sheet_rules import sheet_rules
from sim.engine.contract.state import Counter
from sim.inputs.errors import InputError, fold
from sim.inputs.values import Choice
from sim.loading.calls import calls_of

RESERVED = ("variant", "game", "turns", "winner", "ending", "bots", "standings", "table_log")


def is_compiled(module: ModuleType) -> bool:
    required = (getattr(module, name, None) for name, part in FUNCTIONS.items() if part.required)
    return any(isinstance(function, Kernel) for function in required)


def _check_functions(module: ModuleType) -> None:
    for name, part in FUNCTIONS.items():
        function = getattr(module, name, None)
        arguments = ", ".join(part.arguments(is_compiled(module)))
        if function is None:
            if part.required:
                raise InputError(
                    f"a game needs the function {name}({arguments}); "
                    "`rulesweep new FILE.py` writes an example"
                )
            continue
        try:
            inspect.signature(getattr(function, "py_func", function)).bind(*arguments.split())
        except (TypeError, ValueError):
            other = "" if part.required else ", or else have another name"
            raise InputError(f"{name} must be a function of ({arguments}){other}") from None


def _check_draw(module: ModuleType) -> None:
    """A card game's own helper, such as draw(state, seat), is easily taken for the part."""
    if hasattr(module, "draw"):
        ours, theirs = (
            [*inspect.signature(getattr(part, "py_func", part)).parameters][1:2]
            for part in (module.apply, module.draw)
        )
        if theirs not in (ours, ["rules"], []) and not theirs[0].startswith("_"):
            raise InputError(
                f"draw(state, rules) shows a position as text; as yours takes {theirs[0]}, "
                "give it another name, such as draw_card"
            )


def _check_sheets(module: ModuleType) -> None:
    if hasattr(module, "Rules") and (sheets := sheet_rules(module.Rules)) and is_compiled(module):
        raise InputError(
            f"{min(sheets)}: a sheet works only in a plain game, and this one is compiled; write "
            "it without @kernel, as `rulesweep new FILE.py --kind deckbuilder` does"
        )


def check_parts(module: ModuleType) -> None:
    """Refuse a file that lacks a part of the contract, or has one of the wrong shape."""
    _check_functions(module)
    _check_draw(module)
    _check_counters(getattr(module, "State", None))
    for name, base in CLASSES.items():
        cls = getattr(module, name, base)
        if not (isinstance(cls, type) and issubclass(cls, base)):
            raise InputError(f"{name} must be declared as class {name}({base.__name__})")
    _check_sheets(module)
    for name, (kind, wanted) in VALUES.items():
        if hasattr(module, name) and not isinstance(getattr(module, name), kind):
            raise InputError(f"{name} must be {wanted}")
    if getattr(module, "DEFAULT_GAMES", 1) < 1:
        raise InputError("DEFAULT_GAMES must be at least 1")
    if "UNFINISHED" in map(str.upper, getattr(module, "Ending", Choice).__members__):
        raise InputError("Ending cannot have UNFINISHED; import that from sim.engine")
    for name, bot in getattr(module, "BOTS", {}).items():
        if not callable(bot.function if isinstance(bot, Bot) else bot):
            raise InputError(f"the bot {name} in BOTS must be a function")
        if not str(name).replace("-", "_").isidentifier() or fold(name) in ("random", "mcts"):
            raise InputError(f"a bot in BOTS cannot be called {name}; choose another word")


def check_one_mover(module: ModuleType) -> None:
    """Numba would only say that it does not know `at_once`."""
    if is_compiled(module) and (lines := calls_of(module, at_once)):
        raise InputError(
            f"{lines[0]}: at_once works only in a plain game, and this one is compiled; write it "
            "without @kernel, as `rulesweep new FILE.py --kind draft` does"
        )


def _check_counters(state: Any) -> None:
    for name in dir(state):
        if fold(name) in RESERVED and isinstance(getattr(state, name), Counter):
            raise InputError(
                f"a counter cannot be called {name}, which every game's record has already; "
                f"the names taken are {', '.join(RESERVED)}"
            )
