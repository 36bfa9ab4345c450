"""The parameters that do not behave as OpenSpiel's specification of their game says."""

from typing import Any, NamedTuple

AUTO = "auto"  # as a rule's value: it is not passed on, and the game works it out
ONLY_RANDOM = (
    "OpenSpiel cannot redraw this game's hidden information, so only random bots can play it."
)

_SIDES = {"hex": 11, "dark_hex": 3, "dark_hex_ir": 3}
_HANABI = ("players", "colors", "ranks", "hand_size", "max_information_tokens", "max_life_tokens")

# By game, the parameters whose default it works out itself, each with the one in the specification.
# Reading a stored run needs those where OpenSpiel is not installed.
WORKED_OUT: dict[str, dict[str, Any]] = {
    **{game: {"num_cols": side, "num_rows": side} for game, side in _SIDES.items()},
    **{game: {"fen": ""} for game in ("dark_chess", "kriegspiel", "rbc")},
    **{game: {"max_game_length": 0} for game in ("go", "phantom_go")},
    "hanabi": dict.fromkeys(_HANABI, 0) | {"observation_type": ""},
    "quoridor": {"wall_count": 0},
}

# A rule that shows the players all of a game whose type still says that something is hidden.
SHOWS_ALL = {"coop_box_pushing": "fully_observable"}


class Broken(NamedTuple):
    """A rule that has to stay at its default."""

    rule: str
    why: str  # what OpenSpiel does otherwise


BROKEN = {
    "antichess": Broken("fen", "ignores fen, and starts from the usual position"),
    "backgammon": Broken("hyper_backgammon", "scores every game of hyper backgammon as a draw"),
    "hanabi": Broken("random_start_player", "picks the start player by its own random numbers"),
}
