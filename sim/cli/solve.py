"""`rulesweep solve`."""

from math import ceil, floor
from typing import Annotated

from sim.cli import common
from sim.inputs.errors import InputError


def solve(
    name: Annotated[str, common.argument("GAME", "A game that has a solver.")],
    settings: Annotated[
        list[str] | None, common.argument("[RULE=VALUE]...", "Changes to the default rules.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Bound a two-player game's value under best play."""
    from sim.inputs.arguments import read_settings
    from sim.loading import built_in_names, load_game
    from sim.loading.guards.watchdog import at_leisure

    game = load_game(name)
    if game.part("solve") is None:
        solvable = [other for other in built_in_names() if load_game(other).part("solve")]
        raise InputError(f"{game.name} has no solver; these have one: {', '.join(solvable)}")
    rules = game.rules(read_settings(settings or []))
    low, high = at_leisure(lambda: game.part("solve")(rules))
    if as_json:
        return common.print_json({"seat_1_wins": {"low": low, "high": high}})
    least, most = floor(low * 1e5) / 1e3, ceil(high * 1e5) / 1e3  # outwards, to stay proven
    common.say(
        f"Under best play seat 1 wins at least {least:.3f}% and at most {most:.3f}% of games."
    )
    common.say("These bounds are proven, not sampled.")
