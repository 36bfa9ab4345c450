"""Differences with their intervals: variants against baselines, and each rule's average."""

from collections.abc import Sequence

from sim.report.figures.chart import MOST_ROWS, Chart, labels, wrapped
from sim.report.figures.rows import dots, row_figure, tick_format
from sim.report.figures.style import INK, Png, to_png
from sim.report.prose.differences import subject
from sim.report.prose.text import plain, unmarked
from sim.report.prose.topics import headline_size, main_shifts, rank_of, topic_of, watched
from sim.stats.changes import Change, rule_changes, variant_changes
from sim.stats.summary import MetricInfo, Summary
from sim.studies.trust_in_leads import trusted

PANELS = 3
_UNITS = {"share": "points", "points": "points", "slope": "% a step", "turns": "turns"}
_HOW = (
    "A dot to the right of the line means more, and the bar through it is the 95% interval. A "
    "solid dot is a real difference, and a hollow one may be chance."
)


def against_baseline(summary: Summary) -> Chart | None:
    return _differences(summary, "effects", "Each variant against its baseline", _compared(summary))


def by_rule(summary: Summary) -> Chart | None:
    changes = rule_changes(trusted(summary))
    return _differences(summary, "rules", "Each rule’s average effect", changes)


def measures(summary: Summary) -> Chart | None:
    among = _compared(summary)
    own = [
        info
        for info in summary.metrics.values()
        if info.group == "measures" and any(info.name in change.shifts for change in among)
    ]
    title = "What the variants did to your measures"
    return _differences(summary, "measures", title, among, own) if own else None


def _compared(summary: Summary) -> list[Change]:
    return [change for change in variant_changes(trusted(summary)) if change.shifts]


def _differences(
    summary: Summary, name: str, title: str, among: list[Change], own: Sequence[MetricInfo] = ()
) -> Chart | None:
    """The largest changes, with a panel for each of the user's `own` measures or of the main."""
    ranked = sorted(range(len(among)), key=lambda index: -headline_size(among[index]))
    if not (shown := [among[index] for index in sorted(ranked[:MOST_ROWS])]):
        return None
    if shown[0].averaged_over:
        names = [wrapped(unmarked(subject(change)), 24) for change in shown]
        row = "one value of a rule minus the rule’s first value, averaged over the other rules"
    else:
        names = labels(summary, [change.new[0] for change in shown], 24)
        row = "a variant minus its baseline"
    caption = f"Each row is {row}. {_HOW}"
    caption += f" Shown are the {len(shown)} largest of {len(among):,}." * (len(shown) < len(among))
    caption += f" These are the first {PANELS} measures." * (len(own) > PANELS)
    metrics = own[:PANELS] or _metrics(shown)
    caption += " A row has no dot where the two cannot be compared." * any(
        info.name not in change.shifts for info in metrics for change in shown
    )
    return Chart(name, title, caption, _forest(shown, names, metrics))


def _metrics(changes: Sequence[Change]) -> list[MetricInfo]:
    """Length, fairness and snowballing; where the game lacks one, the largest other finding."""
    infos = {name: shift.info for change in changes for name, shift in change.shifts.items()}
    found = sorted(
        (s for c in changes for s in main_shifts(c)), key=lambda s: (rank_of(s.info), -s.size)
    )
    topics: dict[str, MetricInfo] = {}
    for info in [infos[name] for name in watched(changes[0]) if name in infos] + [
        s.info for s in found
    ]:
        topics.setdefault(topic_of(info), info)
    return list(topics.values())[:PANELS] or list(infos.values())[:1]


def _forest(changes: Sequence[Change], names: list[str], metrics: Sequence[MetricInfo]) -> Png:
    figure, panels = row_figure(names, len(metrics), extra=1.0)
    for axes, info in zip(panels, metrics, strict=True):
        shifts = [change.shifts.get(info.name) for change in changes]
        real = [bool(shift and shift.significant) for shift in shifts]
        dots(axes, [shift.difference if shift else None for shift in shifts], real)
        axes.axvline(0, color=INK, linewidth=1)
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, -0.12 * abs(high)), max(high, 0.12 * abs(low)))
        axes.xaxis.set_major_formatter(tick_format(info.unit, signed=True))
        axes.set_title(wrapped(plain(info.label), 60 // len(metrics), 2))
        axes.set_xlabel(_UNITS.get(info.unit, ""))
    figure.get_layout_engine().set(wspace=0.06)  # type: ignore[call-arg,union-attr]
    return to_png(figure)
