"""A report's section on each tag by seat."""

from functools import partial

from sim.report.figures import tags as figures
from sim.report.figures.chart import attempt, highest
from sim.report.pages.grids import Entry, Grid
from sim.report.pages.sections import Block, Points, Section
from sim.report.prose.numbers import MISSING, decimals, interval, number, value
from sim.report.prose.tag_notes import in_brief, tag_notes
from sim.report.prose.tag_words import tag_noun
from sim.report.prose.tags import about, describe
from sim.report.prose.text import Statement, counted, named
from sim.stats.estimate import Estimate
from sim.stats.summary import Summary
from sim.stats.tags.tables import TagTable, ValueWins
from sim.studies import tags
from sim.studies.tags import Tagged

MOST_SECTIONS = 6
MOST_VARIANTS = 6  # that get words and tables of their own
MOST_MATCHUPS = 45  # rows of a table: all pairs of ten values
_INTERVALS = "Ranges are 95% intervals."


def tag_sections(summary: Summary) -> list[Section]:
    """One for each tag that may be a faction. Those that only record how play went share one."""
    sections: list[Section] = []
    others: list[list[Tagged]] = []
    for place, (tag, among) in enumerate(tags.by_tag(summary).items(), start=1):
        if _deserves_figures(summary, tag, _shown(among)) and len(sections) < MOST_SECTIONS:
            noun, anchor = tag_noun(tag), f"tag-{place}"
            blocks = _in_full(summary, among, anchor)
            sections.append(Section(anchor, f"Wins by {noun}", blocks, noun.capitalize()))
        else:
            others.append(among)
    tables = [_values(summary, shown[0], shown) for shown in map(_shown, others) if shown]
    title = "Other tags by seat" if sections else "Tags by seat"
    return sections + [Section("tags", title, [*in_brief(others), *tables], "Tags")] * bool(others)


def _shown(among: list[Tagged]) -> list[Tagged]:
    return [each for each in among if each.table.values]


def _deserves_figures(summary: Summary, tag: str, shown: list[Tagged]) -> bool:
    """A number that changes in play, such as where a piece ended, is seldom more than a record."""
    info = next(each for each in summary.manifest.game.counters if each.name == tag)
    return any(info.dtype == "text" or each.table.is_set_early for each in shown)


def _in_full(summary: Summary, among: list[Tagged], name: str) -> list[Block]:
    shown = _shown(among)
    chosen = highest(shown, lambda each: tags.imbalance(each.table), MOST_VARIANTS)
    blocks: list[Block] = [*tag_notes(summary, among)]
    said = [line for each in chosen for line in about(summary, each, describe(each.table))]
    if more := len(shown) - len(chosen):
        said.append(Statement(f"summary.json has {counted(more, 'more variant')}."))
    blocks += [Points("What the games show", said)] * bool(said)
    if drawn := [each for each in shown if not tags.says_nothing(each.table)]:
        for make in (figures.wins, figures.matchups, figures.by_seat):
            blocks += attempt("A figure", partial(make, summary, drawn, name))
    for each in chosen:
        blocks.append(_values(summary, each, drawn or shown, folded=each is not chosen[0]))
        blocks += [_matchups(summary, each)] * bool(each.table.matchups and drawn)
    return blocks


def _title(summary: Summary, each: Tagged, what: str) -> str:
    return what + f" in {named(each.variant.name)}" * (len(summary.variants) > 1)


def _entry(share: Estimate | None, marked: bool = False) -> Entry:
    return Entry(value(share, "share"), interval(share, "share"), marked)


def _values(summary: Summary, each: Tagged, among: list[Tagged], folded: bool = True) -> Grid:
    table, order = each.table, figures.value_order([*among, each])
    tag, numbered = tag_noun(table.tag), figures.are_cut(order)
    seats = range(1, each.variant.variant.seats + 1) if each.variant.variant.seats > 1 else ()
    # A table with a column for each of many seats would not fit the page.
    seats = seats if len(seats) <= 6 else ()
    rows = [
        [
            Entry(one.value, f"no. {order.index(one.value) + 1}" * numbered),
            Entry(f"{one.games:,}"),
            _entry(one.wins, bool(one.verdict)),
            _par(table, one),
            *(_entry(next((s.wins for s in one.by_seat if s.seat == at), None)) for at in seats),
        ]
        for one in sorted(table.values, key=lambda one: order.index(one.value))
    ]
    par = "Without it" if table.sides == "together" else "Par"
    headings = [tag.capitalize(), "Games", "Wins", par, *(f"In seat {seat}" for seat in seats)]
    key = _INTERVALS + " Bold wins really stand out from the rest." * bool(table.standouts)
    return Grid(_title(summary, each, f"Wins with each {tag}"), headings, rows, key, folded)


def _par(table: TagTable, one: ValueWins) -> Entry:
    if one.par is None or one.tied_to == "team":
        return Entry(MISSING)
    par, mark = (
        number(share or 0, "share", decimals(one.wins, "share"))
        for share in (one.par, tags.mark_of(table, one))
    )
    return Entry(par, f"{mark} for its seating" * tags.is_uneven(table, one))


def _matchups(summary: Summary, each: Tagged) -> Grid:
    pairs = sorted(each.table.matchups, key=lambda pair: -(pair.share.low or 0))
    rows = [
        [
            Entry(f"{pair.value} against {pair.rival}"),
            Entry(f"{pair.games:,}"),
            _entry(pair.share, pair.lopsided),
            _entry(pair.adjusted_share),
            Entry("lopsided" if pair.lopsided else "even" if pair.even else "unclear"),
        ]
        for pair in pairs[:MOST_MATCHUPS]
    ]
    headings = [
        "Match-up",
        "Games that one won",
        "The first’s share",
        "If seated evenly",
        "Verdict",
    ]
    if each.table.origin == "play":
        headings, rows = headings[:3], [row[:3] for row in rows]
    more = len(pairs) - MOST_MATCHUPS
    key = _INTERVALS + f" summary.json has {more:,} more." * (more > 0)
    return Grid(_title(summary, each, "All match-ups"), headings, rows, key)
