"""A game that nobody watches, so that no person's move has to wait for the compiler."""

from contextlib import suppress
from random import Random

from sim.playtest.match import Match
from sim.playtest.offers import offer
from sim.playtest.seats import seats_of
from sim.playtest.setting import Setting
from sim.playtest.sight import Reader
from sim.playtest.witness import Witness

MOST_MOVES, LOOKS_EVERY = 120, 20


def rehearse(setting: Setting, pictures: bool) -> None:
    """What people are shown may call kernels that play never calls on their own."""
    if not setting.game.runs_compiled:
        return
    with suppress(Exception):  # it will be shown if it happens to a person
        match, rng = Match(setting, deal=-1), Random(0)
        reader = Reader(match.table)
        while not match.table.over and len(match.moves) < MOST_MOVES:
            legal = match.table.legal_moves()
            match.make(rng.randrange(len(legal)), 0)
            if len(match.moves) % LOOKS_EVERY == 1 or match.table.over:
                witness = Witness(match, reader, max(match.mover, 0), pictures)
                witness.position()
                seats_of(setting, match.table, witness.seat, witness.sight())
                if not match.table.over:
                    offer(witness.sight())
