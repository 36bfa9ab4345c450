"""Looking into a table: all that its state holds, and what the game's functions say of it."""

from collections import deque
from typing import Any

from sim.engine.contract.state import is_engines
from sim.engine.plain.spelling import contents, is_value, spell
from sim.engine.play.game import Table
from sim.loading.exposure import THE_TEAMS

Place = tuple[Any, ...]  # the field, and the keys within it


def leaves(table: Table) -> set[tuple[Place, str]]:
    """Each number or word in a state, with its place. Of the engine's own, only the teams."""
    found: set[tuple[Place, str]] = {((THE_TEAMS, n), team) for n, team in enumerate(table.teams)}
    seen = {id(table.state): table.state}
    fields = (contents(table.state) or {}).items()
    waiting: deque[tuple[Place, Any]] = deque()
    waiting.extend(((name,), value) for name, value in fields if not is_engines(name))
    while waiting:
        place, value = waiting.popleft()
        held = contents(value)
        if held is None:
            found.add((place, spell(value)))
        elif id(value) not in seen or is_value(value):
            seen[id(value)] = value
            keys = (key if isinstance(key, int | str) else spell(key) for key in held)
            waiting.extend(zip(((*place, key) for key in keys), held.values(), strict=True))
    return found


def ask(table: Table, part: str, *more: Any) -> Any:
    """What one of the game's functions of the state and the rules says, run as Python."""
    function = table.game.part(part)
    rules = table.rules.record if hasattr(function, "py_func") else table.rules
    return function(table.state, rules, *more)


def snapshot(table: Table) -> bytes | str:
    return table.state.tobytes() if hasattr(table.state, "dtype") else spell(table.state)
