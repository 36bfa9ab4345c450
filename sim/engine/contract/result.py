"""How a game came out."""

from typing import NamedTuple


class Result(NamedTuple):
    """Who won a game that is over, and how it ended."""

    winners: tuple[int, ...]  # seats as people count them, from 1; none in a draw or if unfinished
    ending: str  # the name of one of the game's endings, or "unfinished"

    @property
    def finished(self) -> bool:
        return self.ending != "unfinished"

    @property
    def winner(self) -> int | None:
        """The one seat that won, as a table, a stored game and JSON give it."""
        return self.winners[0] if len(self.winners) == 1 else None
