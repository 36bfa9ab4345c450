"""Bluff written slowly and plainly, as a generator of questions. It shares no code with the game.

`play` yields a Question and is sent the answer. `roll(hand, n)` supplies n dice for a seat, from
0, or for "pool".
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache


@dataclass
class Question:
    seat: int
    choices: list  # one entry for each choice that the random bot weighs


@dataclass
class Reference:
    rules: dict
    roll: object
    turns: int = 0
    winner: int | None = None
    bids: int = 0
    right_challenges: int = 0
    gifts: int = 0
    losers: list = field(default_factory=list)

    def __post_init__(self):
        rules = self.rules
        self.dice = list(rules["start_dice"] or [rules["dice"]] * rules["players"])
        self.chips, self.out_round = [0] * len(self.dice), [0] * len(self.dice)
        self.standings = [list(self.dice)]

    def clockwise_from(self, seat):
        seats = list(range(len(self.dice)))
        return [other for other in seats[seat:] + seats[:seat] if self.dice[other]]

    def others(self, seat):
        return [other for other in self.clockwise_from(seat) if other != seat]

    def raises(self, bid):
        in_play = sum(self.dice) + len(self.pool)
        faces = range(2 if self.rules["wild_ones"] else 1, self.rules["faces"] + 1)
        bids = [(count, face) for count in range(1, in_play + 1) for face in faces]
        return [other for other in bids if bid is None or other > bid]

    def raise_or(self, word, seat, bid):
        """Returns the new bid, or None."""
        self.turns += 1
        raises, rerolls = self.raises(bid), self.pool and self.rules["pool_reroll"] == "bid"
        blind = rerolls and self.rules["pool_visible"]
        answer = yield Question(seat, [*(["raise"] * len(raises) if blind else raises), word])
        if answer == word:
            return None
        if rerolls:
            self.pool = self.roll("pool", len(self.pool))
        return (yield Question(seat, raises)) if blind else answer

    def bidding(self, opener):
        """Returns the last bid, its bidder and its challenger."""
        self.turns += 1
        bidder, bid = opener, (yield Question(opener, self.raises(None)))
        while True:
            self.bids += 1
            believing = self.rules["believe_round"]
            speakers = self.others(bidder) if believing else self.others(bidder)[:1]
            for seat in speakers if believing else []:
                self.turns += 1
                if (yield Question(seat, ["believe", "doubt"])) == "doubt":
                    return bid, bidder, seat
            for seat in speakers:
                raised = yield from self.raise_or("pass" if believing else "challenge", seat, bid)
                if raised:
                    bid, bidder = raised, seat
                    break
            else:
                return bid, bidder, speakers[-1]

    def one_round(self, opener):
        """Returns its winner and its loser."""
        live, rules = self.clockwise_from(0), self.rules
        hands = [self.roll(seat, self.dice[seat]) for seat in live]
        self.pool = self.roll("pool", len(live) if rules["pool"] == "players" else rules["pool"])
        (count, face), bidder, challenger = yield from self.bidding(opener)
        shown = [die for hand in [*hands, self.pool] for die in hand]
        holds = sum(die == face or (rules["wild_ones"] and die == 1) for die in shown) >= count
        winner, loser = (bidder, challenger) if holds else (challenger, bidder)
        self.right_challenges += not holds
        self.last_dice = (self.dice[winner], self.dice[loser])
        self.losers.append(loser)
        for seat in live:
            self.chips[seat] -= rules["stake"]
            self.chips[winner] += rules["stake"]
        self.dice[loser] -= 1
        self.dice[winner] += 1 if rules["eating"] else 0
        if self.dice[loser] == 0:
            self.out_round[loser] = len(self.losers)
        return winner, loser

    def giving(self, opener):
        for seat in self.clockwise_from(opener):
            if self.dice[seat] > 1:
                gifts = [f"give {other}" for other in self.others(seat)]
                answer = yield Question(seat, ["keep", *gifts])
                if answer != "keep":
                    self.dice[seat] -= 1
                    self.dice[int(answer.split()[1])] += 1
                    self.gifts += 1

    def play(self):
        opener, over = 0, False
        while not over:
            winner, loser = yield from self.one_round(opener)
            opener = self.clockwise_from(
                winner if self.rules["next_opener"] == "winner" else loser
            )[0]
            self.winner = None if self.others(winner) else winner
            over = self.winner is not None or len(self.losers) == self.rules["max_rounds"]
            if self.rules["help"] and not over:
                yield from self.giving(opener)
            before = self.standings[-1]
            self.standings.append(
                [now if was else None for now, was in zip(self.dice, before, strict=True)]
            )


@cache
def coin_toss_chance(dice):
    """Seat 0's chance of outlasting the rest, if each live seat is equally likely to lose a die."""
    live = [seat for seat, held in enumerate(dice) if held]
    if len(live) == 1 or not dice[0]:
        return Fraction(live == [0])
    after = [tuple(held - (seat == loser) for seat, held in enumerate(dice)) for loser in live]
    return sum(map(coin_toss_chance, after)) / len(live)
