"""What the server answers: the page's files, `GET /view` and `POST /act`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import PurePath
from threading import Lock, Thread
from time import sleep
from typing import Protocol

from bottle import Bottle, HTTPError, request, response

from sim.engine.contract.presentation import SEAT_COLOURS
from sim.playtest.view import Action, Refused, View
from sim.playtest.web.guards import HEADERS, read_order, refuse_strangers

SHARED_WITH_REPORTS = ("style.css", "shapes.js")
SENDING = 0.02  # seconds in which an answer goes out before other work begins
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class Playable(Protocol):
    """What the server needs of a `Sitting`."""

    def view(self) -> View: ...

    def act(self, action: Action, version: int, move: int | None = None) -> View: ...

    def work_ahead(self) -> bool: ...


def page_files() -> dict[str, bytes]:
    """By name. They are read once, so that no request ever names a path on the disk."""
    own = (files("sim.playtest.web") / "static").iterdir()
    shared = (files("sim.report.pages") / "templates" / name for name in SHARED_WITH_REPORTS)
    found = {f.name: f.read_bytes() for f in (*own, *shared) if PurePath(f.name).suffix in TYPES}
    colours = (f".seat-{n} {{ --seat: {colour}; }}\n" for n, colour in enumerate(SEAT_COLOURS, 1))
    return found | {"seats.css": "".join(colours).encode()}


def as_json(view: View) -> str:
    try:
        return json.dumps(view, default=vars, separators=(",", ":"), allow_nan=False)
    except ValueError:  # a picture with a NaN or an infinity, which no browser would parse
        return json.dumps(json.loads(json.dumps(view, default=vars), parse_constant=lambda _: 0))


class PlainErrors(Bottle):
    def default_error_handler(self, error: HTTPError) -> str:
        """Our own sentence or the bare status: never a traceback, nor a part of the request."""
        response.content_type = "text/plain; charset=utf-8"
        response.headers.update(HEADERS)
        return response.status_line if error.status_code in (404, 405, 500) else error.body


class Turns:
    """Gives requests the sitting one at a time, and lets it work ahead while there is none."""

    def __init__(self, sitting: Playable, lock: Lock) -> None:
        self._sitting, self._lock, self._latest = sitting, lock, object()

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._latest = own = object()
        with self._lock:
            yield
        Thread(target=self._work_after, args=(own,), daemon=True).start()

    def _work_after(self, request: object) -> None:
        sleep(SENDING)
        while self._latest is request:
            with self._lock:
                if not self._sitting.work_ahead():
                    return
            sleep(0.001)  # a lock is not fair to those who wait for it


def routes(sitting: Playable, lock: Lock, port: int) -> Bottle:
    """The application. It holds `lock` whenever it uses the sitting."""
    app, served, turns = PlainErrors(), page_files(), Turns(sitting, lock)
    app.add_hook("before_request", lambda: refuse_strangers(request, port))
    app.add_hook("after_request", lambda: response.headers.update(HEADERS))

    def view() -> str:
        response.content_type = "application/json"
        with turns.taken():
            return as_json(sitting.view())

    def act() -> str:
        order = read_order(request)
        response.content_type = "application/json"
        with turns.taken():
            try:
                return as_json(sitting.act(order.action, order.version, order.move))
            except Refused:  # most often, another tab was quicker
                response.status = 409
                return as_json(sitting.view())

    def file(name: str = "play.html") -> bytes:
        if name not in served:
            raise HTTPError(404)
        response.content_type = f"{TYPES[PurePath(name).suffix]}; charset=utf-8"
        return served[name]

    app.get("/", callback=file)
    app.get("/static/<name>", callback=file)
    app.get("/view", callback=view)
    app.post("/act", callback=act)
    return app
