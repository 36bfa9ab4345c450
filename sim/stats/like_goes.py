"""Which goes may be compared: those in which, but for the leads, the same gains are to be expected.

All that sorts a go is known when it starts. Anything later, such as a tag that says how the game
ended, would give away what the go brought.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sim.engine.play.workspace import MOST_TAGS
from sim.stats.goes import Goes
from sim.stats.standings import Flags, Ints

FEW_VALUES = 20  # a tag with no more than these is always used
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
    for place, tag in enumerate(about.get_columns()[1 : 1 + MOST_TAGS]):
        changes = goes.numbers[goes.changed_tags >> place & 1 == 1]
        yield tag, goes.numbers > changes.max() if len(changes) else True


def like_goes(goes: Goes, about: pl.DataFrame) -> Ints:
    """A number for each go's kind. `about` has each game's bots, and then its tags."""
    seats, most = len(goes.before), len(about) // 2
    masks = (goes.still_in * (1 << np.arange(seats))[:, None]).sum(axis=0)
    kinds = _joined(_joined(goes.positions, goes.movers), masks)
    groups = np.zeros(len(about), np.int64)
    for trait, fixed in _traits(goes, about):
        is_list = isinstance(trait.dtype, pl.List)
        items = trait.list.to_struct(fields=list(map(str, range(seats)))) if is_list else None
        columns = [trait] if items is None else items.struct.unnest().get_columns()
        values = _codes(pl.concat(columns)).reshape(len(columns), -1)
        if np.mean(fixed) < 0.1 or len(np.unique(values)) > max(most, FEW_VALUES):
            continue  # it keeps changing, or nearly every game has its own
        joint = groups
        for row in values:
            joint = _joined(joint, row)
        if not is_list or joint.max() < most:
            groups, own = joint, joint[goes.game]
        else:  # too few games share all the seats' values, so the mover's own stands for them
            own = values[goes.movers, goes.game]
        kinds = _joined(kinds, (own + 1) * fixed)
    return kinds


def near_finish_line(goes: Goes) -> Flags:
    """The goes in which a gain or a loss may be cut short, as by `min(goal, at + roll)`.

    That would hold back only the seat that is ahead, and so look like a lead that shrinks. A
    finish line is a highest or lowest standing that most games reach, and that no seat ever leaves.
    """
    near = np.zeros(len(goes.game), bool)
    for sign in (1, -1):
        line = sign * np.fmax.reduce(sign * goes.after, axis=None)
        reached = np.unique(goes.game[(goes.after == line).any(axis=0)])
        if 2 * len(reached) < len(goes.block.sizes):
            continue
        left, moved = sign * (line - goes.before), sign * (goes.after - goes.before)
        if (moved > 0).any() and not ((left <= 0) & (moved < 0)).any():
            longest = np.quantile(moved[moved > 0], LONG_MOVE, method="higher")
            near |= (goes.still_in & (left < longest * (1 - 1e-9))).any(axis=0)
    return near
