"""Real Chromium for tests of pages: `from tests.report.browser import browser, visit`.

opened = visit(path, width=PHONE)
assert opened.problems == [] and opened.overflowing() == []
"""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

PHONE, DESKTOP = 360, 1200
NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
OVERFLOWING = """() => {
  const width = document.documentElement.clientWidth;
  const wide = [...document.querySelectorAll("body *:not(svg *, .scrolls > div *)")].filter(
    element => element.getBoundingClientRect().right > width + 1);
  if (document.documentElement.scrollWidth > width) wide.push(document.documentElement);
  return wide.map(element => element.outerHTML.slice(0, 80));
}"""


@dataclass
class Opened:
    """A Playwright page, and every request, console error and dialog that it has caused."""

    page: Any
    problems: list[str] = field(default_factory=list)

    def overflowing(self) -> list[str]:
        """The elements that reach past the window's right edge, but for a figure that scrolls."""
        return self.page.evaluate(OVERFLOWING)


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        found = [*map(shutil.which, NAMES), playwright.chromium.executable_path]
        program = next((path for path in found if path and Path(path).exists()), None)
        if program is None:
            pytest.skip("no Chromium on PATH, so pages are not tested in a browser")
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


def watched(page, expected) -> Opened:
    """Notes every error and dialog, and each request whose address is not `expected`."""
    opened = Opened(page)
    note = opened.problems.append
    page.on("request", lambda sent: expected(sent.url) or note(f"request: {sent.url}"))
    page.on("console", lambda said: said.type == "error" and note(f"console: {said.text}"))
    page.on("pageerror", lambda error: note(f"error: {error}"))
    page.on("dialog", lambda dialog: (note(f"dialog: {dialog.message}"), dialog.dismiss()))
    return opened


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a file. Whatever else the page asks for is refused, and noted as a problem."""
    context = browser.new_context(offline=True)

    def open_file(path: Path, width: int = DESKTOP) -> Opened:
        address = path.resolve().as_uri()
        opened = watched(context.new_page(), address.__eq__)
        opened.page.set_viewport_size({"width": width, "height": 800})
        opened.page.goto(address)
        return opened

    yield open_file
    context.close()
