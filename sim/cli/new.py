"""`rulesweep new`."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from sim.cli import common
from sim.inputs.errors import InputError, fold, pick


class Kind(NamedTuple):
    """A kind of game, which has a file of its name in templates/."""

    game: str
    sweep: str  # a first one to try
    other_names: tuple[str, ...] = ()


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


def _kind(typed: str) -> str:
    others = {fold(other): name for name, kind in KINDS.items() for other in kind.other_names}
    return others.get(fold(typed)) or pick(typed, KINDS, "a kind of game")


def new(
    path: Annotated[Path, common.argument("FILE.py", "The file to write. It must not exist.")],
    compiled: Annotated[
        bool, typer.Option("--compiled", help="Write it for Numba: far faster, but stricter.")
    ] = False,
    as_json: common.Json = False,
    kind: Annotated[
        str, common.option("--kind", "KIND", f"One of {', '.join(KINDS)}.")
    ] = DEFAULT_KIND,
) -> None:
    """Start a game of your own from a small, complete example."""

    if path.suffix.lower() != ".py":
        raise InputError(f"a game's file has to end in .py, as in {path.stem or 'my_game'}.py")
    kind = _kind(kind)
    if compiled and kind != DEFAULT_KIND:
        raise InputError(f"the kind {kind} comes only as a plain game; leave out --compiled")
    template = files("sim") / "cli" / "templates" / f"{'compiled' if compiled else kind}.txt"
    name = shlex.quote(path.name) if path.name.isprintable() else "FILE.py"
    _write(path, template.read_text("utf-8").replace("$file", name))
    if as_json:
        return common.print_json({"file": str(path), "compiled": compiled, "kind": kind})
    typed, (game, sweep, _) = shlex.quote(str(path)), KINDS[kind]
    common.say(f"Wrote {path}, {game}. Try it, then change it into your game:")
    common.say(f"  rulesweep check {typed}\n  rulesweep sweep {typed} {sweep}")
