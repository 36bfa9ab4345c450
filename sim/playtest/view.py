"""All that is shown to the person at the screen. `dataclasses.asdict` makes it the page's JSON.

Nothing reaches the page or the terminal but a View. Seats and moves count from 1.
"""

from dataclasses import dataclass, field
from typing import Literal

# Its kind, its points as x, y, x, y…, then its fill, size, stroke and text, as in a replay's page.
FlatShape = tuple[str, tuple[float, ...], str, float, str, str]

Phase = Literal[
    "choose",  # the person at the screen is to `move`
    "bots",  # a bot is to move: ask for `next`, which makes one move
    "handover",  # another person is to move. Nothing private is shown until they say `ready`.
    "over",
    "error",  # the game's code has failed. `undo` and `rematch` still work.
]
Action = Literal["move", "next", "ready", "undo", "hint", "rematch"]


@dataclass(frozen=True)
class Drawing:
    box: tuple[float, float]
    shapes: list[FlatShape]


@dataclass(frozen=True)
class Field:
    """A field of the state, in words. A list by seat has a line a seat, and a grid one a row."""

    name: str
    lines: list[str]


@dataclass(frozen=True)
class Position:
    """Show the picture, else the text, else the fields."""

    picture: Drawing | None = None
    text: str | None = None  # to be set in a font of fixed width
    fields: list[Field] = field(default_factory=list)
    legend: str = ""  # says that something is hidden, and how that is marked


@dataclass(frozen=True)
class Seat:
    seat: int
    player: str  # "you", "a person" or a bot's name
    moves: bool  # whether it is to move
    team: str = ""  # "" without teams, and where it is hidden
    standing: str = ""  # a number as text, "out", "?" where it is hidden, or "" without standings


@dataclass(frozen=True)
class Move:
    number: int
    words: str
    group: str  # "" if the moves are too few to be grouped
    clicks: list[int] = field(default_factory=list)  # places in `View.spots`, in order


@dataclass(frozen=True)
class Event:
    """A move that was made. It reads as "Seat 2 " and then its words."""

    seat: int
    turn: int  # 0 during the set-up
    words: str
    new: bool  # whether it is this person's latest move, or came after it
    revealed: Position | None = None  # what the move showed to everyone; only while it is new


@dataclass(frozen=True)
class Hint:
    move: int
    bot: str


@dataclass(frozen=True)
class View:
    version: int  # an action has to name the version that it answers
    title: str
    about: str
    rules: list[str]  # those that differ from the defaults, as "dice=3"
    notes: list[str]
    game: int  # of this sitting, from 1
    phase: Phase
    seat: int  # whose view it is; in a handover, who is to come to the screen
    prompt: str  # one sentence on what happens now; at the end, who has won
    seats: list[Seat]
    standing: str = ""  # what a standing is
    position: Position = field(default_factory=Position)
    sheets: list[Field] = field(default_factory=list)  # the game's card sheets, to look things up
    moves: list[Move] = field(default_factory=list)
    spots: list[FlatShape] = field(default_factory=list)  # what can be clicked; see `move_clicks`
    events: list[Event] = field(default_factory=list)  # the latest, oldest first
    hint: Hint | None = None
    can_undo: bool = False
    ending: list[str] = field(default_factory=list)  # sentences on why the game ended
    error: str = ""  # several lines, with the game's line at fault


class Refused(Exception):
    """An action that does not fit the game as it stands. Nothing has changed."""
