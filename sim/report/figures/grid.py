"""Heat maps of a grid over two rules."""

from itertools import combinations

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from sim.report.figures.chart import Chart, wrapped
from sim.report.figures.style import Png, new_figure, to_png
from sim.report.prose.fitting import leads
from sim.report.prose.headline import pace_words
from sim.report.prose.numbers import number
from sim.report.prose.text import listed, plain
from sim.report.prose.topics import headline_size
from sim.stats.changes import Side, at_level, mean_of, rule_changes
from sim.stats.summary import MetricInfo, Summary
from sim.studies.decided import settling
from sim.studies.diagnosis import snowball_verdict
from sim.studies.kinds import has_teams
from sim.studies.trust_in_leads import misled, trusted
from sim.sweep.manifest import BOTS_AXIS, NAMED_AXIS

MOST_ACROSS, MOST_DOWN = 12, 20  # values of a rule
MOST_MAPS = 3  # and the minutes
# For a signed metric: the least value that gets the darkest colour, so that noise stays pale.
_FULL_COLOUR = {"first_player_edge": 0.1, "snowball": 0.03}
_SIGNED = {"first_player_edge": "edge", "snowball": "snowball"}
_TITLES = {
    "turns": "Turns",
    "minutes": "Minutes",
    "first_player_edge": "First player’s edge, in points",
    "seat_wins.1": "Wins",
    "snowball": "Snowball, a step",
    "settled.50": "Settled at halfway",
}


def heat_map(summary: Summary) -> Chart | None:
    axes = summary.manifest.axes
    rules = [rule for rule, levels in axes.items() if rule != BOTS_AXIS and len(levels) > 1]
    if not summary.manifest.grid or len(rules) < 2:
        return None
    # Long names read better down the side, and so do many.
    across, down = sorted(_pair(summary, rules), key=lambda rule: len("   ".join(axes[rule])))
    columns, rows = _spaced(axes[across], MOST_ACROSS), _spaced(axes[down], MOST_DOWN)
    bots = axes.get(BOTS_AXIS, [None])[0]
    cells = [
        [at_level(summary, {down: row, across: column, BOTS_AXIS: bots}) for column in columns]
        for row in rows
    ]
    metrics = _metrics(summary)
    maps = {
        name: np.array([[_mean(summary, cell, name) for cell in row] for row in cells], dtype=float)
        for name in metrics
    }
    maps = {name: values for name, values in maps.items() if np.isfinite(values).any()}
    if not maps:
        return None
    png = _draw(summary, maps, (down, rows), (across, columns))
    others = [plain(rule) for rule in rules if rule not in (across, down)]
    signed = listed([_SIGNED[name] for name in maps if name in _SIGNED])
    caption = (
        "Each cell is one combination of the two rules; darker is more."
        + f" For {signed}, orange is above a fair game and purple below it." * bool(signed)
        + f" Minutes are an estimate, {pace_words(summary)}." * ("minutes" in maps)
        + " Cells carry no intervals, so trust the findings over small differences in shade."
        + " An empty cell could not be measured, or its standing cannot be trusted."
        * any(np.isnan(values).any() for values in maps.values())
        + f" Cells are averaged over {listed(others, 4)}." * bool(others)
        + f" The line-up is {plain(bots)}." * bool(bots)
        + " Unfinished games count as far as they got." * any(e.at_least for e in summary.variants)
        + " Evenly spaced values are shown." * (rows != axes[down] or columns != axes[across])
    )
    return Chart("grid", f"Every combination of {_words(down)} and {_words(across)}", caption, png)


def _metrics(summary: Summary) -> list[str]:
    """What leads the report, length, who wins, scores, and then how a game is decided."""
    variants = summary.variants

    def any_of(*names: str) -> list[str]:
        return [name for name in names if any(each.applies(name) for each in variants)][:1]

    first = [name for name, info in summary.metrics.items() if leads(info)][:1]
    teams = [f"team_wins.{team}" for v in variants if has_teams(v) for team in v.outcomes.teams]
    solo = all(each.variant.seats == 1 for each in variants)
    sides = any_of(*teams, "first_player_edge", *["seat_wins.1"] * solo)
    scores = [*any_of("score.mean"), *any_of("score.margin")]
    last = ["snowball"] * (not solo)
    if not any(map(snowball_verdict, variants)) and any(settling(summary, v) for v in variants):
        last = ["settled.50"]
    names = list(dict.fromkeys([*first, "turns", *sides, *scores, *last]))[:MOST_MAPS]
    if any(each.table_time for each in variants):
        names.insert(names.index("turns") + 1, "minutes")
    return names


