"""Yama's own bots: one way of planning, in several temperaments."""

from sim.engine import Ints, Rng, kernel
from sim.games.yama.judge import Style
from sim.games.yama.plans import Memory, choose
from sim.games.yama.rules import Rules
from sim.games.yama.state import State

STEADY = Style(
    advance=6.0,
    caution=0.7,
    menace=0.15,
    shelter=8.0,
    corner=-40.0,
    sally=6.0,
    patience=8.0,
    noise=15.0,
    plans=12.0,
)
CAUTIOUS = STEADY._replace(advance=3.0, caution=1.0, shelter=16.0, patience=16.0)
BOLD = STEADY._replace(advance=14.0, caution=0.35, menace=0.25, patience=4.0)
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
