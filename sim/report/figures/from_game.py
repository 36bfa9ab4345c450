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
from sim.stats.parts import sizes_of
from sim.stats.summary import Summary
from sim.sweep.manifest import STANDINGS_KEPT, Variant
from sim.sweep.run import Run

ROWS = 2_000_000  # games that all variants together may bring into memory
STANDINGS, MOVES = 4_000_000, 500_000  # likewise, about, but of each variant


def own_figures(run: Run, summary: Summary, game: Game) -> Iterator[Chart | str]:
    """A chart for each of the game's FIGURES, or a sentence on why there is none."""
    loaded = cache(partial(_variant_games, run, summary, game))
    for number, draw in enumerate(game.part("FIGURES") or (), start=1):
        what = f"The game’s figure {plain(getattr(draw, '__name__', number))}"
        yield from attempt(what, partial(_draw, number, draw, loaded))


def _fitting(run: Run, variant: Variant, most: int) -> int:
    """How many of the first games have room. It goes by their mean, not by any one's length."""
    games = run.scan(variant).head(most)
    for column, room in (("standings", STANDINGS // variant.seats), ("table_log", MOVES)):
        sizes = sizes_of(games, column)["size"]
        if (total := int(sizes.sum())) > room:
            most = min(most, max(room * len(sizes) // total, 1))
    return most


def _variant_games(run: Run, summary: Summary, game: Game) -> tuple[list[VariantGames], str]:
    """With a sentence for the caption, if the games are so long that there are fewer."""
    played = [each.variant for each in summary.variants if each.games]
    most = min(STANDINGS_KEPT, ROWS // (len(played) or 1))
    counts = [_fitting(run, variant, most) for variant in played]
    fewer = f" The games are long, so it rests on as few as the first {min(counts, default=0):,}."
    loaded = [
        VariantGames(
            plain(variant.name),
            game.rules(variant.rules),
            run.as_shown(run.scan(variant)).head(count).collect(),
            run.stream(variant),
        )
        for variant, count in zip(played, counts, strict=True)
    ]
    return loaded, fewer * any(count < most for count in counts)


def _draw(
    number: int, draw: Callable[..., Any], loaded: Callable[[], tuple[list[VariantGames], str]]
) -> Chart | None:
    figure, (variants, fewer) = new_figure(4.0), loaded()
    with rc_context({"axes.titley": None}):  # It may have ticks at the top.
        if not variants or (caption := draw(figure, list(variants))) is None:
            return None
    title, how_to_read = caption
    png = to_png(figure, narrow=False)  # Only the game knows what may be moved in it.
    return Chart(f"game-{number}", plain(title), plain(how_to_read) + fewer, png)
