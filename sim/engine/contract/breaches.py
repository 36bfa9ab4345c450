"""The ways in which a game or a bot can break the contract."""

from sim.inputs.errors import RulesweepError


class GameError(RulesweepError):
    """A game or a bot broke the contract while it was played."""


class Breach(GameError):
    """A function of a game, named by `part`, returned or left something that it must not."""

    def __init__(self, message: str, part: str = "") -> None:
        super().__init__(message)
        self.part = part
