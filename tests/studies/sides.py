"""A tug of war with known odds. Each player picks a number, and a side pulls with their mean.

With chance `skill` the strongest side wins. Otherwise the last seat's side wins with chance `tilt`,
and else any side does. One side alone wins with chance `tilt` + `skill` × its pull.
"""

from sim.engine import (
    NOBODY,
    GameRules,
    GameState,
    end_turn,
    finish,
    finish_by_score,
    hides_nothing,
    set_teams,
    variant,
)

TITLE = "Tug <i>of</i> $war$"


class Rules(GameRules):
    teams: str = variant("abab", doc="A letter a seat. Capitals play without teams.")
    dealt: bool = variant(False)
    skill: float = variant(0.5, ge=0, le=1)
    tilt: float = variant(0.0, ge=0, le=1)
    ties: bool = variant(False, doc="Whether the strongest sides share the win.")
    points: int = variant(0, ge=-1, le=1, doc="One side plays for a high or a low score.")

    @property
    def seats(self):
        return len(self.teams)


@hides_nothing  # or the guess at hidden fields adds a note, unless earlier tests have used it up
class State(GameState):
    picks: list[int]
    sides: list[str]


def start(state, rules, rng):
    state.picks, state.sides = [], list(rules.teams)
    if rules.dealt:
        rng.shuffle(state.sides)
    if rules.teams.islower():
        set_teams(state, state.sides)


def legal_moves(state, rules):
    return [0, 1, 2]


def apply(state, rules, move, rng):
    state.picks.append(move)
    end_turn(state)
    if len(state.picks) < rules.seats:
        state.mover += 1
        return
    sides, pulls = state.sides, {}
    for side, pick in zip(sides, state.picks, strict=True):
        pulls[side] = pulls.get(side, 0) + pick / 2 / sides.count(side)
    if rules.points:
        score = rules.points * (10 * pulls[sides[0]] + rng.randint(1, 6))
        finish_by_score(state, [score] * rules.seats, lowest_wins=rules.points < 0)
    elif len(pulls) == 1:
        finish(state, 0 if rng.random() < rules.tilt + rules.skill * pulls[sides[0]] else NOBODY)
    elif rng.random() < rules.skill:
        best = [sides.index(side) for side in pulls if pulls[side] > max(pulls.values()) - 1e-9]
        finish(state, best if rules.ties else rng.choice(best))
    else:
        finish(state, sides.index(sides[-1] if rng.random() < rules.tilt else rng.choice([*pulls])))


def low(state):
    return 0


def middle(state):
    return 1


def scripted(state):
    return 2


def twin(state):
    return 2


BOTS = {"low": low, "middle": middle, "scripted": scripted, "twin": twin}
