"""Picnic: everyone picks a card at once and passes the hand left. Most points wins."""

from sim.engine import NOBODY, GameRules, GameState, counter, end_turn, finish, variant

DECK = ["cake"] * 6 + ["pie"] * 8 + ["bun"] * 8 + ["cheese"] * 10 + ["ants"] * 4
VALUE = {"cake": 4, "pie": 2, "bun": 1, "cheese": 0, "ants": -3}  # two cheeses make 5


class Rules(GameRules):
    players: int = variant(3, ge=2, le=4, doc="How many play.")


class State(GameState):
    deck: list[str]
    hands: list[list[str]]
    picked: list
    table: list[list[str]]
    score: list[int] = counter("Final score.")


def start(state, rules, rng):
    state.deck = list(DECK)
    rng.shuffle(state.deck)
    state.hands = [[state.deck.pop() for _ in range(6)] for _ in range(rules.players)]
    state.picked = [None] * rules.players
    state.table = [[] for _ in range(rules.players)]


def legal_moves(state, rules):
    return sorted(set(state.hands[state.mover]))


def apply(state, rules, card, rng):
    state.hands[state.mover].remove(card)
    state.picked[state.mover] = card
    state.mover = (state.mover + 1) % rules.players
    if state.mover == 0:
        for s in range(rules.players):
            state.table[s].append(state.picked[s])
            state.score[s] = sum(VALUE[c] for c in state.table[s]) + 5 * (
                state.table[s].count("cheese") // 2
            )
        state.picked = [None] * rules.players
        state.hands = state.hands[-1:] + state.hands[:-1]
        end_turn(state)
        if not state.hands[0]:
            best = [s for s in range(rules.players) if state.score[s] == max(state.score)]
            finish(state, best[0] if len(best) == 1 else NOBODY)


def redraw(state, rules, seat, rng):
    """A hand is known once it has passed through mine; a pick is secret until all have picked."""
    for s in range(rules.players):
        if s != seat and state.picked[s]:
            state.hands[s].append(state.picked[s])
    unseen = [s for s in range(rules.players) if (s - seat) % rules.players > state.turns]
    pool = sorted(state.deck + [c for s in unseen for c in state.hands[s]])
    rng.shuffle(pool)
    for s in unseen:
        state.hands[s] = [pool.pop() for _ in state.hands[s]]
    state.deck = pool
    for s in range(rules.players):
        if s != seat and state.picked[s]:
            state.hands[s].sort()
            state.picked[s] = state.hands[s].pop(rng.randrange(len(state.hands[s])))


def secret(state, rules, seat):
    return sorted(state.hands[seat]), state.picked[seat]


def standing(state, rules, seat):
    return state.score[seat]


def describe(state, rules, card):
    return (
        f"takes {card} from {sorted(state.hands[state.mover])}, having {state.table[state.mover]}"
    )


def greedy(state, moves):
    """Takes the card that is worth most now."""
    odd = state.table[state.mover].count("cheese") % 2
    return max(moves, key=lambda c: (5 if odd else 1.5) if c == "cheese" else VALUE[c])


BOTS = {"greedy": greedy}
