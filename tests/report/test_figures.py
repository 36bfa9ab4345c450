from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import matplotlib as mpl
import pytest
from matplotlib.ticker import FixedLocator

from sim.report.figures import (
    chart,
    coin_toss,
    effects,
    fairness,
    grid,
    leads,
    length,
    narrow,
    rows,
    scores,
    settled,
    style,
)
from sim.stats.scores import Histogram
from sim.stats.summarise import summarise
from tests.report.runs import made_up, measured
from tests.stats.made_up import made_up_grid, race

DRAWERS = {
    length: (length.lengths, length.table_time),
    fairness: (fairness.order, fairness.seats, fairness.endings),
    effects: (effects.against_baseline, effects.by_rule, effects.measures),
    grid: (grid.heat_map,),
    settled: (settled.settled,),
    leads: (leads.win_chances, leads.lead_changes),
}


@pytest.fixture
def drawn(monkeypatch):
    """The Matplotlib figures behind the charts that a test makes."""
    figures = []

    def keep(figure):
        figure.canvas.draw()
        figures.append(figure)
        return b""

    for module in DRAWERS:
        monkeypatch.setattr(module, "to_png", keep)
    with style.styled():
        yield figures


def ticks_in_view(axis):
    low, high = sorted(axis.get_view_interval())
    return [tick for tick in axis.get_majorticklocs() if low <= tick <= high]


def assert_tidy(figure):
    boxes = [(t.get_text(), t.get_window_extent().padded(-1.5)) for t in narrow.shown_texts(figure)]
    assert [t for t, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)] == []
    for axis in (each for axes in figure.axes for each in (axes.xaxis, axes.yaxis)):
        assert isinstance(axis.get_major_locator(), FixedLocator) or len(ticks_in_view(axis)) > 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("run", ["pair", "odd names", "ten seats", "twins", "long grid", "200"])
def test_no_text_covers_another_or_leaves_its_figure(run, drawn):
    for draw in (draw for module in DRAWERS.values() for draw in module):
        draw(measured(run))
    assert len(drawn) >= 5
    for figure in drawn:
        assert_tidy(figure)
        if run in ("pair", "twins"):
            before = {"".join(text.get_text().split()) for text in narrow.shown_texts(figure)}
            narrow.make_narrow(figure)
            figure.canvas.draw()
            assert_tidy(figure)
            after = {"".join(text.get_text().split()) for text in narrow.shown_texts(figure)}
            assert not any(letter.isalpha() for lost in before - after for letter in lost)


@pytest.mark.parametrize("limits", [(-0.0012, 0.0099), (-99_000, 12_000), (0.1001, 0.1009)])
def test_a_short_axis_keeps_two_ticks_however_long_their_labels(limits):
    _, panels = rows.row_figure(["a"], 6)
    panels[0].set_xlim(limits)
    panels[0].xaxis.set_major_formatter(rows.tick_format("number", signed=True))
    assert len(ticks_in_view(panels[0].xaxis)) == 2


def test_a_figure_whose_texts_would_collide_on_a_phone_has_no_narrow_layout():
    def with_numbers(count):
        figure = style.new_figure(1)
        axes = figure.subplots()
        for place in range(count):
            axes.text(place / count, 0.5, "12.3")
        return style.to_png(figure)

    with style.styled():
        assert with_numbers(4).narrow and not with_numbers(16).narrow


def test_the_heat_map_has_the_minutes_beside_the_turns(drawn):
    run = made_up_grid(
        {"a": ["1", "2"], "b": ["1", "2"]}, lambda i, a, b: race(20, steps=9 + 5 * i)
    )
    summary = summarise(run.manifest, run.scan)
    assert "Minutes are an estimate" in grid.heat_map(summary).caption
    turns, minutes, *_ = drawn[0].axes
    assert (turns.get_title(), minutes.get_title()) == ("Turns", "Minutes")
    expected = [f"{each.value('minutes'):.1f}" for each in summary.variants]
    assert sorted(cell.get_text() for cell in minutes.texts) == sorted(expected)


