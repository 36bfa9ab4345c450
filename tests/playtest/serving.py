"""A server of the test's own, on a free port of 127.0.0.1."""

from contextlib import contextmanager
from threading import Thread

from sim.loading import load_game
from sim.playtest.setting import Setting
from sim.playtest.sitting import Sitting
from sim.playtest.web.server import Server
from tests.playtest.sittings import Kept


def sit(game, seats=(None, "random"), notes=(), **rules):
    """Here `players` is a rule of the game."""
    game = load_game(str(game))
    return Sitting(Setting(game, game.rules(rules), seats, "random", 1, Kept(), notes=notes))


@contextmanager
def serving(sitting, port=None):
    with Server(sitting, port) as server:
        thread = Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
