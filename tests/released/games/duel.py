"""Seats play hidden cards to tricks. It has every part that takes part in a plain game's play."""

from sim.engine import Bot, GameRules, GameState, Search, counter, end_turn, finish, tag, variant

SEARCH = Search(explore=0.9, playout_steps=1, guess_reuse=2)
STANDING = "tricks"


class Rules(GameRules):
    players: int = variant(3, ge=2, le=4, doc="How many play.")
    cards: int = variant(4, ge=2, le=6, doc="Cards in a hand.")


class State(GameState):
    hands: list[list[int]]
    trick: list[tuple[int, int]]
    tricks: list[int] = counter("Tricks taken.")
    pips: float = counter("Half the pips played.")
    opening: str = tag("The first card.", names=("low", "high"))


class Memory:
    played: int = 0


def start(state, rules, rng):
    deck = rng.sample(range(30), rules.players * rules.cards)
    state.hands = [sorted(deck[seat :: rules.players]) for seat in range(rules.players)]


def legal_moves(state, rules):
    return {("play", card) for card in state.hands[state.mover]}


def apply(state, rules, move, rng):
    state.hands[state.mover].remove(move[1])
    state.trick.append((move[1] + rng.randint(0, 3), state.mover))
    state.mover = (state.mover + 1) % rules.players
    if len(state.trick) == rules.players:
        state.mover, state.trick = max(state.trick)[1], []
        state.tricks[state.mover] += 1
        end_turn(state)
    if not any(state.hands):
        best = [seat for seat, won in enumerate(state.tricks) if won == max(state.tricks)]
        finish(state, best[0] if len(best) == 1 else None)


def redraw(state, rules, seat, rng):
    unseen = [card for card in range(30) if card not in state.hands[seat]]
    rng.shuffle(unseen)
    for rival, hand in enumerate(state.hands):
        if rival != seat:
            state.hands[rival] = sorted(unseen.pop() for _ in hand)


def guess(state, rules, seat, rng):
    redraw(state, rules, seat, rng)
    rng.random()


def secret(state, rules, seat):
    return state.hands[seat]


def standing(state, rules, seat):
    return state.tricks[seat]


def is_out(state, rules, seat):
    return not state.hands[seat]


def tally(state, rules, move):
    state.pips += move[1] / 2
    state.opening = state.opening or ("high" if move[1] > 14 else "low")


def handling(before, after, rules, move, hands):
    hands.moved, hands.rolled = 1 + (after.turns > before.turns), 1


def evaluate(state, rules):
    return [(won + 1) / (state.turns + rules.players) for won in state.tricks]


def rate_moves(state, rules, moves):
    return [1 + card for _, card in moves]


def quick_move(moves, rng):
    return rng.choice(moves[-2:])


def scripted(moves, memory, book):
    """Plays low and high by turns."""
    memory.played += 1
    return sorted(moves)[book[memory.played % 2]]


BOTS = {"scripted": Bot(scripted, book=lambda rules: (0, -1))}
