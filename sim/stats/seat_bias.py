"""Whether `snowball` is made by the seats and not by the leads.

A seat that has just moved looks ahead, and then loses that lead to the next. A seat or a bot that
gains steadily is both ahead and gaining. Neither is feedback, yet both move Σxy / Σx². Measuring
x and y from their means for each seat and each place in the round takes them out.
"""

import numpy as np

from sim.stats.samples import Mean
from sim.stats.standings import Block

FEWEST = 30  # games for each seating of the bots
MADE_BY_SEATS = (
    "The snowball figure comes largely from the seats, not from leads. Whoever has just moved "
    "looks like a lead that shrinks, and a seat or a bot that gains steadily like one that grows."
)


class SeatBias:
    """Takes blocks of games. Bots that rotate have as many `seatings` as there are seats."""

    def __init__(self, seats: int, seatings: int) -> None:
        self.seats, self.seatings = seats, seatings
        self._sums = np.zeros((3, seats, seatings * seats))  # of 1, x and y, by seat and cell

    def add(self, block: Block) -> None:
        step = np.arange(len(block.game)) - block.starts[block.game]
        cells = (block.numbers % self.seatings)[block.game] * self.seats + step % self.seats
        for sums, values in zip(
            self._sums, (block.stepping, block.leads, block.changes), strict=True
        ):
            sums += [np.bincount(cells, row, sums.shape[1]) for row in values]

    def corrected(self, snowball: Mean | None, squares: float) -> float | None:
        """The slope without the seats' part, if that part is beyond noise and half of it or more.

        `squares` is Σx².
        """
        if snowball is None or snowball.games < FEWEST * self.seatings:
            return None
        steps, x, y = self._sums[:, self._sums[0] > 0]
        left = squares - float((x * x / steps).sum())
        products = snowball.value * squares - float((x * y / steps).sum())
        slope = products / left if left > 1e-9 * squares else 0.0
        noise = 2 * snowball.seen_error + 1e-9
        return slope if abs(slope - snowball.value) > max(abs(snowball.value) / 2, noise) else None
