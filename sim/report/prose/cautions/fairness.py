"""Warnings that a seat, a team or the first player has an edge."""

from collections.abc import Iterator

from sim.report.prose import teams
from sim.report.prose.cautions.scope import also, where
from sim.report.prose.edges import fair_share, games_behind, who, who_starts
from sim.report.prose.numbers import interval, value
from sim.report.prose.text import Statement
from sim.stats.summary import SeatEdge, Summary, VariantSummary
from sim.studies import diagnosis
from sim.studies.diagnosis import ENOUGH, AnyEdge
from sim.studies.kinds import search_takes_sides

_KEPT_SEATS = " Unlike bots kept their seats; without --fixed-seats they rotate."


def _worst(
    summary: Summary, found: list[AnyEdge]
) -> Iterator[tuple[AnyEdge, list[VariantSummary]]]:
    """The largest real edge, and the variants with one, its own first. The confounded apart."""
    by_name = {each.name: each for each in summary.variants}
    found = [edge for edge in found if not search_takes_sides(by_name[edge.variant])]
    for confounded in (False, True):
        if edges := diagnosis.real_edges(edge for edge in found if edge.confounded == confounded):
            yield edges[0], [by_name[name] for name in dict.fromkeys(e.variant for e in edges)]


def team_edges(summary: Summary) -> Iterator[Statement]:
    for worst, (each, *others) in _worst(summary, summary.team_edges):
        has, hedge = _has_an_edge(worst.edge.value, worst.games, worst.confounded, "its bots’")
        yield Statement(
            f"{teams.team(worst.name, True)} {has}{where(summary, [each])}{hedge}.",
            f"It won {value(worst.share, 'share')} of the {teams.games_of(each, worst)}, where an "
            f"even match would give it {teams.even_share(worst)}; the true share is between "
            f"{interval(worst.share, 'share', 'and')}.{teams.about_the_teams(each)}"
            + _KEPT_SEATS * worst.confounded
            + also(summary, others, "The teams are not evenly matched"),
        )


def first_team(summary: Summary) -> Iterator[Statement]:
    found = [
        each
        for each in summary.variants
        if diagnosis.first_team_verdict(summary, each) in ("helps", "hurts")
        and not search_takes_sides(each)
    ]
    found.sort(key=lambda each: -abs(each.value("first_player_edge")))
    if found and (told := teams.moving_first(summary, found[0])):
        yield Statement(
            f"{told.claim.removesuffix('.')}{where(summary, found[:1])}.",
            told.evidence + also(summary, found[1:], "The order of play matters"),
        )


def _has_an_edge(edge: float, games: int, confounded: bool, whose: str) -> tuple[str, str]:
    """The verb of a warning, and the doubt that ends it."""
    if games < ENOUGH:
        has = "may have an edge" if edge > 0 else "may be at a disadvantage"
        return has, f", but {games} games are too few to be sure"
    has = "has an edge" if edge > 0 else "is at a disadvantage"
    return has, f", but that may be {whose} doing" * confounded


def order_edges(summary: Summary) -> Iterator[Statement]:
    """Where one seat always starts, the seats' edges are the same news."""
    varying = {each.name for each in summary.variants if diagnosis.starter_varies(each)}
    edges = [edge for edge in summary.order_edges if edge.variant in varying]
    return _edges(summary, edges, in_order=True)


def seat_edges(summary: Summary) -> Iterator[Statement]:
    return _edges(summary, summary.seat_edges, in_order=False)


def _edges(summary: Summary, found: list[SeatEdge], in_order: bool) -> Iterator[Statement]:
    for worst, (each, *others) in _worst(summary, found):
        share = worst.share(each.variant.seats)
        won = games_behind(each, in_order)
        has, hedge = _has_an_edge(worst.edge.value, won, worst.confounded, "its bot’s")
        took = f"won {value(share, 'share')} of"
        if teams.divided(each):
            took = f"had {value(share, 'share')} of the wins in"
        it, unequal = ("It", "The seats are unequal")
        if in_order:
            it, unequal = "That player", "The order of play matters"
        yield Statement(
            f"{who(each, worst, in_order)} {has}{where(summary, [each])}{hedge}.",
            f"{it} {took} the {won:,} games with a winner, where "
            f"{fair_share(each)} would be fair; the true share is between "
            f"{interval(share, 'share', 'and')}.{teams.divided(each)}"
            + who_starts(each, worst, in_order)
            + _KEPT_SEATS * worst.confounded
            + also(summary, others, unequal),
        )
