"""The results of games in fixed seats, for as long as there is time."""

from sim.engine.contract.result import Result
from sim.engine.contract.rules import GameRules
from sim.engine.play.batch import Batch
from sim.engine.play.game import Game
from sim.engine.play.python_bots import Trainings
from sim.loading.guards.watchdog import interruptibly
from sim.sweep.results import read_result
from sim.sweep.rows import games_frame
from sim.sweep.timing import stop_after


def results_within(
    seconds: float,
    game: Game,
    rules: GameRules,
    bots: tuple[str, ...],
    trainings: Trainings,
    stream: int,
    games: range,
) -> list[Result]:
    """Of the first of these games. The time to compile does not count, and a fault is raised."""
    interruptibly(lambda: game.prepare(rules, bots))
    with stop_after(seconds) as stop:
        batch = Batch(rules, bots, games.start, games.stop, stream, stop=stop, trainings=trainings)
        played = interruptibly(lambda: game.play(batch))
    if played.fault:
        raise played.fault
    if not len(played.rows):
        return []
    return [*map(read_result, games_frame(game, "", batch, played).iter_rows(named=True))]
