"""What the play loop works with and writes to."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from sim.engine.contract.bots import search_budget
from sim.engine.contract.primitives import Floats, Ints
from sim.engine.contract.state import Handling
from sim.engine.play.tree import Tree

RANDOM, SEARCH = -1, -2  # kinds of bot; a game's own are numbered from 0
NO_FORK = -1  # in place of the turn at which a twin parts from its game
MOST_TAGS = 50  # that are watched for changes; their bits must fit a float
MOST_STANDINGS = 2_000_000  # that are kept of one game: its checkpoints or goes, times its seats
MOST_LOGGED = 1_000_000  # moves that are kept of one game
MOST_TURNS = 2**31 - 1  # as a log has them
# The columns of `Recording.goes`. The standings, one a seat, come last.
GO_MOVER, GO_OUT, GO_CHECKPOINT, GO_TAGS, GO_CHOOSERS, GO_TEAMS, GO_STANDINGS = range(7)


class Status(IntEnum):
    """Why the loop returned."""

    DONE, STOPPED, NEEDS_ROOM, AGAIN = range(4)
    NO_LEGAL_MOVE, TOO_MANY_MOVES, ILLEGAL_MOVE, ENDLESS, BAD_SEAT, BAD_RESULT = range(4, 10)
    TOO_MANY_STANDINGS, TOO_MANY_LOGGED, TOO_MANY_TURNS = range(10, 13)


class Player:
    """One bot of the line-up."""

    kind: int
    budget: int  # a search's simulations
    book_start: int  # where its book lies in `Workspace.books`
    book_end: int
    blind: bool  # nothing that it is given depends on its view of the state, so none is made
    keeps_nothing: bool  # nor has it a stream or a memory, which a new game would have to reset


def kinds_of(bots: Sequence[str], own: Iterable[str]) -> dict[str, int]:
    """Numbers for the game's and the user's `own` bots, in order, and then for the other `bots`."""
    names = dict.fromkeys([*own, *bots])
    return {name: kind for kind, name in enumerate(names)} | {"random": RANDOM}


def fill_players(players: Iterable[Player], bots: Sequence[str], own: Iterable[str]) -> None:
    """Make blank players into these `bots`. `own` names all the game's and the user's, in order."""
    kinds = kinds_of(bots, own)
    for player, name in zip(players, bots, strict=True):
        player.budget = search_budget(name) or 0
        player.kind = SEARCH if player.budget else kinds[name]


class LogEntry(Handling):
    """One move of a game."""

    seat: Annotated[int, "i1"]
    out: Annotated[int, "i2"]  # a bit for each seat
    turn: Annotated[int, "i4"]
    choice: Annotated[int, "i4"]  # the move's place among the legal ones
    waits: bool  # it is chosen at the same time as the next, and made with it


class Progress:
    """A batch's orders, and how far it has got."""

    stream: int
    game: int  # the index of the game in play
    first: int
    end: int
    standings_until: int  # games from this index on keep none
    logs_until: int
    keeps_goes: bool  # in the games that keep their standings
    twin_stream: int
    twins_forget: int  # `Twins.forget`
    move_limit: int
    standings_used: int
    goes_used: int
    log_used: int
    seat: int  # after a fault: who was to move, and what they chose
    move: int
    flaw: int  # or what is wrong with the result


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
    """What a batch writes down, and the orders that differ from game to game."""

    rows: Any  # one a game
    standings: Any  # a row for each checkpoint, with NaN for a seat that is out
    log: Any
    standings_end: Ints  # by game: where its entries end
    log_end: Ints
    goes: Any  # a row for the start of each go, and one for the end of the game
    goes_end: Ints
    tags: Ints  # a hash of each tag, as it was at the last go
    starters: Ints  # by game: the seat that moved first after the set-up, OVER or TOGETHER
    winners: Ints  # by game: a bit for each seat that won
    seatings: Ints  # by game and seat: which player sits there; one row if that never changes
    in_play: Ints  # [0] is the index of the game in play, where others can see it
    forks: Ints  # by game: the turn at which it becomes a twin; empty if none does
