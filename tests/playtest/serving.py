"""A server of the test's own, on a free port of 127.0.0.1."""

from contextlib import contextmanager
from threading import Thread

from sim.playtest.web.server import Server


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
