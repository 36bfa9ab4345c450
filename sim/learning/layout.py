"""What a survey has found out about a game's state. It is stored with each training."""

from functools import cached_property

from pydantic import BaseModel, ConfigDict

BY_SEAT, BOARD, ROW, PILE = "by seat", "board", "row", "pile"  # what a list can be
LONGEST_ROW = 4  # such as a trick. Each of its places is read, from either end.


class Layout(BaseModel):
    model_config = ConfigDict(frozen=True)

    lists: tuple[tuple[str, str], ...] = ()  # each one's address and kind; any other is a PILE
    guesses: tuple[str, ...] = ()  # the places that `redraw` mostly makes up, which are not read
    tactical: bool = False  # whether it hides nothing, and can be won by a move without chance

    @cached_property
    def kinds(self) -> dict[str, str]:
        return dict(self.lists)
