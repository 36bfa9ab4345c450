"""Whom the server answers, and what it makes of bad requests."""

import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from sim.inputs.errors import InputError
from sim.playtest.view import Drawing, Position, Refused, Seat, View
from sim.playtest.web.routes import page_files
from sim.playtest.web.server import Connection, Server, serve
from tests.playtest.serving import serving

MOVE = b'{"action": "move", "version": 1, "move": 2}'
JSON = {"Content-Type": "application/json"}


class Recorder:
    """Stands in for a sitting, and notes each action that reaches it."""

    def __init__(self):
        self.actions, self.chores = [], 0
        self.shown = View(1, "Tug", "", [], [], 1, "choose", 1, "Pull.", [Seat(1, "you", True)])

    def view(self):
        return self.shown

    def work_ahead(self):
        self.chores = max(self.chores - 1, 0)
        return self.chores > 0

    def act(self, action, version, move=None):
        if version != self.shown.version:
            raise Refused("stale")
        time.sleep(0.005)  # lets a second thread in, if nothing keeps it out
        self.actions.append((action, version, move))
        self.shown = replace(self.shown, version=version + 1)
        return self.shown


@pytest.fixture
def sitting():
    return Recorder()


@pytest.fixture
def port(sitting):
    with serving(sitting) as server:
        yield server.server_port


def ask(port, path, body=None, headers=JSON, method=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
    with connection.getresponse() as answer:
        return answer.status, answer.read(), answer.headers


def connect(port):
    return socket.create_connection(("127.0.0.1", port), timeout=20)


def status_of(port, sent):
    with connect(port) as connection:
        connection.sendall(sent)
        connection.shutdown(socket.SHUT_WR)
        return int(connection.makefile("rb").readline().split()[1])


def post_head(port):
    return f"POST /act HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"


def test_it_sends_the_view_and_nothing_else(port, sitting):
    assert json.loads(ask(port, "/view")[1]) == asdict(sitting.shown)
    status, body, _ = ask(port, "/act", MOVE)
    assert (status, json.loads(body)) == (200, asdict(sitting.shown))
    assert sitting.actions == [("move", 1, 2)]


def test_it_works_ahead_between_requests_and_still_answers(port, sitting):
    sitting.chores = many = 10**9
    ask(port, "/view")
    for _ in range(2000):
        if sitting.chores < many:
            break
        time.sleep(0.01)
    assert ask(port, "/act", MOVE)[0] == 200 and 0 < sitting.chores < many
    sitting.chores = 0


def test_a_picture_with_a_nan_is_still_json(port, sitting):
    drawing = Drawing((1, 1), [("circle", (float("nan"), 2), "red", float("inf"), "none", "NaN")])
    sitting.shown = replace(sitting.shown, position=Position(drawing))
    shapes = json.loads(ask(port, "/view")[1])["position"]["picture"]["shapes"]
    assert shapes == [["circle", [0, 2], "red", 0, "none", "NaN"]]


def test_of_many_tabs_that_send_one_move_one_makes_it_and_all_learn_the_position(port, sitting):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: ask(port, "/act", MOVE), range(8)))
    assert sorted(status for status, _, _ in answers) == [200] + [409] * 7
    assert {json.loads(body)["version"] for _, body, _ in answers} == {2}
    assert len(sitting.actions) == 1


def test_it_listens_on_the_loopback_address_alone(sitting):
    with Server(sitting) as server:
        host, port = server.socket.getsockname()
        assert (host, server.address) == ("127.0.0.1", f"http://127.0.0.1:{port}/")


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_its_own_page_is_answered(port, name):
    own = {"Host": f"{name}:{port}", "Origin": f"http://{name}:{port}"}
    assert ask(port, "/act", MOVE, JSON | own | {"Sec-Fetch-Site": "same-origin"})[0] == 200


@pytest.mark.parametrize(
    ("header", "value"),
    [
        *(("Host", host) for host in ("other.test:{}", "127.0.0.1.other.test:{}", "127.0.0.1", "")),
        *(("Origin", o) for o in ("http://other.test", "null", "", "http://127.0.0.1:{}1")),
        *(("Sec-Fetch-Site", site) for site in ("cross-site", "same-site")),
    ],
)
def test_other_sites_are_refused(port, sitting, header, value):
    headers = JSON | {header: value.format(port)}
    for path, body in [("/", None), ("/static/play.js", None), ("/view", None), ("/act", MOVE)]:
        status, said, _ = ask(port, path, body, headers)
        assert status == 403 and f"http://127.0.0.1:{port}/".encode() in said
    assert sitting.actions == []


