"""A dict counter's metrics, its share of the tests, and its one finding, table and figure."""

import csv
import re
from functools import cache
from io import StringIO

import numpy as np
import polars as pl
import pytest

from sim.inputs.errors import InputError
from sim.report.csv import csv_bytes
from sim.report.figures.chart import Chart
from sim.report.pages.dict_counters import counter_sections
from sim.report.pages.templating import environment
from sim.report.prose.findings import findings
from sim.stats import summarise as summarising
from sim.stats import tally
from sim.stats.contrast import holm
from sim.stats.sql.values import MeasureError
from sim.stats.summarise import summarise
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.manifest import Measure
from tests.report.runs import only, printed, said
from tests.stats.keyed import KEYED, buying, summary_with_keys
from tests.stats.made_up import made_up_grid, made_up_run, table

ODD = ["St. Elmo's Fire", "<b>x</b>", "=1+1", "$x_1$ \\y", "[red]a|b", "\x1b[2J", 'a "b"', "7"]


def games(count=400):
    return table(winner=[1, 2] * (count // 2))


def holding(*dicts, times=20):
    column = pl.Series("bought", dicts * times, pl.Map(pl.String, pl.Int64))
    return games(len(column)).with_columns(column)


def on_keys(summary):
    return [line for line in said(findings(summary, 20)) if "bought" in line]


@cache
def large():
    """200 keys, and 20 variants of which the last two raise one key each."""
    more = {18: {"Card 9": 7}, 19: {"Card 150": 40}}
    levels = {"cost": [str(n) for n in range(20)]}
    run = made_up_grid(levels, lambda n, cost: buying(games(150), 200, n, more.get(n)), game=KEYED)
    return summarise(run.manifest, run.scan)


def test_a_missing_key_counts_0_in_a_game_a_batch_and_a_variant(monkeypatch):
    monkeypatch.setattr(tally, "BATCH", 7)
    summary = summary_with_keys(old=holding({"a": 3}, {}), new=holding({"a": 3}, {"b.c": 4}))
    values = [
        [v.metrics[f"counter.bought.{k}"].value for k in ("a", "b.c")] for v in summary.variants
    ]
    assert values == [[1.5, 0], [1.5, 2]]
    assert [each.metric for each in summary.comparisons if each.significant] == [
        "counter.bought.b.c"
    ]


def test_past_the_limit_the_commonest_keys_keep_their_metrics(monkeypatch):
    monkeypatch.setattr(summarising, "MOST_KEYS", 1)
    (each,) = summary_with_keys(only=holding({"a": 1, "b": 1}, {"b": 1})).variants
    assert [name for name in each.metrics if "bought" in name] == ["counter.bought.b"]
    assert "1 of the rarest" in only(each.notes, "bought")


def test_many_keys_cost_the_other_tests_a_fifth_of_their_level():
    groups = [""] * 40 + ["cards"] * 200 + ["dice"] * 2
    for place, tests in (0, 40 + 5 + 2), (40, 47 * 200 / 5), (240, 47):
        p = np.ones(len(groups))
        p[place] = 1e-6
        assert holm(p, groups)[place] == pytest.approx(1e-6 * tests)


def test_an_idle_rule_seldom_has_a_finding_on_any_of_200_keys():
    tables = {f"v{n}": buying(games(), 200, n) for n in range(8)}
    summary = summary_with_keys(**tables)
    raw = [each.p for each in summary.comparisons if "bought" in each.metric]
    assert 0.02 < np.mean(np.array(raw) < 0.05) < 0.06
    assert on_keys(summary) == []


def test_a_rule_has_one_finding_though_its_values_move_different_keys():
    (line,) = on_keys(large())
    assert re.match(
        r"cost=18 changes the counter “bought”, .*: “Card 9” rises from 0\.\d+ to 2", line
    )
    assert re.search(r"Also changed by cost=19 \(\+0\.\d+ for “Card 150”\)\.$", line)


def test_in_a_grid_each_rule_names_the_keys_that_it_moved_most():
    def play(index, all_cards, third):
        more = {f"Card {n + 1}": 3 if all_cards == "on" else 1 for n in range(15)}
        return buying(games(), 15, index, more | {"Card 3": 2 if third == "on" else 1})

    run = made_up_grid({"all_cards": ["off", "on"], "third": ["off", "on"]}, play, game=KEYED)
    lines = on_keys(summarise(run.manifest, run.scan))
    assert len(lines) == 2
    first, second = only(lines, "all_cards=on changes"), only(lines, "third=on changes")
    assert re.findall(r"“Card (\d+)” rises", first) == ["1", "2", "4"]
    assert "of the 14 keys out of 15" in first
    assert re.findall(r"“Card (\d+)” (?:rises|falls)", second) == ["3"]


def rendered(kind, block):
    return str(environment().get_template(f"grid.{kind}").module.grid(block))


def test_the_figure_and_the_short_tables_keep_what_moved():
    (section,) = counter_sections(large())
    _, chart, grid = section.blocks
    assert isinstance(chart, Chart)
    assert "15 of 200 keys" in chart.caption
    assert (len(grid.rows), len(grid.headings)) == (200, 21)
    markdown = [line for line in rendered("md", grid).splitlines() if line.startswith("|")]
    terminal = printed(large()).partition("Bought, key")[2].splitlines()[1:]
    assert len(markdown) == 32
    for lines in markdown, terminal:
        assert re.search("cost=0 .*cost=18 .*cost=19", lines[0])
        assert re.search(r"Card 9 .*\*2", lines[2])
        assert re.search(r"Card 150 .*\*0", lines[3])


def test_keys_stay_text_everywhere():
    old, new = dict.fromkeys(ODD, 1), dict.fromkeys(ODD, 5)
    summary = summary_with_keys(old=holding(old, {}), new=holding(new, old))
    _, chart, grid = counter_sections(summary)[0].blocks
    assert isinstance(chart, Chart)
    for kind in "html", "md":
        assert "&lt;b&gt;x" in rendered(kind, grid)
        assert not re.search("<b>|\x1b", rendered(kind, grid))
    assert "a\\|b" in rendered("md", grid)
    shown = printed(summary)
    assert all(key in shown for key in ODD if key.isprintable())
    assert "\x1b" not in shown
    header = next(csv.reader(StringIO(csv_bytes(summary).decode())))
    assert "counter.bought.=1+1_low" in header


def test_a_long_rule_is_named_once_and_keys_that_the_font_lacks_are_numbered():
    levels = {"cards.dragon_hoard.cost": ["3", "5"]}
    run = made_up_grid(levels, lambda *_, **__: holding({"金": 2, "銀": 1}), game=KEYED)
    grid = counter_sections(summarise(run.manifest, run.scan))[0].blocks[-1]
    assert grid.headings == ["Key", "3", "5"]
    assert "cards.dragon_hoard.cost" in grid.key
    assert [row[0][:2] for row in grid.rows] == [("金", "no. 1"), ("銀", "no. 2")]


def measured(*dicts):
    run = made_up_run({"only": holding(*dicts)}, game=KEYED)
    return VariantMetrics(run.manifest, run.scan, run.manifest.variants[0])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("bought['St. Elmo''s Fire']", 1.5),
        ("bought['st._elmo''s_fire'] > 0", 0.5),
        ("bought[2] + bought['2']", 4),
        ("bought[winner]", 2),
        ("array_sum(map_values(bought))", 3.5),
        ("count_keys(bought)", 1),
    ],
)
def test_a_measure_reads_keys(expression, value):
    stored = measured({"St. Elmo's Fire": 3, "none": 0}, {"2": 4})
    assert stored.estimate(Measure(expression=expression)).value == value


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("bought['Glod']", r"no game had the key 'Glod' in bought \(the nearest is '(Gold|gold)'"),
        ("bought['GOLD']", "write one of them exactly"),
        *((e, "take one key's value") for e in ("bought", "bought = 1", "bought::int", "[bought]")),
        ("array_sum(bought)", "map_values"),
    ],
)
def test_a_slip_in_a_measure_is_never_a_0(expression, message):
    with pytest.raises(MeasureError, match=message):
        measured({"Gold": 1}, {"gold": 2}).estimate(Measure(expression=expression))


def test_keys_that_differ_only_in_case_are_two_metrics():
    stored = measured({"Gold": 1}, {"gold": 2})
    stored = stored.knowing(stored.keys)
    assert [stored.estimate(f"counter.bought.{key}").value for key in ("Gold", "gold")] == [0.5, 1]
    with pytest.raises(InputError, match="write one of them exactly"):
        stored.estimate("counter.bought.GOLD")
