"""The numbers that give a bot its manner."""

from typing import NamedTuple


class Style(NamedTuple):
    """The defaults are `scripted`'s. A worth is in dice: losing the round is worth -1."""

    # Reading a bid as a hint: how many of the bidder's dice are taken to match its face.
    trust: float = 0.6  # times the square root of the bidder's dice
    stretch: float = 0.65  # more, for each die by which the bid exceeds the average
    pool_share: float = 0.25  # less, for each die by which a face-up pool exceeds its average
    echo: float = 0.35  # a factor, if the face is that of the bid before
    spill: float = 0.15  # the share of a hint that counts against each other face
    suspicion: float = 0.06  # the chance that the hints mean nothing

    # Expecting a challenge from the next player.
    scepticism: float = 0.15  # dice that it will not credit, times the root of the bidder's dice
    surprise: float = 0.05  # the chance that the rival acts at random

    # Choosing.
    margin: float = 0.25  # standard deviations below the expected count at which bids start
    onward: float = 0.36  # the worth of an unchallenged raise
    onward_odds: float = 1.2  # more, for each unit of its chance of holding
    candour: float = 0.1  # the same, for any raise at a table of three or more
    nerve: float = 0.04  # taken off the worth of a challenge
    patience: float = 0.6  # the chance that leaving a bid to others costs one of them a die
    whim: float = 0.06  # a move this much worse than the best is no longer considered
    bluff: float = 0.1  # the chance of bidding on dice that it does not have
    generosity: float = 0.5  # the chance of helping a player in need


SCRIPTED = Style()
CAUTIOUS = Style(margin=1.0, nerve=-0.1, candour=0.3, bluff=0.02, generosity=0.75)
BOLD = Style(margin=0.0, nerve=0.2, bluff=0.35, generosity=0.0)
