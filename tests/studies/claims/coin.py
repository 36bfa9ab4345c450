"""A game of one move, whose every figure is known."""

from sim.engine import (
    NOBODY,
    UNFINISHED,
    Bounds,
    Choice,
    GameRules,
    GameState,
    InputError,
    counter,
    finish,
    limit,
    reading,
    setup,
    tag,
    variant,
)

DEFAULT_GAMES = 160
STANDING = "nothing"


class Side(Choice):
    HEADS = "Seat 1 wins with the chance that the rules give."
    TAILS = "Seat 2 does."


class Rules(GameRules):
    chance: float = variant(0.5, ge=0, le=1, doc="That seat 1 wins, unless it moves cleverly.")
    best: float = variant(0.5, ge=0, le=1, doc="That seat 1 wins under best play, within 0.01.")
    length: int = variant(20, ge=5, le=100, doc="The mean of the turns.")
    skill: float = variant(0.0, ge=0, le=1, doc="What a clever move adds to seat 1's chance.")
    tilt: float = variant(0.0, ge=0, le=0.5, doc="What an odd board adds, and an even one takes.")
    boards: int = variant(1000, ge=1, doc="How many different boards are dealt.")
    board: int | None = setup(None, doc="The board of every game.")
    side: Side = reading("heads", doc="Whose chance it is.")
    width: int = reading(8, ge=7, le=20, doc="Changes nothing.")
    marks: list[int] = reading([1], doc="Changes nothing.")
    max_turns: int = limit(1000, ge=1, doc="Turns after which the game is unfinished.")


class State(GameState):
    dealt: int = tag("The board.")
    clever: int = counter("Clever moves.")


def start(state, rules, rng):
    state.dealt = rng.randint(1, rules.boards) if rules.board is None else rules.board


def legal_moves(state, rules):
    return ["dull", "clever"]


def apply(state, rules, move, rng):
    state.clever = int(move == "clever")
    turns = rules.length + rng.randint(-4, 4)
    state.turns = min(turns, rules.max_turns)
    chance = rules.chance + rules.skill * state.clever + rules.tilt * (state.dealt % 2 * 2 - 1)
    if turns > rules.max_turns:
        finish(state, NOBODY, UNFINISHED)
    else:
        finish(state, int((rng.random() < chance) == (rules.side == Side.TAILS)))


def standing(state, rules, seat):
    return 0


def scripted(state):
    """Is dull."""
    return "dull"


def clever(state):
    """Is clever."""
    return "clever"


BOTS = {"scripted": scripted, "clever": clever}


def solve(rules):
    if rules.width != 8:
        raise InputError("that width is too large; try 8")
    best = rules.best if rules.side == Side.HEADS else 1 - rules.best
    return Bounds(best - 0.01, best + 0.01)


def fair_chances(standings, rules):
    return [standing / sum(standings) for standing in standings]
