"""The rules of Bluff, with the house rules. `apply`, at the end, shows which move leads where.

A round has these steps:

1. Everyone who has dice rolls them, and the pool is rolled (`start_round`).
2. The opener bids, and each player in turn raises (`name_bid`) or challenges. With `believe_round`
   the others first believe or doubt each bid, and then raise or pass (`ask_next_player`).
3. A challenge shows the dice, and whoever was wrong loses one (`show_down`).
4. With `help`, each player may give a die away (`offer_gift` and `give`).
"""

from sim.engine import NOBODY, UNFINISHED, Ints, Rng, finish, kernel
from sim.games.bluff.dice import roll
from sim.games.bluff.rules import Opener, Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    GIFT,
    NO_BID,
    NO_GIFT,
    PASS,
    POOL,
    Ending,
    Phase,
    State,
    answers_last,
    highest_bid,
    matches_in_play,
    next_live,
    raises_blind,
    slot_of,
)

BLOCK = 32  # bids are listed this many at a time; a power of two that divides MAX_MOVES


@kernel(inline=True)
def start_round(state: State, rules: Rules, rng: Rng) -> None:
    """Step 1: clear the bidding, give the opener the word, and roll all the dice."""
    state.phase, state.mover, state.bid, state.round_bids = Phase.BID, state.opener, NO_BID, 0
    # The pool's size may depend on how many players are left.
    state.in_play = state.held[POOL] = rules.pool_for[state.live]
    roll(state, rules, POOL, rng)
    for seat in range(rules.seats):
        state.in_play += state.held[seat]
        roll(state, rules, seat, rng)


@kernel(inline=True)
def start(state: State, rules: Rules, rng: Rng) -> None:
    """Deal the dice. Seat 1 opens, since `opener` starts at 0."""
    state.live = rules.seats
    for seat in range(rules.seats):
        state.held[seat] = rules.dealt[seat]
    start_round(state, rules, rng)


@kernel
def list_gifts(state: State, rules: Rules, moves: Ints) -> int:
    """The mover may keep the die, or give it to any other player who is still in."""
    moves[0], seat = NO_GIFT, state.mover
    for i in range(1, state.live):
        seat = next_live(state, rules, seat)
        moves[i] = GIFT + seat
    return int(state.live)


@kernel(inline=True)
def legal_moves(state: State, rules: Rules, moves: Ints) -> int:
    """Where a raise rolls a face-up pool, each bid listed stands for the decision to raise.

    So a player commits before seeing the pool, and a uniform pick still weighs every bid alike.
    """
    if state.phase == Phase.GIVE:
        return list_gifts(state, rules, moves)
    if state.phase == Phase.ANSWER:
        moves[0], moves[1] = BELIEVE, DOUBT
        return 2
    # Every larger number up to the highest bid is a raise. Their count is rounded up to whole
    # blocks, which spares the vectorised loop a slow remainder. The surplus is never read.
    lowest, raises = state.bid + 1, highest_bid(state, rules) - state.bid
    for i in range((raises + BLOCK - 1) & -BLOCK):
        moves[i] = lowest + i
    # The opener has to bid, and so has a player who has decided to raise.
    if state.bid == NO_BID or state.phase == Phase.NAME:
        return raises
    moves[raises] = PASS if state.phase == Phase.RAISE else CHALLENGE
    return raises + 1


@kernel(inline=True)
def name_bid(state: State, rules: Rules, bid: int) -> None:
    """Step 2: the mover makes a bid, and the next player has to answer it."""
    slot = slot_of(state.round_bids)
    state.bid = state.said[slot] = bid
    state.bidder = state.said_by[slot] = state.mover
    state.round_bids += 1
    state.bids += 1
    state.turns += 1
    state.phase = Phase.ANSWER if rules.believe_round else Phase.BID
    state.mover = next_live(state, rules, state.mover)


@kernel
def roll_and_raise(state: State, rules: Rules, bid: int, rng: Rng) -> None:
    """Step 2 with `pool_reroll=bid`: a raise first rolls the pool again.

    If the pool lies face up, the same player sees it and then names any raise, and `bid` is
    ignored. A face-down pool shows nothing new, so the bid is named in the same move.
    """
    roll(state, rules, POOL, rng)
    if raises_blind(state, rules):
        state.phase = Phase.NAME
    else:
        name_bid(state, rules, bid)


