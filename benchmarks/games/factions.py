"""Realms: gather, build or raid, with factions dealt at random. Most points in 8 rounds wins."""

from sim.engine import NOBODY, GameRules, GameState, counter, end_turn, finish, tag, variant

FACTIONS = {  # Dwarves are meant to be too strong; Orcs to crush Elves
    "Humans": {"gather": 3, "cost": 3, "build": 3, "raid": 1, "wall": 0},
    "Dwarves": {"gather": 3, "cost": 2, "build": 3, "raid": 1, "wall": 1},
    "Elves": {"gather": 4, "cost": 4, "build": 5, "raid": 1, "wall": -1},
    "Orcs": {"gather": 2, "cost": 3, "build": 3, "raid": 3, "wall": 0},
    "Gnomes": {"gather": 3, "cost": 3, "build": 3, "raid": 1, "wall": 3},
}


class Rules(GameRules):
    players: int = variant(2, ge=2, le=4, doc="How many play.")


class State(GameState):
    faction: list[str] = tag("Each seat's faction.", names=tuple(FACTIONS))
    gold: list[int]
    points: list[int] = counter("Points.")


def start(state, rules, rng):
    state.faction = rng.sample(list(FACTIONS), rules.players)
    state.gold = [2] * rules.players


def legal_moves(state, rules):
    me = FACTIONS[state.faction[state.mover]]
    moves = ["gather"] + [("raid", s) for s in range(rules.players) if s != state.mover]
    return moves + (["build"] if state.gold[state.mover] >= me["cost"] else [])


def apply(state, rules, move, rng):
    seat, me = state.mover, FACTIONS[state.faction[state.mover]]
    if move == "gather":
        state.gold[seat] += me["gather"] + rng.randint(-1, 1)
    elif move == "build":
        state.gold[seat] -= me["cost"]
        state.points[seat] += me["build"] + rng.randint(-1, 1)
    else:
        victim = move[1]
        loot = min(
            state.gold[victim],
            max(0, me["raid"] + rng.randint(0, 1) - FACTIONS[state.faction[victim]]["wall"]),
        )
        state.gold[victim] -= loot
        state.gold[seat] += loot
    end_turn(state)
    state.mover = (seat + 1) % rules.players
    if state.turns == 8 * rules.players:
        best = [s for s in range(rules.players) if state.points[s] == max(state.points)]
        finish(state, best[0] if len(best) == 1 else NOBODY)


def standing(state, rules, seat):
    return state.points[seat]
