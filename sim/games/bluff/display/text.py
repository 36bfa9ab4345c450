"""Moves and positions in words."""

from sim.engine import OVER
from sim.games.bluff.play import challenges, rolls_pool
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    BELIEVE,
    CHALLENGE,
    DOUBT,
    GIFT,
    NO_BID,
    NO_GIFT,
    PASS,
    POOL,
    RECALLED,
    Phase,
    State,
    matches_in_play,
    raises_blind,
    slot_of,
)

_FACES = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_FACES += ["eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"]
_FACES += ["eighteen", "nineteen", "twenty"]
_PLURALS = {"six": "sixes", "twenty": "twenties"}
_CHALLENGES = {CHALLENGE: "challenges", DOUBT: "doubts", PASS: "passes last, and so challenges"}
_TASKS = {
    Phase.BID: "raise or challenge",
    Phase.ANSWER: "believe or doubt",
    Phase.RAISE: "raise or pass",
    Phase.NAME: "name a raise",
    Phase.GIVE: "give a die or not",
}


def dice_in_words(count: int, face: int) -> str:
    """Such as "3 fives"."""
    name = _FACES[face]
    return f"{count} {name if count == 1 else _PLURALS.get(name, name + 's')}"


def bid_in_words(rules: Rules, bid: int) -> str:
    return dice_in_words(rules.bid_count[bid], rules.bid_face[bid])


def faces_of(state: State, hand: int) -> list[int]:
    """What one hand's dice show, from low to high."""
    return [face for face, count in enumerate(state.showing[hand]) for _ in range(count)]


def recalled_bids(state: State) -> list[tuple[int, int]]:
    """The seat and the bid, for the round's latest bids in order."""
    latest = range(max(state.round_bids - RECALLED, 0), state.round_bids)
    return [(int(state.said_by[slot_of(i)]), int(state.said[slot_of(i)])) for i in latest]


def task_in_words(state: State) -> str:
    """What the mover has to do."""
    return "open" if state.bid == NO_BID else _TASKS[list(Phase)[state.phase]]


def _showdown(state: State, rules: Rules) -> str:
    found = matches_in_play(state, rules, rules.bid_face[state.bid])
    bidder, challenger = int(state.bidder) + 1, state.mover + 1
    holds = found >= rules.bid_count[state.bid]
    winner, loser = (bidder, challenger) if holds else (challenger, bidder)
    count = f"there {'is' if found == 1 else 'are'} {found or 'none'}"
    fate = f" to seat {winner}" if rules.eating else ""
    out = " and is out" if state.held[loser - 1] == 1 else ""
    return f"{bid_in_words(rules, state.bid)}: {count}, so seat {loser} loses a die{fate}{out}"


def describe(state: State, rules: Rules, move: int) -> str:
    if move > 0 and raises_blind(state, rules):
        return "decides to raise, and rolls the pool"
    if move > 0:
        rolls = "rolls the pool and " if rolls_pool(state, rules, move) else ""
        return f"{rolls}bids {bid_in_words(rules, move)}"
    if challenges(state, rules, move):
        return f"{_CHALLENGES[move]} {_showdown(state, rules)}"
    words = {BELIEVE: "believes", PASS: "passes", NO_GIFT: "gives nothing"}
    return words.get(move, f"gives a die to seat {move - GIFT + 1}")


def _hand(state: State, hand: int) -> str:
    held = int(state.held[hand])
    if held == 0:
        return "out"
    if state.mover == OVER or state.phase == Phase.GIVE:
        return f"{held} {'die' if held == 1 else 'dice'}"
    return " ".join(map(str, faces_of(state, hand)))


def draw(state: State, rules: Rules) -> str:
    """Every hand as an onlooker would see it, and the bidding."""
    lines = [f"Seat {seat + 1:<2} {_hand(state, seat)}" for seat in range(rules.seats)]
    if state.mover == OVER:
        return "\n".join(lines)
    if state.phase != Phase.GIVE:
        if state.held[POOL]:
            lines.append(f"Pool    {_hand(state, POOL)}{'' if rules.pool_visible else ' (hidden)'}")
        if state.bid != NO_BID:
            lines.append(f"Bid     {bid_in_words(rules, state.bid)}, by seat {state.bidder + 1}")
    return "\n".join([*lines, f"Seat {state.mover + 1} is to {task_in_words(state)}."])
