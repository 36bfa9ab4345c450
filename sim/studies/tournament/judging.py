"""A whole tournament: its tests as one family, and what each variant changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sim.inputs.errors import InputError
from sim.stats.contrast import difference, p_value
from sim.stats.estimate import ALPHA, Estimate
from sim.stats.json_data import json_data
from sim.stats.samples import Mean
from sim.studies.ladder.scores import Tested, adjust
from sim.studies.ladder.together import Measure, measure_of
from sim.studies.tournament.pairs import Pair, count_alone, count_pairs, pairs_of_tables
from sim.studies.tournament.schedule import Schedule
from sim.studies.tournament.standings import Standings
from sim.sweep.manifest import Manifest
from sim.sweep.run import Run


@dataclass
class Change:
    """A bot's score in a variant minus that in the baseline: against one rival, or against all."""

    variant: str
    baseline: str
    bot: str
    rival: str | None
    difference: Estimate
    p_adjusted: float = 1.0
    significant: bool = False


@dataclass(frozen=True)
class MixChange:
    """A bot whose ranges in the best mixes of a variant and of the baseline do not meet."""

    variant: str
    baseline: str
    bot: str
    before: Estimate
    after: Estimate


@dataclass
class Tournament:
    """What the games showed. The first variant is the baseline."""

    variants: list[Standings]
    changes: list[Change]
    mix_changes: list[MixChange]

    @property
    def measure(self) -> Measure | Literal["head_to_head"]:
        return self.variants[0].measure if self.variants[0].tables else "head_to_head"

    def to_json(self, manifest: Manifest) -> dict[str, Any]:
        return {
            "game": manifest.game.name,
            "seed": manifest.seed,
            "bots": self.variants[0].bots,
            "measure": self.measure,
            "variants": [variant.to_json() for variant in self.variants],
            "comparisons": json_data(self.changes),
            "mix_changes": json_data(self.mix_changes),
        }


def _to_compare(own: Standings, base: Standings) -> Iterator[tuple[str, str | None, Mean, Mean]]:
    """Between two bots, a single test says it all, unless one of them can be the one alone."""
    crowded = max(own.places, base.places) > 2
    for bot in own.bots if len(own.bots) > 2 else own.bots[:1]:
        yield bot, None, own.strength(bot), base.strength(bot)
    for (bot, rival), pair in own.pairs.items():
        if crowded or (len(own.bots) > 2 and not pair.mirrors):
            yield bot, rival, pair.sample, base.pairs[bot, rival].sample


def _mix_changes(own: Standings, base: Standings) -> Iterator[MixChange]:
    for bot, after in own.mix.items():
        first, second = sorted(each.bounds or (0, 1) for each in (base.mix[bot], after))
        if first[1] < second[0]:
            yield MixChange(own.name, base.name, bot, base.mix[bot], after)


def judge(variants: list[Standings]) -> Tournament:
    """Test each pair against "even" and each variant against the first, as one family."""
    base, changes, p_values = variants[0], [], []
    others = [each for each in variants[1:] if each.dealt == base.dealt]
    for own in others:
        for bot, rival, after, before in _to_compare(own, base):
            changes.append(Change(own.name, base.name, bot, rival, difference(after, before)))
            p_values.append(p_value(after, before))
    results = [pair.result for each in variants for pair in each.distinct]
    tests: list[Tested] = [*changes, *results]
    adjust(tests, p_values + [result.p_value for result in results])
    for each in variants:
        each.level = 1 - ALPHA / len(results)
    return Tournament(variants, changes, [c for own in others for c in _mix_changes(own, base)])


def by_bots(pairs: list[Pair]) -> dict[tuple[str, str], Pair]:
    return {(pair.bot, pair.rival): pair for pair in pairs}


def judge_run(run: Run) -> Tournament:
    """From the stored games alone."""
    schedule, stored = Schedule.of(run.manifest), {v.name: v for v in run.manifest.variants}
    for meeting in schedule.meetings:
        if not stored.keys() >= meeting.games.keys() or any(
            map(run.missing, meeting.matches(stored))
        ):
            raise InputError(
                f"the tournament in {run.path} lacks some of its games; to play them, run "
                f"`{run.manifest.typed_command}` again"
            )
    bots, rounds = schedule.bots, schedule.rounds
    if not schedule.one_sided:
        return judge([Standings(r, bots, by_bots(count_pairs(run, r, stored))) for r in rounds])
    counted = [count_alone(run, each, stored) for each in rounds]
    measure, variants = measure_of([each.record for tables in counted for each in tables]), []
    for played, tables in zip(rounds, counted, strict=True):
        pairs, by_bot = pairs_of_tables(tables, measure), {t.record.bot: t for t in tables}
        variants.append(Standings(played, bots, by_bots(pairs), by_bot, measure))
    return judge(variants)
