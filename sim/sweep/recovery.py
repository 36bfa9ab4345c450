"""What is left to go by when a run.json is damaged or missing."""

import logging
import re
from contextlib import suppress
from pathlib import Path

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.loading import built_in_names
from sim.sweep import disk
from sim.sweep.ledger import InTheWay, old_names, plain_content
from sim.sweep.manifest import Manifest
from sim.sweep.run import MANIFEST, SPARE, LostManifest, Run, find_manifest, has_games, read_spare

_log = logging.getLogger("rulesweep")


def is_lost(folder: Path) -> bool:
    """Whether a folder of ours has a damaged run.json, or games and none."""
    try:
        find_manifest(folder)
    except InputError as error:
        return isinstance(error, LostManifest)
    return False


def last_manifest(folder: Path) -> Manifest | None:
    """A folder's run.json, or else its spare copy. None if neither tells of a run."""
    with suppress(InputError):
        return find_manifest(folder)
    spare = read_spare(folder) if is_lost(folder) else None
    if spare and old_names(folder) is not None:  # release 1 may have played there since
        spare.rulesweep_code = ""  # so its games are compared
    return spare


def is_undescribed(folder: Path) -> bool:
    """Whether it has games of which nothing says what played them."""
    return is_lost(folder) and has_games(folder) and read_spare(folder) is None


def _digests_of(game: Game) -> list[str]:
    """Of the code that a user can edit: the game, unless it is built in, and their own bots."""
    return [*[game.code] * (game.source not in built_in_names()), *game.bot_code.values()]


def shows_other_code(folder: Path, game: Game) -> bool:
    """Whether the remains of a run.json name another version of the user's game."""
    code = re.search(rb'\n  "code": "([0-9a-f]{16})"', plain_content(folder / MANIFEST) or b"")
    return bool(code and code[1].decode() != game.code and game.source not in built_in_names())


def shows_same_code(folder: Path, game: Game) -> bool:
    """Whether those remains name today's version of all the user's code. Without any, they do."""
    remains = (plain_content(folder / MANIFEST) or b"") if is_lost(folder) else b""
    return all(digest.encode() in remains for digest in _digests_of(game))


def _keep_if_not_ours(folder: Path) -> None:
    """Set run.json aside unless it says what its spare copy says. Release 1 kept no copy."""
    path = folder / MANIFEST
    if path.is_symlink():
        raise InTheWay(path)
    content = plain_content(path)
    if not path.exists() or (content and content == plain_content(folder / SPARE)):
        return
    message = "%s could not be read. It is kept as %s."
    with suppress(InputError):
        if (stored := find_manifest(folder)) and stored == read_spare(folder):
            return
        message = "In case you had edited %s, it is kept as %s."
    _log.info(message, path, disk.set_aside(folder, MANIFEST))


def remove_manifest(folder: Path) -> None:
    _keep_if_not_ours(folder)
    disk.remove(folder, MANIFEST)
    disk.remove(folder, SPARE)


def save_manifest(run: Run) -> None:
    """With its spare copy. One that is damaged, or was edited by hand, is kept."""
    if run.awaits_proof:
        return
    content = run.manifest.model_dump_json(indent=1).encode()
    _keep_if_not_ours(run.path)
    disk.write_whole(run.path, SPARE, content)
    disk.write_whole(run.path, MANIFEST, content, durable=True)
