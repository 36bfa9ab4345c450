"""What the play loop and the search need of a game: one interface for the three ways to play.

Every function of `loop` and `search` takes a backend as its first argument, `game`.

| backend        | plays                                | the loop runs | the search runs |
|----------------|--------------------------------------|---------------|-----------------|
| `PlainBackend` | a plain game                         | as Python     | as Python       |
| `compiled`     | a compiled game                      | compiled      | compiled        |
| `MixedBackend` | a compiled game, with a Python bot   | as Python     | compiled        |
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from sim.engine.contract.chance import Rng
from sim.engine.contract.parts import Parts
from sim.engine.contract.primitives import Ints
from sim.engine.play import margins, shares
from sim.engine.play.tree import Tree
from sim.engine.play.workspace import Player, Progress, Status, Workspace


class Backend(Parts, ABC):
    """A game's parts, and all else in the loop that depends on how states and moves are held."""

    MAX_MOVES: int
    PLAIN = False  # whether it can `hurry`, and can call `at_once`

    @abstractmethod
    def copy_of(self, state: Any, /) -> Any: ...

    @abstractmethod
    def assign(self, target: Any, source: Any, /) -> None: ...

    @abstractmethod
    def reseed(self, rng: Any, word: int, /) -> None:
        """Restart a random stream."""

    @abstractmethod
    def below(self, rng: Any, limit: int, /) -> int:
        """A random whole number under the limit."""

    @abstractmethod
    def place_of(self, move: int, moves: Ints, count: int) -> int:
        """Where a move stands among the first `count` of `moves`, or -1."""

    @abstractmethod
    def distinct(self, moves: Ints, count: int, places: Ints) -> int:
        """Keep only the first of equal ones among `count` moves, and return how many are left.

        Two are equal if `place_of` gives them the same place. `places` is only scratch space.
        """

    @abstractmethod
    def forget(self, work: Workspace, seat: int) -> None:
        """Clear the memory of a seat's bot, for a new game."""

    @abstractmethod
    def run_bot(self, work: Workspace, player: Player, view: Any, rules: Any, count: int) -> int:
        """Which of the `count` moves in `work.moves` a game's or a user's bot makes from `view`."""

    @abstractmethod
    def run_search(self, work: Workspace, player: Player, view: Any, rules: Any) -> int:
        """The move that `mcts` makes from `view`."""

    def hurry(self, progress: Progress, seating: Any, state: Any, most: int) -> Status:
        """Make the remaining moves, up to `most`, of a PLAIN game that keeps no record of them.

        Returns DONE once the mover is no seat, and leaves the rest to the loop.
        """
        raise NotImplementedError

    @abstractmethod
    def changed_tags(self, state: Any, seen: Ints) -> int:
        """A bit for each tag whose hash is not the one in `seen`, which is brought up to date."""

    @abstractmethod
    def keep(self, state: Any, row: Any) -> None:
        """Copy a finished game's result and counters into its row."""


class SearchBackend(Backend):
    """What the search needs besides. Only a PLAIN game needs the last four methods."""

    HIDDEN: bool  # whether the game has a `redraw`
    RATED: bool  # whether it has `rate_moves`
    SIDES: bool  # whether it can have teams or scores, and so needs these three kernels
    take_note, by_margin = staticmethod(margins.take_note), staticmethod(margins.by_margin)
    pool_by_team = staticmethod(shares.pool_by_team)

    @abstractmethod
    def mix(self, hashed: int, move: int) -> int:
        """Fold a move into a hash."""

    @abstractmethod
    def movers_key(self, tree: Tree, history: int, state: Any, rules: Any) -> int:
        """A hash of the `history` of moves and what the mover knows: its secret and legal moves."""

    @abstractmethod
    def playout_move(self, state: Any, rules: Any, moves: Ints, rng: Rng) -> int:
        """The game's `quick_move`, or a random one. `moves` is only scratch space.

        Where several choose at once, it picks for them all, and returns the move that is made last.
        """

    @abstractmethod
    def hurry_playout(self, state: Any, last: int, most: int, rng: Any) -> int:
        """Make random moves before the checkpoint `last`, until anything is unusual.

        Returns how many of `most` moves are left, which the search may go on to make.
        """

    @abstractmethod
    def pick_together(
        self, root: int, depth: int, history: int, state: Any, rng: Rng
    ) -> tuple[int, int, int, bool]:
        """Pick for all who choose at once, and add their steps to the path.

        Returns the new depth and history, the move that is made last, and whether any is untried.
        """

    @abstractmethod
    def learn_together(self, depth: int, end: Any) -> None:
        """Credit such a step with the simulation's result."""

    @abstractmethod
    def move_together(self, root: int, rng: Rng) -> int:
        """The move to play, if the search began at such a choice."""


class Seated(NamedTuple):
    """Bots that are ready to play under one set of rules, with a backend that Python can call."""

    backend: Backend
    work: Workspace
    rules: Any  # in the form that the game's parts take
