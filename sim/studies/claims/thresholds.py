"""Reading a claim's threshold."""

import re
from math import inf
from typing import Any

from sim.inputs.errors import InputError, shorten
from sim.inputs.forms import about
from sim.inputs.numbers import infinity, read_number
from sim.inputs.values import show
from sim.stats.summary import Unit
from sim.studies.claims.form import ALONE, COMPARED, ClaimForm
from sim.studies.claims.results import Target, Threshold

_SUFFIX = re.compile(r"(.*?)\s*(%|percent|points?)", re.IGNORECASE)
_SHARES = ("share", "points")


def _amount(given: Any, unit: Unit, may_be_relative: bool) -> tuple[float, bool]:
    """A number, and whether it is a percentage of a baseline."""
    marked = _SUFFIX.fullmatch(given.strip()[:100]) if isinstance(given, str) else None
    number = float(read_number(marked[1]) / 100 if marked else read_number(given))
    percent = marked is not None and not marked[2].lower().startswith("point")
    if percent and may_be_relative:
        return number, True
    if marked and unit not in (*_SHARES, "slope", "number"):
        raise InputError(f"{shorten(given)} does not fit this metric; give a plain number")
    if unit in _SHARES and abs(number) > 1:
        hundredths = f'"{number:g} points"' if may_be_relative else f'"{number:g}%"'
        mend = "" if marked else f"; write {number / 100:g} or {hundredths}"
        raise InputError(f"{shorten(show(given))} is more than a share can be{mend}")
    return number, False


def _alone(claim: ClaimForm, unit: Unit) -> Target:
    ends = {"at_least": claim.at_least, "at_most": claim.at_most}
    if claim.between is not None:
        if not isinstance(claim.between, list) or len(claim.between) != 2:
            raise InputError("between takes two numbers, as in between = [8, 15]")
        ends = dict(zip(ends, claim.between, strict=True))
    with about(claim.given(ALONE)[0]):
        low, high = (
            default if end is None or infinity(end) == default else _amount(end, unit, False)[0]
            for end, default in zip(ends.values(), (-inf, inf), strict=True)
        )
        if (low, high) == (-inf, inf):
            raise InputError("it has no end, so it would hold of any game")
        if low > high:
            raise InputError(f"the lower end, {low:g}, is above the upper one; swap them")
    return Target(low, high)


def read_threshold(claim: ClaimForm, unit: Unit) -> Threshold:
    if claim.versus is None:
        return Threshold("value", _alone(claim, unit))
    (key,) = claim.given(COMPARED)
    with about(key):
        size, relative = _amount(getattr(claim, key), unit, True)
        if size < 0:
            raise InputError("it is a size, so give it without a minus sign")
    targets = (Target(high=0.0 - size), Target(low=size), Target(-size, size))
    return Threshold("change" if relative else "difference", targets[COMPARED.index(key)])
