MADE_BY_SEATS = (
    "The snowball figure comes largely from the seats, not from leads. Whoever has just moved "
    "looks like a lead that shrinks, and a seat or a bot that gains steadily like one that grows."
)
