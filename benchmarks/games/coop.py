"""Flood: keep four districts dry for 12 turns. All win or all lose."""

from sim.engine import NOBODY, Choice, GameRules, GameState, end_turn, finish, set_teams, variant


class Rules(GameRules):
    players: int = variant(2, ge=2, le=4, doc="How many play.")
    difficulty: int = variant(4, ge=0, le=12, doc="Storm cards in the deck.")


class Ending(Choice):
    SAVED = "Everybody wins."
    FLOODED = "Everybody loses."


class State(GameState):
    water: list[int]
    deck: list[tuple]
    at: list[int]


def start(state, rules, rng):
    set_teams(state, ["all"] * rules.players)
    state.water = [1, 1, 1, 1]
    state.at = list(range(rules.players))
    state.deck = [(i % 4, 4 if i < rules.difficulty else 2) for i in range(20)]
    rng.shuffle(state.deck)


def legal_moves(state, rules):
    here = state.at[state.mover]
    return [here, (here + 1) % 4, (here - 1) % 4]


def apply(state, rules, district, rng):
    bail = 3 if district == state.at[state.mover] else 2
    state.at[state.mover] = district
    state.water[district] = max(0, state.water[district] - bail)
    where, rain = state.deck.pop()
    state.water[where] += rain
    end_turn(state)
    state.mover = (state.mover + 1) % rules.players
    if max(state.water) >= 6:
        finish(state, NOBODY, Ending.FLOODED)
    elif state.turns == 12:
        finish(state, 0, Ending.SAVED)


def redraw(state, rules, seat, rng):
    rng.shuffle(state.deck)


def sensible(state, moves):
    """Bails the wettest district in reach."""
    return max(moves, key=lambda d: state.water[d])


BOTS = {"sensible": sensible}
