"""Sentences on a tag by seat: which values are strong or weak, and which match-ups lopsided."""

from collections.abc import Sequence

from sim.report.prose.numbers import at_most, decimals, number, true_range, value, with_interval
from sim.report.prose.tag_words import CHOSEN, TagWords, words_of
from sim.report.prose.text import Statement, counted, listed, named
from sim.stats.summary import Summary
from sim.stats.tags.tables import Matchup, TagTable, ValueWins
from sim.studies import tags
from sim.studies.diagnosis import ENOUGH
from sim.studies.tags import Tagged

MOST_TAGS = 3  # that get findings at the top of a report
_TIES = {
    "seat": "the same seats",
    "bot": "the same bot",
    "team": "the same team",
    "several": "the same seats, teams and bots",
}


def tag_findings(summary: Summary) -> list[Statement]:
    """For the top of a report: each tag in the first variant in which something stands out."""
    found = []
    for among in tags.by_tag(summary).values():
        blamed = (each for each in among if each.table.is_set_early)
        if told := next((each for each in blamed if _real(each.table)), None):
            found.append((tags.imbalance(told.table), about(summary, told, _real(told.table))))
    found.sort(key=lambda pair: -pair[0])
    return [statement for _, statements in found[:MOST_TAGS] for statement in statements]


def tag_non_findings(summary: Summary) -> list[Statement]:
    """For a tag in which no value stands out: how much may have been missed, or why."""
    found = []
    for among in tags.by_tag(summary).values():
        first = among[0].table
        quiet = tags.all_tied(first) or not any(each.table.standouts for each in among)
        if quiet and first.is_set_early and not tags.says_nothing(first):
            found += about(summary, among[0], [_no_standout(first)])
    return found[:MOST_TAGS]


def tag_cautions(summary: Summary) -> list[Statement]:
    """One for each tag that is dealt and has a value far from par, over all the variants."""
    found = []
    for among in tags.by_tag(summary).values():
        where: dict[tuple[str, str], list[str]] = {}
        for each in (each for each in among if each.table.origin == "dealt"):
            for verdict in ("strong", "weak"):
                for far in filter(tags.is_far_off, tags.with_verdict(each.table, verdict)):
                    where.setdefault((verdict, far.value), []).append(each.variant.name)
        words = words_of(next((each.table for each in among if each.table.values), among[0].table))
        alike: dict[str, list[str]] = {}
        for (verdict, name), variants in where.items():
            how = f"too {verdict}{_where(summary, variants)}"
            alike.setdefault(how, []).append(words.name(name))
        clauses = [
            f"{listed(names, 3)} {words.verb('look', len(names))} {how}"
            for how, names in alike.items()
        ]
        if clauses:
            more = "; and others are off par too" * (len(clauses) > 3)
            evidence = "That is with these bots, which may not make the most of every {}."
            claim = "; ".join(clauses[:3]) + more
            found.append(Statement(f"{claim}.", evidence.format(words.tag)))
    return found[:MOST_TAGS]


def describe(table: TagTable) -> list[Statement]:
    """All that a tag's own section says of one variant."""
    if not table.values or table.origin == "play":
        return []
    return [_no_standout(table)] * (not table.standouts) + _real(table)


def about(summary: Summary, told: Tagged, statements: list[Statement]) -> list[Statement]:
    """With the variant's name, if there are several."""
    name = f"{named(told.variant.name)}: " * (len(summary.variants) > 1)
    return [Statement(name + each.claim, each.evidence) for each in statements]


def _where(summary: Summary, variants: list[str]) -> str:
    if len(variants) < len(summary.variants):
        return f" with {listed([named(name) for name in variants], 2)}"
    return {1: "", 2: " in both variants"}.get(len(variants), " in every variant")


def _real(table: TagTable) -> list[Statement]:
    found = [each for each in (_standouts(table), _lopsided(table)) if each]
    if found and table.origin == "chosen":
        caveat = CHOSEN.format(tag=words_of(table).tag)
        found[0] = Statement(found[0].claim, f"{caveat} {found[0].evidence}")
    return found


