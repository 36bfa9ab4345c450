"""`rulesweep new`."""

import os
from importlib.resources import files
from itertools import chain, count
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from sim.cli import common
from sim.inputs.errors import InputError, fold, pick
from sim.inputs.shell import as_argument, command_line


class Kind(NamedTuple):
    """A kind of game, which has a file or a folder of its name in templates/."""

    game: str
    sweep: str  # a first one to try
    other_names: tuple[str, ...] = ()
    example: str = ""  # if given, its file in a folder of the kind's name, which runs as it is
    sheet: str = ""  # beside that


KINDS = {
    "race": Kind("the dice game Pig", "target=30,50 head_start=0,4"),
    "coop": Kind(
        "the co-operative game Caravan",
        "storms=4,6,8 players=2,4",
        ("co-op", "cooperative", "co-operative"),
    ),
    "teams": Kind("the team game Partners", "ties=first,last", ("team",)),
    "draft": Kind("the drafting game Orchard", "hand=5,7", ("drafting",)),
    "factions": Kind("the game of factions Guilds", "mason_discount=2,1,0", ("faction",)),
    "deckbuilder": Kind(
        "the deck-builder Hoard",
        "cards.dragon_hoard.cost=3,5,7",
        ("deck-builder", "deckbuilding", "deck-building", "deck"),
        example="hoard.py",
        sheet="cards.csv",
    ),
}
DEFAULT_KIND = "race"


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            raise InputError(f"{path} exists already; choose another name") from None
        raise InputError(f"{path}: cannot write there ({error.strerror})") from None


def _template(name: str) -> str:
    return (files("sim") / "cli" / "templates" / name).read_text("utf-8")


def _write_with_sheet(path: Path, kind: str, typed: str) -> Path:
    """The sheet takes the first name that is free, and is returned."""
    example, usual = KINDS[kind].example, Path(KINDS[kind].sheet)
    stems = chain([usual.stem], (f"{usual.stem}_{number}" for number in count(2)))
    sheets = (path.with_name(stem + usual.suffix) for stem in stems)
    sheet = next(each for each in sheets if not os.path.lexists(each))
    code = _template(f"{kind}/{example}").replace(f'"{usual}"', f'"{sheet.name}"')
    _write(path, code.replace(example, typed))
    try:
        _write(sheet, _template(f"{kind}/{usual}"))
    except InputError:
        path.unlink()
        raise
    return sheet


def _kind(typed: str) -> str:
    others = {fold(other): name for name, kind in KINDS.items() for other in kind.other_names}
    return others.get(fold(typed)) or pick(typed, KINDS, "a kind of game")


def _copy(folder: Path, original: str, as_json: bool) -> None:
    from sim.loading.copying import copy_game
    from sim.loading.names import MAIN, as_typed, built_in_names

    game = pick(original, built_in_names(), "a built-in game")
    copy_game(game, folder)
    if as_json:
        written = {"file": str(folder / MAIN), "compiled": True, "kind": None}
        return common.print_json(written | {"folder": as_typed(folder), "from": game})
    typed = as_argument(as_typed(folder))
    common.say(f"Copied {game} to {folder}. Its rules are in:")
    for name, what in (
        ("rules.py", "parameters"),
        ("play.py", "moves"),
        (MAIN, "guide to the rest"),
    ):
        common.say(f"  {folder / name}: the {what}")
    common.say("Try it, then change it into your game:")
    common.suggest(*((command, typed) for command in ("games", "sweep", "check")))
    common.say("The first run compiles for up to a minute, and so does the first after an edit.")
    if fold(str(folder)) in built_in_names():
        common.say(f"Always write {command_line(typed)}: without the ./ it is the built-in game.")


def new(
    path: Annotated[
        Path, common.argument("FILE.py|FOLDER", "A new file, or with --from a new or empty folder.")
    ],
    compiled: Annotated[
        bool, typer.Option("--compiled", help="Write it for Numba: far faster, but stricter.")
    ] = False,
    as_json: common.Json = False,
    kind: Annotated[
        str | None, common.option("--kind", "KIND", f"One of {', '.join(KINDS)}.")
    ] = None,
    original: Annotated[
        str | None, common.option("--from", "GAME", "Copy this built-in game, to change its rules.")
    ] = None,
) -> None:
    """Start a game of your own from a small, complete example, or from a built-in game."""
    if original is not None:
        if kind is not None:
            raise InputError("--from copies a game, and --kind starts another; give one of them")
        return _copy(path, original, as_json)  # which is compiled, with or without the flag
    if path.suffix.lower() != ".py":
        raise InputError(
            f"a game's file has to end in .py, as in {path.stem or 'my_game'}.py; "
            "to copy a built-in game into a folder, add --from GAME"
        )
    kind = _kind(DEFAULT_KIND if kind is None else kind)
    if compiled and kind != DEFAULT_KIND:
        raise InputError(f"the kind {kind} comes only as a plain game; leave out --compiled")
    name = command_line(as_argument(path.name)) if path.name.isprintable() else "FILE.py"
    sheet = None
    if KINDS[kind].sheet:
        sheet = _write_with_sheet(path, kind, name)
    else:
        _write(path, _template(f"{'compiled' if compiled else kind}.txt").replace("$file", name))
    if as_json:
        written = {"file": str(path), "compiled": compiled, "kind": kind}
        return common.print_json(written | ({"sheet": str(sheet)} if sheet else {}))
    typed, (game, sweep, *_) = as_argument(path), KINDS[kind]
    beside = f", and its cards in {sheet}" if sheet else ""
    common.say(f"Wrote {path}, {game}{beside}. Try it, then change it into your game:")
    common.suggest(("check", typed), ("sweep", typed, *sweep.split()))
