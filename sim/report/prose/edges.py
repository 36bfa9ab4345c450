"""Sentences on whether a seat, or a place in the order of play, has an edge."""

from sim.report.prose import numbers
from sim.report.prose.metric_words import player_words
from sim.report.prose.numbers import number, true_range, value
from sim.report.prose.teams import MAY_BE_THE_SEARCH, SEARCH_HIDES_IT, divided, moving_first
from sim.report.prose.text import Statement, counted
from sim.stats.summary import SeatEdge, Summary, VariantSummary
from sim.studies.diagnosis import ENOUGH, only_starter, real_edges, starter_varies
from sim.studies.kinds import has_teams, kind_of, search_takes_sides


def edges(summary: Summary, each: VariantSummary) -> list[Statement]:
    """The order of play if it is not that of the seats, then the seats."""
    if kind_of(summary, each) in ("together", "score"):
        return []
    by_team = list(filter(None, [moving_first(summary, each)]))
    if has_teams(each) and not (each.outcomes.seats_have_par and each.outcomes.won):
        return by_team
    if each.variant.seats == 1 and (wins := each.metrics.get("seat_wins.1")):
        claim = f"The player won {each.outcomes.won:,} of {counted(each.games, 'game')}."
        return [Statement(claim, true_range(wins, "share", "The true share"))]
    seats = [edge for edge in summary.seat_edges if edge.variant == each.name]
    if not seats:
        return [Statement("No game had a winner, so nothing can be said about the seats.")]
    order = [edge for edge in summary.order_edges if edge.variant == each.name]
    by_order = [_edge(each, order, in_order=True)] if order and starter_varies(each) else []
    return [*by_team, *by_order, _edge(each, seats, in_order=False)]


def who(each: VariantSummary, edge: SeatEdge, in_order: bool) -> str:
    """The subject of a sentence, as in "Seat 2, which always moves first,"."""
    if in_order:
        words = player_words(edge.seat)
        return words[0].upper() + words[1:]
    starts = edge.seat == only_starter(each) != 1
    return f"Seat {edge.seat}" + ", which always moves first," * starts


def who_starts(each: VariantSummary, edge: SeatEdge | None, in_order: bool) -> str:
    """What to add to a sentence on an edge, so that nobody takes seat 1 for the first player."""
    if in_order:
        from_there = ", and players are counted from there" * bool(edge and edge.seat > 1)
        return f" The seat that moves first differs from game to game{from_there}."
    starter = only_starter(each)
    said = starter in (None, 1) or (edge is not None and edge.seat == starter)
    return f" Seat {starter} always moves first." * (not said)


def fair_share(each: VariantSummary) -> str:
    seats = each.variant.seats
    return number(1 / seats, "share", int(100 % seats > 0))


def games_behind(each: VariantSummary, in_order: bool) -> int:
    """The games with a winner that an edge rests on. An old run knows the order of only some."""
    return (in_order and each.used.get("first_player_edge")) or each.outcomes.won


def _edge(each: VariantSummary, found: list[SeatEdge], in_order: bool) -> Statement:
    seats, won = each.variant.seats, games_behind(each, in_order)
    one = "place in the order of play" if in_order else "seat"
    if won < ENOUGH:
        best = max(found, key=lambda edge: edge.edge.value)
        share = best.share(seats)
        took = f"won {round(share.value * won)} of"
        if divided(each):
            took = f"had {value(share, 'share')} of the wins in"
        return Statement(
            f"{who(each, best, in_order)} {took} {counted(won, 'game')} with a winner, which is "
            "too few to measure an edge.",
            true_range(share, "share", "The true share")
            + divided(each)
            + who_starts(each, best, in_order),
        )
    if real := real_edges(found):
        share = real[0].share(seats)
        takes = f"wins {value(share, 'share')} of the games that have a winner"
        if divided(each):
            takes = f"has {value(share, 'share')} of the wins"
        hedge = MAY_BE_THE_SEARCH * search_takes_sides(each)
        hedge = hedge or ", but that may be its bot’s doing" * real[0].confounded
        return Statement(
            f"{who(each, real[0], in_order)} {takes}, where {fair_share(each)} would be fair"
            f"{hedge}.",
            true_range(share, "share", "The true share")
            + divided(each)
            + who_starts(each, real[0], in_order),
        )
    if search_takes_sides(each):
        return Statement(f"These bots gave no {one} a clear edge.", SEARCH_HIDES_IT)
    allowed = numbers.at_most(max(edge.edge.farthest or 1 for edge in found), "points")
    return Statement(
        f"No {one} was found to have an edge.",
        f"The data still allow {'one' if in_order else 'a seat'} to be up to {allowed} from its "
        f"fair {fair_share(each)}.{who_starts(each, None, in_order)}",
    )
