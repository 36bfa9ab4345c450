"""With teams, a lead is a team's. This turns tables by seat into tables by side."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.stats.samples import Floats

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Teams:
    """Who plays with whom in some games, as those ended. Without a team, a seat is its own side."""

    members: Flags  # sides by seats by games; a game's sides are in the order of their first seats
    lineups: Ints  # by game; equal where every seat's team is, and 0 without teams
    shared: bool = False  # whether partners always have the same standing

    @property
    def sides(self) -> Ints:
        """How many each game has."""
        return self.members.any(axis=1).sum(axis=0)

    def only(self, games: Flags) -> "Teams":
        return replace(self, members=self.members[:, :, games], lineups=self.lineups[games])

    def any_of(self, marked: Flags, game: Ints) -> Flags:
        """The sides with a marked seat. `game` has each column's game."""
        return np.array([(side[:, game] & marked).any(axis=0) for side in self.members])

    def seeing(self, standings: Floats, game: Ints) -> "Teams":
        """With `shared` as these standings show it."""
        apart = self._highest(standings, game) + self._highest(-standings, game)
        return replace(self, shared=not (apart > 0).any())

    def standings(self, by_seat: Floats, game: Ints) -> Floats:
        """The standing that partners share, or else their mean. NaN once they are all out.

        In a mean, a seat that is out keeps its last standing, or its team would gain by losing it.
        """
        by_seat = np.where(np.isfinite(by_seat), by_seat, np.nan)
        highest = self._highest(by_seat, game)
        if self.shared:
            return highest
        known = ~np.isnan(by_seat) | (np.diff(game, prepend=-1) != 0)
        latest = np.maximum.accumulate(known * np.arange(len(game)), axis=1)
        kept = np.take_along_axis(by_seat, latest, axis=1)
        counted = [side[:, game] & ~np.isnan(kept) for side in self.members]
        means = [kept.sum(axis=0, where=its) / np.maximum(its.sum(axis=0), 1) for its in counted]
        return np.where(np.isnan(highest), np.nan, means)

    def _highest(self, by_seat: Floats, game: Ints) -> Floats:
        return np.array(
            [np.fmax.reduce(np.where(side[:, game], by_seat, np.nan)) for side in self.members]
        )


def read_teams(stored: pl.Series, seats: int) -> Teams | None:
    """From each game's teams by seat. None if no game has any."""
    if not stored.count():
        return None
    by_game = stored.list.join("\n").fill_null("").to_list()
    places = {lineup: place for place, lineup in enumerate(dict.fromkeys(["", *by_game]))}
    sides = np.array([range(seats), *(_sides(each.split("\n")) for each in list(places)[1:])])
    lineups = np.array([places[lineup] for lineup in by_game])
    of_seat = sides[lineups].T
    return Teams(of_seat == np.arange(of_seat.max() + 1)[:, None, None], lineups)


def _sides(teams: list[str]) -> list[int]:
    names = list(dict.fromkeys(teams))
    return [names.index(team) for team in teams]
