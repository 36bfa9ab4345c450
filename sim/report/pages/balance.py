"""report.html, report.md and figures/."""

from collections.abc import Callable
from functools import partial

from sim.engine.play.game import Game
from sim.report.figures import effects, fairness, from_game, grid, leads, length, settled
from sim.report.figures.chart import Chart, attempt
from sim.report.figures.coin_toss import coin_toss
from sim.report.pages.replay import Replays, highlights
from sim.report.pages.sections import Block, Numbers, Points, Section, change_by_change, numbers
from sim.report.pages.templating import write_pages
from sim.report.prose import decided, explanations, headline
from sim.report.prose.cautions import cautions, partial_run
from sim.report.prose.description import describe_variant, other_line_ups
from sim.report.prose.explanations import glossary
from sim.report.prose.findings import has_more, non_findings, opening
from sim.report.prose.interactions import independent, interactions
from sim.report.prose.text import Statement, counted, named
from sim.stats.summary import Summary
from sim.studies.diagnosis import other_starters
from sim.sweep.results import UNFINISHED
from sim.sweep.run import Run

MOST_FINDINGS = 7
MOST_INTERACTIONS = 8
MOST_COUNTERS = 28
MOST_ANSWERS = 12  # variants that get their own words on when the game is decided


def write_report(run: Run, summary: Summary, game: Game | None, replays: Replays = ()) -> None:
    """Without a game, its own figures and the replays are left out, and the report says so."""
    columns = headline.in_order(summary, headline.main_columns(summary))
    sections = [
        _variants(summary, columns),
        _changes(summary),
        _length(summary),
        _fairness(summary),
        _decided(summary),
        _leads(run, summary, game),
        _measures(summary),
        _game(run, summary, game),
    ]
    sections = [section for section in sections if section.blocks]
    shown = {column.info.name for column in columns}
    metrics = [
        name
        for name, info in summary.metrics.items()
        if name in shown or info.group in ("settled", "snowballing")
    ]
    values = {
        "title": summary.manifest.title,
        "variants": summary.variants,
        "more": has_more(summary, MOST_FINDINGS),
        "unequal": len({each.games for each in summary.variants}) > 1,
        "played": headline.what_was_played(summary),
        "partial": partial_run(summary),
        "warnings": cautions(summary),
        "all_clear": explanations.ALL_CLEAR,
        "sections": sections,
        "method": explanations.method(summary, metrics),
        "findings": opening(summary, MOST_FINDINGS),
        "quiet": non_findings(summary),
        "replays": highlights(replays),
        "no_game": explanations.NO_GAME if game is None else "",
    }
    charts = [block for each in sections for block in each.blocks if isinstance(block, Chart)]
    write_pages(run, "report", {chart.path: chart.png for chart in charts}, **values)


def _charts(summary: Summary, *makers: Callable[[Summary], Chart | None]) -> list[Block]:
    return [block for make in makers for block in attempt("A figure", partial(make, summary))]


def _variants(summary: Summary, columns: list[headline.Column]) -> Section:
    key = explanations.table_key(summary, columns)
    blocks: list[Block] = [Numbers(columns, key=key)] if columns else []
    if summary.compared and (first := summary.variants[0]).games:
        title = f"What the baseline, {named(first.name)}, plays like"
        blocks.append(Points(title, describe_variant(summary, first)))
        if others := other_line_ups(summary):
            blocks.append(Points("The baselines of the other line-ups", others))
    title = "The variants" if len(summary.variants) > 1 else "The numbers"
    return Section("variants", title, blocks, "Table")


def _changes(summary: Summary) -> Section:
    blocks = _charts(summary, effects.by_rule, grid.heat_map)
    if summary.interactions:
        found = [each.statement for each in interactions(summary)[:MOST_INTERACTIONS]]
        title = "Rules whose effects depend on each other"
        blocks.append(Points(title, found or independent(summary)))
    blocks += _charts(summary, effects.against_baseline)
    return Section("changes", "What each change did", blocks + change_by_change(summary), "Changes")


def _length(summary: Summary) -> Section:
    blocks = _charts(summary, length.lengths)
    if words := explanations.table_time(summary):
        blocks += [*words, *_charts(summary, length.table_time), explanations.pace(summary)]
    blocks += numbers(summary, summary.in_group("length"), "All numbers on length")
    return Section("length", "Length", blocks)


def _fairness(summary: Summary) -> Section:
    blocks = _charts(summary, fairness.order, fairness.seats, fairness.endings)
    blocks += explanations.only_ending(summary)
    mixed = any(len(set(each.variant.bots)) > 1 for each in summary.variants)
    news = {"bot_wins": mixed, "order_wins": other_starters(summary.variants)}
    metrics = [
        name
        for name in summary.in_group("fairness")
        if name != f"ending.{UNFINISHED}" and news.get(summary.metrics[name].family, True)
    ]
    blocks += numbers(summary, metrics, "All numbers on fairness")
    return Section("fairness", "Fairness", blocks)


def _decided(summary: Summary) -> Section:
    blocks: list[Block] = []
    if answers := decided.in_brief(summary, summary.variants):
        known = decided.taken_as_known(summary.variants)
        blocks += [decided.TWINS, f"{decided.THE_DEAL} {known}".strip()]
        blocks += _charts(summary, settled.settled)
        more = len(answers) - MOST_ANSWERS
        rest = [Statement(f"summary.csv has {counted(more, 'more variant')}.")] * (more > 0)
        blocks.append(Points("What the twins show", answers[:MOST_ANSWERS] + rest))
        if len(summary.variants) <= MOST_ANSWERS:
            blocks += numbers(summary, summary.in_group("settled"))
        else:
            blocks += numbers(summary, summary.in_group("settled"), "All numbers on twins")
    blocks += decided.why_not_measured(summary)
    return Section("settled", "When is the game decided?", blocks, "Decided")


def _leads(run: Run, summary: Summary, game: Game | None) -> Section:
    if all(each.variant.seats == 1 or not each.games for each in summary.variants):
        return Section("snowballing", "Snowballing", [])
    charts = _charts(summary, leads.win_chances, leads.lead_changes)
    blocks = [*explanations.standing(summary), *charts]
    if game and game.part("fair_chances"):
        blocks += attempt("The coin-toss line", partial(coin_toss, summary, run.scan, game))
    blocks += numbers(summary, summary.in_group("snowballing"), "All numbers on leads")
    return Section("snowballing", "Snowballing", blocks)


def _measures(summary: Summary) -> Section:
    metrics = summary.in_group("measures")
    blocks = numbers(summary, metrics) + _charts(summary, effects.measures)
    if metrics and not blocks:
        blocks = ["Your measures have no value in these games."]
    blocks += [glossary(summary, metrics, "How they are defined")] * bool(metrics)
    return Section("measures", "Your measures", blocks)


def _game(run: Run, summary: Summary, game: Game | None) -> Section:
    blocks: list[Block] = list(from_game.own_figures(run, summary, game)) if game else []
    counters = [name for name in summary.in_group("counters") if not summary.metrics[name].by_seat]
    if tables := numbers(summary, counters[:MOST_COUNTERS], "The game’s counters"):
        blocks += [*tables, glossary(summary, counters[:MOST_COUNTERS], "What they count")]
    return Section("game", "Inside the game", blocks)
