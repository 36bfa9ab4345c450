import numpy as np

from sim.engine import Rng, copy_of
from sim.engine.contract.records import new_record
from sim.games.bluff import guess
from sim.games.bluff.state import POOL, matches
from tests.games.bluff.table import GAME, position, say


def guesses(table, seat, count):
    rng = new_record(Rng)
    for _ in range(count):
        world = copy_of(table.state)
        GAME.call(guess, world, table.rules.record, seat, rng)
        yield world


def test_a_guess_favours_the_face_that_a_rival_named_and_keeps_what_is_seen():
    table = say(position("2 2 2 2 2 | 3 3 3 3 3", "6"), "bids 4 fives")
    worlds = list(guesses(table, 1, 500))
    fives, twos = (np.mean([matches(w, table.rules, 0, face) for w in worlds]) for face in (5, 2))
    assert fives > 2.2 > twos
    assert all((w.showing[[1, POOL]] == table.state.showing[[1, POOL]]).all() for w in worlds)


def test_a_rival_who_has_said_nothing_may_hold_anything():
    table = say(position("2 2 | 3 3 | 4 4 4 4 4 4"), "bids 3 fives")
    fives = np.mean([matches(world, table.rules, 2, 5) for world in guesses(table, 1, 1000)])
    assert abs(fives - 2) < 0.12
