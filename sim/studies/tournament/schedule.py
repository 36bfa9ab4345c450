"""Who meets whom in a tournament. run.json keeps this, so that a report needs no game."""

from typing import Any, Self

from pydantic import BaseModel, ValidationError

from sim.inputs.errors import InputError
from sim.sweep.manifest import Manifest, Variant

KIND = "tournament"


class Meeting(BaseModel):
    """One bot in one place, and its rival in all the others. With one side, a bot by itself."""

    bot: str
    rival: str
    games: dict[str, int]  # by the name of each of the run's variants that hold them

    def matches(self, stored: dict[str, Variant]) -> list[Variant]:
        """An earlier tournament in the same folder may have asked for more games of them."""
        return [stored[name].model_copy(update={"games": n}) for name, n in self.games.items()]


class Round(BaseModel):
    """The meetings under one variant of the rules."""

    name: str
    rules: dict[str, Any]
    places: list[tuple[int, ...]]  # the seats of each side that a bot can hold, from 1
    meetings: list[Meeting]
    notes: list[str]
    cautions: list[str]  # notes that a reader must not miss


class Schedule(BaseModel):
    bots: list[str]
    rounds: list[Round]  # the baseline first

    @property
    def one_sided(self) -> bool:
        return len(self.rounds[0].places) == 1

    @property
    def meetings(self) -> list[Meeting]:
        return [meeting for each in self.rounds for meeting in each.meetings]

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        try:
            return cls.model_validate(manifest.asked)
        except ValidationError:
            raise InputError("the run.json of this tournament is damaged") from None
