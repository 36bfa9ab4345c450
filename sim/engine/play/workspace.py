"""What the play loop works with and writes to."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from sim.engine.contract.bots import search_budget
from sim.engine.contract.primitives import Floats, Ints
from sim.engine.contract.state import Handling
from sim.engine.play.tree import Tree

RANDOM, SEARCH = -1, -2  # kinds of bot; a game's own are numbered from 0


class Status(IntEnum):
    """Why the loop returned."""

    DONE, STOPPED, NEEDS_ROOM = range(3)
    NO_LEGAL_MOVE, TOO_MANY_MOVES, ILLEGAL_MOVE, ENDLESS, BAD_SEAT = range(3, 8)


class Player:
    """One bot of the line-up."""

    kind: int
    budget: int  # a search's simulations
    book_start: int  # where its book lies in `Workspace.books`
    book_end: int


def fill_players(players: Iterable[Player], bots: Sequence[str], own: Iterable[str]) -> None:
    """Make blank players into these `bots`. `own` names all the game's and the user's, in order."""
    kinds = {name: kind for kind, name in enumerate(own)} | {"random": RANDOM}
    for player, name in zip(players, bots, strict=True):
        player.budget = search_budget(name) or 0
        player.kind = SEARCH if player.budget else kinds[name]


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


class Workspace(NamedTuple):
    """All that a line-up of bots needs, made before play since a kernel cannot allocate."""

    players: Any
    rngs: Any  # one a seat, then chance's
    memories: Any  # one a seat, then a blank one
    moves: Ints  # the legal ones
    stop: Ints  # another thread sets [0] to end the batch early
    tree: Tree
    books: Floats  # of a compiled game's bots, one after another
    offered: Ints  # the copy of `moves` that a compiled game's bot may scribble on


class Recording(NamedTuple):
    """What a batch writes down."""

    rows: Any  # one a game
    standings: Any  # a row for each checkpoint, with NaN for a seat that is out
    log: Any
    standings_end: Ints  # by game: where its entries end
    log_end: Ints
