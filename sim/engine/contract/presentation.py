"""The types of the contract's optional Python parts: positions, pictures, figures and solving."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Point = tuple[float, float]

# Okabe and Ito's colours, which colour-blind readers tell apart, then two more for ten seats.
SEAT_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#000000", "#b8a900", "#882255", "#777777"),
)


class Outcome(NamedTuple):
    """One entry of `rulesweep moves`."""

    move: str  # for a person to read
    after: dict[str, Any]
    winner: int | None  # from 1
    ending: str | None


class Bounds(NamedTuple):
    """Proven bounds on seat 1's chance of winning under best play."""

    low: float
    high: float


class Shape(NamedTuple):
    """One element of a picture. Later shapes cover earlier ones, and y grows downwards."""

    kind: Literal["polygon", "circle", "arrow", "text"]
    points: tuple[Point, ...]  # the corners, the centre, the tail and head, or the text's middle
    fill: str = "none"  # also the colour of an arrow or a text
    size: float = 0.0  # a circle's radius, an arrow's width or a text's height
    stroke: str = "none"
    text: str = ""


class Picture(NamedTuple):
    """A position, drawn in the box from (0, 0) to (width, height)."""

    width: float
    height: float
    shapes: list[Shape]


@dataclass(frozen=True)
class VariantGames:
    """What a game's own figure is drawn from."""

    name: str
    rules: Any  # the game's Rules
    games: Any  # a Polars table of up to the first 20,000 games
    stream: int  # with a game's index, this deals that game again


class Caption(NamedTuple):
    """What goes with a game's own figure."""

    title: str
    how_to_read: str
