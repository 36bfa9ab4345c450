"""The warning that a game shows its bots what its players could not know."""

from collections.abc import Sequence

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.loading.exposure.probe import seemingly_hidden

MOST_NAMED = 5


def exposed_fields(game: Game, rules: GameRules) -> list[str]:
    """The fields that seem hidden, in a game that neither has `redraw` nor hides nothing."""
    return [] if game.part("redraw") or game.hides_nothing else seemingly_hidden(game, rules)


def in_words(fields: Sequence[str]) -> str:
    """Such as "state.deck and state.hands"."""
    *names, last = [f"state.{field}" for field in fields]
    if len(fields) > MOST_NAMED:
        names, last = names[: MOST_NAMED - 1], f"{len(fields) - MOST_NAMED + 1} more fields"
    return f"{', '.join(names)} and {last}" if names else last


def exposure(game: Game, fields: Sequence[str]) -> str | None:
    """A warning, if a game has secrets or these exposed fields, and no `redraw`."""
    if game.part("redraw"):
        return None
    result = "but has no redraw, so the bots see every hand, every deck and all else in the state"
    redraw = "redraw(state, rules, seat, rng)"
    if game.part("secret") or game.part("guess"):
        where = f" They seem to lie in {in_words(fields)}." if fields else ""
        return f"The game has secrets {result}.{where} Write {redraw}."
    if not fields:
        return None
    return (
        f"The game seems to hide {in_words(fields)} {result}. That is a guess: in a few random "
        f"games, what chance put there came into play only later. If players cannot see it, write "
        f"{redraw}. If nothing is hidden, import hides_nothing from sim.engine and put "
        "@hides_nothing above class State."
    )
