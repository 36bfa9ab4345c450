"""A game of pure chance with a tag by seat. Its rules say how the tag is set."""

from typing import Literal

from sim.engine import (
    NOBODY,
    GameRules,
    GameState,
    counter,
    end_turn,
    finish,
    set_teams,
    tag,
    variant,
)

CLANS = ("Dwarves", "Elves", "Orcs", "<b>$1.5 & co$", "Ents")
TURNS = 3  # for each seat


class Rules(GameRules):
    players: int = variant(2, ge=1, le=4, doc="How many play.")
    bonus: int = variant(0, ge=0, doc="Points that Dwarves start with.")
    clans: Literal["dealt", "fixed", "set_up", "first_move", "lot", "won", "earned"] = variant(
        "dealt", doc="How a seat gets its clan."
    )
    sides: Literal["seats", "teams", "together"] = variant("seats", doc="Who wins together.")


class State(GameState):
    clan: list[str | None] = tag("Each seat's clan.", names=CLANS)
    points: list[int] = counter("Points.")


def start(state, rules, rng):
    if rules.clans in ("dealt", "earned"):
        state.clan = rng.sample(CLANS[:-1], rules.players)
    else:
        state.clan = (
            list(CLANS[: rules.players]) if rules.clans == "fixed" else [None] * rules.players
        )
    state.setting_up = rules.clans in ("set_up", "lot")
    if rules.sides != "seats":
        set_teams(
            state, ["ab"[seat % 2 * (rules.sides == "teams")] for seat in range(rules.players)]
        )


def legal_moves(state, rules):
    if state.clan[state.mover] is None and rules.clans in ("set_up", "first_move"):
        return [clan for clan in CLANS[:-1] if clan not in state.clan]
    return list(range(200 if rules.clans == "earned" else 2))


def apply(state, rules, move, rng):
    seat = state.mover
    state.mover = (seat + 1) % rules.players
    if move in CLANS or state.setting_up:
        state.clan[seat] = move if move in CLANS else rng.choice(CLANS[:-1])
    if state.setting_up:
        state.setting_up = None in state.clan
        return
    if move == 199 and state.turns >= rules.players:  # which random play hardly ever finds
        state.clan[seat] = "Ents"
    state.points[seat] += rng.randint(1, 6)
    end_turn(state)
    if state.turns == TURNS * rules.players:
        _finish(state, rules)


def _finish(state, rules):
    points = [
        p + rules.bonus * (c == "Dwarves") for p, c in zip(state.points, state.clan, strict=True)
    ]
    if rules.sides == "together":
        return finish(state, 0 if sum(points) > 11 * rules.players else NOBODY)
    best = [seat for seat in range(rules.players) if points[seat] == max(points)]
    if rules.clans == "won":
        state.clan = ["Dwarves" if seat in best else "Elves" for seat in range(rules.players)]
    return finish(state, best)


def last(moves):
    return moves[-1]


BOTS = {"last": last}
