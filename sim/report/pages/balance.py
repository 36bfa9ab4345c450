"""report.html, report.md and figures/."""

from functools import partial

from sim.engine.play.game import Game
from sim.report.figures import effects, from_game, grid, leads, length, settled
from sim.report.figures.chart import Chart, attempt
from sim.report.figures.coin_toss import coin_toss
from sim.report.pages import bots
from sim.report.pages.dict_counters import counter_sections
from sim.report.pages.replay import Replays, highlights
from sim.report.pages.results import fairness_of_sides, scoring, winning_together
from sim.report.pages.sections import (
    Block,
    Numbers,
    Points,
    Section,
    change_by_change,
    charts,
    numbers,
)
from sim.report.pages.sheets import sheet_blocks
from sim.report.pages.tags import tag_sections
from sim.report.pages.templating import write_pages
from sim.report.prose import decided, explanations, headline
from sim.report.prose.cautions import cautions, partial_run
from sim.report.prose.description import describe_variant, other_line_ups
from sim.report.prose.explanations import glossary
from sim.report.prose.findings import has_more, non_findings, opening
from sim.report.prose.fitting import fitted
from sim.report.prose.interactions import independent, interactions
from sim.report.prose.sheets import TITLE as SHEETS
from sim.report.prose.text import Statement, counted, named
from sim.report.prose.trainings import who_played
from sim.stats.summary import Summary
from sim.studies.kinds import of_kind, one_side
from sim.sweep.run import Run

MOST_FINDINGS = 7
MOST_INTERACTIONS = 8
MOST_COUNTERS = 28
MOST_ANSWERS = 12  # variants that get their own words on when the game is decided


def write_report(
    run: Run, summary: Summary, game: Game | None, replays: Replays | None = None
) -> None:
    """Without a game, its own figures and the replays are left out, and the report says so."""
    summary = fitted(summary)
    columns = headline.in_order(summary, headline.main_columns(summary))
    scores, by_score = scoring(summary), bool(of_kind(summary, "score"))
    sections = [
        _variants(summary, columns),
        Section("sheets", SHEETS, [*sheet_blocks(summary.manifest)], "Sheets"),
        _bots(summary),
        winning_together(summary),
        *[scores] * by_score,
        _changes(summary),
        _length(summary),
        fairness_of_sides(summary),
        *[scores] * (not by_score),
        *tag_sections(summary),
        _decided(summary),
        _leads(run, summary, game),
        _measures(summary),
        *counter_sections(summary),
        _game(run, summary, game),
    ]
    sections = [section for section in sections if section.blocks]
    shown = {column.info.name for column in columns}
    metrics = [
        name
        for name, info in summary.metrics.items()
        if name in shown
        or info.group == "settled"
        or (
            info.group == "snowballing"
            and not all(v.outcomes.cooperative for v in summary.variants)
        )
        or (info.group == "scores" and not info.by_seat and _applies(summary, name))
    ]
    values = {
        "title": summary.manifest.title,
        "variants": summary.variants,
        "more": has_more(summary, MOST_FINDINGS),
        "unequal": len({each.games for each in summary.variants}) > 1,
        "played": headline.what_was_played(summary),
        "partial": partial_run(summary),
        "warnings": cautions(summary),
        "all_clear": explanations.all_clear(summary),
        "sections": sections,
        "method": explanations.method(summary, metrics),
        "findings": opening(summary, MOST_FINDINGS),
        "quiet": non_findings(summary),
        "replays": highlights(replays),
        "no_game": explanations.NO_GAME if game is None else "",
    }
    drawn = [block for each in sections for block in each.blocks if isinstance(block, Chart)]
    write_pages(run, "report", {chart.path: chart.png for chart in drawn}, **values)


def _applies(summary: Summary, metric: str) -> bool:
    return any(each.applies(metric) for each in summary.variants)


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


def _bots(summary: Summary) -> Section:
    blocks: list[Block] = [Points("", told)] if (told := who_played(summary)) else []
    blocks += filter(None, [bots.trial_table(summary.manifest)])
    return Section("bots", bots.TITLE, blocks, "Bots")


def _changes(summary: Summary) -> Section:
    blocks = charts(summary, effects.by_rule, grid.heat_map)
    if summary.interactions:
        found = [each.statement for each in interactions(summary)[:MOST_INTERACTIONS]]
        title = "Rules whose effects depend on each other"
        blocks.append(Points(title, found or independent(summary)))
    blocks += charts(summary, effects.against_baseline)
    return Section("changes", "What each change did", blocks + change_by_change(summary), "Changes")


def _length(summary: Summary) -> Section:
    blocks = charts(summary, length.lengths)
    if words := explanations.table_time(summary):
        blocks += [*words, *charts(summary, length.table_time), explanations.pace(summary)]
    blocks += numbers(summary, summary.in_group("length"), "All numbers on length")
    return Section("length", "Length", blocks)


def _decided(summary: Summary) -> Section:
    blocks: list[Block] = []
    if answers := decided.in_brief(summary, summary.variants):
        known = decided.taken_as_known(summary.variants)
        blocks += [decided.TWINS, f"{decided.THE_DEAL} {known}".strip()]
        blocks += charts(summary, settled.settled)
        more = len(answers) - MOST_ANSWERS
        rest = [Statement(f"summary.csv has {counted(more, 'more variant')}.")] * (more > 0)
        blocks.append(Points("What the twins show", answers[:MOST_ANSWERS] + rest))
        if len(summary.variants) <= MOST_ANSWERS:
            blocks += numbers(summary, summary.in_group("settled"))
        else:
            blocks += numbers(summary, summary.in_group("settled"), "All numbers on twins")
        blocks += filter(None, [decided.short_games(summary)])
    blocks += decided.why_not_measured(summary)
    return Section("settled", "When is the game decided?", blocks, "Decided")


def _leads(run: Run, summary: Summary, game: Game | None) -> Section:
    if all(one_side(each) or not each.games for each in summary.variants):
        return Section("snowballing", "Snowballing", [])
    figures = charts(summary, leads.win_chances, leads.lead_changes)
    blocks = [*explanations.standing(summary), *figures]
    if game and game.part("fair_chances"):
        blocks += attempt("The coin-toss line", partial(coin_toss, summary, run.scan, game))
    blocks += numbers(summary, summary.in_group("snowballing"), "All numbers on leads")
    return Section("snowballing", "Snowballing", blocks)


def _measures(summary: Summary) -> Section:
    metrics = summary.in_group("measures")
    blocks = numbers(summary, metrics) + charts(summary, effects.measures)
    if metrics and not blocks:
        blocks = ["Your measures have no value in these games."]
    blocks += [glossary(summary, metrics, "How they are defined")] * bool(metrics)
    return Section("measures", "Your measures", blocks)


def _game(run: Run, summary: Summary, game: Game | None) -> Section:
    blocks: list[Block] = list(from_game.own_figures(run, summary, game)) if game else []
    infos = (summary.metrics[name] for name in summary.in_group("counters"))
    counters = [info.name for info in infos if not (info.by_seat or info.dict_counter)]
    if tables := numbers(summary, counters[:MOST_COUNTERS], "The game’s counters"):
        blocks += [*tables, glossary(summary, counters[:MOST_COUNTERS], "What they count")]
    return Section("game", "Inside the game", blocks)
