"""Where a game calls one of the engine's functions. Its own function of that name is another."""

import dis
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from sim.engine.contract.kernels import Kernel
from sim.loading.blame import Line, is_game_code


def _functions(space: Any, seen: set[int]) -> Iterator[FunctionType]:
    """All that a game's module or class holds, also by way of its other modules."""
    seen.add(id(space))
    for value in list(vars(space).values()):
        if isinstance(value, ModuleType | type):
            home = sys.modules.get(value.__module__) if isinstance(value, type) else value
            if id(value) not in seen and is_game_code(getattr(home, "__file__", None) or ""):
                yield from _functions(value, seen)
            continue
        function = value.py_func if isinstance(value, Kernel) else value
        if isinstance(function, FunctionType) and is_game_code(function.__code__.co_filename):
            yield function
            if (home := sys.modules.get(function.__module__)) and id(home) not in seen:
                yield from _functions(home, seen)


def _uses(code: CodeType, names: dict[str, Any], wanted: Any) -> Iterator[Line]:
    value = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            value = names.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = vars(value).get(step.argval)
        elif step.opname != "EXTENDED_ARG":
            value = None
        if value is wanted and step.positions and step.positions.lineno:
            yield Line(Path(code.co_filename), step.positions.lineno)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _uses(inner, names, wanted)


def calls_of(module: ModuleType, *wanted: Any) -> list[Line]:
    """The lines of a game that name one of these functions."""
    functions = set(_functions(module, set()))
    return sorted(
        {line for f in functions for w in wanted for line in _uses(f.__code__, f.__globals__, w)}
    )


def last_run(lines: list[Line], action: Callable[[], Any]) -> Line | None:
    """The one of these lines that an action passes through last."""
    known, last = {(str(line.file), line.number): line for line in lines}, None
    files = {file for file, _ in known}

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last
        if event == "line":
            last = known.get((frame.f_code.co_filename, frame.f_lineno), last)
        return trace if frame.f_code.co_filename in files else None

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return last