def test_a_bar_of_scores_is_centred_on_its_score_when_the_lowest_is_rare():
    shape = Histogram({1: 1, 2: 40, 3: 60, 4: 19})
    edges = scores._edges(shape, *scores._span((shape, None)), 3)
    assert list(edges) == [0.5, 1.5, 2.5, 3.5, 4.5]


def test_each_dot_is_its_rows_difference(drawn):
    summary = measured("grid")
    effects.against_baseline(summary)
    axes = drawn[0].axes[0]
    names = [label.get_text().replace("\n", " ") for label in axes.get_yticklabels()]
    shown = {names[int(row)]: value for value, row in axes.collections[-1].get_offsets()}
    turns = [each for each in summary.comparisons if each.metric == "turns"]
    assert shown == {each.variant: each.difference.value for each in turns}


def test_each_cell_of_the_heat_map_is_its_variants_value(drawn):
    summary = measured("grid")
    grid.heat_map(summary)
    axes = drawn[0].axes[0]
    down, columns = (
        [t.get_text() for t in ticks] for ticks in (axes.get_yticklabels(), axes.get_xticklabels())
    )
    assert len(axes.texts) == 4
    for cell in axes.texts:
        column, row = map(int, cell.get_position())
        variant = summary.variant(f"size={down[row]} loop={columns[column]}")
        assert cell.get_text() == f"{variant.metrics['turns'].value:.1f}"


def test_the_settled_figure_has_each_stage_beside_the_fair_race(drawn):
    summary = measured("twins")
    assert "Shown are 4 of 5 variants" in settled.settled(summary).caption
    fair, own_seats, first, *_ = drawn[0].axes[0].lines
    assert own_seats.get_ydata()[10] < fair.get_ydata()[10] - 0.02
    assert fair.get_ydata()[[0, 5, 10, 15]] == pytest.approx([0, 0.16, 0.33, 0.54], abs=0.005)
    assert list(first.get_ydata()) == [
        summary.variants[0].value(f"settled.{stage}") for stage in (0, 25, 50, 75)
    ]
    assert settled.settled(measured("pair")) is None


def test_the_coin_toss_figure_needs_no_snowball(drawn, monkeypatch):
    monkeypatch.setattr(coin_toss, "to_png", lambda figure: b"")
    summary = measured("pair")
    old = [replace(each, metrics=each.metrics | {"snowball": None}) for each in summary.variants]
    game = SimpleNamespace(part=lambda name: lambda standings, rules: [0.5, 0.5], rules=dict)
    assert coin_toss.coin_toss(replace(summary, variants=old), made_up("pair").scan, game)


def test_among_many_variants_the_baseline_and_both_extremes_are_shown():
    assert chart.across_range([5, 1, 9, 4, 8, 2], float, most=4) == [5, 1, 9, 4]
    assert chart.highest([0, 1, 9, 4, 8], float, most=3) == [0, 9, 8]


@pytest.mark.parametrize("name", ["{} " + "the same long ending " * 9, "{}规则"])
def test_names_that_cannot_be_shown_whole_are_numbered_as_in_the_table(name):
    summary = measured("pair")
    renamed = [
        replace(each, variant=each.variant.model_copy(update={"name": name.format(each.name)}))
        for each in summary.variants
    ]
    assert chart.labels(replace(summary, variants=renamed), renamed[1:])[0].startswith("2. long")


def test_a_users_own_style_is_neither_used_nor_lost():
    with mpl.rc_context({"text.usetex": True, "font.size": 30}):
        with style.styled():
            figure = style.new_figure(1)
            figure.suptitle("$x_1$ $\\broken{$")
            assert style.to_png(figure).wide.content.startswith(b"\x89PNG")
        assert mpl.rcParams["font.size"] == 30
