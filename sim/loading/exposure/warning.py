"""The warnings that bots, or the seats in their plans, know what the players could not."""

from collections.abc import Sequence

from sim.engine.contract.bots import search_budget
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.loading.exposure.fields import THE_TEAMS
from sim.loading.exposure.probe import chosen_unseen, seemingly_hidden

MOST_NAMED = 5


def exposed_fields(game: Game, rules: GameRules) -> list[str]:
    """The fields that seem hidden, in a game that neither has `redraw` nor hides nothing."""
    return [] if game.part("redraw") or game.hides_nothing else seemingly_hidden(game, rules)


def in_words(fields: Sequence[str]) -> str:
    """Such as "state.deck and state.hands"."""
    *names, last = [field if field == THE_TEAMS else f"state.{field}" for field in fields]
    if len(fields) > MOST_NAMED:
        names, last = names[: MOST_NAMED - 1], f"{len(fields) - MOST_NAMED + 1} more fields"
    return f"{', '.join(names)} and {last}" if names else last


def grounds(fields: Sequence[str]) -> str:
    """Why these fields seem hidden."""
    found = ["what chance put there came into play only later"] * (set(fields) != {THE_TEAMS})
    return ", and ".join(found + ["chance made unequal teams"] * (THE_TEAMS in fields))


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
    again = ", and call set_teams again in it" * (THE_TEAMS in fields)
    return (
        f"The game seems to hide {in_words(fields)} {result}. That is a guess: in a few random "
        f"games, {grounds(fields)}. If players cannot see it, write "
        f"{redraw}{again}. If nothing is hidden, import hides_nothing from sim.engine and put "
        "@hides_nothing above class State."
    )


def hidden_choices(game: Game, rules: GameRules, bots: Sequence[str]) -> list[str]:
    """The fields that keep a seat's move from the next, if one of these bots is misled by that."""
    return chosen_unseen(game, rules) if any(map(search_budget, bots)) else []


def seat_bias(fields: Sequence[str]) -> list[str]:
    """The warning for a game with hidden choices in these fields, if there are any."""
    warning = (
        "The search may favour a seat in this game, so its wins by seat cannot be trusted. "
        "One seat makes a choice that redraw hides{}, and another chooses before it is shown. "
        "But mcts plans as if the later seat had seen it. If the players choose at the same time, "
        "write that with at_once, which treats all seats alike but needs a plain game. If they do "
        "choose in turn, as with a face-down discard, compare the seats with random or scripted "
        "bots, which have no such bias."
    )
    return [warning.format(f" ({in_words(fields)})")] if fields else []
