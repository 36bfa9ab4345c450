"""A variant's tags by seat, as metrics and as tables."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import polars as pl

from sim.stats.samples import Sample
from sim.stats.tags.matchups import Swaps
from sim.stats.tags.origins import origin_of
from sim.stats.tags.reading import NONE, Block, read_blocks, spell, values_of
from sim.stats.tags.standouts import Judged, judge_values
from sim.stats.tags.sums import TagSums
from sim.stats.tags.tables import MOST_VALUES, Matchup, SeatWins, TagTable, ValueWins
from sim.sweep.manifest import CounterInfo, GameInfo, Manifest, Variant


def seat_tags(game: GameInfo) -> list[CounterInfo]:
    return [counter for counter in game.counters if counter.tag and counter.by_seat]


def named_keys(game: GameInfo) -> list[str]:
    """Each TAG.VALUE that is known before play."""
    tags = [tag for tag in seat_tags(game) if len(tag.names) <= MOST_VALUES]
    return [f"{tag.name}.{name}" for tag in tags for name in tag.names]


@dataclass
class SeatTags:
    """Reads a tag when it is first asked for. A key is TAG.VALUE."""

    manifest: Manifest
    variant: Variant
    rows: pl.LazyFrame
    goes: pl.LazyFrame
    games: int
    cooperative: bool
    tried: Mapping[str, str]  # by tag: when trial games set it

    @cached_property
    def _tags(self) -> dict[str, "_Tag"]:
        return {info.name: _Tag(self, info) for info in seat_tags(self.manifest.game)}

    @cached_property
    def keys(self) -> list[str]:
        """Of the values that came up."""
        return [f"{name}.{value}" for name, tag in self._tags.items() for value in tag.names]

    def wins(self, key: str) -> Sample | None:
        tag, place = self._find(key)
        return None if place is None else tag.summed[0].wins(place)

    def edge(self, key: str) -> Sample | None:
        tag, place = self._find(key)
        return None if place is None else tag.summed[0].edge(place)

    @cached_property
    def tables(self) -> list[TagTable]:
        return [tag.table() for tag in self._tags.values()] if self.games else []

    def _find(self, key: str) -> tuple["_Tag", int | None]:
        name, _, value = key.partition(".")
        tag = self._tags[name]
        return tag, tag.names.index(value) if value in tag.names else None


class _Tag:
    def __init__(self, games: SeatTags, info: CounterInfo) -> None:
        self.of, self.info, seats = games, info, games.variant.seats
        self.together = games.cooperative or seats == 1
        self.values, self.omitted = values_of(games.rows, games.games, info, seats)
        self.names = [spell(value) for value in self.values]

    @cached_property
    def summed(self) -> tuple[TagSums, Block]:
        """The sums over all games, and the games that are tested."""
        of, sums = self.of, TagSums(len(self.values), self.of.variant.seats, self.together)
        blocks = read_blocks(
            of.rows, of.games, of.variant, self.info.name, self.values, self.together
        )
        sums.add(first := next(blocks))
        for block in blocks:
            sums.add(block)
        return sums, first

    def table(self) -> TagTable:
        of, name = self.of, self.info.name
        if self.omitted:
            return TagTable(name, "unknown", "seats", omitted=self.omitted)
        sums, tested = self.summed
        origin = origin_of(name, of.tried.get(name, ""), of.manifest.game, of.goes, tested)
        # What play itself decides goes with winning as a matter of course, so it gets no verdict.
        judging = origin != "play"
        judged = judge_values(tested, self._families) if judging else [Judged()] * tested.count
        teams = (tested.teams != NONE).any()
        return TagTable(
            tag=name,
            origin=origin,
            sides="together" if self.together else "teams" if teams else "seats",
            values=[self._value(place, each) for place, each in enumerate(judged)],
            matchups=[] if self.together else self._matchups(Swaps(tested) if judging else None),
            absent=[value for value in self.info.names if value not in self.names],
            without_value=sums.blank / (sums.games * of.variant.seats),
        )

    @property
    def _families(self) -> int:
        """The values of each tag in each variant are one family of tests, and its pairs another."""
        manifest = self.of.manifest
        tables = len({variant.key for variant in manifest.variants}) * len(seat_tags(manifest.game))
        # Half of the chance of a false finding is left to the comparisons between variants.
        compared = any(variant.baseline is not None for variant in manifest.variants)
        return tables * (1 if self.together else 2) * (2 if compared else 1)

    def _value(self, place: int, judged: Judged) -> ValueWins:
        sums = self.summed[0]
        wins = sums.credit.sample(place)
        par = sums.without(place) if self.together else sums.par.sample(place)
        assert wins is not None
        by_seat = [
            SeatWins(seat, there.games, there.estimate())
            for seat, ratios in enumerate(sums.by_seat, start=1)
            if (there := ratios.sample(place))
        ]
        found = ValueWins(self.names[place], wins.games, wins.estimate(), None, by_seat)
        return replace(
            found,
            par=par.value if par else None,
            tied_to=judged.tied_to,
            from_seating=judged.from_seating,
            adjusted_edge=judged.edge,
            verdict=(None, "strong", "weak")[judged.direction],
            p_adjusted=judged.p_adjusted,
        )

    def _matchups(self, swaps: Swaps | None) -> list[Matchup]:
        found, pairs, families = [], self.summed[0].pairs, self._families
        for a, b in combinations(range(len(self.names)), 2):
            if (wins := pairs.sample((a, b))) and wins.value < 0.5:
                a, b, wins = b, a, pairs.sample((b, a))
            if wins:
                plain = Matchup(self.names[a], self.names[b], wins.games, wins.estimate())
                found.append(swaps.judge(plain, (a, b), wins, families) if swaps else plain)
        return found
