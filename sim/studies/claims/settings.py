"""Bots and budgets: a claim's own, or else its file's, or else those that suit its game."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from sim.engine.contract.bots import AUTO
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.studies.claims.form import Playing
from sim.sweep.plan import default_games, read_lineup

STRONGER, STRONGER_IN_PYTHON = "mcts:200", "mcts:40"
SMALL = 200  # games: a part of a budget is not cut below this


@dataclass(frozen=True)
class Settings:
    bots: tuple[str, ...]
    budget: int
    stronger_bots: tuple[str, ...]  # empty for no such check
    reading_budget: int | None = None
    stronger_budget: int | None = None
    assumed: bool = True  # nobody has said that the stronger bots are stronger

    @classmethod
    def usual(cls, game: Game) -> Self:
        slow = "scripted" in game.bots and game.holds_gil((game.default_bot,))
        stronger: tuple[str, ...] = ()
        if game.declared_bot in (None, "scripted", AUTO):  # any other may be stronger itself
            with suppress(InputError):  # not every game can be searched
                stronger = (game.bot_name(STRONGER_IN_PYTHON if slow else STRONGER),)
        return cls((game.default_bot,), 5 * default_games(game), stronger)

    def under(self, game: Game, form: Playing) -> Self:
        """With a file's or a claim's keys. Other bots have no stronger ones until it names them."""
        with about("bots"):
            if form.bots == ():
                raise InputError("somebody has to play; name a bot, or leave this key out")
            bots = read_lineup(game, form.bots) if form.bots else self.bots
        as_usual = self.assumed and self.bots == (game.declared_bot,) and bots == ("scripted",)
        stronger = self.stronger_bots if bots == self.bots or as_usual else ()
        if form.stronger_bots is not None:
            with about("stronger_bots"):
                stronger = form.stronger_bots and read_lineup(game, form.stronger_bots)
        return replace(
            self,
            bots=bots,
            budget=form.budget or self.budget,
            stronger_bots=() if stronger == bots else stronger,
            reading_budget=form.reading_budget or self.reading_budget,
            stronger_budget=form.stronger_budget or self.stronger_budget,
            assumed=self.assumed and form.stronger_bots is None,
        )

    def _part(self, own: int | None, divisor: int) -> int:
        return min(own or max(self.budget // divisor, SMALL), self.budget)

    @property
    def for_reading(self) -> int:
        return self._part(self.reading_budget, 4)

    @property
    def for_stronger(self) -> int:
        return self._part(self.stronger_budget, 50)

    @property
    def for_table(self) -> int:
        return self._part(None, 8)


def under_limit(games: int, limit: int | None, usual: int) -> int:
    """`--budget` caps every budget, and above the file's `usual` one raises them in proportion."""
    return games if limit is None else min(max(games, games * limit // usual), limit)
