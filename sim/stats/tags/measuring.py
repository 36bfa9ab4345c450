"""A variant's tags by seat, as metrics and as tables."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, combinations

import polars as pl

from sim.stats.samples import Sample
from sim.stats.tags.matchups import Swaps, judge_matchup
from sim.stats.tags.origins import origin_of
from sim.stats.tags.reading import NONE, Block, read_blocks, spell, values_of
from sim.stats.tags.standouts import Judged, judge_values
from sim.stats.tags.sums import TagSums
from sim.stats.tags.tables import MOST_VALUES, Matchup, SeatWins, TagTable, ValueWins
from sim.stats.trainings import Jackknife
from sim.stats.widening import widened_by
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
        return None if place is None else tag.summed[0].sample(lambda sums: sums.wins(place))

    def edge(self, key: str) -> Sample | None:
        tag, place = self._find(key)
        return None if place is None else tag.summed[0].sample(lambda sums: sums.edge(place))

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
    def summed(self) -> tuple[Jackknife[TagSums], Jackknife[Block]]:
        """The sums over all games, and the games that are tested."""
        of = self.of
        blocks = read_blocks(
            of.rows, of.games, of.variant, self.info.name, self.values, self.together
        )
        first = next(blocks)
        sums = first.map(lambda _: TagSums(len(self.values), of.variant.seats, self.together))
        for block in chain([first], blocks):
            sums.beside(block).map(lambda pair: TagSums.add(*pair))
        return sums, first

    def table(self) -> TagTable:
        of, name = self.of, self.info.name
        if self.omitted:
            return TagTable(name, "unknown", "seats", omitted=self.omitted)
        sums, blocks = self.summed[0].whole, self.summed[1]
        tested = blocks.whole
        origin = origin_of(name, of.tried.get(name, ""), of.manifest.game, of.goes, tested)
        # What play itself decides goes with winning as a matter of course, so it gets no verdict.
        judging = origin != "play"
        judged = judge_values(blocks, self._families) if judging else [Judged()] * tested.count
        teams = (tested.teams != NONE).any()
        return TagTable(
            tag=name,
            origin=origin,
            sides="together" if self.together else "teams" if teams else "seats",
            values=[self._value(place, each) for place, each in enumerate(judged)],
            matchups=[]
            if self.together
            else self._matchups(blocks.map(Swaps) if judging else None),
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
        jackknife = self.summed[0]
        sums, wins = jackknife.whole, jackknife.sample(lambda sums: sums.credit.sample(place))
        par = sums.without(place) if self.together else sums.par.sample(place)
        assert wins is not None
        by_seat = [
            SeatWins(seat + 1, there.games, there.estimate())
            for seat in range(len(sums.by_seat))
            if (there := jackknife.sample(partial(TagSums.in_seat, value=place, seat=seat)))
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

    def _matchups(self, swaps: Jackknife[Swaps] | None) -> list[Matchup]:
        found, families = [], self._families

        def beating(a: int, b: int) -> Sample | None:
            return self.summed[0].sample(lambda sums: sums.pairs.sample((a, b)))

        for a, b in combinations(range(len(self.names)), 2):
            if (wins := beating(a, b)) and wins.value < 0.5:
                a, b, wins = b, a, beating(b, a)
            if wins:
                plain = Matchup(self.names[a], self.names[b], wins.games, wins.estimate())
                plain = replace(plain, widened=widened_by(wins))
                found.append(
                    judge_matchup(swaps, plain, (a, b), wins, families) if swaps else plain
                )
        return found
