"""What the pairs of one variant add up to: a ranking, who beats whom, and the best mix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import inf, isfinite
from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path

from sim.stats.contrast import freedom_of, luck_of_sum
from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.json_data import json_data
from sim.stats.luck import welch
from sim.stats.samples import Mean, Sample, by_games
from sim.studies.ladder.scores import Rung
from sim.studies.ladder.together import Measure
from sim.studies.tournament.mix import best_mix, mix_ranges
from sim.studies.tournament.pairs import Alone, Pair
from sim.studies.tournament.schedule import Round

LEAST_EDGE = 1e-3  # that a bot is taken to have where it is shown to have any


def _sum(terms: Sequence[tuple[float, Sample]], plus: float, ends: tuple[float, float]) -> Mean:
    """A weighted sum of samples that come from separate games."""
    value = plus + sum(weight * each.value for weight, each in terms)
    if not isfinite(sum(each.error for _, each in terms)):
        return Mean(value, 0, 1, 0)
    errors = [weight * by_games(each).error for weight, each in terms]
    error, freedom = welch(errors, [freedom_of(each) for _, each in terms])
    games = sum(each.games for _, each in terms)
    return Mean(value, error, games, max(freedom, 1), *ends, luck=luck_of_sum(*terms))


@dataclass
class Standings:
    """Ask for what rests on significance only once the tournament's tests have been adjusted."""

    played: Round
    bots: list[str]
    pairs: dict[tuple[str, str], Pair]  # by bot and rival
    tables: dict[str, Alone] = field(default_factory=dict)  # in a game with one side, by bot
    measure: Measure = "win_rate"  # of those tables
    level: float = LEVEL  # at which all the pairs' bounds hold together 95% of the time

    @property
    def name(self) -> str:
        return self.played.name

    @property
    def places(self) -> int:
        return len(self.played.places)

    @property
    def distinct(self) -> list[Pair]:
        """Without those that only mirror another."""
        return [pair for pair in self.pairs.values() if not pair.mirrors]

    @property
    def rungs(self) -> list[Rung]:
        return [pair.result for pair in self.distinct if isinstance(pair.result, Rung)]

    @property
    def dealt(self) -> bool:
        """Whether a bot had rivals for partners, which holds its score near 50%."""
        return any(rung.seating == "dealt" for rung in self.rungs)

    def rivals(self, bot: str) -> list[str]:
        return [rival for rival in self.bots if rival != bot]

    def strength(self, bot: str) -> Mean:
        """Its mean score against the others. With one side, its mean lead over them."""
        rivals = self.rivals(bot)
        part = 1 / len(rivals)
        if self.tables:
            records = {name: each.record for name, each in self.tables.items()}
            sign = -1 if self.measure == "score" and records[bot].lowest_wins else 1
            weights = {bot: sign} | dict.fromkeys(rivals, -sign * part)
            terms = [(weights[name], records[name].sample(self.measure)) for name in weights]
            return _sum(terms, 0, (-inf, inf))
        if self.places == 2:
            return _sum([(part, self.pairs[bot, rival].sample) for rival in rivals], 0, (0, 1))
        # To be alone may help or hurt any bot, so it counts as much alone as in the crowd.
        alone = [(part / 2, self.pairs[bot, rival].sample) for rival in rivals]
        crowd = [(-part / 2, self.pairs[rival, bot].sample) for rival in rivals]
        return _sum(alone + crowd, 0.5, (0, 1))

    def _score(self, bot: str) -> Estimate:
        if self.tables:
            return self.tables[bot].record.sample(self.measure).estimate()
        if self.places == len(self.bots) == 2:
            return self.pairs[bot, self.rivals(bot)[0]].score
        return self.strength(bot).estimate()

    @cached_property
    def ranking(self) -> dict[str, Estimate]:
        """The best first."""
        order = sorted(self.bots, key=lambda bot: -round(self.strength(bot).value, 12))
        return {bot: self._score(bot) for bot in order}

    def _signs(self, bot: str, rival: str) -> tuple[int, int]:
        return self.pairs[bot, rival].sign, self.pairs[rival, bot].sign

    def beats(self, bot: str, rival: str) -> bool:
        """Whether it is shown to win more than the rival, whichever of them is the one alone."""
        return self._signs(bot, rival) == (1, -1)

    def beaten_by(self, bot: str) -> list[str]:
        return [rival for rival in self.ranking if rival != bot and self.beats(rival, bot)]

    def beaten(self, bot: str) -> list[str]:
        return [rival for rival in self.ranking if rival != bot and self.beats(bot, rival)]

    def when_alone(self, sign: int) -> list[tuple[str, str]]:
        """The pairs of which each does better (1) or worse (−1) alone among the other."""
        return [pair for pair in combinations(self.bots, 2) if self._signs(*pair) == (sign, sign)]

    @property
    def dominant(self) -> str | None:
        return next((b for b in self.bots if len(self.beaten(b)) == len(self.bots) - 1), None)

    @cached_property
    def cycles(self) -> list[list[str]]:
        """A shortest one through each win that is part of any. Each bot beats the next."""
        links = np.array([[a != b and self.beats(a, b) for b in self.bots] for a in self.bots])
        steps, before = shortest_path(links, unweighted=True, return_predecessors=True)
        found = set()
        for last, first in np.argwhere(links & np.isfinite(steps.T)).tolist():
            cycle = [last]
            while cycle[0] != first:
                cycle.insert(0, int(before[first, cycle[0]]))
            start = cycle.index(min(cycle))
            found.add((*cycle[start:], *cycle[:start]))
        return [[self.bots[i] for i in cycle] for cycle in sorted(found, key=lambda c: (len(c), c))]

    def _edges(self, bot: str, rival: str) -> tuple[float, float, float]:
        """The share of the wins above a fair one, and its bounds. One that is not shown is 0."""
        if bot == rival:
            return 0, 0, 0
        rung, sign = self.pairs[bot, rival].result, self.pairs[bot, rival].sign
        assert isinstance(rung, Rung)
        shares = rung.share, *rung.share_bounds(self.level)
        edge, low, high = (share - 1 / self.places for share in shares)
        if not sign:
            return 0, min(low, 0), max(high, 0)
        if sign > 0:
            return edge, max(low, min(edge, LEAST_EDGE)), high
        return edge, low, min(high, max(edge, -LEAST_EDGE))

    @cached_property
    def mix(self) -> dict[str, Estimate]:
        """Each bot's share of the best mix, with the range that the games allow."""
        if self.tables:  # no bot meets another, so the best mix is the best bot
            best = [bot for bot in self.bots if not self.beaten_by(bot)]
            share = Estimate(1 / len(best), float(len(best) == 1), 1.0)
            return {bot: share if bot in best else Estimate(0.0, 0.0, 0.0) for bot in self.bots}
        cells = np.array([[self._edges(a, b) for b in self.bots] for a in self.bots], float)
        edges, lows, highs = cells.transpose(2, 0, 1)
        found = zip(best_mix(edges), mix_ranges(lows, highs, self.places == 2), strict=True)
        return dict(zip(self.bots, (between(share, *ends) for share, ends in found), strict=True))

    def to_json(self) -> dict[str, Any]:
        ranking = [
            {"bot": bot, "score": json_data(score), "beats": self.beaten(bot)}
            for bot, score in self.ranking.items()
        ]
        return {
            "name": self.name,
            "rules": self.played.rules,
            "sides": self.places,
            "pairs": [self.pairs[a, b].to_json() for a in self.bots for b in self.rivals(a)],
            "ranking": ranking,
            "dominant": self.dominant,
            "cycles": self.cycles,
            "mix": {bot: share.value for bot, share in self.mix.items() if share.value},
            "mix_ranges": json_data(self.mix),
            "notes": [*self.played.cautions, *self.played.notes],
        }
