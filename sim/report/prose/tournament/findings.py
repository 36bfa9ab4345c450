"""Whether a strategy dominates, which bots form a cycle, and what the best mix needs."""

from collections.abc import Iterator
from itertools import product

from sim.report.prose import numbers
from sim.report.prose.text import Statement, counted, listed, named
from sim.report.prose.tournament.changes import changes
from sim.report.prose.tournament.terms import (
    MOST_NAMED,
    MOST_TOLD,
    measured,
    names,
    share_of_mix,
    unit,
)
from sim.studies.tournament.judging import Tournament
from sim.studies.tournament.standings import Standings


def _closest(own: Standings, bot: str) -> str:
    pair = min((own.pairs[bot, rival] for rival in own.rivals(bot)), key=lambda p: p.score.value)
    if own.tables:
        score = numbers.with_interval(own.ranking[bot], unit(own))
        rival = numbers.with_interval(own.ranking[pair.rival], unit(own))
        return f"Its {measured(own)} is {score}, against {rival} for {named(pair.rival)}."
    score = numbers.with_interval(pair.score, "share")
    closest = ", its closest rival" * (len(own.bots) > 2)
    how = "alone among" if own.places > 2 else "against"
    return f"It scores {score} {how} {named(pair.rival)}{closest}."


def _verdict(own: Standings) -> Statement:
    beats = "does better than" if own.tables else "beats"
    if bot := own.dominant:
        others = "every other bot" if len(own.bots) > 2 else named(own.rivals(bot)[0])
        return Statement(f"{named(bot)} is dominant: it {beats} {others}.", _closest(own, bot))
    if not any(pair.sign for pair in own.distinct):
        return Statement("these games cannot tell any of the bots apart.", _room(own))
    # A bot is not dominant if it does worse than a rival at any table.
    open_ = [
        bot
        for bot in own.ranking
        if all(own.pairs[bot, r].sign >= 0 >= own.pairs[r, bot].sign for r in own.rivals(bot))
    ]
    first = next(iter(own.ranking))
    if not open_:
        beaten = own.beaten_by(first)
        top = f" {named(first)} ranks first, but loses to {names(beaten)}." * bool(beaten)
        table = " at some table" * (own.places > 2)
        return Statement("no bot is dominant.", f"Each does worse than another{table}.{top}")
    level = [rival for rival in own.rivals(open_[0]) if not own.beats(open_[0], rival)]
    shown = "shown to do better than" if own.tables else "shown to beat"
    return Statement(
        "no bot is shown to be dominant.",
        f"Nothing is {shown} {names(open_, 'or')}, but {named(open_[0])} is not {shown} "
        f"{names(level, 'or')}. More --games may tell.",
    )


def _room(own: Standings) -> str:
    """How large a difference may have been missed."""
    ends = [end for pair in own.distinct for end in pair.score.bounds or ()]
    if len(ends) < 2 * len(own.distinct):
        return "They are too few."
    most = numbers.at_most(max(abs(end - 0.5 * (not own.tables)) for end in ends), unit(own))
    if own.tables:
        return f"Two bots may still differ in their {measured(own)} by up to {most}."
    return f"A score may still be up to {most} away from 50%."


def _cycles(own: Standings) -> Iterator[Statement]:
    for place, cycle in enumerate(own.cycles[:MOST_TOLD], start=1):
        links = list(zip(cycle, [*cycle[1:], cycle[0]], strict=True))
        scores = [numbers.value(own.pairs[link].score, "share") for link in links]
        more = (len(own.cycles) - place) * (place == MOST_TOLD)
        yield Statement(
            f"there is a cycle: {listed([f'{named(a)} beats {named(b)}' for a, b in links])}.",
            f"The scores are {listed(scores)}."
            + f" summary.json has {counted(more, 'more cycle')}." * bool(more),
        )


def _when_alone(own: Standings) -> Iterator[Statement]:
    for sign, how, lesson in (
        (1, "better", "It pays to do what the others do not."),
        (-1, "worse", "It pays to do what the others do."),
    ):
        if pairs := [f"{named(a)} and {named(b)}" for a, b in own.when_alone(sign)]:
            also = f" The same goes for {'; '.join(pairs[1 : MOST_TOLD + 1])}." * (len(pairs) > 1)
            claim = f"{pairs[0]} each do {how} than the other when alone among it."
            yield Statement(claim, lesson + also)


def _mix(own: Standings) -> Iterator[Statement]:
    if own.tables or own.dominant or not any(pair.sign for pair in own.distinct):
        return
    shares = {bot: own.mix[bot] for bot in own.ranking}
    needed = [bot for bot, share in shares.items() if share.low]
    capped = [bot for bot, share in shares.items() if not share.low and share.high != 1]
    told = [f"{share_of_mix(shares[bot])} for {named(bot)}" for bot in needed + capped]
    evidence = f"The shares are {listed(told, MOST_NAMED)}." if told else ""
    if needed:
        yield Statement(f"the best mix needs {names(needed)}.", evidence)
    elif told or not own.when_alone(-1):  # of such a pair, either bot alone is a best mix
        yield Statement("these games leave the best mix open.", evidence)


def _losers(own: Standings) -> Iterator[Statement]:
    for bot in own.bots if len(own.bots) > 2 else ():
        if len(own.beaten_by(bot)) == len(own.bots) - 1:
            loses = "does worse than" if own.tables else "loses to"
            yield Statement(f"{named(bot)} {loses} every other bot.")


# What is said of each variant. A claim starts in lower case, to follow the variant's name.
_TOPICS = (lambda own: [_verdict(own)], _cycles, _when_alone, _mix, _losers)


def _capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]


def findings(found: Tournament) -> list[Statement]:
    """What holds in each variant, said once for all in which it does, and then what changed."""
    by_claim: dict[str, dict[str, str]] = {}
    for topic, own in product(_TOPICS, found.variants):
        for statement in topic(own):
            by_claim.setdefault(statement.claim, {})[own.name] = statement.evidence
    told = []
    for claim, where in by_claim.items():
        (first, evidence), everywhere = next(iter(where.items())), len(where) == len(found.variants)
        if len(found.variants) > 1:
            claim = f"{'In every variant' if everywhere else f'With {names([*where])}'}, {claim}"
        if len(set(where.values())) > 1 and evidence:
            evidence = f"With {named(first)}, {evidence[0].lower()}{evidence[1:]}"
        told.append(Statement(_capital(claim), evidence))
    return [*told, *changes(found)]
