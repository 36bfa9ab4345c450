"""What a reader must know before reading the figures of a tag by seat."""

from collections.abc import Iterator

from sim.report.prose.tag_words import CHOSEN, tag_noun, words_of
from sim.report.prose.text import listed, named, plain
from sim.stats.summary import Summary
from sim.stats.tags.tables import MOST_VALUES, TESTED, TagTable
from sim.studies import tags
from sim.studies.tags import Tagged

_OMITTED = {
    "too_many_values": f"The tag {{tag}} has more than {MOST_VALUES} values, which is too many for "
    "a table. A tag that groups them would get one.",
    "no_values": "The tag {tag} has no table, as no seat ever had a value.",
    "not_by_seat": "The tag {tag} has no table, as it does not always end with one item a seat.",
}
_ORIGINS = {
    "dealt": "",
    "chosen": CHOSEN,
    "play": "A seat’s {tag} is set or changed during play. It may go with winning because a player "
    "chose it or was already winning, so no value is called strong or weak.",
    "unknown": "This run does not say whether a {tag} is dealt, chosen or won in play, so its wins "
    "may show who got it, not what it does. Run the sweep again to find out.",
}
_BRIEF = {
    ("play",): "Play itself decides {}, so no value is called strong or weak.",
    ("unknown",): "This run does not say whether play itself decides {}.",
    ("dealt", "chosen"): "There is no room here for the figures of {}.",
}
_COUNTED = {
    "seats": "Wins are out of all the games in which a seat had that {tag}. A draw is no win, and "
    "a shared win counts in part. Par is what the average seat won in those games.",
    "teams": "Wins are those of the teams that had that {tag}, out of all their games. Par is how "
    "often the average seat’s team won in those games.",
    "together": "Nobody has a rival here, so the games with each {tag} are held against those "
    "without it.",
}


def tag_notes(summary: Summary, among: list[Tagged]) -> list[str]:
    """Paragraphs. One that holds only in some variants names them."""
    where: dict[str, list[str]] = {}
    for each in among:
        for note in _notes(each.table, each.variant.games):
            where.setdefault(note, []).append(each.variant.name)
    tag = among[0].table.tag
    doc = next(each.doc for each in summary.manifest.game.counters if each.name == tag)
    everywhere = [f"The game’s tag {named(tag)}: {plain(doc).rstrip('.')}."]
    everywhere += [note for note, names in where.items() if len(names) == len(among)]
    tables = [each.table for each in among if each.table.values]
    if tables and (absent := [n for n in tables[0].absent if all(n in t.absent for t in tables)]):
        everywhere.append(f"No game had {listed([named(name) for name in absent], 4, 'or')}.")
    return [" ".join(everywhere)] + [
        f"{listed([named(name) for name in names], 2)}: {note}"
        for note, names in where.items()
        if len(names) < len(among)
    ]


def in_brief(others: list[list[Tagged]]) -> list[str]:
    """Paragraphs on the tags that get no section of their own."""
    firsts = [next((e.table for e in among if e.table.values), among[0].table) for among in others]
    told = [_OMITTED[each.omitted].format(tag=named(each.tag)) for each in firsts if each.omitted]
    for origins, words in _BRIEF.items():
        if names := [named(e.tag) for e in firsts if e.values and e.origin in origins]:
            told.append(f"{words.format(listed(names))} summary.json has the wins by value.")
    return told


def _notes(table: TagTable, games: int) -> Iterator[str]:
    tag, words = tag_noun(table.tag), words_of(table)
    if table.omitted:
        yield _OMITTED[table.omitted].format(tag=named(table.tag))
        return
    if origin := _ORIGINS[table.origin]:
        yield origin.format(tag=tag)
    yield _COUNTED[table.sides].format(tag=tag)
    if table.without_value:
        yield f"Some seats had no {tag}. They have no row, but count towards par."
    tied = [words.name(each.value) for each in table.values if each.tied_to]
    if tied and not tags.all_tied(table):
        why = "in every game" if table.sides == "together" else "tied to a seat, a team or a bot"
        yield f"Nothing can be said of {listed(tied, 4, 'or')}, for being {why}."
    if games > TESTED and table.origin != "play":
        yield f"What is called strong, weak or lopsided rests on the first {TESTED:,} games."
