"""The other ways to read a game's rules, under which each claim is checked again."""

from contextlib import suppress
from typing import Any

from sim.engine.contract.rules import Parameter, value_of
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.sweep.plan import rule_values

MOST_VALUES = 20  # of one reading
STEP = 0.25  # how far a number is moved each way, unless the file lists its values


def _near(parameter: Parameter, value: Any) -> list[Any]:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return []
    if parameter.choices and parameter.low is None and parameter.high is None:
        return []
    step = max(round(abs(value) * STEP), 1) if isinstance(value, int) else abs(value) * STEP
    low, high = round(value - step, 12), round(value + step, 12)
    low = low if parameter.low is None else max(low, parameter.low)
    return [low, high if parameter.high is None else min(high, parameter.high)]


def _allowed(game: Game, fixed: dict[str, Any], name: str, values: list[Any]) -> list[Any]:
    allowed = []
    for value in values:
        with suppress(InputError):
            allowed.append(game.rules(fixed | {name: value}).as_json()[name])
    return allowed


def _listed(game: Game, table: dict[str, Any]) -> dict[str, list[Any]]:
    return {
        name: [] if given == [] else rule_values(game, {name: given}, MOST_VALUES)[name]
        for name, given in game.rule_names(table).items()
    }


def alternatives(
    game: Game, fixed: dict[str, Any], own: dict[str, Any], model: dict[str, Any]
) -> dict[str, list[Any]]:
    """The other values of each reading, and of any other rule that a [readings] table lists.

    Those of the file's `own` table have to be valid. Without an entry there or in the `model`, a
    reading takes each of its named values, and a number is moved down and up.
    """
    rules = game.rules(fixed)
    current = rules.as_json()
    usual = {
        name: [*parameter.choices, *_near(parameter, current[name])]
        for name, parameter in game.rules_class.parameters().items()
        if parameter.kind == "reading"
    }
    usual |= _listed(game, model)
    found = {name: _allowed(game, fixed, name, values) for name, values in usual.items()}
    with about("readings"):
        for name, values in _listed(game, own).items():
            found[name] = [game.rules(fixed | {name: value}).as_json()[name] for value in values]
    current |= {name: value_of(rules, name) for name in found.keys() - current}
    return {name: [v for v in values if v != current[name]] for name, values in found.items()}
