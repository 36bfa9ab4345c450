"""Playing the matches of a study that knows them all beforehand."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sim.engine.play.game import Game
from sim.studies.auto.effort import Demand
from sim.studies.auto.strength import as_played
from sim.studies.auto.trial import settle
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.run import Run
from sim.sweep.session import Options, open_session


@contextmanager
def played(
    game: Game, manifest: Manifest, name: str, matches: list[Variant], options: Options
) -> Iterator[Run]:
    """The run once it has all their games, still locked, and with only these variants."""
    settle_auto = partial(settle, Demand.of(game, matches, quick=False))
    with open_session(game, manifest, name, options, settle_auto) as session:
        session.play(matches)
        session.close()
        session.run.manifest = as_played(session.run.manifest, (match.key for match in matches))
        yield session.run
