"""What release 1 stored wrongly of OpenSpiel's games. Reading it does not need OpenSpiel."""

from collections.abc import Iterator
from typing import Any

from sim.loading.openspiel.limits import JUDGES
from sim.loading.openspiel.quirks import AUTO, BROKEN, WORKED_OUT

EARLIER = "An earlier release played these games"


def _left_to_the_game(game: str, rules: dict[str, Any]) -> dict[str, Any]:
    """The rules that were stored with the specification's default, which was not the game's."""
    listed = WORKED_OUT.get(game, {})
    if "num_rows" in listed and rules["board_size"] == listed["num_rows"]:
        return {}
    return {name: value for name, value in listed.items() if rules[name] == value}


def _faults(game: str, rules: dict[str, Any], bots: list[str]) -> Iterator[str]:
    if game in JUDGES:
        yield "counted any that were stopped at a limit as draws"
    if game == "quoridor" and rules["players"] > 2:
        yield "gave the wins of seats 2 and 3 to each other"
    if game == "hearts" and not rules["pass_cards"]:
        yield "had cards passed in spite of pass_cards=false"
    if (broken := BROKEN.get(game)) and rules[broken.rule]:
        yield f"did not know that OpenSpiel {broken.why}"
    wrongly = game in ("colored_trails", "euchre", "hearts", "oh_hell")
    if (wrongly or (game == "leduc_poker" and rules["suit_isomorphism"])) and {*bots} != {"random"}:
        yield "did not properly redraw what the bots could not see"


def as_played(
    source: str, rules: dict[str, Any], bots: list[str]
) -> tuple[dict[str, Any], list[str]]:
    """The true rules of a variant that release 1 stored, and notes on what is wrong with it."""
    kind, _, game = source.partition(":")
    if kind != "openspiel":
        return rules, []
    notes = [f"{EARLIER}, and {fault}." for fault in _faults(game, rules, bots)]
    if left := _left_to_the_game(game, rules):
        asked = " or ".join(f"{name}={value!r}" for name, value in left.items())
        notes.append(f"{EARLIER} with the game's own default, even where it was given {asked}.")
    return rules | dict.fromkeys(left, AUTO), notes
