import numpy as np
import pytest

from sim.stats.coin_toss import against_coin
from tests.stats.made_up import table


def duels(feedback):
    """Two players with three chips each; the loser of a toss pays the winner one."""
    rng, games = np.random.default_rng(1), []
    for _ in range(2000):
        held = [3]
        while 0 < held[-1] < 6:
            held.append(held[-1] + (1 if rng.random() < 0.5 + feedback * (held[-1] - 3) else -1))
        games.append((1 if held[-1] else 2, [[float(mine), 6.0 - mine] for mine in held]))
    winners, standings = zip(*games, strict=True)
    return table(winner=winners, standings=standings).lazy()


def share_of_chips(standings, rules):
    return [held / 6 for held in standings]


def test_real_coin_tosses_lie_on_the_coin_toss_line():
    points = against_coin(duels(0), share_of_chips, None)
    assert [fair for fair, _ in points] == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6])
    assert all(won.low <= round(fair, 9) <= won.high for fair, won in points)


def test_a_snowball_bends_away_from_the_coin_toss_line():
    (behind, lost), *_, (ahead, won) = against_coin(duels(0.08), share_of_chips, None)
    assert lost.high < behind and won.low > ahead
