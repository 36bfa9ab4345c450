"""How the report speaks of a tag by seat and its values, also where two variants differ."""

from dataclasses import dataclass

from sim.report.prose.numbers import number
from sim.report.prose.text import named, plain
from sim.stats.changes import Change, Shift, Side, mean_of
from sim.stats.summary import MetricInfo
from sim.stats.tags.tables import TagTable

CHOSEN = "Players choose their {tag}, so its figure shows who chose it, not what it does."


@dataclass(frozen=True)
class TagWords:
    """Values are the subjects of sentences: "Dwarves win", but "Wizard wins" and "card 3 wins"."""

    tag: str
    plural: bool
    teams: bool

    def name(self, value: str) -> str:
        return named(spelt(self.tag, value))

    def verb(self, verb: str, subjects: int = 1) -> str:
        if self.plural or subjects > 1:
            return verb
        return {"are": "is", "have": "has"}.get(verb, f"{verb}s")

    @property
    def their(self) -> str:
        return "their" if self.plural else "its"

    @property
    def them(self) -> str:
        return "them" if self.plural else "it"

    @property
    def they(self) -> str:
        return "They" if self.plural else "It"


def tag_noun(tag: str) -> str:
    return plain(tag).replace("_", " ").strip()


def spelt(tag: str, value: str) -> str:
    """A bare number would read as a count, and a blank as nothing."""
    if not value.strip():
        return f"a blank {tag}"
    return f"{tag} {value}" if value.lstrip("-").replace(".", "", 1).isdigit() else value


def words_of(table: TagTable) -> TagWords:
    """A list of names is taken for plurals if most of them look it, as with "Orcs" and "Undead"."""
    names = [each.value.lower() for each in table.values] + [name.lower() for name in table.absent]
    plurals = sum(name.endswith("s") and not name.endswith(("ss", "us", "is")) for name in names)
    return TagWords(tag_noun(table.tag), 2 * plurals > len(names), table.sides == "teams")


def tag_of(info: MetricInfo) -> str:
    """Of `tag_wins.TAG.VALUE` or `tag_edge.TAG.VALUE`."""
    return info.name.split(".")[1]


def value_of(info: MetricInfo) -> str:
    """Likewise, as words."""
    _, tag, value = info.name.split(".", 2)
    return plain(spelt(tag_noun(tag), value))


def edge_aside(change: Change, shift: Shift) -> str:
    """What to add to a finding on a `tag_edge`: the wins behind it, and who chose."""
    tag = tag_of(shift.info)
    tables = [table for each in change.both for table in each.tags if table.tag == tag]
    wins = shift.info.name.replace("tag_edge", "tag_wins", 1)
    new, old = (number(mean_of(side, wins) or 0, "share", 0) for side in (change.new, change.old))
    kinds = {table.sides for table in tables}
    if kinds == {"together"}:
        told = "The edge is over the games without it"
        told += f"; those with it are won {new} of the time against {old}."
    else:
        split = ", where partners split a win" * ("teams" in kinds)
        told = f"The edge is the share of wins above par; that share is {new} against {old}{split}."
    if _fields(change.new, tag) != _fields(change.old, tag):
        told += " The number of players or the rivals differ too, which alone can move an edge."
    chosen = any(table.origin == "chosen" for table in tables)
    return told + f" {CHOSEN.format(tag=tag_noun(tag))}" * chosen


def _fields(side: Side, tag: str) -> set[tuple[int, str]]:
    """Which values play, at how many seats."""
    tables = [(each.variant.seats, t) for each in side for t in each.tags if t.tag == tag]
    return {(seats, each.value) for seats, table in tables for each in table.values}
