"""Which goes may be compared: those in which, but for the leads, the same gains are to be expected.

All that sorts a go is known when it starts. Anything later, such as a tag that says how the game
ended, would give away what the go brought.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import polars as pl

from sim.stats.goes import Goes
from sim.stats.samples import Floats
from sim.stats.standings import Flags, Ints
from sim.sweep.tables import WATCHED_TAGS

FEW_VALUES = 20  # a tag with no more than these is always used
SELDOM = 0.1  # of the goes; a tag that has its last value in fewer is not used
LONG_MOVE = 0.99  # the quantile of the moves towards a finish line that counts as the longest


def _codes(values: pl.Series) -> Ints:
    """Small numbers that are equal where the values are."""
    return values.rank("dense").fill_null(0).to_numpy().astype(np.int64)


def _joined(first: Ints, second: Ints) -> Ints:
    codes = first * (int(second.max()) + 1) + second
    if codes.max() > 8 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]  # the same without sorting


def _traits(goes: Goes, about: pl.DataFrame) -> Iterator[tuple[pl.Series, Flags | bool]]:
    """The bots and each tag, with the goes in which no game changes it any more."""
    yield about.to_series(0), True
    for place, tag in enumerate(about.get_columns()[1 : 1 + WATCHED_TAGS]):
        changes = goes.numbers[goes.changed_tags >> place & 1 == 1]
        yield tag, goes.numbers > changes.max() if len(changes) else True


def _values(trait: pl.Series) -> Ints:
    """Codes for a trait's values, as its items by games."""
    if not isinstance(trait.dtype, pl.List):
        return _codes(trait)[None]
    width = max(trait.list.len().fill_null(0).to_list())
    items = [trait.list.get(place, null_on_oob=True) for place in range(max(width, 1))]
    return _codes(pl.concat(items)).reshape(len(items), -1)


def like_goes(goes: Goes, about: pl.DataFrame) -> Ints:
    """A number for each go's kind. `about` has each game's bots, and then its tags."""
    seats, most = len(goes.before), len(about) // 2
    masks = (goes.still_in * (1 << np.arange(seats))[:, None]).sum(axis=0)
    kinds = _joined(_joined(goes.positions, goes.movers), masks)
    groups = np.zeros(len(about), np.int64)
    for trait, fixed in _traits(goes, about):
        values = _values(trait)
        if np.mean(fixed) < SELDOM or len(np.unique(values)) > max(most, FEW_VALUES):
            continue  # it keeps changing, or nearly every game has its own
        joint = reduce(_joined, values, groups)
        if len(values) == 1 or joint.max() < most:
            groups, own = joint, joint[goes.game]
        elif len(values) == seats:  # too few games share all the seats' values
            own = values[goes.movers, goes.game]
        else:
            continue
        kinds = _joined(kinds, (own + 1) * fixed)
    return kinds


def _finish_line(goes: Goes, before: Floats, after: Floats, long_goes: bool) -> float | None:
    """A standing that most games reach, and beyond which nobody gains."""
    lines = []
    if long_goes:  # one at which the game ends, though the go would have gone on
        beyond = after[after > before[goes.still_in].max(initial=-np.inf)]
        lines += [beyond.min()] if len(beyond) else []
    highest = np.fmax.reduce(after, axis=None)
    lines += [] if ((before >= highest) & (after < highest)).any() else [highest]
    for line in lines:
        if 2 * np.count_nonzero(goes.by_game((after >= line).any(axis=0))) >= len(goes.block.sizes):
            return float(line)
    return None


def near_finish_line(goes: Goes, long_goes: bool) -> Flags:
    """The goes in which a gain or a loss may be cut short. `long_goes` may have several moves.

    It is cut by `min(goal, at + roll)`, or where a six would roll again but has won the game. That
    holds back only the seat that is ahead, and so would look like a lead that shrinks.
    """
    near = np.zeros(len(goes.game), bool)
    moving = np.arange(len(goes.before))[:, None] == goes.movers
    # Where one seat moves for all, even a gain that just reaches the line cuts the others' short.
    margin = 1e-9 if np.ptp(goes.movers) else -1e-9
    for before, after in ((goes.before, goes.after), (-goes.before, -goes.after)):
        if (line := _finish_line(goes, before, after, long_goes)) is None:
            continue
        for role in (moving, ~moving):
            if len(gains := (after - before)[role & (after > before)]):
                longest = np.quantile(gains, LONG_MOVE, method="higher") * (1 - margin)
                near |= (role & goes.still_in & (line - before < longest)).any(axis=0)
    return near
