"""The system's Firefox, driven by WebDriver BiDi.

Playwright needs a Firefox of its own, or sends commands that the extended-support one lacks.
"""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import pytest

QUIET = {  # beside those that Firefox sets when it is driven. It can look up no name at all.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.startup.page": 0,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}
LEAN = {"fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}
KEYS = {
    **{"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "Space": " ", "Shift": "\ue008"},
    **{"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"},
}


class FirefoxTab:
    """The browser's one tab, with the methods of `ChromiumTab`."""

    def __init__(self, socket):
        self.socket, self.ids, self.problems, self.address = socket, count(1), [], ""
        self.send("session.new", capabilities={})
        events = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.userPromptOpened"]
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=events, contexts=[self.context])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(timeout=120)))["type"] == "event":
            self.note(answer["method"], answer["params"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def note(self, event, said):
        if event == "network.beforeRequestSent":
            if not said["request"]["url"].startswith((self.address, "data:")):  # its own icons
                self.problems.append(f"request: {said['request']['url']}")
        elif said.get("level", "error") == "error":
            self.problems.append(f"{event}: {said.get('text') or said.get('message')}")

    def open(self, address, width, height):
        self.address, size = address, {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)
        self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self.context, wait="complete")

    def close(self):
        self.send("browsingContext.navigate", context=self.context, url="about:blank")
        self.problems.clear()

    def run(self, code):
        answer = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({code}) ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def perform(self, source, *steps):
        actions = [{**source, "actions": steps}]
        self.send("input.performActions", context=self.context, actions=actions)

    def point(self, kind, x, y):
        self.perform(
            {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}},
            {"type": "pointerMove", "x": round(x), "y": round(y)},
            *({"type": step, "button": 0} for step in ("pointerDown", "pointerUp")),
        )

    def click(self, x, y):
        self.send("input.releaseActions", context=self.context)  # or it could be a double click
        self.point("mouse", x, y)

    def tap(self, x, y):
        self.point("touch", x, y)

    def press(self, key):
        keys = [KEYS.get(name, name) for name in key.split("+")]
        steps = ({"type": step, "value": each} for step in ("keyDown", "keyUp") for each in keys)
        self.perform({"type": "key", "id": "keys"}, *steps)


def _port(process, profile):
    """Firefox writes down where it listens."""
    for _ in range(2400):
        assert process.poll() is None, "Firefox did not start"
        try:
            return json.loads((profile / "WebDriverBiDiServer.json").read_text())["ws_port"]
        except (OSError, ValueError):
            time.sleep(0.05)
    raise TimeoutError("Firefox does not listen")


@contextmanager
def firefox(profile):
    client = pytest.importorskip("websockets.sync.client", reason="websockets is not installed")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox on PATH, so the page of `play` is not tested in it")
    prefs = (f'user_pref("{name}", {json.dumps(v)});\n' for name, v in (QUIET | LEAN).items())
    (profile / "user.js").write_text("".join(prefs))
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    # Without the second variable, Firefox ignores the setting of its settings' server.
    env = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*command, profile], env=env, stdout=quiet, stderr=quiet) as process:
        try:
            address = f"ws://127.0.0.1:{_port(process, profile)}/session"
            with client.connect(address, proxy=None, max_size=None, ping_interval=None) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()
