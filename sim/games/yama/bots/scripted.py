"""Yama's four scripted bots: the one way of playing in `planning`, with four `Style`s."""

from sim.engine import Ints, Rng, kernel
from sim.games.yama.bots.evaluation import Style
from sim.games.yama.bots.planning import Memory, choose
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

STEADY = Style(
    advance=3.5,
    caution=1.0,
    menace=0.2,
    shelter=12.0,
    corner=-40.0,
    sally=4.0,
    patience=10.0,
    noise=22.0,
    plans=12.0,
)
CAUTIOUS = STEADY._replace(advance=2.0, caution=1.4, shelter=20.0, patience=20.0)
BOLD = STEADY._replace(advance=10.0, caution=0.5, menace=0.3, patience=6.0)
TURTLE = STEADY._replace(corner=300.0, sally=0.0)


@kernel
def scripted(state: State, rules: Rules, moves: Ints, rng: Rng, memory: Memory) -> int:
    """Plans whole turns: wins if it can, guards its succubi, takes pieces and presses on."""
    return choose(state, rules, moves, rng, memory, STEADY)


@kernel
def cautious(state: State, rules: Rules, moves: Ints, rng: Rng, memory: Memory) -> int:
    """Advances slowly, leaves few pieces exposed, and keeps its succubi under cover for longer."""
    return choose(state, rules, moves, rng, memory, CAUTIOUS)


@kernel
def bold(state: State, rules: Rules, moves: Ints, rng: Rng, memory: Memory) -> int:
    """Rushes at the enemy's succubi, and gives up pieces to get there."""
    return choose(state, rules, moves, rng, memory, BOLD)


@kernel
def turtle(state: State, rules: Rules, moves: Ints, rng: Rng, memory: Memory) -> int:
    """Plays like scripted, but keeps its succubi in the corners, even if the game never ends."""
    return choose(state, rules, moves, rng, memory, TURTLE)


BOTS = {"scripted": scripted, "cautious": cautious, "bold": bold, "turtle": turtle}
