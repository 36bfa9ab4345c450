"""From what was typed to a search that can be run. Every fault is found here, before any game."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field, ValidationError

from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheet_cells import in_file
from sim.engine.contract.sheet_rules import sheet_rule_for
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.forms import Form
from sim.loading import load_game
from sim.stats.catalogue import check_measuring
from sim.stats.dict_counters import counter_of, find_key, never_seen
from sim.stats.summary import MetricInfo
from sim.studies.auto.effort import Demand
from sim.studies.members import pick_metrics
from sim.studies.poor_standing import reads_standing
from sim.studies.sense import why_senseless
from sim.studies.tune.finalists import FINALISTS
from sim.studies.tune.search import opening
from sim.studies.tune.space import Axis, Point, Space, is_number
from sim.studies.tune.targets import Target, read_targets
from sim.sweep.command import command_for
from sim.sweep.counter_keys import with_tried_keys
from sim.sweep.kinds import kind_of_game, tried_results
from sim.sweep.manifest import GameInfo, Manifest
from sim.sweep.plan import (
    default_games,
    make_variant,
    names_auto,
    new_manifest,
    read_lineup,
    rule_values,
)
from sim.sweep.spec import MAX_GAMES, Sweep
from sim.sweep.tables import TWIN_PHASES

MOST_RULES = 20  # that vary
MOST_VALUES = 10_000  # of one rule
LEAST_BUDGET = 100
USUALLY_TRIED = 300  # variants, where there are more
SWEPT_VARIANTS = 50  # the default budget is what a sweep of so many variants would play
_log = logging.getLogger("rulesweep")


class _Budget(Form):
    budget: Annotated[int, Field(ge=LEAST_BUDGET, le=MAX_GAMES)]


@dataclass(frozen=True)
class Request:
    game: Game
    sweep: Sweep  # the options that a sweep has too
    manifest: Manifest
    lineup: tuple[str, ...]
    fixed: dict[str, Any]
    space: Space
    opening: list[Point]
    targets: list[Target]
    budget: int
    twins: bool  # whether a target needs them
    on_standing: list[str]  # the targets' metrics that rest on the standing
    metrics: dict[str, MetricInfo]  # or families, one for each target


def demand_of(request: Request) -> Demand:
    """What the search will ask of `auto`, if that plays."""
    game, space = request.game, request.space
    variants = [
        make_variant(game, game.rules(request.fixed | space.setting(point)), request.lineup, 1)
        for point in request.opening
    ]
    demand = Demand.of(game, variants, quick=not names_auto(request.sweep.bots))
    a_game = demand.games / len(variants) * (1 + len(TWIN_PHASES) * request.twins)
    rule_sets = min(space.size, USUALLY_TRIED) + FINALISTS
    return replace(demand, games=request.budget * a_game, rule_sets=rule_sets)


def _check_value(game: Game, rule: str, value: Any) -> None:
    """A value that the rule itself refuses is a mistake; one that clashes with others is not."""
    try:
        game.rules_class.model_validate({rule: value})
    except ValidationError as error:
        if error.errors()[0]["loc"][:1] == (rule,):
            game.rules({rule: value})


def _default(game: Game, rule: str, given: dict[str, list[Any]]) -> Any:
    """That of a cell is what its sheet has: the game's own, unless only others are given."""
    if (sheet := sheet_rule_for(game.rules_class, rule)) is None:
        return getattr(game.rules(), rule)
    names = given.get(sheet.name, [])
    own = next((name for name in names if name.stored.is_default), None)
    if rule == sheet.name:
        return own or sheet.read(None).stored.typed
    return in_file(rule, own or (names[0] if names else sheet.read(None)))


def _read_rules(game: Game, given: dict[str, Any]) -> tuple[dict[str, Any], list[Axis]]:
    """The rules that are held fixed, and those that vary."""
    fixed, axes, every = {}, [], rule_values(game, given, MOST_VALUES)
    for rule, values in every.items():
        numbers = sorted(filter(is_number, values))
        others = [value for value in values if not is_number(value)]
        for value in (*numbers[:1], *numbers[-1:], *others):
            _check_value(game, rule, value)
        if len(values) == 1:
            fixed[rule] = values[0]
        else:
            axes.append(Axis(rule, numbers + others, _default(game, rule, every)))
    if not axes:
        raise InputError(
            "give a rule with two or more values to search, as RULE=2..6; "
            "`rulesweep games GAME` lists the rules"
        )
    if len(axes) > MOST_RULES:
        raise InputError(f"{len(axes)} rules vary, which is past the limit of {MOST_RULES}")
    return fixed, axes


