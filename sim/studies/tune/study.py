"""A whole tuning run: the search and its confirmation, on real games in a run's folder."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.inputs.errors import InputError
from sim.stats.dict_counters import Keys, pooled
from sim.stats.estimate import Estimate
from sim.stats.json_data import json_data
from sim.stats.pace import read_pace
from sim.stats.samples import Sample
from sim.stats.sql.values import MeasureError
from sim.stats.stored_games import calibration
from sim.stats.summary import MetricInfo
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.auto.strength import as_played
from sim.studies.members import Members, is_family, members_of
from sim.studies.poor_standing import Flaw, flaw_of
from sim.studies.sense import Doubt, doubts, why_senseless, with_tag_origins
from sim.studies.tune.finalists import SEARCH_SHARE, Finalist, confirm
from sim.studies.tune.request import Request
from sim.studies.tune.search import Search
from sim.studies.tune.space import Point
from sim.studies.tune.targets import Samples, Target, Verdict
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.partners import partner_notes
from sim.sweep.plan import drop_default_note, label, make_variant
from sim.sweep.session import Session

CALIBRATING = 1_000  # games of the default rules, for a pace given as their median minutes
_log = logging.getLogger("rulesweep")


@dataclass(frozen=True)
class Member:
    metric: str
    estimate: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class Family:
    """What a target that ends in `.*` found."""

    members: list[Member]  # the worst first
    level: float  # of each interval, so that all of them hold together at 95%
    absent: list[str]  # the members that these games do not have


@dataclass(frozen=True)
class Best:
    """A finalist. All its numbers are from fresh games."""

    name: str
    rules: dict[str, Any]
    changes: dict[str, Any]  # of the rules that vary, those that are not at their default
    games: int
    metrics: dict[str, Estimate | None]
    verdicts: dict[str, Verdict]  # by target
    verdict: Verdict
    never_varied: list[str]  # of the targets' metrics
    poor_standing: Flaw | None  # what is wrong with the standing, if a target rests on that
    families: dict[str, Family]  # by target
    doubts: dict[str, list[Doubt]]  # by target, for those that may not mean what they seem to
    notes: list[str]  # what a reader must know about these rules or bots

    def to_json(self) -> dict[str, Any]:
        return json_data(self) | {"meets_targets": self.verdict == "met"}


@dataclass(frozen=True)
class Tuned:
    request: Request
    best: list[Best]
    games_played: int
    variants_tried: int
    manifest: Manifest  # with only the variants of the finalists
    tried: Manifest  # with all that this search has played

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.request.game.name,
            "seed": self.request.sweep.seed,
            "targets": [target.to_json() for target in self.request.targets],
            "best": [best.to_json() for best in self.best],
            "games_played": self.games_played,
            "budget": self.request.budget,
            "variants_tried": self.variants_tried,
            "combinations": self.request.space.size,
        }


def _found(info: MetricInfo, games: VariantMetrics) -> Sample | Members | None:
    if why_senseless(info.name, info.group, games.variant.seats, games.outcomes.results):
        return None
    if is_family(info):
        return {each.name: games.sample(each.name) for each in members_of(info.name, games.metrics)}
    return games.sample(info.name) if info.dict_counter or info.name in games.metrics else None


class _Games:
    """The search's source of games. It counts those asked for, stored already or not."""

    def __init__(self, request: Request, session: Session) -> None:
        self.request, self.session = request, session
        self.asked: dict[str, int] = {}
        self.last: dict[Point, VariantMetrics] = {}
        self._keys: Keys = {}  # of all games so far
        self._pace_scale: float | None = None
        self._told = 0

    @property
    def played(self) -> int:
        return sum(self.asked.values())

    def _variant(self, setting: dict[str, Any], games: int, purpose: str = "") -> Variant:
        request, fixed_seats = self.request, self.request.sweep.fixed_seats
        rules = request.game.rules(request.fixed | setting)
        twins = games if request.twins and purpose != "pace" else 0
        variant = make_variant(
            request.game, rules, request.lineup, games, fixed_seats, purpose=purpose, twins=twins
        )
        drop_default_note([variant], request.sweep.bots)
        return with_tag_origins(request.game, variant) if purpose == "confirmation" else variant

    def _play(self, variants: list[Variant]) -> None:
        self.session.play(variants)
        self.asked |= {variant.key: variant.games for variant in variants}

    def calibrate(self) -> None:
        """A designer's median minutes are those of the default rules, with any held fixed."""
        if read_pace(self.request.manifest.pace).median_minutes is not None:
            variant = self._variant({}, min(CALIBRATING, self.request.budget // 10), "pace")
            self._play([variant])
            run = self.session.run
            alone = run.manifest.model_copy(update={"variants": [variant]})
            self._pace_scale = calibration(alone, run.scan) or 1.0

    def _samples(self, wanted: Mapping[Point, int], purpose: str = "") -> dict[Point, Samples]:
        setting, run = self.request.space.setting, self.session.run
        variants = {p: self._variant(setting(p), games, purpose) for p, games in wanted.items()}
        self._play(list(variants.values()))
        played = {
            point: VariantMetrics(run.manifest, run.scan, variant, self._pace_scale)
            for point, variant in variants.items()
        }
        self._keys = pooled([self._keys, *(games.keys for games in played.values())])
        self.last = {point: games.knowing(self._keys) for point, games in played.items()}
        infos = self.request.metrics.values()
        return {p: [_found(info, games) for info in infos] for p, games in self.last.items()}

    def search(self, wanted: Mapping[Point, int]) -> dict[Point, Samples]:
        samples, budget = self._samples(wanted), self.request.budget
        if self.played >= self._told + budget / 10:
            self._told = self.played
            counts = (f"{count:,}" for count in (len(self.asked), self.played, budget))
            _log.info("Searching: %s variants, %s of at most %s games.", *counts)
        return samples

    def fresh(self, wanted: Mapping[Point, int]) -> dict[Point, Samples]:
        _log.info("Confirming the best on %s fresh games.", f"{sum(wanted.values()):,}")
        return self._samples(wanted, "confirmation")


def _family(target: Target, found: Members) -> Family:
    judged = target.each(found)
    members = [Member(j.metric, j.sample.estimate(j.level), j.verdict) for j in judged if j.sample]
    return Family(members, judged[0].level, [name for name, each in found.items() if each is None])


def _why_null(metric: str, games: VariantMetrics) -> str:
    with suppress(InputError):  # such as a seat that this variant does not have
        return games.why_idle(metric)
    return ""


def _best(request: Request, finalist: Finalist, games: VariantMetrics) -> Best:
    rules, places = games.variant.rules, zip(request.space.axes, finalist.point, strict=True)
    # A cell may be at its default, and yet differ from what this variant's sheet has.
    cells = [rule for rule in request.game.changes(request.game.rules(rules)) if "." in rule]
    changes = {a.rule: rules[a.rule] for a, at in places if a.changed[at] or a.rule in cells}
    metrics: dict[str, Estimate | None] = {target.metric: None for target in request.targets}
    for name in games.metrics:
        try:
            metrics[name] = games.estimate(name)
        except MeasureError as error:
            metrics[name] = None
            _log.warning("The measure %s is missing: %s", name, error)
    pairs = list(zip(request.targets, finalist.samples, strict=True))
    worst = {target.metric: target.each(found)[0] for target, found in pairs}
    for name, each in worst.items():  # a key that trial games missed is still spelt as it was typed
        if each.sample and request.metrics[name].dict_counter:
            metrics[name] = each.sample.estimate()
    families = {t.metric: _family(t, found) for t, found in pairs if isinstance(found, Mapping)}
    metrics |= {name: each.members[0].estimate for name, each in families.items() if each.members}
    same = [name for name, each in worst.items() if each.sample and each.sample.never_varied]
    flaw = flaw_of(games) if request.on_standing else None
    verdicts = {name: each.verdict for name, each in worst.items()}
    name = " ".join(f"{rule}={label(value)}" for rule, value in changes.items()) or "default"
    doubted = {name: reasons for name in worst if (reasons := doubts(name, games))}
    notes = games.variant.notes + partner_notes(request.game, games.variant)
    null = (name for name, each in worst.items() if each.sample is None and name not in families)
    notes += filter(None, (_why_null(name, games) for name in null))
    found = metrics, verdicts, finalist.verdict, same, flaw, families
    return Best(name, rules, changes, finalist.games, *found, doubted, notes)


def tune(request: Request, session: Session) -> Tuned:
    """Search, and confirm the best."""
    rng = np.random.default_rng([request.sweep.seed % 2**64, 1])
    games = _Games(request, session)
    games.calibrate()
    budget = int((request.budget - games.played) * SEARCH_SHARE)
    search = Search(request.space, request.targets, games.search, budget, rng)
    search.run(request.opening)
    finalists = confirm(search, games.fresh, request.budget - games.played)
    session.close()
    best = [_best(request, finalist, games.last[finalist.point]) for finalist in finalists]
    shown = as_played(session.run.manifest, (games.last[f.point].variant.key for f in finalists))
    tried = as_played(session.run.manifest, games.asked)
    return Tuned(request, best, games.played, len(search.seen), shown, tried)
