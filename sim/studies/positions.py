"""Position files, and the moves that can be made from them."""

from pathlib import Path
from typing import Any, ClassVar

from sim.engine.contract.presentation import Outcome
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game, Table
from sim.inputs.errors import InputError
from sim.inputs.files import UserFile
from sim.inputs.forms import Form, about
from sim.inputs.values import coerce
from sim.loading import load_game
from sim.loading.guards.watchdog import at_leisure
from sim.sweep import spec


class PositionFile(Form):
    key_noun: ClassVar[str] = "a key of a position file"

    game: str
    rules: spec.TomlTable = {}
    position: spec.TomlTable


def _rules(game: Game, given: dict[str, Any]) -> GameRules:
    """Without those of the set-up, which need not even allow a game to be dealt."""
    changes = game.rule_names(given)
    for name in set(changes) & set(game.part("NOT_IN_POSITIONS") or ()):
        with about(name):
            coerce(changes.pop(name), game.rules_class.model_fields[name].annotation)
    return game.rules(changes)


def read_position(path: Path) -> Table:
    """The table that a position file sets up."""
    file = UserFile(path, "moves")
    with file.blamed():
        given = PositionFile.read(file.tables)
        game = load_game(given.game, path.parent)
        if game.part("list_moves") is None:
            raise InputError(f"{game.name} does not define list_moves, so it has no position files")
        return game.position(_rules(game, given.rules), given.position)


def list_moves(table: Table, winning: bool) -> list[Outcome]:
    """Every move, or only the ways to win in this turn."""
    return at_leisure(lambda: list(table.game.part("list_moves")(table, winning)))
