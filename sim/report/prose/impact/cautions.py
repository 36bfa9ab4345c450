"""What a reader of `impact` has to be warned of, and how its figures come about."""

from collections.abc import Iterator

from sim.report.prose.text import Statement, counted, listed, named
from sim.studies.impact.plan import MOST_MOVES
from sim.studies.impact.results import Impact, VariantImpact

METHOD = [
    "Each experiment plays the same deals twice: once freely, and once with something done to one "
    "seat, each seat in turn. Banned, it may never make the move, unless it has no other. Forced, "
    "it must make the move the first time that it can. So a card gets no credit for turning up in "
    "games that were being won anyway.",
    "A move's worth is what a seat that gets the choice gains by taking it at the first chance, "
    "against never taking it. It is measured against the other moves on offer, so in a balanced "
    "game most moves are worth about 0.",
    "“Must take” means that a ban clearly costs much, and “trap” that forcing it does. If neither "
    "changes much, a move is “fair”, or “unused” if under 5% of its offers are taken. Otherwise it"
    " is “unclear”. An experiment stops once its verdict is clear, so some intervals stay wide.",
    "The intervals allow for the number of moves tested and for that stopping: 19 times in 20, all"
    " those of the bans, the forced moves and the slips hold at once. A game that nobody wins is "
    "shared among the rivals.",
    "All of this describes the bot that played. A move that it does not know how to use will look "
    "worse than it is.",
]


def _of(variant: VariantImpact) -> Iterator[Statement]:
    if not variant.anything_is_won:
        yield Statement(
            "Nobody won any of the free games, so no move can be called fair.",
            "Check how the game ends, or try a better bot. A co-operative game needs set_teams.",
        )
    if variant.never_varies:
        yield Statement(
            "The free games seem to be one game, played over and over.",
            "The figures are exact for that line of play, and say little about any other. "
            "Try a bot that varies, such as mcts:200 or learned.",
        )
    if refused := [move.name for move in variant.moves if move.banned.handed_over]:
        yield Statement(
            f"The bot would not keep to the ban on {listed([*map(named, refused)], 4)}.",
            "A small search made those choices for it, and the same ones in the games that they "
            "are compared with. A bot that picks from its `moves` needs no such help.",
        )
    if not variant.adapts and any(m.verdict == "must_take" for m in variant.moves):
        yield Statement(
            "This bot does not change its plans when a move is banned.",
            "So a move may be a must only for its way of playing. Check with mcts:N or learned.",
        )
    for move, cards in [*variant.lumped.items()][:1]:
        yield Statement(
            f"{named(move)} stands for {listed([*map(named, cards)], 3)} together.",
            "Tuples go by their first item. To test each card, import move_group from sim.engine, "
            "and put @move_group above a function that takes move and returns the card's name.",
        )
    if variant.never_offered:
        yield Statement(
            f"No seat was ever offered {listed([*map(named, variant.never_offered)], 6, 'or')}.",
            "Such a row of the sheet may be out of reach, or may not be meant as a move.",
        )
    if variant.untested and len(variant.moves) == MOST_MOVES:
        yield Statement(
            f"{counted(len(variant.untested), 'more move')} went untested: "
            f"{listed([*map(named, variant.untested)], 4)}.",
            "Name any with --moves, or put them into kinds with @move_group.",
        )
    yield from map(Statement, variant.notes)


def cautions(impact: Impact) -> list[Statement]:
    """One that holds for all variants is given once."""
    by_caution: dict[Statement, list[str]] = {}
    for variant in impact.variants:
        for each in _of(variant):
            by_caution.setdefault(each, []).append(named(variant.name))
    return [
        each
        if len(names) == len(impact.variants)
        else Statement(f"{listed(names, 3)}: {each.claim}", each.evidence)
        for each, names in by_caution.items()
    ]
