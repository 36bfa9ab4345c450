"""The findings of `impact`, in words."""

from collections.abc import Iterator, Sequence

from sim.report.prose.impact.terms import (
    VERDICTS,
    amount,
    costs_something,
    if_rare,
    measured,
    much,
    signed,
)
from sim.report.prose.text import Statement, counted, listed, named, quoted
from sim.studies.impact.results import Impact, MoveImpact, VariantImpact

MOST_TOLD = 3  # moves of one kind that get a finding each
MOST_LISTED = 6
THIRDS = {"early": "early", "middle": "in the middle", "late": "late"}


def _names(names: Sequence[str], most: int = MOST_LISTED) -> str:
    return listed([*map(named, names)], most)


def _of(moves: Sequence[MoveImpact]) -> str:
    return _names([move.name for move in moves])


def _with(variant: VariantImpact, verdict: str) -> list[MoveImpact]:
    return [move for move in variant.moves if move.verdict == verdict]


def _price(move: MoveImpact, column: str | None) -> str:
    return f"{quoted(column)} of {move.columns[column]:g}" if column else ""


def _must_take(move: MoveImpact, variant: VariantImpact, column: str | None) -> Statement:
    name, ban = named(move.name), move.banned
    evidence = f"A seat that may not take it loses {amount(ban.change, variant)}"
    evidence += ", though it has learned to play without it." if ban.unadapted else "."
    evidence += if_rare(ban, variant)
    if move.forced.status == "costs":
        early = amount(move.forced.change, variant)
        evidence += f" Timing counts: taking it at the first chance costs {early}."
    if move.lost_ending:
        return Statement(
            f"{name} is needed to win the game in its usual way.",
            f"{evidence} When nobody may take it, wins by {quoted(move.lost_ending)} all but "
            "vanish. So this does not show that it is too strong.",
        )
    if move.price == "cheap":
        dearer = counted(len(move.beats_dearer), "dearer move")
        return Statement(
            f"{name} is a must, and stands out for its {_price(move, column)}.",
            f"{evidence} It is worth clearly more than {dearer}: {_names(move.beats_dearer, 4)}. "
            "Unless the game is meant to turn on it, try a higher price.",
        )
    first = next(m for m in _with(variant, "must_take") if not (m.price or m.lost_ending))
    caveat = " A ban cannot tell a move that the game needs from one that is too strong."
    return Statement(f"{name} is a must.", evidence + caveat * (move is first))


def _must_takes(variant: VariantImpact, column: str | None) -> Iterator[Statement]:
    moves = _with(variant, "must_take")
    moves.sort(key=lambda move: (move.price != "cheap", bool(move.lost_ending)))
    yield from (_must_take(move, variant, column) for move in moves[: MOST_TOLD + 1])
    if rest := moves[MOST_TOLD + 1 :]:
        yield Statement(f"A seat also loses much without {_of(rest)}.")


def _traps(variant: VariantImpact, column: str | None) -> Iterator[Statement]:
    traps = {move.name: move for move in reversed(_with(variant, "trap"))}
    if not traps:
        return
    worst, rivals = traps.pop(variant.worst_traps[0]), variant.worst_traps[1:]
    claim = "is a trap" if not traps else "looks the worst trap" if rivals else "is the worst trap"
    evidence = (
        "A seat that must take it at its first chance loses "
        f"{amount(worst.forced.change, variant)}."
    )
    evidence += if_rare(worst.forced, variant)
    if worst.price == "dear":
        claim += f", and stands out for its {_price(worst, column)}"
        evidence += (
            f" It is worth clearly less than {_names(worst.beaten_by_cheaper, 4)}, "
            "which cost no more."
        )
    if rivals:
        evidence += f" {_names(rivals, 4)} may be as bad."
    yield Statement(f"{named(worst.name)} {claim}.", evidence)
    if traps:
        dear = [move for move in traps.values() if move.price == "dear"]
        yield Statement(
            f"Taking {_either([*traps])} at the first chance also costs much.",
            f"{_of(dear)} {_is(dear, 'is', 'are')} worth clearly less than most moves that "
            "cost no more. "
            * bool(dear)
            + "Such a loss includes that of the better move which was passed over, so one strong "
            "move can make many traps.",
        )


def _either(names: Sequence[str]) -> str:
    return listed([*map(named, names)], 8, "or")


def _is(moves: Sequence[object], one: str, several: str) -> str:
    return one if len(moves) == 1 else several


def _misjudged(variant: VariantImpact) -> Iterator[Statement]:
    unclear = _with(variant, "unclear")
    for move in [m for m in unclear if m.forced.status == "helps"][:MOST_TOLD]:
        yield Statement(
            f"{named(move.name)} is better than this bot thinks.",
            "A seat that must take it at its first chance gains "
            f"{amount(move.forced.change, variant)}. It may be too strong: try a better bot.",
        )
    for move in [m for m in unclear if m.banned.status == "helps"][:MOST_TOLD]:
        yield Statement(
            f"This bot takes {named(move.name)} when it should not.",
            f"A seat that may not take it gains {amount(move.banned.change, variant)}.",
        )


