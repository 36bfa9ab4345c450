"""Listens on 127.0.0.1, with a thread for each connection."""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from socketserver import TCPServer, ThreadingMixIn
from threading import Lock
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from sim.inputs.errors import InputError
from sim.playtest.web.routes import Playable, routes

HOST = "127.0.0.1"
LAST_MOVE_SECONDS = 5  # how long Ctrl-C waits for a move that is being made and stored


class Connection(WSGIRequestHandler):
    timeout = 30  # seconds of silence, after which it is dropped
    disable_nagle_algorithm = True  # or the body could wait 40 ms for the headers' ACK
    error_content_type = "text/plain"
    error_message_format = "%(code)d %(explain)s"

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not listed in the terminal."""


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # Windows would let us share a port that is in use

    def __init__(self, sitting: Playable, port: int | None = None) -> None:
        if port and not 0 < port < 65536:
            raise InputError(f"port {port} does not exist; choose one from 1024 to 65535")
        try:
            super().__init__((HOST, port or 0), Connection)
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise InputError(
                f"cannot serve on port {port or 0}: {cause}; "
                "choose another with --port, or leave that out for any free one"
            ) from None
        self.lock = Lock()
        self.address = f"http://{HOST}:{self.server_port}/"
        self.set_app(routes(sitting, self.lock, self.server_port))

    def server_bind(self) -> None:
        """As inherited, but without looking up this machine's name, which can take seconds."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = HOST, self.server_address[1]
        self.setup_environ()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a silent or vanished client is no news
            super().handle_error(request, client_address)


def serve(sitting: Playable, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C, and then return. `announce` gets the address once it can be opened."""
    with Server(sitting, port) as server, suppress(KeyboardInterrupt):
        announce(server.address)
        server.serve_forever()
    with suppress(KeyboardInterrupt):
        server.lock.acquire(timeout=LAST_MOVE_SECONDS)  # for good: no further move is begun
