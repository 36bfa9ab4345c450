"""The plain games and bots that are timed. This also runs under the released engine.

As a program, it reads a game, a bot, a first game and a count from each line of its input, and
answers with what `timed` gives.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import sim

ENGINE = Path(sim.__file__).parent
_MOVED = (ENGINE / "loading").is_dir()  # since the release
Batch = import_module("sim.engine.play.batch" if _MOVED else "sim.engine.batch").Batch
load_game = import_module("sim.loading" if _MOVED else "sim.games").load_game

FOLDER = Path(__file__).with_name("games")
SEARCH = "mcts:50"
BOTS = {  # by game: one that takes only `moves`, and one that takes `state`
    "deckbuilder": {"moves": "money", "state": "closer"},
    "teams": {"moves": "greatest", "state": "sensible"},
}


def _added_bots(own: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    """Each file has only one kind of bot. The other is as cheap as can be, to hide no overhead."""
    money, rush = own.get("money"), own.get("rush")

    def closer(state: Any, moves: list[Any]) -> Any:
        return (rush if state.supply["Castle"] <= 2 else money)(moves)  # type: ignore[misc]

    def greatest(moves: list[Any]) -> Any:
        return max(moves)

    return {"closer": closer} if money else {"greatest": greatest}


@cache
def game_named(name: str) -> Any:
    game = load_game(str(FOLDER / f"{name}.py"))
    model = next(iter(game.bots.values()))
    for bot, function in _added_bots(game.module.BOTS).items():
        game.bots[bot] = replace(model, function=function)
    return game


def timed(name: str, bot: str, first: int, count: int, **records: Any) -> tuple[float, list[int]]:
    """The CPU seconds of these games, played as one batch, and their winners."""
    game = game_named(name)
    rules = game.rules()
    began = time.process_time()
    played = game.play(Batch(rules, (bot,) * rules.seats, first, first + count, **records))
    took = time.process_time() - began
    if played.fault:
        raise played.fault
    return took, played.rows["winner"].tolist()


if __name__ == "__main__":
    print(ENGINE, flush=True)
    for line in sys.stdin:
        print(json.dumps(timed(*json.loads(line))), flush=True)
