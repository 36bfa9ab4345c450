"""Choosing a run's folder, and making it ready to be added to without mixing or losing games."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, product
from pathlib import Path

import polars as pl

from sim.engine.contract.bots import AUTO
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.loading.guards.watchdog import interruptibly
from sim.loading.openspiel.released import stored_misreading
from sim.sweep import disk, played_files
from sim.sweep.batch_files import BatchFile, encode
from sim.sweep.cut_lists import cut_lists
from sim.sweep.data_files import changed_file, follow_move, names_read
from sim.sweep.ledger import InTheWay, Ledger, has_ledger
from sim.sweep.manifest import DataFile, Manifest, Variant
from sim.sweep.plan import seat_pick
from sim.sweep.recovery import (
    is_lost,
    is_undescribed,
    last_manifest,
    remove_manifest,
    save_manifest,
    shows_other_code,
)
from sim.sweep.resuming import files_if_the_same, proven_games, users_code_changed
from sim.sweep.run import MANIFEST, Run, is_locked, locked
from sim.sweep.schema import DETAILS
from sim.sweep.sheets import edited_sheet, is_among_but_for_edits
from sim.sweep.tables import GAMES, TABLES
from sim.sweep.training_files import TRIAL, TrainingFile, learned_by
from sim.sweep.trainings import LostTraining
from sim.sweep.unscored import goes_without_scores

RUNS = Path("runs")
_OURS = ("summary.json", "summary.csv", "report.html", "report.md", f"{GAMES}/*.parquet", MANIFEST)
_OTHER_CODE = "games that were played by other code"
_OTHER_DATA = f"{_OTHER_CODE} or data"
_OTHER_SHEET = "games that were played with another version of"
_OTHER_GAMES = (
    f"{_OTHER_CODE} of rulesweep, and that cannot be played again with the same result (either "
    "that code plays differently, or a game or a bot takes chance from elsewhere than rng)"
)
_OTHER_SEATING = (
    "games of an earlier release, in which the same bot always followed each of three or more"
)
_UNPROVEN = (
    f"games without a usable {MANIFEST}, which this command does not play the same way (only the "
    "command, seed and code that played them can recover them)"
)
_TENTATIVE = {"tentative": True}  # a trial for games that had yet to be shown to be its run's
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]")  # no file on Windows has such a name
_log = logging.getLogger("rulesweep")


def slug(*words: str) -> str:
    """A folder's name that is safe on any system, from any text."""
    name = "-".join(re.findall(r"\w+", " ".join(words).lower()))[:60].strip("-") or "run"
    return f"{name}-run" if sys.platform == "win32" and _DEVICE.fullmatch(name) else name


def _lost(old: Manifest, new: Manifest, played: set[str]) -> list[Variant]:
    dropped = played - {variant.key for variant in new.variants}
    return [variant for variant in old.variants if variant.key in dropped]


def _difference(old: Manifest, new: Manifest, played: set[str]) -> str | None:
    """How a folder's run is another than the new one, their code aside."""
    if (old.kind, old.game.name) != (new.kind, new.game.name):
        return f"a {old.kind} run of {old.game.name}"
    if new.kind == "sweep" and not played:
        return None
    if old.seed != new.seed:
        return f"a run with the seed {old.seed}"
    lost = [v.name for v in _lost(old, new, played) if not is_among_but_for_edits(v, new)]
    if new.kind == "sweep" and lost:
        return f"another sweep, whose variant {lost[0]} has rules or bots that are not in this one"
    counts = {v.key: v.trainings for v in old.variants if v.key in played and not v.stand_ins}
    for variant in new.variants:
        if counts.get(variant.key, variant.trainings) != variant.trainings:
            return f"games that {counts[variant.key]} trainings shared"
    return None


def _refusal(folder: Path, obstacle: str) -> InputError:
    return InputError(
        f"{folder} holds {obstacle}; choose another --out, or replace it with --fresh"
    )


