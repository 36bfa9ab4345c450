"""What one variant plays like, in a few sentences."""

from sim.report.prose import numbers
from sim.report.prose.headline import pace_words
from sim.report.prose.numbers import interval, number, value, with_interval
from sim.report.prose.text import Statement, counted, listed, named, quoted
from sim.stats.estimate import Estimate
from sim.stats.summary import Summary, Unit, VariantSummary
from sim.studies.diagnosis import ENOUGH, real_edges, snowball_verdict
from sim.studies.trust_in_leads import standing_fault

_SNOWBALL = {
    "unclear": "No clear snowball was found.",
    "grows": "Leads snowball: being ahead earns more lead.",
    "shrinks": "Leads tend to shrink: the game pulls players back together.",
}


def describe_variant(
    summary: Summary, each: VariantSummary, introduce: bool = False
) -> list[Statement]:
    """With `introduce`, each sentence names the variant."""
    if not each.games:
        return [Statement("No game has been played yet.")]
    statements = [
        _length(summary, each),
        _bots(each),
        _seats(summary, each),
        _snowball(each),
        _leader(each),
        _endings(summary, each),
        *_measures(summary, each),
    ]
    name = f"{named(each.name)}: " * introduce
    return [Statement(name + part.claim, part.evidence) for part in statements if part]


def other_line_ups(summary: Summary) -> list[Statement]:
    """Line-ups are never compared with each other, so each further baseline is described."""
    statements = []
    for each in summary.variants[1:]:
        if each.variant.baseline is None and each.games:
            parts = [part for part in (_length(summary, each), _bots(each)) if part]
            claims = " ".join(part.claim for part in parts)
            evidence = " ".join(part.evidence for part in parts).strip()
            statements.append(Statement(f"{named(each.name)}: {claims}", evidence))
    return statements


def endings_seen(summary: Summary) -> list[str]:
    """The endings that happened, the commonest first."""
    games = {
        name: sum(each.outcomes.ended(name) for each in summary.variants)
        for name in summary.manifest.game.endings
    }
    return sorted((name for name in games if games[name]), key=lambda name: -games[name])


def _range(estimate: Estimate, unit: Unit, subject: str) -> str:
    bounds = interval(estimate, unit, "and")
    return f"{subject} is between {bounds}." if bounds and estimate.margin else ""


def _length(summary: Summary, each: VariantSummary) -> Statement | None:
    if (mean := each.metrics.get("turns")) is None:
        return None
    length = numbers.turns("at least " * each.at_least + value(mean, "turns"))
    table = _at_the_table(summary, each)
    if each.games == 1:
        return Statement(f"The one game lasted {length}{table}.")
    if each.outcomes.unfinished == each.games:
        return Statement(f"No game finished, so a game lasts {length}{table}.")
    lasts = "A game lasts" if each.games >= ENOUGH else f"These {each.games} games lasted"
    evidence = "" if each.at_least else _range(mean, "turns", "The true average")
    short, long = each.metrics.get("turns_p10"), each.metrics.get("turns_p90")
    if short and long and each.games >= ENOUGH and short.value < long.value:
        ends = numbers.turns(f"{short.value:,.0f} to {long.value:,.0f}")
        ends += " or more" * _stopped_by(each, long.value)
        evidence = f"Eight games in ten last from {ends}. {evidence}".strip()
    return Statement(f"{lasts} {length} on average{table}.", evidence)


def _stopped_by(each: VariantSummary, turns: float) -> bool:
    """Whether a game may have been stopped this early. Most limits stop all at the same length."""
    longest = max(each.lengths)
    return each.at_least and (turns >= longest or each.lengths[longest] < each.outcomes.unfinished)


def _at_the_table(summary: Summary, each: VariantSummary) -> str:
    if (minutes := each.metrics.get("minutes")) is None:
        return ""
    rounded = number(minutes.value, "minutes", int(minutes.value < 10))
    return f", an estimated {rounded} minutes{' or more' * each.at_least} {pace_words(summary)}"


