"""Tournaments whose games are drawn from known chances, without playing any."""

from itertools import combinations, permutations

import numpy as np

from sim.studies.ladder.scores import Rung
from sim.studies.tournament.judging import by_bots, judge
from sim.studies.tournament.pairs import Pair
from sim.studies.tournament.schedule import Round
from sim.studies.tournament.standings import Standings

NAMES = "abcdefghijklmnopqrst"


def circle(ab, bc, ca):
    """The edges by which a beats b, b beats c and c beats a."""
    return np.array([[0, ab, -ca], [-ab, 0, bc], [ca, -bc, 0]])


def standings(rng, edges, games, seats=2, name="default"):
    """`edges[a, b]` is a's share of the wins among b's, less a fair one. No `rng` is no luck."""
    bots, pairs = list(NAMES[: len(edges)]), []
    for a, b in (combinations if seats == 2 else permutations)(range(len(bots)), 2):
        chance = 1 / seats + edges[a][b]
        wins = int(rng.binomial(games, chance)) if rng else round(games * chance)
        pairs.append(
            Pair(bots[a], bots[b], Rung(bots[a], bots[b], seats, wins, games - wins, 0, 0), [])
        )
        if seats == 2:
            mirror = Rung(bots[b], bots[a], seats, games - wins, wins, 0, 0)
            pairs.append(Pair(bots[b], bots[a], mirror, [], mirrors=pairs[-1]))
    places = [(seat + 1,) for seat in range(seats)]
    played = Round(name=name, rules={}, places=places, meetings=[], notes=[], cautions=[])
    return Standings(played, bots, by_bots(pairs))


def tournament(rng, *variants, games=400, seats=2):
    return judge([standings(rng, e, games, seats, f"v{i}") for i, e in enumerate(variants)])
