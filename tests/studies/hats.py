"""Each player is dealt a hat and rolls a die. The highest roll wins, and red adds `bonus` to it."""

from sim.engine import GameRules, GameState, at_once, end_turn, finish_by_score, tag, variant

HATS = ("red", "blue", "<b>$1.5$", "green")


class Rules(GameRules):
    players: int = variant(2, ge=2, le=4)
    hats: int = variant(3, ge=2, le=4, doc="How many kinds there are.")
    bonus: int = variant(0, ge=-6, le=6)
    together: bool = variant(False, doc="Whether all move at once.")
    picked: bool = variant(False, doc="Whether the first player picks a hat.")


class State(GameState):
    hat: list[str] = tag("Each seat's hat.", names=HATS)
    brim: list[int] = tag("The width of each seat's brim.")


def start(state, rules, rng):
    state.hat = [rng.choice(HATS[: rules.hats]) for _ in range(rules.players)]
    state.brim = [rng.choice((7, 8)) for _ in range(rules.players)]
    if rules.together:
        at_once(state, range(rules.players))


def legal_moves(state, rules):
    return list(HATS[: rules.hats])


def apply(state, rules, move, rng):
    end_turn(state)
    if rules.picked and state.turns == 1:
        state.hat[0], state.mover = move, 1
    else:
        finish_by_score(state, [rng.randint(1, 6) + rules.bonus * (h == "red") for h in state.hat])
