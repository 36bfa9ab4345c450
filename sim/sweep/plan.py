"""From a sweep to the list of its variants."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from math import prod
from typing import Any

from sim.engine.contract.bots import AUTO
from sim.engine.contract.rules import GameRules, seats_advice
from sim.engine.contract.sheets import notes_on_sheets
from sim.engine.play.game import SMALL_SEARCH, Game
from sim.engine.play.list_counters import list_shape
from sim.engine.play.tag_origins import origins_in_sweep
from sim.inputs.arguments import MAX_VALUES, typed_values
from sim.inputs.errors import InputError, fold
from sim.inputs.forms import about
from sim.inputs.numbers import has_fraction
from sim.inputs.values import show, show_briefly
from sim.loading import our_version
from sim.loading.exposure import exposed_fields, exposure, hidden_choices, seat_bias
from sim.sweep.counter_keys import with_tried_keys
from sim.sweep.kinds import kind_of_game
from sim.sweep.manifest import (
    BOTS_AXIS,
    NAMED_AXIS,
    TRAININGS,
    CounterInfo,
    GameInfo,
    Manifest,
    Variant,
)
from sim.sweep.priority_notes import priority_notes
from sim.sweep.sheets import list_cells
from sim.sweep.spec import DEFAULT_GAMES, Sweep
from sim.version import __version__

MAX_VARIANTS = 2_000
_STAND_IN = "This game has no scripted bot, so its default"
_SETTINGS = (
    *("games", "twins", "trainings", "precision", "seed", "bots"),
    *("title", "out", "workers", "one_at_a_time"),
)
Axis = dict[str, dict[str, Any]]  # the changes to the rules that each of its labels stands for


def game_columns(game: Game) -> GameInfo:
    """As `game_info`, but with every list taken to be by seat, which needs no play."""
    counters = [
        CounterInfo(
            name=name,
            doc=counter.doc,
            dtype="text" if counter.names else "float" if counter.real else "int",
            by_seat=counter.is_list,
            tag=counter.tag,
            names=list(counter.names),
            keys=[] if counter.keyed else None,
        )
        for name, counter in game.counters.items()
    ]
    kept = ("name", "source", "title", "code", "standing", "endings")
    bots = [*game.bots, "random"]
    return GameInfo(**{name: getattr(game, name) for name in kept}, counters=counters, bots=bots)


def game_info(game: Game, rules: Sequence[GameRules] = ()) -> GameInfo:
    """What run.json keeps of a game that is played under these rules, or else its default ones."""
    rules = rules or [game.rules()]
    info = game_columns(game).model_copy(update=kind_of_game(game, rules))
    info = with_tried_keys(info, game, rules)
    for counter in (each for each in info.counters if each.is_list and not each.keyed):
        shapes = [list_shape(game, each, counter.name) for each in rules]
        if not all(shape.by_seat for shape in shapes):
            counter.by_seat, counter.items = False, max(shape.length or 0 for shape in shapes)
    return info


def new_manifest(game: Game, title: str, seed: int, command: str, **more: Any) -> Manifest:
    """A run of this game. Without `variants`, it has none yet."""
    return Manifest(
        rulesweep=__version__,
        rulesweep_code=our_version(),
        game=game_info(game, [game.rules(each.rules) for each in more.get("variants", ())]),
        title=title,
        seed=seed,
        command=command,
        bot_code=game.bot_code,
        bot_sources=game.bot_sources,
        **{"variants": []} | more,
    )


def default_games(game: Game) -> int:
    """How many games a variant gets when nobody says."""
    return game.part("DEFAULT_GAMES") or DEFAULT_GAMES


def label(value: Any, fractions: bool = True) -> str:
    """A rule's value, on one line."""
    text = show_briefly(value) if fractions else show(value)
    return "/".join(line.strip() for line in text.strip().splitlines())


def written(changes: dict[str, Any]) -> str:
    return " ".join(f"{rule}={label(value)}" for rule, value in changes.items()) or "default rules"


def read_lineup(game: Game, typed: Sequence[str]) -> tuple[str, ...]:
    """A line-up's shortest spelling: its last bot fills the remaining seats."""
    names = [game.bot_name(name) for name in typed] or [game.default_bot]
    while len(names) > 1 and names[-1] == names[-2]:
        names.pop()
    return tuple(names)


def _notes(game: Game, rules: GameRules, bots: list[str], exposed: list[str]) -> list[str]:
    notes = [*rules.notes(), *notes_on_sheets(rules), *priority_notes(game, rules, bots)]
    if advice := seats_advice(rules):
        notes.append(f"{advice}.")
    if "scripted" not in game.bots and not game.declared_bot and game.default_bot in bots:
        better = game.default_bot == SMALL_SEARCH and game.is_auto(AUTO)
        notes.append(
            f"{_STAND_IN}, {game.default_bot}, plays. "
            "That is weak play: check what matters with a stronger bot."
            + f" The bot {AUTO} finds the strongest that there is time for."
            * better
        )
    if set(bots) != {"random"} and (warning := exposure(game, exposed)):
        notes.append(warning)
    return notes