def _seats(summary: Summary, each: VariantSummary) -> Statement | None:
    seats, won = each.variant.seats, each.outcomes.won
    if seats == 1 and (wins := each.metrics.get("seat_wins.1")):
        claim = f"The player won {won:,} of {counted(each.games, 'game')}."
        return Statement(claim, _range(wins, "share", "The true share"))
    edges = [edge for edge in summary.seat_edges if edge.variant == each.name]
    if not edges:
        return Statement("No game had a winner, so nothing can be said about the seats.")
    best = max(edges, key=lambda edge: edge.edge.value)
    share = best.share(seats)
    fair = number(1 / seats, "share", int(100 % seats > 0))
    if won < ENOUGH:
        return Statement(
            f"Seat {best.seat} won {each.outcomes.wins(best.seat)} of "
            f"{counted(won, 'game')} with a winner, which is too few to measure a seat’s edge.",
            _range(share, "share", "Its true share"),
        )
    if real := real_edges(edges):
        most, share = real[0], real[0].share(seats)
        return Statement(
            f"Seat {most.seat} wins {value(share, 'share')} of the games that have a winner, "
            f"where {fair} would be fair.",
            _range(share, "share", "Its true share"),
        )
    reach = max(edge.edge.farthest or 1 for edge in edges)
    allowed = numbers.at_most(reach, "points")
    return Statement(
        "No seat was found to have an edge.",
        f"The data still allow a seat to be up to {allowed} from its fair {fair}.",
    )


def _bots(each: VariantSummary) -> Statement | None:
    bots = list(dict.fromkeys(each.variant.bots))
    if len(bots) < 2:
        return None
    shares = []
    for bot in bots:
        won = with_interval(each.metrics.get(f"bot_wins.{bot}"), "share")
        held = each.variant.bots.count(bot)
        shares.append(f"{named(bot)} won {won}" + f" from {held} seats" * (held > 1))
    seating = "took turns in the seats" if each.variant.rotate else "kept their seats"
    return Statement(f"Of {counted(each.games, 'game')}, {listed(shares)}.", f"The bots {seating}.")


def _snowball(each: VariantSummary) -> Statement | None:
    if (verdict := snowball_verdict(each)) is None:
        return None
    slope = with_interval(each.metrics["snowball"], "slope")
    evidence = f"In a step, a lead changes by {slope} of itself on average."
    return Statement(_SNOWBALL[verdict], evidence)


def _leader(each: VariantSummary) -> Statement | None:
    leader, comebacks = each.metrics.get("leader_wins.50"), each.metrics.get("comebacks")
    if leader is None or each.used["leader_wins.50"] < ENOUGH or each.variant.seats < 2:
        return None
    if standing_fault(each):
        return None
    evidence = _range(leader, "share", "The true share")
    if comebacks and each.variant.seats > 2:
        evidence += f" The seat that is last then wins {with_interval(comebacks, 'share')}."
    return Statement(f"The leader at halfway wins {value(leader, 'share')} of the time.", evidence)


def _endings(summary: Summary, each: VariantSummary) -> Statement | None:
    shares = [
        (estimate, quoted(name))
        for name in summary.manifest.game.endings
        if (estimate := each.metrics.get(f"ending.{name}")) and estimate.value
    ]
    if len(shares) < 2 or each.games < ENOUGH:
        return None
    first, *rest = sorted(shares, key=lambda pair: -pair[0].value)
    others = [f"{name} {value(estimate, 'share')}" for estimate, name in rest]
    return Statement(
        f"The most common ending is {first[1]}, in {with_interval(first[0], 'share')} of games.",
        f"Then {listed(others, 4)}.",
    )


def _measures(summary: Summary, each: VariantSummary) -> list[Statement]:
    return [
        Statement(
            f"Your measure {named(name)} is {value(estimate, info.unit)} "
            f"over {counted(each.used[name], 'game')}.",
            _range(estimate, info.unit, "Its true value"),
        )
        for name, info in summary.metrics.items()
        if info.group == "measures" and (estimate := each.metrics.get(name))
    ]
