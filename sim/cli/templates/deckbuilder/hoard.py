"""Hoard: a small deck-builder. Play your hand and buy one card. The most points win."""

# A complete deck-builder, whose cards are in the sheet beside it. Change it into yours a step at
# a time, and after each step run:
#     rulesweep check hoard.py
#     rulesweep sweep hoard.py cards.dragon_hoard.cost=3,5,7

from dataclasses import dataclass, field

from sim.engine import (
    Choice,
    GameRules,
    GameState,
    Sheet,
    counter,
    default_bot,
    end_turn,
    finish_by_score,
    limit,
    sheet,
    variant,
)

DEFAULT_GAMES = 1000  # for each variant, unless --games says otherwise


@dataclass(frozen=True)
class Card:
    """The columns that the game needs. The sheet may have others, such as a card's text."""

    name: str
    cost: int
    coins: int = 0  # for a blank cell
    draw: int = 0
    points: int = 0


class Rules(GameRules):
    """The parameters that a sweep can vary. So can any cell, as in cards.gold.cost=5,6."""

    players: int = variant(2, ge=2, le=4, doc="How many play.")
    cards: Sheet[Card] = sheet("cards.csv", doc="The market.")
    max_rounds: int = limit(30, ge=1, doc="Rounds after which the game is scored anyway.")


class Ending(Choice):
    CASTLES = "The castles ran out."
    TIME = "The last round was played."


@dataclass
class Player:
    deck: list[Card] = field(default_factory=list)
    hand: list[Card] = field(default_factory=list)
    discard: list[Card] = field(default_factory=list)


@default_bot("auto")  # a short trial picks who plays, unless --bots says
class State(GameState):
    """One position. GameState adds `mover`, the seat to move, and `turns`. Seats count from 0."""

    players: list[Player]
    supply: dict[str, int]  # how many of each card are left to buy
    coins: int = 0  # what the mover can spend
    bought: list[dict[str, int]] = counter("Cards bought.")  # for each seat, by name


def draw_cards(player, count, rng):
    for _ in range(count):
        if not player.deck:
            player.deck, player.discard = player.discard, []
            rng.shuffle(player.deck)
        if player.deck:
            player.hand.append(player.deck.pop())


def play_hand(state, rng):
    """The mover plays every card, also those that are drawn on the way."""
    player = state.players[state.mover]
    state.coins = 0
    for card in player.hand:
        state.coins += card.coins
        if card.draw:
            draw_cards(player, card.draw, rng)


def points(player):
    return sum(card.points for card in player.deck + player.hand + player.discard)


def start(state, rules, rng):
    state.supply = dict(rules.cards.copies)
    first_deck = [rules.cards["Copper"]] * 7 + [rules.cards["Hut"]] * 3
    state.players = [Player(discard=list(first_deck)) for _ in range(rules.players)]
    for player in state.players:
        draw_cards(player, 5, rng)
    play_hand(state, rng)


def legal_moves(state, rules):
    """A move is the card to buy, or "pass"."""
    cards = [card for card in rules.cards if card.cost <= state.coins and state.supply[card.name]]
    return [*cards, "pass"]


def apply(state, rules, move, rng):
    player = state.players[state.mover]
    if move != "pass":
        state.supply[move.name] -= 1
        state.bought[state.mover][move.name] += 1
        player.discard.append(move)
    player.discard += player.hand
    player.hand = []
    draw_cards(player, 5, rng)
    end_turn(state)
    state.mover = (state.mover + 1) % rules.players
    sold_out = state.supply["Castle"] == 0
    if state.mover == 0 and (sold_out or state.turns >= rules.max_rounds * rules.players):
        ending = Ending.CASTLES if sold_out else Ending.TIME
        finish_by_score(state, [points(player) for player in state.players], ending)
    else:
        play_hand(state, rng)


def redraw(state, rules, seat, rng):
    """Deal again all that `seat` cannot see: every deck, and the hands not yet played."""
    for other, player in enumerate(state.players):
        hidden = 0 if other in (seat, state.mover) else len(player.hand)
        cards = player.deck + player.hand[:hidden]
        rng.shuffle(cards)
        player.hand[:hidden], player.deck = cards[:hidden], cards[hidden:]


def secret(state, rules, seat):
    """What `seat` holds."""
    return sorted(card.name for card in state.players[seat].hand)


STANDING = "points"


def standing(state, rules, seat):
    """How well a seat is doing. With it, the report tells whether an early lead snowballs."""
    return points(state.players[seat])


def describe(state, rules, move):
    """A move in a replay, to follow "Seat 1"."""
    return "passes" if move == "pass" else f"buys {move.name}"
