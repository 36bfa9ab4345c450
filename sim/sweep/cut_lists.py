"""The lists of which the first release stored only as many items as there were seats."""

from sim.engine.play.game import Game
from sim.engine.play.list_counters import has_more_than_seats
from sim.inputs.errors import InputError
from sim.loading import built_in_names
from sim.sweep.manifest import Manifest, Variant


def may_have_cut_lists(manifest: Manifest) -> bool:
    """What can be told without the game."""
    first_release = manifest.data_files is None and not any(
        "twins" in variant.model_fields_set for variant in manifest.variants
    )
    lists = any(counter.by_seat for counter in manifest.game.counters)
    return first_release and lists and manifest.game.source not in built_in_names()


def cut_lists(manifest: Manifest, game: Game, variant: Variant) -> list[str]:
    """The counters and tags that lost items in a variant's stored games."""
    if not may_have_cut_lists(manifest):
        return []
    try:
        rules = game.rules(variant.rules)
    except InputError:  # the game has been edited since
        return []
    stored = (counter.name for counter in manifest.game.counters if counter.by_seat)
    return [name for name in stored if has_more_than_seats(game, rules, name)]
