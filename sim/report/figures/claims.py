"""A claim's figure: each check's interval against the threshold."""

from math import inf
from statistics import median
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.inputs.errors import shorten
from sim.report.figures.style import BLUE, INK, ORANGE, SOFT, Png, new_figure, styled, to_png
from sim.report.prose.claim_tests import (
    IN_HEADINGS,
    claim_label,
    exact,
    or_beyond,
    subject_label,
    unit_on,
)
from sim.report.prose.claims import found, own_unit
from sim.report.prose.text import plain, unmarked
from sim.stats.estimate import Estimate
from sim.studies.claims.results import CheckResult, ClaimResult, Scale

HOLDS, THRESHOLD = "#e3f1e7", "#2f7d4f"
MARKS = {"supported": (BLUE, "o"), "refuted": (ORANGE, "X"), "inconclusive": (SOFT, "D")}
ROW, PANEL = 0.27, 0.85  # inches
MOST_ROWS, MOST_MEMBERS = 60, 20
FAR = 5  # times the span of the marks and the usual values, beyond which a value is off the scale
_AXES: dict[Scale, str] = {
    "value": "{}",
    "difference": "{}: the difference",
    "change": "{}: the relative change",
    "margin": "{}: distance from the limit that the test sets",
}


def draw_claim(claim: ClaimResult) -> Png:
    """A PNG with a panel for each scale that the claim's checks were decided on.

    A claim about a family also gets its main check's members, the worst first.
    """
    panels: dict[tuple[Scale, str], list[CheckResult]] = {}
    for check in claim.checks[:MOST_ROWS]:
        panels.setdefault((check.scale, _label(claim, check)), []).append(check)
    members = claim.checks[0].members[:MOST_MEMBERS]
    if len(members) > 1 and len(claim.checks) == 1:
        panels.clear()
    for member in members if len(members) > 1 else ():
        panels.setdefault((member.scale, ""), []).append(member)
    rows = [len(checks) + 0.4 for checks in panels.values()]
    with styled():
        figure = new_figure(ROW * sum(rows) + PANEL * len(rows))
        grid = figure.subplots(len(rows), squeeze=False, height_ratios=rows)
        for axes, checks in zip(grid[:, 0], panels.values(), strict=True):
            _panel(axes, claim, checks)
        return to_png(figure)


def _label(claim: ClaimResult, check: CheckResult) -> str:
    """A check that compares something else than its claim does gets an axis of its own."""
    if check.subject and check.sides and check.subject.unit != claim.unit:
        return "Other measures" if check.scale == "change" else subject_label(check.subject)
    return claim_label(claim)


def _near(estimates: list[Estimate], marks: list[float]) -> list[Estimate]:
    if not estimates:
        return []
    usual = [*marks, estimates[0].value, median(each.value for each in estimates)]
    widths = [each.bounds[1] - each.bounds[0] for each in estimates if each.bounds] or [0.0]
    reach = FAR * max(max(usual) - min(usual), median(widths)) or inf
    return [each for each in estimates if min(usual) - reach <= each.value <= max(usual) + reach]


