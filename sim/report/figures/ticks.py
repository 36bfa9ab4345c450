"""Ticks that suit the room that an axis has, at whatever width its figure is drawn."""

from collections.abc import Sequence
from itertools import pairwise

from matplotlib.axis import Axis
from matplotlib.ticker import Locator

LETTER = 6.2 / 72  # inches, of a digit under an axis


class Spaced(Locator):
    """Another locator's ticks, thinned until their labels have room. Two always stay."""

    def __init__(self, ticks: Locator) -> None:
        self.ticks = ticks

    def __call__(self) -> Sequence[float]:
        axis = self.axis
        assert isinstance(axis, Axis)
        self.ticks.set_axis(axis)
        low, high = sorted(axis.get_view_interval())
        slack = 1e-9 * (high - low)
        ticks = [float(tick) for tick in self.ticks() if low - slack <= tick <= high + slack]
        if len(ticks) <= 2:
            return ticks
        labels = axis.get_major_formatter().format_ticks(ticks)
        letters = max(len(one) + len(other) for one, other in pairwise(labels)) / 2 + 1.5
        inches = axis.axes.bbox.width / axis.axes.figure.dpi * (ticks[1] - ticks[0]) / (high - low)
        step = int(letters * LETTER / max(inches, 1e-3)) + 1
        nearest_zero = ticks.index(min(ticks, key=abs))
        kept = ticks[nearest_zero % step :: step]
        return kept if len(kept) > 1 else [ticks[0], ticks[-1]]
