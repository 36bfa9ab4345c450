"""`rulesweep new`."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import common
from sim.inputs.errors import InputError


def _write(path: Path, text: str) -> None:

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            raise InputError(f"{path} exists already; choose another name") from None
        raise InputError(f"{path}: cannot write there ({error.strerror})") from None


def new(
    path: Annotated[Path, common.argument("FILE.py", "The file to write. It must not exist.")],
    compiled: Annotated[
        bool, typer.Option("--compiled", help="Write it for Numba: far faster, but stricter.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Start a game of your own from a small, complete example."""

    if path.suffix.lower() != ".py":
        raise InputError(f"a game's file has to end in .py, as in {path.stem or 'my_game'}.py")
    template = files("sim") / "cli" / "templates" / f"{'compiled' if compiled else 'plain'}.txt"
    name = shlex.quote(path.name) if path.name.isprintable() else "FILE.py"
    _write(path, template.read_text("utf-8").replace("$file", name))
    if as_json:
        return common.print_json({"file": str(path), "compiled": compiled})
    typed = shlex.quote(str(path))
    common.say(f"Wrote {path}, the dice game Pig. Try it, then change it into your game:")
    common.say(f"  rulesweep check {typed}\n  rulesweep sweep {typed} target=30,50 head_start=0,4")
