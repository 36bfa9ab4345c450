"""Whether a game shows its bots what its players could not know."""

import re

from sim.engine.play.game import Game
from sim.loading.loader import game_files


def exposure(game: Game) -> str | None:
    """A warning, if a user's game seems to hide things and yet shows its bots everything."""
    if game.part("redraw"):
        return None
    if game.part("secret") or game.part("guess"):
        sign = "has secrets"
    elif any(re.search(rb"\.(shuffle|sample)\(", path.read_bytes()) for path in game_files(game)):
        sign = "shuffles"
    else:
        return None
    return (
        f"The game {sign} but has no redraw, so the bots see every hand and the order of every "
        "deck. If players cannot, write redraw(state, rules, seat, rng)."
    )
