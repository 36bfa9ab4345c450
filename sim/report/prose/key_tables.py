"""A counter that is a dict as a table of keys by variants, and which of those matter most."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.report.prose import headline
from sim.report.prose.headline import Column
from sim.report.prose.text import named, plain
from sim.stats.counters import words_of
from sim.stats.dict_counters import dict_counters, is_whole
from sim.stats.summary import Summary, VariantSummary
from sim.sweep.manifest import CounterInfo

LONGEST_RULE = 12  # characters


@dataclass(frozen=True)
class KeyTable:
    counter: CounterInfo
    ranked: list[Column]  # one a key: those that really moved, farthest first, then the largest
    variants: Sequence[VariantSummary]  # one for each of a key's cells
    moves: Sequence[float]  # for each of them: its real differences, added up
    all_keys: int
    all_variants: int
    any_moved: bool

    @property
    def title(self) -> str:
        return plain(words_of(self.counter))

    @property
    def rows(self) -> list[Column]:
        """As ranked, unless the keys are numbers, which read best in their own order."""
        if all(is_whole(row.info.key) for row in self.ranked):
            return sorted(self.ranked, key=lambda row: int(row.info.key))
        return self.ranked

    def first_keys(self, most: int) -> "KeyTable":
        return replace(self, ranked=self.ranked[:most])

    def first_variants(self, most: int) -> "KeyTable":
        """The first, and those that differ most. Among equals, the two ends of a sweep win."""
        places = range(1, len(self.variants))
        ranked = sorted(places, key=lambda at: (-self.moves[at], at != places[-1]))
        kept = [0, *sorted(ranked[: most - 1])]
        return replace(
            self,
            ranked=[Column(row.info, [row.cells[at] for at in kept]) for row in self.ranked],
            variants=[self.variants[at] for at in kept],
            moves=[self.moves[at] for at in kept],
        )

    @property
    def _long_rule(self) -> str:
        """The one rule that varies, if its name is too long to stand over every column."""
        rules = {each.name.partition("=")[0] for each in self.variants}
        alone = len(rules) == 1 and all(each.name.count("=") == 1 for each in self.variants)
        return rule if alone and len(rule := rules.pop()) > LONGEST_RULE else ""

    @property
    def headings(self) -> list[str]:
        """One for each variant."""
        return [v.name.partition("=")[2] if self._long_rule else v.name for v in self.variants]

    @property
    def what(self) -> str:
        """What each number is."""
        return "mean for a game" + ", all seats together" * self.counter.is_list

    @property
    def left_out(self) -> str:
        """Sentences, if this is only a part of the table."""
        which = "those that moved most, and then the largest" if self.any_moved else "the largest"
        keys = f"Shown are {len(self.ranked)} of {self.all_keys} keys: {which}. "
        verb = "is" if len(self.variants) == 1 else "are"
        variants = f"Shown {verb} {len(self.variants)} of {self.all_variants:,} variants"
        variants += ": the first, and those that differ most. " if any(self.moves) else ". "
        said = keys * (len(self.ranked) < self.all_keys)
        said += variants * (len(self.variants) < self.all_variants)
        return said + "summary.csv has them all." * bool(said)

    def legend(self, mark: str) -> str:
        """`mark` says how a cell that differs is shown."""
        differs = any(cell.differs for row in self.ranked for cell in row.cells)
        sentences = f"Each number is the {self.what}, with its 95% interval.", mark * differs
        columns = f"The columns are values of {named(self._long_rule)}." * bool(self._long_rule)
        return " ".join(filter(None, [columns, *sentences, self.left_out]))


def _table(summary: Summary, counter: CounterInfo) -> KeyTable:
    names = [name for name, info in summary.metrics.items() if info.dict_counter == counter.name]
    farthest, moves = dict.fromkeys(names, 0.0), defaultdict[str, float](float)
    for each in summary.comparisons:
        if each.significant and each.metric in farthest:
            farthest[each.metric] = max(farthest[each.metric], abs(each.difference.value))
            moves[each.variant] += abs(each.difference.value)
    for effect in summary.effects:
        if effect.significant and effect.metric in farthest:
            farthest[effect.metric] = max(farthest[effect.metric], abs(effect.difference.value))
    variants = summary.variants
    names.sort(key=lambda name: (-farthest[name], -sum(abs(v.value(name)) for v in variants)))
    rows, sizes = headline.columns(summary, names), [moves[each.name] for each in variants]
    return KeyTable(
        counter, rows, variants, sizes, len(rows), len(variants), any(farthest.values())
    )


def key_tables(summary: Summary) -> list[KeyTable]:
    """One for each dict counter that has any key."""
    tables = (_table(summary, counter) for counter in dict_counters(summary.manifest.game))
    return [table for table in tables if table.ranked]
