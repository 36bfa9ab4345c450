"""The folder of a run that people play. It only ever grows, whatever becomes of the game's code."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.sweep.batch_files import BatchFile
from sim.sweep.folder import RUNS, check_files, folders_for, make_folder, slug
from sim.sweep.ledger import Ledger
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.plan import written
from sim.sweep.played_files import KIND, PERSON, Code, KeptGame, readable_games
from sim.sweep.recovery import is_lost, is_undescribed, last_manifest, save_manifest
from sim.sweep.run import MANIFEST, Run, locked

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
    if (old := last_manifest(folder)) is None:
        if BatchFile.all_in(folder):
            return f"games of bots without a usable {MANIFEST}"
        codes = {kept.code.game for kept in readable_games(folder)}
        if codes and Code.of(game).game not in codes:
            return f"games of other code without a usable {MANIFEST}"
        unreadable = (folder / MANIFEST).exists() and not is_lost(folder)
        return f"a {MANIFEST} that this rulesweep cannot read" if unreadable else None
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
    folder = next(each for each in folders_for(name) if not _obstacle(each, game))
    if folder != RUNS / name and not folder.exists():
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


def _comes_out_the_same(game: Game, variant: Variant, kept: KeptGame) -> bool:
    """Whether a stored game is one of today's code under these rules."""
    with suppress(Exception):  # the game's own code, with moves that may be another game's
        table = game.table(game.rules(variant.rules), kept.stream, kept.deal)
        for move in kept.moves:
            if not move.make_again(table, same_words=True):
                return False
        ends_alike = kept.status == "failed" or table.result == kept.result
        return ends_alike and kept.code.agrees_with(Code.of(game))
    return False


def _name_for(game: Game, variant: Variant, taken: set[str], stored: list[KeptGame]) -> str:
    """A name that stored games have, and run.json has lost, is only for their own variant."""
    for number in count(1):
        name = variant.name + f" ({number})" * (number > 1)
        theirs = (kept for kept in stored if kept.variant == name)
        if name not in taken and all(_comes_out_the_same(game, variant, kept) for kept in theirs):
            break
    return name


def enter(game: Game, folder: Path, manifest: Manifest, variants: list[Variant]) -> list[Variant]:
    """Add variants to the run, and return them as it has them. `manifest` tells of today's game."""
    make_folder(folder)
    with locked(folder, PATIENCE):
        _check(folder, game)  # another run may have been there meanwhile
        old = last_manifest(folder) or manifest
        known = {each.key: each for each in old.variants}
        new = [each for each in variants if each.key not in known]
        stored = readable_games(folder) if new or is_undescribed(folder) else []
        for variant in new:
            name = _name_for(game, variant, {each.name for each in known.values()}, stored)
            known[variant.key] = variant.model_copy(update={"name": name})
        names = {kept.variant for kept in stored}
        if old is manifest and names and names.isdisjoint(each.name for each in known.values()):
            if not variants:
                return []
            raise InputError(
                f"{folder} has no usable {MANIFEST}, and none of its games is shown to be of these "
                f"rules and seats; to recover them, play as they were played ({stored[-1].variant})"
                ", or choose another --out"
            )
        manifest.variants = list(known.values())
        manifest.bot_code = old.bot_code | manifest.bot_code
        manifest.bot_sources = old.bot_sources | manifest.bot_sources
        Ledger(folder).save()
        save_manifest(Run(folder, manifest))
    return [known[each.key] for each in variants]
