"""A variant's tables, as rows of text whose first row holds the headings."""

from sim.report.prose import numbers
from sim.report.prose.text import listed
from sim.report.prose.tournament.terms import MOST_NAMED, measured, share_of_mix, unit
from sim.stats.summary import Unit
from sim.studies.ladder.scores import Rung
from sim.studies.tournament.pairs import Pair
from sim.studies.tournament.standings import Standings

_REPEATS = f", {numbers.NEVER_VARIED}"


def unit_of_pairs(own: Standings) -> Unit:
    return "points" if own.tables and unit(own) == "share" else unit(own)


def ranking(own: Standings) -> list[list[str]]:
    mix = not own.tables
    rows = [["Bot", measured(own).capitalize(), *["Best mix"] * mix, "Beats" if mix else "Leads"]]
    for bot, score in own.ranking.items():
        repeats = all(own.pairs[bot, rival].repeats for rival in own.rivals(bot))
        repeats = own.tables[bot].repeats if own.tables else repeats
        shown = numbers.with_interval(score, unit(own)) + _REPEATS * repeats
        beaten = listed(own.beaten(bot), MOST_NAMED) or numbers.MISSING
        rows.append([bot, shown, *[share_of_mix(own.mix[bot])] * mix, beaten])
    return rows


def in_order(own: Standings) -> list[Pair]:
    """By the ranking. Of two pairs with the same games, that of the higher bot."""
    order = list(own.ranking)
    return [
        own.pairs[bot, rival]
        for place, bot in enumerate(order)
        for rival in (order if own.places > 2 else order[place:])
        if rival != bot
    ]


def pairs(own: Standings) -> list[list[str]]:
    """In the order of `in_order`."""
    shared = any(rung.shared_wins for rung in own.rungs)
    counts = ["Won", *["Shared"] * shared, "Lost", "Drawn", "Unfinished"]
    rows = [["Bots", "Lead"] if own.tables else ["Match", "Score", *counts]]
    joint = "over" if own.tables else "among" if own.places > 2 else "against"
    for pair in in_order(own):
        shown = numbers.with_interval(pair.score, unit_of_pairs(own)) + _REPEATS * pair.repeats
        rows.append([f"{pair.bot} {joint} {pair.rival}", shown])
        if isinstance(r := pair.result, Rung):
            games = (r.wins, *[r.shared_wins] * shared, r.losses, r.draws, r.unfinished)
            rows[-1] += [f"{count:,}" for count in games]
    return rows
