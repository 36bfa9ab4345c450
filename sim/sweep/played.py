"""A game that people played, as it is stored."""

from typing import Literal

from pydantic import BaseModel

from sim.engine.play.game import Table


class PlayedMove(BaseModel):
    seat: int  # from 1
    turn: int  # from 1; 0 during the set-up
    choice: int  # its place among `Table.legal_moves`
    options: int  # the distinct legal moves
    words: str  # as an onlooker would have it, secrets and all
    seconds: float  # from when the choice was shown, or the bot was asked, until it was made
    # False if `seconds` is no fair measure of a person's thought: the move followed an undo or a
    # hint, or was piped in from a file.
    timed: bool = True

    def make_again(self, table: Table, same_words: bool) -> bool:
        """False if it cannot be made. After an edit, only its words tell that it is the same."""
        legal = table.legal_moves()
        if not 0 <= self.choice < len(legal) or table.state.mover != self.seat - 1:
            return False
        if same_words and table.describe(legal[self.choice]) != self.words:
            return False
        table.apply(legal[self.choice])
        return True


class PlayedGame(BaseModel):
    """The moves that stand, without those that were undone."""

    stream: int  # `Game.table(rules, stream, deal)` is its start
    deal: int
    players: list[str | None]  # each seat's bot, or None for a person
    moves: list[PlayedMove] = []
    undos: int = 0
    hints: int = 0
    status: Literal["open", "over", "failed"] = "open"  # one that was left stays open
    error: str = ""  # why it failed
