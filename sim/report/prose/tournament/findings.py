"""Whether a strategy dominates, and what each variant changes."""

from collections.abc import Iterator
from itertools import product
from math import ceil

from sim.report.prose import numbers
from sim.report.prose.ladder import apart
from sim.report.prose.text import Statement, counted, listed, named
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.tournament.judging import Change, Tournament
from sim.studies.tournament.standings import Standings

MOST_TOLD = 3  # cycles or pairs of one variant
MOST_NAMED = 5  # bots or variants in one sentence


def unit(standings: Standings) -> Unit:
    return "number" if standings.tables and standings.measure == "score" else "share"


def measured(standings: Standings) -> str:
    """What the ranking goes by."""
    return "win rate" if standings.tables and standings.measure == "win_rate" else "mean score"


def names(bots: list[str], last: str = "and") -> str:
    return listed([*map(named, bots)], MOST_NAMED, last)


def share_of_mix(share: Estimate) -> str:
    """A share that may as well be 0 is not given, as the luck of the games may have set it."""
    low, high = share.bounds or (0, 1)
    if low == high:
        return f"{low:.0%}"
    if low:
        return numbers.with_interval(share, "share")
    return "unknown" if high == 1 else f"at most {ceil(100 * high - 1e-9)}%"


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


def _reversed(own: Standings, base: Standings) -> list[str]:
    turned = [(a, b) for a, b in own.pairs if own.beats(a, b) and base.beats(b, a)]
    return [f"{named(a)} overtakes {named(b)}" for a, b in turned]


def _moved(own: Standings, change: Change) -> str:
    how = "among" if own.places > 2 else "against"
    rival = f" {how} {named(change.rival)}" if change.rival else ""
    bot, size = named(change.bot), apart(change.difference, unit(own))
    if own.tables:
        return f"the lead of {bot} over {named(change.rival or 'the others')} is {size}"
    return f"{bot} scores {size}{rival}"


def _against_baseline(found: Tournament, own: Standings) -> Iterator[Statement]:
    base, variant = found.variants[0], named(own.name)
    changes = [each for each in found.changes if each.variant == own.name]
    clear = sorted((c for c in changes if c.significant), key=lambda c: -abs(c.difference.value))
    overall, turned = [c for c in clear if c.rival is None], _reversed(own, base)
    evidence = f"Compared with {named(base.name)}, "
    evidence += f"{listed([_moved(own, each) for each in overall or clear], MOST_NAMED)}."
    mixes = [each for each in found.mix_changes if each.variant == own.name and not own.tables]
    if turned:
        claim = f"{variant} turns the tables: {listed(turned, MOST_TOLD)}."
        yield Statement(claim, evidence * bool(clear))
    elif clear:
        what = "how the bots score" if overall else "some of the matches"
        yield Statement(f"{variant} changes {what}.", evidence)
    elif changes and not mixes:
        most = [each.difference.farthest for each in changes if each.rival is None]
        room = numbers.at_most(max(filter(None, most), default=0), unit(own))
        subject = "lead over the others" if own.tables else "mean score"
        yield Statement(
            f"No change in how the bots fare was found between {variant} and {named(base.name)}.",
            f"A bot's {subject} may differ by up to {room}." * all(most),
        )
    if mixes:
        moves = (
            f"{named(each.bot)} goes from {share_of_mix(each.before)} to {share_of_mix(each.after)}"
            for each in mixes
        )
        yield Statement(f"{variant} changes the best mix.", f"{listed([*moves], MOST_NAMED)}.")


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
            evidence = f"With {named(first)}: {evidence}"
        told.append(Statement(_capital(claim), evidence))
    return told + [each for own in found.variants[1:] for each in _against_baseline(found, own)]
