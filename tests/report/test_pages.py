import re
from dataclasses import replace
from functools import cache
from html import unescape
from importlib.resources import files
from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from sim import run_sweep
from sim.engine.contract.presentation import Caption
from sim.report.pages import balance as pages
from sim.report.prose.cautions import cautions
from sim.report.prose.explanations import method
from tests.report.browser import DESKTOP, PHONE, browser, visit  # noqa: F401
from tests.report.runs import NOT_A_NUMBER, ODD_NAMES, made_up, measured, said, stored

MARKDOWN = MarkdownIt("commonmark").enable("table")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    @cache
    def written(name):
        folder = tmp_path_factory.mktemp("report") / "run"
        pages.write_report(stored(name, folder), measured(name), None)
        return folder

    return written


def words(html):
    return unescape(re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", "", html, flags=re.S))


def both(folder):
    """The page, and the Markdown file as a forum would show it."""
    page, markdown = ((folder / f"report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    return page, MARKDOWN.render(markdown)


def figures(folder):
    return {path.stem for path in folder.glob("figures/*")}


@pytest.mark.parametrize("run", ["one game", "six nil", "none finished", "empty", "solo"])
def test_a_thin_run_has_no_false_number_and_no_false_certainty(run, report):
    for text in map(words, both(report(run))):
        assert not NOT_A_NUMBER.search(text)
        assert "too few games" in text and "figure is left out" not in text
        assert "has an edge" not in text and "Leads snowball" not in text


def test_the_parts_come_in_the_order_of_the_readers_questions(report):
    for html in both(report("pair")):
        headings = re.findall("<h2>(.*)</h2>", html)
        assert headings[:3] == ["Findings", "Warnings", "The variants"] and headings[-1] == "Method"
        text = words(html)
        assert text.rstrip().endswith(made_up("pair").manifest.command)
        for sentence in (
            "long makes games 44% longer than base",
            "A leader who usually wins is not yet a snowball",
            "a seat’s standing is points scored",
            "Minutes are an estimate, at the normal pace",
            "The mean of margin >= 5",
            "The game could not be loaded",
            "The seed was 1",
        ):
            assert sentence in text


def test_every_figure_is_in_both_reports_with_a_caption(report):
    folder = report("pair")
    page, markdown = both(folder)
    assert figures(folder) == {
        *("effects", "length", "table-time", "seats"),
        *("endings", "win-chance", "snowball", "measures"),
    }
    assert set(re.findall(r'src="figures/(.*?)\.png"', markdown)) == figures(folder)
    assert len(re.findall("<figcaption>.{60,}</figcaption>", page)) == len(figures(folder))


def test_a_grid_of_48_variants_is_a_small_page(report):
    folder = report("48")
    assert {"grid", "rules"} <= figures(folder)
    assert (folder / "report.html").stat().st_size < 1_500_000
    assert "Shown are 20 of 48 variants" in words(both(folder)[0])


def test_a_partial_run_says_so_before_its_findings(report):
    for html in both(report("partial")):
        assert html.index("This run is partial") < html.index("Findings")


def test_a_run_without_games_claims_no_precision():
    summary = measured("empty")
    aimed = replace(summary, manifest=summary.manifest.model_copy(update={"precision": 0.02}))
    told = " ".join([*said(cautions(aimed)), *map(str, method(aimed, []))])
    assert "No game has been played. Run the same sweep again" in told
    assert "is to be played until" in told and not re.search("(it is|was) known to", told)


def test_odd_names_are_text_and_name_no_file(report):
    folder = report("odd names")
    for html in both(folder):
        assert html.count("<script") == html.count("<script>\n// A heading sorts")
        assert "\x07" not in html
        rows = re.findall("<tr>.*?</tr>", html, flags=re.S)
        assert all(any(name in words(row) for row in rows) for name in ODD_NAMES)
        assert made_up("odd names").manifest.title in words(html)
    assert list(folder.parent.iterdir()) == [folder]
    assert figures(folder) <= figures(report("pair"))


def test_a_games_own_figures_are_drawn_and_one_that_fails_is_only_noted(tmp_path):
    def margins(figure, variants):
        figure.subplots().hist(variants[0].games["turns"])
        return Caption("Margins <b>", f"From {len(variants[0].games)} games.")

    def broken(figure, variants):
        raise ValueError("no <board>")

    parts = {"FIGURES": [broken, margins, lambda figure, variants: None]}
    game = SimpleNamespace(part=parts.get, rules=dict)
    run = stored("six nil", tmp_path)
    pages.write_report(run, measured("six nil"), game)
    for text in map(words, both(tmp_path)):
        assert "Margins <b>" in text and "From 6 games." in text
        assert "The game’s figure broken is left out: ValueError: no <board>" in text
    assert figures(tmp_path) == {"length", "seats", "game-2"}

    (tmp_path / "figures/mine.png").touch()
    pages.write_report(run, measured("six nil"), None)
    assert figures(tmp_path) == {"length", "seats", "mine"}


def test_a_real_sweep_gets_its_replays(tmp_path, visit):  # noqa: F811
    game = tmp_path / "pig.py"
    game.write_bytes((files("sim.cli") / "templates/race.txt").read_bytes())
    run = run_sweep(game, bots="scripted", games=60, workers=1, out=tmp_path / "run", report=True)
    assert words(both(run.path)[1]).count("rulesweep replay RUN --variant default") == 4
    opened = visit(run.path / "report.html", PHONE)
    assert "The greatest comeback" in opened.page.inner_text("#watch")
    assert opened.overflowing() == [] and opened.problems == []


@pytest.mark.parametrize("width", [PHONE, 720, DESKTOP])
@pytest.mark.parametrize("run", ["pair", "odd names"])
def test_the_page_opens_alone_and_fits_the_window(run, width, report, visit):  # noqa: F811
    opened = visit(report(run) / "report.html", width)
    opened.page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert opened.page.title() == made_up(run).manifest.title
    assert opened.page.evaluate("[...document.images].filter(i => i.naturalWidth).length") >= 6
    assert opened.overflowing() == []
    assert opened.problems == []


def test_the_browser_notices_a_request_an_error_and_an_overflow(tmp_path, visit):  # noqa: F811
    page = tmp_path / "page.html"
    page.write_text('<img src="gone.png"><script>oops()</script><p style="width:900px">x</p>')
    opened = visit(page, PHONE)
    assert {"request", "error"} <= {problem.partition(":")[0] for problem in opened.problems}
    assert opened.overflowing()
