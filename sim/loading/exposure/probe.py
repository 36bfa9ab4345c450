"""Runs the probe of a user's game, so that nothing which happens in it reaches the real games."""

import io
import logging
import random
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from sim.engine.contract.rules import GameRules
from sim.engine.plain.game import PlainGame
from sim.engine.play.game import Game
from sim.loading.exposure.choices import Choices
from sim.loading.exposure.courses import Dealer
from sim.loading.exposure.signs import Signs
from sim.loading.libraries import is_library
from sim.loading.loader import game_files
from sim.loading.names import is_own_game
from sim.loading.sources import Sources
from sim.loading.timeouts import time_limit

MOVES = 3_000  # of one probe, which has half as many again for face-down pieces
SECONDS = 1.5  # of CPU time, for a game whose moves are very slow
MOST_PROBES = 4  # of one game, under different kinds of rules
MOST_FOR_CHOICES = 16  # one switch of many may seal the bids, and these probes are cheaper
_log = logging.getLogger("rulesweep")
Kind = frozenset[tuple[str, Any]]
Evidence = type[Signs] | type[Choices]


class _Probes:
    """What has been found of one sort in one game."""

    def __init__(self) -> None:
        self.found: dict[Kind, list[str]] = {}
        self.too_slow = False


_probes: WeakKeyDictionary[ModuleType, dict[Evidence, _Probes]] = WeakKeyDictionary()


def _kind_of(rules: GameRules) -> Kind:
    """A switch, a choice or a zero may take a deck out of a game. Another number seldom does."""
    values = rules.as_json().items()
    kinds = ((n, bool(v) if isinstance(v, int | float | list) else repr(v)) for n, v in values)
    return frozenset([*kinds, ("", rules.seats > 1)])


def _put_back(modules: dict[str, ModuleType]) -> None:
    """A user's module that stayed would hold data which the real game is never seen to read."""
    for name, module in sys.modules.copy().items():
        if module is not modules.get(name) and isinstance(module, ModuleType):
            file = vars(module).get("__file__") or ""
            if name in modules:
                sys.modules[name] = modules[name]
            elif file.endswith(".py") and not is_library(Path(file)):
                del sys.modules[name]


class _Sink(io.StringIO):
    """Swallows what this thread prints. The watchdog's warning comes from another."""

    def __init__(self) -> None:
        super().__init__()
        self._thread, self._stderr = threading.get_ident(), sys.stderr

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._thread else self._stderr.write(text)


@contextmanager
def _apart() -> Iterator[None]:
    """Keep the game's code quiet, and put back what it may change outside its own modules."""
    modules = sys.modules.copy()
    pythons, numpys, sink = random.getstate(), np.random.get_state(), _Sink()
    random.seed(1)
    np.random.seed(1)
    try:
        with (
            redirect_stdout(sink),
            redirect_stderr(sink),
            np.errstate(all="ignore"),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        _put_back(modules)
        random.setstate(pythons)
        np.random.set_state(numpys)


def _stand_in(game: Game) -> Game:
    """A plain game is loaded again, as it may keep things in its module. Kernels cannot."""
    if not isinstance(game, PlainGame):
        return game.in_python()
    return PlainGame(Sources(game_files(game)[0]).load(), game.name, game.source)


def _probe(game: Game, rules: GameRules, evidence: Evidence, probes: _Probes) -> list[str]:
    signs = None
    try:
        with _apart():
            stand_in = _stand_in(game)
            with time_limit(SECONDS) as stop:
                signs = evidence(Dealer(stand_in, stand_in.rules(rules.as_json()), MOVES, stop))
                try:
                    signs.gather()
                finally:
                    probes.too_slow = bool(stop[0])
    except (Exception, SystemExit):  # a fault of the game's shows in play, where it is explained
        _log.debug("The search for hidden fields in %s broke off.", game.name, exc_info=True)
    return signs.hidden() if signs else []


def _fields(game: Game, rules: GameRules, evidence: Evidence, most: int) -> list[str]:
    """Only the first few kinds of rules are probed. Others get the answer for the most similar."""
    if not game_files(game) or not is_own_game(game.source):
        return []
    probes = _probes.setdefault(game.module, {}).setdefault(evidence, _Probes())
    kind = _kind_of(rules)
    if kind not in probes.found and len(probes.found) < most and not probes.too_slow:
        probes.found[kind] = _probe(game, rules, evidence, probes)
    return list(probes.found[max(probes.found, key=lambda probed: len(probed & kind))])


def seemingly_hidden(game: Game, rules: GameRules) -> list[str]:
    """The fields of a user's game that keep chance for later, such as players[].deck."""
    return _fields(game, rules, Signs, MOST_PROBES)


def chosen_unseen(game: Game, rules: GameRules) -> list[str]:
    """The fields of a user's game that keep a seat's move from the next seat to choose."""
    possible = game.part("redraw") and rules.seats > 1
    return _fields(game, rules, Choices, MOST_FOR_CHOICES) if possible else []
