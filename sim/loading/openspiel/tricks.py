"""Dealing the unseen cards of a trick-taking game again.

Each function of a game says where its cards are, as read from OpenSpiel's history of actions.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from sim.engine.contract.breaches import Breach

_NOBODY = -1  # holds the cards that were not dealt, or were put away
_TWO_OF_CLUBS, _QUEEN_OF_SPADES = 0, 43  # in hearts
_MOST_TRIES = 100_000  # far more than a deal that exists ever takes to find
_SWAPS = 6  # for each card, to even out the deals that remain possible
Uniform = Callable[[], float]


@dataclass
class Cards:
    """The actions below `count` are cards, from the place `dealt_from` in the history on."""

    count: int
    dealt_from: int
    played_from: int
    holders: dict[int, int]  # of each card that somebody has or has played
    seen: set[int]  # those that the seat has had, or that were turned up
    placed: set[int] = field(default_factory=set)  # unseen and unplayed, but with a known holder
    excused: int | None = None  # a card that its holder need not always play when it can


def _hands(dealt: list[int], seats: int, first: int = 0) -> dict[int, int]:
    return {card: (first + place) % seats for place, card in enumerate(dealt)}


def _hand(holders: dict[int, int], seat: int) -> set[int]:
    return {card for card, holder in holders.items() if holder == seat}


def hearts(state: Any, seat: int) -> Cards:
    history = state.history()
    holders, direction = _hands(history[1:53], 4), history[0]
    cards = Cards(52, 1, 65 if direction else 53, holders, _hand(holders, seat))
    if len(history) >= cards.played_from:
        for card in history[53 : cards.played_from]:
            holders[card] = (holders[card] + direction) % 4
        cards.seen |= _hand(holders, seat)
        cards.placed, cards.excused = {_TWO_OF_CLUBS}, _QUEEN_OF_SPADES
    return cards


def euchre(state: Any, seat: int) -> Cards:
    history = state.history()
    dealer, upcard = history[0], history[21]
    holders = _hands(history[1:21], 4, dealer)
    seen = _hand(holders, seat) | {upcard}
    holders.pop(state.discard(), None)
    return Cards(24, 1, len(history) - state.num_cards_played(), holders | {upcard: dealer}, seen)


def oh_hell(state: Any, seat: int) -> Cards:
    history, seats, values = state.history(), state.num_players(), state.get_game().get_parameters()
    trump_at = 2 + seats * history[0]
    holders = _hands(history[2:trump_at], seats)
    seen = _hand(holders, seat) | {history[trump_at]}
    count = values["num_suits"] * values["num_cards_per_suit"]
    return Cards(count, 2, trump_at + 1 + seats, holders, seen)


def bridge_dummy(state: Any, seat: int) -> Cards | None:
    """None unless the seat is the dummy and the first card has been led."""
    history = state.history()
    holders = _hands(history[:52], 4)
    lead = next((at for at in range(52, len(history)) if history[at] < 52), None)
    if lead is None or seat != (holders[history[lead]] + 1) % 4:
        return None
    return Cards(52, 0, lead, holders, _hand(holders, seat))


def _shuffled(cards: list[int], uniform: Uniform) -> list[int]:
    return sorted(sorted(cards), key=lambda _: uniform())


def _shared_out(
    cards: list[int], holders: list[int], barred: set[tuple[int, int]], uniform: Uniform
) -> list[int]:
    """A card for each of `holders` in turn, such that no (card, holder) is barred."""
    cards, count = _shuffled(cards, uniform), len(cards)
    for place, holder in enumerate(holders if barred else ()):
        for _ in range(_MOST_TRIES):
            if (cards[place], holder) not in barred:
                break
            other = int(uniform() * count)
            if (cards[place], holders[other]) not in barred:
                cards[place], cards[other] = cards[other], cards[place]
    for _ in range(_SWAPS * count if barred else 0):
        one, other = divmod(int(uniform() * count * count), count)
        if (cards[one], holders[other]) not in barred and (
            cards[other],
            holders[one],
        ) not in barred:
            cards[one], cards[other] = cards[other], cards[one]
    return cards


def dealt_again(state: Any, cards: Cards, rng: Random) -> Any:
    """A position with the same cards played, in which the unseen ones may lie anywhere they can.

    The rules say where they cannot: if a card that was played is not legal in a new deal, then its
    player cannot have had any of those that are, such as one of the suit that was led.
    """
    history, uniform = state.history(), Random(rng.getrandbits(64)).random
    opening, plays = history[: cards.played_from], history[cards.played_from :]
    unseen = defaultdict(list)
    for card in range(cards.count):
        if card not in cards.seen:
            unseen[cards.holders.get(card, _NOBODY)].append(card)
    placed = cards.placed.union(plays)
    loose = sorted((h, card) for h, held in unseen.items() for card in held if card not in placed)
    holders, pool = [holder for holder, _ in loose], [card for _, card in loose]
    barred: set[tuple[int, int]] = set()
    for _ in range(_MOST_TRIES):
        hands = {h: [card for card in unseen[h] if card in placed] for h in sorted(unseen)}
        for holder, card in zip(holders, _shared_out(pool, holders, barred, uniform), strict=True):
            hands[holder].append(card)
        # Each hand is shuffled too, since how a played card got there is also hidden.
        swapped: dict[int, int] = {}
        for holder, hand in hands.items():
            swapped.update(zip(unseen[holder], _shuffled(hand, uniform), strict=True))
        world, legal_throughout = state.get_game().new_initial_state(), True
        for at, action in enumerate(opening):
            world.apply_action(swapped.get(action, action) if at >= cards.dealt_from else action)
        for card in plays:
            if card not in (legal := world.legal_actions()):
                forced = set(legal) - {cards.excused} or legal
                barred.update((other, cards.holders[card]) for other in forced)
                legal_throughout = False
            world.apply_action(card)
        if legal_throughout:
            return world
    raise Breach("no deal was found that fits the cards played", "redraw")
