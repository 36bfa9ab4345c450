from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sim.report.prose import numbers, text
from sim.stats.estimate import Estimate

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = st.text("<>&[]()!*_`\\|$~#=+-.:;1 aя", min_size=1, max_size=12).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(AWKWARD)
def test_any_text_comes_out_of_markdown_as_itself(typed):
    typed = typed.strip()
    for written, before, after in [
        (text.markdown(typed), "<p>", "</p>\n"),
        (text.markdown(f"{text.named(typed)} wins"), "<p><strong>", "</strong> wins</p>\n"),
    ]:
        html = MARKDOWN.render(written)
        assert html.startswith(before) and html.endswith(after)
        inside = html[len(before) : -len(after)]
        assert "<" not in inside and unescape(inside) == typed


def test_a_command_cannot_close_its_block():
    tokens = MARKDOWN.parse(text.markdown_block("x ```\n# y"))
    assert [(token.type, token.content) for token in tokens] == [("fence", "x ``` # y\n")]


def test_control_characters_are_spelt_out_and_cannot_mark_a_name():
    assert text.plain("a\x1b[31m\nb\u202e\udc80") == "a\\x1b[31m b\\u202e\\udc80"
    assert list(text.parts(text.named("a\x03b\x02c"))) == [("a\\x03b\\x02c", True)]


@pytest.mark.parametrize(
    ("estimate", "unit", "shown"),
    [
        (Estimate(24.31, 24.02, 24.6), "turns", "24.3 (24.0 to 24.6)"),
        (Estimate(1234.5, 1200, 1269), "turns", "1,234 (1,200 to 1,269)"),
        (Estimate(22.0), "turns", "22"),
        (Estimate(0.521, 0.49, 0.552), "share", "52% (49% to 55%)"),
        (Estimate(0.9996, 0.97, 0.99999), "share", "99.96% (97% to 99.999%)"),
        (Estimate(0.004, -0.11, 0.12), "share", "0% (−11% to 12%)"),
        (Estimate(1.0, 0.61, 1.0), "share", "100% (61% to 100%)"),
        (Estimate(-0.0001, -0.012, 0.0118), "points", "0.0 (−1.2 to +1.2)"),
        (Estimate(0.053, 0.047, 0.059), "slope", "+5.3% (+4.7% to +5.9%)"),
        (Estimate(0.00012, 0.00009, 0.00015), "number", "0.00012 (0.00009 to 0.00015)"),
        (Estimate(3e30, 2e30, 4e30), "number", "3e+30 (2e+30 to 4e+30)"),
        (None, "turns", "–"),
    ],
)
def test_a_number_has_the_digits_that_its_interval_supports(estimate, unit, shown):
    assert numbers.with_interval(estimate, unit) == shown


def test_bounds_are_rounded_outward_and_differences_never_to_nothing():
    assert numbers.at_most(0.411, "turns") == "0.42 turns"
    assert numbers.plus_minus(Estimate(0.5, 0.306, 0.6), "share") == "±20"
    assert numbers.plus_minus(Estimate(1.0, 0.606, 1.0), "share") == "(61–100)"
    assert numbers.amount(0.0004, "share", 0) == "0.04 points"