def _warn_of_unseen_key(metric: MetricInfo, info: GameInfo) -> None:
    """It may only be rare, so it is not refused. If not, the whole search is in vain."""
    if counter := metric.dict_counter and counter_of(info, metric.dict_counter):
        key, keys = metric.name.split(".", 2)[2], counter.keys or []
        if find_key(key, keys, counter.name) is None:
            _log.warning("So far, %s.", never_seen(key, counter.name, keys))


def _read_targets(
    typed: Sequence[str],
    manifest: Manifest,
    game: Game,
    rules: list[GameRules],
    bots: Sequence[str],
) -> tuple[list[Target], dict[str, MetricInfo]]:
    """And the metric or family of each. `rules` are some from all over the space."""
    info, infos = manifest.game.model_copy(update=kind_of_game(game, rules)), {}
    info, seats = with_tried_keys(info, game, rules), max(each.seats for each in rules)

    def metric(name: str) -> MetricInfo:
        found = pick_metrics(name, info, seats, bots, manifest.measures)
        if found.group == "snowballing" and info.standing is None:
            raise InputError(f"{found.name} needs a standing, and {info.name} has none")
        whys = (
            why_senseless(found.name, found.group, r.seats, tried_results(game, r)) for r in rules
        )
        if (why := next(whys)) and all(whys):
            raise InputError(f"{found.name} says nothing about this game: {why}")
        _warn_of_unseen_key(found, info)
        infos[found.name] = found
        return found

    return read_targets(typed, metric), infos


def read_request(
    source: str, given: dict[str, Any], targets: Sequence[str], budget: str | None
) -> Request:
    """`given` has a sweep's `sweep`, `bots`, `fixed_seats`, `measures`, `pace` and `seed`."""
    sweep = Sweep.read({"game": source} | given)
    if len(sweep.bots) > 1:
        raise InputError("tune takes one line-up; give --bots once")
    game = load_game(source, bots=sweep.bots[0] if sweep.bots else [])
    lineup = read_lineup(game, sweep.bots[0] if sweep.bots else [])
    default = min(max(SWEPT_VARIANTS * default_games(game), LEAST_BUDGET), MAX_GAMES)
    games = _Budget.read({"budget": default if budget is None else budget}).budget
    fixed, axes = _read_rules(game, sweep.sweep)
    refusals: list[InputError] = []

    def allows(setting: dict[str, Any]) -> bool:
        try:
            make_variant(game, game.rules(fixed | setting), lineup, 1)
        except InputError as error:
            refusals[:] = refusals or [error]
            return False
        return True

    space = Space(axes, allows)
    if not (first := opening(space, np.random.default_rng([sweep.seed % 2**64, 0]))):
        raise InputError(f"no combination that was tried can be played; for one, {refusals[0]}")

    words = [f"--target={target}" for target in targets] + ["--budget", str(games)]
    command = command_for(source, given | {"seed": sweep.seed}, "tune", words)
    more = {"kind": "tune", "measures": sweep.measures, "pace": sweep.pace}
    manifest = new_manifest(game, game.title, sweep.seed, command, **more)
    check_measuring(manifest)
    ends = map(tuple, space.lines(space.home, 0, np.random.default_rng(0)).tolist())
    settings = (space.setting(point) for point in [*first, *ends] if space.allows(point))
    rules = [game.rules(fixed | setting) for setting in settings]
    wanted, metrics = _read_targets(targets, manifest, game, rules, lineup)
    groups = {name: info.group for name, info in metrics.items()}
    on_standing = [
        name
        for name, group in groups.items()
        if reads_standing(manifest.measures.get(name, name), group, manifest.game)
    ]
    needs = "settled" in groups.values(), on_standing, metrics
    return Request(game, sweep, manifest, lineup, fixed, space, first, wanted, games, *needs)
