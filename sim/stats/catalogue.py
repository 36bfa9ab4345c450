"""The metrics that a run has: the built-in ones, and the user's own measures."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sim.inputs.errors import InputError, fold, pick, shorten
from sim.stats.metrics import FAMILIES
from sim.stats.pace import read_pace
from sim.stats.sql.columns import Context, context_of
from sim.stats.sql.values import DoubtfulMeasure
from sim.stats.sql_measures import is_true_or_false, read_measure
from sim.stats.summary import MetricInfo
from sim.stats.unseen import check_key, may_come_up, with_metric, with_tag_values
from sim.sweep.manifest import GameInfo, Manifest, Measure

MEASURE = "measure"  # the family of users' own measures
MOST_MEASURES = 100
LONGEST_NAME = 100
# The first release refused these names for a measure. One that is named like any later metric
# may already be in a user's file, and takes that metric's place.
RESERVED = """turns turns_median turns_p10 turns_p90 minutes minutes_median waiting seat_wins draws
    unfinished first_player_edge bot_wins ending snowball leader_wins comebacks lead_changes
    volatility dead_time counter""".split()  # noqa: SIM905

Measures = Mapping[str, Measure]


class Shown(NamedTuple):
    """What a variant's games have shown that has metrics of its own."""

    teams: tuple[str, ...]
    scored: bool
    tag_keys: tuple[str, ...]  # each TAG.VALUE


def list_metrics(
    game: GameInfo, seats: int, bots: Sequence[str] = (), measures: Measures | None = None
) -> dict[str, MetricInfo]:
    """The metrics of a game for so many seats and these bots, in the order to show them."""
    infos = [info for family in FAMILIES.values() for info in family.infos(game, seats, bots)]
    taken = set(map(fold, measures or {}))
    infos = [info for info in infos if fold(info.name) not in taken]
    for name, measure in (measures or {}).items():
        among = f", over the games where {measure.where}" if measure.where else ""
        meaning = f"The mean of {measure.expression}{among}."
        infos.append(MetricInfo(name, name, "number", meaning, "measures", MEASURE))
    return {info.name: info for info in infos}


def pick_metric(
    typed: str,
    game: GameInfo,
    seats: int,
    bots: Sequence[str] = (),
    measures: Measures | None = None,
) -> MetricInfo:
    """The metric that `typed` means, or an InputError that suggests one.

    A doubtful measure is refused too, as a claim or a target has no use for a null. A team, a
    score or a key that trial games missed is not refused; if the real games lack it too, it is
    null.
    """
    check_key(game, typed, before_play=True)
    known = list_metrics(game, seats, bots, measures)
    if fold(typed) not in map(fold, known) and may_come_up(game, typed):
        known = list_metrics(with_metric(game, typed), seats, bots, measures)
    info = known[pick(typed, known, f"a metric of {game.name}")]
    if measures and info.family == MEASURE:
        try:
            read_measure(measures[info.name], game, Context(bots))
        except InputError as error:
            raise InputError(f"measure {shorten(info.name)}: {error}") from None
    return _with_unit(info, game, measures or {})


def as_played(game: GameInfo, shown: Shown) -> GameInfo:
    """With the teams, scores and tags that real games have shown, and trial games may not have."""
    if not any(shown):
        return game
    teams, scored = dict.fromkeys([*game.teams, *shown.teams]), game.scored or shown.scored
    more = {"teams": list(teams), "scored": scored}
    return with_tag_values(game, shown.tag_keys).model_copy(update=more)


def run_metrics(manifest: Manifest, played: Iterable[Shown] = ()) -> dict[str, MetricInfo]:
    """Every metric of any of a run's variants."""
    game, measures = manifest.game, manifest.measures
    seats = max((variant.seats for variant in manifest.variants), default=0)
    bots = [bot for variant in manifest.variants for bot in variant.bots]
    listed = list_metrics(game, seats, bots, measures)
    # One by one, as a tag may have too many values in all of them together.
    for shown in dict.fromkeys(played):
        listed |= list_metrics(as_played(game, shown), seats, bots, measures)
    order = [*FAMILIES, MEASURE]
    listed = dict(sorted(listed.items(), key=lambda item: order.index(item[1].family)))
    return {name: _with_unit(info, game, measures) for name, info in listed.items()}


def _with_unit(info: MetricInfo, game: GameInfo, measures: Measures) -> MetricInfo:
    """A measure that is true or false is a share. Finding that out is too slow for every list."""
    with suppress(InputError):  # a run may have stored one that we now refuse; it gets a note
        if info.family == MEASURE and is_true_or_false(measures[info.name], game):
            return replace(info, unit="share")
    return info


def check_measuring(manifest: Manifest, stored: Measures | None = None) -> None:
    """Raises an InputError if the run's pace or one of its measures is not valid.

    Those that the run has `stored` pass, so that it always opens. A summary notes their faults.
    """
    read_pace(manifest.pace)
    check_measures(manifest.measures, manifest.game, context_of(manifest), stored)


def check_measures(
    measures: Measures,
    game: GameInfo,
    context: Context | None = None,
    stored: Measures | None = None,
) -> None:
    """Raises an InputError for the first measure that could not be computed for this game.

    One that is only doubtful passes. A summary gives it no value, and a note that says why.
    """
    if len(measures) > MOST_MEASURES:
        raise InputError(f"there are {len(measures)} measures; the limit is {MOST_MEASURES}")
    seen: set[str] = set()
    for name, measure in measures.items():
        try:
            _check_name(name, seen)
            if measure != (stored or {}).get(name):
                with suppress(DoubtfulMeasure):
                    read_measure(measure, game, context)
        except InputError as error:
            raise InputError(f"measure {shorten(name)}: {error}") from None
        seen.add(fold(name))


def _check_name(name: str, seen: set[str]) -> None:
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"a name must be 1 to {LONGEST_NAME} printable characters")
    family, dot, _ = fold(name).partition(".")
    if family in RESERVED and (not dot or FAMILIES[family].members):
        raise InputError("that name belongs to a built-in metric; choose another")
    if fold(name) in seen:
        raise InputError("another measure has that name; choose another")
