"""Shorthand for setting up and playing Bluff in tests."""

import numpy as np

from sim.engine.play.batch import Batch
from sim.loading import load_game

GAME = load_game("bluff")
_POSITION_KEYS = ("bid", "to_move", "bidder", "phase")


def position(hands, pool="", **given):
    """Hands are written as "1 5 5 | 2 3", with nothing for a seat that is out."""
    dice = [[int(die) for die in hand.split()] for hand in hands.split("|")]
    place = {key: given.pop(key) for key in _POSITION_KEYS if key in given}
    shared = [int(die) for die in pool.split()]
    rules = {"start_dice": [max(len(hand), 1) for hand in dice], "pool": len(shared)} | given
    return GAME.position(GAME.rules(rules), {"hands": dice, "pool": shared} | place)


def options(table):
    return [table.describe(move) for move in table.legal_moves()]


def say(table, *phrases):
    """Make the moves whose descriptions begin with these phrases."""
    for phrase in phrases:
        table.apply(next(m for m in table.legal_moves() if table.describe(m).startswith(phrase)))
    return table


def held(table):
    return table.state.held[: table.rules.seats].tolist()


def play(games, bots="scripted", batch=None, **given):
    """The last bot fills the remaining seats."""
    rules, names = GAME.rules(given), bots.split()
    line_up = (*names, *names[-1:] * rules.seats)[: rules.seats]
    played = GAME.play(Batch(rules, line_up, end=games, **(batch or {})))
    assert played.fault is None
    return played


def win_share(games, bots, **given):
    """The first bot's, with seats rotated."""
    winners = play(games, bots, {"rotate": True}, **given).rows["winner"]
    return np.mean(winners == np.arange(games) % GAME.rules(given).seats)
