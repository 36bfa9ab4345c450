"""From a game or a sweep file, and the options given with it, to a planned run."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.contract.sheet_rules import sheet_rules, spell_cells
from sim.engine.play.game import Game
from sim.inputs.arguments import MAX_VALUES
from sim.inputs.errors import InputError, fold
from sim.inputs.files import UserFile
from sim.inputs.values import Choice
from sim.loading import is_own_game, load_game
from sim.sweep.command import command_for, with_lists
from sim.sweep.folder import slug
from sim.sweep.manifest import NAMED_AXIS, Manifest
from sim.sweep.partners import partner_notes
from sim.sweep.plan import label, plan, read_lineup, rule_values
from sim.sweep.sheets import with_sheets_found
from sim.sweep.spec import Sweep, overridden


@dataclass(frozen=True)
class Request:
    game: Game
    sweep: Sweep
    manifest: Manifest
    name: str  # of its default folder
    out: Path | None  # the folder that its file asks for
    file: UserFile | None

    def blamed(self) -> AbstractContextManager[None]:
        return _blamed(self.file)


def _blamed(file: UserFile | None) -> AbstractContextManager[None]:
    return file.blamed() if file else nullcontext()


def is_toml(target: str) -> bool:
    """Whether an argument names a file of settings and not a game."""
    path = Path(target)
    return path.suffix.lower() == ".toml" or (
        path.suffix.lower() not in ("", ".py") and path.is_file()
    )


def game_for(source: str, folder: Path, lineups: list[list[str]], bots_folder: Path) -> Game:
    """A game whose file lies in `folder`, with any bots of the user's in `bots_folder`."""
    if is_own_game(source, folder) and folder != bots_folder:
        source = str((folder / source).absolute())
    return load_game(source, bots_folder, bots=[bot for lineup in lineups for bot in lineup])


def _stated(options: dict[str, Any], sweep: Sweep, manifest: Manifest) -> dict[str, Any]:
    """With the seed and the size spelled out, so that they outlast a change of defaults."""
    games = manifest.variants[0].games
    size = {"precision": sweep.precision} if sweep.precision else {"games": games}
    stated = {name: value for name, value in options.items() if value != {} and name != "workers"}
    return stated | size | {"seed": sweep.seed}


def _note_exceptions(game: Game, typed: Sweep, sweep: Sweep, manifest: Manifest) -> None:
    """A named variant keeps its own changes, or its name would mislead. The reader is told."""
    given = rule_values(game, typed.sweep) | game.rule_names(typed.rules)
    for variant in manifest.variants:
        changes = game.rule_names(sweep.variants.get(variant.levels.get(NAMED_AXIS, ""), {}))
        variant.notes += [
            f"The variant {variant.levels[NAMED_AXIS]} keeps its own {rule}="
            f"{label(variant.rules[rule])}; the {rule} given with the file holds for the others."
            for rule in changes
            if rule in given
        ]


def plain_values(value: Any) -> Any:
    """What Python's callers give, such as NumPy's numbers or a column, as a file would hold it."""
    if isinstance(value, Mapping):
        return {str(key): plain_values(item) for key, item in value.items()}
    if isinstance(value, Choice):
        return value.label
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        items = list(islice(value, MAX_VALUES + 1))
        if len(items) > MAX_VALUES:
            raise InputError(f"a list has more values than the limit of {MAX_VALUES:,}")
        return list(map(plain_values, items))
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, int | float | None):
        return value
    return str(value).encode(errors="replace").decode()  # an argument need not be UTF-8


def _overridden_by_cell(game: Game, file: UserFile, typed: Sweep, options: dict[str, Any]) -> Sweep:
    """Only the game knows which keys are the same cell, and which values are paths."""
    found = {
        "rules": with_sheets_found(game, typed.rules),
        "sweep": with_sheets_found(game, typed.sweep, several=True),
        "variants": {name: with_sheets_found(game, each) for name, each in typed.variants.items()},
    }
    options = options | {key: table for key, table in found.items() if table}
    with file.blamed():
        tables = dict(file.tables)
        for key in (key for key in tables if fold(key) in ("rules", "sweep")):
            tables[key], _ = spell_cells(game.rules_class, tables[key])
        return overridden(tables, options)


def read_request(target: str, options: dict[str, Any]) -> Request:
    """`options` has a sweep file's keys, and overrides the file if `target` is one."""
    options = plain_values(options)
    typed = Sweep.read({"game": target} | options)
    file = UserFile(Path(target)) if is_toml(target) else None
    folder = file.path.parent if file else Path()
    with _blamed(file):
        sweep = overridden(file.tables, options) if file else typed
        game = game_for(sweep.game, folder, sweep.bots, Path() if typed.bots else folder)
    rule_values(game, typed.sweep)  # a fault in an option is not the file's
    for lineup in typed.bots:
        read_lineup(game, lineup)
    if file and sheet_rules(game.rules_class):
        sweep = _overridden_by_cell(game, file, typed, options)
    with _blamed(file):
        manifest = plan(game, sweep)
    if file and not typed.variants:
        _note_exceptions(game, typed, sweep, manifest)
    for variant in manifest.variants:
        variant.notes += partner_notes(game, variant, with_options=True)
    manifest.asked = {
        "target": target,
        "options": _stated(with_lists(game, options), sweep, manifest),
    }
    manifest.command = command_for(**manifest.asked)
    name = slug(file.path.stem) if file else slug(game.name, *manifest.axes)
    out = folder / Path(sweep.out).expanduser() if sweep.out else None
    return Request(game, sweep, manifest, name, out, file)


def read_measuring(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The [pace] and [measures] of a sweep file, or of a file that has only those."""
    file = UserFile(path)
    with file.blamed():
        sweep = overridden(file.tables, {"game": ""})
    measures = {n: m.model_dump() if m.where else m.expression for n, m in sweep.measures.items()}
    return sweep.pace, measures
