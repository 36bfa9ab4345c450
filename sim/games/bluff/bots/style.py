"""The numbers that tell `scripted`, `cautious` and `bold` apart.

`odds` uses those for reading a bid, `move_values` those for a raise, and `scripted` the rest.
"""

from typing import NamedTuple


class Style(NamedTuple):
    """The defaults are `scripted`'s. A value is in dice: losing the round is worth -1."""

    # Reading a bid as a hint: how many of the bidder's dice are taken to match its face.
    trust: float = 0.55  # times the square root of the bidder's dice
    stretch: float = 1.2  # more, for each die by which the bid exceeds the average
    pool_share: float = 0.35  # less, for each die by which a face-up pool exceeds its average
    echo: float = 0.45  # a factor, if the face is that of the bid before
    spill: float = 0.1  # the share of a hint that counts against each other face
    suspicion: float = 0.17  # the chance that the hints mean nothing

    # The value of a raise that is not challenged, shared among the rivals.
    surprise: float = 0.08  # the chance that the next player challenges or not at random
    onward: float = 0.5
    onward_odds: float = 0.9  # more, times the chance that it holds
    pressure: float = 1.5  # more again, times the chance that it would have been challenged
    candour: float = 0.15  # for naming a face of which the hand has more than its share

    # Choosing.
    margin: float = 1.0  # bids start this many standard deviations below the average count
    nerve: float = -0.03  # taken off the value of a challenge
    believe_value: float = 0.3  # with "I believe": the value of leaving a challenge to the others
    pass_value: float = 0.05  # and of leaving a raise to them
    tolerance: float = 0.17  # a move this much worse than the best is never chosen
    bluff: float = 0.3  # the chance of choosing a raise with `daring` in place of `tolerance`
    daring: float = 0.5
    generosity: float = 0.5  # the chance of helping a player in need


SCRIPTED = Style()
CAUTIOUS = Style(margin=1.8, nerve=-0.15, candour=0.3, tolerance=0.1, bluff=0.05, generosity=0.75)
BOLD = Style(margin=0.2, nerve=0.15, pass_value=-0.05, bluff=0.6, daring=0.9, generosity=0.0)