def test_a_request_needs_exactly_one_host(port):
    two = f"GET /view HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nHost: other.test\r\n\r\n"
    assert status_of(port, b"GET /view HTTP/1.0\r\n\r\n") == status_of(port, two.encode()) == 403


@pytest.mark.parametrize(
    "kind", ["text/plain", "text/plain; application/json", "application/x-www-form-urlencoded"]
)
def test_what_a_form_could_send_is_refused(port, sitting, kind):
    assert ask(port, "/act", MOVE, {"Content-Type": kind})[0] == 415 and sitting.actions == []


def test_every_answer_forbids_frames_scripts_caches_and_sharing(port):
    answers = [ask(port, path) for path in ("/", "/view", "/none", "/act")]
    answers += [ask(port, "/act", method="OPTIONS"), ask(port, "/", headers={"Origin": "null"})]
    assert [status for status, _, _ in answers] == [200, 200, 404, 405, 405, 403]
    for _, _, headers in answers:
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert headers["Cache-Control"] == "no-store"
        assert not [name for name in headers if name.lower().startswith("access-control")]


def test_a_malformed_action_never_reaches_the_game(port, sitting):
    orders = [
        *({"action": "move", "version": 1, "move": m} for m in ("1", 1.0, True, [1], {})),
        *({"action": "next", "version": v} for v in ("1", 1.5, True, None)),
        *({"action": a, "version": 1} for a in ("view", "__init__", ["move"], None)),
        *({"action": "next", "version": 1, "seat": 2}, {"action": "next"}, [], None, 1),
    ]
    bodies = [b"", b"{", b"\xff\xfe", b"[" * 1000, b"[" * 499 + b"]" * 499, MOVE + b"x"]
    bodies += [b'{"action": "next", "version": NaN}', *(json.dumps(o).encode() for o in orders)]
    assert [body for body in bodies if ask(port, "/act", body)[0] != 400] == []
    assert sitting.actions == []


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("X-None: 1", 411),
        *((f"Content-Length: {n}", 411) for n in ("-1", "many", "4_3", "²", "9" * 5000)),
        (f"Content-Length: {len(MOVE)}\r\nTransfer-Encoding: chunked", 411),
        ("Content-Length: 1000000000000", 413),
        (f"Content-Length: {len(MOVE) + 1}", 400),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_wrong_length_is_refused(port, sitting, header, status):
    sent = f"{post_head(port)}{header}\r\n\r\n".encode("latin-1") + MOVE
    assert status_of(port, sent) == status and sitting.actions == []


def test_idle_connections_hold_nobody_up(port):
    with connect(port), connect(port) as halfway:
        halfway.sendall(f"{post_head(port)}Content-Length: 50\r\n\r\n{{".encode())
        assert ask(port, "/act", MOVE)[0] == 200


def test_an_idle_connection_is_dropped_without_a_word(port, monkeypatch, capsys):
    monkeypatch.setattr(Connection, "timeout", 0.02)
    with connect(port) as idle:
        assert idle.recv(1) == b""
    assert capsys.readouterr().err == ""


def test_only_the_pages_files_are_served(port):
    paths = ["/static/../server.py", "/static/..%2Fserver.py", "/static/replay.js", "/%ff<b>"]
    assert {ask(port, path)[:2] for path in paths} == {(404, b"404 Not Found")}


def test_every_file_that_the_page_names_is_served(port):
    text = b"".join(page_files().values()).decode()
    named = set(re.findall(r'"(?:/static|\.)/([\w.]+)"', text))
    assert named == set(page_files()) - {"play.html"}
    assert {ask(port, f"/static/{name}")[0] for name in named} == {200}
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", text)


def test_a_fault_of_ours_is_told_to_the_terminal_alone(port, sitting, monkeypatch, capsys):
    monkeypatch.setattr(sitting, "act", lambda *_: {}["the rival's ace"])
    assert ask(port, "/act", MOVE)[:2] == (500, b"500 Internal Server Error")
    assert "the rival's ace" in capsys.readouterr().err
    assert ask(port, "/view")[0] == 200


def test_a_port_that_cannot_be_had_is_named(port, sitting):
    with pytest.raises(InputError, match=f"port {port}: it is in use"):
        serve(sitting, port, print)
    with pytest.raises(InputError, match="port 70000 does not exist"):
        serve(sitting, 70000, print)


def test_it_listens_before_it_announces_and_ends_quietly_on_ctrl_c(sitting):
    reached = []

    def announce(address):
        with connect(urlsplit(address).port):
            reached.append(address)
        raise KeyboardInterrupt

    serve(sitting, None, announce)
    assert len(reached) == 1
