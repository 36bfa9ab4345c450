"""Rock, paper, scissors for any number, with known odds.

With chance `skill` the hands decide, and otherwise any seat wins. A hand gets a point for each one
that it beats, and `crowding` points for each like itself. Lots are drawn among the best.
"""

from sim.engine import GameRules, GameState, at_once, end_turn, finish, variant

TITLE = "Hands <b>up</b> $5$"
BEATS = {("paper", "rock"), ("scissors", "paper"), ("rock", "scissors")}


class Rules(GameRules):
    players: int = variant(2, ge=2, le=5)
    skill: float = variant(0.6, ge=0, le=1)
    blunt: bool = variant(False, doc="Whether paper beats scissors, too.")
    crowding: int = variant(0)


class State(GameState):
    pass


def start(state, rules, rng):
    at_once(state, range(rules.players))


def legal_moves(state, rules):
    return ["rock", "paper", "scissors"]


def apply(state, rules, hands, rng):
    beats = BEATS ^ {("scissors", "paper"), ("paper", "scissors")} if rules.blunt else BEATS
    points = {
        seat: sum(
            ((own, other) in beats) + rules.crowding * (own == other) for other in hands.values()
        )
        for seat, own in hands.items()
    }
    least = max(points.values()) if rng.random() < rules.skill else min(points.values())
    end_turn(state)
    finish(state, rng.choice([seat for seat in points if points[seat] >= least]))


def always(hand):
    return lambda: hand


BOTS = {hand: always(hand) for hand in ("rock", "paper", "scissors")}
BOTS |= {"stone": always("rock"), "flint": always("rock")}
