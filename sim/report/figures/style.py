"""The look of every figure, and turning one into bytes. Draw and save inside `with styled():`."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import seaborn as sns
from cycler import cycler
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from sim.engine.contract.presentation import SEAT_COLOURS
from sim.report.figures.narrow import is_tidy, make_narrow, shown_texts

COLOURS = SEAT_COLOURS
MARKERS = ("o", "s", "^", "D", "v", "P")  # so that no line is told from another by colour alone
INK, SOFT, FAINT, GRID = "#1f2933", "#56616d", "#9aa4af", "#e8eaed"
BLUE, ORANGE = COLOURS[:2]
WIDTH = 7.0  # inches
DPI = 160
PALETTE_SIZE = 128
READABLE = 9  # CSS pixels, for the smallest text

_STYLE: dict[str, Any] = {
    "font.family": ["DejaVu Sans"],  # comes with Matplotlib, and has Cyrillic and Greek
    "font.size": 10,
    "text.parse_math": False,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": FAINT,
    "axes.labelcolor": SOFT,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # searching for a title's place takes a tenth of a figure's time
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    "xtick.labelsize": 9.5,
    "ytick.labelsize": 9.5,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "hatch.linewidth": 0.6,
}


@contextmanager
def styled() -> Iterator[None]:
    """The report's style, whatever the user's own settings are, which come back afterwards."""
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(sns.axes_style("whitegrid") | _STYLE)
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


def new_figure(height: float) -> Figure:
    """A figure that pyplot knows nothing of, so it opens no window and needs no closing."""
    figure = Figure((WIDTH, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


class Drawn(NamedTuple):
    """A figure at one width."""

    content: bytes
    least_width: int  # on a screen, in CSS pixels, at which all its text can be read


class Png(NamedTuple):
    wide: Drawn  # this one is also a file in figures/
    narrow: Drawn | None = None  # for a phone. Without it, the wide one scrolls there


def to_png(figure: Figure, refit: Callable[[], bool] = lambda: True, narrow: bool = True) -> Png:
    """This uses the figure up. `refit` mends its narrow layout, and says whether that will do."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    wide = _saved(canvas)
    if narrow and figure.axes:
        make_narrow(figure)
        if refit():
            canvas.draw()
            if is_tidy(figure):
                return Png(wide, _saved(canvas))
    return Png(wide)


def _saved(canvas: FigureCanvasAgg) -> Drawn:
    """With a palette, which makes the file about a third of the size."""
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
    file = BytesIO()
    _with_palette(image).save(file, "png")
    points = min((float(text.get_fontsize()) for text in shown_texts(canvas.figure)), default=10)
    least = ceil(READABLE * 72 * canvas.figure.get_figwidth() / points)
    return Drawn(file.getvalue(), min(least, 2 * image.width))


def _with_palette(image: Image.Image) -> Image.Image:
    small = image.quantize(PALETTE_SIZE, Image.Quantize.FASTOCTREE)
    # Averaging leaves the background a shade off the page's white.
    palette = small.getpalette() or []
    colours = np.array(palette).reshape(-1, 3)
    colours[colours.min(axis=1) >= 245] = 255
    small.putpalette(colours.ravel().tolist())
    return small
