"""The sheets of a run: which it was played with, and what has become of their files."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.engine.contract.sheet_cells import in_file, place_of
from sim.engine.contract.sheet_content import StoredSheet, file_digest
from sim.engine.contract.sheet_rules import sheet_rule_for, sheet_rules
from sim.engine.play.game import Game
from sim.inputs.arguments import typed_values
from sim.inputs.errors import InputError, RulesweepError
from sim.inputs.forms import about
from sim.inputs.values import coerce
from sim.loading import load_game
from sim.sweep.manifest import Manifest, Variant

_log = logging.getLogger("rulesweep")


def with_sheets_found(game: Game, table: dict[str, Any], several: bool = False) -> dict[str, Any]:
    """A table of rules with its sheets read, so that it no longer matters where they start from."""
    table = game.rule_names(table)
    for name in table.keys() & sheet_rules(game.rules_class):
        with about(name):
            table[name] = (typed_values if several else coerce)(table[name], game.rule_type(name))
    return table


def list_cells(game: Game, variants: Sequence[Variant]) -> None:
    """A cell that any variant sets comes to be among the rules of all whose sheet has it."""
    names = dict.fromkeys(name for variant in variants for name in variant.rules)
    for cell in (name for name in names if "." in name):
        if (rule := sheet_rule_for(game.rules_class, cell)) is None:
            continue
        for variant in (variant for variant in variants if cell not in variant.rules):
            sheet = variant.rules[rule.name]
            own = (name for name in variant.rules if name.startswith(f"{rule.name}."))
            with suppress(InputError):
                if place_of(cell, sheet) not in [place_of(name, sheet) for name in own]:
                    variant.rules[cell] = in_file(cell, sheet)


def _in_use(variants: Iterable[Variant]) -> list[tuple[str, StoredSheet]]:
    """Each sheet once, with its rule."""
    found = {(r, sheet.id): (r, sheet) for v in variants for r, sheet in v.stored_sheets.items()}
    return list(found.values())


def notes_in(manifest: Manifest) -> list[str]:
    """What the reader said of each sheet that these variants play."""
    return list(dict.fromkeys(sheet.note for _, sheet in _in_use(manifest.variants) if sheet.notes))


def edited_sheet(old: Manifest, new: Manifest, game: Game) -> str | None:
    """A name that stood for other cells in a stored run than it does in a new one."""
    now = _in_use(new.variants) or [  # a study adds its variants as it goes
        (name, each.stored)
        for name, rule in sheet_rules(game.rules_class).items()
        for each in rule.names_read.values()
    ]
    for rule, then in _in_use(old.variants):
        same_name = [s for r, s in now if r == rule and s.name == then.name]
        if same_name and all(each.content.digest != then.content.digest for each in same_name):
            return then.name
    return None


def is_among_but_for_edits(variant: Variant, new: Manifest) -> bool:
    """Whether a run has the variant's very rules and bots, where a sheet counts by its name."""

    def asked(each: Variant) -> tuple[Any, ...]:
        return each.rules, each.bots, each.rotate, each.trainings_asked

    return bool(variant.sheets) and asked(variant) in map(asked, new.variants)


def _has_other_cells(name: str, sheet: StoredSheet, game: Game | str) -> bool:
    path = Path(sheet.path)
    if file_digest(path) in ("", sheet.file_digest):
        return False
    with suppress(RulesweepError, KeyError):
        rule = sheet_rules((load_game(game) if isinstance(game, str) else game).rules_class)[name]
        _, content = rule.content_now(path, sheet.tab or rule.declared.tab)
        return content.digest != sheet.content.digest
    return True


def notes_on_edits(variants: Iterable[Variant], game: Game | str) -> dict[str, str]:
    """For each sheet whose file is no longer what was played, by its id, a note that says so.

    A game that is given by its source is loaded only if a file has changed.
    """
    return {
        sheet.id: f"{sheet.name} has been edited since it was read. These games were played with "
        "the earlier version, which the run has stored; run the command again for the new one."
        for rule, sheet in _in_use(variants)
        if _has_other_cells(rule, sheet, game)
    }


def warn_of_edits(variants: Iterable[Variant], game: Game | str) -> None:
    """For a study. A sweep has them among the notes of its variants."""
    for note in notes_on_edits(variants, game).values():
        _log.warning("%s", note)


def with_edits_noted(manifest: Manifest, game: Game | None = None) -> Manifest:
    """For showing, never for storing: the edit may yet be undone."""
    if not (notes := notes_on_edits(manifest.variants, game or manifest.game.source)):
        return manifest
    variants = [
        each.model_copy(update={"notes": [*filter(None, map(notes.get, ids)), *each.notes]})
        for each in manifest.variants
        for ids in [each.sheets.values()]
    ]
    return manifest.model_copy(update={"variants": variants})