def _standouts(table: TagTable) -> Statement | None:
    words = words_of(table)
    strong, weak = (tags.with_verdict(table, verdict) for verdict in ("strong", "weak"))
    if not strong + weak:
        return None
    first = (strong + weak)[0]
    short, long = _rivals(table, words, first) if strong else ("", "")
    evidence = [true_range(first.wins, "share", "The true share"), long]
    for label, others in (("Also strong", strong[1:]), ("Weak" if strong else "Also weak", weak)):
        if others := [each for each in others if each is not first]:
            evidence.append(f"{label}: {listed([_brief(words, each) for each in others], 3)}.")
    evidence += [_the_rest(table, words), _seating(table, words)]
    return Statement(f"{_wins(table, words, first)}{short}.", " ".join(filter(None, evidence)))


def _wins(table: TagTable, words: TagWords, each: ValueWins) -> str:
    name, wins = words.name(each.value), value(each.wins, "share")
    wins = "only " * (each.verdict == "weak") + wins
    mark = number(tags.mark_of(table, each) or 0, "share", decimals(each.wins, "share"))
    if table.sides == "together":
        return f"Games with {name} are won {wins} of the time, against {mark} without"
    if tags.is_uneven(table, each):
        against = f"where the same {_seats_and_bots(table)} win {mark} on average"
    else:
        against = f"where {mark} is par"
    if words.teams:
        return f"A team with {name} wins {wins} of its games, {against}"
    if table.origin == "chosen":
        return f"Players who choose {name} win {wins} of their games, {against}"
    if tags.is_mirrored(each):
        return f"A seat with {name} wins {wins} of its games, {against}"
    return f"{name} {words.verb('win')} {wins} of {words.their} games, {against}"


def _seats_and_bots(table: TagTable) -> str:
    return "seats, teams and bots" if table.sides == "teams" else "seats and bots"


def _brief(words: TagWords, each: ValueWins) -> str:
    return f"{words.name(each.value)} ({value(each.wins, 'share')})"


def _rivals(table: TagTable, words: TagWords, first: ValueWins) -> tuple[str, str]:
    """On a strong value's match-ups: the end of the claim, and sentences of evidence."""
    rivals = tags.rivals_of(table, first.value)

    def names(pairs: Sequence[Matchup]) -> str:
        return listed([words.name(_other(each, first.value)) for each in pairs], 3)

    # Where the claim is about a team, a player or a seat, a pronoun would be too.
    by_name = words.teams or table.origin == "chosen" or tags.is_mirrored(first)
    they = words.name(first.value) if by_name else words.they
    them = they if by_name else words.them

    def shares(pairs: Sequence[Matchup], ranges: bool) -> str:
        show = with_interval if ranges else value
        said = [f"{show(e.share_of(first.value), 'share')} against {names([e])}" for e in pairs]
        return f"{they} {words.verb('take')} {listed(said, 2)}"

    if len(table.values) == 2:
        return "", f"{shares(rivals.beaten, True)}." * bool(rivals.beaten)
    short = ""
    if rivals.complete and rivals.beaten and not rivals.unclear:
        deeds = [
            f"{names(pairs)} {words.verb(verb, len(pairs))} {them}{end}"
            for pairs, verb, end in ((rivals.better, "beat", ""), (rivals.even, "hold", " even"))
            if pairs
        ]
        short = f"; only {deeds[0]}" if len(deeds) == 1 else f"; {', and '.join(deeds)}"
        if not deeds:
            subject = they if by_name else they.lower()
            return f"; {subject} {words.verb('beat')} every other {words.tag}", ""
    told = []
    if rivals.beaten and not short:
        told.append(f"{they} {words.verb('beat')} {names(rivals.beaten)}.")
    if rivals.better:
        told.append(f"{shares(rivals.better, True)}.")
    if rivals.even:
        told.append(shares(rivals.even, True) + ", which is about even" * (not short) + ".")
    if rivals.unclear and told:
        told.append(f"{shares(rivals.unclear, False)}, which needs more games to be sure of.")
    return short, " ".join(told)


def _other(pair: Matchup, name: str) -> str:
    return pair.rival if pair.value == name else pair.value


