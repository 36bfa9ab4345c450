"""A bot that the user has named is no stand-in for a scripted one."""

from collections.abc import Iterable, Sequence

from sim.sweep.manifest import Variant
from sim.sweep.plan import STAND_IN


def drop_default_note(variants: Iterable[Variant], typed: Iterable[Sequence[str] | None]) -> None:
    """The note stays if no line-up was typed, or if one asks for the scripted bot."""
    names = {name.strip().lower() for lineup in typed for name in lineup or ()}
    if names and "scripted" not in names:
        for variant in variants:
            variant.notes = [note for note in variant.notes if not note.startswith(STAND_IN)]
