"""Fills in a compiled game's Parts, writing the few kernels that depend on its names."""

import inspect
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from sim.engine.compiled.compiler import Kernel
from sim.engine.contract.bots import Bot
from sim.engine.contract.chance import below
from sim.engine.play import defaults
from sim.inputs.errors import InputError

REQUIRED = ("start", "legal_moves", "apply")
OPTIONAL = ("tally", "standing", "is_out", "handling", "redraw", "secret", "evaluate", "rate_moves")
BOT_ARGUMENTS = ("state", "rules", "moves", "rng", "memory", "book")


def arguments_of(function: Any, allowed: Iterable[str] = BOT_ARGUMENTS) -> list[str]:
    """A bot takes the arguments that it needs, by name."""
    names, known = list(inspect.signature(function).parameters), list(allowed)
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"{function.__name__} takes {unknown[0]}, but a bot's arguments are chosen by name "
            f"from {', '.join(known)}"
        )
    return names


def _kernel(function: Any, name: str) -> Kernel:
    if not isinstance(function, Kernel):
        raise InputError(f"a compiled game needs {name} to be a function marked with @kernel")
    return function


def _write(header: str, lines: list[str], **names: Any) -> Kernel:
    space: dict[str, Any] = {"__name__": __name__, **names}
    exec(f"def {header}:\n    " + "\n    ".join(lines), space)
    return Kernel(space[header.partition("(")[0]], inline=True)


def _playout_move(module: ModuleType) -> Kernel:
    quick = getattr(module, "quick_move", None)
    lines = ["return moves[below(rng, max(legal_moves(state, rules, moves), 0))]"]
    if quick is not None:
        names = arguments_of(_kernel(quick, "quick_move"), BOT_ARGUMENTS[:4])
        listed = ["legal = moves[: legal_moves(state, rules, moves)]"] if "moves" in names else []
        lines = [*listed, f"return quick({', '.join(names).replace('moves', 'legal')})"]
    header = "playout_move(state, rules, moves, rng)"
    return _write(header, lines, quick=quick, below=below, legal_moves=module.legal_moves)


def _run_bot(bots: dict[str, Bot]) -> Kernel:
    functions = {
        f"bot_{kind}": _kernel(bot.function, f"the bot {name}")
        for kind, (name, bot) in enumerate(bots.items())
    }
    lines = [
        f"if kind == {kind}: return int({name}({', '.join(arguments_of(function))}))"
        for kind, (name, function) in enumerate(functions.items())
    ]
    return _write(f"run_bot(kind, {', '.join(BOT_ARGUMENTS)})", [*lines, "return 0"], **functions)


def _keep(row_type: Any) -> Kernel:
    lines = [
        f"for i in range(len(row.{name})): row.{name}[i] = state.{name}[i]"
        if row_type[name].shape
        else f"row.{name} = state.{name}"
        for name in row_type.names
    ]
    return _write("keep(state, row)", lines)


def assemble(module: ModuleType, bots: dict[str, Bot], row_type: Any) -> Any:
    """The Parts of a compiled game. They form a module, the only object that Numba looks into."""
    found: dict[str, Any] = {name: getattr(module, name, None) for name in REQUIRED}
    found |= {name: getattr(module, name, getattr(defaults, name)) for name in OPTIONAL}
    found["guess"] = getattr(module, "guess", found["redraw"])
    parts = ModuleType("parts")
    vars(parts).update({name: _kernel(function, name) for name, function in found.items()})
    vars(parts).update(
        HIDDEN=hasattr(module, "redraw"),
        RATED=hasattr(module, "rate_moves"),
        playout_move=_playout_move(module),
        run_bot=_run_bot(bots),
        keep=_keep(row_type),
        reseed=defaults.reseed,
    )
    return parts
