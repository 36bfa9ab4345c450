"""What a training has learned: as a bot, and as a file that runs no code when it is read."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sim.engine.contract.rules import GameRules
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.learning.inputs import index_rows
from sim.learning.layout import Layout
from sim.learning.network import FIRST_INPUT, MOST_ROWS, WIDTH, Network, network_of
from sim.learning.policy import Policy, pick, policy_for
from sim.learning.tactics import careful_pick

VERSION = 1  # of the file, and of how it is played: a stored training keeps its moves for ever
LIKELY = 0.4  # of the best move's chance. Below that, a chance is mostly left over from curiosity.
KEPT_READY = 32  # networks, of 2 MB each
_LARGEST = 8 * MOST_ROWS * WIDTH  # bytes of one of the file's arrays


def ready(keys: Any, weights: Any) -> Network:
    net = network_of(keys, weights)
    index_rows(net)
    return net


class Chooser:
    """The bot."""

    def __init__(self, policy: Policy, net: Network) -> None:
        self.policy, self.net = policy, net

    def __call__(self, view: Any, moves: list[Any], dice: Dice) -> Any:
        if len(moves) == 1:
            return moves[0]
        moves, chances, _ = self.policy.weigh(self.net, view, moves, dice)
        # The likely moves keep their proportions, so that it still mixes where that pays.
        least = LIKELY * max(chances)
        chances = [c if c >= least else c * (c / least) * (c / least) for c in chances]
        if self.policy.layout.tactical and not view.__rulesweep_choosers__:
            return moves[careful_pick(self.policy.outlook, view, moves, chances, dice)]
        return moves[pick(chances, dice)]


@dataclass(frozen=True, eq=False)
class Trained:
    keys: Any
    weights: Any
    layout: Layout
    games: int
    improving: bool
    against_random: float
    par: float

    def chooser(self, game: Game, rules: GameRules) -> Chooser:
        return Chooser(policy_for(game, rules, self.layout), _network(self))

    def to_bytes(self) -> bytes:
        """As `numpy.savez` would write it, but with no date in it."""
        about = {name: getattr(self, name) for name in _ABOUT} | self.layout.model_dump()
        text = json.dumps(about | {"version": VERSION}, sort_keys=True).encode()
        arrays = {"about": np.frombuffer(text, "u1"), "keys": self.keys, "weights": self.weights}
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for name, array in arrays.items():
                np.save(member := io.BytesIO(), array, allow_pickle=False)
                info = zipfile.ZipInfo(f"{name}.npy")
                info.create_system = 3
                archive.writestr(info, member.getvalue())
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Trained":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                about = json.loads(_array(archive, "about", "u1").tobytes())
                if about["version"] > VERSION:
                    raise InputError("this training needs a newer rulesweep")
                keys, weights = _array(archive, "keys", "<i8"), _array(archive, "weights", "<f4")
            fits = FIRST_INPUT <= len(keys) <= MOST_ROWS and weights.shape == (*keys.shape, WIDTH)
            if not (fits and keys.ndim == 1 and np.isfinite(weights).all()):
                raise ValueError
            layout = Layout(**{name: about[name] for name in Layout.model_fields})
            return cls(keys, weights, layout, *(kind(about[n]) for n, kind in _ABOUT.items()))
        except InputError:
            raise
        except Exception:  # zipfile, NumPy and json have many kinds between them
            raise InputError("this training is damaged, or was not written by rulesweep") from None


@lru_cache(KEPT_READY)
def _network(trained: Trained) -> Network:
    """Every batch asks for those of all its trainings, and play does not change them."""
    return ready(trained.keys, trained.weights)


_ABOUT = {"games": int, "improving": bool, "against_random": float, "par": float}


def _array(archive: zipfile.ZipFile, name: str, kind: str) -> Any:
    if archive.getinfo(f"{name}.npy").file_size > _LARGEST:
        raise ValueError
    array = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
    if array.dtype != kind:
        raise ValueError
    return array
