"""Solve a whole two-player game, or say why not and what would fit."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from sim.engine import Bounds, InputError
from sim.games.bluff.bots.solver.budget import Pair, TooLarge, check_counts, efforts, throws
from sim.games.bluff.bots.solver.chain import Match, chain, stages
from sim.games.bluff.bots.solver.rounds import Round
from sim.games.bluff.bots.solver.saved import SOLVED, key_of, solution
from sim.games.bluff.bots.solver.search import Solution

_log = logging.getLogger("rulesweep")


def pairs_of(match: Match) -> list[Pair]:
    return sorted({stage.in_order for stage in stages(match)})


def solve_match(match: Match) -> Bounds:
    pairs = pairs_of(match)
    try:
        solved = solutions(efforts(match, pairs))
    except TooLarge as error:
        raise InputError(f"this game is too large to solve: {error}; {_mend(match)}") from None
    return chain(match, {pair: _secured(match, pair, solved) for pair in pairs})


def solutions(effort_of: dict[Round, int]) -> dict[Round, Solution]:
    if not all(SOLVED.holds(key_of(*job)) for job in effort_of.items()):
        _log.info("Solving the two-player rounds. It can take a minute, and is done only once.")
    solved = {round_: solution(round_, effort) for round_, effort in effort_of.items()}
    SOLVED.prune()
    return solved


def _secured(match: Match, pair: Pair, solved: dict[Round, Solution]) -> tuple[Fraction, Fraction]:
    """What each player is sure of before the face-up pool is rolled."""
    rounds, pools = throws(match, pair), match.faces**match.face_up
    opener, other = (
        sum((solved[round_][player].wins * ways for round_, ways in rounds.items()), Fraction())
        for player in (0, 1)
    )
    return opener / pools, other / pools


def _mend(match: Match) -> str:
    """The nearest game that fits: with fewer dice, and if that is not enough, without the pool."""
    no_pool = replace(match, face_up=0, face_down=0)
    for base, pool in ((match, ""), (no_pool, " pool=0")):
        for first, second in _fewer(*match.dice):
            smaller = replace(base, dice=(first, second))
            with suppress(TooLarge):
                check_counts(smaller, [smaller.dice])  # quicker than listing its stages
                efforts(smaller, pairs_of(smaller))
                return f"start_dice=[{first},{second}]{pool} would fit"
    raise AssertionError("one die against one, without a pool, always fits")


def _fewer(first: int, second: int) -> Iterator[Pair]:
    while first and second:
        yield first, second
        first, second = (first - 1, second) if first > second else (first, second - 1)
