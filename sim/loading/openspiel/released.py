"""What release 1 stored wrongly of OpenSpiel's games. Reading it does not need OpenSpiel."""

from collections.abc import Iterator
from typing import Any

from sim.loading.openspiel.limits import JUDGES
from sim.loading.openspiel.partners import ROLES, fixed_teams, is_cooperative
from sim.loading.openspiel.quirks import AUTO, BROKEN, WORKED_OUT
from sim.loading.openspiel.results import ONE_WINNER

EARLIER = "An earlier release played these games"
_SEARCHED_WELL = ("blackjack", "catch")  # where a return above 0 is a win, and there are no scores


def misreading(game: str, seats: int) -> str | None:
    """How it was wrong about who wins this game, if it was."""
    if seats == 1:
        return "called a game won if its return was above 0, and otherwise drawn"
    if is_cooperative(game, seats):
        return "counted every game as a draw, though the players play together"
    if fixed_teams(game, seats) or game in ROLES:
        return "counted a win by partners as a draw"
    if seats > 2 and game not in ONE_WINNER:
        return "counted a win that some seats shared as a draw"
    return None


def stored_misreading(source: str, seats: int, notes: list[str]) -> str | None:
    """How a stored variant with these notes, from `as_played`, is wrong about who won."""
    fault = misreading(source.partition(":")[2], seats)
    return fault if any(note.startswith(f"{EARLIER}, and {fault}") for note in notes) else None


def _left_to_the_game(game: str, rules: dict[str, Any]) -> dict[str, Any]:
    """The rules that were stored with the specification's default, which was not the game's."""
    listed = WORKED_OUT.get(game, {})
    if "num_rows" in listed and rules["board_size"] == listed["num_rows"]:
        return {}
    return {name: value for name, value in listed.items() if rules[name] == value}


def _faults(game: str, rules: dict[str, Any], bots: list[str]) -> Iterator[str]:
    if fault := misreading(game, len(bots)):
        misled = game not in _SEARCHED_WELL and any(bot.startswith("mcts") for bot in bots)
        yield fault + ", which also misled the search" * misled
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
