"""The results of a batch, for as long as there is time."""

from dataclasses import replace

from sim.engine.contract.result import Result
from sim.engine.play.batch import Batch
from sim.engine.play.game import Game
from sim.sweep.results import read_result
from sim.sweep.rows import games_frame
from sim.sweep.timing import stop_after
from sim.sweep.workers import interruptibly


def results_within(game: Game, batch: Batch, seconds: float) -> list[Result]:
    """Of its first games. The time to compile does not count, and a fault is raised."""
    interruptibly(lambda: game.prepare(batch.rules, batch.players))
    with stop_after(seconds) as stop:
        played = interruptibly(lambda: game.play(replace(batch, stop=stop)))
    if played.fault:
        raise played.fault
    if not len(played.rows):
        return []
    return [*map(read_result, games_frame(game, "", batch, played).iter_rows(named=True))]
