"""From the game's `Rules` to the `Match` that the solver works on, for `solve` and the book."""

from itertools import product

from sim.engine import Bounds, InputError
from sim.games.bluff.bots.solver.budget import Pair
from sim.games.bluff.bots.solver.chain import Match
from sim.games.bluff.bots.solver.whole import pairs_of, solve_match
from sim.games.bluff.rules import Opener, Rules


def solve(rules: Rules) -> Bounds:
    """Proven bounds on seat 1's chance of winning a two-player game under best play."""
    if rules.seats != 2:
        raise InputError(
            f"only a two-player game can be solved, and this one has {rules.seats} players; "
            "try start_dice=[1,4], or players=2 dice=2"
        )
    if not covered(rules):
        raise InputError(
            "a face-up pool that is rolled again for each raise cannot be solved; "
            "try pool_reroll=round, or pool_visible=false"
        )
    return solve_match(match_of(rules))


def covered(rules: Rules) -> bool:
    """Rolling a face-down pool again changes nobody's odds. Rolling a face-up one does."""
    return not (rules.rerolls and rules.pool_visible)


def match_of(rules: Rules) -> Match:
    """The game between the two largest hands.

    Stakes decide nothing. Between two players `believe_round` only splits a move in two: the one
    who believes must then raise or challenge, having learnt nothing in between.
    """
    dealt = _dealt(rules)
    first, second = dealt if rules.seats == 2 else sorted(dealt)[-2:]
    pool = int(rules.pool_for[2])
    return Match(
        dice=(first, second),
        faces=rules.faces,
        wild_ones=rules.wild_ones,
        face_up=pool if rules.pool_visible else 0,
        face_down=0 if rules.pool_visible else pool,
        eating=rules.eating,
        help=rules.help,
        winner_opens=rules.next_opener == Opener.WINNER,
        max_rounds=rules.max_rounds,
    )


def _dealt(rules: Rules) -> list[int]:
    return [int(dice) for dice in rules.dealt[: rules.seats]]


def possible_pairs(rules: Rules) -> list[Pair]:
    """The two-player rounds that a game may come to."""
    match, total = match_of(rules), sum(_dealt(rules))
    if rules.seats == 2:
        return pairs_of(match)
    pairs = list(product(range(1, total), range(1, total)))
    if rules.eating:
        return [pair for pair in pairs if sum(pair) == total]
    if rules.help:
        return [pair for pair in pairs if sum(pair) < total]
    return [pair for pair in pairs if min(pair) <= min(match.dice) and max(pair) <= max(match.dice)]