def names_auto(typed: Iterable[Sequence[str] | None]) -> bool:
    """Whether the user has asked for `auto`, which may otherwise play as a game's default."""
    return any(fold(name.strip()) == AUTO for lineup in typed for name in lineup or ())


def drop_default_note(variants: Iterable[Variant], typed: Iterable[Sequence[str] | None]) -> None:
    """A bot that the user has named is no stand-in, unless a line-up asks for the scripted one."""
    names = {name.strip().lower() for lineup in typed for name in lineup or ()}
    if names and "scripted" not in names:
        for variant in variants:
            variant.notes = [note for note in variant.notes if not note.startswith(_STAND_IN)]


def _key(
    changes: dict[str, Any], bots: list[str], rotate: bool, purpose: str, trainings: int | None
) -> str:
    """By the changes alone, so that a new rule at its default leaves every variant its games."""
    identity = json.dumps([changes, bots, rotate, *filter(None, [trainings])], sort_keys=True)
    key = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return hashlib.sha256(f"{key} {purpose}".encode()).hexdigest()[:16] if purpose else key


def has_todays_key(game: Game, variant: Variant) -> bool:
    """False if a default has changed, so that the variant's key now stands for other rules."""
    identity = game.identity(game.rules(variant.rules))
    purposes = ["", *re.findall(r" \((\w+)\)$", variant.name)]
    return any(
        (variant.stream_key or variant.key)
        == _key(identity, variant.bots, variant.rotate, each, variant.trainings_asked)
        for each in purposes
    )


def make_variant(
    game: Game,
    rules: GameRules,
    lineup: Sequence[str],
    games: int,
    fixed_seats: bool = False,
    name: str | None = None,
    purpose: str = "",
    twins: int | None = 0,
    trainings: int = TRAININGS,
) -> Variant:
    """One variant. Its default name lists all that sets it apart from any other.

    With a `purpose`, which is one word, it has a stream of games that nothing else sees.
    """
    short = read_lineup(game, lineup)
    if len(short) > rules.seats:
        raise InputError(
            f"the line-up {','.join(short)} has more bots than the {rules.seats} seats"
        )
    bots = [*short, *short[-1:] * (rules.seats - len(short))]
    rotate = len(set(bots)) > 1 and not fixed_seats
    changes, identity = game.changes(rules), game.identity(rules)
    words = [f"{rule}={label(value)}" for rule, value in changes.items()]
    words += [f"bots={','.join(short)}", *["fixed_seats"] * (len(short) > 1 and fixed_seats)]
    asked = trainings if trainings != TRAININGS and any(map(game.may_learn, bots)) else None
    words += [f"({asked} trainings)"] if asked else []
    words += [f"({purpose})"] if purpose else []
    exposed, choices = exposed_fields(game, rules), hidden_choices(game, rules, bots)
    return Variant(
        name=name or " ".join(words),
        key=_key(identity, bots, rotate, purpose, asked),
        rules=rules.as_json(),
        bots=bots,
        rotate=rotate,
        reorder=rotate and len(set(bots)) > 2,
        games=games,
        twins=twins,
        notes=seat_bias(choices) + _notes(game, rules, bots, exposed),
        exposed=exposed,
        hidden_choices=choices,
        trainings=trainings if any(map(game.learns, bots)) else 1,
        trainings_asked=asked,
        training_key=_key(identity, [], False, purpose, None),
    )


def seat_pick(game: Game, variant: Variant, bot: str) -> None:
    """Let `bot` play as `auto`, with all that depends on who plays."""
    if not any(map(game.is_auto, variant.bots)):
        return
    variant.stand_ins = {AUTO: bot}
    learns = any(map(game.learns, variant.players))
    variant.trainings = (variant.trainings_asked or TRAININGS) if learns else 1
    choices = hidden_choices(game, game.rules(variant.rules), variant.players)
    notes = dict.fromkeys(seat_bias(choices) + variant.notes)
    blind = exposure(game, variant.exposed) if set(variant.players) == {"random"} else None
    variant.hidden_choices, variant.notes = choices, [note for note in notes if note != blind]


def rule_values(game: Game, given: dict[str, Any], most: int = MAX_VALUES) -> dict[str, list[Any]]:
    """The distinct, typed values of each rule in a [sweep] table or in RULE=VALUES arguments."""
    values = {}
    _check_placed(game, given)
    for rule, listed in game.rule_names(given).items():
        with about(rule):
            values[rule] = typed_values(listed, game.rule_type(rule), most)
    return values


def _check_placed(game: Game, names: Iterable[str]) -> None:
    """A setting of the sweep that stands among the rules is told where it belongs."""
    rules = set(map(fold, game.rules_class.model_fields))
    for name in map(fold, names):
        if name in _SETTINGS and name not in rules:
            raise InputError(
                f"{name} is not a rule of {game.name}; type it as --{name.replace('_', '-')}, "
                "or in a file put it above the first [heading]"
            )


