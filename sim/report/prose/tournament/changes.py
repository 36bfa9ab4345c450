"""What each variant does to the bots' scores and to the best mix."""

from collections.abc import Iterator

from sim.report.prose import numbers
from sim.report.prose.ladder import apart
from sim.report.prose.text import Statement, listed, named
from sim.report.prose.tournament.terms import MOST_NAMED, MOST_TOLD, names, share_of_mix, unit
from sim.studies.tournament.judging import Change, Tournament
from sim.studies.tournament.standings import Standings


def _moved(own: Standings, change: Change) -> str:
    bot, size = named(change.bot), apart(change.difference, unit(own))
    rival = named(change.rival) if change.rival else ""
    if own.tables:
        return f"the lead of {bot} over {rival or 'the others'} is {size}"
    how = "among" if own.places > 2 else "against"
    return f"{bot} scores {size}" + f" {how} {rival}" * bool(rival)


def _of_scores(found: Tournament, own: Standings) -> Iterator[Statement]:
    base, variant = found.variants[0], named(own.name)
    clear = [each for each in found.changes if each.variant == own.name and each.significant]
    clear.sort(key=lambda each: -abs(each.difference.value))
    overall = [each for each in clear if each.rival is None]
    moved = listed([_moved(own, each) for each in overall or clear], MOST_NAMED)
    evidence = f"Compared with {named(base.name)}, {moved}." * bool(clear)
    if turned := [(a, b) for a, b in own.pairs if own.beats(a, b) and base.beats(b, a)]:
        overtakes = listed([f"{named(a)} overtakes {named(b)}" for a, b in turned], MOST_TOLD)
        yield Statement(f"{variant} turns the tables: {overtakes}.", evidence)
    elif clear:
        what = "how the bots score" if overall else "some of the matches"
        yield Statement(f"{variant} changes {what}.", evidence)


def _of_mix(found: Tournament, own: Standings) -> Iterator[Statement]:
    moves = [
        f"{named(each.bot)} goes from {share_of_mix(each.before)} to {share_of_mix(each.after)}"
        for each in found.mix_changes
        if each.variant == own.name
    ]
    if moves and not own.tables:
        claim = f"{named(own.name)} changes the best mix."
        yield Statement(claim, f"{listed(moves, MOST_NAMED)}.")


def _no_change(found: Tournament, variants: list[str]) -> Iterator[Statement]:
    """With the largest change that the games still allow."""
    base = found.variants[0]
    if means := [c for c in found.changes if c.variant in variants and c.rival is None]:
        compared = names([*dict.fromkeys(each.variant for each in means)], "or")
        most = [each.difference.farthest or 0 for each in means]
        subject = "lead over the others" if base.tables else "mean score"
        room = f"A bot's {subject} may differ by up to {numbers.at_most(max(most), unit(base))}."
        claim = f"No change in how the bots fare was found from {named(base.name)} to {compared}."
        yield Statement(claim, room * all(most))


def changes(found: Tournament) -> Iterator[Statement]:
    told = {own.name: [*_of_scores(found, own), *_of_mix(found, own)] for own in found.variants[1:]}
    for statements in told.values():
        yield from statements
    yield from _no_change(found, [name for name, statements in told.items() if not statements])
