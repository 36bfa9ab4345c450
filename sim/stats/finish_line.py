"""The goes in which a finish line may cut a gain or a loss short.

It is cut by `min(goal, at + roll)`, or where a six would roll again but has won the game. That
holds back only the seat that is ahead, and so would look like a lead that shrinks.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from sim.stats.goes import Goes
from sim.stats.samples import Floats
from sim.stats.standings import Flags

LONG_MOVE = 0.99  # the quantile of the moves towards a finish line that counts as the longest
OPEN_ENDED = 1.25  # times that, which a move exceeds only if it can go on and on


def _runners(goes: Goes) -> Iterator[tuple[Floats, Floats, Flags, Flags]]:
    """All that may race to a line: standings before and after each go, who moves and who is in.

    Where partners have their own standings, the line may be for one of them, or for their sum.
    """
    teams, size = goes.block.teams, 1
    if teams and goes.by_seat and not teams.shared:
        before, after = goes.by_seat
        yield before, after, goes.moving_seats, np.isfinite(after - before)
        size = teams.members.sum(axis=1)[:, goes.game]
    yield goes.before * size, goes.after * size, goes.moving, goes.still_in


def _finish_line(
    goes: Goes, before: Floats, after: Floats, still_in: Flags
) -> tuple[float, bool] | None:
    """A standing that most games reach and nobody gains from, and whether it is a cap."""
    highest = float(np.fmax.reduce(after, axis=None))
    lines = [] if ((before >= highest) & (after < highest)).any() else [(highest, True)]
    beyond = after[after > before[still_in].max(initial=-np.inf)]
    lines += [(float(beyond.min()), False)] if len(beyond) else []
    for line, is_cap in lines:
        reached = goes.by_game(np.logical_or.reduce(after >= line))
        if 2 * np.count_nonzero(reached) >= len(reached):
            return line, is_cap
    return None


def near_finish_line(goes: Goes, long_goes: bool) -> Flags:
    """`long_goes` says whether a go can have several moves."""
    near, surely_cut = np.zeros(len(goes.game), bool), long_goes
    # Where one seat moves for all, even a gain that just reaches the line cuts the others' short.
    margin = 1e-9 if np.ptp(goes.movers) else -1e-9
    for (start, end, moving, still_in), way in product(_runners(goes), (1, -1)):
        before, after = way * start, way * end
        if (found := _finish_line(goes, before, after, still_in)) is None:
            continue
        (line, is_cap), moved = found, after - before
        for role in (moving, ~moving):
            if len(gains := moved[role & (moved > 0)]):
                longest = np.quantile(gains, LONG_MOVE, method="higher") * (1 - margin)
                near |= (role & still_in & (before > line - longest)).any(axis=0)
                surely_cut |= is_cap or gains.max() > OPEN_ENDED * longest
    # A mere doubt is not worth most of the goes.
    return near if surely_cut or near.mean() <= 0.5 else np.zeros_like(near)
