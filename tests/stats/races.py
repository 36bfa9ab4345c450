"""A dice race with every twist that `snowball` and `settled` must see through, or see."""

from typing import Annotated

from sim.engine import (
    Choice,
    GameRules,
    GameState,
    Ints,
    below,
    finish,
    kernel,
    tag,
    uniform,
    variant,
)

MAX_MOVES = 2


class Twist(Choice):
    NONE = "Plain rolls."
    GROWING = "Gains grow with time."
    SIXES = "A six rolls again, as another turn."
    STRONG_SEAT = "Seat 2 gets 1 more."
    FACTIONS = "Each seat is dealt a faction, which adds to every roll."
    LATE_FACTIONS = "The same, but each seat draws its faction in its first go."
    CAPPED = "Nobody moves past the goal."
    STAKES = "Each seat pays a stake in its go, and gets it back at the end of the round."
    ONE_MOVER = "Seat 1 rolls for everybody."
    LOTS = "As in Bluff, a round has some bids and costs a life, but the loser is drawn by lot."
    SIXES_AT_ONCE = "A six rolls again within the move, unless it has reached the goal."
    LAST_FIRST = "Whoever is last starts the next round."
    ARMOUR = "A roll is taken from the next seat, less what its faction stops."
    MISSED_TURN = "After a 1, the seat's next roll counts for nothing."
    LEADER_BONUS = "The leader gets 1 more."
    LEADER_TURN = "A clear leader gets a second turn."
    INTEREST = "A hoard earns a tenth."
    STRAGGLER = "A straggler gets 1 more."


class Rules(GameRules):
    players: int = variant(2, ge=1, le=6, doc="How many play.")
    goal: int = variant(30, ge=1, doc="The first there wins.")
    rounds: int = variant(0, ge=0, doc="If not 0, the best after so many rounds wins.")
    twist: Twist = variant(Twist.NONE, doc="What else there is to it.")
    each_turn: bool = variant(False, doc="A checkpoint after each turn, not each round.")
    random_start: bool = variant(False, doc="The start player is drawn.")


class State(GameState):
    at: Annotated[Ints, "f8", (6,)]
    stake: Annotated[Ints, "i8", (6,)]
    misses: Annotated[Ints, "i8", (6,)]
    goes: int
    again: bool
    faction: Annotated[Ints, "i8", (6,)] = tag("What each seat adds.", by_seat=True)
    board: int = tag("A number that no other game has.")
    first_home: int = tag("The seat that ended the game.")


@kernel
def start(state, rules, rng):
    state.mover = below(rng, rules.players) if rules.random_start else 0
    state.board = below(rng, 2**30)
    for seat in range(rules.players):
        dealt = rules.twist == Twist.FACTIONS or rules.twist == Twist.ARMOUR
        state.faction[seat] = below(rng, 3 + rules.players // 4 * 3) if dealt else 0
        state.at[seat] = 4 if rules.twist == Twist.LOTS else 0


@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1] = 0, 2
    return 2


@kernel
def gap(state, rules, me):
    best = -1e9
    for seat in range(rules.players):
        best = best if seat == me else max(best, state.at[seat])
    return state.at[me] - best


@kernel
def is_out(state, rules, seat):
    return rules.twist == Twist.LOTS and state.at[seat] == 0


@kernel
def next_in(state, rules, seat):
    seat = (seat + 1) % rules.players
    while is_out(state, rules, seat):
        seat = (seat + 1) % rules.players
    return seat


@kernel
def bid(state, rules, rng):
    state.turns += 1
    state.mover = next_in(state, rules, state.mover)
    if below(rng, 3) == 0:
        loser = below(rng, rules.players)
        while is_out(state, rules, loser):
            loser = below(rng, rules.players)
        state.at[loser] -= 1
        state.checkpoints += 1
        state.mover = next_in(state, rules, loser) if is_out(state, rules, loser) else loser
        if next_in(state, rules, state.mover) == state.mover:
            finish(state, state.mover)


@kernel
def gain(state, rules, me, roll):
    twist, lead = rules.twist, gap(state, rules, me)
    if twist == Twist.GROWING:
        return roll * (1 + state.goes // rules.players) / 4
    if twist == Twist.INTEREST:
        return roll + state.at[me] / 10
    if twist == Twist.CAPPED:
        return min(roll, rules.goal - state.at[me])
    more = twist == Twist.STRONG_SEAT and me == 1
    more |= (twist == Twist.LEADER_BONUS and lead > 0) or (twist == Twist.STRAGGLER and lead < -3)
    return roll + more + state.faction[me]


@kernel
def apply(state, rules, move, rng):
    twist, seats = rules.twist, rules.players
    if twist == Twist.LOTS:
        bid(state, rules, rng)
        return
    me, roll = state.goes % seats if twist == Twist.ONE_MOVER else state.mover, 1 + below(rng, 6)
    if twist == Twist.LATE_FACTIONS and state.goes < seats:
        state.faction[me] = below(rng, 3)
    earned = twist == Twist.LEADER_TURN and not state.again and gap(state, rules, me) > 3
    state.again = earned or (twist == Twist.SIXES and roll == 6)
    while twist == Twist.SIXES_AT_ONCE and roll % 6 == 0 and state.at[me] + roll < rules.goal:
        roll += 1 + below(rng, 6)
    if twist == Twist.MISSED_TURN:
        roll = 0 if state.misses[me] else roll
        state.misses[me] = roll == 1
    if twist == Twist.ARMOUR:
        state.at[(me + 1) % seats] -= 2 * roll - state.faction[(me + 1) % seats]
    state.at[me] += gain(state, rules, me, roll + move + (uniform(rng) if rules.rounds else 0))
    state.stake[me] = below(rng, 9) if twist == Twist.STAKES else 0
    state.turns += 1
    state.goes += not state.again
    round_over = not state.again and state.goes % seats == 0
    state.checkpoints += rules.each_turn or round_over
    if not state.again and twist != Twist.ONE_MOVER:
        state.mover = (me + 1) % seats
    for seat in range(seats if round_over else 0):
        state.stake[seat] = 0
        if twist == Twist.LAST_FIRST and state.at[seat] < state.at[state.mover]:
            state.mover = seat
    if state.goes == rules.rounds * seats if rules.rounds else state.at[me] >= rules.goal:
        for seat in range(seats):
            me = seat if state.at[seat] > state.at[me] else me
        state.first_home = me
        finish(state, me)


@kernel
def standing(state, rules, seat):
    return state.at[seat] - state.stake[seat]


@kernel
def scripted(moves):
    """Takes no more than it rolls."""
    return moves[0]


@kernel
def strong(moves):
    """Takes 2 more."""
    return moves[1]


BOTS = {"scripted": scripted, "strong": strong}
