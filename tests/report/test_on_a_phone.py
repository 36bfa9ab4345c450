"""The size of a figure's text on the screen, and sorting tables, in a real browser."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from sim.report.figures.chart import Chart
from sim.report.figures.style import new_figure, styled, to_png
from sim.report.pages.grids import Entry, Grid
from sim.report.pages.studies import Section, write_study
from tests.report.browser import DESKTOP, PHONE, browser  # noqa: F401
from tests.report.runs import stored

CAPITAL = 0.729  # the height of an H in DejaVu Sans, as a share of the font's size
CELLS = {
    "cost=10": "1,200",
    "cost=9": "–",
    "cost=0.25": "−3.5",
    "cost=0.5": "≥ 99",
    "cost=-1": "+9%",
    "cost=2": "−12",
}
RISING = ["cost=2", "cost=0.25", "cost=-1", "cost=0.5", "cost=10"]


def chart(name, narrow):
    """Its smallest text is the only red in it."""
    with styled():
        figure = new_figure(2)
        figure.subplots().text(0.02, 0.5, "HHH", color="red", size=8)
        return Chart(name, name, "", to_png(figure, narrow=narrow))


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    run = stored("one game", tmp_path_factory.mktemp("page"))
    rows = [[Entry(name), Entry(cell, "1 to 2")] for name, cell in CELLS.items()]
    section = Section("Cards", [], [Grid("All", ["Card", "Worth"], rows, folded=False)])
    words = dict.fromkeys(["kind", "title", "played", "replay"], "x")
    lists = {"findings": [], "warnings": [], "method": []}
    write_study(run, [chart("ours", True), chart("own", False)], [section], **words, **lists)
    return run.path / "report.html"


@pytest.mark.parametrize("width", [PHONE, 540, DESKTOP])
def test_the_smallest_text_of_a_figure_is_9_pixels_on_the_screen(width, page, browser):  # noqa: F811
    zoom = 3
    tab = browser.new_page(viewport={"width": width, "height": 700}, device_scale_factor=zoom)
    tab.goto(page.as_uri())
    for figure in tab.locator("figure").all():
        pixels = np.array(Image.open(BytesIO(figure.screenshot())).convert("RGB"), dtype=int)
        red = (pixels[..., 0] - pixels[..., 1] > 100).any(axis=1)
        assert red.sum() / zoom / CAPITAL >= 8.7
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    scrolls = tab.locator(".scrolls > div").evaluate("box => box.scrollWidth > box.clientWidth")
    assert scrolls == tab.get_by_text("Scroll sideways").is_visible() == (width < DESKTOP)
    tab.close()


@pytest.mark.parametrize("how", ["click", "tap", "Enter"])
def test_a_table_sorts_by_value_with_what_is_missing_last(how, page, browser):  # noqa: F811
    size = {"width": PHONE if how == "tap" else DESKTOP, "height": 700}
    tab = browser.new_page(viewport=size, has_touch=how == "tap")
    tab.goto(page.as_uri())

    def after(name):
        button = tab.get_by_role("button", name=name)
        getattr(button, how)() if how.islower() else button.press(how)
        return tab.locator("tbody th").all_inner_texts()

    assert after("Worth") == [*RISING, "cost=9"]
    assert after("Worth") == [*RISING[::-1], "cost=9"]
    assert tab.locator("[aria-sort=descending]").inner_text() == "Worth"
    assert after("Worth") == list(CELLS)
    assert after("Card") == [f"cost={cost}" for cost in (-1, 0.25, 0.5, 2, 9, 10)]
    assert after("Undo") == list(CELLS) and not tab.locator("[aria-sort]").count()
    tab.close()
