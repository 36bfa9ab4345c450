"""How often perfect play wins games/coop.py with two players, by dynamic programming."""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np

DISTRICTS, FLOOD, CARDS, TURNS = 4, 6, 20, 12
_SHAPE = (FLOOD,) * DISTRICTS
_LOST = FLOOD**DISTRICTS  # the number after those of all levels of water


def _changed(district: int, by: int) -> Any:
    """For the number of each level of water, that of the level after this change."""
    water = np.indices(_SHAPE).reshape(DISTRICTS, -1)
    water[district] = np.maximum(water[district] + by, 0)
    after = np.ravel_multi_index(tuple(water), _SHAPE, mode="clip")
    return np.where(water[district] >= FLOOD, _LOST, after)


def best_chance(difficulty: int) -> float:
    """For players who count the cards, and do not know their order."""
    copies = Counter((i % DISTRICTS, 4 if i < difficulty else 2) for i in range(CARDS))
    rains = [_changed(*card) for card in copies]
    bails = {(at, by): _changed(at, -by) for at in range(DISTRICTS) for by in (2, 3)}

    @cache
    def chances(deck: tuple[int, ...]) -> Any:
        """By where the mover stands, where the other does, and the water."""
        found = np.zeros((DISTRICTS, DISTRICTS, _LOST + 1), np.float32)
        if sum(deck) == CARDS - TURNS:
            found[..., :_LOST] = 1
            return found
        bailed: Any = sum(
            count / sum(deck) * chances((*deck[:i], count - 1, *deck[i + 1 :]))[..., rains[i]]
            for i, count in enumerate(deck)
            if count
        )
        for here in range(DISTRICTS):
            steps = ((here, 3), ((here + 1) % DISTRICTS, 2), ((here - 1) % DISTRICTS, 2))
            found[here, :, :_LOST] = np.max([bailed[:, s[0]][:, bails[s]] for s in steps], axis=0)
        return found

    return float(chances(tuple(copies.values()))[0, 1, np.ravel_multi_index((1,) * 4, _SHAPE)])
