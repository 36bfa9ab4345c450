"""Which requests the server answers, and how it reads one without trusting it."""

import re

from bottle import BaseRequest, HTTPError
from pydantic import BaseModel, ConfigDict, ValidationError

from sim.playtest.view import Action

LONGEST_BODY = 1000  # bytes; the page sends fewer than a hundred
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Order(BaseModel):
    """What the page posts: the arguments of `Sitting.act`."""

    model_config = ConfigDict(strict=True, extra="forbid")

    action: Action
    version: int
    move: int | None = None


def refuse_strangers(request: BaseRequest, port: int) -> None:
    """Raise unless the request was typed into a browser here, or comes from our own page."""
    # Another site can point its own name at 127.0.0.1, but the browser then sends that name.
    host = request.environ.get("HTTP_HOST", "").lower()
    names = ("127.0.0.1", "localhost")
    if host not in [f"{name}:{port}" for name in names] and not (port == 80 and host in names):
        raise HTTPError(403, f"This game is only served as http://127.0.0.1:{port}/.")
    origin = request.environ.get("HTTP_ORIGIN", f"http://{host}")
    site = request.environ.get("HTTP_SEC_FETCH_SITE", "none")
    if origin != f"http://{host}" or site not in ("none", "same-origin"):
        raise HTTPError(
            403, f"Other pages may not use this game. Type http://127.0.0.1:{port}/ to play."
        )


def read_order(request: BaseRequest) -> Order:
    # No other site can send this type without asking first, and we never say yes.
    if request.content_type.partition(";")[0].strip() != "application/json":
        raise HTTPError(415, "An action must be sent as application/json.")
    length = request.environ.get("CONTENT_LENGTH", "")
    if "HTTP_TRANSFER_ENCODING" in request.environ or not re.fullmatch("[0-9]{1,18}", length):
        raise HTTPError(411, "An action must state its length.")
    if int(length) > LONGEST_BODY:
        raise HTTPError(413, f"An action has at most {LONGEST_BODY} bytes.")
    try:
        body = request.body.read()
    except OSError:
        body = b""
    if len(body) != int(length):
        raise HTTPError(400, "The action did not arrive whole.")
    try:
        return Order.model_validate_json(body)
    except ValidationError:
        raise HTTPError(
            400, 'An action looks like {"action": "move", "version": 3, "move": 1}.'
        ) from None
