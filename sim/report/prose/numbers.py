"""Numbers for people: in their unit, and with no more digits than their interval supports."""

from math import ceil, floor, log10

from sim.stats.estimate import Estimate
from sim.stats.summary import Unit

MISSING = "–"
NEVER_VARIED = "never varied"
_PERCENT = ("share", "points", "slope")
_SIGNED = ("points", "slope")
_NOUNS = {
    "turns": " turns",
    "minutes": " minutes",
    "share": " points",
    "points": " points",
    "slope": "% a step",
}


def scale(unit: Unit) -> int:
    """What a stored value is multiplied by to be shown."""
    return 100 if unit in _PERCENT else 1


def decimals(estimate: Estimate, unit: Unit) -> int:
    """The decimals that the estimate deserves, once it is scaled."""
    size, reach = abs(estimate.value) * scale(unit), (estimate.margin or 0) * scale(unit)
    three_digits = max(0, 2 - floor(log10(size))) if size else 0
    if unit not in ("number", "standing"):
        three_digits = min(three_digits, 1)
    if not reach:
        return next(d for d in range(three_digits + 1) if d == three_digits or _fits(size, d))
    wanted = max(0, ceil(-log10(reach / 2)))
    if unit in ("number", "standing"):
        return min(wanted, max(three_digits + 1, 2)) if size else wanted
    return min(wanted, 1 if reach >= 0.1 else 2)


def number(value: float, unit: Unit = "number", places: int = 1, signed: bool = False) -> str:
    """As in 24.3, 52.1% or +1.2. A share is shown as 0% or 100% only when it is just that."""
    shown = value * scale(unit)
    if unit == "share":
        while places < 5 and 1e-9 < abs(value) < 1 - 1e-9 and round(abs(shown), places) in (0, 100):
            places += 1
    sign = "−" if shown < 0 else "+" if signed or unit in _SIGNED else ""
    if not round(shown, places):
        sign = ""
    return sign + _digits(abs(shown), places) + ("%" if unit in ("share", "slope") else "")


def places_apart(first: float, second: float, unit: Unit, places: int) -> int:
    """At least so many decimals, and enough for two values to look different."""
    while places < 8 and number(first, unit, places) == number(second, unit, places):
        places += 1
    return places


def value(estimate: Estimate | None, unit: Unit = "number", places: int | None = None) -> str:
    if estimate is None:
        return MISSING
    places = decimals(estimate, unit) if places is None else places
    # A share that may be below 0, as `settled` may, needs no digits to tell it from 0.
    noisy = unit == "share" and (estimate.low or 0) < -1e-9
    return number(round(estimate.value, places + 2) if noisy else estimate.value, unit, places)


def interval(
    estimate: Estimate | None, unit: Unit = "number", joint: str = "to", places: int | None = None
) -> str:
    """As in "24.0 to 24.6"; empty if there is none."""
    if estimate is None or estimate.bounds is None:
        return ""
    places = decimals(estimate, unit) if places is None else places
    return f" {joint} ".join(number(bound, unit, places) for bound in estimate.bounds)


def with_interval(estimate: Estimate | None, unit: Unit = "number") -> str:
    """As in "24.3 (24.0 to 24.6)"."""
    bounds = interval(estimate, unit)
    return value(estimate, unit) + (f" ({bounds})" if bounds else "")


def true_range(estimate: Estimate, unit: Unit, subject: str) -> str:
    """As in "The true share is between 49% and 55%."; empty if the interval has no width."""
    bounds = interval(estimate, unit, "and")
    return f"{subject} is between {bounds}." if bounds and estimate.margin else ""


def plus_minus(estimate: Estimate, unit: Unit = "number", places: int | None = None) -> str:
    """As in "±0.3", rounded up so that it covers the interval. "±?" if there is none.

    A share whose ± would reach past 0% or 100% gets its ends instead, as in "(61–100)".
    """
    reach = estimate.margin
    places = decimals(estimate, unit) if places is None else places
    if reach is None:
        return "±?"
    if (
        unit == "share"
        and (estimate.low or 0) >= -1e-9
        and not reach - 1e-9 <= estimate.value <= 1 - reach + 1e-9
    ):
        return f"({interval(estimate, unit, '–', places).replace(' ', '').replace('%', '')})"
    return "±" + _up(reach * scale(unit), places)


def amount(size: float, unit: Unit, places: int, noun: bool = True) -> str:
    """The size of a difference, as in "2.9 turns" or "4.1 points". It is never rounded to 0."""
    shown = abs(size) * scale(unit)
    while shown > 1e-12 and not round(shown, places):
        places += 1
    return _with_noun(_digits(shown, places), unit if noun else "number")


def signed_amount(size: float, unit: Unit, places: int) -> str:
    return ("−" if size < -1e-12 else "+" * (size > 1e-12)) + amount(size, unit, places)


def at_most(size: float, unit: Unit) -> str:
    """A bound on a difference, rounded up to two digits."""
    shown = abs(size) * scale(unit)
    return _with_noun(_up(shown, max(0, 1 - floor(log10(shown))) if shown else 0), unit)


def turns(shown: str) -> str:
    """A number that is already written, as in "1 turn" and "at least 24.3 turns"."""
    return f"{shown} turn{'' if shown.split()[-1] == '1' else 's'}"


def _with_noun(digits: str, unit: Unit) -> str:
    noun = _NOUNS.get(unit, "")
    return digits + (noun.removesuffix("s") if digits == "1" else noun)


def _fits(size: float, places: int) -> bool:
    return abs(round(size, places) - size) <= 1e-9 * size


def _up(size: float, places: int) -> str:
    if places > 8 or size >= 1e12:
        return _digits(size, places)
    return _digits(ceil(size * 10**places - 1e-9) / 10**places, places)


def _digits(size: float, places: int) -> str:
    return f"{size:.3g}" if size >= 1e12 or places > 8 else f"{size:,.{places}f}"
