"""What the play loop works with and writes to."""

from typing import Annotated, Any, NamedTuple

from sim.engine.contract.primitives import Floats, Ints
from sim.engine.contract.state import Handling
from sim.engine.play.tree import Tree

RANDOM, SEARCH = -1, -2  # kinds of bot; a game's own are numbered from 0

# Why the loop returned.
DONE, STOPPED, NEEDS_ROOM, NO_LEGAL_MOVE, TOO_MANY_MOVES, ILLEGAL_MOVE, ENDLESS, BAD_SEAT = range(8)


class Player:
    """One bot of the line-up."""

    kind: int
    budget: int
    book_start: int
    book_end: int


class LogEntry(Handling):
    """One move of a game."""

    seat: Annotated[int, "i1"]
    out: Annotated[int, "i2"]  # a bit for each seat
    turn: Annotated[int, "i4"]
    choice: Annotated[int, "i4"]  # the move's place among the legal ones


class Progress:
    """A batch's orders, and how far it has got."""

    stream: int
    game: int  # the index of the game in play
    first: int
    end: int
    rotate: bool
    standings_until: int  # games from this index on keep none
    logs_until: int
    move_limit: int
    standings_used: int
    log_used: int
    seat: int  # after a fault: who was to move, and what they chose
    move: int


class Desk(NamedTuple):
    """The bots' side of the table."""

    players: Any
    rngs: Any  # one a seat, then chance's
    memories: Any  # one a seat, then a blank one
    books: Floats
    moves: Ints
    offered: Ints  # the copy of `moves` that a bot may scribble on
    stop: Ints  # another thread sets [0] to end the batch early
    tree: Tree


class Sheet(NamedTuple):
    """The record of a batch."""

    rows: Any
    standings: Any  # a row for each checkpoint, with NaN for a seat that is out
    log: Any
    standings_end: Ints  # by game: where its entries end
    log_end: Ints
