"""The folder of a run that people play. It only ever grows, whatever becomes of the game's code."""

import hashlib
import json
import logging
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.sweep.batch_files import BatchFile
from sim.sweep.folder import RUNS, check_files, make_folder, save_manifest, slug, strangers_file
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.plan import written
from sim.sweep.played_files import KIND, PERSON, numbers_in
from sim.sweep.run import MANIFEST, Run, locked, read_manifest

RULES = "rules"  # the level of a variant that has its rules in words
PATIENCE = 120.0  # seconds to wait for a report, or for another sitting that is being set up
_log = logging.getLogger("rulesweep")


def _is_another_game(old: Manifest, game: Game) -> bool:
    """A file of the same name is the same game, unless the earlier one is still there too."""
    then = old.game
    if then.source == game.source:
        return False
    moved = Path(then.source).is_absolute() and not Path(then.source).exists()
    return then.name != game.name or not (moved or then.code == game.code)


def _obstacle(folder: Path, game: Game) -> str | None:
    if not (folder / MANIFEST).exists():
        played = BatchFile.all_in(folder) or numbers_in(folder)
        return f"games without a {MANIFEST}" if played else None
    try:
        old = read_manifest(folder)
    except InputError:
        return f"a {MANIFEST} that this rulesweep cannot read"
    if old.kind != KIND:
        return f"a {old.kind} run of {old.game.name}"
    return f"games of {old.game.source}" if _is_another_game(old, game) else None


def _check(folder: Path, game: Game) -> None:
    check_files(folder)
    if obstacle := _obstacle(folder, game):
        raise InputError(f"{folder} holds {obstacle}; choose another --out")


def choose_folder(game: Game, out: Path | None) -> Path:
    """The one that was asked for, or else this game's under runs/."""
    if out is not None:
        _check(out.expanduser(), game)
        return out.expanduser()
    name = f"{slug(game.name)}-played"
    for number in count(1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        if not (folder.is_file() or strangers_file(folder) or _obstacle(folder, game)):
            break
    if number > 1 and not folder.exists():
        _log.info("%s holds something else, so these games go to %s.", RUNS / name, folder)
    return folder


def seated(game: Game, variant: Variant, players: Sequence[str | None]) -> Variant:
    """A variant's rules with this line-up. Its key has every rule, as the defaults may change."""
    bots = [bot or PERSON for bot in players]
    rules = written(game.changes(game.rules(variant.rules)))
    identity = json.dumps([variant.rules, variant.sheets, bots], sort_keys=True)
    own = {"name": f"{rules} with {', '.join(bots)}", "bots": bots, "levels": {RULES: rules}}
    key = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return variant.model_copy(update=own | {"key": key, "rotate": False, "reorder": False})


def enter(game: Game, folder: Path, manifest: Manifest, variants: list[Variant]) -> list[Variant]:
    """Add variants to the run, and return them as it has them. `manifest` tells of today's game."""
    make_folder(folder)
    with locked(folder, PATIENCE):
        _check(folder, game)  # another run may have been there meanwhile
        old = read_manifest(folder) if (folder / MANIFEST).exists() else manifest
        known = {each.key: each for each in old.variants}
        for variant in (each for each in variants if each.key not in known):
            taken = {each.name for each in known.values()}
            names = (variant.name + f" ({n})" * (n > 1) for n in count(1))
            name = next(name for name in names if name not in taken)
            known[variant.key] = variant.model_copy(update={"name": name})
        manifest.variants = list(known.values())
        manifest.bot_code = old.bot_code | manifest.bot_code
        manifest.bot_sources = old.bot_sources | manifest.bot_sources
        save_manifest(Run(folder, manifest))
    return [known[each.key] for each in variants]
