"""Position files, and the moves that can be made from them."""

from pathlib import Path
from typing import ClassVar

from sim.engine.errors import InputError
from sim.engine.extras import Outcome
from sim.engine.forms import Form
from sim.engine.game import Table
from sim.games import load_game
from sim.sweep import spec
from sim.sweep.files import UserFile
from sim.sweep.session import interruptibly


class PositionFile(Form):
    key_noun: ClassVar[str] = "a key of a position file"

    game: str
    rules: spec.Table = {}
    position: spec.Table


def read_position(path: Path) -> Table:
    """The table that a position file sets up."""
    file = UserFile(path)
    with file.blamed():
        given = PositionFile.read(file.tables)
        game = load_game(given.game, path.parent)
        if game.part("list_moves") is None:
            raise InputError(f"{game.name} does not define list_moves, so it has no position files")
        return game.position(game.rules(given.rules), given.position)


def list_moves(table: Table, winning: bool) -> list[Outcome]:
    """Every move, or only the ways to win in this turn."""
    return interruptibly(lambda: list(table.game.part("list_moves")(table, winning)))
