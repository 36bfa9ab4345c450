"""What stands in for each optional kernel that a game leaves out."""

from typing import Any

from sim.engine.compiled.compiler import kernel
from sim.engine.contract.chance import Rng
from sim.engine.contract.primitives import Floats, Ints


@kernel
def tally(state: Any, rules: Any, move: int) -> None:
    """Nothing is counted beyond what `apply` counts."""


@kernel
def standing(state: Any, rules: Any, seat: int) -> float:
    return 0.0


@kernel
def is_out(state: Any, rules: Any, seat: int) -> bool:
    return False


@kernel
def handling(before: Any, after: Any, rules: Any, move: int, hands: Any) -> None:
    hands.moved = 1


@kernel
def redraw(state: Any, rules: Any, seat: int, rng: Rng) -> None:
    """Nothing is hidden."""


@kernel
def secret(state: Any, rules: Any, seat: int) -> int:
    return 0


@kernel
def evaluate(state: Any, rules: Any, chances: Floats) -> None:
    """The chances stay even."""


@kernel
def rate_moves(state: Any, rules: Any, moves: Ints, weights: Floats) -> None:
    """The weights stay equal."""


@kernel(inline=True)
def reseed(rng: Rng, word: int) -> None:
    rng.word = word