def _axes(game: Game, sweep: Sweep) -> tuple[dict[str, Any], dict[str, Axis]]:
    """The rules that are held fixed, and what varies."""
    _check_placed(game, chain(sweep.rules, *sweep.variants.values()))
    fixed, axes = game.rule_names(sweep.rules), {}
    named: Axis = {}
    for name, changes in sweep.variants.items():
        with about(f"variant {name}"):
            named[name] = game.rule_names(changes)
    if named:
        axes[NAMED_AXIS] = named
    for rule, values in rule_values(game, sweep.sweep).items():
        if rule in fixed:
            raise InputError(f"{rule} is both held fixed and swept; keep one")
        if len(values) == 1:
            fixed[rule] = values[0]
        elif clash := next((name for name, changes in named.items() if rule in changes), None):
            raise InputError(f"{rule} is both swept and set by the variant {clash}; keep one")
        else:
            axis = f"rule.{rule}" if rule in (BOTS_AXIS, NAMED_AXIS) else rule
            # A program that gives 1/3 as a float finds its variant under that float's digits.
            fractions = has_fraction(show(game.rule_names(sweep.sweep)[rule]))
            axes[axis] = {label(value, fractions): {rule: value} for value in values}
    return fixed, axes


def _combinations(axes: dict[str, Axis], grid: bool) -> Iterator[dict[str, str]]:
    """Each variant's label on each axis, the baseline first."""
    if grid:
        yield from (dict(zip(axes, labels, strict=True)) for labels in product(*axes.values()))
        return
    baseline = {name: next(iter(axis)) for name, axis in axes.items()}
    yield baseline
    yield from (baseline | {name: other} for name, axis in axes.items() for other in [*axis][1:])


def _check_size(axes: dict[str, Axis], grid: bool, lineups: int) -> None:
    sizes = [len(axis) for axis in axes.values()]
    count = lineups * (prod(sizes) if grid else 1 + sum(sizes) - len(sizes))
    if count > MAX_VARIANTS:
        raise InputError(
            f"this sweep has {count:,} variants, which is past the limit of {MAX_VARIANTS:,}; "
            "use fewer values, --one-at-a-time, or `rulesweep tune`"
        )


def _name(levels: dict[str, str]) -> str:
    words = (text if axis == NAMED_AXIS else f"{axis}={text}" for axis, text in levels.items())
    return " ".join(words) or "default"


def rules_name(game: Game, variant: Variant) -> str:
    """A variant's rules without its bots: as its sweep names them, or else by their changes."""
    levels = {axis: text for axis, text in variant.levels.items() if axis != BOTS_AXIS}
    return _name(levels) if levels else written(game.changes(game.rules(variant.rules)))


def _note_copies(variants: list[Variant]) -> None:
    first: dict[str, str] = {}
    if len({variant.name for variant in variants}) < len(variants):
        raise InputError("two variants come to have the same name; rename one")
    for variant in variants:
        if first.setdefault(variant.key, variant.name) != variant.name:
            variant.notes.append(
                f"{variant.name} has the same rules and bots as {first[variant.key]}, "
                "and so the very same games."
            )


def plan(game: Game, sweep: Sweep, command: str = "") -> Manifest:
    """Every variant of a sweep, validated."""
    fixed, axes = _axes(game, sweep)
    grid, games = not sweep.one_at_a_time, sweep.games or default_games(game)
    lineups = {
        ",".join(short): short for short in (read_lineup(game, t) for t in sweep.bots or [[]])
    }
    _check_size(axes, grid, len(lineups))
    variants: list[Variant] = []
    every: list[GameRules] = []
    for text, lineup in lineups.items():
        baseline = None
        for levels in _combinations(axes, grid):
            changes = {k: v for axis, at in levels.items() for k, v in axes[axis][at].items()}
            try:
                rules = game.rules(fixed | changes)
            except InputError as error:
                named = NAMED_AXIS in levels or len(levels) > 1
                raise InputError(f"variant {_name(levels)}: {error}" if named else error) from None
            levels = levels | ({BOTS_AXIS: text} if len(lineups) > 1 else {})
            variant = make_variant(
                game,
                rules,
                lineup,
                games,
                sweep.fixed_seats,
                _name(levels),
                trainings=sweep.trainings,
            )
            variant.levels, variant.baseline, variant.twins = levels, baseline, sweep.twins
            every.append(rules)
            baseline = baseline or variant.name
            variants.append(variant)
    drop_default_note(variants, sweep.bots)
    _note_copies(variants)
    list_cells(game, variants)
    for variant, origins in zip(variants, origins_in_sweep(game, every), strict=True):
        variant.tag_origins = {**origins}
    labels = {name: list(axis) for name, axis in axes.items()}
    return new_manifest(
        game,
        sweep.title or game.title,
        sweep.seed,
        command,
        precision=sweep.precision,
        axes=labels | ({BOTS_AXIS: list(lineups)} if len(lineups) > 1 else {}),
        grid=grid,
        measures=sweep.measures,
        pace=sweep.pace,
        variants=variants,
    )