def _the_rest(table: TagTable, words: TagWords) -> str:
    rest = [each for each in table.values if not each.verdict and not each.tied_to]
    if len(rest) < 2:
        return ""
    low, *_, high = (_brief(words, e) for e in sorted(rest, key=lambda each: each.wins.value))
    if len(rest) == 2:
        return f"The others are {high} and {low}."
    return f"The other {len(rest)} range from {low} to {high}."


def _seating(table: TagTable, words: TagWords) -> str:
    """On the value that would most mislead a reader who went by its wins alone."""
    uneven = [each for each in table.values if tags.is_uneven(table, each) and not each.verdict]
    if not uneven:
        return ""
    each = max(uneven, key=lambda each: (round(abs(each.from_seating or 0), 2), each.wins.value))
    kind = "better" if (each.from_seating or 0) > 0 else "worse"
    return (
        f"{words.name(each.value)} won {value(each.wins, 'share')}, but had {kind} "
        f"{_seats_and_bots(table).replace(' and ', ' or ')} than the others, and those win "
        f"{number(tags.mark_of(table, each) or 0, 'share', 0)} on average."
    )


def _lopsided(table: TagTable) -> Statement | None:
    if not (pairs := tags.telling_matchups(table)):
        return None
    words, (first, *rest) = words_of(table), pairs
    claim = (
        f"{words.name(first.value)} {words.verb('beat')} {words.name(first.rival)} in "
        f"{value(first.share, 'share')} of the games that one of the two wins."
    )
    others = [
        f"{words.name(each.value)} over {words.name(each.rival)} ({value(each.share, 'share')})"
        for each in rest
    ]
    evidence = true_range(first.share, "share", "The true share")
    adjusted = first.adjusted_share
    if adjusted and abs(adjusted.value - first.share.value) > max(first.share.margin or 1, 0.01):
        evidence += f" With {_seats_and_bots(table)} dealt evenly it is {value(adjusted, 'share')}."
    return Statement(claim, evidence + f" Also lopsided: {listed(others, 3)}." * bool(rest))


def _no_standout(table: TagTable) -> Statement:
    words = words_of(table)
    if tags.all_tied(table):
        return _tied(table, words)
    free = [each for each in table.values if not each.tied_to]
    edges = [each.adjusted_edge.farthest if each.adjusted_edge else None for each in free]
    if (most := max(each.games for each in free)) < ENOUGH:
        why = f"None has more than {counted(most, 'game')}."
        return Statement(f"It is too early to tell whether one {words.tag} is stronger.", why)
    if not any(edges):
        return Statement(f"No seat’s result ever varied, so wins say nothing of its {words.tag}.")
    allowed = at_most(min(max(edge or 1 for edge in edges), 1), "points")
    mark = "the mean of all games" if table.sides == "together" else "par"
    evidence = [
        f"The data still allow one to be up to {allowed} from {mark}.",
        _seating(table, words),
        CHOSEN.format(tag=words.tag) * (table.origin == "chosen"),
    ]
    claim = f"No {words.tag} was found to be stronger or weaker than the others"
    claim += " on the whole" * bool(_lopsided(table))
    return Statement(f"{claim}.", " ".join(filter(None, evidence)))


def _tied(table: TagTable, words: TagWords) -> Statement:
    ties = {each.tied_to for each in table.values} - {"every_game"}
    if not ties:
        return Statement(
            f"Every game has the same {words.tag} values, so its result says nothing about them.",
            f"To learn what a {words.tag} does, leave it out of some games or of a variant.",
        )
    if ties == {"team"}:
        return Statement(
            f"Each {words.tag} always belongs to the same team, and wins when that team does."
        )
    tie = str(ties.pop()) if len(ties) == 1 else "several"
    best = max(table.values, key=lambda each: each.wins.value)
    return Statement(
        f"Each {words.tag} always has {_TIES[tie]}, so the games cannot tell which of the two "
        "matters.",
        f"The most wins go to {words.name(best.value)}: {with_interval(best.wins, 'share')}. "
        f"Deal each {words.tag} at random to tell them apart.",
    )
