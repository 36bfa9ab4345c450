"""A position of Bluff, its moves, and what can be read off it.

A hand is kept as a count for each face, since the order of its dice never matters. Most fields are
narrow, because a search copies the state for every simulation. So the kernels wrap them in `int()`
before any arithmetic: run as plain Python, a NumPy byte would overflow.
"""

from typing import Annotated

from sim.engine import MAX_SEATS, Choice, GameState, Ints, counter, kernel, tag
from sim.games.bluff.rules import MAX_BID, MAX_FACES, Rules

# A move above zero is a bid: see `bid_of`.
NO_BID = 0
CHALLENGE, BELIEVE, DOUBT, PASS, NO_GIFT = -1, -2, -3, -4, -5
GIFT = -20  # plus the seat that gets the die
MAX_MOVES = MAX_BID

POOL = MAX_SEATS  # the pool is kept as one more hand
HAND_SIZE = MAX_FACES + 4  # faces count from 1, and whole words are quick to clear
RECALLED = 16  # the round's latest bids that the state keeps; a power of two


class Phase(Choice):
    BID = "The mover opens, raises or challenges."
    ANSWER = "The mover believes or doubts."
    RAISE = "All have believed, and the mover raises or passes."
    NAME = "The mover has decided to raise, has seen the new pool, and names the bid."
    GIVE = "Between rounds, the mover may give a die away."


class Ending(Choice):
    LAST_STANDING = "Only one player has dice left."


class State(GameState):
    phase: Annotated[int, "i1"]  # a Phase
    live: Annotated[int, "i1"]  # players who have dice
    in_play: Annotated[int, "i1"]  # dice in this round, the pool's included
    opener: Annotated[int, "i1"]
    bidder: Annotated[int, "i1"]
    round_winner: Annotated[int, "i1"]  # of the latest round
    round_loser: Annotated[int, "i1"]
    bid: int  # the standing bid, or NO_BID
    round_bids: int  # so far; see `slot_of`
    said: Annotated[Ints, "i2", (RECALLED,)]  # the latest bids,
    said_by: Annotated[Ints, "i1", (RECALLED,)]  # and who made them
    showing: Annotated[Ints, "i1", (MAX_SEATS + 1, HAND_SIZE)]  # dice by hand and face
    held: Annotated[Ints, "i1", (MAX_SEATS + 1,)]  # dice by hand

    rounds: Annotated[int, "i4"] = counter("Rounds played.")
    bids: Annotated[int, "i4"] = counter("Bids made.")
    right_challenges: Annotated[int, "i4"] = counter("Challenges that found the bid false.")
    gifts: Annotated[int, "i4"] = counter("Dice given away as help.")
    chips: Annotated[Ints, "i8", (MAX_SEATS,)] = counter("Chips won less chips staked.")
    out_round: Annotated[Ints, "i4", (MAX_SEATS,)] = counter(
        "The round in which the seat went out.", missing=0
    )
    first_loser: Annotated[int, "i4"] = tag("The seat that lost the first round.")
    first_losses: Annotated[int, "i4"] = counter(
        "Rounds that the first round's loser lost in a row, that one included."
    )
    last_winner_dice: Annotated[int, "i4"] = counter(
        "Dice with which the last round's winner played that round."
    )
    last_loser_dice: Annotated[int, "i4"] = counter(
        "Dice with which the last round's loser played that round."
    )


@kernel(inline=True)
def slot_of(number: int) -> int:
    """Where `said` and `said_by` keep the round's bid with this number, from 0: a ring buffer."""
    return number & (RECALLED - 1)


@kernel(inline=True)
def bid_of(rules: Rules, count: int, face: int) -> int:
    """The number of a bid. `rules.bid_count` and `rules.bid_face` turn it back.

    Bids are numbered by count and then by face, so the raises are exactly the larger numbers.
    """
    return (count - 1) * rules.bids_a_count + face - rules.lowest_face + 1


@kernel(inline=True)
def highest_bid(state: State, rules: Rules) -> int:
    """The bid that every die in play shows the highest face."""
    return int(state.in_play) * rules.bids_a_count


@kernel(inline=True)
def matches(state: State, rules: Rules, hand: int, face: int) -> int:
    """The dice of one hand, or of the POOL, that count toward a bid on this face."""
    wild = int(state.showing[hand, 1]) if rules.wild_ones else 0
    return int(state.showing[hand, face]) + wild


@kernel(inline=True)
def matches_in_play(state: State, rules: Rules, face: int) -> int:
    """All the dice on the table that count toward a bid on this face."""
    found = matches(state, rules, POOL, face)
    for seat in range(rules.seats):
        found += matches(state, rules, seat, face)
    return found


@kernel(inline=True)
def next_live(state: State, rules: Rules, seat: int) -> int:
    """The next player clockwise who has dice."""
    while True:
        seat = seat + 1 if seat + 1 < rules.seats else 0
        if state.held[seat] > 0:
            return seat


@kernel(inline=True)
def answers_last(state: State, rules: Rules) -> bool:
    """Whether the mover is the last to speak before the word is back with the bidder."""
    return next_live(state, rules, state.mover) == state.bidder


@kernel(inline=True)
def raises_blind(state: State, rules: Rules) -> bool:
    """Whether the mover has to decide on a raise before seeing the pool that it will meet."""
    rolls = rules.rerolls and rules.pool_visible
    return rolls and state.bid != NO_BID and state.phase != Phase.NAME
