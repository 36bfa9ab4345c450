"""The goes in which a finish line may cut a gain or a loss short.

It is cut by `min(goal, at + roll)`, or where a six would roll again but has won the game. That
holds back only the seat that is ahead, and so would look like a lead that shrinks.
"""

import numpy as np

from sim.stats.goes import Goes
from sim.stats.samples import Floats
from sim.stats.standings import Flags

LONG_MOVE = 0.99  # the quantile of the moves towards a finish line that counts as the longest
OPEN_ENDED = 1.25  # times that, which a move exceeds only if it can go on and on


def _finish_line(goes: Goes, before: Floats, after: Floats) -> tuple[float, bool] | None:
    """A standing that most games reach and nobody gains from, and whether it is a cap."""
    highest = float(np.fmax.reduce(after, axis=None))
    lines = [] if ((before >= highest) & (after < highest)).any() else [(highest, True)]
    beyond = after[after > before[goes.still_in].max(initial=-np.inf)]
    lines += [(float(beyond.min()), False)] if len(beyond) else []
    for line, is_cap in lines:
        reached = goes.by_game(np.logical_or.reduce(after >= line))
        if 2 * np.count_nonzero(reached) >= len(reached):
            return line, is_cap
    return None


def near_finish_line(goes: Goes, long_goes: bool) -> Flags:
    """`long_goes` says whether a go can have several moves."""
    near, surely_cut = np.zeros(len(goes.game), bool), long_goes
    moving = np.arange(len(goes.before))[:, None] == goes.movers
    # Where one seat moves for all, even a gain that just reaches the line cuts the others' short.
    margin = 1e-9 if np.ptp(goes.movers) else -1e-9
    for before, after in ((goes.before, goes.after), (-goes.before, -goes.after)):
        if (found := _finish_line(goes, before, after)) is None:
            continue
        (line, is_cap), moved = found, after - before
        for role in (moving, ~moving):
            if len(gains := moved[role & (moved > 0)]):
                longest = np.quantile(gains, LONG_MOVE, method="higher") * (1 - margin)
                near |= (role & goes.still_in & (before > line - longest)).any(axis=0)
                surely_cut |= is_cap or gains.max() > OPEN_ENDED * longest
    # A mere doubt is not worth most of the goes.
    return near if surely_cut or near.mean() <= 0.5 else np.zeros_like(near)
