"""A game as the play loop and the search see it, with every optional part filled in."""

from typing import Any, NamedTuple, Protocol

from sim.engine.contract.chance import Rng
from sim.engine.contract.primitives import Floats, Ints


class Search(NamedTuple):
    """A game's advice to the tree search. A step runs from one checkpoint to the next."""

    explore: float = 0.7  # how much an untried move is worth a look
    playout_steps: int = 1_000_000  # steps played beyond the tree before `evaluate` judges
    horizon_steps: int = 1_000_000  # steps beyond the real position, at the most
    model_rivals: bool = False  # expect `quick_move` from the other seats, not their best
    guess_reuse: int = 1  # simulations in a row that share one guess at what is hidden


class Parts(Protocol):
    """`binding.bind` sets one of these as the global `game` of `loop` and `search`."""

    HIDDEN: bool  # whether `redraw` changes anything
    RATED: bool  # whether `rate_moves` says anything

    def start(self, state: Any, rules: Any, rng: Rng) -> None: ...
    def legal_moves(self, state: Any, rules: Any, moves: Ints) -> int: ...
    def apply(self, state: Any, rules: Any, move: int, rng: Rng) -> None: ...
    def tally(self, state: Any, rules: Any, move: int) -> None: ...
    def standing(self, state: Any, rules: Any, seat: int) -> float: ...
    def is_out(self, state: Any, rules: Any, seat: int) -> bool: ...
    def handling(self, before: Any, after: Any, rules: Any, move: int, hands: Any) -> None: ...
    def redraw(self, state: Any, rules: Any, seat: int, rng: Rng) -> None: ...
    def guess(self, state: Any, rules: Any, seat: int, rng: Rng) -> None: ...
    def secret(self, state: Any, rules: Any, seat: int) -> int: ...
    def evaluate(self, state: Any, rules: Any, chances: Floats) -> None: ...
    def rate_moves(self, state: Any, rules: Any, moves: Ints, weights: Floats) -> None: ...

    def playout_move(self, state: Any, rules: Any, moves: Ints, rng: Rng) -> int:
        """The game's `quick_move`, or a random one. `moves` is only scratch space."""

    def run_bot(
        self, kind: int, state: Any, rules: Any, moves: Ints, rng: Rng, memory: Any, book: Floats
    ) -> int:
        """The move of the game's own bot number `kind`."""

    def keep(self, state: Any, row: Any) -> None:
        """Copy a finished game's result and counters into its row."""

    def reseed(self, rng: Rng, word: int) -> None:
        """Restart a random stream."""