def _pairs(variant: VariantImpact) -> Iterator[Statement]:
    for names, ban in variant.joint_bans.items():
        if ban.status == "costs":
            yield Statement(
                f"A seat must take one of {_names(names)}, which stand in for each other.",
                "That is why each looks fair by itself. A seat that may take none of them loses "
                f"{amount(ban.change, variant)}.{if_rare(ban, variant)}",
            )


def _small(variant: VariantImpact) -> Iterator[Statement]:
    under = (
        f"Banning or forcing changes the result of a seat that has the choice by less "
        f"than {much(variant)}."
    )
    if unused := _with(variant, "unused"):
        claim = f"{_of(unused)} {_is(unused, 'is', 'are')} hardly ever taken, and not missed."
        yield Statement(claim, under)
    needed = {
        n for names, ban in variant.joint_bans.items() if ban.status == "costs" for n in names
    }
    fair = [move for move in _with(variant, "fair") if move.name not in needed]
    if delayed := [move for move in fair if move.only_delayed]:
        yield Statement(
            f"It matters little when a seat takes {_either([move.name for move in delayed])}.",
            "A ban only delays such a move, as the seat has no other in the end. So this measures "
            "timing, and not strength. For that, sweep the card's numbers or copies.",
        )
    if chosen := [move for move in fair if move.forced.games and not move.only_delayed]:
        stand_ins = (
            f" The bot passes over {named(move.name)} for {named(move.stands_in_for)}, "
            "but does about as well with it."
            for move in chosen
            if move.stands_in_for
        )
        claim = f"{_of(chosen)} {_is(chosen, 'makes', 'make')} little or no difference."
        yield Statement(claim, under + "".join([*stand_ins][:MOST_TOLD]))
    if forced := [move for move in fair if not move.forced.games]:
        yield Statement(
            f"{_of(forced)} never had another kind of move beside {_is(forced, 'it', 'them')}.",
            "So there was nothing to test.",
        )


def _unsettled(variant: VariantImpact) -> Iterator[Statement]:
    moves = [
        m for m in _with(variant, "unclear") if "helps" not in (m.banned.status, m.forced.status)
    ]
    if moves and variant.anything_is_won:
        yield Statement(
            f"There is no verdict yet on {_of(moves)}.",
            f"The change may be more or less than {much(variant)}. More --games narrow that down, "
            "and so do more --trainings of a bot that learns.",
        )


def _slips(variant: VariantImpact) -> Iterator[Statement]:
    played = {THIRDS[third]: slip for third, slip in variant.slips.items() if slip.games}
    if not (played and variant.anything_is_won):
        return
    matter = [when for when, slip in played.items() if costs_something(slip)]
    figures = (
        "{} {when}{}".format(value, f" ({bounds})" * bool(bounds), when=when)
        for when, slip in played.items()
        for value, bounds in [signed(slip.change, variant)]
    )
    evidence = (
        f"One choice made at random changes a seat's {measured(variant)}, by {listed([*figures])}."
    )
    if idle := [when for when in THIRDS.values() if when not in played]:
        evidence += f" There is no choice to make {listed(idle, last='or')}."
    if len(matter) == len(THIRDS):
        yield Statement("Choices matter throughout the game.", evidence)
    elif matter:
        yield Statement(f"A single slip clearly costs something only {listed(matter)}.", evidence)
    else:
        yield Statement("A single slip is not shown to cost anything.", evidence)


def findings_of(variant: VariantImpact, column: str | None) -> list[Statement]:
    """What stands out comes first."""
    return [
        *_must_takes(variant, column),
        *_pairs(variant),
        *_traps(variant, column),
        *_misjudged(variant),
        *_small(variant),
        *_unsettled(variant),
        *_slips(variant),
    ]


def _shifts(impact: Impact) -> Iterator[Statement]:
    baseline, *others = impact.variants
    before = {move.name: move for move in baseline.moves}
    for variant in others:
        tested = [each for each in impact.shifts if each.variant == variant.name]
        found = sorted((s for s in tested if s.significant), key=lambda s: -abs(s.difference.value))
        now, rules = {move.name: move for move in variant.moves}, named(variant.name)
        # A move that changed on the sheet is the cause, and the others' changes its effect.
        found.sort(key=lambda shift: now[shift.move].columns == before[shift.move].columns)
        for shift in found[:MOST_TOLD]:
            old, new = before[shift.move], now[shift.move]
            yield Statement(
                f"With {rules}, {named(shift.move)} is worth "
                f"{'less' if shift.difference.value < 0 else 'more'} than with "
                f"{named(baseline.name)}: {signed(new.worth, variant)[0]} against "
                f"{signed(old.worth, baseline)[0]}.",
                f"The difference is {amount(shift.difference, variant)}."
                + f" Its verdict goes from “{VERDICTS[old.verdict]}” to “{VERDICTS[new.verdict]}”."
                * (old.verdict != new.verdict),
            )
        if rest := [shift.move for shift in found[MOST_TOLD:]]:
            yield Statement(f"With {rules}, the worth of {_names(rest)} changes too.")
        if not tested:
            yield Statement(f"With {rules}, no move can be compared with {named(baseline.name)}.")
        elif not found:
            yield Statement(f"With {rules}, no move's worth is shown to change.")


def findings(impact: Impact) -> list[Statement]:
    """Of several variants, only what changes between them."""
    first, *others = impact.variants
    return [*_shifts(impact)] if others else findings_of(first, impact.column)
