"""Which goes may be compared: those in which, but for the leads, the same gains are to be expected.

All that sorts a go is known when it starts. Anything later, such as a tag that says how the game
ended, would give away what the go brought.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import polars as pl

from sim.stats.goes import Goes
from sim.stats.standings import Flags, Ints
from sim.stats.trainings import Split
from sim.sweep.tables import WATCHED_TAGS

FEW_VALUES = 20  # a tag with no more than these is always used
SELDOM = 0.1  # of the goes; a tag that has its last value in fewer is not used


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


def like_goes(goes: Goes, about: pl.DataFrame, counted: Flags, split: Split) -> list[Ints]:
    """For each side, a number for each go's kind. `about` has each game's bots, then its tags.

    A go that is not `counted` is like none that is.
    """
    teams, most = goes.block.teams, len(about) // 2
    masks = reduce(lambda mask, row: 2 * mask + row, goes.still_in, counted.astype(np.int64))
    kinds = _joined(_joined(goes.numbers, goes.movers), masks)
    groups, own = np.zeros(len(about), np.int64), []
    if teams:
        groups, kinds = teams.lineups, _joined(kinds, teams.lineups[goes.game] * counted)
    if split.count > 1:  # one that plays a seat well has it both ahead and gaining
        trainings = split.training(goes.block.numbers)
        groups, kinds = _joined(groups, trainings), _joined(kinds, trainings[goes.game])
    for trait, fixed in _traits(goes, about):
        values = _values(trait)
        if np.mean(fixed) < SELDOM or len(np.unique(values)) > max(most // split.count, FEW_VALUES):
            continue  # it keeps changing, or nearly every game of a training has its own
        joint = reduce(_joined, values, groups)
        if len(values) == 1 or joint.max() < most:
            groups, kinds = joint, _joined(kinds, (joint[goes.game] + 1) * fixed)
        elif len(values) == goes.seats:  # too few games share all the seats' values
            alone = goes.movers & (goes.movers - 1) == 0
            mover = values[goes.moving_seats.argmax(axis=0), goes.game]
            kinds = _joined(kinds, (mover + 1) * alone * fixed)
            if teams:
                values = np.array([reduce(_joined, (values + 1) * its) for its in teams.members])
            own.append((values[:, goes.game] + 1) * fixed)
    return [reduce(_joined, (each[row] for each in own), kinds) for row in range(len(goes.before))]
