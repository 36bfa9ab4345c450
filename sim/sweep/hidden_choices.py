"""The warning that the search favours a seat, for runs of the first release, which gave none."""

from contextlib import suppress

from sim.engine.contract.bots import search_budget
from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.loading import built_in_names, load_game
from sim.loading.exposure import hidden_choices, seat_bias
from sim.sweep.run import Run


def note_hidden_choices(run: Run, game: Game | None = None) -> None:
    """Fill in the variants that were never looked at, if the game that they played still loads."""
    info = run.manifest.game
    if info.source in built_in_names() or not info.source.lower().endswith(".py"):
        return
    with suppress(RulesweepError):
        for variant in run.manifest.variants:
            if variant.hidden_choices is None and any(map(search_budget, variant.players)):
                game = game or load_game(info.source)
                if game.code != info.code:
                    return
                fields = hidden_choices(game, game.rules(variant.rules), variant.players)
                variant.hidden_choices, variant.notes = fields, seat_bias(fields) + variant.notes