@kernel(inline=True)
def record_round(state: State, rules: Rules, winner: int, loser: int) -> None:
    """Update the counters, before any die changes hands, and settle the side bet."""
    state.round_winner, state.round_loser = winner, loser
    state.rounds += 1
    state.right_challenges += loser == state.bidder
    state.last_winner_dice, state.last_loser_dice = state.held[winner], state.held[loser]
    # `first_loser` counts from 1. Its run goes on while it has lost every round so far.
    if state.rounds == 1:
        state.first_loser = loser + 1
    if state.first_loser == loser + 1 and state.first_losses == state.rounds - 1:
        state.first_losses += 1
    # Everyone who played the round pays the stake, and the winner takes the pot.
    if rules.stake > 0:
        for seat in range(rules.seats):
            state.chips[seat] -= rules.stake if state.held[seat] > 0 else 0
        state.chips[winner] += rules.stake * int(state.live)


@kernel
def offer_gift(state: State, rules: Rules, seat: int) -> bool:
    """Give the word to the first player, from `seat` up to the opener, with a die to spare."""
    while state.held[seat] < 2:
        seat = next_live(state, rules, seat)
        if seat == state.opener:
            return False
    state.phase, state.mover = Phase.GIVE, seat
    return True


@kernel
def next_round(state: State, rules: Rules, rng: Rng) -> None:
    """Have the standings taken, now that any gifts are made, and start again at step 1."""
    state.checkpoints += 1
    start_round(state, rules, rng)


@kernel(inline=True)
def show_down(state: State, rules: Rules, rng: Rng) -> None:
    """Step 3: the mover challenges the bid."""
    # The bid holds if the whole table has at least that many of its face.
    holds = matches_in_play(state, rules, rules.bid_face[state.bid]) >= rules.bid_count[state.bid]
    # Adding 0 widens the byte, so that both pairs below have one type in compiled code.
    bidder, challenger = int(state.bidder) + 0, state.mover
    winner, loser = (bidder, challenger) if holds else (challenger, bidder)
    record_round(state, rules, winner, loser)
    # The loser gives up a die. With eating the winner takes it: a true rule adds 1.
    state.held[loser] -= 1
    state.held[winner] += rules.eating
    if state.held[loser] == 0:
        state.live -= 1
        state.out_round[loser] = state.rounds
    # The game ends with one player left, or at its limit.
    if state.live == 1:
        finish(state, winner, Ending.LAST_STANDING)
    elif state.rounds >= rules.max_rounds:
        finish(state, NOBODY, UNFINISHED)
    else:
        # Otherwise the next opener is found, and any gifts come before the next round.
        opener = winner if rules.next_opener == Opener.WINNER else loser
        state.opener = opener if state.held[opener] > 0 else next_live(state, rules, opener)
        if not (rules.help and offer_gift(state, rules, state.opener)):
            next_round(state, rules, rng)


@kernel
def give(state: State, rules: Rules, move: int, rng: Rng) -> None:
    """Step 4: the mover gives a die or keeps it. The offer goes round the table once."""
    if move != NO_GIFT:
        state.held[state.mover] -= 1
        state.held[move - GIFT] += 1
        state.gifts += 1
    following = next_live(state, rules, state.mover)
    if following == state.opener or not offer_gift(state, rules, following):
        next_round(state, rules, rng)


@kernel(inline=True)
def challenges(state: State, rules: Rules, move: int) -> bool:
    """Whether a move challenges the bid. A doubt does, and so does the last pass."""
    return move in (CHALLENGE, DOUBT) or (move == PASS and answers_last(state, rules))


@kernel(inline=True)
def rolls_pool(state: State, rules: Rules, move: int) -> bool:
    """Whether a move rolls the pool again. The opening bid does not: it was only just rolled."""
    return rules.rerolls and move > 0 and state.bid != NO_BID and state.phase != Phase.NAME


@kernel
def ask_next_player(state: State, rules: Rules) -> None:
    """After a belief or a pass. Once all have believed, the same players may raise."""
    if answers_last(state, rules):
        state.phase, state.mover = Phase.RAISE, state.bidder
    state.mover = next_live(state, rules, state.mover)


@kernel(inline=True)
def apply(state: State, rules: Rules, move: int, rng: Rng) -> None:
    # A move above zero is a bid. It counts as a turn once it is named.
    if rolls_pool(state, rules, move):
        roll_and_raise(state, rules, move, rng)
    elif move > 0:
        name_bid(state, rules, move)
    elif state.phase == Phase.GIVE:
        give(state, rules, move, rng)
    else:
        # A challenge, a belief, a doubt or a pass.
        state.turns += 1
        if challenges(state, rules, move):
            show_down(state, rules, rng)
        else:
            ask_next_player(state, rules)