def _limits(checks: list[CheckResult], marks: list[float]) -> tuple[float, float]:
    """Every mark, and the values and intervals as far as they do not dwarf the others."""
    estimates = _near([check.estimate for check in checks if check.estimate], marks)
    points = [*marks, *(estimate.value for estimate in estimates)]
    bounds = [estimate.bounds for estimate in estimates if estimate.bounds]
    widths = sorted(high - low for low, high in bounds) or [0.0]
    reach = max(max(points) - min(points), widths[(len(widths) - 1) // 2])
    ends = [end for pair in bounds for end in pair]
    low = max(min(points + ends), min(points) - reach)
    high = min(max(points + ends), max(points) + reach)
    pad = 0.1 * (high - low or abs(high) or 1)
    return low - pad, high + pad


def _panel(axes: Axes, claim: ClaimResult, checks: list[CheckResult]) -> None:
    scale, target = checks[0].scale, checks[0].target
    unit, signed = unit_on(scale, own_unit(checks[0], claim.unit)), scale != "value"
    toss = [claim.coin_toss] if claim.coin_toss is not None and scale == "value" else []
    left, right = _limits(checks, [*target.ends, *toss, *[0.0] * signed])
    axes.set(xlim=(left, right), ylim=(len(checks) - 0.3, -0.7))
    axes.axvspan(max(target.low, left), min(target.high, right), color=HOLDS, lw=0, zorder=0)
    for end in target.ends:
        axes.axvline(end, color=THRESHOLD, lw=1.2)
    for chance in toss:
        axes.axvline(chance, color=SOFT, lw=1, ls=":")
    for row, check in enumerate(checks):
        if check.estimate and not left < check.estimate.value < right:
            _off_the_scale(axes, row, check, found(check, claim.unit))
        else:
            _interval(axes, row, check, left, right)
    axes.set_yticks(range(len(checks)), [shorten(plain(check.name), 34) for check in checks])
    for label, check in zip(axes.get_yticklabels(), checks, strict=True):
        label.set(color=INK, fontweight="bold" if check is claim.deciding else "normal")
    verdicts = axes.secondary_yaxis("right")
    verdicts.set_yticks(range(len(checks)), [check.verdict for check in checks])
    verdicts.spines["right"].set_visible(False)
    verdicts.tick_params(length=0)
    for label, check in zip(verdicts.get_yticklabels(), checks, strict=True):
        label.set_color(MARKS[check.verdict][0])
    axes.grid(axis="y", visible=False)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: exact(x, unit, signed)))
    after = "" if scale == "change" else IN_HEADINGS.get(unit, "")
    axes.set_xlabel(
        fill(_AXES[scale].format(shorten(unmarked(_label(claim, checks[0])), 90)) + after, 52)
    )
    ends = " to ".join(exact(end, unit, signed) for end in target.ends)
    side = or_beyond(target)
    title = f"holds at {ends}{side}" + "; dotted: coin toss" * bool(toss)
    if len(checks[0].members) > 1:
        title = f"The worst in each check; {title}"
    elif len(claim.checks) > 1 and any(checks[0] is each for each in claim.checks[0].members):
        title = f"Each in the main check; {title}"
    axes.set_title(title, color=THRESHOLD)


def _off_the_scale(axes: Axes, row: int, check: CheckResult, words: str) -> None:
    above = check.estimate is not None and check.estimate.value >= axes.get_xlim()[1]
    axes.annotate(
        f"{words} →" if above else f"← {words}",
        (0.99 if above else 0.01, row),
        xycoords=axes.get_yaxis_transform(),
        color=MARKS[check.verdict][0],
        fontsize=9,
        ha="right" if above else "left",
        va="center",
    )


def _interval(axes: Axes, row: int, check: CheckResult, left: float, right: float) -> None:
    estimate, (colour, marker) = check.estimate, MARKS[check.verdict]
    if estimate is None:
        axes.text(left, row, " no value", color=SOFT, va="center")
        return
    inset = (right - left) / 60
    low = max(-inf if estimate.low is None else estimate.low, left + inset)
    high = min(inf if estimate.high is None else estimate.high, right - inset)
    axes.plot([low, high], [row, row], color=colour, lw=2, solid_capstyle="butt")
    for end, bound, arrow in ((low, estimate.low, "<"), (high, estimate.high, ">")):
        if end != bound:
            axes.plot(end, row, marker=arrow, color=colour, ms=6)
        elif check.kind == "proof":
            axes.plot(end, row, marker="|", color=colour, ms=10, mew=2)
    if check.kind != "proof":
        face = "white" if check.verdict == "inconclusive" else colour
        axes.plot(estimate.value, row, marker=marker, color=colour, mfc=face, ms=6.5)
