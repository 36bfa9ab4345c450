"""The figures that a game draws itself. One that fails is left out, with a note."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from matplotlib import rc_context

from sim.engine.contract.presentation import VariantGames
from sim.engine.play.game import Game
from sim.report.figures.chart import Chart, attempt
from sim.report.figures.style import new_figure, to_png
from sim.report.prose.text import plain
from sim.stats.summary import Summary
from sim.sweep.manifest import STANDINGS_KEPT
from sim.sweep.run import Run

ROWS = 2_000_000  # games that all variants together may bring into memory


def own_figures(run: Run, summary: Summary, game: Game) -> Iterator[Chart | str]:
    """A chart for each of the game's FIGURES, or a sentence on why there is none."""
    loaded = cache(partial(_variant_games, run, summary, game))
    for number, draw in enumerate(game.part("FIGURES") or (), start=1):
        what = f"The game’s figure {plain(getattr(draw, '__name__', number))}"
        yield from attempt(what, partial(_draw, number, draw, loaded))


def _variant_games(run: Run, summary: Summary, game: Game) -> list[VariantGames]:
    played = [each.variant for each in summary.variants if each.games]
    most = min(STANDINGS_KEPT, ROWS // (len(played) or 1))
    return [
        VariantGames(
            plain(variant.name),
            game.rules(variant.rules),
            run.as_shown(run.scan(variant)).head(most).collect(),
            run.stream(variant),
        )
        for variant in played
    ]


def _draw(
    number: int, draw: Callable[..., Any], loaded: Callable[[], list[VariantGames]]
) -> Chart | None:
    figure = new_figure(4.0)
    with rc_context({"axes.titley": None}):  # It may have ticks at the top.
        if not loaded() or (caption := draw(figure, list(loaded()))) is None:
            return None
    title, how_to_read = caption
    png = to_png(figure, narrow=False)  # Only the game knows what may be moved in it.
    return Chart(f"game-{number}", plain(title), plain(how_to_read), png)
