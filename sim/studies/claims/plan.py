"""From a claims file to the checks that test each claim, all validated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sim.engine.contract.result import Result
from sim.engine.play.game import Game
from sim.inputs.errors import InputError, shorten
from sim.inputs.forms import about
from sim.stats.catalogue import check_measures, list_metrics
from sim.stats.dict_counters import dict_counters
from sim.stats.pace import read_pace
from sim.stats.summary import Unit
from sim.studies.claims import readings
from sim.studies.claims.form import MOST_SHOWN, SUBJECTS, CheckForm, ClaimForm, FileForm, Measuring
from sim.studies.claims.results import Kind, Note, Threshold
from sim.studies.claims.settings import Settings, under_limit
from sim.studies.claims.spread import FEWEST_VALUES, MOST_VALUES
from sim.studies.claims.subjects import DISTINCT, Subject, of_metric, read_subject
from sim.studies.claims.thresholds import read_threshold
from sim.studies.sense import is_cooperative, why_senseless, with_tag_origins
from sim.sweep.counter_keys import with_tried_keys
from sim.sweep.kinds import kind_of_game, tried_results
from sim.sweep.manifest import STANDINGS_KEPT, GameInfo, Variant
from sim.sweep.partners import partner_notes
from sim.sweep.plan import (
    drop_default_note,
    game_info,
    make_variant,
    read_lineup,
    rule_values,
    written,
)

MOST_VARIANTS = 20_000  # in all the checks of a file, counted once for each
MOST_ROWS = 50  # of a table beside a claim
PROVABLE = ("seat_wins.1", "seat_wins.2", "first_player_edge")
Changes = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Check:
    """One test of a claim. Each variant's `games` is the check's budget."""

    kind: Kind
    name: str
    reading: Changes
    subject: Subject
    variants: list[Variant]  # one, two to compare, or one for each value of a spread
    form: CheckForm | None = None  # of an extra check

    @property
    def budget(self) -> int:
        return self.variants[0].games

    def cut_to(self, games: int) -> list[Variant]:
        size = {"games": games, "twins": games * self.subject.needs_twins}
        return [variant.model_copy(update=size) for variant in self.variants]


@dataclass(eq=False)
class Claim:
    form: ClaimForm
    file: FileForm
    side_names: list[str]
    threshold: Threshold | None = None
    checks: list[Check] = field(default_factory=list)
    columns: list[Subject] = field(default_factory=list)  # of the table beside it
    rows: dict[str, Variant] = field(default_factory=dict)
    paced: Variant | None = None  # the games that a calibrated pace is fitted to
    coin_toss: float | None = None
    left_out: list[Note] = field(default_factory=list)
    senseless: str | None = None  # why it has no checks, though it asks for them
    cut_short: bool = False  # whether --quick has left out any checks

    @property
    def fixed_games(self) -> list[Variant]:
        """What is played for it besides its checks."""
        return [*self.rows.values(), *([self.paced] if self.paced else [])]

    @property
    def variants(self) -> list[Variant]:
        return [variant for check in self.checks for variant in check.variants] + self.fixed_games


def _lineup_name(bots: Sequence[str]) -> str:
    return " against ".join(bots) if len(bots) > 1 else f"{bots[0]} bots"


class Planner:
    """Plans the claims of one file. `model` is a file whose settings stand in for missing ones."""

    def __init__(
        self, game: Game, file: FileForm, model: FileForm | None, quick: bool, limit: int | None
    ) -> None:
        self.game, self.info, self.file = game, game_info(game), file
        self.quick, self.limit, self.planned = quick, limit, 0
        read_pace(file.pace)
        check_measures(file.measures, self.info)
        self.fixed = self._changes("rules", file.rules, {})
        model = model or FileForm.read({})
        self.settings = Settings.usual(game).under(game, model).under(game, file)
        self.readings = readings.alternatives(game, self.fixed, file.readings, model.readings)

    def plan(self, form: ClaimForm) -> Claim:
        settings = self.settings.under(self.game, form)
        sides = [self._changes("rules", form.rules, self.fixed)]
        if form.versus is not None:
            sides.append(self._changes("versus", form.versus, self.fixed))
        claim = Claim(form, self.file, [written(side) for side in sides])
        if form.not_testable is None:
            self._add_checks(claim, sides, settings)
        self._add_table(claim, sides, settings)
        if read_pace(self.file.pace).median_minutes is not None:
            games = self._games(self.settings.for_table)
            claim.paced = self._variant({}, self.settings.bots, games)
        if typed := form.bots or self.file.bots:
            drop_default_note(claim.variants, [typed, *(extra.bots for extra in form.checks())])
        return claim

    def _changes(self, key: str, given: Changes, under: Changes) -> Changes:
        with about(key):
            changes = self.game.rule_names(given)
            values = self.game.rules(under | changes).as_json()
        return {rule: values[rule] for rule in changes}

    def _games(self, budget: int) -> int:
        return under_limit(budget, self.limit, self.settings.budget)

    def _variant(self, changes: Changes, bots: Sequence[str], games: int) -> Variant:
        self.planned += 1
        rules = self.game.rules(self.fixed | changes)
        variant = make_variant(self.game, rules, bots, games, trainings=self.file.trainings)
        variant.notes += partner_notes(self.game, variant)
        return variant

    def _info(self, variants: Iterable[Variant]) -> GameInfo:
        """With the teams, scores and keys that these rules have."""
        if not (self.info.code_words or dict_counters(self.info)):
            return self.info
        rules = [self.game.rules(variant.rules) for variant in variants]
        info = with_tried_keys(self.info, self.game, rules)
        return info.model_copy(update=kind_of_game(self.game, rules))

    def _tried(self, variant: Variant) -> list[Result]:
        """No reading gives teams to a game whose code has none, so that is not asked again."""
        mentioned = self.info.code_words
        return tried_results(self.game, self.game.rules(variant.rules)) if mentioned else []

    def _senseless(self, check: Check) -> str | None:
        """Why a check's metric says nothing about one of its variants. A spread has many."""
        subject = check.subject
        for variant in check.variants[:1] + check.variants[1:][-1:]:
            tried = self._tried(variant)
            if why := why_senseless(str(subject.source), subject.group, variant.seats, tried):
                return why
        return None

    def _over(self, key: str, given: Changes, fewest: int, most: int) -> list[Changes]:
        with about(key):
            if len(self.game.rule_names(given)) != 1:
                raise InputError(
                    f'name one rule and its values, as in {key} = {{ rule = "1..10" }}'
                )
            ((rule, values),) = rule_values(self.game, given, most).items()
            if len(values) < fewest:
                raise InputError(f"{rule} needs at least {fewest} values")
        return [{rule: value} for value in values]

    def _check(
        self, form: Measuring, sides: list[Changes], bots: Sequence[str], budget: int
    ) -> Check:
        """The main check, of which the others are made. A spread's values share the budget."""
        games = max(self._games(budget) // (len(sides) if len(sides) > 2 else 1), 1)
        variants = [self._variant(side, bots, games) for side in sides]
        if len({variant.key for variant in variants}) < len(variants):
            raise InputError("the rules to compare are the same; change one of them")
        for variant in {variant.seats: variant for variant in variants}.values():
            subject = read_subject(form, self._info(variants), variant, self.file.measures)
        if subject.family == "team_wins" and all(
            is_cooperative(self._tried(v)) for v in variants[:2]
        ):
            subject = replace(subject, label="The win rate")
        if subject.group == "tags":
            variants = [with_tag_origins(self.game, variant) for variant in variants]
        if subject.group == "snowballing" and games > STANDINGS_KEPT:
            variants = [v.model_copy(update={"games": STANDINGS_KEPT}) for v in variants]
        return Check("main", _lineup_name(bots), {}, subject, variants)

    def _add_checks(self, claim: Claim, sides: list[Changes], settings: Settings) -> None:
        form = claim.form
        if form.spread_over is not None:
            values = self._over("spread_over", form.spread_over, FEWEST_VALUES, MOST_VALUES)
            sides = [sides[0] | value for value in values]
        main = self._check(form, sides, settings.bots, settings.budget)
        if main.subject.every and form.spread_over is not None:
            raise InputError(f"spread_over needs one metric, and {main.subject.source} is several")
        claim.threshold = read_threshold(form, unit_of(form, main.subject))
        if why := self._senseless(main):
            claim.senseless = f"{why[0].upper()}{why[1:]}."
            return
        others = [
            *self._stronger(claim, sides, settings),
            *self._extras(claim, sides, settings, main),
            *self._readings(claim, sides, settings),
        ]
        claim.checks, claim.cut_short = [main], self.quick and bool(others or form.best_play)
        for check in [] if self.quick else others:
            if why := self._senseless(check):
                claim.left_out.append(Note("reading_refused", [check.name], why))
            else:
                claim.checks.append(check)
        if self.quick:
            claim.left_out.clear()
        if form.best_play:
            self._check_provable(form, main)
        if form.coin_toss is not None:
            claim.coin_toss = self._coin_toss(form.coin_toss, main.variants[0])

    def _stronger(self, claim: Claim, sides: list[Changes], settings: Settings) -> list[Check]:
        if not settings.stronger_bots:
            claim.left_out.append(Note("no_stronger_bot"))
            return []
        if settings.assumed:
            claim.left_out.append(Note("stronger_bot_assumed", settings.stronger_bots[:1]))
        with about("stronger_bots"):
            check = self._check(claim.form, sides, settings.stronger_bots, settings.for_stronger)
        return [replace(check, kind="stronger")]

    def _extras(
        self, claim: Claim, sides: list[Changes], settings: Settings, main: Check
    ) -> list[Check]:
        """A percentage fits a metric in any unit. Any other threshold fits only its own."""
        form, checks = claim.form, []
        relative = claim.threshold is not None and claim.threshold.scale == "change"
        for extra in form.checks():
            with about(f"check {extra.name}"):
                changes = self._changes("rules", extra.rules, self.fixed | sides[0])
                check = self._check(
                    extra if extra.given(SUBJECTS) else form,
                    [side | changes for side in sides],
                    read_lineup(self.game, extra.bots) if extra.bots else settings.bots,
                    extra.budget or settings.budget,
                )
                if (check.subject.unit != main.subject.unit and not relative) or (
                    (check.subject.family == DISTINCT) != (main.subject.family == DISTINCT)
                    or (check.subject.every and form.spread_over is not None)
                ):
                    raise InputError("it has to measure the same kind of thing as its claim")
            checks.append(
                replace(check, kind="extra", name=extra.name, reading=changes, form=extra)
            )
        return checks

    def _readings(self, claim: Claim, sides: list[Changes], settings: Settings) -> list[Check]:
        """A reading that the claim itself sets is part of the claim, and stays."""
        others = {rule: values for rule, values in self.readings.items() if rule not in sides[0]}
        others = {rule: values for rule, values in others.items() if rule not in sides[-1]}
        if bare := [rule for rule, values in others.items() if not values]:
            claim.left_out.append(Note("no_other_reading", bare))
        checks = []
        for reading in ({rule: value} for rule, values in others.items() for value in values):
            if self.planned > MOST_VARIANTS:
                raise InputError(
                    f"the file's checks need more variants than the limit of {MOST_VARIANTS:,}; "
                    "list fewer values, or split the file"
                )
            name, changed = shorten(written(reading)), [side | reading for side in sides]
            try:
                check = self._check(claim.form, changed, settings.bots, settings.for_reading)
            except InputError as error:
                claim.left_out.append(Note("reading_refused", [name], str(error)))
            else:
                checks.append(replace(check, kind="reading", name=name, reading=reading))
        return checks

    def _check_provable(self, form: ClaimForm, main: Check) -> None:
        if self.game.part("solve") is None:
            raise InputError(f"best_play: {self.game.name} has no solver; leave this key out")
        if main.subject.source not in PROVABLE or form.spread_over is not None:
            raise InputError("best_play: a solver bounds only {}, {} and {}".format(*PROVABLE))

    def _coin_toss(self, standings: list[float], variant: Variant) -> float:
        fair_chances = self.game.part("fair_chances")
        with about("coin_toss"):
            if fair_chances is None:
                raise InputError(f"{self.game.name} defines no fair_chances; leave this key out")
            if len(standings) != variant.seats:
                raise InputError(f"give a standing for each of the {variant.seats} seats")
            try:
                return float(fair_chances(standings, self.game.rules(variant.rules))[0])
            except (ArithmeticError, LookupError, ValueError):
                raise InputError(f"{self.game.name} cannot have these standings") from None

    def _add_table(self, claim: Claim, sides: list[Changes], settings: Settings) -> None:
        form = claim.form
        if not form.show and form.show_over is None:
            return
        rows = {written(side): side for side in sides}
        if form.show_over is not None:
            values = self._over("show_over", form.show_over, 1, MOST_ROWS)
            rows = {written(value): sides[0] | value for value in values}
        with about("show"):
            games = self._games(settings.for_table)
            claim.rows = {n: self._variant(row, settings.bots, games) for n, row in rows.items()}
            fewest = min(claim.rows.values(), key=lambda variant: variant.seats)
            measures, info = self.file.measures, self._info(claim.rows.values())
            shown = [of_metric(typed, info, fewest, measures) for typed in form.show]
            if not shown and (form.metric is None and form.measure is None):
                raise InputError('list the metrics to show, as in show = ["turns"]')
            if not shown:
                own = read_subject(form, info, fewest, measures)
                shown = [replace(own, label=form.label or own.label)]
            most = max(claim.rows.values(), key=lambda variant: variant.seats)
            known = list_metrics(info, most.seats, most.bots, measures)
            if unknown := [each.source for each in shown if not each.members(known)]:
                raise InputError(f"only play can tell the members of {unknown[0]}; name them")
            shown = [member for subject in shown for member in subject.members(known)]
            claim.columns = list({subject.label: subject for subject in shown}.values())
            if len(claim.columns) > MOST_SHOWN:
                raise InputError(f"that is {len(claim.columns)} metrics; the limit is {MOST_SHOWN}")
        if any(subject.needs_twins for subject in claim.columns):
            claim.rows = {n: v.model_copy(update={"twins": games}) for n, v in claim.rows.items()}


def unit_of(form: ClaimForm, subject: Subject) -> Unit:
    """The spread of a share is in points."""
    return "points" if form.spread_over is not None and subject.unit == "share" else subject.unit