def _trial_in(folder: Path) -> Path | None:
    trial = last_manifest(folder / TRIAL)
    return folder / TRIAL if trial and trial.kind == TRIAL else None


def _has_tentative_trial(folder: Path) -> bool:
    trial = last_manifest(folder / TRIAL)
    return trial is not None and trial.asked == _TENTATIVE


def strangers_file(folder: Path) -> Path | None:
    """A file in our way, in a folder that we have never written to."""
    if (folder / MANIFEST).is_symlink():
        return folder / MANIFEST
    if has_ledger(folder) or last_manifest(folder) or is_lost(folder):
        return None
    return next((path for pattern in _OURS for path in folder.glob(pattern)), None)


def check_files(folder: Path) -> None:
    """Refuse a folder that we could not read from, or in which a user's file is in our way."""
    if re.search("[\ud800-\udfff]", str(folder.absolute())):  # Polars could not read from it
        raise InputError(f"the path of {folder} is not UTF-8; choose another --out")
    if stranger := strangers_file(folder):
        raise InTheWay(stranger)


def folders_for(name: str) -> Iterator[Path]:
    """runs/`name`, runs/`name`-2 and so on, without those where a file of the user's is at risk."""
    for number in count(1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        if not (folder.is_file() or strangers_file(folder)):
            yield folder


def _is_peoples(folder: Path) -> bool:
    """Whether people play there. Their games cannot be played again, so nothing replaces them."""
    old = last_manifest(folder)
    return old.kind == played_files.KIND if old else bool(played_files.numbers_in(folder))


class FolderFinder:
    """Where a run may go. With `fresh`, it may replace the games that are there."""

    def __init__(self, game: Game, manifest: Manifest, fresh: bool) -> None:
        self.game, self.manifest, self.fresh = game, manifest, fresh
        self._compared: dict[tuple[Path, str], list[DataFile] | None] = {}
        self._proofs: dict[Path, int | None] = {}

    def _edited_sheet(self, old: Manifest) -> str | None:
        """An edit does not count in a sweep that sets the very cells that were edited."""
        new, edited = self.manifest, edited_sheet(old, self.manifest, self.game)
        if old.kind != "sweep":
            return edited
        lost = _lost(old, new, {variant.key for variant in old.variants})
        same = (each for each in lost if is_among_but_for_edits(each, new))
        return next((edited or each.rules[min(each.sheets)] for each in same), None)

    def _other_code(self, folder: Path, old: Manifest) -> str | None:
        if users_code_changed(old, self.game, self.game.bots):
            return _OTHER_CODE
        if change := changed_file(old, self.game, self.game.bots):
            return f"{_OTHER_DATA} ({change})"
        if sheet := self._edited_sheet(old):
            return f"{_OTHER_SHEET} {sheet}"
        if old.rulesweep_code == self.manifest.rulesweep_code and old.data_files is not None:
            return None
        if any(variant.lacks_reordering for variant in old.variants):
            return _OTHER_SEATING
        for each in old.variants:  # a sample of the games might not show it
            if fault := stored_misreading(old.game.source, each.seats, each.notes):
                return f"games of an earlier release, which {fault}"
        if (key := (folder, old.rulesweep_code)) not in self._compared:
            compare = partial(files_if_the_same, Run(folder, old, quiet=True), self.game)
            try:
                self._compared[key] = interruptibly(compare)
            except LostTraining as lost:
                return f"games of {lost.what}"
        if self._compared[key] is not None:
            return None
        if cut := [name for each in old.variants for name in cut_lists(old, self.game, each)]:
            return f"games of an earlier release, which cut the list {cut[0]} to one item a seat"
        if old.data_files is None and (names := names_read(self.game)):
            return f"{_OTHER_DATA} (they come out otherwise now; has {names} changed?)"
        return _OTHER_GAMES

    def is_unchanged(self, folder: Path) -> bool:
        """Whether a folder's seed, code and data are ours, so that all its work holds unchecked."""
        if old := last_manifest(folder):
            game = self.game
            sources = {(m.game.name, m.seed, m.rulesweep_code) for m in (old, self.manifest)}
            edited = users_code_changed(old, game, game.bots) or changed_file(old, game, game.bots)
            edited = edited or self._edited_sheet(old)
            return len(sources) == 1 and not (self.fresh or edited or old.data_files is None)
        return False

    def data_files(self, folder: Path) -> list[DataFile]:
        """Those that the work in a folder rests on, once `check_folder` has passed it."""
        begun = (TrainingFile.all_in(folder) or _trial_in(folder)) and self.is_unchanged(folder)
        old = last_manifest(folder)
        if self.fresh or old is None or not (BatchFile.all_in(folder) or begun):
            return []
        if old.data_files is None:
            return self._compared[folder, old.rulesweep_code] or []
        return follow_move(old, self.game)

    def _may_have_played(self, folder: Path, played: set[str]) -> bool:
        """Whether games without a manifest can be this run's, as far as it knows its variants."""
        game, new = self.game, self.manifest
        if self.fresh or shows_other_code(folder, game):
            return False
        trial = last_manifest(folder / TRIAL)
        other = trial and (trial.seed != new.seed or users_code_changed(trial, game, game.bots))
        if other and not _has_tentative_trial(folder):
            return False
        asked = {each.key: each for each in new.variants if each.key in played}
        if new.variants and (not asked or (new.kind == "sweep" and played - asked.keys())):
            return False
        if not asked or any(game.is_auto(bot) for each in asked.values() for bot in each.players):
            return True  # `vouch_for` tells, once the variants and their players are known
        if folder not in self._proofs:
            run = Run(folder, new, quiet=True)
            prove = partial(proven_games, run, game, [*asked.values()], True)
            self._proofs[folder] = interruptibly(prove)
        return bool(self._proofs[folder])

    def proof(self, folder: Path) -> int:
        """How many games of a folder without a manifest have come out the same so far."""
        return self._proofs.get(folder) or 0

    def _obstacle(self, folder: Path) -> str | None:
        """What a folder holds that keeps this run from going on in it, if anything."""
        played = {file.key for file in BatchFile.all_in(folder)}
        if (old := last_manifest(folder)) is None:
            if (folder / MANIFEST).exists() and not is_lost(folder):
                return f"a {MANIFEST} that this rulesweep cannot read"
            return _UNPROVEN if played and not self._may_have_played(folder, played) else None
        if difference := _difference(old, self.manifest, played):
            return difference
        nothing_to_mix = self.fresh or (old.kind == "sweep" and not played)
        return None if nothing_to_mix else self._other_code(folder, old)

    def _is_taken(self, folder: Path) -> bool:
        """Whether another sweep is at work there, which may not have stored a game yet."""
        if old := last_manifest(folder):
            other = _difference(old, self.manifest, {variant.key for variant in old.variants})
            edited = users_code_changed(old, self.game, self.game.bots)
            return bool(other or edited or self._edited_sheet(old)) and is_locked(folder)
        return False

    def default_folder(self, name: str) -> Path:
        """The folder under runs/ that holds this run already, or else a free one."""
        passed = RUNS / name, "another run or older code's games"
        for folder in folders_for(name):
            barred = _is_peoples(folder) or self._is_taken(folder)
            obstacle = None if barred else self._obstacle(folder)
            if not (barred or obstacle):
                break
            if obstacle and obstacle.startswith((_OTHER_DATA, _OTHER_SHEET)):
                passed = folder, obstacle
        if folder != RUNS / name and not folder.exists():
            _log.info("%s holds %s, so this goes to %s.", *passed, folder)
        return folder

    def check_folder(self, folder: Path) -> None:
        """Refuse a folder in which the run would put a user's file or another run at risk."""
        check_files(folder)
        if _is_peoples(folder):
            raise InputError(
                f"{folder} holds games that people played, which even --fresh does not discard; "
                "choose another --out"
            )
        if not self.fresh and (obstacle := self._obstacle(folder)):
            raise _refusal(folder, obstacle)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {disk.cause(error, folder)}") from None


def add_batch(run: Run, table: str, slot: str, first: int, end: int, content: bytes) -> None:
    file = BatchFile.holding(slot, first, end, content, table)
    disk.write_whole(run.path, file.name, content)
    run.tables[table][slot].append(file)


def _rewrite(run: Run, file: BatchFile, rows: pl.DataFrame) -> None:
    add_batch(run, file.table, file.slot, file.first, file.end, encode(rows))
    run.tables[file.table][file.slot].remove(file)
    disk.discard(run.path, file)


def align_columns(run: Run) -> None:
    """Where only some files needed the DETAILS, add them to the rest, so that all read as one."""
    files = [file for each in run.files.values() for file in each]
    simple = [file for file in files if not run.is_detailed(file)]
    if not 0 < len(simple) < len(files):
        return
    if any(goes_without_scores(run, variant) for variant in run.manifest.variants):
        return  # such a run is known by the columns that it lacks
    nulls = [pl.lit(None, dtype).alias(name) for name, dtype in DETAILS.items()]
    for file in simple:
        games = pl.read_parquet((run.path / file.name).read_bytes())
        _rewrite(run, file, games.with_columns(nulls))


def _rename_games(run: Run) -> None:
    """A variant's name changes when another rule starts to vary; its stored rows follow."""
    for variant, table in product(run.manifest.variants, TABLES):
        slot = run.slot(variant)
        for file in list(run.tables[table][slot]):
            content = (run.path / file.name).read_bytes()
            if pl.read_parquet(content, columns=["variant"], n_rows=1).item() != variant.name:
                games = pl.read_parquet(content).with_columns(variant=pl.lit(variant.name))
                _rewrite(run, file, games)


def _drop_copies(run: Run) -> None:
    """Equal variants each store the same games. One that leaves the sweep takes its copy along."""
    slots = {run.slot(variant) for variant in run.manifest.variants}
    for files in run.tables.values():
        for slot in set(files) - slots:
            if any(file.key in slots for file in files[slot]):
                for file in files.pop(slot):
                    disk.discard(run.path, file)


def inherit(game: Game, variant: Variant, earlier: Variant) -> None:
    """Give a variant the players that have been settled for another with its key."""
    if earlier.stand_ins and not variant.stand_ins:
        seat_pick(game, variant, earlier.stand_ins[AUTO])
        variant.trainings = earlier.trainings
    if (variant.players, variant.trainings) == (earlier.players, earlier.trainings):
        variant.lessons = earlier.lessons


def _carry_over(game: Game, folder: Path, old: Manifest, manifest: Manifest) -> None:
    """Keep what the stored games rest on. Without any, `auto` picks anew, for the run as asked."""
    played = {file.key for file in BatchFile.all_in(folder)}
    manifest.unproven = [key for key in old.unproven if key in played]
    if played:
        manifest.auto = old.auto
    earlier = {each.key: each for each in old.variants if played or not each.stand_ins}
    for variant in old.variants:
        variant.lessons = variant.lessons if variant.key in played else {}
    if manifest.kind != "sweep":
        manifest.variants = [each for each in old.variants if each.key in earlier]
        manifest.bot_code = old.bot_code | manifest.bot_code
        manifest.bot_sources = old.bot_sources | manifest.bot_sources
    for variant in manifest.variants:
        inherit(game, variant, earlier.get(variant.key, variant))


def _drop_unchecked(folder: Path, manifest: Manifest) -> None:
    """After a change, only the trainings that stored games have vouched for may stay."""
    if trial := _trial_in(folder):
        with locked(trial):
            for batch in (batch for table in TABLES for batch in BatchFile.all_in(trial, table)):
                disk.discard(trial, batch)
            remove_manifest(trial)
    used = {TrainingFile(*each) for v in manifest.variants for each in learned_by(v).items()}
    for file in set(TrainingFile.all_in(folder)) - used:
        disk.discard(folder, file)


def open_trial(game: Game, parent: Run) -> Run:
    """The run that settles `auto` for another. What no longer holds in it is discarded."""
    folder = parent.path / TRIAL
    kept = ("rulesweep", "rulesweep_code", "game", "title", "seed", "command")
    shared = {name: getattr(parent.manifest, name) for name in (*kept, "bot_code", "bot_sources")}
    manifest = Manifest(kind=TRIAL, variants=[], data_files=[], **shared)
    manifest.asked = _TENTATIVE if parent.awaits_proof else {}
    unchanged = FolderFinder(game, manifest, False).is_unchanged(folder)
    return take_over(game, folder, manifest, not unchanged, unchanged)


def check_trial_folder(folder: Path) -> None:
    """Refuse to put a trial among a user's files, or over another run."""
    stranger = strangers_file(folder)
    if (old := last_manifest(folder)) and old.kind != TRIAL:
        stranger = folder / MANIFEST
    if stranger:
        raise InputError(f"{stranger} is in the way of auto's trial; choose another --out")


def _tidy(run: Run) -> None:
    """Make a folder that of its new manifest."""
    Ledger(run.path).remove()  # they are made again from the games, and must not outlive a change
    disk.remove_drafts(run.path)
    for file in run.unusable:
        disk.discard(run.path, file)
    save_manifest(run)
    _drop_copies(run)
    _rename_games(run)


def take_over(
    game: Game, folder: Path, manifest: Manifest, fresh: bool, unchanged: bool, proof: int = 0
) -> Run:
    """The run in a locked folder, with whatever of it is stored there already and still holds.

    Games of which no manifest tells need a `proof`. Without one, they wait for `vouch_for`.
    """
    if not fresh and is_undescribed(folder):
        if _has_tentative_trial(folder):  # its trainings may be those of a wrong seed or code
            _drop_unchecked(folder, manifest)
        run = Run(folder, manifest)
        manifest.unproven = sorted({file.key for file in BatchFile.all_in(folder)})
        run.awaits_proof = True
        if proof:
            _adopt(run, manifest.variants, proof)
        return run
    Ledger(folder).save()  # first, so that the folder is known as ours after a kill
    if fresh:
        for file in BatchFile.all_in(folder):  # the other tables are then unusable
            disk.discard(folder, file)
    elif old := last_manifest(folder):
        _carry_over(game, folder, old, manifest)
        if is_lost(folder):
            _log.info("%s is made again from its spare copy.", folder / MANIFEST)
    if not unchanged:
        _drop_unchecked(folder, manifest)
    _tidy(run := Run(folder, manifest))
    return run


def _adopt(run: Run, variants: Iterable[Variant], proof: int) -> None:
    proven = {variant.key for variant in variants}
    run.manifest.unproven = [key for key in run.manifest.unproven if key not in proven]
    if run.awaits_proof:
        run.awaits_proof = False
        message = "%s has no usable %s. %s of its games were played again, and came out the same."
        _log.info(message, run.path, MANIFEST, f"{proof:,}")
        _tidy(run)
    else:
        save_manifest(run)
        _rename_games(run)


def vouch_for(game: Game, run: Run, variants: Iterable[Variant]) -> None:
    """Refuse to use or add to games that lost their manifest, unless they come out the same."""
    doubted = [*{v.key: v for v in variants if v.key in run.manifest.unproven}.values()]
    if not (doubted or run.awaits_proof):
        return
    proof = interruptibly(partial(proven_games, run, game, doubted, run.awaits_proof))
    if proof is None or (run.awaits_proof and not proof):
        raise _refusal(run.path, _UNPROVEN)
    _adopt(run, doubted, proof)
