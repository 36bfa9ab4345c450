"""What it takes to win where all play together, or one plays alone. The returns do not say."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Goal(NamedTuple):
    """`won` and `lost` say what the two endings mean."""

    reached: Callable[[Any], bool]  # from a game that is over
    won: str
    lost: str


def _gained(state: Any) -> bool:
    return state.returns()[0] > 0


def _perfect(state: Any) -> bool:
    return state.returns()[0] == state.get_game().max_utility()


def _tile_made(state: Any) -> bool:
    return str(state.get_game().get_parameters()["max_tile"]) in str(state).split()


def _four_kings(state: Any) -> bool:
    return str(state).partition("FOUNDATIONS")[2].partition("\n")[0].count("K") == 4


def _big_box_home(state: Any) -> bool:
    top_row = str(state).splitlines()[3]
    return "B" in top_row


def _all_arrived(state: Any) -> bool:
    """The grid has A where player 0 has to go, and so on. A position has each player's number."""
    rows = zip(
        state.get_game().get_parameters()["grid"].split("\n"), str(state).split(), strict=False
    )
    cells = (cell for marks, row in rows for cell in zip(marks, row, strict=False))
    return all(seen == str(ord(mark) - ord("A")) for mark, seen in cells if mark.isupper())


# A game that is not here cannot be lost, and is about its score.
GOALS = {
    "2048": Goal(_tile_made, "The tile max_tile was made.", "The moves ran out before max_tile."),
    "blackjack": Goal(
        _gained, "The player beat the dealer.", "The dealer won, or tied with the player."
    ),
    "catch": Goal(_gained, "The ball was caught.", "The ball was missed."),
    "cliff_walking": Goal(
        lambda state: "G" not in str(state), "The goal was reached.", "The player fell."
    ),
    "coop_box_pushing": Goal(
        _big_box_home, "The big box was pushed home.", "Time ran out before the big box was home."
    ),
    "deep_sea": Goal(
        lambda state: str(state).rstrip().endswith("x"),
        "The treasure was found.",
        "The treasure was missed.",
    ),
    "hanabi": Goal(
        _perfect, "Every firework was completed.", "The lives or the cards ran out first."
    ),
    "lewis_signaling": Goal(
        _gained, "The receiver's action fitted the state.", "The receiver's action did not fit."
    ),
    "matrix_coordination": Goal(_gained, "Both chose the same.", "They chose differently."),
    "pathfinding": Goal(
        _all_arrived, "Everybody arrived.", "It cannot be lost, only stopped at its limit."
    ),
    "solitaire": Goal(
        _four_kings, "Every card reached the foundations.", "The moves ran out first."
    ),
    "trade_comm": Goal(_gained, "The two offers made a trade.", "The offers did not match."),
}