def _mean(summary: Summary, cell: Side, metric: str) -> float | None:
    idle = any(metric in each.idle for each in cell)
    return None if idle or misled(summary.metrics[metric], cell) else mean_of(cell, metric)


def _words(rule: str) -> str:
    return "variant" if rule == NAMED_AXIS else plain(rule).replace("_", " ")


def _pair(summary: Summary, rules: list[str]) -> tuple[str, str]:
    """The two rules that interact most often, or else that do the most."""
    summary = trusted(summary)
    sizes = dict.fromkeys(rules, 0.0)
    for change in rule_changes(summary) if len(rules) > 2 else []:
        sizes[change.axes[0]] = max(sizes[change.axes[0]], headline_size(change))
    real = [
        {each.rule, each.other}
        for each in summary.interactions
        if each.significant and (each.metric in _TITLES or leads(summary.metrics[each.metric]))
    ]
    return max(
        combinations(rules, 2),
        key=lambda pair: (real.count(set(pair)), sizes[pair[0]] + sizes[pair[1]]),
    )


def _spaced(levels: list[str], most: int) -> list[str]:
    places = np.unique(np.linspace(0, len(levels) - 1, min(most, len(levels))).round())
    return [levels[int(place)] for place in places]


def _draw(
    summary: Summary,
    maps: dict[str, np.ndarray],
    down: tuple[str, list[str]],
    across: tuple[str, list[str]],
) -> Png:
    rows = [wrapped(level, 26, 2) for level in down[1]]
    label_room = max(map(len, "\n".join(rows).split("\n")))
    cell_room = max(7, *(min(len(level), 14) + 2 for level in across[1]))
    beside = label_room + len(maps) * len(across[1]) * cell_room <= 84
    letters = (76 - label_room) // (len(across[1]) * (len(maps) if beside else 1))
    columns = [wrapped(level, max(letters, 5), 3) for level in across[1]]
    height = 1.0 + len(rows) * (0.42 if len(rows) < 7 or "\n" in "".join(rows) else 0.25)
    figure = new_figure(height * (1 if beside else len(maps)))
    panels = figure.subplots(*((1, len(maps)) if beside else (len(maps), 1)), squeeze=False).flat
    for place, (axes, (name, values)) in enumerate(zip(panels, maps.items(), strict=True)):
        _map(axes, values, summary.metrics[name], _noise(summary, name, values.size))
        axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
        title = _TITLES.get(name) or wrapped(
            summary.metrics[name].label, 60 // len(maps) if beside else 60, 2
        )
        axes.set(title=wrapped(title, 64 // len(maps)) if beside and name in _TITLES else title)
        axes.set_xlabel(_words(across[0]))
        if not beside or not place:
            axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
            axes.set_ylabel("" if down[0] == NAMED_AXIS else _words(down[0]))
    return to_png(figure)


def _noise(summary: Summary, metric: str, cells: int) -> float:
    """About the margin of error of a cell."""
    estimates = [each.metrics.get(metric) for each in summary.variants]
    margins = [reach for each in estimates if each and (reach := each.margin)]
    axes = summary.manifest.axes
    per_cell = len(summary.variants) / len(axes.get(BOTS_AXIS, [0])) / cells
    return float(np.median(margins) / np.sqrt(per_cell)) if margins else 0.0


def _map(axes: Axes, values: np.ndarray, info: MetricInfo, noise: float) -> None:
    if info.name in _FULL_COLOUR:
        reach = 1.25 * max(np.nanmax(np.abs(values)), _FULL_COLOUR[info.name], 4 * noise)
        colours, low, high = sns.color_palette("PuOr_r", as_cmap=True), -reach, reach
    else:
        high = float(np.nanmax(values))
        colours = sns.color_palette("Blues", as_cmap=True)
        low = min(float(np.nanmin(values)), 0.8 * high, high - 8 * noise)
        low, high = low - 0.1 * (high - low), high + 0.2 * (high - low) + 1e-9
    mesh = axes.pcolormesh(values, cmap=colours, vmin=low, vmax=high, edgecolors="white", lw=1)
    axes.invert_yaxis()
    axes.grid(False)
    axes.set_yticks([])
    sns.despine(ax=axes, left=True, bottom=True)
    whole = info.family == "team_wins" or (
        info.unit in ("turns", "minutes", "number") and high >= 100
    )
    places = int(not whole) if values.shape[1] <= 10 else 0
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            dark = np.dot(mesh.to_rgba(value)[:3], (0.3, 0.6, 0.1)) < 0.52
            text = number(value, info.unit, places)
            axes.text(
                *(column + 0.5, row + 0.5, text),
                color="white" if dark else "black",
                size=9,
                ha="center",
                va="center_baseline",
                in_layout=False,
            )
