"""Sittings without a run, for tests."""

from itertools import count
from random import Random

from sim.loading import load_game
from sim.playtest.setting import Setting
from sim.playtest.sitting import Sitting


class Kept(dict):
    """The games by their deal."""

    def keep(self, played, table):
        self[played.deal] = played.model_copy(deep=True)
        return played.deal


def sit(game, players=(None, "random"), stream=1, pictures=True, adviser="random", **rules):
    """`players` also sets the game's rule of that name, if it has one."""
    game = load_game(str(game))
    rules |= {"players": len(players)} if "players" in game.rules_class.model_fields else {}
    setting = Setting(game, game.rules(rules), tuple(players), adviser, stream, Kept())
    return Sitting(setting, pictures)


def act(sitting, action, move=None):
    return sitting.act(action, sitting.view().version, move)


def views_of(sitting, seed=1, most=2000):
    """Every view of a game in which the people move at random."""
    rng, view = Random(seed), sitting.view()
    for shown in count(1):
        yield view
        if view.phase in ("over", "error") or shown == most:
            return
        action = {"choose": "move", "bots": "next", "handover": "ready"}[view.phase]
        view = act(sitting, action, rng.randint(1, len(view.moves)) if view.moves else None)
