"""A number and how well it is known."""

from dataclasses import dataclass

LEVEL = 0.95
ALPHA = 0.05  # the chance of any false finding in a family of tests


@dataclass(frozen=True)
class Estimate:
    """A finite value and its interval. With too few games for one, both bounds are None."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def bounds(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)

    @property
    def farthest(self) -> float | None:
        """Of a difference: the largest, in either direction, that the data still allow."""
        return None if self.bounds is None else max(abs(bound) for bound in self.bounds)

    @property
    def margin(self) -> float | None:
        """The distance to the farther end of the interval."""
        return None if self.bounds is None else max(abs(end - self.value) for end in self.bounds)


def between(value: float, low: float, high: float) -> Estimate:
    """An estimate in plain floats, whose interval holds its value despite rounding."""
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
