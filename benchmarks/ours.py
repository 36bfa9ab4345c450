"""Our side of the measurements on one core."""

import time
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.timing import Work
from sim.engine.play.batch import Batch
from sim.engine.play.game import Game
from sim.loading import built_in_names, load_game

CONNECT_FOUR = str(Path(__file__).parent.parent / "configs" / "games" / "connect_four.py")
ONE_ROUND = {"players": 2, "dice": 5, "wild_ones": False, "max_rounds": 1}
SIMULATIONS = 1_000


def games(game: Game, changes: dict[str, Any], bot: str, size: int | None = None) -> Work:
    """Whole games through the real play loop: legality checks, counters and results included."""
    rules, first = game.rules(changes), 0
    bots = (bot,) * rules.seats
    game.prepare(rules, bots)

    def play(number: int) -> float:
        nonlocal first
        played = game.play(Batch(rules, bots, first, first + number))
        if played.fault:
            raise played.fault
        first += number
        return number

    if size is None:
        size, took = 1, 0.0
        while took < 0.02:
            size, began = size * 4, time.process_time()
            play(size)
            took = time.process_time() - began
    return lambda: play(size)


def searches() -> Work:
    """Searches of Connect Four's empty board, where no proof can end one early."""
    game, seeds = load_game(CONNECT_FOUR), count()
    table = game.table(game.rules())

    def search() -> float:
        table.choose(f"mcts:{SIMULATIONS}", next(seeds))
        return 1

    return search


def line_ups() -> dict[str, Work]:
    """Each bot of each built-in game against itself, under the default rules."""
    works = {}
    for game in map(load_game, built_in_names()):
        own = [name for name, bot in game.bots.items() if bot.book is None]
        for bot in ["random", *own, "mcts:100"]:
            works[f"{game.name} {bot}"] = games(game, {}, bot)
    return works
