"""Bluff's parameters, and the tables that follow from them.

A `derived` table is worked out once for a variant, so that the kernels only look things up.
"""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from sim.engine import (
    MAX_SEATS,
    Choice,
    Floats,
    GameRules,
    InputError,
    Ints,
    derived,
    limit,
    reading,
    setup,
    variant,
)

MAX_FACES = 20
MAX_HELD = 100  # by all the players together
MAX_POOL = 20
MAX_IN_PLAY = MAX_HELD + MAX_POOL
MAX_BID = MAX_IN_PLAY * MAX_FACES


class Opener(Choice):
    WINNER = "The round's winner opens the next round."
    LOSER = "The round's loser opens the next round, or the next live player if the loser is out."


class Reroll(Choice):
    ROUND = "The pool is rolled once a round."
    BID = "The pool is also rolled after each decision to raise, before the bid is named."


class Rules(GameRules):
    players: int = variant(4, ge=2, le=MAX_SEATS, doc="How many play.")
    dice: int = variant(5, ge=1, le=10, doc="Dice that each player starts with.")
    faces: int = variant(6, ge=2, le=MAX_FACES, doc="Faces on a die.")
    wild_ones: bool = variant(True, doc="A 1 counts as any face, and nobody may bid on ones.")
    pool: Annotated[int, Field(ge=0, le=MAX_POOL)] | Literal["players"] = variant(
        0, doc="Ownerless dice that count toward bids: a number, or one for each live player."
    )
    believe_round: bool = variant(
        False, doc="The others answer each bid in turn, and may raise only once all believe it."
    )
    stake: int = variant(
        0, ge=0, le=10**9, doc="Chips that each live player bets on a round. They decide nothing."
    )
    eating: bool = variant(False, doc="The round's winner takes the die that the loser gives up.")
    help: bool = variant(False, doc="Between rounds, each player may give a die to another.")
    next_opener: Opener = variant("winner", doc="Who opens the next round.")
    start_dice: tuple[int, ...] | None = setup(
        None, doc="Each seat's dice at the start, such as [1,4]. It replaces players and dice."
    )
    pool_visible: bool = reading(True, doc="Whether the pool lies face up.")
    pool_reroll: Reroll = reading("round", doc="Whether the pool is rolled again for each raise.")
    max_rounds: int = limit(5000, ge=1, doc="Rounds after which the game is unfinished.")

    @model_validator(mode="after")
    def _seat_start_dice(self) -> Self:
        if self.start_dice is None:
            return self
        if not 2 <= len(self.start_dice) <= MAX_SEATS:
            raise InputError(
                f"start_dice needs one count for each of 2 to {MAX_SEATS} seats, such as [1,4]"
            )
        if min(self.start_dice) < 1:
            raise InputError("start_dice: every seat needs at least one die")
        if sum(self.start_dice) > MAX_HELD:
            raise InputError(f"start_dice: the players can hold at most {MAX_HELD} dice in all")
        vars(self)["players"] = len(self.start_dice)  # the model is frozen
        return self

    def notes(self) -> list[str]:
        cautions = {
            "Eating is played here without believe_round, although the class that tried it "
            "advises using the two only together.": self.eating and not self.believe_round,
            "Nothing rewards a gift, so results with help depend on the bots' stated generosity. "
            "While three or more are in, a scripted player with the most dice gives one, half of "
            "the time, to the poorest player, if that player has one or two dice and is at least "
            "two behind. A search bot never gives.": self.help,
            "With two faces and wild ones every bid is true, so the opener wins each round with "
            "the highest bid.": self.wild_ones and self.faces == 2,
        }
        return [note for note, applies in cautions.items() if applies]

    @derived("i1", (MAX_SEATS,))
    def dealt(self) -> tuple[int, ...]:
        """Each seat's dice at the start."""
        return self.start_dice or (self.dice,) * self.players

    @derived("i1", (MAX_SEATS + 1,))
    def pool_for(self) -> list[int]:
        """Dice in the pool, by the number of live players."""
        return [live if self.pool == "players" else self.pool for live in range(MAX_SEATS + 1)]

    @derived("?")
    def rerolls(self) -> bool:
        """Whether there is a pool that a raise rolls again."""
        return self.pool != 0 and self.pool_reroll == Reroll.BID

    @derived()
    def lowest_face(self) -> int:
        """The lowest face that may be bid."""
        return 2 if self.wild_ones else 1

    @derived()
    def bids_a_count(self) -> int:
        """How many faces may be bid."""
        return self.faces - self.lowest_face + 1

    @derived("i1", (MAX_BID + 1,))
    def bid_count(self) -> Ints:
        """The count of each bid. Bids are numbered from 1, so that a raise is a larger number."""
        return (np.arange(MAX_IN_PLAY * self.bids_a_count + 1) - 1) // self.bids_a_count + 1

    @derived("i1", (MAX_BID + 1,))
    def bid_face(self) -> Ints:
        """The face of each bid. Bid 0, which every opening tops, is none of the highest face."""
        bids = np.arange(MAX_IN_PLAY * self.bids_a_count + 1)
        return (bids - 1) % self.bids_a_count + self.lowest_face

    @derived("f8")
    def match_chance(self) -> float:
        """The chance that an unseen die counts toward a bid."""
        return (2 if self.wild_ones else 1) / self.faces

    @derived("f4", (MAX_IN_PLAY + 1, MAX_IN_PLAY + 2))
    def at_least(self) -> Floats:
        """The binomial odds: [n, k] is the chance that k or more of n unseen dice match."""
        table, hit = np.zeros((MAX_IN_PLAY + 1, MAX_IN_PLAY + 2)), self.match_chance
        table[:, 0] = 1
        # One more die either matches, and then k - 1 of the others will do, or it does not.
        for n in range(MAX_IN_PLAY):
            table[n + 1, 1:] = hit * table[n, :-1] + (1 - hit) * table[n, 1:]
        return np.where(table < 1e-20, 0, table)  # subnormal numbers are slow to multiply
