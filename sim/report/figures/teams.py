"""Wins by team."""

from matplotlib.ticker import FuncFormatter

from sim.report.figures.chart import Chart, chosen_note, highest, labels
from sim.report.figures.rows import PARTS, few_parts, stacked, tick_format
from sim.report.figures.style import INK, to_png
from sim.report.prose.numbers import number
from sim.stats.summary import Edge, Summary, VariantSummary
from sim.studies.kinds import of_kind


def wins_by_team(summary: Summary) -> Chart | None:
    edges: dict[str, dict[str, Edge]] = {}
    for edge in summary.team_edges:
        edges.setdefault(edge.variant, {})[edge.name] = edge
    among = [each for each in of_kind(summary, "teams") if each.name in edges]

    def unevenness(each: VariantSummary) -> float:
        return max(abs(edge.edge.value) for edge in edges[each.name].values())

    def share(each: VariantSummary, team: str) -> float:
        """Of all the teams' wins, so that a team which some games lack takes no extra room."""
        wins = {name: edge.share.value * edge.games for name, edge in edges[each.name].items()}
        return wins.get(team, 0) / (sum(wins.values()) or 1)

    if not (shown := highest(among, unevenness)):
        return None
    names = list(dict.fromkeys(name for each in shown for name in edges[each.name]))
    parts = few_parts({name: [share(each, name) for each in shown] for name in names})
    written = FuncFormatter(lambda part, _: number(part, "share", 0))
    figure, axes = stacked(labels(summary, shown), parts, PARTS, written)
    duels = [
        (row, edges[each.name][min(edges[each.name], key=names.index)].share)
        for row, each in enumerate(shown)
        if len(edges[each.name]) == 2 and len(names) <= len(PARTS)
    ]
    for row, first in duels:
        axes.hlines(row + 0.27, *(first.bounds or (0, 1)), color=INK, linewidth=2.2, zorder=3)
    if all_duels := len(duels) == len(shown):
        axes.axvline(0.5, color=INK, linestyle="--", linewidth=1, zorder=2)
    axes.xaxis.set_major_formatter(tick_format("share"))
    axes.set_xlabel("Share of the wins")
    caption = (
        "Each bar is a variant’s games with a winner, divided by the team that won, from left to "
        "right in the order of the key."
        + " Between two teams, the short line is the 95% interval of the border." * bool(duels)
        + " The dashed line is an even match." * all_duels
        + " The table has the intervals." * (not all_duels)
        + chosen_note(shown, among, "the least even")
    )
    return Chart("teams", "Which team wins?", caption, to_png(figure))
