"""Watching a game's code line by line, once it is known that something goes wrong."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.engine.plain.spelling import spell
from sim.engine.play.game import Game
from sim.loading.blame import Line, is_game_code

_is_game_code = cache(is_game_code)


@contextmanager
def after_each_line(look: Callable[[Line, FrameType], None]) -> Iterator[None]:
    """Call `look` with each line of a game's code that has just run."""
    last: Line | None = None

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last
        if not _is_game_code(frame.f_code.co_filename):
            return None
        if last:
            look(last, frame)
        running = frame.f_back if event == "return" else frame
        known = running is not None and _is_game_code(running.f_code.co_filename)
        last = (
            Line(Path(running.f_code.co_filename), running.f_lineno) if running and known else None
        )
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


class _Seen(BaseException):
    """Stops the game's code once the line is known."""


def line_that_changes(watched: Callable[[], Any], action: Callable[[], Any]) -> Line | None:
    """The first line of `action` after which `watched` gives something else."""
    before, found = watched(), []

    def look(line: Line, _: FrameType) -> None:
        with suppress(Exception):  # half-way through a change, a state may make no sense
            if watched() != before:
                found.append(line)
                raise _Seen

    with suppress(_Seen, Exception), after_each_line(look):
        action()
    return found[0] if found else None


def line_that_varies(action: Callable[[], Any], most_lines: int = 20_000) -> Line | None:
    """The first line that does not do the same whenever `action` is run."""

    def record() -> list[tuple[Line, int]]:
        steps: list[tuple[Line, int]] = []

        def look(line: Line, frame: FrameType) -> None:
            steps.append((line, hash((frame.f_lineno, spell(dict(frame.f_locals))))))
            if len(steps) >= most_lines:
                raise _Seen

        with suppress(_Seen, Exception), after_each_line(look):
            action()
        return steps

    first = record()
    for _ in range(5):
        for one, other in zip(first, record(), strict=False):
            if one != other:
                return one[0]
    return None


def global_chance() -> Any:
    """Where the generators of the modules `random` and `numpy.random` stand."""
    _, words, place, *_ = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), place


def outside(game: Game, rules: Any) -> dict[str, Callable[[], str]]:
    """By name, a reader for each thing outside the State that a plain game's code could change."""
    readers: dict[str, Callable[[], str]] = {}
    seen: set[int] = set()

    def watch(name: str, space: Any, key: str) -> None:
        readers[name] = lambda: spell(space.get(key))

    def visit(space: Any, prefix: str) -> None:
        if id(space) in seen:
            return
        seen.add(id(space))
        for key, value in list(space.items()):
            if key.startswith(("__", "model_", "_abc")):
                continue
            if isinstance(value, ModuleType):
                if _is_own(value):
                    visit(vars(value), "")
            elif isinstance(value, type | FunctionType):
                if _is_own(sys.modules.get(value.__module__)):
                    visit_definition(value)
            else:
                watch(prefix + key, space, key)

    def visit_definition(value: Any) -> None:
        if isinstance(value, FunctionType):
            visit(value.__globals__, "")
            readers[f"a default argument of {value.__name__}"] = lambda: spell(value.__defaults__)
        elif id(value) not in seen:
            seen.add(id(value))
            kept.append(vars(value))
            visit(kept[-1], f"{value.__name__}.")

    kept: list[Any] = []  # so that no id is used twice
    visit(vars(game.module), "")
    for name in type(rules).model_fields:
        watch(f"rules.{name}", vars(rules), name)
    return readers


def _is_own(module: ModuleType | None) -> bool:
    return _is_game_code(getattr(module, "__file__", None) or "")
