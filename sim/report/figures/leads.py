"""What a lead is worth, and whether it feeds itself."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from sim.report.figures.chart import Chart, across_range, chosen_note, labels
from sim.report.figures.rows import key_above, tick_format
from sim.report.figures.style import COLOURS, INK, MARKERS, new_figure, to_png
from sim.report.prose.standing import side_word
from sim.stats.estimate import Estimate
from sim.stats.summary import Summary, VariantSummary
from sim.studies.trust_in_leads import standing_fault

PHASES = {
    25: ("a quarter in", "#8fbfe0"),
    50: ("halfway", "#2f7fb8"),
    75: ("three quarters in", "#0b2f52"),
}
MOST_CURVES = 4
BY_LEADER = "others from where the leader at halfway wins least often to where it wins most"
_BY_SNOWBALL = "others from the least snowball to the most"


def with_leads(summary: Summary) -> list[VariantSummary]:
    """The variants whose standing says who is ahead."""
    return [v for v in summary.variants if v.snowballing.prediction and not standing_fault(v)]


def left_out_note(summary: Summary) -> str:
    faulty = any(map(standing_fault, summary.variants))
    return " Variants in which the standing cannot be trusted are left out." * faulty


def sharing_note(shown: list[VariantSummary]) -> str:
    shared = any(each.outcomes.shared for each in shown)
    return " A shared win counts at its share." * shared


def by_leader(variants: list[VariantSummary], most: int = MOST_CURVES) -> list[VariantSummary]:
    return across_range(variants, lambda each: each.value("leader_wins.50"), most)


def curve(axes: Axes, points: Sequence[tuple[float, Estimate]], colour: str, marker: str) -> Line2D:
    """A line through estimates, in a band of their intervals. Returns its mark for a key."""
    points = sorted(points, key=lambda point: point[0])
    across = [x for x, _ in points]
    values = [each.value for _, each in points]
    axes.plot(across, values, color=colour, marker=marker, ms=5.5, mec="white", mew=0.75, lw=1.5)
    lows, highs = zip(*(each.bounds or (each.value,) * 2 for _, each in points), strict=True)
    axes.fill_between(across, lows, highs, color=colour, alpha=0.16, linewidth=0)
    return Line2D([], [], color=colour, marker=marker, markersize=5.5)


def win_chances(summary: Summary) -> Chart | None:
    among = [
        each
        for each in summary.variants
        if len({p.lead for p in each.snowballing.chance_curve}) > 1
    ]
    if not (shown := by_leader(among, 3)):
        return None
    figure = new_figure(3.5)
    panels = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    marks = {}
    for axes, each, title in zip(
        panels, shown, labels(summary, shown, 72 // len(shown)), strict=True
    ):
        for (phase, (name, colour)), marker in zip(PHASES.items(), MARKERS, strict=False):
            if points := [
                (p.lead, p.chance) for p in each.snowballing.chance_curve if p.phase == phase
            ]:
                marks[name] = curve(axes, points, colour, marker)
        axes.set(title=title, xlabel="Lead", ylim=(-0.03, 1.03))
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panels[0].set_ylabel("Chance of winning")
    panels[0].yaxis.set_major_formatter(tick_format("share"))
    key_above(figure, list(marks.values()), list(marks), len(marks))
    caption = (
        f"Find a lead along the bottom, and read off how often a {side_word(shown)} with that lead "
        "went on to win, for three moments in a game. The steeper a line, the more a lead is worth "
        "at that moment; a flat one means that it is worth nothing. Bands are 95% intervals."
        + sharing_note(shown)
        + chosen_note(shown, among, BY_LEADER)
    )
    return Chart("win-chance", "What a lead is worth", caption, to_png(figure))


def lead_changes(summary: Summary) -> Chart | None:
    among = [each for each in with_leads(summary) if len(each.snowballing.change_curve) > 1]
    if not (shown := across_range(among, lambda each: each.value("snowball"), MOST_CURVES)):
        return None
    figure = new_figure(3.7)
    axes = figure.subplots()
    axes.axhline(0, color=INK, linestyle="--", linewidth=1)
    marks = [
        curve(
            axes,
            [(point.lead, point.change) for point in each.snowballing.change_curve],
            colour,
            marker,
        )
        for each, colour, marker in zip(shown, COLOURS, MARKERS, strict=False)
    ]
    axes.set(xlabel="Lead, beyond what is usual", ylabel="Its change, beyond what is usual")
    key_above(figure, marks, labels(summary, shown, 34, 2), 2)
    teams = ", teams" * any(each.snowballing.teams for each in shown)
    caption = (
        "Leads and their changes are measured from what is usual for that go, mover, "
        f"seating{teams} and tags, "
        "so in a fair race the line lies flat on the dashes. If it climbs to the right, "
        "leads feed themselves, and that is a snowball. If it falls, the game pulls players back "
        "together. Bands are 95% intervals."
        + chosen_note(shown, among, _BY_SNOWBALL)
        + left_out_note(summary)
    )
    return Chart("snowball", "Does a lead earn more lead?", caption, to_png(figure))
